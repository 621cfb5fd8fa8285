"""Reading text however it was saved, and writing a file whole or not at all."""

import codecs
import os
from pathlib import Path

from rulewright.support.errors import RulewrightError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes, name: str) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with every line ending in a newline."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise RulewrightError(f"{name} is not plain text. Save it as text, in UTF-8.")


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    # Without a mark, UTF-16 shows itself by the zero half of each Latin letter.
    if data[1::2].count(0) > len(data) // 4:
        return ("utf-16-le",)
    if data[0::2].count(0) > len(data) // 4:
        return ("utf-16-be",)
    return ("utf-8", "cp1252")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise RulewrightError(f"Cannot read {path}: {error.strerror}.") from error


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the target and then rename, so a failure leaves the old file as it was."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise RulewrightError(f"Cannot write {path}: {error.strerror}.") from error
