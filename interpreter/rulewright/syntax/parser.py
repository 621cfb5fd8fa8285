"""The way in: a file, some steps or an expression, as nodes."""

from rulewright.support.problems import Problem
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import outlining
from rulewright.syntax import steps as s
from rulewright.syntax.layout import Line, split_lines
from rulewright.syntax.mending import mended
from rulewright.syntax.reader import Reader
from rulewright.syntax.span import Span


def parse_file(name: str, text: str, in_outline: bool = False) -> d.File:
    """`in_outline` puts off the blocks of patterns and examples, of which a bundled ruleset has many to spare."""
    reader, source = Reader(), text.split("\n")
    lines = mended(split_lines(name, text, reader.problems.append), reader.problems.append)
    outlined = {line.number: found for line in lines if in_outline and (found := outlining.outlined(line, source))}
    reader.ready = {number: node for number, (node, _) in outlined.items()}
    declarations: list[e.Node] = reader.each(lines, "top_line")
    outlines = dict(outlined.values())
    modified = {_last_word(step.target) for step in reader.updates if isinstance(step, s.Modify) and step.period}
    assigned = {_last_word(step.target) for step in reader.updates if isinstance(step, s.Update)}
    assigned.update(*(outline.assigned for outline in outlines.values()))
    return d.File(name, declarations, reader.problems, reader.unreadable, modified, assigned, reader.offers, outlines)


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
