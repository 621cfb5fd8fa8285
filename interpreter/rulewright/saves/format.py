"""The save format. Every later release must read all of this, so a change to it needs a new number."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from rulewright.saves.errors import SaveError
from rulewright.saves.shapes import Maybe, Named, Tagged
from rulewright.syntax.dice import NOTATION

FORMAT = 1
APPLICATION = int.from_bytes(b"RuWr", "big")
# Of any one part, unpacked. The largest bundled rules come to less than 1 MB.
MOST_BYTES = 64_000_000
_JOURNAL_COLUMNS = (
    "kind text not null, value text not null, chance text not null, log text not null, retold text not null"
)
TABLES = {
    "about": "key text primary key, value text not null",
    "rules": "id integer primary key, content blob not null",
    "lookups": "rules integer, asked text, reply blob not null, primary key (rules, asked)",
    "journal": f"number integer primary key, {_JOURNAL_COLUMNS}",
    "checkpoints": "number integer primary key, rules integer not null, state blob not null",
    "undone": f"number integer not null, {_JOURNAL_COLUMNS}",
}


class Line(NamedTuple):
    """One line of the journal. `retold` has other words for the first thing said, for all but one seat."""

    number: int
    kind: str
    value: Any
    chance: list[Any]
    log: list[list[str]]
    retold: dict[str, Any] | None = None


class Checkpoint(NamedTuple):
    """The state after the journal line of the same number."""

    number: int
    rules: int
    state: dict[str, Any]


def refuse_if_newer(name: object, version: int) -> None:
    if version > FORMAT:
        raise SaveError(
            f"{name} is in save format {version}, and this Rulewright reads up to {FORMAT}. Install a newer one."
        )


COUNT = range(2**53)
ABOUT = {"title": str, "seed": int, "players": COUNT, "revision": COUNT, "own dice": bool}
_PACK = {"name": str, "bundled": bool, "files": Named(str), "attachments": Named(str), "bases": [COUNT]}
RULES = {
    "release": str,
    "language": COUNT,
    "sources": {"packs": [_PACK], "main": COUNT, "extras": [COUNT]},
    "settings": Named(str),
    "kept settings": Named(str),
}
ASKED = (str, str)
LINE = {
    "number": COUNT,
    "kind": {"start", "answer", "correction", "resume", "upgrade"},
    "value": Tagged(),
    "chance": [(str, Tagged())],
    "log": [(str, str)],
    "retold": Maybe({"text": str, "except for seat": Maybe(int)}),
}

VALUE = Tagged()
VALUE.forms.update(
    {
        "thing": COUNT,
        "entry": (str, str),
        "choice": (VALUE, [VALUE]),
        "reading": (str, str),
        # Of a text with a name that an open kind does not list: whether that was taken as a name.
        "open reading": (str, str, bool),
        "record": (str, dict),
        "listing": (str, Named(VALUE)),
        "part": (VALUE, str),
        "wording": (str, [str], str),
        "fraction": re.compile(r"-?[0-9]+(/[1-9][0-9]*)?"),
        "tally": [(VALUE, VALUE)],
        "zone": (VALUE, str),
        "dice": ([(COUNT, COUNT, VALUE)], VALUE),
        # Dice that explode, or of which some are kept: each term as it is written, and its factor.
        "rolls": ([(re.compile(NOTATION), VALUE)], VALUE),
        "row": (str, Named(VALUE)),
        "table": str,
    }
)
_EFFECT = {"of": str, "on": VALUE, "given": VALUE, "how": str, "amount": VALUE, "group": str, "period": str}
STATE = {
    "things": [{"kind?": str, "copy of?": VALUE, "fields": Named(VALUE), "zones?": Named([{"thing": COUNT}])}],
    "parents": Named(str),
    "running": [{"at": str, "phases?": Named(Maybe(str)), "in?": str, "values?": Named(VALUE)}],
    "effects": [_EFFECT],
    "uses": [{"of": str, "by": [VALUE], "times": COUNT, "period": str}],
    "answers": COUNT,
    "seats": COUNT,
    "reason": str,
    "adjourned": bool,
    "mersenne twister?": re.compile(r"[A-Za-z0-9+/]{3334}=="),
}
