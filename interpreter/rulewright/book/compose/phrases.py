"""Puts verbs, events and costs into English: the author's own words, with each slot filled."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from rulewright.book.compose.clauses import Clause
from rulewright.book.compose.inflection import bare_verb, is_finite, is_plural
from rulewright.book.compose.nouns import IT, YOU, Noun, common
from rulewright.book.compose.phrasing import Voice
from rulewright.model.types import NUMBER
from rulewright.model.values import Entry
from rulewright.support.english import listed, plural, spaced, with_article
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

# One of the phrase's own words, or what fills a slot.
Part = str | Noun

_ARTICLES = ("a", "an", "the")
_NO_UNITS = ("to", "for", "from", "of", "on", "in", "by", "is")
_MASS_NOUNS = ("damage", "life", "gold")


def _spoken(parts: Sequence[Part]) -> str:
    return " ".join(map(str, parts))


def _parts(voice: Voice, used: e.Phrase, is_cost: bool = False) -> tuple[Voice, list[Part]]:
    """Also the voice that knows what the phrase has bound. A verb's own first line matches nothing."""
    match = voice.resolved.match(used)
    filled = zip(match.pieces, match.phrase.slot_types, strict=True) if match else ()
    slots = {piece.place: (piece, of) for piece, of in filled}
    parts: list[Part] = []
    pieces = list(used.pieces)
    while pieces:
        piece = pieces.pop(0)
        slot, of = slots.get(piece.place, (piece, None))
        following = pieces[0] if pieces else None
        unit = following.text if isinstance(following, e.Word) and following.text not in _NO_UNITS else ""
        if isinstance(slot, e.Binding):
            item = spaced(slot.name.text if len(slot.name.text) > 2 else slot.type.word or "one")
            voice = voice.naming(slot.name.text, common(item, "that"))
            parts[-1:] = [part for part in parts[-1:] if part not in ("a", "an")]
            is_amount = unit and (of == NUMBER or slot.type.word == "number")
            parts.append(Noun(with_article(item) + (" of" if is_amount else "")))
        elif of is None and isinstance(piece, e.Word):
            parts.append(voice.names.get("this", IT) if piece.text == "this" else spaced(piece.text))
        else:
            value = voice.value(piece)
            if parts[-1:] == ["the"] and not isinstance(piece, e.Name):
                parts.pop()
            if of != NUMBER or not unit or value.is_figure:
                parts.append(value)
            elif value == common("amount", "that"):
                parts.append(Noun("that many" if is_plural(unit) else "that much"))
            elif pieces[0].place not in slots and (is_cost or unit in _MASS_NOUNS or is_plural(unit)):
                parts.append(common(unit).followed_by(f" equal to {value}"))
                del pieces[0]
            else:
                parts.append(Noun(f"({value})"))
    return voice, parts


def declared(voice: Voice, phrase: e.Phrase) -> tuple[Voice, str]:
    voice, parts = _parts(voice, phrase)
    return voice, _spoken(parts)


def event(voice: Voice, used: e.Phrase, would: bool = False) -> tuple[Voice, str]:
    voice, parts = _parts(voice, used)
    for at, (before, word) in enumerate(pairwise(parts), 1):
        if isinstance(word, str) and (before is YOU or word == "are" or (is_finite(word) and before not in _ARTICLES)):
            parts[at] = f"would {bare_verb(word)}" if would else YOU.agree(word) if parts[:at] == [YOU] else word
            break
    return voice, _spoken(parts)


def built_in(voice: Voice, used: e.Phrase) -> str:
    """The text of the interpreter's own verb that these words use, if they use one."""
    match = voice.resolved.match(used)
    return match.phrase.text if match and match.phrase.routine is None else ""


def command(voice: Voice, used: e.Phrase) -> str:
    parts = _parts(voice, used)[1]
    match built_in(voice, used), parts[-1]:
        case "end the game won by (players)", Noun() as winners:
            return str(Clause(winners, "wins", "the game"))
        case "adjourn", _:
            return "stop for the day"
    if parts[:2] == ["have", YOU]:
        parts = parts[1:]
    return _spoken(_counted(parts[:-2] if parts[-2:] == ["for", YOU] and parts[0] == "create" else parts))


def _counted(parts: list[Part]) -> list[Part]:
    """A number and then a name, as in "3 Zombies" and "a Zombie"."""
    for at, (number, name) in enumerate(pairwise(parts)):
        if isinstance(number, Noun) and isinstance(name, Noun) and isinstance(name.constant, Entry):
            if number.constant == 1 and parts[at + 2 : at + 3] in ([], ["for"]):
                return [*parts[:at], with_article(name.constant.name).split()[0], *parts[at + 1 :]]
            if number.is_figure and parts[at + 2 : at + 3] in ([], ["for"]):
                plain = name.constant.name
                return [*parts[: at + 1], str(name).replace(plain, plural(plain), 1), *parts[at + 2 :]]
    return parts


def cost(voice: Voice, line: s.Cost) -> str:
    return listed(_payment(voice, part) for part in line.parts)


def _payment(voice: Voice, used: e.Phrase) -> str:
    if match := voice.resolved.match(used):
        parts = _parts(voice, used, is_cost=match.phrase.shape[0] == "pay")[1]
        is_implied = match.phrase.shape[0] == "pay" and parts[0] != "pay"
        return _spoken(["pay", *parts] if is_implied else parts)
    match used.pieces:
        case [count, e.Get(field=kept) | (e.Word() as kept)]:
            amount, unit = voice.value(count), spaced(kept.text)
            return f"pay {amount} {unit}" if amount.is_figure else f"pay {unit} equal to {amount}"
    raise voice.composer.no_sentence(used)
