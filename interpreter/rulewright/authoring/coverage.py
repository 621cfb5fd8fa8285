"""How much of a card the rules automate."""

from __future__ import annotations

from typing import Any, NamedTuple

from rulewright.authoring.worded_lines import Verdict, verdicts_on
from rulewright.compiler.program import Program
from rulewright.model.kinds import Kind
from rulewright.model.values import Entry, Wording
from rulewright.support.errors import RulewrightError


class Coverage(NamedTuple):
    name: str
    verdicts: list[Verdict]
    # Lines that are read, but that the rules show as reminders since they could never take effect on this card.
    idle: list[str]

    @property
    def unread(self) -> list[str]:
        return [each.text for each in self.verdicts if not each.is_read] + self.idle

    @property
    def is_automated(self) -> bool:
        return not self.unread

    def as_json(self, suggests: bool) -> dict[str, Any]:
        lines = [{"text": each.text, **each.as_json(suggests)} for each in self.verdicts]
        return {"name": self.name, "automated": self.is_automated, "unread": self.unread, "lines": lines}


def card_kind(program: Program) -> Kind:
    kind = program.rules.card_kind
    if kind is None:
        raise RulewrightError(f"{program.rules.main.title} has no cards. Give --rules that do, such as magic.")
    return kind


def coverage_of(program: Program, card: Entry) -> Coverage:
    verdicts: list[Verdict] = []
    idle: list[str] = []
    try:
        faces = getattr(card, "faces", ())
        for face in faces or (card,):
            if isinstance(text := getattr(face, "text", None), Wording):
                verdicts += verdicts_on(program, text)
                idle += [cue.name for cue in getattr(face, "cues", ()) if cue.name not in text.unread]
    except Exception as error:
        raise program.failure(error) from None
    # Some files leave out the text of a card that has several faces.
    if faces and not verdicts:
        idle.append("(the card data has no text for it)")
    return Coverage(card.name, verdicts, idle)
