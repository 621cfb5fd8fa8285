"""The Planeswalker deck rules, on real cards."""

import json
from fractions import Fraction

import pytest

from rulewright.cards import CardIndex
from rulewright.cards.catalogue import card_record
from rulewright.checker import snippets
from rulewright.compiler.loading import Chosen
from rulewright.model.values import Tally
from support import run, run_json, sweep, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("real_cards")]


@pytest.fixture
def examples(shared):
    return shared / "design/examples"


@pytest.fixture
def character(tmp_path):
    def character(*lines, sets="M11, ZEN, WWK"):
        fields = ["race: Orochi", "options: Green Magic, Evocation", f"sets: {sets}", *lines]
        return write(tmp_path / "ann.rules", "\n  ".join(["extends planeswalker\ncharacter Ann:", *fields]))

    return character


def problems(listed, rules, *options, rule):
    report = json.loads(run("deck", "-", "--rules", rules, *options, "--json", typed=listed).stdout)
    return [problem for problem in report["problems"] if problem["rule"] == rule]


def cards_breaking(rule, listed, rules, *options):
    return [problem["card"] for problem in problems(listed, rules, *options, rule=rule)]


def test_billys_list_is_legal_for_billy(examples):
    report = run_json("deck", examples / "billy.txt", "--rules", examples / "billy.rules", "--for", "Billy")
    assert (report["legal"], report["problems"], report["counts"]) == (True, [], {"main": 60})
    assert run_json("check", examples / "billy.rules")["problems"] == []


def test_a_problem_gives_the_card_the_figures_and_the_remedy(examples):
    (problem,) = problems("1 Forest\n1 Craw Wurm", examples / "billy.rules", rule="Ranks")
    assert problem["message"].startswith("Craw Wurm costs 6, and Billy has Aberrations 0: 6 more points")
    assert (problem["severity"], problem["card"], problem["line"]) == ("error", "Craw Wurm", 2)


@sweep(
    ("card", "enough", "too_little"),
    [
        ("Watchwolf", "White Magic 2, Beast Mastery 2", "White Magic 1, Beast Mastery 2"),
        ("Fiery Hellhound", "Red Magic 3, Manifestation 3", "Red Magic 3, Beast Mastery 2"),
        ("Kitchen Finks", "Green Magic 1, Leadership 3", "White Magic 2, Leadership 3"),
        ("Nest Invader", "Manifestation 2, Aberrations 2", "Aberrations 2"),
        ("Fire // Ice", "Red Magic 2, Blue Magic 2", "Red Magic 2"),
        ("Jace Beleren", "Blue Magic 3", "Blue Magic 2"),
        ("Woodland Changeling", "Beast Mastery 2", "Beast Mastery 1"),
        ("Delver of Secrets", "Blue Magic 1, Leadership 1", "Blue Magic 1, Beast Mastery 1"),
        ("Blaze", "Red Magic 1, Sorcery 1", "Red Magic 1"),
        (
            "Tidehollow Sculler",
            "White Magic 2, Black Magic 2, Artifice 2, Manifestation 2",
            "White Magic 2, Black Magic 2, Artifice 2, Aberrations 2",
        ),
    ],
    quick=4,
)
def test_ranks(character, card, enough, too_little):
    assert cards_breaking("Ranks", f"1 {card}", character(f"attributes: {enough}")) == []
    assert len(cards_breaking("Ranks", f"1 {card}", character(f"attributes: {too_little}"))) == 1


def test_a_singleton_deck_adds_up_lines_and_shows_both_names(tmp_path):
    pack = write(
        tmp_path / "singleton.rules",
        """
        change table Enemy Deck Limits:
          | 1-3 | 1 | 15 | 1 | 5 | 1 |
        """,
    )
    listed = "1 Mind Flayer, the Shadow\n1 Arvinox, the Mind Flail\n1 Opt\n1 Opt\n"
    first, second = problems(listed, "planeswalker", "--with", pack, "--for", "Levels 1-3", rule="Copy Limit")
    assert (first["severity"], second["severity"], second["card"]) == ("error", "error", "Opt")
    assert '"Mind Flayer, the Shadow" and "Arvinox, the Mind Flail"' in first["message"]
    assert "2 copies of Opt," in second["message"]


def test_a_card_can_set_its_own_copy_limit(character):
    assert cards_breaking("Copy Limit", "30 Relentless Rats\n7 Seven Dwarves\n9 Snow-Covered Forest", character()) == []
    assert cards_breaking("Copy Limit", "8 Seven Dwarves", character()) == ["Seven Dwarves"]


def test_rarity_is_that_of_the_characters_own_sets(character):
    # Serra Angel is a rare in Tenth Edition, and an uncommon in Magic 2011.
    assert cards_breaking("Rarity Totals", "1 Serra Angel", character()) == []
    assert cards_breaking("Rarity Totals", "1 Serra Angel", character(sets="10E, ZEN, WWK")) == ["Serra Angel"]


def test_a_timeshifted_card_is_a_rare_of_time_spiral(character):
    rules = character(sets="TSP, PLC, FUT")
    assert cards_breaking("Card Pool", "1 Gaea's Blessing", rules) == []
    assert cards_breaking("Rarity Totals", "1 Gaea's Blessing", rules) == ["Gaea's Blessing"]


def test_mentors_gift_allows_a_rare_and_no_mythic(character):
    rules = character("traits: Mentor's Gift")
    assert cards_breaking("Rarity Totals", "1 Birds of Paradise", rules) == []
    assert cards_breaking("Copy Limit", "1 Birds of Paradise", rules) == []
    assert cards_breaking("Rarity Totals", "1 Primeval Titan", rules) == ["Primeval Titan"]


def test_planar_study_and_play_widen_the_pool(character):
    assert cards_breaking("Card Pool", "1 Watchwolf", character()) == ["Watchwolf"]
    assert cards_breaking("Card Pool", "1 Watchwolf", character("traits: Planar Study (RAV)")) == []
    assert cards_breaking("Card Pool", "1 Watchwolf", character("gained: Watchwolf")) == []


@pytest.mark.parametrize(
    ("sets", "legal"),
    [("LRW, MOR, EVE", True), ("ISD, DKA, M12", True), ("M10, M11, ZEN", False), ("INV, PLS, APC", False)],
)
def test_choices_of_sets(character, sets, legal):
    assert (problems("60 Forest", character(sets=sets), rule="Card Pool") == []) is legal


def test_the_ban_list_holds_twenty_real_cards_and_can_be_waived(character):
    assert run_json("eval", "planeswalker", "count(banned_cards where it.known)") == 20
    listed = "1 Valakut, the Molten Pinnacle\n1 Vault of Whispers"
    assert cards_breaking("Banned Cards", listed, character()) == ["Valakut, the Molten Pinnacle"]
    assert cards_breaking("Banned Cards", listed, character("waives: Banned Cards")) == []


@pytest.mark.parametrize(("forests", "errors"), [(59, 1), (60, 0), (61, 1)])
def test_a_first_deck_has_exactly_sixty_cards(character, forests, errors):
    assert len(problems(f"{forests} Forest", character(), rule="Deck Size")) == errors


def test_enemy_decks(examples):
    def broken(listed, band="Levels 1-3"):
        result = run("deck", "-", "--rules", "planeswalker", "--for", band, "--json", typed=listed)
        return [problem["rule"] for problem in json.loads(result.stdout)["problems"]]

    crypt = (examples / "crypt.txt").read_text("utf-8")
    led = f"Commander\n1 Geth, Lord of the Vault\nDeck\n{crypt}"
    assert broken(led) == []
    assert broken(f"Commander\n1 Craw Wurm\nDeck\n{crypt}") == ["Legendary General"]
    assert broken(f"{led}1 Swamp") == ["Deck Size", "No Lands"]
    titans = led.replace("4 Mind Rot", "2 Mind Rot\n2 Grave Titan")
    assert (broken(titans), broken(titans, "Levels 7-10")) == (["Copy Limit"], [])


def test_castable_cards_are_in_the_pool_and_within_the_ranks(examples):
    castable = run_json("deck", "--rules", examples / "billy.rules", "--castable")["castable"]
    assert {"Llanowar Elves", "Territorial Baloth", "Ornithopter", "Forest"} <= set(castable)
    assert not {"Yavimaya Wurm", "Lightning Bolt", "Grizzly Bears", "Terramorphic Expanse"} & set(castable)


@pytest.mark.parametrize(
    ("extra", "level"),
    [
        ("", 1),
        ("1 Acidic Slime\n1 Birds of Paradise\n2 Terramorphic Expanse\n1 Watchwolf\n", 1),
        ("1 Primeval Titan\n", 2),
    ],
)
def test_the_cheapest_character_checks(examples, tmp_path, extra, level):
    added = sum(int(line.split()[0]) for line in extra.splitlines())
    listed = (examples / "billy.txt").read_text("utf-8").replace("22 Forest", f"{extra}{22 - added} Forest")
    sheet = tmp_path / "cheapest.rules"
    assert run("deck", "-", "--rules", "planeswalker", "--cheapest", "-o", sheet, typed=listed).exit_code == 0
    assert run_json("check", sheet)["problems"] == []
    if not extra:
        # What Billy himself paid for the ranks that this list needs.
        assert run_json("eval", sheet, "Newcomer.points_spent") <= 5 + 4 + 5 + 3
    assert run_json("eval", sheet, "Newcomer.level") == level


@pytest.mark.soak
def test_every_card_loads_and_every_creature_is_classed_or_reported():
    program = Chosen("planeswalker", (), {}).load()
    rules, entries = program.rules, program.entries
    nobody = program.evaluate(snippets.expression(program.context, "with_ranks([])"))
    kind = rules.kinds["card"]
    (advice,) = (rule for rule in nobody.kind_.rules if rule.entry.name == "Creature Class")

    def value(name, card):
        return program.evaluate(rules.values[name].formula, card)

    misread, unclassed, creatures = [], [], 0
    with CardIndex.open() as index:
        for record in index.all_cards():
            # Straight from the record, since a few joke cards share a name.
            card, front = entries.record(kind, card_record(record)), record.faces[0]
            vars(card)["name"] = record.name
            types = {each.name.lower() for each in (*card.type.supertypes, *card.type.types)}
            printed = {each.lower().replace("tribal", "kindred") for each in (*front.supertypes, *front.types)}
            mana_value = program.evaluate(kind.methods["mana_value"], card)
            # For a few split cards the data gives the whole card the value of one half.
            expected = sum(face.mana_value for face in record.faces) if record.layout == "split" else record.mana_value
            if record.layout == "meld" and not front.mana_cost and "Creature" in front.types:
                assert not value("is_deck_card", card)
            elif types != printed or mana_value != Fraction(expected):
                misread.append(record.name)
            value("ranks_needed", card)
            if "Creature" in front.types:
                creatures += 1
                if value("needs_class", card) and not value("classes_of", card):
                    unclassed.append(card)
    assert misread == []
    assert creatures > 10_000
    nobody.cards = Tally((card, 1) for card in unclassed)
    reports = program.evaluate(advice.routine, nobody)
    assert {each.subject for each in reports if "needs the table's ruling" in each.message} == set(unclassed)
    assert "Nameless Race" in {card.name for card in unclassed}
