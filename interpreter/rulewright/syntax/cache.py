"""Keeps parsed files, so that checking a small pack does not parse its whole base again."""

import contextlib
import hashlib
import io
import pickle
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from rulewright.support import caching
from rulewright.support.folders import installed_folder
from rulewright.support.problems import Place
from rulewright.syntax import declarations as d
from rulewright.syntax.declarations import File
from rulewright.syntax.expressions import PACKED, UNPARSED, Node
from rulewright.syntax.steps import Modify

_BODIES: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((d.Action, d.Example, d.Layer, d.Phase, d.Trigger, d.Verb), ("steps",)),
    d.Field: ("lines",),
    d.Formula: ("gives", "value", "steps"),
    Modify: ("amount", "binders", "condition"),
    d.Priority: ("tiers",),
    d.Rule: ("steps", "condition"),
    d.Show: ("value",),
}


@cache
def _parser_version() -> bytes:
    here = Path(__file__).parent
    sources = [installed_folder("grammar") / "rules.lark", *here.glob("*.py"), *here.parent.glob("support/*.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).digest()


def _pickled(value: object) -> bytes:
    packed = io.BytesIO()
    pickler = pickle.Pickler(packed, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = _REDUCERS
    pickler.dump(value)
    return packed.getvalue()


def _with_body_apart(node: Node) -> Any:
    """Few of a base's bodies of code and values of fields are looked at."""
    if UNPARSED in vars(node):
        return object.__new__, (type(node),), vars(node)
    fields, names = node.fields(), _BODIES[type(node)]
    kept = {name: each for name, each in fields.items() if name not in names}
    return object.__new__, (type(node),), {**kept, PACKED: _pickled({name: fields[name] for name in names})}


# Place's own __new__ is Python, and slower.
_REDUCERS = {Place: lambda place: (tuple.__new__, (Place, tuple(place))), **dict.fromkeys(_BODIES, _with_body_apart)}


class _Packed:
    """Stands in the class for a field that one of its nodes has not unpacked yet."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, node: Node | None, owner: type) -> Any:
        return self if node is None else node.fields()[self.name]


for _class, _names in (*_BODIES.items(), (d.Pattern, ("members",))):
    for _name in _names:
        setattr(_class, _name, _Packed(_name))


# Nodes never change, so a program that loads rules again and again can share them.
@lru_cache(maxsize=512)
def parse_cached(name: str, text: str, in_outline: bool = False) -> File:
    slot = f"{'outlined' if in_outline else 'parsed'} {name}"
    return _kept(slot, text, lambda: _parser().parse_file(name, text, in_outline))


@lru_cache(maxsize=8192)
def parse_part(name: str, line: int, text: str, is_steps: bool) -> File:
    """What was put off in a file that was parsed in outline."""
    return _kept(f"parsed {name} {line}", text, lambda: _parser().parse_part(name, line, text, is_steps))


def _parser() -> Any:
    """Lark is slow to import, and is not needed for what has been kept."""
    return import_module("rulewright.syntax.parser")


def _kept(slot: str, text: str, parse: Callable[[], File]) -> File:
    made_from = _parser_version() + text.encode(errors="surrogatepass")
    if stored := caching.recall(slot, made_from):
        kept: File = pickle.loads(stored)
        return kept
    file = parse()
    with contextlib.suppress(RecursionError):
        caching.keep(slot, made_from, _pickled(file))
    return file
