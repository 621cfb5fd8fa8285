"""A contextual lexer for the grammar's terminals.

Lark's own compiles one large expression for each parser state, which costs more than parsing a
small pack does. This compiles each terminal once, when a state first wants it.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from lark import Token, UnexpectedCharacters
from lark.lexer import Lexer

_BLANKS = re.compile(r"\s*")
_Matcher = Callable[[str, int], re.Match[str] | None]


@cache
def _matcher(expression: str) -> _Matcher:
    return re.compile(expression).match


class StateLexer(Lexer):
    __future_interface__ = 2

    def __init__(self, configuration: Any) -> None:
        ranked = sorted(configuration.terminals, key=lambda terminal: -terminal.priority)
        self._expressions = tuple((terminal.name, terminal.pattern.to_regexp()) for terminal in ranked)
        self._by_letter: dict[str, list[tuple[str, str]]] = {}
        self._wanted: dict[tuple[object, str], list[tuple[str, _Matcher]]] = {}

    def _candidates(self, accepted: Any, letter: str) -> list[tuple[str, _Matcher]]:
        # A keyword's expression starts with its own first letter, so most can be ruled out unseen.
        if letter not in self._by_letter:
            self._by_letter[letter] = [each for each in self._expressions if _first_letter(each[1]) in ("", letter)]
        return [(name, _matcher(expression)) for name, expression in self._by_letter[letter] if name in accepted]

    def match(self, text: str, position: int, state: object, accepted: Any) -> tuple[str, re.Match[str]] | None:
        key = state, text[position : position + 1]
        if key not in self._wanted:
            self._wanted[key] = self._candidates(accepted, key[1].lower())
        for name, match in self._wanted[key]:
            if found := match(text, position):
                return name, found
        return None

    def lex(self, lexer_state: Any, parser_state: Any) -> Iterator[Token]:
        text, states = lexer_state.text.text, parser_state.parse_conf.states
        position = _BLANKS.match(text).end()  # type: ignore[union-attr]
        while position < len(text):
            state = parser_state.position
            found = self.match(text, position, state, states[state])
            if found is None:
                allowed = set(states[state])
                raise UnexpectedCharacters(text, position, 1, position + 1, allowed)  # type: ignore[no-untyped-call]
            yield Token(found[0], found[1][0], position)
            position = _BLANKS.match(text, found[1].end()).end()  # type: ignore[union-attr]


@cache
def _first_letter(expression: str) -> str:
    found = re.match(r"\(\?i:([a-z])[^|)]*\)|([a-z])[^|]*$", expression)
    return found[1] or found[2] if found else ""
