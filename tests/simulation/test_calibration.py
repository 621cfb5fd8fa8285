"""`balance` gives Planeswalker's plain cases the verdicts that anyone would."""

import statistics

import pytest

from rulewright.compiler.loading import Chosen
from rulewright.simulation.balance import field
from rulewright.simulation.balance.declared import Reference, Test
from rulewright.simulation.balance.judging import Judge
from rulewright.simulation.balance.running import Options, Progress, games_of
from rulewright.simulation.parties import Party, gather_party
from support import ROOT, run, run_json, write

pytestmark = pytest.mark.slow

SHIPPED = field.from_csv((ROOT / "rulesets/planeswalker" / field.SHIPPED).read_text("utf-8"))
INTRO_DECKS = ("m11/Blades of Victory", "m11/Breath of Fire", "m12/Entangling Webs", "m12/Grab for Power")


def race(name, text):
    options = "Red Magic +2, Sorcery +2, and Leadership +2"
    return f"race {name}:\n  options: {options}\n  ability: {name} Way\nability {name} Way:\n  text: {text}\n"


def middling_race():
    races = {name: tally.value for (kind, name, _), tally in SHIPPED.items() if kind == "race"}
    return next(name for name, value in races.items() if value == statistics.median_low(races.values()))


def renamed(name):
    original = next(
        each for each in Chosen("planeswalker", (), {}).load().rules.kinds["race"].entries if each.name == name
    )
    return race("Copycat", "\n  text: ".join(original.ability.text.lines))


def judged(tmp_path, pack, *options):
    rules = write(tmp_path / "pack.rules", f"extends planeswalker\n{pack}")
    return {each["name"]: each for each in run_json("balance", rules, "--seed", 1, *options)["entries"]}


def test_the_plain_cases(tmp_path):
    pack = race("Titan", "Creatures you control get +9/+9.") + race("Wisp", "Creatures you control get -1/-1.")
    pack += race("Bard", "Creatures you control flibber the gibbet.")
    pack += "scheme Doom:\n  decks: Undead\n  text: Each opponent loses 40 life.\n"
    pack += "trait Haggler:\n  cost: 2\n  text: Items cost you 10 gold less.\n"
    entries = judged(tmp_path, pack)
    verdicts = {name: entry["verdict"] for name, entry in entries.items()}
    assert verdicts == {"Titan": "strong", "Wisp": "weak", "Bard": "unknown", "Doom": "strong", "Haggler": "unknown"}
    assert "not automated" in entries["Bard"]["reason"] and "between fights" in entries["Haggler"]["reason"]
    assert "Creatures you control get +" in entries["Titan"]["try"][0]


@pytest.mark.soak
def test_a_renamed_copy_of_a_middling_race_is_fair_nineteen_times_in_twenty(tmp_path):
    rules = write(tmp_path / "pack.rules", f"extends planeswalker\n{renamed(middling_race())}")
    with games_of(Chosen(str(rules), (), {}), Party(), Options(0), Progress()) as (games, _):
        program = games.lab.programs[0]
        test, known = Test.of(program, games.others[0].entry_in(program.rules)), field.Field(games, program.rules.packs)
        verdicts = [Judge(games, known, seed).judge(test).verdict for seed in range(1, 21)]
    assert verdicts.count("fair") >= 19


@pytest.mark.soak
def test_items_house_rules_and_enemies(tmp_path):
    pack = "item Crown of Kings:\n  slot: Crown\n  price: 20\n  text: Creatures you control get +3/+3.\n"
    pack += "trait Sliver Lord:\n  cost: 2\n  text: Slivers you control get +1/+1.\n"
    pack += "rule Iron Foe:\n  text: Creatures you control get +4/+4.\n"
    pack += "change archenemy Zombieland:\n  extra life: 400\n"
    entries = judged(tmp_path, pack, "--players", 2)
    assert [entries[name]["verdict"] for name in ("Crown of Kings", "Sliver Lord", "Iron Foe", "Zombieland")] == [
        "strong", "unknown", "weak", "strong"
    ]  # fmt: skip
    assert entries["Crown of Kings"]["worth"] > 20 and list(entries["Zombieland"]["by_players"]) == ["2"]


def test_the_shipped_field_has_every_entry_that_can_be_tested():
    program = Chosen("planeswalker", (), {}).load()
    kinds = ("race", "trait", "scheme", "archenemy")
    tests = [Test.of(program, entry) for kind in kinds for entry in program.rules.kinds[kind].entries]
    assert {Reference.of(program.rules, each.subject) for each in tests if not each.objection} == {
        key[:2] for key in SHIPPED
    }


@pytest.mark.soak
@pytest.mark.parametrize("key", [("race", "Minotaur", 2), ("scheme", "Roots of All Evil", 2)])
def test_the_shipped_field_is_what_the_games_give_today(key):
    with games_of(Chosen("planeswalker", (), {}), Party(), Options(0), Progress()) as (games, _):
        program = games.lab.programs[0]
        test = Test.of(program, Reference(*key[:2]).entry_in(program.rules))
        assert field.measured_afresh(games, test) == SHIPPED[key], "run make measured"


def intro_decks(shared):
    return [str(shared / f"data/decks/intro/{name}.txt") for name in INTRO_DECKS]


def test_a_decklist_gets_a_legal_character_with_its_points_spent(shared, real_cards):
    party = gather_party(Chosen("planeswalker", (), {}), tuple(intro_decks(shared)[:2]))
    assert (party.names, party.notes) == (["Blades of Victory", "Breath of Fire"], [])
    sheet = (
        "[h.points_left, count(faults(h)), h.life, h.hand_size] for each h in every character where not it.pregenerated"
    )
    figures = run_json("eval", "planeswalker", "--with", party.packs[0], f"flatten({sheet})")
    for points_left, faults, life, hand in (figures[:4], figures[4:]):
        assert (points_left, faults) == (0, 0) and life >= 18 and hand >= 6


def test_a_misspelt_card_in_a_partys_list_is_named(real_cards, tmp_path):
    deck = write(tmp_path / "elves.txt", "20 Forest\n4 Llanowar Elfs\n")
    result = run("simulate", "planeswalker", "--party", deck)
    assert result.exit_code == 1 and "elves.txt:2" in result.stderr and "Llanowar Elves" in result.stderr


@pytest.mark.soak
def test_four_intro_decks_get_a_verdict_on_the_goblin_king(shared, real_cards):
    party = [word for path in intro_decks(shared) for word in ("--party", path)]
    report = run_json("balance", "planeswalker", "--only", "The Goblin King", "--seed", 1, *party)
    (entry,) = report["entries"]
    assert entry["verdict"] != "unknown" and len(entry["stages"]) == len(report["notes"]) == 4
    assert entry["by_players"]["4"]["value"] > 0
