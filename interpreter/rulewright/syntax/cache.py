"""Keeps parsed files, so that checking a small pack does not parse its whole base again."""

import contextlib
import hashlib
import pickle
from functools import cache
from importlib import resources
from pathlib import Path

from rulewright.support.errors import RulewrightError
from rulewright.support.files import write_whole
from rulewright.support.folders import cache_folder
from rulewright.syntax.declarations import File


@cache
def _parser_version() -> bytes:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    grammar = resources.files("rulewright.grammar").joinpath("rules.lark").read_bytes()
    return hashlib.sha256(b"".join([grammar, *sources])).digest()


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
        write_whole(slot, stamp + pickle.dumps(file, pickle.HIGHEST_PROTOCOL))
    return file
