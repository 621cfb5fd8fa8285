"""Moving a save to edited rules."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from rulewright.packs.sources import find_sources
from rulewright.saves.session import Session
from support import run, run_json, write
from trek import RULES, auto, game_in


def upgraded(rules, save, *edits, typed=""):
    text = RULES
    for old, new in edits:
        text = text.replace(old, new)
    return run("play", write(rules, text), "--save", save, "--upgrade", "--own-dice", typed=typed)


def test_an_upgrade_finishes_the_action_under_the_old_rules(rules, save):
    run("play", rules, "--save", save, typed="camp\nwalk\n")
    result = upgraded(rules, save, ("stride by 1", "stride by 9"), typed="1\n1\nwalk\n1\n1\ncamp\n")
    assert 'Brave now has "modify stride by 9", was "modify stride by 1".' in result.stderr
    assert "Leg 2 is done" in result.stdout
    assert run_json("play", save, "--steps", 0)["state"]["players"][0]["miles"] == (2 + 1) + (10 + 1)


def test_an_upgrade_follows_renames(rules, save):
    before = auto(rules, save, "--steps", 2)["state"]
    run("play", save, "--own-dice", typed="/undo 9\nwalk\n1\n4\n")
    edits = [("Brave", "Bold"), ("trait Bold:", "trait Bold:\n      formerly: Brave"), ("miles", "leagues")]
    edits += [
        ("leagues = 0", "leagues = 0, formerly miles"),
        ("Road", "Trail"),
        ("phase Trail:", "phase Trail:\n      formerly: Road"),
    ]
    assert "Brave is now called Bold." in upgraded(rules, save, *edits).stderr
    state = run_json("play", save, "--steps", 0)["state"]
    assert (state["players"][0]["traits"], state["players"][0]["leagues"]) == (["Bold"], 6)
    assert (before["phases"], state["phases"]) == (["Journey", "Road"], ["Journey", "Trail"])


def test_an_upgrade_keeps_what_the_rules_no_longer_know(rules, save):
    run("play", rules, "--save", save, "--own-dice", typed="walk\n1\n4\n")
    notes = upgraded(rules, save, ("Brave", "Bold"), ("miles", "leagues")).stderr
    assert "no trait called Brave; it is kept" in notes
    assert "no longer has miles; the old value is kept" in notes
    upgraded(rules, save)
    player = run_json("play", save, "--steps", 0)["state"]["players"][0]
    assert (player["traits"], player["miles"]) == (["Brave"], 6)


def test_an_upgrade_is_refused_if_the_phase_is_gone(rules, save):
    run("play", rules, "--save", save, typed="")
    before = save.read_bytes()
    result = upgraded(rules, save, ("Road", "Trail"))
    assert result.exit_code == 1
    assert "in the phase Road" in result.stderr or "run Road" in result.stderr
    assert save.read_bytes() == before


def player_in(save):
    return game_in(save)[1]["players"][0]


@pytest.fixture
def walked(rules, save):
    """One walk at a pace of 1, with a stride of 2 and a roll of 4."""
    run("play", rules, "--save", save, "--own-dice", typed="walk\n1\n4\n")


def test_an_upgrade_to_the_same_rules_has_nothing_to_report(rules, save, walked):
    for _ in range(2):
        assert "Nothing in them has changed." in upgraded(rules, save).stderr


def test_a_value_whose_type_changed_comes_back_with_its_type(rules, save, walked):
    as_text = ("miles = 0", 'miles = "far"\n      steps = 0'), ("d6 to actor.miles", "d6 to actor.steps")
    assert "miles has a new type, and starts afresh" in upgraded(rules, save, *as_text).stderr
    assert player_in(save)["miles"] == "far"
    assert "miles has the value that was kept" in upgraded(rules, save).stderr
    assert player_in(save)["miles"] == 6
    upgraded(rules, save, *as_text, typed='/set players[1].miles to "near"\n')
    upgraded(rules, save)
    upgraded(rules, save, *as_text)
    assert player_in(save)["miles"] == "near"


def test_a_renamed_field_wins_over_one_that_was_kept(rules, save, walked):
    upgraded(rules, save, ("miles", "leagues"), typed="/set players[1].leagues to 40\n")
    notes = upgraded(rules, save, ("miles = 0", "miles = 0, formerly leagues")).stderr
    assert "miles gives way to a renamed field; the old value is kept" in notes
    assert player_in(save)["miles"] == 40


def test_a_zone_and_its_kind_are_renamed_or_kept(rules, save, walked):
    renames = ("stone", "pebble"), ("kind pebble", "kind pebble, formerly stone"), ("bag", "sack")
    upgraded(rules, save, *renames, ("zone of pebble", "zone of pebble, formerly bag"))
    assert player_in(save)["sack"] == ["6"]
    assert "no longer has sack" in upgraded(rules, save).stderr
    assert player_in(save)["bag"] == []
    upgraded(rules, save, *renames)
    assert player_in(save)["sack"] == ["6"]


def test_losing_one_kind_does_not_lose_the_list_that_it_was_in(rules, save):
    cursed = (
        ("kind stone", "kind curse extends trait\n    curse Lame:\n      bonus: 1\n    kind stone"),
        ("[Brave]", "[Brave, Lame]"),
    )
    run("play", write(rules, RULES.replace(*cursed[0]).replace(*cursed[1])), "--save", save, typed="")
    notes = upgraded(rules, save).stderr
    assert "no kind called curse" in notes and "no curse called Lame" in notes
    assert player_in(save)["traits"] == ["Brave", "Lame"]
    upgraded(
        rules, save, ("kind stone", "trait Lame:\n      modify stride by -1\n    kind stone"), typed="walk\n3\n1\n"
    )
    assert player_in(save)["miles"] == 3 * 1 + 1


LIMITS = """
    period day
    setting toll = 1
    kind charm
    charm Luck:
      action Wish during Town, once per day:
        say "Wished"
    the game has:
      charms: holds list of charm = [Luck]
      might = 1
    start at Town
    phase Town:
      action Pray, once per day:
        modify might by 10 until end of day
      action Look:
        say "Might {might}, toll {toll}"
      action Stop:
        end the game
    """


def test_limits_and_lasting_effects_follow_renames(rules, save):
    run("play", write(rules, LIMITS), "--save", save, typed="pray\nwish\n")
    text = LIMITS.replace("Town", "City").replace("might", "power").replace("Luck", "Fate")
    text = text.replace("phase City:", "phase City:\n      formerly: Town").replace(
        "= 1\n    start", "= 1, formerly might\n    start"
    )
    text = text.replace("charm Fate:", "charm Fate:\n      formerly: Luck")
    screen = run("play", write(rules, text), "--save", save, "--upgrade", typed="look\n").stdout.partition("\nCity")[2]
    assert "Might 11" in screen
    assert "Pray" not in screen and "Wish" not in screen


def test_a_setting_is_followed_kept_and_given_back(rules, save):
    def look(text):
        return run("play", write(rules, text), "--save", save, "--upgrade", typed="look\n")

    run("play", write(rules, LIMITS), "--save", save, "--set", "toll=7", typed="")
    gone = look(LIMITS.replace("setting toll", "let toll"))
    assert "no setting called toll; its value is kept" in gone.stderr and "toll 1" in gone.stdout
    renamed = LIMITS.replace("toll = 1", "fee = 1, formerly toll").replace("toll {toll}", "fee {fee}")
    assert "fee 7" in look(renamed).stdout


@pytest.mark.parametrize(
    "edit",
    [
        ('run Road\n        say "Leg {leg}', 'let bonus = 2\n        run Road\n        say "Leg {leg + bonus}'),
        ("leg", "stage"),
        ("        run Road\n", "        repeat 2 times:\n          run Road\n"),
    ],
)
def test_an_upgrade_is_refused_if_the_steps_left_would_lack_a_value(rules, save, walked, edit):
    before = save.read_bytes()
    result = upgraded(rules, save, edit)
    assert result.exit_code == 1 and "need a value for" in result.stderr
    assert save.read_bytes() == before


def test_a_new_word_that_is_not_needed_yet_does_not_stand_in_the_way(rules, save, walked):
    edit = ('say "Leg {leg} is done"', 'let bonus = 2\n        say "Leg {leg + bonus} is done"')
    assert "Leg 3 is done" in upgraded(rules, save, edit, typed="camp\n").stdout


def test_a_new_step_like_the_one_under_way_is_pointed_out(rules, save, walked):
    notes = upgraded(rules, save, ("      end the game", "      run Road\n      end the game")).stderr
    assert '"run Road" in phase Journey has gone from 1 to 2' in notes


def test_an_upgrade_is_undone_like_an_answer(rules, save, walked):
    before = game_in(save)
    upgraded(rules, save, ("miles", "leagues"), typed="walk\n1\n1\n/undo 4\n")
    assert game_in(save) == before


def test_the_checkpoint_of_an_upgrade_outlasts_thinning(rules, save):
    run("play", write(rules, LIMITS), "--save", save, typed="look\n" * 30)
    run("play", write(rules, LIMITS.replace("might", "power")), "--save", save, "--upgrade", typed="look\n" * 130)
    run("play", save, typed="/undo 129\n")
    assert game_in(save)[0] == 31 and "power" in game_in(save)[1]


@pytest.mark.parametrize(
    ("edit", "status", "message"),
    [
        (("Rat", "Mouse"), 0, "no card called Rat; it is kept"),
        (("Yard", "Court"), 1, "using the board Yard, which these rules do not have"),
        (("Finds", "Loot"), 1, "using the table Finds, which these rules do not have"),
        (("charm Ward (against: colour)", "charm Ward"), 0, "Ward no longer takes the choice Red; the choice is kept"),
    ],
)
def test_losing_a_card_a_board_a_table_or_a_choice_is_reported(hoard, rules, save, edit, status, message):
    text = Path(__file__).with_name("hoard.rules").read_text(encoding="utf-8")
    shutil.copy(hoard, save)
    result = run(
        "play",
        write(rules, text.replace(*edit).replace(" (Red)", "" if "Ward" in edit[0] else " (Red)")),
        "--save",
        save,
        "--upgrade",
        typed="",
    )
    assert result.exit_code == status and message in result.stderr
    run("play", write(rules, text), "--save", save, "--upgrade", typed="")
    assert game_in(save) == game_in(hoard)


def test_a_bundled_variant_follows_a_packs_rename_or_keeps_what_it_lost(tmp_path, save):
    def upgrade(text):
        pack = write(tmp_path / "mine.rules", f"extends rhodes-to-glory\n{text}\neach player has:\n  vows: list of vow")
        return run("play", pack, "--save", save, "--upgrade", "--auto", "--steps", 40).stderr, player_in(save)["vows"]

    pack = write(
        tmp_path / "mine.rules",
        "extends rhodes-to-glory\nkind vow:\n  one of: Brave\neach player has:\n  vows: list of vow = [Brave]",
    )
    run("play", pack, "--save", save, "--auto", "--seed", 1, "--steps", 0)
    notes, vows = upgrade("kind vow:\n  one of: Bold")
    assert "no vow called Brave; it is kept" in notes and vows == ["Brave"]
    notes, vows = upgrade("kind vow\nvow Bold:\n  formerly: Brave")
    assert "Brave is now called Bold." in notes and vows == ["Bold"]


class Cards:
    def __init__(self, **powers):
        self.powers = powers

    def ask(self, question, name):
        return (name in self.powers and {"name": name, "power": self.powers[name]}) or None


def test_an_upgrade_takes_new_card_data_and_keeps_what_this_machine_lacks(rules, save):
    text = """
        kind card, from card data:
          power: number = 0
        the game has:
          seen: list of card
        start at A
        phase A:
          action Add:
            add ask_name("Which?", card) to seen
          action Count:
            say "{sum(seen.power)}"
          action Stop:
            end the game
        """
    sources = find_sources(write(rules, text))
    session = Session.create(save, sources, {}, Cards(Rat=1, Ox=4), None, 1)
    for answer in ("Add", "Rat", "Add", "Ox"):
        session.answer(answer)
    session.close()
    session = Session.open(save, Cards(Rat=20))
    assert session.answer("Count")[-1].text == "5"
    session.plan_upgrade(find_sources(rules), {})
    session.upgrade()
    session.close()
    session = Session.open(save, Cards())
    assert session.answer("Count")[-1].text == "24"
    session.close()


def with_strategy(name, action):
    return RULES + f"strategy {name}:\n      1. {action}\n    "


@pytest.mark.parametrize("named", [(), ("--strategy", "Idle")], ids=["first", "named"])
def test_automatic_play_goes_on_through_an_upgrade_that_waits_for_an_action(rules, save, named):
    run("play", write(rules, with_strategy("Keen", "Walk")), "--save", save, typed="walk\n")
    result = auto(write(rules, with_strategy("Idle", "Camp")), save, "--upgrade", *named)
    # The walk takes two answers, and then each of the 20 legs takes one.
    assert (result["over"], result["answers"]) == (True, 22)


def test_a_misspelt_strategy_is_refused_before_the_upgrade(rules, save):
    auto(rules, save, "--steps", 0)
    before = save.read_bytes()
    write(rules, with_strategy("Idle", "Camp"))
    assert "did you mean Idle" in run("play", rules, "--save", save, "--upgrade", "--auto", "--strategy", "Idel").stderr
    assert save.read_bytes() == before


def test_an_upgrade_is_refused_if_a_player_follows_a_strategy_that_has_gone(rules, save):
    write(rules, with_strategy("Idle", "Camp"))
    run("play", rules, "--save", save, "--players", 2, typed="/set players[2].strategy to Idle\n")
    result = run("play", write(rules, RULES), "--save", save, "--upgrade")
    assert "The game is using the strategy Idle, which these rules do not have" in result.stderr


DEALT = """
    kind mark:
      size: number
    kind card, from card data:
      power: number = 0
      marks: list of mark = [new mark(size: this.power)]
    kind omen:
      strength = 1
    the game has:
      hand: zone of card
      omens: list of omen
    start at A
    phase A:
      action Deal:
        move copy(ask_name("Which?", card)) to hand
        add new omen() to omens
      action Train:
        add 1 to first(hand).power
        set first(hand).marks to []
      action Count:
        say "{hand.power}; {hand.marks.size}; {omens.strength}"
      action Stop:
        end the game
    """


def dealt_and_upgraded(rules, save, text, cards):
    session = Session.create(save, find_sources(write(rules, DEALT)), {}, Cards(Rat=1, Ox=4), None, 1)
    for answer in ("Deal", "Ox", "Train", "Deal", "Rat"):
        session.answer(answer)
    session.close()
    with closing(Session.open(save, cards)) as session:
        session.plan_upgrade(find_sources(write(rules, text)), {})
        return session.upgrade(), session.answer("Count")[-1].text


def test_a_copy_of_a_card_follows_it_in_all_that_play_has_left_alone(rules, save):
    assert dealt_and_upgraded(rules, save, DEALT, Cards(Rat=20, Ox=40))[1] == "5 and 20; 20; 1 and 1"


def test_a_things_new_field_may_start_from_a_new_field_of_the_game(rules, save):
    text = DEALT.replace("strength = 1", "strength = 1\n      age: number = era").replace("omens.strength", "omens.age")
    text = text.replace("the game has:", "the game has:\n      era = 7")
    assert dealt_and_upgraded(rules, save, text, Cards())[1].endswith("; 7 and 7")


def test_a_rewriting_of_the_mechanics_is_counted_and_entries_are_still_listed(rules, save):
    text = DEALT + "omen Comet:\n" + "".join(f"    let figure_{n} = {n}\n" for n in range(51))
    assert dealt_and_upgraded(rules, save, text, Cards())[0] == [
        "There are too many changes to the mechanics to list: 51 to numbers and formulas.",
        "The omen Comet is new.",
    ]
