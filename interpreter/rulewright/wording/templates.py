"""A pattern's template, as a small machine that steps through the words of a line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rulewright.model.types import TEXT, Many, Type
from rulewright.support import limits
from rulewright.support.english import fold, plain, plural
from rulewright.support.problems import mistake
from rulewright.syntax.declarations import Written

# "non" is split off, so that one pattern can read "nonland" and "non-Elf" alike.
TOKEN = re.compile(r"(?i:\bnon(?=[^\W\d_]{3}))|(?:[^\W\d_][\u0300-\u036f]*)+|\d+|\S")
SLOT = re.compile(r"(?<!\\)\((\w+)\s*:\s*([^(),]+)(?:,([^()]*))?\)")
THIRD_PERSON, SAME_PERSON, PLURAL, IN_WORDS = "third person", "same person", "plural", "in words"
ANY_NAME, ANY_WORD, NAMELESS, QUOTING = "or any name", "or any word", "without ~", "ending in quotes"
NO_FIGURES, WORD_FIRST = "with no figures", "opening with a word"
SLOT_NOTES = (
    THIRD_PERSON,
    SAME_PERSON,
    PLURAL,
    IN_WORDS,
    ANY_NAME,
    ANY_WORD,
    NAMELESS,
    QUOTING,
    NO_FIGURES,
    WORD_FIRST,
)
WITHOUT = re.compile(r"without (\w+)")
_GROUP = re.compile(r"(?<!\\)([\[<])((?:\\.|[^\[\]<>\\])*)[\]>]")
_CHOICE_OF_WORDS = re.compile(r"[\w']+(?:\|[\w']+)+")
_BRACKET_OR_SPACE = re.compile(r"\\.|[][<>() ]")
_PLAIN_WORDS = re.compile(r"[a-z]+(?:\|[a-z]+)*")
_FIRST_WORD = re.compile(r"(?:\([^()]*\) |\[[^][]*\] |~ )*(?![a-z|]*non)([a-z]+(?:\|[a-z]+)*)(?: |$)", re.IGNORECASE)
_SEPARATORS = (", and ", ", ", "; ", " and ")
# An editor checks the same base again after every edit.
_REMEMBERED = 20_000


@lru_cache(maxsize=_REMEMBERED)
def tokens_of(text: str) -> tuple[str, ...]:
    return tuple(fold(token) for token in TOKEN.findall(plain(text)))


class Word(NamedTuple):
    """One token of a template, with how the template spells it."""

    token: str
    shown: str
    is_spaced: bool
    # It has a number only where the template offers both "card" and "cards".
    is_plural: bool | None = None


class Slot(NamedTuple):
    name: str
    # Of one item, if it is a list.
    type: Type
    is_list: bool
    notes: frozenset[str]
    is_spaced: bool


class State:
    """A point in a template: what can come next, and whether it can end here."""

    __slots__ = ("form", "is_final", "slots", "words")

    def __init__(self, form: Any) -> None:
        self.form = form
        self.is_final = False
        self.words: dict[str, list[tuple[Word, State]]] = {}
        self.slots: list[tuple[Slot, State]] = []

    def lead_on(self, other: State) -> State:
        """Lets whatever can follow the other follow this one too."""
        self.is_final |= other.is_final
        self.slots += other.slots
        for token, edges in other.words.items():
            self.words[token] = self.words.get(token, []) + edges
        return self


class _Gap(NamedTuple):
    name: str
    written: str
    notes: frozenset[str]
    is_spaced: bool


_Way = tuple[Word | _Gap, ...]


def check_size(template: Written) -> None:
    if any(_spellings(part) is None for part in _parts(plain(template.text))):
        message = f"a part of this pattern can be worded in more than {limits.PATTERN_FORMS} ways"
        raise mistake("too-large", template.place, message, "split it into smaller patterns")


def spellings(template: str) -> list[str]:
    """Every plain wording of a template: `[optional]`, `<one way|another>`, `this|that`."""
    return _spellings(plain(template)) or []


def _spellings(template: str) -> list[str] | None:
    done: dict[str, None] = {}
    pending, count = [template], 0
    while pending:
        text = pending.pop()
        if found := _GROUP.search(text):
            ways = found[2].split("|") + ([""] if found[1] == "[" else [])
        elif found := _CHOICE_OF_WORDS.search(text):
            ways = found[0].split("|")
        else:
            done[text] = None
            count += 1
            continue
        pending += [text[: found.start()] + way + text[found.end() :] for way in reversed(ways)]
        if count + len(pending) > limits.PATTERN_FORMS:
            return None
    return list(done)


@lru_cache(maxsize=_REMEMBERED)
def _parts(template: str) -> list[str]:
    """The template split at each space that stands in no bracket. Each part is spelt out by itself."""
    parts, depth, start = [], 0, 0
    for found in _BRACKET_OR_SPACE.finditer(template):
        mark = found[0]
        if mark == " " and not depth:
            parts.append(template[start : found.start()])
            start = found.end()
        elif mark in "[<(":
            depth += 1
        elif mark in "]>)":
            depth = max(0, depth - 1)
    return [part for part in (*parts, template[start:]) if part]


def key_words(template: str) -> Iterator[list[str]]:
    """Choices of words, of which every wording of it has one each. It is compiled once texts have had them all."""
    # Most templates are ruled out by their first word, which is far quicker to find than the rest.
    if first := _FIRST_WORD.match(template):
        yield first[1].lower().split("|")
    yield from _all_key_words(template)


@lru_cache(maxsize=_REMEMBERED)
def _all_key_words(template: str) -> list[list[str]]:
    bare, count = SLOT.sub("_", template.lower()), 1
    while count:
        bare, count = _GROUP.subn(_leading_words, bare)
    return [part.split("|") for part in bare.split() if _PLAIN_WORDS.fullmatch(part) and "non" not in part]


def _leading_words(group: re.Match[str]) -> str:
    beside = group.string[max(0, group.start() - 1) : group.start()] + group.string[group.end() : group.end() + 1]
    if group[1] == "[" or any(map(str.isalpha, beside)):
        return "_"
    return "|".join(way.partition(" ")[0] or "_" for way in group[2].split("|"))


@lru_cache(maxsize=_REMEMBERED)
def _ways(part: str) -> list[_Way]:
    ways = [_items(f" {text}") for text in _spellings(part) or ()]
    tokens = {item.token for way in ways for item in way if isinstance(item, Word)} if len(ways) > 1 else set()
    singular = {token for token in tokens if plural(token) in tokens}
    numbers = dict.fromkeys(singular, False) | dict.fromkeys(map(plural, singular), True)
    return [
        tuple(item._replace(is_plural=numbers.get(item.token)) if isinstance(item, Word) else item for item in way)
        for way in ways
    ]


def _items(text: str) -> _Way:
    items: list[Word | _Gap] = []
    start = 0
    for found in SLOT.finditer(text):
        notes = frozenset(note.strip() for note in found[3].split(",")) if found[3] else frozenset()
        items += [*_words(text[start : found.start()]), _Gap(found[1], found[2], notes, text[found.start() - 1] == " ")]
        start = found.end()
    return (*items, *_words(text[start:]))


def _words(text: str) -> list[Word]:
    text = re.sub(r"\\(.)", r"\1", text)
    return [Word(fold(each[0]), each[0], text[: each.start()].endswith(" ")) for each in TOKEN.finditer(text)]


def compiled(template: str, form: Any, type_of: Callable[[str, str], Type]) -> tuple[State, frozenset[str]]:
    """Its first state, and the words that every wording of it has."""
    following, needed = State(form), set[str]()
    following.is_final = True
    for part in reversed(_parts(plain(template))):
        ways, state = _ways(part), State(form)
        for way in ways:
            state.lead_on(_chain(way, following, type_of))
        if ways:
            needed |= set.intersection(*({item.token for item in way if isinstance(item, Word)} for way in ways))
        following = state
    return following, frozenset(needed)


def _chain(way: _Way, following: State, type_of: Callable[[str, str], Type]) -> State:
    for item in reversed(way):
        state = State(following.form)
        if isinstance(item, Word):
            state.words[item.token] = [(item, following)]
        else:
            of = type_of(item.name, item.written)
            is_list = isinstance(of, Many)
            slot = Slot(item.name, of.element if isinstance(of, Many) else of, is_list, item.notes, item.is_spaced)
            state.slots = [(slot, _repeating(slot, following) if is_list or of == TEXT else following)]
        following = state
    return following


def _repeating(slot: Slot, following: State) -> State:
    """Where a slot has taken one item or one word, and may take more."""
    again = State(following.form).lead_on(following)
    # With nothing between them, items stand as close as they did in the text.
    again.slots.append((slot._replace(is_spaced=False), again))
    after_separator = State(following.form)
    after_separator.slots = [(slot._replace(is_spaced=True), again)]
    for separator in _SEPARATORS if slot.is_list else ():
        again.lead_on(_chain(tuple(_words(separator)), after_separator, lambda *_: TEXT))
    return again
