"""What can be typed after a slash, at any question."""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from rulewright.model.values import as_text
from rulewright.runtime.game import clone_machine
from rulewright.runtime.machine import PAUSED, LogLine
from rulewright.saves.format import retold
from rulewright.saves.moves import Moves
from rulewright.saves.session import Session
from rulewright.support.english import counted, fold
from rulewright.support.errors import RulewrightError
from rulewright.terminal import by_hand, state
from rulewright.views import screen
from rulewright.views.refusals import refusals
from rulewright.views.sight import Sight

_HELP = """\
Answer with an option's number, or any part of its name. At any question you can also type:
  /answer [N or NAME] go back to a spell or an attack that was passed over, and answer it
  /card NAME[, DEED]  a card's text, and what can be done to it, such as /card goblin, destroy
  /life NAME +N       change a life total by the rules
  /undo [N]           take back the last answer, or the last N
  /redo               put back what was taken back
  /log [N]            what has happened in the last N answers (20), or /log all
  /state              the game and its players
  /why                what is not on offer, and why
  /notes [NAME]       the game master's notes; the players should look away
  /show HANDOUT       show a handout to everyone
  /values [WORD]      the values that can be corrected
  /set VALUE to NEW   correct one, such as /set players[1].name to "Ada"
  /do STEP            take any step of the language by hand
  /eval EXPRESSION    work something out
  /back               leave a submenu
  /quit               stop; everything is already saved"""
NAMES = (*re.findall(r"(?m)^  /(\w+)", _HELP), "help")
# These need no slash, unless the question is for text.
BARE = ("undo", "redo", "quit", "help", "back")
# After these, the question is put afresh.
MOVING = ("undo", "redo", "answer", "card", "life", "set", "do", "show", "back")
_MOST_VALUES = 60
MOST_COMPLETIONS = 30


class Quit(Exception):
    pass


class Command(NamedTuple):
    name: str
    rest: str

    @classmethod
    def read(cls, typed: str) -> Command:
        name, _, rest = typed.removeprefix("/").partition(" ")
        return cls(name.lower(), rest.strip())

    def count(self, usual: int) -> int:
        if self.rest and not (self.rest.isdecimal() and len(self.rest) < 10):
            raise RulewrightError(f"/{self.name} takes a number of answers, as in /{self.name} 3.")
        return int(self.rest) if self.rest else usual

    def carry_out(self, moves: Moves) -> str | list[LogLine]:
        """Gives text to print, or lines of the log."""
        session = moves.session
        g, rest = session.machine, self.rest
        match self.name:
            case "quit" | "exit" | "q":
                raise Quit
            case "undo":
                taken = moves.undo(self.count(1))
                lines = [f"Took back {counted(len(taken), 'answer')}.", *(f"  {words}" for words in taken)]
                return "\n".join(lines) if taken else "There is nothing to take back."
            case "redo":
                return moves.redo()[1]
            case "answer":
                return by_hand.answered(moves, rest)
            case "card":
                return by_hand.card(session, rest)
            case "life":
                return by_hand.life(session, rest)
            case "set" | "do":
                said = session.correct(f"set {rest}" if self.name == "set" else rest)
                return [line for line in said if line.manner != "answer"]
            case "show":
                with session.running_rules():
                    note = screen.handout_called(g, rest)
                if note.step:
                    session.correct(note.step, retold(f"{note.name} is handed out."))
                return f"{note.name}: {note.prose}"
            case "back" | "":
                return []
            case "log":
                return session.log(None if rest == "all" else self.count(20))
            case "help":
                return _HELP
        with session.running_rules():
            match self.name:
                case "state":
                    return "\n".join(state.in_full(g))
                case "why":
                    refused = [f"{label}: {why}" for label, why in refusals(g) if fold(rest) in fold(label)]
                    return "\n".join(refused) or "The rules give no reasons here."
                case "notes":
                    notes = [note for note in screen.behind_the_screen(g) if fold(rest) in fold(note.name)]
                    return "\n\n".join(map(_told, notes)) or "There are no such notes."
                case "values":
                    return _values(session, rest)
                case "eval":
                    return _evaluated(session, rest)
        return f"There is no command /{self.name}.\n{_HELP}"


def completions(session: Session, text: str) -> list[str]:
    if text.startswith("/set ") and " to " not in text:
        paths = (path for path, _ in Sight(session.machine, None).values() if fold(text)[5:] in path)
        return [f"/set {path} to " for path in islice(paths, MOST_COMPLETIONS)]
    return [f"/{name}" for name in NAMES if name.startswith(text[1:])]


def _told(note: screen.Note) -> str:
    lines = [note.prose, *(f"{label}: {text}" for label, text in note.secrets), note.step and f"/show {note.name}"]
    return "\n".join(filter(None, [note.name, *lines])).replace("\n", "\n  ")


def _values(session: Session, word: str) -> str:
    sight = Sight(session.machine, None)
    values = [f"{path} = {sight.text(value)}" for path, value in sight.values() if word in path]
    if len(values) > _MOST_VALUES:
        values[_MOST_VALUES:] = [f"... and {len(values) - _MOST_VALUES} more; narrow them with /values WORD"]
    return "\n".join(values) or "No value has that in its name."


def _evaluated(session: Session, text: str) -> str:
    from rulewright.checker.snippets import expression

    program = session.program
    # On a clone, so that asking cannot change the game or its dice.
    value = program.code[expression(program.context, text)](clone_machine(session.machine))
    return "That asks a question, so it has no value yet." if value is PAUSED else as_text(value)
