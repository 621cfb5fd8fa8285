"""Reading text however it was saved, and writing a file whole or not at all."""

import codecs
import math
import os
import re
from pathlib import Path
from typing import IO

from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.support.part_files import write_through_part

# Windows takes these names for devices, with any ending.
DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³])(\..*)?", re.IGNORECASE)
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")


def decode(data: bytes, name: str) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with every line ending in a newline."""
    if data.startswith(_DOCUMENTS):
        raise RulewrightError(f"{name} is a document, workbook or archive. Save it as plain text, or as CSV.")
    from charset_normalizer import from_bytes

    # With so small a sample, and no threshold, how odd the text looks never outvotes valid UTF-8.
    text = from_bytes(
        data.removeprefix(codecs.BOM_UTF8),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if text is None or "\0" in str(text):
        raise RulewrightError(f"{name} is not plain text, or is in an encoding that is not known. Save it as UTF-8.")
    return re.sub(r"\r\r\n|\r\n?", "\n", str(text))


def read_stream(stream: IO[bytes], name: object, most: int = limits.FILE_BYTES) -> bytes:
    data = bytearray()
    while piece := stream.read(1 << 16):
        data += piece
        if len(data) > most:
            raise RulewrightError(f"{name} is larger than {most:,} bytes; split it, or make it smaller")
    return bytes(data)


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            return read_stream(file, path, most)
    except OSError as error:
        raise RulewrightError(f"Cannot read {path}: {error.strerror}.") from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RulewrightError(f"Cannot make the folder {folder}: {error.strerror}.") from None


def write_whole(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Write beside the target and then rename, so a failure leaves the old file as it was.

    A link is followed, and a file keeps its permissions. `durable` waits until the disk has it.
    """
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A device or a pipe must not be replaced, and a folder cannot be.
        else:
            real = Path(os.path.realpath(path))
            write_through_part(real, content, lambda part: part.replace(real), durable)
    except OSError as error:
        raise RulewrightError(f"Cannot write {path}: {error.strerror}.") from error
