"""A game that is broken off at random points is held to one that is never saved. `make soak` is the long run."""

import gzip
import os
import random
from collections import Counter
from itertools import product
from xml.etree import ElementTree

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.cards.importing import import_files
from rulewright.compiler.loading import Chosen
from rulewright.model.tables import Table
from rulewright.model.values import Entry, Row, Tally, Thing, Zone, as_text
from rulewright.packs.sources import bundled_names
from rulewright.runtime.asking import bot_answer
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import Game, begin, new_machine
from rulewright.runtime.questions import journal_form
from rulewright.saves.session import Session
from rulewright.simulation.bots import strategy_named
from support import sweep, write

# The seeds to play, as `SOAK=20` or `SOAK=7,8` give them to `range`.
SOAK = os.environ.get("SOAK")
SEEDS = range(*map(int, SOAK.split(","))) if SOAK else [0]
# Opening a save costs a second, and taking it up again in the same program far less.
ANSWERS, OPENINGS, OTHER_BREAKS = (250, 3, 20) if SOAK else (80, 1, 4)
LANDS = {"W": "Plains", "U": "Island", "B": "Swamp", "R": "Mountain", "G": "Forest"}
UNLISTED_CARDS = {
    "Moss Scout": "{1}|Creature — Goblin Mossling|1|1|",
    "Moss Chief": "{2}|Creature — Goblin Mossling|2|2|Other Goblin creatures you control get +1/+1.",
    "Moss Caller": "{1}|Artifact Creature — Mossling|1|2|When ~ enters the battlefield, you gain 2 life.",
    "Old Paragon": "{2}|Paragon Creature — Elf|2|3|Vigilance",
    "Lone Omen": "{1}|Portent|0|0|",
    "Moss Mantle": "{1}|Enchantment — Aura Mantle|0|0|Enchant creature\n    Enchanted creature gets +1/+1.",
    "Moss Bank": "|Land — Forest Bank|0|0|",
}
# How each variant is given the cards. Where there is no setting, the players take what is called Odd.
STARTER_DECK = "starter_deck Odd:\n  cards:\n{deck}", {}
PACKS = {
    "magic": STARTER_DECK,
    "arena": STARTER_DECK,
    "planeswalker": ("archenemy Odd:\n  schemes: Undead\n  cards:\n{deck}", {"opponent": "Odd"}),
    "planescrawler": (
        "dungeon Odd:\n  cube: yes\n  cards:\n{deck}\ncampaign Odder:\n  dungeons: Odd",
        {"current_campaign": "Odder"},
    ),
    "tower-defense": (
        "spell_library Odd:\n  cards:\n{deck}",
        dict.fromkeys(["universal_cards", "game_master_cards", "wave_cards"], "Odd"),
    ),
    "rhodes-to-glory": ("character Odd:\n  card: Moss Scout\n  major: Strength\n  minor: Dexterity", {}),
}


@pytest.fixture(scope="session")
def newer_home(shared, tmp_path_factory):
    """A data folder with the newer sets, and the type lines of their cheap cards by name, for each colour."""
    files, home = sorted(shared.glob("data/newer-cards/*.xml.gz")), tmp_path_factory.mktemp("newer-cards")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_HOME", str(home))
        import_files(*files)
    cards = {colour: {} for colour in LANDS}
    for file in files:
        for card in ElementTree.fromstring(gzip.decompress(file.read_bytes())).iter("card"):
            if card.findtext("prop/cmc") in ("1", "2", "3", "4"):
                for colour in LANDS:
                    if (card.findtext("prop/colors") or colour) == colour:
                        cards[colour][card.findtext("name")] = card.findtext("prop/type")
    return home, cards


@pytest.fixture
def newer_cards(newer_home, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(newer_home[0]))
    return newer_home[1]


def declared(name, values):
    pairs = zip(("cost", "type", "power", "toughness", "text"), values.split("|"), strict=True)
    return f"card {name}:\n" + "".join(f"  {field}:\n    {value}\n" for field, value in pairs if value)


def deck_of(chooser, newer_cards):
    """Sixty cards. Of the newer ones, those with the rarest words in their type lines are always among them."""
    colour = chooser.choice(list(LANDS))
    cards = newer_cards[colour]
    words = Counter(word for line in cards.values() for word in line.split())
    rare = [name for name, line in cards.items() if any(words[word] == 1 for word in line.split())]
    names = {*chooser.sample(rare, 5), *chooser.sample(sorted(cards), 8), *UNLISTED_CARDS}
    return {**dict.fromkeys(sorted(names), 2), LANDS[colour]: 60 - 2 * len(names)}


def picture(g):
    """The whole game as plain data. It owes nothing to checkpoints, which name a reading by its text alone."""
    numbers, things = {}, []

    def plain(value):
        match value:
            case Entry() if not value.kind_.is_pattern:
                return value.kind_.name, value.name
            # An entry's formula makes these, and no step changes one. A resumed game has equal ones of its own.
            case Thing() if type(value) is Thing and value.kind_.public.name in ("cue", "type_line"):
                return [plain(getattr(value, name)) for name in value.kind_.stored]
            case Thing():
                if value not in numbers:
                    numbers[value] = len(things)
                    things.append(value)
                return numbers[value]
            case Zone():
                return plain((value.owner, value.name, value.items))
            case Tally():
                return plain(tuple(value.counts.items()))
            case Row():
                return plain(tuple(value.cells.items()))
            case Table():
                return value.name
            case tuple():
                return [plain(each) for each in value]
        return value

    parts = {"game": plain((g.state, g.winners, g.answers, g.over)), "question": Game(g).question}
    parts |= {f"effects on {name}": plain(each) for name, each in sorted(g.effects.items()) if each}
    parts |= {f"uses this {period}": plain(tuple(each.items())) for period, each in sorted(g.marks.items()) if each}
    # The list grows as each thing names others.
    for number, thing in enumerate(things):
        parts |= {
            (number, thing.kind_.name, as_text(thing), name): plain(getattr(thing, name)) for name in _known(thing)
        }
    return parts


def differences(resumed, unbroken):
    ours, theirs = picture(resumed), picture(unbroken)
    missing = "missing"
    triples = ((key, ours.get(key, missing), theirs.get(key, missing)) for key in theirs | ours)
    return [each for each in triples if each[1] != each[2]][:5]


def _known(thing):
    """A reading's other fields follow from its slots."""
    kind = thing.kind_
    if isinstance(thing, Entry):
        return ["name", *(field.name for field in kind.choices), *sorted(field.name for field in kind.slots.values())]
    return kind.stored


def answer_for(g, chooser, deck, is_wilful):
    """Mostly the strategy's, but a wilful table also plays on paper, and types in its own cards."""
    pending, keys = g.pending, [option.key for option in Game(g).question.options]
    if pending.is_deck:
        return "\n".join(f"{count} {name}" for name, count in deck.items())
    if pending.names and pending.names.name == "card" and chooser.random() < 0.8:
        return chooser.choice([*deck, "2x 2/2 Mossling"])
    if pending.form == "one":
        if "Odd" in keys and (not is_wilful or chooser.random() < 0.5):
            return "Odd"
        if is_wilful and pending.decline and chooser.random() < 0.5:
            return keys[-1]
        if chooser.random() < (0.05 if pending.phase else 0.25 * is_wilful):
            return chooser.choice(keys)
    return journal_form(pending, bot_answer(g, pending, strategy_named(g.rules, None)))


def test_every_bundled_variant_is_played():
    assert set(PACKS) == set(bundled_names())


@sweep(("seed", "variant"), list(product(SEEDS, PACKS)), quick=1)
def test_a_resumed_game_is_the_unbroken_game(seed, variant, newer_cards, tmp_path):
    chooser, (template, settings) = random.Random(f"{variant} {seed}"), PACKS[variant]
    deck = deck_of(chooser, newer_cards)
    pack = template.format(deck="".join(f"    {count} {name}\n" for name, count in deck.items()))
    cards = "".join(declared(*each) for each in UNLISTED_CARDS.items())
    rules = write(tmp_path / "odd.rules", f"extends {variant}\n{cards}{pack}\n")
    # Without its settings, a variant plays its own campaign.
    settings = {} if seed % 4 == 3 else settings
    chosen, save = Chosen(str(rules), (), settings), tmp_path / "odd.save"
    players, own_dice = chooser.choice([2, 2, 3]), chooser.random() < 0.2

    g = new_machine(chosen.load(), players, Chance(seed, own_dice))
    begin(g)
    given = []
    while not g.over and len(given) < ANSWERS:
        given.append(answer_for(g, chooser, deck, is_wilful=seed % 2))
        Game(g).answer(given[-1])
    # Openings come in the later half, when the cards are in play.
    breaks = {chooser.randrange(len(given)): chooser.choice(["reload", "undo"]) for _ in range(OTHER_BREAKS)}
    for _ in range(OPENINGS):
        breaks[chooser.randrange(len(given) // 2, len(given))] = chooser.choice(["close", "kill"])

    g = new_machine(g.program, players, Chance(seed, own_dice))
    begin(g)
    session = Session.create(save, chosen.sources(), settings, IndexCatalogue(), players, seed, own_dice)
    for at, answer in enumerate(given):
        said = len(g.log)
        Game(g).answer(answer)
        assert session.answer(answer) == g.log[said:], f"answer {at}"
        if (how := breaks.get(at)) == "undo":
            for again in given[at + 1 - session.undo(chooser.randint(1, 12)) : at + 1]:
                session.answer(again)
        elif how == "reload":
            session.reload()
        elif how:
            (session if how == "close" else session.file).close()
            session = Session.open(save, IndexCatalogue(), own_dice)
        if how:
            assert not differences(session.machine, g), f"{how} after answer {at}"
    assert (session.log(), differences(session.machine, g)) == (g.log, [])
    session.close()
    assert SOAK or any(name in line.text for name in UNLISTED_CARDS for line in g.log), "the cards never came up"
