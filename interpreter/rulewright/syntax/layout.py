"""Splits a file into a tree of lines by indentation, and drops its comments."""

from __future__ import annotations

import re
from collections.abc import Callable

import attrs

from rulewright.support import limits
from rulewright.support.english import plain
from rulewright.support.problems import Place, Problem, mistake

LABEL = re.compile(r"([^\W\d][\w-]*(?:(?: ?/ ?| )[^\W\d][\w-]*){0,3}) *:")
_TAB_STOP = 4
_CODE_BEFORE_COMMENT = re.compile(r'(?:"(?:\\.|[^"\\])*"|[^/]|(?<=\S)/|/(?!/))*')
# Braces may hold quotes of their own. Neither form backtracks, or an unclosed quotation could take for ever.
_QUOTED = re.compile(r'"(?:\\.|\{[^{}\n]*\}|[^"\\\n])*+"|"(?:\\.|[^"\\\n])*+"')
_UNFINISHED = re.compile(r"(?:[=,+*/(\[-]|\b(?:and|or|else|where))$")
_CARRIES_ON = re.compile(r"(?:[+*/,)\]=-]|(?:and|or|where|while|until|otherwise|else|if|for each)\s)")


@attrs.define
class Line:
    file: str
    number: int
    column: int
    raw: str
    children: list[Line] = attrs.Factory(list)
    continued_by: list[Line] = attrs.Factory(list)
    # Whether it is part of a pasted list that has no label above it.
    is_listed: bool = False

    @property
    def is_prose(self) -> bool:
        return self.raw.startswith(">")

    @property
    def text(self) -> str:
        """The line without its comment, and with the lines that continue it."""
        text = self.raw
        if "//" in text:
            text = text[: _CODE_BEFORE_COMMENT.match(plain(text)).end()].rstrip()  # type: ignore[union-attr]
        return "\n".join([text, *(line.text for line in self.continued_by)])

    def place(self, start: int = 0, end: int | None = None) -> Place:
        """The place of a stretch of `text`."""
        line = self
        if end is None:
            end = len(self.text)
        width = end - start
        if self.continued_by:
            text = self.text
            if breaks := text.count("\n", 0, start):
                line = self.continued_by[breaks - 1]
                start -= text.rindex("\n", 0, start) + 1
        return Place(self.file, line.number, line.column + start, width)

    def heading(self) -> tuple[int, str] | None:
        """The level and the title, if this is a heading."""
        title = self.raw.lstrip("#")
        return (len(self.raw) - len(title), title.rstrip("# \t\u00a0").strip()) if title != self.raw else None

    def descendants(self) -> list[Line]:
        return [line for child in self.children for line in (child, *child.descendants())]

    def absorb_continuations(self) -> None:
        """Join the deeper lines that carry on a long formula or step."""
        while self.children and not self.children[0].is_prose:
            so_far, following = without_quoted(plain(self.text)), self.children[0]
            unclosed = sum(map(so_far.count, "([")) > sum(map(so_far.count, ")]"))
            if so_far.endswith(":"):
                return
            if not (unclosed or _UNFINISHED.search(so_far) or _carries_on(following)):
                return
            if len(self.continued_by) >= limits.CONTINUED_LINES:
                message = f"this goes on for more than {limits.CONTINUED_LINES} lines"
                raise mistake("too-large", self.place(0, len(self.raw)), message, "name a part with let")
            self.continued_by.append(attrs.evolve(following, children=[]))
            self.children[:1] = following.children


def _carries_on(line: Line) -> bool:
    opens_block = line.text.endswith(":") and line.text.startswith(("if", "for each", "else"))
    return bool(_CARRIES_ON.match(line.text)) and not opens_block


def as_word(label: str) -> str:
    """A label as the field that it names: "Home plane" is home_plane."""
    return re.sub(r"[ -]", "_", re.sub(r" ?/ ?", "/", label.lower()))


def without_quoted(text: str) -> str:
    """The text with what stands in quotes blanked out, at the same length."""
    return _QUOTED.sub(lambda quoted: f'"{"_" * (len(quoted[0]) - 2)}"', text) if '"' in text else text


def split_lines(file: str, text: str, report: Callable[[Problem], None], first: int = 1) -> list[Line]:
    root = Line(file, 0, 0, "")
    open_lines = [(-1, root)]
    for number, whole in enumerate(text.split("\n"), first):
        whole = whole.replace("\ufeff", " " if whole.strip() != whole else "").replace("\u200b", "")
        content = whole.strip()
        if not content or content.startswith("//"):
            continue
        margin = whole[: len(whole) - len(whole.lstrip())]
        depth = len(margin.expandtabs(_TAB_STOP))
        line = Line(file, number, len(margin) + 1, content)
        while open_lines[-1][0] >= depth:
            open_lines.pop()
        if len(content) > limits.LINE_CHARACTERS:
            message = f"this line is longer than {limits.LINE_CHARACTERS:,} characters"
            report(Problem("too-large", line.place(0, 1), message, "break it into several lines"))
            continue
        if len(open_lines) > limits.NESTING:
            message = f"blocks are nested more than {limits.NESTING} deep here"
            report(Problem("too-large", line.place(), message, "move the inner part into a verb"))
            break
        parent = open_lines[-1][1]
        parent.children.append(line)
        # Nothing belongs under prose, a heading or a table row, so what follows is their sibling.
        if not content.startswith((">", "#", "|")):
            open_lines.append((depth, line))
    return root.children
