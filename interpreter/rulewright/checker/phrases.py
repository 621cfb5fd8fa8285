"""Matches the words of a step or a trigger to a verb or an event."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from rulewright.checker.expressions import check
from rulewright.checker.scope import Scope, Typed, coerce, known
from rulewright.model.code import Code
from rulewright.model.ruleset import Phrase
from rulewright.model.types import Things, Type, fits, things
from rulewright.support.english import same_word, singulars
from rulewright.support.problems import Mistake, Place, mistake, nearest
from rulewright.syntax import expressions as e

_ARTICLES = ("a", "an", "the")
Result = TypeVar("Result")


class Match(NamedTuple):
    phrase: Phrase
    pieces: list[e.Expression]
    place: Place


def _word(piece: e.Expression) -> str | None:
    return piece.text if isinstance(piece, e.Word | e.Name) else None


def _fill(shape: Sequence[str | None], pieces: Sequence[e.Expression], binds: bool) -> Iterator[list[e.Expression]]:
    """The ways to fill a shape's slots. Articles may come and go; in a trigger, "a word" binds the word."""
    if not shape or not pieces:
        if not shape and not pieces:
            yield []
        return
    word = _word(pieces[0])
    if shape[0] is None:
        if binds and word in ("a", "an") and len(pieces) > 1 and isinstance(pieces[1], e.Word):
            binder = e.Binding(pieces[1].place, pieces[1], e.TypeName(pieces[1].place, ""))
            yield from ([binder, *rest] for rest in _fill(shape[1:], pieces[2:], binds))
        if word != "the":
            yield from ([pieces[0], *rest] for rest in _fill(shape[1:], pieces[1:], binds))
    elif word and same_word(shape[0], word):
        yield from _fill(shape[1:], pieces[1:], binds)
        return
    elif shape[0] in _ARTICLES:
        yield from _fill(shape[1:], pieces, binds)
    if word == "the" or (word in _ARTICLES and shape[0] is None and not binds):
        yield from _fill(shape, pieces[1:], binds)


def matches(phrases: Sequence[Phrase], used: e.Phrase, binds: bool = False) -> list[Match]:
    present = {form for piece in used.pieces if (word := _word(piece)) for form in _forms(word)}
    return [
        Match(phrase, pieces, used.place)
        for phrase in phrases
        if not any(map(present.isdisjoint, _needed(phrase.shape)))
        for pieces in _fill(phrase.shape, used.pieces, binds)
    ]


def _forms(word: str) -> frozenset[str]:
    """Two words that are the same but for number have one of these in common."""
    return frozenset((word, *singulars(word), {"are": "is", "have": "has"}.get(word, word)))


@lru_cache(maxsize=4096)
def _needed(shape: tuple[str | None, ...]) -> list[frozenset[str]]:
    return [_forms(word) for word in shape if word and word not in _ARTICLES]


def unknown_phrase(scope: Scope, what: str, phrases: Sequence[Phrase], used: e.Phrase) -> Mistake:
    words = [word for piece in used.pieces if (word := _word(piece))]
    if scope.context.unreadable.intersection(words[:1] if what == "verb" else words):
        return Mistake()
    phrases = [phrase for phrase in phrases if scope.context.namespace.is_suggested(used.place, phrase.place)]

    def closeness(phrase: Phrase) -> float:
        own = [word for word in phrase.shape if word]
        found = [word for word in own if word in words or nearest(word, words)]
        leads = bool(words) and own[0] in (words[0], nearest(words[0], own[:1]))
        return len(found) - (len(own) - len(found)) / 2 + leads

    closest = max(phrases, key=closeness, default=None)
    hint = f"declare it: {'to' if what == 'verb' else 'event'} {used.text}:"
    if closest and closeness(closest) >= 1:
        hint = f"did you mean: {closest.text}?"

    from rulewright.checker.field_hints import instead_of_steps

    hint = instead_of_steps(scope, used.place) or hint
    return mistake("unknown-phrase", used.place, f'no {what} reads "{used.text}"', hint)


def _passes_over_an_entry(scope: Scope, match: Match, rivals: Sequence[Match]) -> bool:
    """Whether it would look in the card data for a name that a rival finds in the rules."""

    def is_written(name: e.Name, of: Type) -> bool:
        return any(scope.context.entries.written(kind, name.text, name.place) for kind in getattr(of, "kinds", ()))

    alike = [rival for rival in rivals if rival.phrase.shape == match.phrase.shape]
    return bool(alike[1:]) and any(
        isinstance(piece, e.Name)
        and any(kind.source for kind in getattr(of, "kinds", ()))
        and not is_written(piece, of)
        and any(is_written(piece, rival.phrase.slot_types[at]) for rival in alike)
        for at, (piece, of) in enumerate(zip(match.pieces, match.phrase.slot_types, strict=True))
    )


def first_that_fits(
    scope: Scope, found: Sequence[Match], read: Callable[[Match], Result]
) -> list[tuple[Match, Result]]:
    """Every match whose slots can be read, most specific first. With none, the likeliest mistake is raised."""
    namespace, place = scope.context.namespace, found[0].place
    admitted = [match for match in found if namespace.admits(place, match.phrase.place)]
    if not admitted:
        raise namespace.private(f'"{found[0].phrase.text}"', place)
    fitting: list[tuple[Match, Result]] = []
    mistakes = []
    doubtful = [match for match in admitted if _passes_over_an_entry(scope, match, admitted)]
    for group in ([match for match in admitted if match not in doubtful], doubtful):
        for match in () if fitting else group:
            try:
                fitting.append((match, read(match)))
            except Mistake as error:
                mistakes.append(error)
    if not fitting:
        raise min(mistakes, key=lambda error: bool(error.problem and error.problem.code == "type"))
    fitting = namespace.preferred(place, fitting, lambda pair: pair[0].phrase.place, extensible=True)

    def specificity(one: Phrase) -> tuple[int, int]:
        others = [match.phrase for match, _ in fitting if match.phrase.shape == one.shape]
        narrower = sum(all(map(fits, one.slot_types, other.slot_types)) for other in others)
        return sum(word is not None for word in one.shape), narrower

    return sorted(fitting, key=lambda pair: specificity(pair[0].phrase), reverse=True)


def record(scope: Scope, found: Sequence[Match], chosen: Match, read: Callable[[Match], object]) -> None:
    scope.context.resolutions.phrases[chosen.place] = chosen
    # What a name means depends on its slot, and another match may have been the last to read it.
    if chosen is not found[-1] and any(isinstance(each, e.Name | e.Text) for each in e.walk(chosen.pieces)):
        read(chosen)


def slot_values(scope: Scope, match: Match) -> list[Typed]:
    return [known(check(scope, piece, slot)) for piece, slot in zip(match.pieces, match.phrase.slot_types, strict=True)]


def slot_codes(match: Match, values: Sequence[Typed]) -> list[Code]:
    slots = zip(values, match.phrase.slot_types, match.pieces, strict=True)
    return [coerce(value, wanted, piece.place) for value, wanted, piece in slots]


def resolve(scope: Scope, found: Sequence[Match]) -> tuple[Phrase, list[Code]]:
    def read(match: Match) -> tuple[bool, list[Code]]:
        values = slot_values(scope, match)
        exact = all(fits(value.type, slot) for value, slot in zip(values, match.phrase.slot_types, strict=True))
        return exact, slot_codes(match, values)

    fitting = first_that_fits(scope, found, read)
    match, (_, codes) = next((pair for pair in fitting if pair[1][0]), fitting[0])
    record(scope, found, match, read)
    return match.phrase, codes


def split_by_kind(scope: Scope, found: Sequence[Match]) -> tuple[Code, list[tuple[Type, Phrase, list[Code]]]] | None:
    """Where one value can be of several kinds and each has its own verb: that value, and the verb for each."""
    for piece in found[0].pieces:
        try:
            value = check(scope, piece)
        except Mistake:
            continue
        if not isinstance(value.type, Things) or len(value.type.kinds) < 2:
            continue
        stand_in = e.Word(piece.place, "either kind")
        replaced = [
            match._replace(pieces=[stand_in if each is piece else each for each in match.pieces]) for match in found
        ]
        branches: list[tuple[Type, Phrase, list[Code]]] = []
        for kind in sorted(value.type.kinds, key=lambda kind: kind.name):
            try:
                branches.append((things(kind), *resolve(scope.bind(stand_in.text, things(kind)), replaced)))
            except Mistake:
                return None
        return value.code, branches
    return None
