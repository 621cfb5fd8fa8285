"""A span of one line, which can be parsed as code or split into quoting text."""

from __future__ import annotations

import re
from typing import Any

from rulewright.support.english import plain
from rulewright.support.problems import Place, mistake
from rulewright.syntax.declarations import Written
from rulewright.syntax.expressions import Expression, Text, TypeName
from rulewright.syntax.layout import Line

SYMBOL = re.compile(r"\{(?:\d{1,2}|[A-Z])(?:/[A-Z]){0,2}\}")
_ESCAPE_OR_BRACES = re.compile(r"\\(.)|\{([^{}]*)\}|[{}]")


class Span:
    __slots__ = ("code", "line", "start", "text")

    def __init__(self, line: Line, text: str | None = None, start: int = 0) -> None:
        self.line = line
        self.text = line.text if text is None else text
        self.code = plain(self.text)
        self.start = start

    @classmethod
    def of(cls, written: Written) -> Span:
        file, number, column, _ = written.place
        return cls(Line(file, number, column, written.text), written.text)

    def place(self, start: int = 0, end: int | None = None) -> Place:
        return self.line.place(self.start + start, self.start + (len(self.text) if end is None else end))

    def part(self, start: int, end: int | None = None) -> Span:
        return Span(self.line, self.text[start:end], self.start + start)

    def trimmed(self, start: int = 0, end: int | None = None) -> Span:
        text = self.text[start:end]
        return Span(self.line, text.strip(), self.start + start + len(text) - len(text.lstrip()))

    def written(self) -> Written:
        return Written(self.place(), self.text)

    def parse(self, rule: str) -> Any:
        # Imported here because a file that is already in the cache never needs Lark.
        from rulewright.syntax.grammar import parse

        return parse(self, rule)

    def as_type(self) -> TypeName:
        # The usual forms are read here, so that a cached ruleset need not load the parser.
        if found := re.fullmatch(r"([a-z]\w*)(?: (of|or) ([a-z]\w*(?: or [a-z]\w*)*))?", self.code):
            inner = self.trimmed(*found.span(3)).as_type() if found[2] else None
            return TypeName(self.place(*found.span(1)), found[1], found[2] or "", inner)
        parsed: TypeName = self.parse("type")
        return parsed

    def as_text(self, markdown: bool) -> Text:
        """Split at the braces. Markdown keeps its backslashes, which its own parser reads."""
        parts: list[str | Expression] = []
        literal, position = "", 0
        for found in _ESCAPE_OR_BRACES.finditer(self.text):
            literal += self.text[position : found.start()]
            position = found.end()
            if found[1] is not None:
                literal += found[0] if markdown else found[1]
            elif SYMBOL.fullmatch(found[0]):
                literal += found[0]
            elif not found[2]:
                hint = "quote a value as {goal}, or write \\{ and \\} for plain braces"
                raise mistake("syntax", self.place(*found.span()), "this brace quotes nothing", hint)
            else:
                parts += [literal, self.part(*found.span(2)).parse("expression")]
                literal = ""
        parts.append(literal + self.text[position:])
        return Text(self.place(), [part for part in parts if part != ""])
