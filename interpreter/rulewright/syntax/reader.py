"""Parses each line by the rule for where it stands, and joins it to its block."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import attrs

from rulewright.support import limits
from rulewright.support.english import fold, plain
from rulewright.support.problems import Mistake, Problem, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import AnyNode, Node, Word
from rulewright.syntax.free_text import unwrapped
from rulewright.syntax.grammar import FREE_TEXT, opener, parse
from rulewright.syntax.layout import LABEL, Line, without_quoted
from rulewright.syntax.outlining import Outliner
from rulewright.syntax.partial_nodes import Else, Head, Label, Mark, Menu
from rulewright.syntax.plain_rules import is_plain_rule
from rulewright.syntax.slips import is_same_slip, misplaced, slip
from rulewright.syntax.span import Span

_DECLARED = re.compile(r"(?:(?:let|setting|budget|holds|kind|priority|to|event|period) +)?(\w+)")
_AMONG_STEPS = ("step_line", "phase_line", "action_line", "example_line")
_LINKS = {"SET": "to", "ADD_LINE": "to", "SUBTRACT": "from", "REMOVE": "from"}


class Reader:
    def __init__(self, outliner: Outliner | None = None) -> None:
        self._outliner = outliner
        self.problems: list[Problem] = []
        self.unreadable: set[str] = set()
        self.offers: dict[int, str] = {}
        self.updates: list[s.Update | s.Modify] = []
        # How many more lines may share a problem. Without an end, a file of rubbish would never reach the limit.
        self._may_join = limits.PROBLEMS

    def each(self, lines: Iterable[Line], rule: str) -> list[Any]:
        """Read each line alone, so that one mistake costs one line."""
        nodes: list[Any] = []
        last_prose, mark = 0, None
        for line in lines:
            if len(self.problems) > limits.PROBLEMS:
                break
            if mark:
                self.offers[line.number], mark = mark.text, None
            outlined = self._outliner.declaration(line) if self._outliner and rule == "top_line" else None
            node = outlined or self._read_or_report(line, rule)
            if isinstance(node, Mark):
                mark = node
            elif isinstance(node, s.Prose) and nodes and isinstance(nodes[-1], s.Prose):
                nodes[-1].text.parts += ["\n" if line.number == last_prose + 1 else "\n\n", *node.text.parts]
            elif line.is_listed and nodes and isinstance(nodes[-1], d.Field) and not nodes[-1].label:
                nodes[-1].lines += getattr(node, "lines", ())
            elif isinstance(node, d.Stray) and nodes and self._may_join and is_same_slip(nodes[-1], node, rule):
                self._report_with(nodes[-1], node)
            else:
                nodes.append(node)
            last_prose = line.number if isinstance(node, s.Prose) else last_prose
        if mark:
            self.problems.append(Problem("syntax", mark.place, "this offers nothing", "put it above a declaration"))
        return nodes

    def _read_or_report(self, line: Line, rule: str) -> Node:
        try:
            return self._read(line, rule)
        except Mistake as error:
            self._report(error, line)
            if rule in ("top_line", "entry_line") and self.problems and self.problems[-1] is error.problem:
                return d.Stray(line.place(), plain(line.text), self.problems[-1])
            return s.Unreadable(line.place())

    def _report_with(self, first: d.Stray, later: d.Stray) -> None:
        """A pasted passage is one mistake, and not one for each line."""
        message = f"{later.problem.message}, and so on to line {later.place.line}"
        first.problem = attrs.evolve(first.problem, message=message)
        self.problems[-2:] = [first.problem]
        self._may_join -= 1

    def _report(self, error: Mistake, line: Line) -> None:
        # A line that should have stood in the empty block above it has been reported with that block.
        above = self.problems[-1] if self.problems else None
        is_stray = above and above.code == "indent" and above.place.line == line.number - 1
        self.problems += [error.problem] if error.problem and not is_stray else []
        for text in (lost.text for lost in (line, *line.descendants())):
            if declared := _DECLARED.match(text):
                self.unreadable.add(declared[1].lower())
            if text.startswith("event"):
                self.unreadable.update(re.findall(r"\w+", text))
            self.unreadable.add(fold(re.split(r"[:(]| by ", text.partition(" ")[2])[0]))

    def _read(self, line: Line, rule: str) -> Node:
        if line.is_prose and rule != "value_line":
            rule = "prose_line"
        elif line.is_listed:
            return d.Field(line.place(), "", [parse(Span(line, line.raw), "value_line", "TEXT")])
        elif rule == "top_line" and is_plain_rule(line):
            rule = "plain_rule_line"
        # A table's cells can be parted by tabs, which plain text makes spaces.
        first = opener(line.raw if rule == "table_line" else plain(line.text), rule)
        if first in FREE_TEXT:
            whole = Span(line, line.raw)
            whole.code = line.raw if rule == "table_line" else whole.code
        else:
            if line.children and first not in ("KIND_WORDS", "LABEL_LINE", "MENU_LINE") and rule != "plain_rule_line":
                line.absorb_continuations()
            whole = Span(line)
            if rule in _AMONG_STEPS:
                # A step starts with a verb, so a capital there is only the start of a sentence.
                whole.code = whole.code[:1].lower() + whole.code[1:]
            if line.continued_by or first == "NAME":
                first = opener(whole.code, rule)
        parsed = self._parse(whole, rule, first)
        node: Node = parsed.node if isinstance(parsed, Head) else parsed
        inner = node.declaration if isinstance(node, d.Change) else node
        if isinstance(node, s.Update | s.Modify):
            self.updates.append(node)
        if isinstance(parsed, Head):
            block = self._block(whole, parsed)
            if parsed.step or not (self._outliner and self._outliner.puts_off_steps(inner, block)):
                self._fill(inner, block, rule)
        elif isinstance(node, d.Field):
            self._continue_field(node, line, rule)
        elif line.children and rule != "table_line" and not isinstance(node, Label | Menu | d.Offer):
            prose = self._prose_under(line)
            if isinstance(inner, d.Formula | d.Slot):
                inner.prose = prose
        return node

    def _parse(self, whole: Span, rule: str, first: str) -> Any:
        try:
            return parse(whole, rule, first)
        except Mistake as error:
            if found := misplaced(whole, rule, first):
                raise found from None
            if first in _LINKS and rule in _AMONG_STEPS and _is_own_verb(whole, _LINKS[first]):
                return parse(whole, "own_verb_line", "WORD")
            is_new_value = first == "CHANGE" and not whole.line.children and re.search(r"\sto\s|=", whole.code)
            if not (whole.code.endswith(":") or is_new_value) and (head := self._with_colon(whole, rule, first)):
                return head
            raise slip(whole, rule, first) or error from None

    def _with_colon(self, whole: Span, rule: str, first: str) -> Head | None:
        """A missing colon is reported, and reading goes on."""
        bare = whole.trimmed(0, -1) if whole.code.endswith((";", ".")) else whole
        mended = Span(whole.line, f"{bare.text}:")
        with suppress(Mistake):
            head = parse(mended, rule, first)
            if isinstance(head, Head) and not head.step:
                self._lacks_colon(bare)
                return head._replace(has_colon=None)
        return None

    def _lacks_colon(self, whole: Span) -> None:
        place = whole.place(len(whole.text), len(whole.text) + 1)
        self.problems.append(Problem("missing-colon", place, "this line needs a colon", "add : at its end"))

    def _block(self, whole: Span, head: Head) -> list[Line]:
        line = whole.line
        if head.step:
            place = head.step.place()
            return [Line(place.file, place.line, place.column, head.step.text, line.children)]
        if head.has_colon is False and line.children:
            self._lacks_colon(whole)
        may_be_empty = isinstance(head.node, d.Entry | d.Kind | d.Pattern | d.Event) and not is_plain_rule(line)
        if head.has_colon and not (line.children or may_be_empty):
            hint = "indent the lines that belong to it by two spaces"
            self.problems.append(Problem("indent", line.place(), "nothing stands under this line", hint))
        return line.children

    def _prose_under(self, line: Line) -> list[s.Prose]:
        """Only prose may stand under a line that opens no block."""
        prose = _only(s.Prose, self.each([child for child in line.children if child.is_prose], "prose_line"))
        if stray := next((child for child in line.children if not child.is_prose), None):
            hint = f"line it up with line {line.number}, or end that line with a colon"
            self._report(mistake("indent", stray.place(), "this line is indented too far", hint), stray)
        return prose

    def _continue_field(self, field: d.Field, line: Line, rule: str) -> None:
        for child in line.children if rule in ("entry_line", "pattern_line") else ():
            if child.is_prose or re.match(r"[a-z_]+:", child.text):
                raise mistake(
                    "indent", child.place(), "this line is indented too far", f"line it up with line {line.number}"
                )
        more = [parse(Span(child, child.raw), "value_line", "TEXT") for child in line.descendants()]
        field.lines = [written for written in (*field.lines, *more) if written.text]

    def _fill(self, node: Node, lines: list[Line], outer: str) -> None:
        match node:
            case d.Entry():
                node.members = self.each(lines, "entry_line")
            case d.Pattern():
                members = self.each(lines, "pattern_line")
                node.templates += _only(d.Written, members)
                node.members = _without(d.Written, members)
            case d.Kind():
                node.members = self.each(lines, "kind_line")
            case d.Has():
                node.members = list(map(_stored, self.each(lines, "kind_line")))
            case d.Table():
                self._fill_table(node, lines)
            case d.Priority():
                members = self.each(lines, "priority_line")
                node.tiers, node.prose = _only(d.Tier, members), _only(s.Prose, members)
            case d.Strategy():
                members = self.each(lines, "strategy_line")
                node.picks, node.prose = _only(d.Pick, members), _only(s.Prose, members)
            case d.Phase():
                members = self.each(lines, "phase_line")
                node.steps, node.members = self._branched(_only(s.Step, members)), _without(s.Step, members)
            case d.Action():
                members = self.each(lines, "action_line")
                node.label = next((label.text for label in reversed(_only(Label, members))), None)
                node.menu = next((menu.text for menu in reversed(_only(Menu, members))), None)
                node.steps = self._branched(_without(Menu, _without(Label, members)))
            case d.Rule():
                last = [line for line in lines if not line.is_prose][-1:]
                node.steps = self.steps([line for line in lines if line not in last])
                node.condition = next(iter(_without(s.Unreadable, self.each(last, "condition_line"))), None)
            case d.Example():
                node.steps = self.steps(lines, "example_line")
            case s.If():
                node.then = self.steps(lines, outer)
            case s.ForEach() | s.Repeat() | s.Unbroken():
                node.body = self.steps(lines, outer)
            case d.Verb() | d.Event() | d.Trigger() | d.Layer() | d.Formula():
                node.steps = self.steps(lines)

    def _fill_table(self, table: d.Table, lines: list[Line]) -> None:
        # Pasted rows are often indented unevenly, so a deeper one is a row like any other.
        flat = [each for line in lines for each in ([line] if LABEL.match(line.raw) else [line, *line.descendants()])]
        members = self.each(unwrapped(flat), "table_line")
        rows = _only(d.Row, members)
        table.rows = [row for row in rows if not all(re.fullmatch(r"[\s:–—-]*", cell.text) for cell in row.cells)]
        table.members = _without(d.Row, members)

    def steps(self, lines: list[Line], outer: str = "") -> list[s.Step]:
        return self._branched(self.each(lines, outer if outer == "example_line" else "step_line"))

    def _branched(self, read: list[s.Step]) -> list[s.Step]:
        """Joins each `else` to the `if` before it."""
        steps: list[s.Step] = []
        open_if: s.Step | None = None
        branches = 0
        for step in read:
            if not isinstance(step, Else):
                steps.append(step)
                open_if, branches = step, 1
                continue
            branches += 1
            if branches == limits.CHAIN + 1:
                message = f"this if has more than {limits.CHAIN} branches"
                self.problems.append(Problem("too-large", step.place, message, "look the value up in a table"))
                open_if = s.Unreadable(step.place)
            is_plain = isinstance(step.condition, Word) and step.condition.text == "else"
            branch = s.If(step.place, step.condition, step.then, [])
            if isinstance(open_if, s.If):
                open_if.otherwise = step.then if is_plain else [branch]
                open_if = None if is_plain else branch
            elif not isinstance(open_if, s.Unreadable):
                self.problems.append(
                    Problem("syntax", step.place, "this else follows no if", "line it up under its if")
                )
        return steps


def _only(sort: type[AnyNode], nodes: list[Any]) -> list[AnyNode]:
    return [node for node in nodes if isinstance(node, sort)]


def _without(sort: type, nodes: list[Any]) -> list[Any]:
    return [node for node in nodes if not isinstance(node, sort)]


def _stored(member: Node) -> Node:
    """Under `has`, a bare `name = value` is stored, and starts at that value."""
    if isinstance(member, d.Formula) and not member.manner and not member.parameters:
        return d.Slot(member.place, member.name, None, member.value, False, False, member.notes, member.prose)
    return member


def _is_own_verb(whole: Span, link: str) -> bool:
    """Several bare words in a row, as in "set this in motion", are no update that has gone wrong."""
    code = without_quoted(whole.code).partition(" ")[2]
    return "=" not in code and (f" {link} " not in code or bool(re.search(rf"\w \w+ {link} ", code)))
