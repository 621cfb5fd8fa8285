"""The referee at a terminal."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterable
from itertools import filterfalse, groupby, islice
from typing import Any

from rulewright.commands import board_drawing, prompts
from rulewright.commands.common import say
from rulewright.model.values import Entry, Thing, as_text
from rulewright.runtime import views
from rulewright.runtime.asking import Pending, stand_in_answer
from rulewright.runtime.game import clone_machine
from rulewright.runtime.machine import PAUSED, LogLine
from rulewright.runtime.questions import AnswerError, Question
from rulewright.saves.save_file import SaveError
from rulewright.saves.session import Session
from rulewright.support.english import counted, fold
from rulewright.support.errors import RulewrightError

_HELP = """\
Answer with an option's number, or any part of its name. At any question you can also type:
  /undo [N]           take back the last answer, or the last N
  /log [N]            what has happened in the last N answers (20), or /log all
  /state              the game and its players
  /why                what is not on offer, and why
  /values [WORD]      the values that can be corrected
  /set VALUE to NEW   correct one, such as /set players[1].name to "Ada"
  /do STEP            take any step of the language by hand
  /eval EXPRESSION    work something out
  /back               leave a submenu
  /quit               stop; everything is already saved"""
_COMMANDS = ("undo", "log", "state", "why", "values", "set", "do", "eval", "back", "quit", "help")
_STYLES: dict[str, dict[str, Any]] = {
    "remind": {"fg": "yellow"},
    "roll": {"dim": True},
    "answer": {"dim": True},
}


class _Quit(Exception):
    pass


def _wrapped(line: str) -> str:
    """Broken between words, and not at the terminal's edge."""
    width = max(shutil.get_terminal_size().columns - 1, 30)
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    return textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


class Terminal:
    def __init__(self, session: Session, to_stderr: bool, quiet: bool) -> None:
        self.session = session
        self.to_stderr = to_stderr
        self.quiet = quiet
        self.keyboard = prompts.Keyboard(to_stderr)
        self._last_shown: list[str] = []

    def _say(self, text: str = "", **style: Any) -> None:
        if self.keyboard.is_terminal:
            text = "\n".join(map(_wrapped, text.split("\n")))
        if not self.quiet:
            say(text, err=self.to_stderr, **style)

    def _narrate(self, lines: Iterable[LogLine], with_answers: bool = False) -> None:
        for manner, text in lines:
            if with_answers or manner != "answer":
                prefix = {"remind": "Remember: ", "answer": "> "}.get(manner, "")
                self._say(prefix + text, **_STYLES.get(manner, {}))

    def open(self, resumed: bool, people: bool) -> None:
        session = self.session
        self._say(session.program.rules.main.title, bold=True)
        if people:
            self._say(f"Saving to {session.file.path}. Type /help for undo, corrections and more.", dim=True)
        earlier = session.log(last=3 if resumed else None)
        self._try_upgrade()
        if self.session.planned:
            say(
                "The action under way will finish under the old rules, and then the game moves to the new.",
                err=True,
            )
        said = session.resume() if resumed and people else []
        self._narrate(said or earlier, with_answers=resumed and not said)

    def _try_upgrade(self) -> None:
        if (notes := self.session.upgrade()) is not None:
            for line in [
                "The game has moved to the new rules.",
                *(notes or ["Nothing in them has changed."]),
            ]:
                say(line, err=True)

    def close(self) -> None:
        g, path = self.session.machine, self.session.file.path
        self.session.file.close()
        if self.session.planned:
            say("The game has not moved to the new rules yet. Give --upgrade again next time.", err=True)
        if g.over:
            self._say(f"The game is over{f', won by {as_text(g.winners)}' if g.winners else ''}.", bold=True)
        else:
            self._say(f'Saved after {counted(g.answers, "answer")}. To go on: rulewright play "{path}"')

    def run_automatically(self, strategy: Entry | None, steps: int) -> None:
        session = self.session
        for _ in range(steps):
            g = session.machine
            if g.pending is None:
                return
            try:
                reply = stand_in_answer(g, g.pending, strategy)
            except Exception as error:
                raise session.program.failure(error) from None
            self._narrate(session.reply(reply), with_answers=True)
            self._try_upgrade()

    def run(self, steps: int | None) -> None:
        session = self.session
        stop_at = None if steps is None else session.machine.answers + steps
        while session.machine.answers != stop_at:
            try:
                if (question := session.question) is None:
                    self._after_the_end()
                    continue
                if self._ask(question) and session.machine.adjourned:
                    return
                self._try_upgrade()
            except (_Quit, EOFError, KeyboardInterrupt):
                return
            except SaveError:
                raise
            except RulewrightError as error:
                self._say(str(error), fg="red")
                self._say("That has been taken back. Choose again, correct a value, or mend the rules and --upgrade.")
                if session.question is None:
                    raise

    def _after_the_end(self) -> None:
        if not self.keyboard.is_terminal:
            raise _Quit
        self._say("That ends the game. Press Enter to leave, or type /undo.")
        if not self._command(self.keyboard.read(self._completions)):
            raise _Quit

    def _ask(self, question: Question) -> bool:
        """Ask until there is an answer (True), or a command has changed the game (False)."""
        session, pending = self.session, self.session.machine.pending
        assert pending is not None
        self._show(pending)
        menu = prompts.menu_of(question, pending) if question.kind in ("one", "several") else {}
        who = pending.who or next((each for each in session.machine.state.players if each.seat == question.seat), None)
        heading = (f"{who.name}: " if who and who.name not in question.prompt else "") + question.prompt
        self._put(heading + prompts.hint_for(question, pending), menu)
        while True:
            typed = self.keyboard.read(lambda text, menu=menu: self._completions(text, menu, pending))  # type: ignore[misc]
            is_bare_command = question.kind != "text" and typed.partition(" ")[0] in (
                "undo",
                "quit",
                "help",
                "back",
            )
            is_path = (
                pending.is_deck
                and typed.count("/") + typed.count(".") > 1
                and " " not in typed.partition("/")[2].partition("/")[0]
            )
            if (typed.startswith("/") and not is_path) or (is_bare_command and fold(typed) not in map(fold, menu)):
                if self._command(typed):
                    return False
                continue
            try:
                answer = self._answer(typed, question, pending, menu)
                if isinstance(answer, dict):
                    menu = answer
                    self._put("Which? (/back for the whole list)", menu)
                    continue
                self._narrate(session.answer(answer))
            except AnswerError as error:
                self._say(str(error), fg="red")
            else:
                return True

    def _put(self, heading: str, menu: prompts.Menu) -> None:
        self._say()
        self._say(heading, bold=True)
        for line in prompts.menu_lines(menu) if menu else ():
            self._say(line)

    def _answer(self, typed: str, question: Question, pending: Pending, menu: prompts.Menu) -> Any:
        default = prompts.default_of(pending)
        if not typed and default is not None:
            return default
        if question.kind == "one":
            return prompts.pick(menu, typed)
        if question.kind == "several":
            return prompts.pick_several(menu, typed)
        if pending.is_deck:
            try:
                return prompts.decklist_in(typed)
            except RulewrightError as error:
                raise AnswerError(str(error)) from None
        return typed

    def _guarded(self, view: Any, *arguments: Any) -> Any:
        try:
            return view(self.session.machine, *arguments)
        except Exception as error:
            raise self.session.program.failure(error) from None

    def _lines(self, shown: list[views.Shown], viewer: Thing | None = None) -> list[str]:
        lines = []
        on_board = list(filter(board_drawing.is_on_a_board, shown))
        if on_board:
            lines += board_drawing.draw(self.session.program, on_board)
        for group, members in groupby(filterfalse(board_drawing.is_on_a_board, shown), key=lambda each: each.group):
            texts = [(each.label, views.text_for(each.value, viewer)) for each in members]
            if group:
                lines.append(f"{group}: {', '.join(f'{label} {text}'.strip() for label, text in texts)}")
            else:
                lines += [f"{label}: {text}" if label else text for label, text in texts]
        return lines

    def _show(self, pending: Pending) -> None:
        """What the phase shows, whenever it has changed. Rules with no `show` lines show all their state."""
        if pending.phase is None and not any(
            isinstance(value, Entry) and value.kind_.name in ("space", "border") for value in pending.values
        ):
            return
        if any(phase.shows for phase in self.session.program.rules.phases.values()):
            lines = self._lines(self._guarded(views.shown_now))
        else:
            lines = self._state(compact=True)
        if lines != self._last_shown and lines:
            self._say()
            for line in lines:
                self._say(f"  {line}", fg="cyan")
        self._last_shown = lines

    def _state(self, compact: bool = False) -> list[str]:
        state, lines = self.session.machine.state, []
        for thing in (state, *state.players):
            own = self._lines(self._guarded(views.shown, thing))
            title = "" if thing is state else f"{thing.name}:"
            if compact:
                lines += [f"{title} {', '.join(each.replace(': ', ' ', 1) for each in own)}".strip()] if own else []
                continue
            lines += [title or "The game:", *(f"  {each}" for each in own)]
            for field in thing.kind_.holding:
                held = None if field.formula else getattr(thing, field.name)
                if isinstance(held, Thing) and held.kind_.has_note("with a sheet"):
                    lines += [f"    {each}" for each in self._lines(self._guarded(views.shown, held))]
        return lines

    def _completions(self, text: str, menu: prompts.Menu | None = None, pending: Pending | None = None) -> list[str]:
        wanted = fold(text)
        if text.startswith("/set ") and " to " not in text:
            paths = (path for path, _ in views.correctable(self.session.machine) if wanted[5:] in path)
            return [f"/set {path} to " for path in islice(paths, 30)]
        if text.startswith("/"):
            return [f"/{name}" for name in _COMMANDS if name.startswith(text[1:])]
        names = list(menu or ())
        if pending and pending.names and not pending.is_deck and len(text) > 2:
            names = self.session.program.context.entries.names_like(pending.names, text)
        return [name for name in names if wanted in fold(name)][:30] if wanted and not text.isdecimal() else []

    def _command(self, typed: str) -> bool:
        """Carry out a command, and say whether the question must be put afresh."""
        session = self.session
        name, _, rest = typed.removeprefix("/").partition(" ")
        count = int(rest) if rest.isdecimal() and len(rest) < 10 else None
        try:
            match name.lower():
                case "quit" | "exit" | "q":
                    raise _Quit
                case "undo":
                    taken = session.undo(1 if count is None else count)
                    self._say(f"Took back {counted(taken, 'answer')}." if taken else "There is nothing to take back.")
                    return True
                case "set" | "do":
                    self._narrate(session.correct(f"set {rest}" if name == "set" else rest))
                    return True
                case "back":
                    return True
                case "log":
                    self._narrate(session.log(None if rest == "all" else count or 20), with_answers=True)
                case "state":
                    self._say("\n".join(self._state()))
                case "why":
                    refused = [
                        f"{label}: {why}" for label, why in self._guarded(views.refusals) if fold(rest) in fold(label)
                    ]
                    self._say("\n".join(refused) or "The rules give no reasons here.")
                case "values":
                    values = [
                        f"{path} = {as_text(value)}"
                        for path, value in views.correctable(session.machine)
                        if rest in path
                    ]
                    more = (
                        [f"... and {len(values) - 60} more; narrow them with /values WORD"] if len(values) > 60 else []
                    )
                    self._say("\n".join(values[:60] + more) or "No value has that in its name.")
                case "eval":
                    self._say(self._evaluated(rest))
                case "":
                    pass
                case _:
                    self._say(_HELP)
        except SaveError:
            raise
        except RulewrightError as error:
            self._say(str(error), fg="red")
            return name in ("set", "do")
        return False

    def _evaluated(self, text: str) -> str:
        from rulewright.checker.typed_in import expression

        program = self.session.program
        function = program.code[expression(program.context, text)]
        # On a clone, so that asking cannot change the game or its dice.
        value = self._guarded(lambda g: function(clone_machine(g)))
        return "That asks a question, so it has no value yet." if value is PAUSED else as_text(value)
