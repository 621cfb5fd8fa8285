"""A base can gain any name without changing what a pack means by it."""

import re

import pytest

from support import run, run_json, write

BASE = """
ruleset Base:
  reserved: reserved.txt

offer "Something to carry."
kind gear:
  offer "What it weighs."
  weight: number = 1
  offer "Its rule."
  text: holds wording of effect

offer "A line of rules text."
kind effect:
  offer "Does it."
  to carry out this:
    do nothing

pattern effect "twice, (inner: effect)":
  to carry out this:
    carry out inner
    carry out inner

each player has:
  offer "Their points."
  score = 0
  offer "What they carry."
  pack: holds list of gear

start at Play

offer "The whole game."
phase Play:
  say "The game begins."
  action Rest:
    say "Resting."
    end the game
"""

PACK = """
extends base

kind charm:
  power: number = 1
charm Lucky:
  power: 3

kind blade extends gear:
  edge = weight + 1
  to hone this:
    say "Honed to {edge}."
blade Dirk:
  text: Twice, gain 2 points.
  modify luck by +10
gear Rope:
  let knots = 4
  show knots

each player has:
  luck = 1

let bonus = 5
period round

table Omens:
  | d1 | omen |
  | 1  | Crow |

priority favourite among players:
  1. highest luck

event (p: player) cheers:
  add bonus to p.luck
when a player cheers, once per round:
  say "{player} cheers, with luck {player.luck}."

to reward (p: player):
  announce p cheers

pattern effect "gain (amount: number) points":
  to carry out this:
    add amount to players[1].score

phase Interlude:
  let row = first(roll Omens)
  say "Lucky has {Lucky.power}; the omen is {row.omen}."

before Play:
  set players[1].pack to [Dirk, Rope]
  hone Dirk
  reward (best by favourite)
  for each line in Dirk.text:
    carry out line
  run Interlude
  reward players[1]
  say "Score {players[1].score}, knots {Rope.knots}, heavy {count(players[1].pack where weight > 0)}."
"""

# Worked out on paper from the pack.
GAME = [
    "Honed to 2.",
    "Player 1 cheers, with luck 16.",
    "Lucky has 3; the omen is Crow.",
    "Score 4, knots 4, heavy 2.",
    "The game begins.",
    "Resting.",
]

# Each of the pack's names, meaning something else. `@` stands for an offer, or for nothing.
GAINED = """
@kind charm:
  @colour: text = "grey"
charm Lucky:
gear Rope:
  weight: 7

each gear has:
  @let edge = "blunt"
  @knots: text = "none"
  @to hone this:
    say "Base: {this} is {edge}, with {knots}."
each effect has:
  @amount: text = "plenty"

each player has:
  @luck = 100
modify p.luck times 2 for each p in players

@let bonus = "a medal"
@let weight = "a global"
period round

@table Omens:
  | d1 | sign  |
  | 1  | Comet |

@priority favourite among [Rope]:
  1. highest it.weight

@event (p: player) cheers:
  say "Base: {p} has {bonus}, and luck {p.luck}."
@to reward (p: player):
  announce p cheers

pattern effect "gain (n: number) points"
pattern effect "gain (amount: number) points"
pattern effect "twice, gain (n: number) points"

@phase Interlude:
  start a new round
  let row = first(roll Omens)
  let chosen = best by favourite
  say "Base: {Lucky.colour}, {row.sign}, {Rope.weight}, {chosen}."

before Rest:
  reward players[1]
  hone Rope
  run Interlude
"""
BASES_OWN = [
    "Base: Player 1 has a medal, and luck 200.",
    "Base: Rope is blunt, with none.",
    "Base: grey, Comet, 7, Rope.",
]


def packed(tmp_path, gained="", pack=PACK):
    write(tmp_path / "reserved.txt", "kind gear\nfield gear.weight\nfield player.score\nvalue old_helper\n")
    write(tmp_path / "base.rules", BASE + gained)
    return write(tmp_path / "pack.rules", pack)


def marked(mark):
    return re.sub(r"(?m)^( *)@", r'\1offer "New."\n\1' if mark else r"\1", GAINED)


def said(rules, *options):
    lines = run("play", rules, "--auto", "--seed", 1, *options).stdout.splitlines()
    return [line for line in lines if line in GAME or line.startswith(("Base:", "Player 1 cheers"))]


def test_the_pack_alone(tmp_path):
    assert said(packed(tmp_path)) == GAME


@pytest.mark.parametrize("is_offered", [False, True])
def test_each_means_its_own_when_the_base_gains_the_packs_names(is_offered, tmp_path):
    rules = packed(tmp_path, marked(is_offered))
    problems = run_json("check", rules)["problems"]
    assert {(each["code"], each["severity"]) for each in problems} == {("own-name", "warning")}
    noted = " ".join(each["message"] for each in problems)
    assert all(f"has {name}" in noted for name in ("charm", "Rope", "edge", "luck", "bonus", "reward", "Omens"))
    assert said(rules) == [*GAME[:-1], *BASES_OWN, GAME[-1]]
    assert run_json("simulate", rules, "--games", 2, "--workers", 1)["finished"] == 2
    assert run("book", rules, "--full", "-o", tmp_path / "book.md").exit_code == 0


def test_a_save_keeps_the_packs_values_when_it_is_upgraded(tmp_path):
    rules, save = packed(tmp_path), tmp_path / "g.save"
    run("play", rules, "--seed", 1, "--save", save, typed="/quit\n")
    packed(tmp_path, marked(False))
    run("play", rules, "--save", save, "--upgrade", typed="/quit\n")
    shown = run("play", save, typed='/eval "luck={players[1].luck}"\n1\n').stdout
    assert "luck=21" in shown and BASES_OWN[0] in shown


@pytest.mark.parametrize(
    "use",
    [
        "let x = bonus",
        "let x = players[1].luck",
        "let x = every charm",
        "change bonus to 3",
        "gear Cord:\n  knots: many",
        "before Play:\n  reward players[1]",
        "before Play:\n  run Interlude",
        "when a player cheers:\n  stop",
        "let x = roll Omens",
    ],
)
def test_only_what_is_offered_can_be_used(use, tmp_path):
    def codes(is_offered):
        rules = packed(tmp_path, marked(is_offered), f"extends base\n{use.replace('to 3', 'to Rope.name')}\n")
        return [each["code"] for each in run_json("check", rules)["problems"]]

    assert (codes(False), codes(True)) == (["private"], [])


def test_a_reserved_name_can_be_used_and_not_taken(tmp_path):
    rules = packed(
        tmp_path, "let old_helper = 3\n", "extends base\nlet x = old_helper\neach player has:\n  score = 1\n"
    )
    assert [(each["code"], each["line"]) for each in run_json("check", rules)["problems"]] == [("duplicate", 4)]


def test_change_gives_an_offered_formula_or_verb_afresh(tmp_path):
    pack = 'extends base\nkind axe extends gear:\n  change edge = "keen"\n  change to hone this:\n    say "Resting."\n'
    rules = packed(tmp_path, marked(True), pack + "axe Hatchet:\nlet kit gives list of gear = [Hatchet, Rope]\n")
    assert run_json("eval", rules, "kit.edge") == ["keen", "blunt"] and run_json("check", rules)["problems"] == []


def test_a_base_that_marks_nothing_offers_everything(tmp_path):
    write(tmp_path / "base.rules", "let goal = 1\nlet other = 2\n")
    rules = write(tmp_path / "pack.rules", "extends base\nlet x = other\nlet goal = 2\n")
    assert [each["code"] for each in run_json("check", rules)["problems"]] == ["duplicate"]


def test_chapters_are_read_in_the_order_that_the_header_lists(tmp_path):
    (tmp_path / "book/more").mkdir(parents=True)
    write(tmp_path / "book/header.rules", "ruleset Book:\n  chapters:\n    zebra\n    more\n    apple\nkind beast\n")
    for name in ("zebra", "apple", "more/two", "more/one", "bee"):
        write(tmp_path / f"book/{name}.rules", f"beast {name.rpartition('/')[2].title()}:\n")
    assert run_json("eval", tmp_path / "book", "every beast") == ["Zebra", "One", "Two", "Apple", "Bee"]
    (tmp_path / "book/zebra.rules").rename(tmp_path / "book/zebras.rules")
    assert "did you mean zebras?" in run("check", tmp_path / "book").stdout


def test_a_packs_pattern_wins_the_words_that_it_reads_and_the_line_runs_once(tmp_path):
    pack = """
        extends magic

        kind cheer
        pattern cheer "life"

        pattern effect "you gain (n: number) (what: cheer)":
          to carry out this in (act: act):
            add 100 * n to act.user.life

        example "Once, and as the pack says":
          begin a trial
          have players[1] try the spell "You gain 2 life."
          expect players[1].life is 220
        """
    assert run_json("test", write(tmp_path / "cheers.rules", pack))["passed"] == 1


def test_what_is_not_offered_is_left_out_of_the_words(tmp_path):
    words = run("words", packed(tmp_path, marked(False)).with_name("base.rules")).stdout
    assert "What it weighs." in words and not any(name in words for name in ("luck", "charm", "reward", "Omens"))
    assert "begin a trial" not in run("words", "magic").stdout
