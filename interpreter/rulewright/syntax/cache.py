"""Keeps parsed files, so that checking a small pack does not parse its whole base again."""

import contextlib
import hashlib
import io
import pickle
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from rulewright.support import caching
from rulewright.support.folders import installed_folder
from rulewright.support.problems import Place
from rulewright.syntax.declarations import Action, Example, Field, File, Formula, Pattern, Rule, Show, Trigger, Verb
from rulewright.syntax.expressions import PACKED, UNPARSED, Node

_BODIES: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((Action, Example, Trigger, Verb), ("steps",)),
    Field: ("lines",),
    Formula: ("value", "steps"),
    Rule: ("steps", "condition"),
    Show: ("value",),
}


@cache
def _parser_version() -> bytes:
    here = Path(__file__).parent
    sources = [installed_folder("grammar") / "rules.lark", *here.glob("*.py"), *here.parent.glob("support/*.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).digest()


class _Pickler(pickle.Pickler):
    """Stores each body of code and each field's value apart, since few of a base's are looked at."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is Place:
            return tuple.__new__, (Place, tuple(value))  # Place's own __new__ is Python, and slower.
        names = _BODIES.get(type(value), ())
        if not names or UNPARSED in vars(value):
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


for _class, _names in (*_BODIES.items(), (Pattern, ("members",))):
    for _name in _names:
        setattr(_class, _name, _Packed(_name))


# Nodes never change, so a program that loads rules again and again can share them.
@lru_cache(maxsize=512)
def parse_cached(name: str, text: str, in_outline: bool = False) -> File:
    return _kept(f"{'outlined' if in_outline else 'parsed'} {name}", name, text, in_outline)


@lru_cache(maxsize=8192)
def parse_part(name: str, line: int, text: str) -> File:
    """One declaration of a file that was parsed in outline."""
    return _kept(f"parsed {name} {text.partition(chr(10))[0]}", name, "\n" * (line - 1) + text, False)


def _kept(slot: str, name: str, text: str, in_outline: bool) -> File:
    made_from = _parser_version() + text.encode(errors="surrogatepass")
    if stored := caching.recall(slot, made_from):
        kept: File = pickle.loads(stored)
        return kept

    from rulewright.syntax.parser import parse_file

    file = parse_file(name, text, in_outline)
    with contextlib.suppress(RecursionError):
        packed = io.BytesIO()
        _Pickler(packed, pickle.HIGHEST_PROTOCOL).dump(file)
        caching.keep(slot, made_from, packed.getvalue())
    return file
