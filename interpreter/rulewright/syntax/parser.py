"""The way in: a file, some steps or an expression, as nodes."""

from typing import Any

from rulewright.support.problems import Problem
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s
from rulewright.syntax.layout import Line, split_lines
from rulewright.syntax.mending import mended
from rulewright.syntax.outlining import Outliner
from rulewright.syntax.reader import Reader
from rulewright.syntax.span import Span


def parse_file(name: str, text: str, in_outline: bool = False) -> d.File:
    """`in_outline` puts off most blocks until they are used, since a run uses few of a bundled ruleset's."""
    outliner = Outliner(text)
    reader = Reader(outliner if in_outline else None)
    lines = mended(split_lines(name, text, reader.problems.append), reader.problems.append)
    nodes: list[e.Node] = reader.each(lines, "top_line")
    modified = {_last_word(step.target) for step in reader.updates if isinstance(step, s.Modify) and step.period}
    assigned = {_last_word(step.target) for step in reader.updates if isinstance(step, s.Update)} | outliner.assigned
    found = reader.problems, reader.unreadable, modified, assigned, reader.offers
    return d.File(name, nodes, *found, outliner.outlines, outliner.parts)


def parse_part(name: str, line: int, text: str, is_steps: bool) -> d.File:
    reader = Reader()
    lines = split_lines(name, text, reader.problems.append, line)
    nodes: list[Any] = reader.steps(lines) if is_steps else reader.each(lines, "top_line")
    return d.File(name, nodes, reader.problems, set(), set(), set(), {})


def parse_steps(name: str, text: str) -> tuple[list[s.Step], list[Problem]]:
    reader = Reader()
    return reader.steps(split_lines(name, text, reader.problems.append)), reader.problems


def parse_expression(name: str, text: str) -> e.Expression:
    expression: e.Expression = Span(Line(name, 1, 1, text), text).parse("expression")
    return expression


def _last_word(target: e.Expression) -> str:
    match target:
        case e.Word(text=text) | e.Get(field=e.Word(text=text)):
            return text
        case e.Call(callee=inner) | e.Index(subject=inner) | e.Group(inner=inner):
            return _last_word(inner)
    return ""
