"""How a value came about: each formula that was worked out for it, and each modifier that applied."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from rulewright.compiler.linking import Function
from rulewright.model.code import Routine
from rulewright.model.values import as_json, as_text
from rulewright.support.problems import Place

_MOST_LINES = 200


@attrs.define
class Step:
    what: str
    value: Any = None
    place: Place | None = None
    because: list[Step] = attrs.Factory(list)

    def as_json(self) -> dict[str, Any]:
        where = {"file": self.place.file, "line": self.place.line} if self.place else {}
        return {
            "what": self.what,
            "value": as_json(self.value),
            **where,
            "because": [each.as_json() for each in self.because],
        }


def _called(name: str, subject: Any, arguments: tuple[Any, ...]) -> str:
    owner = f"{as_text(subject)}." if subject is not None and subject.kind_.name != "game" else ""
    return owner + name + (f"({', '.join(map(as_text, arguments))})" if arguments else "")


class Trace:
    def __init__(self) -> None:
        self.open = [Step("")]

    def wrap(self, routine: Routine, function: Function) -> Function:
        _, dot, name = routine.name.rpartition(".")
        if not name.isidentifier() or name in ("prose", "example"):
            return function

        def traced(g: Any, *arguments: Any) -> Any:
            step = Step(_called(name, arguments[0] if dot else None, arguments[bool(dot) :]), place=routine.place)
            self.open[-1].because.append(step)
            self.open.append(step)
            try:
                step.value = function(g, *arguments)
            finally:
                self.open.pop()
            return step.value

        return traced

    def modified(
        self, name: str, subject: Any, arguments: tuple[Any, ...], base: Any, changes: Any, result: Any
    ) -> None:
        what, siblings = _called(name, subject, arguments), self.open[-1].because
        before = next((step for step in reversed(siblings) if step.what == what), None)
        if before:
            siblings.remove(before)
        start = attrs.evolve(before, what="before modifiers") if before else Step("before modifiers", base)
        steps = [
            Step(
                f"{as_text(source) if source else 'an effect'} modifies it {how}"
                + (f" (best of {group})" if group else ""),
                amount,
            )
            for how, amount, group, source, _ in changes
        ]
        siblings.append(Step(what, result, because=[start, *steps]))

    @property
    def steps(self) -> list[Step]:
        return self.open[0].because


def lines(steps: list[Step], texts: dict[str, str]) -> list[str]:
    explained: set[str] = set()

    def of(step: Step, depth: int) -> Iterator[str]:
        link = " " if " modifies it " in step.what else " = "
        line = f"{'  ' * depth}{step.what}{link}{as_text(step.value)}"
        if line.strip() in explained and step.place:
            return
        explained.add(line.strip())
        if step.place and step.place.file in texts:
            line += f"    [{step.place}: {texts[step.place.file].splitlines()[step.place.line - 1].strip()}]"
        yield line
        for each in step.because:
            yield from of(each, depth + 1)

    found = [line for step in steps for line in of(step, 1)]
    more = [f"  ... and {len(found) - _MOST_LINES} more steps; --json has them all"] if len(found) > _MOST_LINES else []
    return found[:_MOST_LINES] + more
