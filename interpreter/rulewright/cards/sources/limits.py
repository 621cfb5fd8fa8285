"""Stops card data that would unpack, or nest, far beyond any real file."""

import re
from array import array
from itertools import accumulate
from typing import IO

from rulewright.support import limits
from rulewright.support.errors import RulewrightError

_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_AS_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


class Allowance:
    """How much one file may yet unpack to, over all its members."""

    def __init__(self, name: str, size: int) -> None:
        self._name = name
        self._most = self._left = max(limits.UNPACKED_BYTES, size * limits.UNPACKED_TIMES)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise RulewrightError(
                f"{self._name} unpacks to more than {self._most:,} bytes, which is too much for card data of its "
                "size. If you trust it, unpack it and import what is inside."
            )


class Metered:
    """A stream that draws on an allowance."""

    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self._allowance.spend(len(data))
        return data


class ShallowJson:
    """A stream of JSON that refuses deep nesting and endless text. Each costs the parser the square of its size."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._depth = 0
        self._unbroken = 0  # How long the value being read is, to the nearest piece.
        # What the last piece ended in: a string that is still open, and half an escape.
        self._unfinished = b""

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        plain = _ESCAPE.sub(b"", self._unfinished + data)
        structure = plain.translate(None, _NOT_STRUCTURE)
        stays_in_text = self._unfinished.startswith(b'"') and structure.count(b'"') == 1
        self._unbroken = self._unbroken + len(data) if stays_in_text or not structure else 0
        if self._unbroken > limits.TEXT_CHARACTERS:
            raise ValueError(f"a value is longer than {limits.TEXT_CHARACTERS:,} bytes")
        pieces = structure.replace(b'""', b"").split(b'"')
        self._unfinished = b'"' * (len(pieces) % 2 == 0) + b"\\" * plain.endswith(b"\\")
        steps = array("b", b"".join(pieces[::2]).translate(_AS_STEPS))
        if max(accumulate(steps, initial=self._depth)) > limits.NESTING:
            raise ValueError(f"brackets are nested more than {limits.NESTING} deep")
        self._depth += sum(steps)
        return data
