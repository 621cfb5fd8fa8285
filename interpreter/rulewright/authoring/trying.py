"""Tries an entry with no example written. The rules stage it, as their event `(subject) is tried out`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from rulewright.compiler.program import Program
from rulewright.model.ruleset import Phrase
from rulewright.model.values import Entry, as_text
from rulewright.runtime import events
from rulewright.runtime.asking import Pending, unaided
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import new_machine
from rulewright.runtime.machine import Finish, GameOver, LogLine, Machine
from rulewright.support.english import fold
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean

_SHAPE = (None, "is", "tried", "out")
# What the rules say between these two lines only sets the stage, and is left out.
_SETTING_UP, _READY = "[setting up]", "[ready]"
_SEATS = 2


def entry_called(program: Program, name: str) -> Entry:
    """An entry of the user's own comes first, then one that has wording, and then a real card."""
    rules = program.rules
    named = [entry for entry in rules.written if entry.reference_ and fold(entry.name) == fold(name)]
    own = [entry for entry in named if not rules.pack_of(rules.places[entry]).bundled]
    sourced = [rules.card_kind] if rules.card_kind else []
    imported = [entry for kind in sourced if (entry := program.entries.find(kind, name))]
    if found := sorted(own, key=_is_wordless) + sorted([*named, *imported], key=_is_wordless):
        return found[0]
    known = [entry.name for entry in rules.written if entry.reference_ and not _is_wordless(entry)]
    known += [each for kind in sourced for each in program.entries.names_like(kind, name)]
    raise RulewrightError(f'Nothing is called "{name}": {did_you_mean(name, known, "check its spelling")}')


def _is_wordless(entry: Entry) -> bool:
    return not any(field.is_wording for field in entry.kind_.stored.values())


def _event(program: Program) -> Phrase:
    event = next((each for each in program.rules.events if each.shape == _SHAPE), None)
    if event is None:
        title = program.rules.main.title
        raise RulewrightError(f"{title} has no way to stage an entry. Write an example, and run `rulewright test`.")
    return event


def try_out(program: Program, entry: Entry, seed: int = 1) -> list[str]:
    """What happened, line by line."""
    event, (fewest, most) = _event(program), program.rules.players
    g = new_machine(program, max(fewest, min(_SEATS, most)), Chance(seed))
    g.stand_in = _willing_answer
    try:
        with suppress(GameOver, Finish):
            events.announce(g, event, (entry,))
    except Exception as error:
        raise program.failure(error) from None
    told, is_hushed = [], False
    for manner, text in g.log:
        if text in (_SETTING_UP, _READY):
            is_hushed = text == _SETTING_UP
        elif not is_hushed:
            told.append(("Reminder: " if manner == "remind" else "") + text.replace("~", entry.name))
    return told


def _willing_answer(g: Machine, pending: Pending) -> Any:
    """Whatever is offered is taken up, so that there is something to see."""
    answer = True if pending.default is True else unaided(g, pending)
    if answer is None and pending.values and pending.default is not None:
        answer = pending.values[0]
    if answer is not None and pending.form != "dice":
        label = dict(zip(map(id, pending.values), pending.labels, strict=True)).get(id(answer)) or as_text(answer)
        who = f" ({pending.who.name})" if pending.who and pending.who.name not in pending.prompt else ""
        g.log.append(LogLine("answer", f"{pending.prompt}{who} → {label or 'none'}"))
    return answer
