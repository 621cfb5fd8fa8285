"""The save format. Every later release must read all of this, so a change to it needs a new number."""

import re
from typing import Annotated, Any, Literal, NamedTuple, NewType, NotRequired, TypedDict

from rulewright.saves.errors import SaveError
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


def retold(text: str, except_for: int | None = None) -> dict[str, Any]:
    """Other words for the log's first line about a move."""
    return {"text": text, "except for seat": except_for}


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
Count = Annotated[int, COUNT]
# Null, true or false, a whole number, text, or a list of these.
Plain = NewType("Plain", object)
# The same, or an object with just one of the keys of `Forms`.
Value = NewType("Value", object)

About = TypedDict("About", {"title": str, "seed": int, "players": Count, "revision": Count, "own dice": bool})
Asked = tuple[str, str]


class Pack(TypedDict):
    name: str
    bundled: bool
    files: dict[str, str]
    attachments: dict[str, str]
    bases: list[Count]


class Sources(TypedDict):
    packs: list[Pack]
    main: Count
    extras: list[Count]


Rules = TypedDict(
    "Rules",
    {
        "release": str,
        "language": Count,
        "sources": Sources,
        "settings": dict[str, str],
        "kept settings": dict[str, str],
    },
)
Retold = TypedDict("Retold", {"text": str, "except for seat": int | None})


class StoredLine(TypedDict):
    number: Count
    kind: Literal["start", "answer", "correction", "resume", "upgrade"]
    value: Plain
    chance: list[tuple[str, Plain]]
    log: list[tuple[str, str]]
    retold: Retold | None


Forms = TypedDict(
    "Forms",
    {
        "thing": Count,
        "entry": tuple[str, str],
        "choice": tuple[Value, list[Value]],
        "reading": tuple[str, str],
        # Of a text with a name that an open kind does not list: whether that was taken as a name.
        "open reading": tuple[str, str, bool],
        "record": tuple[str, dict[str, Any]],
        "listing": tuple[str, dict[str, Value]],
        "part": tuple[Value, str],
        "wording": tuple[str, list[str], str],
        "fraction": Annotated[str, re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")],
        "tally": list[tuple[Value, Value]],
        "zone": tuple[Value, str],
        "dice": tuple[list[tuple[Count, Count, Value]], Value],
        # Dice that explode, or of which some are kept: each term as it is written, and its factor.
        "rolls": tuple[list[tuple[Annotated[str, re.compile(NOTATION)], Value]], Value],
        "row": tuple[str, dict[str, Value]],
        "table": str,
    },
    total=False,
)


class Held(TypedDict):
    thing: Count


Thing = TypedDict(
    "Thing",
    {
        "kind": NotRequired[str],
        "copy of": NotRequired[Value],
        "fields": dict[str, Value],
        "zones": NotRequired[dict[str, list[Held]]],
    },
)
Running = TypedDict(
    "Running",
    {
        "at": str,
        "phases": NotRequired[dict[str, str | None]],
        "in": NotRequired[str],
        "values": NotRequired[dict[str, Value]],
    },
)


class Effect(TypedDict):
    of: str
    on: Value
    given: Value
    how: str
    amount: Value
    group: str
    period: str
    stage: NotRequired[Value]
    timestamp: NotRequired[Value]


class Use(TypedDict):
    of: str
    by: list[Value]
    times: Count
    period: str


State = TypedDict(
    "State",
    {
        "things": list[Thing],
        "parents": dict[str, str],
        "running": list[Running],
        "effects": list[Effect],
        "uses": list[Use],
        "answers": Count,
        "seats": Count,
        "reason": str,
        "adjourned": bool,
        "mersenne twister": NotRequired[Annotated[str, re.compile(r"[A-Za-z0-9+/]{3334}==")]],
    },
)
