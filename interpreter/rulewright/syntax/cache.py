"""Keeps parsed files, so that checking a small pack does not parse its whole base again."""

import contextlib
import hashlib
import io
import pickle
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

from rulewright.support.errors import RulewrightError
from rulewright.support.files import write_whole
from rulewright.support.folders import cache_folder
from rulewright.syntax.declarations import Action, Example, File, Formula, Rule, Show, Trigger, Verb
from rulewright.syntax.expressions import PACKED, Node

_BODIES: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((Action, Example, Trigger, Verb), ("steps",)),
    Formula: ("value", "steps"),
    Rule: ("steps", "condition"),
    Show: ("value",),
}


@cache
def _parser_version() -> bytes:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    grammar = resources.files("rulewright.grammar").joinpath("rules.lark").read_bytes()
    return hashlib.sha256(b"".join([grammar, *sources])).digest()


class _Pickler(pickle.Pickler):
    """Stores each body of code apart, since a base's are seldom looked at and are most of its size."""

    def reducer_override(self, value: Any) -> Any:
        names = _BODIES.get(type(value), ())
        if not names:
            return NotImplemented
        fields = value.fields()
        kept = {name: each for name, each in fields.items() if name not in names}
        packed = pickle.dumps((list(fields), [fields[name] for name in names], names), pickle.HIGHEST_PROTOCOL)
        return object.__new__, (type(value),), {**kept, PACKED: packed}


class _Packed:
    """Stands in the class for a field that one of its nodes has not unpacked yet."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, node: Node | None, owner: type) -> Any:
        return self if node is None else node.fields()[self.name]


for _class, _names in _BODIES.items():
    for _name in _names:
        setattr(_class, _name, _Packed(_name))


# Nodes never change, so a program that loads rules again and again can share them.
@lru_cache(maxsize=512)
def parse_cached(name: str, text: str) -> File:
    # One slot for each file name, so that the cache does not grow with every edit.
    slot = cache_folder() / "parsed" / hashlib.sha256(name.encode(errors="replace")).hexdigest()[:24]
    stamp = hashlib.sha256(_parser_version() + text.encode(errors="replace")).digest()
    return _stored(slot, stamp) or _parsed_and_stored(name, text, slot, stamp)


def _stored(slot: Path, stamp: bytes) -> File | None:
    with contextlib.suppress(OSError, pickle.UnpicklingError, EOFError):
        stored = slot.read_bytes()
        if stored.startswith(stamp):
            file: File = pickle.loads(stored[len(stamp) :])
            return file
    return None


def _parsed_and_stored(name: str, text: str, slot: Path, stamp: bytes) -> File:
    from rulewright.syntax.parser import parse_file

    file = parse_file(name, text)
    # A cache that cannot be written only makes the next run slower.
    with contextlib.suppress(OSError, RulewrightError, RecursionError):
        slot.parent.mkdir(parents=True, exist_ok=True)
        stored = io.BytesIO()
        _Pickler(stored, pickle.HIGHEST_PROTOCOL).dump(file)
        write_whole(slot, stamp + stored.getvalue())
    return file
