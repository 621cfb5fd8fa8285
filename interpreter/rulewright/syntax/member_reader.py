"""Reads the lines that stand inside a kind or an entry."""

import re

import attrs

from rulewright.support.problems import mistake
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import Node, altered
from rulewright.syntax.layout import Line
from rulewright.syntax.reader import LABEL, opening, sentence
from rulewright.syntax.step_reader import StepReader
from rulewright.syntax.steps import Prose, Step
from rulewright.syntax.stretch import Stretch

SHARED_OPENERS = ("let", "rule", "advice", "modify", "when", "whenever", "instead of", "to", "backstage")
_MEMBER_OPENERS = (*SHARED_OPENERS, "budget", "holds", "show", "action")
_FORMULA = re.compile(r"[^\W\d]\w*(\([^=]*\))?\s*(gives [\w ]+)?=|[a-z]\w*\(.*:$")


class MemberReader(StepReader):
    def entry_member(self, line: Line) -> Node:
        if member := self._keyword_member(line):
            return member
        if _FORMULA.match(line.text):
            return self.formula("", line)
        field = self.field(line)
        for child in line.children:
            if child.is_prose or re.match(r"[a-z_]+:", child.text):
                hint = f"line it up with line {line.number}"
                raise mistake("indent", child.place(), "this line is indented too far", hint)
        return field

    def kind_member(self, line: Line) -> Node:
        if found := re.match(r"change +(?=to |\w+ *[(=])(?!gives )", line.raw):
            changed = self.kind_member(
                attrs.evolve(line, column=line.column + found.end(), raw=line.raw[found.end() :])
            )
            if isinstance(changed, d.Verb | d.Formula):
                return (
                    altered(changed, changes=True) if isinstance(changed, d.Verb) else altered(changed, manner="change")
                )
        if member := self._keyword_member(line):
            return member
        if line.text.lower().startswith("one of:"):
            return self.field(line)
        if _FORMULA.match(line.text):
            return self.formula("", line)
        line.absorb_continuations()
        slot: d.Slot = Stretch(line).parse("slot")
        slot.prose = self.prose_under(line)
        return slot

    def state_member(self, line: Line) -> Node:
        """Under `has`, a bare `name = value` is stored, and starts at that value."""
        member = self.kind_member(line)
        if isinstance(member, d.Formula) and not member.manner and not member.parameters:
            return d.Slot(member.place, member.name, None, member.value, False, False, member.notes, member.prose)
        return member

    def _keyword_member(self, line: Line) -> Node | None:
        opener, rest = opening(line, *_MEMBER_OPENERS)
        # "action: ..." is a field that happens to share a keyword's spelling.
        return self.keyword_line(opener, line) if opener and not rest.code.startswith((":", "=")) else None

    def keyword_line(self, opener: str, line: Line) -> Node:
        if opener in ("let", "setting", "budget", "holds"):
            return self.formula(opener, line)
        line.absorb_continuations()
        rest = opening(line, opener)[1]
        if opener in ("modify", "show", "backstage"):
            self.prose_under(line)
            member: Node = d.Backstage(line.place()) if opener == "backstage" else sentence(rest).parse(opener)
            return member
        head, lines = self.header_and_block(rest)
        if opener == "to":
            return d.Verb(head.place(), head.parse("phrase"), self.steps(lines))
        if opener == "action":
            return self._action(head, lines)
        if opener in ("rule", "advice"):
            return self._rule(head, lines, advice=opener == "advice")
        trigger: d.Trigger = head.parse("trigger")
        trigger.replaces = opener == "instead of"
        trigger.steps = self.steps(lines)
        return trigger

    def formula(self, manner: str, line: Line) -> d.Formula:
        line.absorb_continuations()
        rest = opening(line, manner)[1] if manner else Stretch(line)
        has_steps = rest.code.endswith(":")
        formula: d.Formula = (self.header(rest) if has_steps else sentence(rest)).parse("formula")
        formula.manner = manner
        if has_steps == (formula.value is not None):
            hint = f"write {manner} {formula.name} = and then its value".replace("  ", " ")
            raise mistake("syntax", rest.place(), f"{formula.name} needs one value", hint)
        if has_steps:
            formula.steps = self.steps(line.children)
        else:
            formula.prose = self.prose_under(line)
        return formula

    def _action(self, head: Stretch, lines: list[Line]) -> d.Action:
        action: d.Action = head.parse("action")
        for line in lines:
            if line.text.lower().startswith("label:"):
                action.label = Stretch(line).trimmed(len("label:")).as_text(markdown=False)
        action.steps = self.steps([line for line in lines if not line.text.lower().startswith("label:")])
        return action

    def _rule(self, head: Stretch, lines: list[Line], advice: bool) -> d.Rule:
        """A rule's block is any `let` lines, and then its condition."""
        rule: d.Rule = head.parse("rule")
        rule.advice = advice
        code = [line for line in lines if not line.is_prose]
        rule.steps = self.steps([line for line in lines if line not in code[-1:]])
        for line in code[-1:]:
            line.absorb_continuations()
            self.prose_under(line)
            rule.condition = sentence(Stretch(line)).parse("expression")
        return rule

    def phase_parts(self, lines: list[Line]) -> tuple[list[Step], list[Node]]:
        def is_member(line: Line) -> bool:
            labelled = LABEL.match(line.text)
            opener = opening(line, "action", "show", "offer held actions", "backstage")[0]
            return bool(opener or (labelled and labelled[1].lower() in ("formerly", "prompt")))

        def member(line: Line) -> Node:
            opener, rest = opening(line, "offer held actions to", "offer held actions")
            if opener:
                return d.Offer(line.place(), rest.parse("expression") if rest.code else None)
            return self._keyword_member(line) or self.field(line)

        steps = self.steps([line for line in lines if not is_member(line)])
        return steps, list(self.each(filter(is_member, lines), member))


def prose_in(nodes: list[Node] | list[Step]) -> list[Prose]:
    return [node for node in nodes if isinstance(node, Prose)]
