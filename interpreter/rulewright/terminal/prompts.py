"""Puts a question on the screen, and turns what is typed into an answer."""

from __future__ import annotations

import contextlib
import io
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs

from rulewright.model.values import Thing
from rulewright.runtime.asking import AnswerError, Pending, allows
from rulewright.runtime.phases import ACTOR
from rulewright.runtime.questions import Option, Question, journal_form
from rulewright.support.english import fold
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes
from rulewright.support.printable import printable
from rulewright.support.spreadsheets import file_and_sheet, text_of

# With more options than this, actions are offered in groups.
_MOST_AT_ONCE = 12
Menu = dict[str, "Option | Menu"]


class Keyboard:
    """Completion and history at a terminal; plain lines from a pipe."""

    def __init__(self, to_stderr: bool) -> None:
        self.stream = sys.stderr if to_stderr else sys.stdout
        self.is_terminal = sys.stdin.isatty() and self.stream.isatty()
        if isinstance(sys.stdin, io.TextIOWrapper) and not self.is_terminal:
            # A byte that is not text spoils one answer, and not the whole sitting.
            with contextlib.suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(errors="replace", newline=None)

    @cached_property
    def _session(self) -> Any:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.output import create_output

        return PromptSession(output=create_output(self.stream), reserve_space_for_menu=4)

    def read(self, complete: Callable[[str], Iterable[str]]) -> str:
        """Raises EOFError when there is no more input."""
        if not self.is_terminal:
            line = sys.stdin.readline()
            if not line:
                raise EOFError
            print(f"> {printable(line.strip())}", file=self.stream)
            return line.strip()
        from prompt_toolkit.completion import Completer, Completion

        class Suggestions(Completer):
            def get_completions(self, document: Any, complete_event: Any) -> Iterable[Completion]:
                return (Completion(each, -len(document.text)) for each in complete(document.text))

        return str(self._session.prompt("> ", completer=Suggestions())).strip()


def with_main_as_default(pending: Pending, places: Sequence[str]) -> Pending:
    """Enter takes the table's main action, or the only one that there is."""
    main = [value for value, place in zip(pending.values, places, strict=False) if place == "main"]
    main = [value for value in main if value[ACTOR] is None] or main
    return attrs.evolve(pending, default=main[0]) if len(main) == 1 else pending


def menu_of(question: Question, pending: Pending, places: Sequence[str] = ()) -> Menu:
    """The options by label. A long list of actions is folded: by who acts, and then by action.

    Given each option's place in the menu, the main ones come first and the rare ones are folded away.
    """
    if pending.phase is None:
        return _listed((option.label, option) for option in question.options)
    several_seats = len({option.seat for option in question.options} - {None}) > 1
    rows = [
        (raw[ACTOR].name if several_seats and raw[ACTOR] else "", raw[0].name, option)
        for option, raw in zip(question.options, pending.values, strict=True)
    ]
    if {*places} - {"usual"}:
        is_led = any(place == "main" and not who for place, (who, _, _) in zip(places, rows, strict=True))
        ranks = [
            2 if p == "more" or (p == "main" and r[0] and is_led) else p != "main"
            for p, r in zip(places, rows, strict=True)
        ]
        rest = _folded([row for rank, row in zip(ranks, rows, strict=True) if rank == 2])
        shown = [row for wanted in (0, 1) for rank, row in zip(ranks, rows, strict=True) if rank == wanted]
        return _folded(shown) | ({"Other things to do...": rest} if rest else {})
    return _folded(rows)


def _folded(rows: list[tuple[str, str, Option]]) -> Menu:
    if len(rows) <= _MOST_AT_ONCE:
        return _listed((f"{who}: {option.label}" if who else option.label, option) for who, _, option in rows)
    menu: Menu = {}
    for who in dict.fromkeys(who for who, _, _ in rows):
        own = _by_action([(action, option) for other, action, option in rows if other == who])
        menu |= {f"{who}...": own} if who else own
    return menu


def _by_action(rows: list[tuple[str, Option]]) -> Menu:
    menu: Menu = {}
    for action in dict.fromkeys(action for action, _ in rows):
        group = _listed((option.label, option) for other, option in rows if other == action)
        menu |= {f"{action}...": group} if len(group) > 2 and len(rows) > _MOST_AT_ONCE else group
    return menu


def _listed(pairs: Iterable[tuple[str, Option]]) -> Menu:
    menu: Menu = {}
    for label, option in pairs:
        menu[label if label not in menu else f"{label} ({len(menu) + 1})"] = option
    return menu


def menu_lines(menu: Menu) -> list[str]:
    """Numbered, and in columns when there are many."""
    cells = [f"{number:>3}. {label}" for number, label in enumerate(menu, 1)]
    width = max(map(len, cells), default=0) + 2
    columns = max(1, min(shutil.get_terminal_size().columns // width, -(-len(cells) // _MOST_AT_ONCE)))
    height = -(-len(cells) // columns)
    return ["".join(cell.ljust(width) for cell in cells[row::height]).rstrip() for row in range(height)]


def pick(menu: Menu, typed: str) -> Option | Menu:
    """By number, by name, or by any part of a name that only one has."""
    labels = list(menu)
    if typed.isdecimal() and len(typed) < 9 and 1 <= int(typed) <= len(labels):
        return menu[labels[int(typed) - 1]]
    wanted = fold(typed)
    tests: list[Callable[[str], bool]] = [
        lambda label: wanted in (fold(label).removesuffix("..."), fold(getattr(menu[label], "key", ""))),
        lambda label: fold(label).startswith(wanted),
        lambda label: wanted in fold(label),
    ]
    for test in tests if wanted else ():
        found = list(filter(test, labels))
        if len(found) == 1:
            return menu[found[0]]
        if found:
            raise AnswerError(f"That could be {' or '.join(found[:4])}. Type its number.")
    if isinstance(rest := menu.get("Other things to do..."), dict) and wanted and not typed.isdecimal():
        return pick(rest, typed)
    raise AnswerError(f"Type a number from 1 to {len(labels)}, or part of an option. Type help for more.")


def pick_several(menu: Menu, typed: str) -> list[Option | Menu]:
    if fold(typed) in ("", "none", "all"):
        return list(menu.values()) if fold(typed) == "all" else []
    parts = re.split(r"[\s,]+", typed) if re.fullmatch(r"[\d\s,]+", typed) else typed.split(",")
    return [pick(menu, part.strip()) for part in parts if part.strip()]


def default_of(pending: Pending) -> Any:
    """What Enter alone answers, in a form that `answer` takes, or None."""
    if allows(pending, pending.default):
        return journal_form(pending, pending.default)
    return journal_form(pending, pending.values[0]) if pending.form == "one" and len(pending.values) == 1 else None


def _hint_for(question: Question, pending: Pending) -> str:
    low, high, default = question.minimum, question.maximum, default_of(pending)
    hints = []
    if question.kind == "several":
        hints.append(
            f"choose {low if low == high else f'{low} to {high}'}, with commas between"
            + ("; or all" if high == len(question.options) else "")
        )
    elif low is not None and high is not None:
        hints.append(f"{low} to {high}")
    elif pending.is_deck:
        hints.append("give the name of a decklist's file")
    if default is not None:
        shown = ", ".join(default) if isinstance(default, list) else str(default)
        label = next((option.label for option in question.options if option.key == shown), shown)
        hints.append(f"Enter for {label or pending.decline or 'none'}")
    elif pending.decline and question.kind == "text":
        hints.append(f"Enter for {pending.decline}")
    elif pending.is_deck:
        hints.append("Enter for none")
    return f" ({'; '.join(hints)})" if hints else ""


def heading_for(question: Question, pending: Pending, players: Iterable[Thing]) -> str:
    who = pending.who or next((each for each in players if each.seat == question.seat), None)
    named = f"{who.name}: " if who and who.name not in question.prompt else ""
    return named + question.prompt + _hint_for(question, pending)


def answer_in(typed: str, pending: Pending, menu: Menu) -> Any:
    """An answer that the game takes, or a submenu to choose from."""
    if not typed and (default := default_of(pending)) is not None:
        return default
    if pending.form == "one":
        return pick(menu, typed)
    if pending.form == "several":
        return pick_several(menu, typed)
    return _decklist_in(typed) if pending.is_deck and typed else typed


def _decklist_in(typed: str) -> str:
    name, sheet = file_and_sheet(typed.strip("\"'"))
    try:
        # Dragging a file to a terminal on macOS puts a backslash before each space.
        paths = [Path(each).expanduser() for each in (name, re.sub(r"\\(.)", r"\1", name))]
        path = next((each for each in paths if each.is_file()), None)
        if path is None:
            raise AnswerError(f"There is no file called {name}. Give a decklist's file, or press Enter for none.")
        return text_of(read_bytes(path), f"{path}#{sheet}" if sheet else str(path))
    except RulewrightError as error:
        raise AnswerError(str(error)) from None
    except (OSError, RuntimeError, ValueError):
        raise AnswerError(f"{name} cannot be read as the name of a file.") from None
