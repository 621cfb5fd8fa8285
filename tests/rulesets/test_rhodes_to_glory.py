"""Rhodes to Glory. Expected figures come from its source chapter and from the printed cards."""

import pytest

import rulewright
from rulewright.cards.importing import import_files
from rulewright.compiler.loading import Chosen
from rulewright.runtime.library import broken_rules
from rulewright.simulation.bots import play_out, strategy_named
from support import run, run_json, write

pytestmark = pytest.mark.slow

RULES = "rhodes-to-glory"
LEGAL = {"card": "Gatehouse Lion", "major": "Strength", "minor": "Dexterity", "skills": "Dodge 11"}


def character_file(folder, **changed):
    fields = "".join(f"  {name}: {value}\n" for name, value in {**LEGAL, **changed}.items())
    return write(folder / "ada.rules", f"extends {RULES}\n\ncharacter Ada:\n{fields}")


def errors_in(path):
    return [each["message"] for each in run_json("check", path)["problems"] if each["severity"] == "error"]


def answer(game, *answers):
    for each in answers:
        game.answer(each)
    return game.state["players"][0]["hero"]


def import_set(code, shared, folder, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(folder / "home"))
    import_files(shared / f"data/cards/mtgjson5-sets/{code}.json.gz")


@pytest.mark.parametrize("players", range(1, 7))
def test_a_career_runs_to_reincarnation_and_leaves_legal_sheets(players):
    program = Chosen(RULES, (), {}).load()
    for seed in range(3):
        game = play_out(program, players, seed, strategy_named(program.rules, None), 20_000)
        assert game.over
        for player in game.state.players:
            assert player.hero.reincarnations >= 1
            assert [breach.message for breach in broken_rules(game, player.hero)] == []


def test_random_play_that_cannot_stop_never_fails(tmp_path):
    endless = write(tmp_path / "endless.rules", f"extends {RULES}\nforbid Close the Campaign if yes\n")
    program = Chosen(str(endless), (), {}).load()
    for seed in range(6):
        assert play_out(program, 1 + seed, seed, None, 1500).answers == 1500


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"card": "Spit Cinders", "skills": "Dodge 10"}, "neither a creature nor a Realmwalker"),
        ({"card": "Gutter Cutpurse"}, "mana value 2, and the limit is 1"),
        ({"card": "Laurelled Duellist", "skills": "Dodge 12"}, "uncommon, and the limit is common"),
        ({"mana_value_limit": 2}, "too many for 0 reincarnations"),
        ({"card": "Crypt Novice", "minor": "Strength"}, "both the Major and the Minor"),
        ({"first_colour": "Red"}, "must be White or Colourless"),
        ({"skills": "Dodge 10, Climb 1"}, "Climb cannot take points"),
        ({"skills": "Dodge 10"}, "has 11 skill points"),
        ({"skills": "Dodge 12"}, "has 11 skill points"),
        ({"skills": "Dodge 12", "skill_points": 12}, "cannot be earned by level 1"),
        ({"feats": "Double Gold, Spell Slots"}, "level 1 gives 1"),
        ({"feats": "Double Gold 3", "level": 3, "skills": "Dodge 13"}, "stops at 2"),
        ({"feats": "Spell Color (White)"}, "learns a colour twice"),
        ({"feats": "Extra Skill (Strength)"}, "trainable already"),
        ({"level": 21, "skills": "Dodge 31"}, "levels run from 1 to 20"),
        ({"slots": "Mend the Ranks, Gatehouse Lion"}, "has 1 slot"),
        ({"slots": "Spit Cinders"}, "knows only White"),
        ({"backpack": "Plains"}, "not a spell"),
        ({"slots": "Mend the Ranks", "permanents": "Mend the Ranks"}, "single, slotted permanent"),
        ({"money": -1}, "less than 0"),
    ],
)
def test_a_written_character_is_told_the_one_rule_it_breaks(tmp_path, changed, message):
    (error,) = errors_in(character_file(tmp_path, **changed))
    assert message in error


@pytest.mark.parametrize(("spent", "legal"), [(15, False), (16, True), (20, True), (21, False)])
def test_a_written_character_may_have_taken_a_feat_at_any_level(tmp_path, spent, legal):
    """With Minor 1, level 5 gives 15 points, and the feat adds one for each level that it was held."""
    path = character_file(tmp_path, level=5, feats="Bonus Skill Points", skills=f"Dodge {spent}")
    assert (errors_in(path) == []) == legal


def test_a_written_character_is_the_default_and_plays(tmp_path):
    state = run_json("play", character_file(tmp_path), "--auto", "--seed", 1, "--save", tmp_path / "a.save")
    hero = state["state"]["players"][0]["hero"]
    assert state["over"]
    assert (hero["name"], hero["reincarnations"]) == ("Ada", 1)


def test_a_card_known_only_by_name_has_its_figures_asked_for(tmp_path):
    path = character_file(tmp_path, card="Savannah Lions")
    assert errors_in(path) == []
    game = rulewright.load(path).start(seed=1)
    hero = answer(game, "Ada", "yes", 1, "Common", ["White"], 2, 1, "White")
    assert (hero["card_power"], hero["skill_points"], hero["first_colour"]) == (2, 11, "White")
    assert game.question.prompt == "Between fights"


def test_a_character_is_made_from_an_imported_creature(shared, tmp_path, monkeypatch):
    import_set("APC", shared, tmp_path, monkeypatch)
    game = rulewright.load(RULES).start(seed=1)
    answer(game, "A new character", "Ada", "Another card, by name", "Vindicate")
    assert "Vindicate is neither a creature nor a Realmwalker." in game.log
    answer(game, "Another card, by name", "Spiritmonger", "no")
    assert "Spiritmonger has mana value 5, and the limit is 1." in game.log
    answer(game, "Another card, by name", "Bloodfire Dwarf", "Strength", "Wisdom")
    assert [option.label for option in game.question.options] == ["Red", "Colourless"]
    hero = answer(game, "Red", "Spell Slots", "Throw", 11, "Another card, by name", "Vindicate")
    assert (hero["card"], hero["card_power"], hero["card_toughness"]) == ("Bloodfire Dwarf", 1, 1)
    assert (hero["slots"], hero["backpack"]) == ([], ["Vindicate"])

    path = character_file(tmp_path, card="Bloodfire Dwarf", slots="Bloodfire Infusion")
    assert errors_in(path) == []
    assert run_json("play", path, "--auto", "--seed", 2, "--save", tmp_path / "a.save")["over"]


def test_a_realmwalker_has_its_loyalty_for_toughness_and_no_shield(tmp_path):
    path = character_file(tmp_path, card="Wanderer", card_power=2, skills="Dodge 13")
    with path.open("a") as file:
        file.write("\ncard Wanderer:\n  cost: {U}\n  type: Planeswalker\n  loyalty: 3\n")
    assert run_json("eval", path, "[Ada.power, Ada.toughness]") == [2, 3]
    assert run_json("eval", path, "Ada.ignores_removal") is False


def test_the_purse_follows_the_printed_bands():
    quarters = [0] + [1] * 5 + [2] * 5 + [3] * 5 + [4] * 9 + [5] * 5 + [6] * 5
    assert run_json("eval", RULES, "4 * share_of_purse(n) for each n in numbers(0, 34)") == quarters


def test_a_pack_can_read_double_gold_as_thirty(tmp_path):
    feats = "Double Gold 2, Extra Die Sides 5, Die Number 2"
    path = character_file(tmp_path, level=9, feats=feats, skills="Dodge 19")
    with path.open("a") as file:
        file.write("\nchange table Loot Ranks:\n  | 2 | 30 | d8 | 3 |\n")
    assert run_json("eval", path, "[Ada.loot_dice is 3d20, Ada.loot is 3d20 * 30]") == [True, True]


@pytest.mark.parametrize(
    ("settings", "slain", "glory"),
    [({}, False, 0), ({"glory_lasts": True}, False, 1), ({"glory_kills_at_any_level": True}, True, 0)],
)
def test_the_settings_change_what_follows_a_novices_defeat(settings, slain, glory):
    game = rulewright.load(RULES, settings=settings).start(seed=1)
    hero = answer(game, "Tamsin Reed", "Enter the Arena", "Might @1", "Fall @1", "End the Fight")
    if slain:
        hero = answer(game, "no")
    assert (hero["slain"], hero["glory"]) == (slain, glory)


def test_the_game_master_sets_where_a_campaign_starts(tmp_path):
    path = character_file(tmp_path, card="Netcaster of the Shoals", skills="Dodge 13")
    assert run("check", path).exit_code == 1
    raised = ("--set", "starting_mana_value=2", "--set", "starting_rarity=uncommon")
    assert run("check", path, *raised).exit_code == 0


def test_a_career_that_is_saved_and_resumed_ends_as_one_that_is_not(tmp_path):
    start = ("play", RULES, "--auto", "--seed", 5, "--players", 2, "--save")
    whole = run_json(*start, tmp_path / "whole.save")
    run_json(*start, tmp_path / "parts.save", "--steps", 137)
    assert run_json("play", RULES, "--auto", "--save", tmp_path / "parts.save")["state"] == whole["state"]


def test_characters_written_out_of_a_save_are_legal_and_unchanged(tmp_path):
    save = tmp_path / "party.save"
    played = run_json("play", RULES, "--auto", "--seed", 4, "--players", 2, "--save", save)
    assert run("export", save, "-o", tmp_path / "party").exit_code == 0
    for seat, player in enumerate(played["state"]["players"], 1):
        path = tmp_path / "party" / f"gladiator-{seat}.rules"
        assert errors_in(path) == []
        assert answer(rulewright.load(path).start(seed=1), f"Gladiator {seat}") == player["hero"]


def test_the_printed_sheet_names_all_thirty_skills(tmp_path):
    assert run("book", character_file(tmp_path), "-o", tmp_path / "ada.md").exit_code == 0
    sheet = (tmp_path / "ada.md").read_text(encoding="utf-8")
    skills = run_json("eval", RULES, "every skill")
    assert len(skills) == 30
    assert [skill for skill in skills if skill not in sheet] == []


SAVE = "Save it for a later level"


@pytest.mark.parametrize(
    ("by_hand", "action", "spending", "level", "points"),
    [
        (["level to 3"], "Spend the points up to level 3", [SAVE, "Dodge"] * 2, 3, 13),
        (["level to 3"], "Gain a level", [SAVE, "Dodge"] * 3, 4, 14),
        (["level to 2", "level to 1"], "Gain a level", [SAVE, "Dodge"], 2, 12),
        (["level to 3", "skill_points to 13", "skills[Dodge] to 13"], "Gain a level", [SAVE] * 3 + ["Dodge"], 4, 14),
    ],
)
def test_a_level_raised_by_hand_brings_its_skill_points_once(tmp_path, by_hand, action, spending, level, points):
    """With Minor 1, level 1 gives 11 points and each later level gives 1."""
    save = tmp_path / "a.save"
    lines = ["Ada", *(f"/set players[1].hero.{change}" for change in by_hand), action, *spending]
    run("play", character_file(tmp_path), "--save", save, typed="".join(f"{line}\n" for line in lines))
    assert run("export", save, "-o", tmp_path / "out.rules").exit_code == 0
    figures = "[Ada.level, Ada.skill_points, Ada.skills[Dodge], count(broken_rules(Ada))]"
    assert run_json("eval", tmp_path / "out.rules", figures) == [level, points, points, 0]
