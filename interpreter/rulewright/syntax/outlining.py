"""Finds the declarations of a bundled file whose blocks need not be parsed until they are used."""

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


def outlined(line: Line, source: list[str]) -> tuple[Node, d.Outline] | None:
    """The node with only its first line read. It parses the rest when that is asked for."""
    found = _PATTERN.fullmatch(line.raw) or _EXAMPLE.fullmatch(line.raw)
    block = line.descendants() if found else []
    if not found or any(_LENDS.match(each.raw) for each in block):
        return None
    notes: list[d.Field] = []
    node: Node
    if found.re is _EXAMPLE:
        node = object.__new__(d.Example)
        vars(node).update(place=line.place(found.start(1) - 1, found.end(1) + 1), title=found[1])
    else:
        templates = [_written(line, found, 2)]
        for child in line.children:
            if other := _OTHER_WORDING.fullmatch(child.raw):
                templates.append(_written(child, other, 1))
            elif note := _NOTE.fullmatch(child.raw):
                notes.append(d.Field(child.place(0, len(note[1])), note[1], [_written(child, note, 2)]))
        node = object.__new__(d.Pattern)
        kind = Word(line.place(*found.span(1)), found[1])
        vars(node).update(place=templates[0].place, kind=kind, templates=templates)
    text = "\n".join(source[line.number - 1 : (block[-1] if block else line).number])
    vars(node)[UNPARSED] = part = line.file, line.number, text
    assigned = {name for each in block if _UPDATES.match(each.raw) for name in _UPDATED.findall(each.raw)}
    has_members = found.re is _EXAMPLE or len(line.children) > len(notes) + len(templates) - 1
    return node, d.Outline(part, notes, has_members, assigned)


def _written(line: Line, found: re.Match[str], group: int) -> d.Written:
    return d.Written(line.place(*found.span(group)), found[group])
