"""Finds the blocks of a bundled file that need not be parsed until they are used."""

import re

from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import UNPARSED, Node, Word
from rulewright.syntax.layout import Line

_PATTERN = re.compile(r'pattern (\w+) "((?:\\.|[^"\\])*)":?')
_OTHER_WORDING = re.compile(r'or "((?:\\.|[^"\\])*)"')
_NOTE = re.compile(rf"({'|'.join(d.PATTERN_NOTES)}): (.+)")
_EXAMPLE = re.compile(r'example "([^"\\{]*)":')
# Every modifier, trigger and action has to be known from the start.
_LENDS = re.compile(r"(?:modify|when|instead of|action|holds) |.*: modify ")
_UPDATED = re.compile(r"\b(?:set|to|from) (?:[\w()\[\]]+\.)*(\w+)")
_UPDATES = re.compile(r"(?:.*: )?(?:set|add|subtract|remove) ")


class Outliner:
    """Each node that it touches parses the rest of itself when that is asked for."""

    def __init__(self, text: str) -> None:
        self._source = text.split("\n")
        self.outlines: dict[Node, d.Outline] = {}
        self.parts: list[d.Part] = []
        # Every name that the steps which are put off might assign.
        self.assigned: set[str] = set()

    def declaration(self, line: Line) -> Node | None:
        """A pattern or an example, with only its words read."""
        found = _PATTERN.fullmatch(line.raw) or _EXAMPLE.fullmatch(line.raw)
        block = line.descendants() if found else []
        if not found or any(_LENDS.match(each.raw) for each in block):
            return None
        node, outline = _example(line, found) if found.re is _EXAMPLE else _pattern(line, found)
        self.outlines[node] = outline
        self._put_off(node, [line, *block], is_steps=False)
        return node

    def puts_off_steps(self, node: Node, lines: list[Line]) -> bool:
        if not (lines and isinstance(node, d.Verb | d.Trigger | d.Formula)):
            return False
        block = [each for line in lines for each in (line, *line.descendants())]
        if any(_LENDS.match(each.raw) for each in block):
            return False
        del node.steps
        self._put_off(node, block, is_steps=True)
        return True

    def _put_off(self, node: Node, lines: list[Line], is_steps: bool) -> None:
        text = "\n".join(self._source[lines[0].number - 1 : lines[-1].number])
        vars(node)[UNPARSED] = part = lines[0].file, lines[0].number, text, is_steps
        self.parts.append(part)
        self.assigned.update(name for each in lines if _UPDATES.match(each.raw) for name in _UPDATED.findall(each.raw))


def _example(line: Line, found: re.Match[str]) -> tuple[Node, d.Outline]:
    node = object.__new__(d.Example)
    vars(node).update(place=line.place(found.start(1) - 1, found.end(1) + 1), title=found[1])
    return node, d.Outline({}, True)


def _pattern(line: Line, found: re.Match[str]) -> tuple[Node, d.Outline]:
    templates, notes, has_members = [_written(line, found, 2)], dict[str, list[str]](), False
    for child in line.children:
        if other := _OTHER_WORDING.fullmatch(child.raw):
            templates.append(_written(child, other, 1))
        elif note := _NOTE.fullmatch(child.raw):
            notes.setdefault(note[1], []).append(note[2])
        else:
            has_members = True
    node = object.__new__(d.Pattern)
    vars(node).update(place=templates[0].place, kind=Word(line.place(*found.span(1)), found[1]), templates=templates)
    return node, d.Outline(notes, has_members)


def _written(line: Line, found: re.Match[str], group: int) -> d.Written:
    return d.Written(line.place(*found.span(group)), found[group])
