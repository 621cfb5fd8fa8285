"""Puts steps into English."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from rulewright.book.compose import phrases
from rulewright.book.compose.clauses import Clause, there
from rulewright.book.compose.composer import escaped
from rulewright.book.compose.inflection import how_often, sentence
from rulewright.book.compose.modifiers import modifier
from rulewright.book.compose.nouns import THEM, YOU, common, variable
from rulewright.book.compose.phrasing import Voice, each_of
from rulewright.book.compose.resolved import inner
from rulewright.book.document import Block, ItemList, Paragraph
from rulewright.book.prose import parse_text
from rulewright.checker.flow import falls_through
from rulewright.model.types import Many
from rulewright.support.english import capitalised, listed, spaced
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

# A branch or a loop of at most this many plain steps is told in one sentence.
_RUN_ON = 3
# A value of fewer characters than this can be told where it is used.
_SHORT = 70


class Said(NamedTuple):
    """An instruction with no capital or full stop, and the instructions that it governs."""

    words: str
    under: tuple[Said, ...] = ()
    # Whether it can be strung together with others in one sentence.
    simple: bool = True
    is_idle: bool = False


def governing(lead: str, said: Sequence[Said]) -> Said:
    if len(said) <= _RUN_ON and all(each.simple for each in said):
        *others, last = [each.words for each in said] or ["do nothing"]
        others = [words.removesuffix(".") for words in others]
        return Said(f"{lead}, {', '.join([*others, f'then {last}' if others else last])}", simple=False)
    return Said(f"{lead}:", tuple(said), simple=False)


def as_items(said: Sequence[Said], numbered: bool = False) -> ItemList:
    return ItemList([as_blocks([each]) for each in said], numbered)


def as_blocks(said: Sequence[Said], lead: str = "") -> list[Block]:
    """Running text, which breaks for a list wherever an instruction governs others."""
    blocks: list[Block] = []
    run = [lead] if lead else []
    for each in said:
        run.append(sentence(each.words))
        if each.under:
            blocks += [Paragraph(parse_text(" ".join(run))), as_items(each.under)]
            run = []
    return [*blocks, Paragraph(parse_text(" ".join(run)))] if run else blocks


def flattened(said: Sequence[Said]) -> str:
    return " ".join(f"{sentence(each.words)} {flattened(each.under)}".strip() for each in said)


def steps(voice: Voice, lines: Sequence[s.Step]) -> list[Said]:
    said: list[Said] = []
    leaves = False
    for at, line in enumerate(lines):
        if isinstance(line, s.Let):
            voice, new = _let(voice, line, lines[at + 1 :])
        else:
            new = _step(voice, line)
        if leaves and new:
            first = new[0]
            new[0] = Said(f"otherwise, {first.words}", first.under, simple=False)
        if new:
            leaves = isinstance(line, s.If) and not line.otherwise and not falls_through(line.then)
        said += new
    return said


def _mentions(node: object, name: str) -> bool:
    return any(isinstance(each, e.Word) and each.text == name for each in e.walk(node))


def _let(voice: Voice, line: s.Let, rest: Sequence[s.Step]) -> tuple[Voice, list[Said]]:
    name, value = line.name.text, inner(line.value)
    own, function = variable(name), voice.resolved.function(value)
    if isinstance(value, e.Roll):
        result = common("result" if voice.is_table(value.what) else "roll", "the")
        roller = voice.value(value.roller) if value.roller else YOU
        rolled = f"roll {voice.rolled(value)}" if roller is YOU else str(Clause(roller, "rolls", voice.rolled(value)))
        if result in voice.names.values():
            return voice.naming(name, own), [Said(f"{rolled} for {own}")]
        return voice.naming(name, result), [Said(rolled)]
    if isinstance(value, e.Best):
        return voice.naming(name, own), [Said(f"pick {own} by {voice.priority(value)}")]
    if isinstance(value, e.Call) and function in ("ask_one", "ask_several"):
        return voice.naming(name, own), [Said(f"choose {own} from {voice.value(value.arguments[1])}")]
    if isinstance(value, e.Call) and function.startswith("ask_") and function != "ask_choices":
        return voice.naming(name, common("answer", "the")), [Said(f'answer "{voice.value(value.arguments[0])}"')]
    words = voice.value(value)
    makes = any(isinstance(each, e.New) or voice.resolved.function(each) == "copy" for each in e.walk(value))
    # A value is told where it is used, unless a step between could have changed it.
    changing = next((at for at, step in enumerate(rest) if not isinstance(step, s.Let | s.OnlyIf)), len(rest))
    is_reused = _mentions(list(rest[changing + 1 :]), name) or any(
        isinstance(step, s.If | s.ForEach | s.Repeat | s.Unbroken) for step in rest[changing : changing + 1]
    )
    is_brief = len(str(words)) < _SHORT and words.determiner != "whether"
    if is_brief and not (makes or is_reused) and voice.resolved.is_pure(value):
        return voice.naming(name, words), []
    return voice.naming(name, own), [Said(f"let {own} be {words}")]


def _phase(voice: Voice, name: e.Name) -> str:
    phase = voice.resolved.context.find_phase(name)
    return voice.composer.link(phase) if phase else escaped(name.text)


def _step(voice: Voice, line: s.Step) -> list[Said]:
    match line:
        case s.Say(manner="say") | s.Measure() | s.Given(what="seed") | s.Unreadable():
            # A player does none of these: they are for the log, for reports and for the checker.
            return []
        case s.If():
            return _branches(voice, line)
        case s.ForEach():
            inside, ranges = voice.over(line.binders)
            body = steps(inside, line.body)
            return [governing(f"for {each_of(ranges)}", body)] if body else []
        case s.Repeat(manner="times"):
            count = voice.value(line.value)
            often = how_often(count.constant) if isinstance(count.constant, int) else f"as many times as {count}"
            return [Said(f"do this {often}:", tuple(steps(voice, line.body)), simple=False)]
        case s.Repeat():
            lead = f"repeat this {line.manner} {voice.clause(line.value)}:"
            return [Said(lead, tuple(steps(voice, line.body)), simple=False)]
        case s.Unbroken():
            lead = "do all of this at once:" if line.at_once else "do this without a break:"
            return [Said(lead, tuple(steps(voice, line.body)), simple=False)]
        case s.OnlyIf():
            return [Said(f"go on only if {voice.clause(line.condition)}", simple=False)]
        case s.Prose():
            return [Said(" ".join(told(voice, line).split()), simple=False)]
        case s.Do():
            is_idle = phrases.built_in(voice, line.phrase) == "do nothing"
            return [Said(phrases.command(voice, line.phrase), is_idle=is_idle)]
    return [Said(_plain_step(voice, line))]


def _branches(voice: Voice, line: s.If) -> list[Said]:
    then, otherwise = steps(voice, line.then), steps(voice, line.otherwise)
    if not then:
        return [governing(f"if {voice.clause(line.condition, False)}", otherwise)] if otherwise else []
    first = governing(f"if {voice.clause(line.condition)}", then)
    if otherwise and len(line.otherwise) == 1 and isinstance(line.otherwise[0], s.If):
        return [first, otherwise[0]._replace(words=f"otherwise, {otherwise[0].words}"), *otherwise[1:]]
    return [first, governing("otherwise", otherwise)] if otherwise else [first]


def told(voice: Voice, prose: s.Prose) -> str:
    """Prose among steps. What it quotes may have no value outside a game, and is then put into words."""
    text = prose.text
    if text.literal is not None or (text in voice.composer.rules.quotes and "this" not in voice.names):
        return voice.composer.quoted(text)
    voice.resolved.check_quotes(text)
    return voice.composer.filled(text, ["" if isinstance(part, str) else str(voice.value(part)) for part in text.parts])


def _reminder(voice: Voice, text: e.Expression) -> str:
    """A reminder can follow a comma. One that may begin with a name keeps its capital."""
    if isinstance(text := inner(text), e.Conditional):
        then, otherwise = _reminder(voice, text.then), _reminder(voice, text.otherwise)
        return f"{then} if {voice.clause(text.condition)}, and otherwise {otherwise}"
    if not (isinstance(text, e.Text) and text.parts and isinstance(opening := text.parts[0], str)):
        return str(voice.value(text))
    is_name = re.match(r"[A-Z]\w*('s| [A-Z]| (is|has|gets|may|can)\b)|[A-Z]{2}", opening)
    if not is_name or opening.startswith(("You", "The ", "Each", "It ")):
        text = e.Text(text.place, [opening[:1].lower() + opening[1:], *text.parts[1:]])
    return voice.text(text)


def _plain_step(voice: Voice, line: s.Step) -> str:
    match line:
        case s.Update():
            return _update(voice, line)
        case s.Modify():
            return modifier(voice, line)
        case s.Say():
            return _reminder(voice, line.text)
        case s.Announce():
            return phrases.event(voice, line.phrase)[1]
        case s.Cost():
            return phrases.cost(voice, line)
        case s.GoTo():
            return f"go to {_phase(voice, line.phase)}"
        case s.Run():
            return f"play through {_phase(voice, line.phase)}"
        case s.Finish():
            return f"{_phase(voice, line.phase) if line.phase else 'this phase'} ends"
        case s.Stop():
            return "stop there"
        case s.Result():
            return f"the result is {voice.value(line.value)}"
        case s.StartPeriod():
            return f"a new {spaced(line.period.text)} begins"
        case s.StartAt():
            return f"play begins with {_phase(voice, line.phase)}"
    return _scripted(voice, line)


def _update(voice: Voice, line: s.Update) -> str:
    field = voice.resolved.field(line.target) if isinstance(line.target, e.Word) else None
    # An action calls its actor "you", but it is the role that is handed on.
    unnamed = attrs.evolve(voice, names={name: words for name, words in voice.names.items() if name is not field})
    target, value = unnamed.value(line.target), voice.value(line.value)
    if isinstance(line.target, e.Get):
        # Elsewhere a thing's name stands for the thing.
        target = voice.owner(line.target).own(common(line.target.field.text))
    if line.operation == "add":
        return f"add {value} to {target}"
    if line.operation != "set":
        is_list = isinstance(voice.resolved.type(line.target), Many)
        return f"{'remove' if is_list else 'subtract'} {value} from {target}"
    if value.is_truth:
        return f"now {voice.clause(line.target, value.constant)}"
    if value.constant in (None, (), ""):
        return f"clear {target}"
    if target.head.endswith(" player") and not target.qualified:
        value = voice.naming(field, THEM).value(line.value) if field else value
        return str(Clause(value, "becomes", str(target)))
    if voice.in_example and isinstance(value.constant, int):
        return f"suppose that {Clause(target, 'stands', f'at {value}')}"
    return f"set {target} to {value}"


def _scripted(voice: Voice, line: s.Step) -> str:
    """The steps that only an example has."""
    match line:
        case s.Given(what="players"):
            count = voice.value(line.values[0])
            return str(there("1 player") if count.constant == 1 else there(f"{count} players", plural=True))
        case s.Given(what="dice"):
            return f"suppose that the dice will show {_in_turn(voice, line.values)}"
        case s.Given(what="answers") | s.Answer():
            return f"the {'answer is' if len(line.values) == 1 else 'answers are'} {_in_turn(voice, line.values)}"
        case s.Play():
            moves = [
                f"{voice.value(move.action)}{f' (by {voice.value(move.actor)})' if move.actor else ''}"
                for move in line.moves
            ]
            if line.refused:
                return f"{listed(moves)} cannot be chosen now"
            if len(moves) > 1 and len(set(map(repr, line.moves))) == 1:
                return f"{moves[0]} is chosen {how_often(len(moves))}"
            return f"{capitalised(moves[0])} is chosen" + "".join(f", then {move}" for move in moves[1:])
        case s.Expect():
            return str(voice.clause(line.condition))
    raise voice.composer.no_sentence(line)


def _in_turn(voice: Voice, values: Sequence[e.Expression]) -> str:
    return listed((str(voice.value(each)) for each in values), "and then")
