"""Ranks the sections of the manual for a search, each with an excerpt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import log
from typing import NamedTuple

from rulewright.web.manual import HOME, Page, Section
from rulewright.web.word_stems import WORD, stem, stems

_MOST_WORDS = 12
_BEFORE, _EXCERPT = 60, 220
# Most who search do not program, so guides go before lists of words and the notes for contributors.
_REFERENCE = (f"{HOME}words/", f"{HOME}contributors/")
_REFERENCE_WEIGHT = 0.5
_USUAL_LENGTH = 200


class Hit(NamedTuple):
    page: Page
    section: Section
    # In parts, each with whether it is a word that was sought.
    excerpt: list[tuple[str, bool]]


class Results(NamedTuple):
    best: list[Hit]
    total: int
    has_every_word: bool


class _Indexed(NamedTuple):
    page: Page
    section: Section
    title: list[str]
    counts: Counter[str]
    # Its stems in order, with a space on each side of each.
    text: str


class Index:
    def __init__(self, pages: Iterable[Page]) -> None:
        self._sections = []
        for page in pages:
            for section in page.sections:
                words = stems(" ".join([section.title, *section.passages]))
                text = f" {' '.join(words)} "
                self._sections.append(_Indexed(page, section, stems(section.title), Counter(words), text))
        self._holders = Counter(word for each in self._sections for word in each.counts)

    def search(self, typed: str, most: int) -> Results:
        """The sections with every word or, if there are none, those with any."""
        words = stems(typed)[:_MOST_WORDS]
        some = [each for each in self._sections if any(word in each.counts for word in words)]
        whole = [each for each in some if all(word in each.counts for word in words)]
        ranked = sorted(whole or some, key=lambda each: -self._score(each, words))
        best = [Hit(each.page, each.section, self._excerpt(each.section, set(words))) for each in ranked[:most]]
        return Results(best, len(ranked), bool(whole))

    def _rarity(self, word: str) -> float:
        return log(1 + len(self._sections) / (1 + self._holders[word]))

    def _score(self, each: _Indexed, words: list[str]) -> float:
        """BM25, with more for a word in the title, for the words in a row, and for the very title."""
        damping = 0.5 + 0.7 * each.counts.total() / _USUAL_LENGTH
        score = sum(
            self._rarity(word) * (each.counts[word] / (each.counts[word] + damping) + (word in each.title))
            for word in words
        )
        score *= 1 + 0.5 * (f" {' '.join(words)} " in each.text) + (each.title == words)
        return score * (_REFERENCE_WEIGHT if each.page.address.startswith(_REFERENCE) else 1)

    def _excerpt(self, section: Section, words: set[str]) -> list[tuple[str, bool]]:
        text = max(section.passages, key=lambda each: sum(map(self._rarity, words & set(stems(each)))), default="")
        found = [each for each in WORD.finditer(text) if stem(each[0]) in words]
        rarest = max(found, key=lambda each: self._rarity(stem(each[0])), default=None)
        start = text.rfind(" ", 0, max(0, rarest.start() - _BEFORE)) + 1 if rarest else 0
        end = space if (space := text.find(" ", start + _EXCERPT)) > 0 else len(text)
        parts, at = [("…" if start else "", False)], start
        for each in found:
            if start <= each.start() < end:
                parts += [(text[at : each.start()], False), (each[0], True)]
                at = each.end()
        return [*parts, (text[at:end] + ("…" if end < len(text) else ""), False)]
