"""What `rulewright deck` has found out about a list, as text or as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rulewright.support.english import counted
from rulewright.terminal.output import say

if TYPE_CHECKING:
    from rulewright.cards import Decklist


class DeckReport:
    def __init__(self, source: str, decklist: Decklist) -> None:
        self.source = source
        self.decklist = decklist
        self.findings: list[dict[str, Any]] = []
        self.judged_for: str | None = None
        # False when cards are unknown for want of data, so that no verdict can be given.
        self.complete = True
        self.extras: dict[str, Any] = {}

    def add(self, severity: str, message: str) -> None:
        self.findings.append({"severity": severity, "message": message})

    @property
    def problems(self) -> list[dict[str, Any]]:
        blank = {"severity": None, "message": None, "card": None, "line": None, "rule": None}
        read = [
            {"severity": each.severity, "message": each.message, "card": each.card, "line": each.line}
            for each in self.decklist.problems
        ]
        return sorted((blank | each for each in (*read, *self.findings)), key=lambda each: each["line"] or 0)

    @property
    def errors(self) -> int:
        return sum(problem["severity"] == "error" for problem in self.problems)

    @property
    def counts(self) -> dict[str, int]:
        sections = dict.fromkeys(["main", *(entry.section for entry in self.decklist.entries)])
        return {section: self.decklist.size(section) for section in sections}

    def as_json(self) -> dict[str, Any]:
        cards = [
            {
                "name": entry.name,
                "count": entry.count,
                "section": entry.section,
                "line": entry.line,
                "set": entry.set_code,
                "tags": entry.tags,
            }
            for entry in self.decklist.entries
        ]
        return {
            "format": self.decklist.format,
            "cards": cards,
            "counts": self.counts,
            "for": self.judged_for,
            "legal": not self.errors if self.judged_for and self.complete else None,
            "problems": self.problems,
            **self.extras,
        }

    def print(self, err: bool) -> None:
        for problem in self.problems:
            where = f"{self.source}:{problem['line']}" if problem["line"] else self.source
            rule = f" [{problem['rule']}]" if problem["rule"] else ""
            say(f"{where}: {problem['severity']}: {problem['message']}{rule}", err=err)
        counts = ", ".join(f"{count} {section}" for section, count in self.counts.items())
        errors = counted(self.errors, "error") if self.errors else "no errors"
        if not self.judged_for:
            verdict = errors.capitalize()
        elif not self.complete:
            verdict = f"Not judged for {self.judged_for}"
        elif self.errors:
            verdict = f"Not legal for {self.judged_for}: {errors}"
        else:
            verdict = f"Legal for {self.judged_for}"
        say(f"{counts}. {verdict}.", err=err, bold=True)
