"""Puts steps into English."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from rulewright.book.compose.composer import escaped
from rulewright.book.compose.inflection import agreeing, how_often, is_plural, sentence
from rulewright.book.compose.phrasing import Voice, called, inner
from rulewright.book.document import Block, ItemList, Paragraph
from rulewright.book.prose import parse_text
from rulewright.checker.flow import falls_through
from rulewright.checker.phrases import matches
from rulewright.model.ruleset import Phrase
from rulewright.model.types import NUMBER
from rulewright.support.english import capitalised, fold, listed, spaced, with_article
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

# A branch or a loop of at most this many plain steps is told in one sentence.
_RUN_ON = 3


class Said(NamedTuple):
    """An instruction with no capital or full stop, and the instructions that it governs."""

    words: str
    under: tuple[Said, ...] = ()
    # Whether it can be strung together with others in one sentence.
    simple: bool = True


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


def phrase(voice: Voice, used: e.Phrase, known: Sequence[Phrase], binds: bool = False) -> tuple[Voice, str]:
    """A verb or an event with its slots in words, and the voice that knows what a trigger bound."""
    found = matches(known, used, binds)
    match = max(found, key=lambda each: sum(map(bool, each.phrase.shape)), default=None)
    slots = dict(zip(match.pieces, match.phrase.slot_types, strict=True)) if match else {}
    bound = {piece.name: of for piece, of in slots.items() if isinstance(piece, e.Binding)}
    words: list[str] = []
    for at, piece in enumerate(used.pieces):
        name = piece.name if isinstance(piece, e.Binding) else piece
        if isinstance(name, e.Word) and (name in bound or isinstance(piece, e.Binding)):
            written = getattr(getattr(piece, "type", None), "word", "")
            item = spaced(name.text if len(name.text) > 2 else written or "one")
            voice = voice.naming(name.text, f"that {item}")
            is_amount = (bound.get(name) == NUMBER or written == "number") and at + 1 < len(used.pieces)
            words[-1:] = [word for word in words[-1:] if word not in ("a", "an")]
            words.append(with_article(item) + (" of" if is_amount and _is_noun(used.pieces[at + 1]) else ""))
        elif piece in slots or not isinstance(piece, e.Word):
            value = voice.value(piece)
            if words[-1:] == ["the"] and not isinstance(piece, e.Name):
                words.pop()
            if slots.get(piece) == NUMBER and " " in value and _is_noun(next(iter(used.pieces[at + 1 :]), None)):
                value = "that much" if value == "that amount" else f"({value})"
            words.append(value)
        elif words == ["you"]:
            words = [agreeing("you", piece.text)]
        else:
            words.append(voice.value(piece) if piece.text == "this" else spaced(piece.text))
    # "deal (your rank) damage" reads better as "deal damage equal to your rank".
    return voice, re.sub(
        r" \(([^()]*(?:\([^()]*\)[^()]*)*)\) (damage|life|gold|\w+s)\b", r" \2 equal to \1", " ".join(words)
    )


def _is_noun(piece: e.Expression | None) -> bool:
    return isinstance(piece, e.Word) and piece.text not in ("to", "for", "from", "of", "on", "in", "by", "is")


def modifier(voice: Voice, node: s.Modify) -> str:
    inside, ranges = voice.over(node.binders)
    target, amount = node.target, inner(node.amount)
    subject = inside.value(target)
    if isinstance(target, e.Word) and not re.search("[a-z] ", subject):
        subject = f"the {spaced(target.text)}"
    if isinstance(target, e.Get) and [getattr(target.subject, "text", "")] == [
        binder.name.text for binder in node.binders
    ]:
        inside = inside.naming(node.binders[0].name.text, "it")
        subject, ranges = f"the {spaced(target.field.text)} of {ranges}", ""
    is_, much = agreeing(subject, "is"), inside.value(amount)
    if node.operation == "to" and much in ("yes", "no"):
        words = inside.clause(target, much == "yes")
    elif node.operation.startswith("to"):
        words = f"{is_}{node.operation.removeprefix('to')} {much}"
    elif node.operation == "times":
        words = f"{is_} " + {"2": "doubled", "3": "tripled", "0.5": "halved", "half of 1": "halved"}.get(
            much, f"multiplied by {much}"
        )
    elif isinstance(amount, e.Name | e.Text | e.ListOf) or much.startswith("the chosen"):
        words = f"{agreeing(subject, 'includes')} {much}"
    else:
        way, much = "lower" if much.startswith("−") else "higher", much.removeprefix("−")
        words = f"{is_} {way} by {much}" if " " in much else f"{is_} {much} {way}"
    words = f"for {ranges}, {words}" if ranges else words
    words += f" while {inside.clause(node.condition)}" if node.condition else ""
    words += f" until the end of the {spaced(node.period.text)}" if node.period else ""
    return words + (f" (of all {escaped(node.group.text)}, only the best counts)" if node.group else "")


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
    own = f"the {spaced(name)}" if len(name) > 2 else name.capitalize()
    if isinstance(value, e.Roll):
        result = "the result" if voice.is_table(value.what) else "the roll"
        rolled = f"roll {'on ' * voice.is_table(value.what)}{voice.value(value.what)}"
        if result in voice.names.values():
            return voice.naming(name, own), [Said(f"{rolled} for {own}")]
        return voice.naming(name, result), [Said(rolled)]
    if isinstance(value, e.Best):
        return voice.naming(name, own), [Said(f"pick {own} by {voice.priority(value)}")]
    if isinstance(value, e.Call) and called(value).startswith("ask_"):
        if called(value) in ("ask_one", "ask_several"):
            words = f"choose {own} from {voice.value(value.arguments[1])}"
        else:
            words, own = f'answer "{voice.value(value.arguments[0])}"', "the answer"
        return voice.naming(name, own), [Said(words)]
    words = voice.value(value)
    happens = any(isinstance(each, e.Roll | e.Best | e.New) for each in e.walk(value)) or "random" in words
    # A value is told where it is used, unless a step between could have changed it.
    changing = next((at for at, step in enumerate(rest) if not isinstance(step, s.Let | s.OnlyIf)), len(rest))
    is_reused = _mentions(list(rest[changing + 1 :]), name) or any(
        isinstance(step, s.If | s.ForEach | s.Repeat) for step in rest[changing : changing + 1]
    )
    if len(words) < 70 and not (happens or is_reused or words.startswith(("whether", "a copy", "a chosen"))):
        return voice.naming(name, words), []
    return voice.naming(name, own), [Said(f"let {own} be {words}")]


def _phase(voice: Voice, name: e.Name) -> str:
    phase = voice.composer.rules.phases.get(fold(name.text))
    return voice.composer.link(phase) if phase else escaped(name.text)


def _step(voice: Voice, line: s.Step) -> list[Said]:
    match line:
        case s.If():
            then, otherwise = steps(voice, line.then), steps(voice, line.otherwise)
            if not then:
                return [governing(f"if {voice.clause(line.condition, False)}", otherwise)] if otherwise else []
            first = governing(f"if {voice.clause(line.condition)}", then)
            if otherwise and len(line.otherwise) == 1 and isinstance(line.otherwise[0], s.If):
                return [
                    first,
                    otherwise[0]._replace(words=f"otherwise, {otherwise[0].words}"),
                    *otherwise[1:],
                ]
            return [first, governing("otherwise", otherwise)] if otherwise else [first]
        case s.ForEach():
            inside, ranges = voice.over(line.binders)
            body = steps(inside, line.body)
            return [governing(f"for {ranges}", body)] if body else []
        case s.Repeat(manner="times"):
            count = voice.value(line.value)
            often = how_often(int(count)) if count.isdecimal() else f"as many times as {count}"
            return [Said(f"do this {often}:", tuple(steps(voice, line.body)), simple=False)]
        case s.Repeat():
            lead = f"repeat this {line.manner} {voice.clause(line.value)}:"
            return [Said(lead, tuple(steps(voice, line.body)), simple=False)]
        case s.OnlyIf():
            return [Said(f"go on only if {voice.clause(line.condition)}", simple=False)]
        case s.Prose():
            return [Said(" ".join(told(voice, line).split()), simple=False)]
        case s.Say(manner="say") | s.Given(what="seed"):
            return []
        case s.Say():
            return [Said(_uncapitalised(voice.value(line.text)))]
    return [Said(words)] if (words := _plain_step(voice, line)) else []


def told(voice: Voice, prose: s.Prose) -> str:
    """Prose among steps. What it quotes may have no value outside a game, and is then put into words."""
    text = prose.text
    if text.literal is not None or (text in voice.composer.rules.quotes and not voice.this):
        return voice.composer.quoted(text)
    return voice.composer.filled(text, ["" if isinstance(part, str) else voice.value(part) for part in text.parts])


def _uncapitalised(words: str) -> str:
    """A reminder can follow a comma. One that may begin with a name keeps its capital."""
    is_name = re.match(r"[A-Z]\w*('s| [A-Z]| (is|has|gets|may|can)\b)|[A-Z]{2}", words)
    return words if is_name and not words.startswith(("You", "The ", "Each", "It ")) else words[:1].lower() + words[1:]


def cost(voice: Voice, line: s.Cost) -> str:
    verbs = voice.composer.rules.verbs
    parts = [phrase(voice, part, verbs)[1] if matches(verbs, part) else _price(voice, part) for part in line.parts]
    return listed(parts)


def _price(voice: Voice, part: e.Phrase) -> str:
    pieces = [piece for piece in part.pieces if getattr(piece, "text", "") != "pay"]
    paid = pieces[-1].field if isinstance(pieces[-1], e.Get) else pieces[-1]
    unit = spaced(paid.text) if isinstance(paid, e.Word) else voice.value(paid)
    amount = " ".join(map(voice.value, pieces[:-1]))
    return f"pay {unit} equal to {amount}" if " " in amount else f"pay {amount} {unit}"


def _plain_step(voice: Voice, line: s.Step) -> str:
    rules = voice.composer.rules
    match line:
        case s.Update():
            return _update(voice, line)
        case s.Modify():
            return modifier(voice, line)
        case s.Do():
            words = phrase(voice, line.phrase, rules.verbs)[1]
            if found := re.fullmatch(r"end (?:the )?game won by (.+)", words):
                return f"{agreeing(found[1], 'wins')} the game"
            return {"adjourn": "stop for the day"}.get(words, words)
        case s.Announce():
            return phrase(voice, line.phrase, rules.events)[1]
        case s.Cost():
            return cost(voice, line)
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
    target, value = voice.value(line.target), voice.value(line.value)
    if line.operation != "set":
        is_thing = value.startswith(("that ", "[")) and value != "that amount" and "'s " not in value
        is_list = is_thing or (is_plural(target) and not value[:1].isdigit())
        verb, link = ("add", "to") if line.operation == "add" else ("remove" if is_list else "subtract", "from")
        return f"{verb} {value} {link} {target}"
    if value in ("yes", "no"):
        return f"now {voice.clause(line.target, value == 'yes')}"
    if value in ("nothing", "none"):
        return f"clear {target}"
    if target.endswith(" player"):
        return f"{value.replace(target, 'them')} becomes {target}".replace("the player after them", "the next player")
    return f"set {target} to {value}"


def _scripted(voice: Voice, line: s.Step) -> str:
    """The steps that only an example has."""
    match line:
        case s.Given(what="players"):
            count = voice.value(line.values[0])
            return "there is 1 player" if count == "1" else f"there are {count} players"
        case s.Given(what="dice"):
            return f"suppose that the dice will show {listed(map(voice.value, line.values), 'and then')}"
        case s.Given() | s.Answer():
            answers = listed(map(voice.value, line.values), "and then")
            return f"the {'answer is' if len(line.values) == 1 else 'answers are'} {answers}"
        case s.Play():
            moves = [
                voice.value(move.action) + (f" (by {voice.value(move.actor)})" if move.actor else "")
                for move in line.moves
            ]
            if line.refused:
                return f"{listed(moves)} cannot be chosen now"
            if len(moves) > 1 and len(set(moves)) == 1:
                return f"{moves[0]} is chosen {how_often(len(moves))}"
            return f"{capitalised(moves[0])} is chosen" + "".join(f", then {move}" for move in moves[1:])
        case s.Expect():
            return voice.clause(line.condition)
    return ""
