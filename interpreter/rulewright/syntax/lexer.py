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
        self._expressions = {terminal.name: terminal.pattern.to_regexp() for terminal in ranked}
        self._wanted: dict[tuple[object, str], list[tuple[str, _Matcher]]] = {}

    def _candidates(self, accepted: Any, letter: str) -> list[tuple[str, _Matcher]]:
        # A keyword's expression starts with its own first letter, so most can be ruled out unseen.
        return [
            (name, _matcher(expression))
            for name, expression in self._expressions.items()
            if name in accepted and (expression[0] == letter or not expression[0].isalpha() or "|" in expression)
        ]

    def lex(self, lexer_state: Any, parser_state: Any) -> Iterator[Token]:
        text, states = lexer_state.text.text, parser_state.parse_conf.states
        position = _BLANKS.match(text).end()  # type: ignore[union-attr]
        while position < len(text):
            key = parser_state.position, text[position]
            if key not in self._wanted:
                self._wanted[key] = self._candidates(states[key[0]], key[1])
            for name, match in self._wanted[key]:
                if found := match(text, position):
                    yield Token(name, found[0], position)
                    position = _BLANKS.match(text, found.end()).end()  # type: ignore[union-attr]
                    break
            else:
                allowed = set(states[key[0]])
                raise UnexpectedCharacters(text, position, 1, position + 1, allowed)  # type: ignore[no-untyped-call]
