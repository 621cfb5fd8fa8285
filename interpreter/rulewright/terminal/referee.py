"""The referee at a terminal."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rulewright.model.values import Entry, as_text
from rulewright.runtime.asking import AnswerError, Pending, bot_answer
from rulewright.runtime.boards import is_place
from rulewright.runtime.machine import LogLine
from rulewright.runtime.phases import is_for_people, menu_of
from rulewright.runtime.questions import Question
from rulewright.saves.errors import NotSaved, SaveError
from rulewright.saves.moves import Moves
from rulewright.saves.planning import account_of_upgrade
from rulewright.saves.session import Session
from rulewright.support.english import counted, fold
from rulewright.support.errors import RulewrightError
from rulewright.terminal import by_hand, prompts, slash_commands, state
from rulewright.terminal.output import say
from rulewright.terminal.slash_commands import Command, Quit
from rulewright.views.shows import runs_on

_STYLES: dict[str, dict[str, Any]] = {
    "remind": {"fg": "yellow"},
    "roll": {"dim": True},
    "answer": {"dim": True},
}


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
        self.moves = Moves(session)
        self._last_shown: list[str] = []
        self._last_delay = ""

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
        said = session.resume() if resumed and people else []
        self._narrate(said or earlier, with_answers=resumed and not said)

    def _try_upgrade(self) -> None:
        if (notes := self.session.upgrade()) is not None:
            for line in account_of_upgrade(notes):
                say(line, err=True)
        if (delay := self.session.upgrade_delay) and delay != self._last_delay:
            say(delay, err=True)
        self._last_delay = delay

    def say_goodbye(self) -> None:
        g, path = self.session.machine, self.session.file.path
        if undone := self.session.upgrade_left_undone:
            say(undone, err=True)
        if g.over:
            self._say(f"The game is over{f', won by {as_text(g.winners)}' if g.winners else ''}.", bold=True)
        else:
            self._say(f'Saved after {counted(g.answers, "answer")}. To go on: rulewright play "{path}"')

    def run_automatically(self, strategy: Callable[[], Entry | None], steps: int) -> None:
        session = self.session
        for _ in range(steps):
            g = session.machine
            if g.pending is None:
                return
            with session.running_rules():
                reply = bot_answer(g, g.pending, strategy())
            self._narrate(session.reply(reply), with_answers=True)
            self._try_upgrade()

    def run(self, steps: int | None) -> None:
        session = self.session
        stop_at = None if steps is None else session.machine.answers + steps
        while session.machine.answers != stop_at:
            try:
                if (question := session.question) is None:
                    self._after_the_end()
                elif self._ask(question) and session.machine.adjourned:
                    self._try_upgrade()
                    return
                self._try_upgrade()
            except (Quit, EOFError, KeyboardInterrupt):
                return
            except SaveError as error:
                # A person can try again. The rest of a pipe's lines would go to the wrong questions.
                if not (isinstance(error, NotSaved) and self.keyboard.is_terminal):
                    raise
                self._say(str(error), fg="red")
            except RulewrightError as error:
                self._say(str(error), fg="red")
                self._say("That has been taken back. Choose again, correct a value, or mend the rules and --upgrade.")
                if session.question is None:
                    raise

    def _after_the_end(self) -> None:
        if not self.keyboard.is_terminal:
            raise Quit
        self._say("That ends the game. Press Enter to leave, or type /undo.")
        if not self._command(self.keyboard.read(partial(self._completions, {}, None))):
            raise Quit

    def _ask(self, question: Question) -> bool:
        """Ask until there is an answer (True), or a command has changed the game (False)."""
        session, pending = self.session, self.session.machine.pending
        assert pending is not None
        self._show(pending)
        try:
            with session.running_rules():
                pending, menu = self._menu(question, pending)
                heading = prompts.heading_for(question, pending, session.machine.state.players)
        except RulewrightError as error:
            # Asking again would fail again, without end.
            raise SaveError(str(error)) from None
        self._put(heading, menu)
        while True:
            typed = self.keyboard.read(partial(self._completions, menu, pending))
            if _is_a_command(typed, pending, menu):
                if self._command(typed):
                    return False
                continue
            try:
                answer = prompts.answer_in(typed, pending, menu)
                if isinstance(answer, dict):
                    menu = answer
                    self._put("Which? (/back for the whole list)", menu)
                    continue
                self._narrate(session.answer(answer))
                self._run_on()
            except AnswerError as error:
                self._say(str(error), fg="red")
            else:
                return True

    def _has_people(self) -> bool:
        """A script is asked everything, in the order that the rules give, unless they say otherwise."""
        with self.session.running_rules():
            return self.keyboard.is_terminal or runs_on(self.session.machine)

    def _menu(self, question: Question, pending: Pending) -> tuple[Pending, prompts.Menu]:
        """The question with the default that Enter takes, and its options."""
        g, places = self.session.machine, []
        if self._has_people():
            places = [menu_of(g, value) for value in pending.values if pending.phase]
            pending = prompts.with_main_as_default(pending.for_people(), places)
        elif pending.phase:
            places = ["more" if is_for_people(g, value) else "usual" for value in pending.values]
        return pending, prompts.menu_of(question, pending, places) if question.kind in ("one", "several") else {}

    def _run_on(self) -> None:
        if self._has_people():
            self._narrate(self.moves.settle())
            if listed := by_hand.openings_listed(self.moves):
                self._say(listed, fg="green")

    def _put(self, heading: str, menu: prompts.Menu) -> None:
        self._say()
        self._say(heading, bold=True)
        for line in prompts.menu_lines(menu) if menu else ():
            self._say(line)

    def _show(self, pending: Pending) -> None:
        """The table, whenever it has changed, where a phase waits or a place on a board is wanted."""
        if pending.phase is None and not any(map(is_place, pending.values)):
            return
        try:
            with self.session.running_rules():
                lines = state.at_a_glance(self.session.machine)
        except RulewrightError as error:
            # A `show` line that fails must not take the question and /undo with it.
            lines = str(error).split("\n")
        if lines != self._last_shown and lines:
            self._say()
            for line in lines:
                self._say(f"  {line}", fg="cyan")
        self._last_shown = lines

    def _completions(self, menu: prompts.Menu, pending: Pending | None, text: str) -> list[str]:
        if text.startswith("/"):
            return slash_commands.completions(self.session, text)
        wanted, names = fold(text), list(menu)
        if pending and pending.names and not pending.is_deck and len(text) > 2:
            names = self.session.program.entries.names_like(pending.names, text)
        found = [name for name in names if wanted in fold(name)] if wanted and not text.isdecimal() else []
        return found[: slash_commands.MOST_COMPLETIONS]

    def _command(self, typed: str) -> bool:
        """Carry out a command, and say whether the question must be put afresh."""
        command = Command.read(typed)
        try:
            reply = command.carry_out(self.moves)
        except SaveError:
            raise
        except RulewrightError as error:
            self._say(str(error), fg="red")
        else:
            if isinstance(reply, str):
                self._say(reply)
            else:
                self._narrate(reply, with_answers=command.name not in ("answer", "card", "life", "redo"))
            # Whoever has gone back to a question is left at it.
            if command.name == "undo" or (command.name in ("redo", "card", "life") and not isinstance(reply, str)):
                self._run_on()
        return command.name in slash_commands.MOVING


def _is_a_command(typed: str, pending: Pending, menu: prompts.Menu) -> bool:
    if typed.startswith("/"):
        # A decklist's file may be named from the root.
        return not pending.is_deck or not any(mark in Command.read(typed).name for mark in "/.")
    is_bare = pending.form != "text" and typed.partition(" ")[0] in slash_commands.BARE
    return is_bare and fold(typed) not in map(fold, menu)
