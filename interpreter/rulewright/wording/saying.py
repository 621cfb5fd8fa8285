"""Says a reading back as wording. Its words are those of the patterns and the names that it was read as."""

from __future__ import annotations

import re
from typing import Any

import attrs

from rulewright.support.english import NUMBER_WORDS, capitalised, plural, third_person
from rulewright.wording.grammar import Name
from rulewright.wording.matcher import Figure, Phrase
from rulewright.wording.templates import IN_WORDS, Slot, Word

_REFERENCE = re.compile(r"\((\w+)\)")
_AFTER_ARTICLE = re.compile(r"\ba $")
_BEFORE_NOUN = re.compile(r" (?:spell|card|creature|token)s?\b")
_NUMBERS = list(NUMBER_WORDS)
_SENTENCE_START = re.compile(r'(^|[.:•]"? |— ?|(?<!\S)")([a-z])')


def as_sentence(phrase: Phrase) -> str:
    return _SENTENCE_START.sub(lambda found: found[1] + found[2].upper(), said(phrase))


def said(phrase: Phrase, in_words: bool = False) -> str:
    if phrase.form is None:
        return _name(phrase.trail) if isinstance(phrase.trail, Name) else str(phrase.trail.name)
    if proper := phrase.form.pattern.notes.get("properly"):
        text = filled(proper[0], phrase)
        verb, space, rest = text.partition(" ")
        opens_with_word = isinstance(phrase.steps()[0][0], Word)
        return third_person(verb) + space + rest if phrase.is_third_person and opens_with_word else text
    steps, text, earlier = phrase.steps(), "", None
    for at, (edge, value, _) in enumerate(steps):
        if isinstance(edge, Word):
            words = third_person(edge.shown) if phrase.is_third_person and not at else edge.shown
        else:
            words = _value(value, in_words or IN_WORDS in edge.notes)
            words = capitalised(words) if edge.is_list and _stands_before_a_colon(steps[at:], edge.name) else words
        runs_on = isinstance(edge, Slot) and isinstance(earlier, Slot) and edge.name == earlier.name
        ends_in_a_word = (text[-1:].isalpha() or text.endswith("~")) and not text.endswith("non")
        would_merge = ends_in_a_word and words[:1].isalpha() and isinstance(edge, Slot)
        is_spaced = edge.is_spaced or would_merge or (runs_on and not (text.endswith("}") and words.startswith("{")))
        text, earlier = text + " " * is_spaced + words, edge
    return re.sub(r" (?=[,.:;](?!\d)|'(?:s|re|ve)\b)", "", text).replace(" - ", " — ").strip()


def filled(template: str, phrase: Phrase) -> str:
    """A `means` or `properly` line, with what each slot that it names has read."""

    def words(found: re.Match[str]) -> str:
        text = _joined(slot_said(phrase, found[1]))
        # "One of your Elves" becomes "an Elf you control", and "Elves cost less" is about "Elf spells".
        if _AFTER_ARTICLE.search(template, 0, found.start()) or _BEFORE_NOUN.match(template, found.end()):
            for name in _plural_names(phrase, found[1]):
                text = text.replace(_name(name), _name(attrs.evolve(name, is_plural=False)))
        return text

    text = _REFERENCE.sub(words, template).strip()
    return re.sub(r"\ba (?=[AEIOaeio])(?!one\b)", "an ", text)


def slot_said(phrase: Phrase, name: str) -> list[str]:
    slots = [(edge, value) for edge, value, _ in phrase.steps() if isinstance(edge, Slot) and edge.name == name]
    return [_value(value, IN_WORDS in edge.notes) for edge, value in slots]


def _plural_names(phrase: Phrase, slot: str) -> list[Name]:
    parts = [value for edge, value, _ in phrase.steps() if isinstance(edge, Slot) and edge.name == slot]
    parts += [
        value for part in parts if isinstance(part, Phrase) for each in part.within() for _, value, _ in each.steps()
    ]
    return [
        part.trail
        for part in parts
        if isinstance(part, Phrase) and isinstance(part.trail, Name) and part.trail.is_plural
    ]


def _joined(items: list[str]) -> str:
    are_symbols = all(re.fullmatch(r"\{[^{}]*\}", item) for item in items)
    return ("" if are_symbols else ", ").join(items)


def _value(value: Any, in_words: bool) -> str:
    if isinstance(value, Figure):
        return (
            _NUMBERS[value.value]
            if (in_words or value.is_in_words) and value.value < len(_NUMBERS)
            else str(value.value)
        )
    return said(value, in_words) if isinstance(value, Phrase) else str(value)


def _name(name: Name) -> str:
    # Another name that is made of signs, such as "+1/+1", is the one that wording uses.
    text = name.entry.name if re.search(r"[^\W\d_]", name.spelling) else name.spelling
    text = text.lower() if name.entry.kind_.has_note("in lower case") else text
    return plural(text) if name.is_plural else text


def _stands_before_a_colon(steps: list[tuple[Word | Slot, Any, int]], name: str) -> bool:
    for edge, _, _ in steps:
        if edge.name != name if isinstance(edge, Slot) else edge.token != ",":
            return isinstance(edge, Word) and edge.token == ":"
    return False
