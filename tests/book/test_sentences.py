"""Every sort of code has a sentence, and the sentence follows what the checker found it to mean."""

import pytest

from rulewright.book.compose.body import Body
from rulewright.book.compose.composer import Composer
from rulewright.book.compose.nouns import common
from rulewright.book.compose.outline import declarations
from rulewright.book.compose.phrasing import Voice
from rulewright.book.compose.sentences import flattened, steps
from rulewright.book.document import Paragraph, plain
from rulewright.book.prose import parse_text
from rulewright.book.tree import walk
from rulewright.checker.functions import NAMES
from rulewright.compiler.loading import Chosen
from rulewright.support.problems import RulesError
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s
from support import program_of, run, write

RULES = """
period turn
kind imp:
  might: number = 1
  is_tired = no
each player has:
  life = 10
  imps: zone of imp
the game has:
  pot = 0
  marks: list of number
event (winner: player) wins
to cheer (fan: player): add 1 to fan.life
priority weakest among players.imps:
  1. lowest might
table Omens:
  d2 | omen
  1 | Rain
  2 | Sun
start at Play
phase Play:
  repeat 2 times: add 1 to pot
  if pot > 9: go to End
  for each p in players: cheer p
  run Rest
  start a new turn
  modify pot by 1 until end of turn
  announce players[1] wins
  at once: start a new turn
  say "Hurrah"
  measure "Pot" as pot
  action Bet by any player:
    only if pot < 5
    cost: 2 life
    let stake = roll d6
    > Bet *boldly*.
    stop
  action Leave: end the game
phase Rest:
  finish
phase End:
  end the game
let prize:
  result is pot
example "A bet":
  given dice 3
  play Bet
  answer 4
  expect pot is 2
"""

STEPS = {
    s.StartAt: "Play begins with Play.",
    s.Repeat: "Do this twice: Add 1 to the pot.",
    s.Update: "Add 1 to that fan’s life.",
    s.If: "If the pot is more than 9, go to End.",
    s.GoTo: "Go to End.",
    s.ForEach: "For each player, cheer that player.",
    s.Do: "Cheer that player.",
    s.Run: "Play through Rest.",
    s.StartPeriod: "A new turn begins.",
    s.Modify: "The pot is 1 higher until the end of the turn.",
    s.Announce: "The first player wins.",
    s.Unbroken: "Do all of this at once: A new turn begins.",
    s.OnlyIf: "Go on only if the pot is less than 5.",
    s.Cost: "Pay 2 life.",
    s.Let: "Roll d6.",
    s.Prose: "Bet boldly.",
    s.Stop: "Stop there.",
    s.Finish: "This phase ends.",
    s.Result: "The result is the pot.",
    s.Given: "Suppose that the dice will show 3.",
    s.Play: "Bet is chosen.",
    s.Answer: "The answer is 4.",
    s.Expect: "The pot is 2.",
}
SILENT = {s.Say, s.Measure, s.Unreadable}

EXPRESSIONS = {
    e.Number: ("3", "3"),
    e.Dice: ("2d6", "2d6"),
    e.Text: ('"a pot of {pot}"', "a pot of the pot"),
    e.Symbols: ("{R}", "{R}"),
    e.Word: ("pot", "the pot"),
    e.Name: ("Omens", "Omens"),
    e.Group: ("(pot)", "the pot"),
    e.ListOf: ("[1, 2]", "1 and 2"),
    e.Get: ("players.life", "the life of the players"),
    e.Index: ("marks[pot]", "the one at position the pot in the marks"),
    e.Call: ("count(players)", "the number of players"),
    e.Unary: ("-3", "−3"),
    e.Binary: ("pot * 2", "twice the pot"),
    e.IsA: ("first(players.imps) is an imp", "whether the first of the imps of the players is an imp"),
    e.Conditional: ("1 if pot is 0 else 2", "1 if the pot is 0, and otherwise 2"),
    e.Filter: ("players where life > 2 and any(imps)", "the players whose life is more than 2 and that have any imps"),
    e.Each: ("(p.life for each p in players)", "the life of each player"),
    e.Roll: ("roll Omens by first(players)", "a roll on Omens by the first player"),
    e.Best: ("best by weakest", "the one picked by Weakest"),
    e.Every: ("every imp", "the imps"),
    e.New: ("new imp", "a new imp"),
}


def sorts_of(base, module):
    return {each for each in vars(module).values() if isinstance(each, type) and issubclass(each, base)} - {base}


def printed(composer, node):
    return " ".join(
        plain(each.text) for each in walk(tuple(Body(composer, []).one(node))) if isinstance(each, Paragraph)
    )


def last_of(text):
    program = program_of(RULES + text)
    return printed(Composer(program), program.rules.main.files[0].declarations[-1])


def test_every_step_and_expression_is_accounted_for():
    assert STEPS.keys() | SILENT == sorts_of(s.Step, s)
    # A binding is no value. It stands only in a phrase, as in the next test.
    assert EXPRESSIONS.keys() | {e.Binding} == sorts_of(e.Expression, e)


def test_a_binding_reads_as_any_such_thing():
    assert last_of("when (champion: player) wins: cheer champion") == "When a champion wins, cheer that champion."


def test_a_step_has_its_sentence_or_is_silent():
    program = program_of(RULES)
    nodes = list(e.walk(program.rules.main.files[0].declarations))
    first = {type(node): node for node in reversed([*nodes, s.Unreadable(nodes[0].place)])}
    voice = Voice(Composer(program)).naming("fan", common("fan", "that"))
    voice = voice.naming("p", common("player", "that"))
    told = {sort: plain(parse_text(flattened(steps(voice, [first[sort]])))) for sort in (*STEPS, *SILENT)}
    assert told == STEPS | dict.fromkeys(SILENT, "")


@pytest.mark.parametrize("sort", EXPRESSIONS, ids=lambda sort: sort.__name__)
def test_an_expression_has_its_words(sort):
    code, english = EXPRESSIONS[sort]
    program = program_of(f"{RULES}let tried = {code}")
    node = program.rules.values["tried"].node
    assert sort in map(type, e.walk(node.value))
    assert printed(Composer(program), node) == f"Tried is {english}."


@pytest.mark.parametrize("name", sorted(NAMES))
def test_a_built_in_function_has_its_words(name):
    program = program_of(RULES)
    place = program.rules.start.node.place
    values = [e.Word(place, word) for word in ("alpha", "beta", "gamma")]
    told = str(Voice(Composer(program)).value(e.Call(place, e.Word(place, name), values, [])))
    assert told and "_" not in told and "{" not in told


@pytest.mark.parametrize("base", [s.Step, e.Expression])
def test_code_with_no_sentence_is_an_error_that_names_its_line(base):
    program = program_of(RULES)
    place = program.rules.values["prize"].node.steps[0].place
    node = type("Novelty", (base,), {})(place)
    with pytest.raises(RulesError) as raised:
        steps(Voice(Composer(program)), [node if base is s.Step else s.Result(place, node)])
    assert f"test.rules:{RULES.splitlines().index('  result is pot')}:" in str(raised.value)
    assert "the book has no sentence for this" in str(raised.value)


@pytest.mark.parametrize(
    ("code", "english"),
    [
        # An author's text is not taken for the words that it happens to spell.
        ('let tried = first(players).name is "yes"', "Tried is whether the first player is yes."),
        ('when a winner wins: remind "{winner} owes 2"', "When a winner wins, that winner owes 2."),
        ("when a winner wins: remove 3 from marks", "When a winner wins, remove 3 from the marks."),
        ("modify marks by pot", "The marks include the pot."),
        ("modify pot by -1 + count(players)", "The pot is higher by −1 plus the number of players."),
        ("let tried = all(players.imps.is_tired)", "Tried is whether each of the imps of the players is tired."),
        ("let tried = pot + two", "Tried is the pot plus 2."),
        (
            "let gap(low: number, high: number) = high - low\nlet tried = gap(high: 9, low: pot)",
            "Tried is the gap for the pot and 9.",
        ),
        (
            "let luck = roll d6\nwhen a winner wins:\n  let gain = luck\n  add gain + gain to pot",
            "When a winner wins, let the gain be the luck, then add the gain plus the gain to the pot.",
        ),
        (
            "instead of a winner wins:\n  do nothing\n  add 1 to pot",
            "If a winner would win, do nothing, then add 1 to the pot instead.",
        ),
        (
            "to hurt (amount: number) times: add amount to pot\nto hurt (imp: imp) times: add 1 to pot\n"
            "when a winner wins: hurt (first(winner.imps)) times",
            "When a winner wins, hurt the first of that winner’s imps times.",
        ),
    ],
)
def test_a_sentence_follows_what_the_code_means(code, english):
    assert last_of(code) == english


def test_a_base_and_a_pack_each_print_their_own_namesake(tmp_path):
    base = """
        offer "Points that a player has."
        let score = 0
        let bonus = 3
        let base_prize = bonus
        """
    write(tmp_path / "base.rules", base)
    pack = write(tmp_path / "pack.rules", 'extends "base.rules"\nlet bonus = 7\nlet pack_prize = bonus\n')
    result = run("book", pack, "--full", "-o", tmp_path / "book.md")
    assert result.exit_code == 0, result.output
    book = (tmp_path / "book.md").read_text(encoding="utf-8")
    assert "**Base prize** is 3." in book and "**Pack prize** is 7." in book


def test_a_bundled_body_is_checked_only_when_it_is_printed():
    program = Chosen("arena", (), {}).load()
    rules = program.rules
    first, second = [verb for verb in rules.verbs if verb.routine and rules.pack_of(verb.place) is rules.main][-2:]
    node = next(
        each for each in e.walk(rules.contents) if isinstance(each, d.Verb) and each.phrase.place == first.place
    )
    assert not first.routine.is_checked
    assert printed(Composer(program), node)
    assert first.routine.is_checked and not second.routine.is_checked


@pytest.mark.parametrize(
    "name", ["magic", "planeswalker", "arena", "planescrawler", "rhodes-to-glory", "tower-defense"]
)
def test_every_bundled_word_is_checked_before_it_is_told_even_backstage(name, monkeypatch):
    program, unchecked, tell = Chosen(name, (), {}).load(), [], Voice._word

    def watched(voice, word):
        if voice.resolved.type(word) is None:
            unchecked.append(f"{word.place}: {word.text}")
        return tell(voice, word)

    monkeypatch.setattr(Voice, "_word", watched)
    composer = Composer(program)
    for node in declarations(composer, program.rules.main, backstage=True):
        if not isinstance(node, d.Table | d.Change):
            printed(composer, node)
    assert unchecked == []
    # A formula is checked before its callers here, so each parameter needs a type.
    assert program.rules.errors == []
