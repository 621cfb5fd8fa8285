"""Puts the proper words in place of older or looser ones, as the `pattern text` declarations say."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright.model.ruleset import Rewording
from rulewright.support.english import plain
from rulewright.wording.templates import TOKEN, spellings, tokens_of

# One rewording can make way for another.
_ROUNDS = 3


class Rewordings:
    def __init__(self, declared: Sequence[Rewording]) -> None:
        self._by_first: dict[str, dict[tuple[str, ...], str]] = {}
        for each in declared:
            for tokens in (tokens_of(text) for template in each.templates for text in spellings(template.text)):
                if tokens:
                    self._by_first.setdefault(tokens[0], {})[tokens] = each.proper

    def applied(self, text: str) -> str:
        for _ in range(_ROUNDS):
            earlier, text = text, self._once(text)
            if text == earlier:
                break
        return text

    def _once(self, text: str) -> str:
        tokens = tokens_of(text)
        if self._by_first.keys().isdisjoint(tokens):
            return text
        spans = [found.span() for found in TOKEN.finditer(plain(text))]
        done, kept, at = "", 0, 0
        while at < len(tokens):
            ways = self._by_first.get(tokens[at], {})
            longest = max((way for way in ways if tokens[at : at + len(way)] == way), key=len, default=())
            # What follows an apostrophe, or stands in a mana symbol, is no word of its own.
            if longest and not (at and tokens[at - 1] in "'{/"):
                done, kept = done + text[kept : spans[at][0]] + ways[longest], spans[at + len(longest) - 1][1]
            at += len(longest) or 1
        return done + text[kept:]
