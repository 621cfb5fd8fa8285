"""Opening a file of card data, whatever its compression and format. Its name is never consulted."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any, BinaryIO, cast
from xml.etree.ElementTree import ParseError

from rulewright.cards.sources.cockatrice import read_cockatrice
from rulewright.cards.sources.items import Item, NotCardDataError, Skipped
from rulewright.cards.sources.limits import Allowance, Metered, ShallowJson
from rulewright.cards.sources.mtgjson import read_mtgjson
from rulewright.cards.sources.scryfall import read_scryfall
from rulewright.support.errors import RulewrightError

_HEAD_BYTES = 1 << 16
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    b"BZh": bz2.open,
}
_UNPACKING_ERRORS = (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)
_SCRYFALL_FIELDS = frozenset({"oracle_id", "type_line", "card_faces", "set_type"})


def read_source(file: IO[bytes], name: str) -> Iterator[Item]:
    """Every card and set in a file, one at a time."""
    try:
        allowance = Allowance(name, file.seek(0, io.SEEK_END))
        file.seek(0)
        if _head(file).startswith(b"PK\x03\x04"):
            yield from _read_archive(file, name, allowance)
        else:
            yield from _read_document(file, name, allowance)
    except NotCardDataError:
        raise RulewrightError(
            f"{name} is not card data that can be imported. Give a file from MTGJSON (version 5) or "
            "Scryfall, or a Cockatrice card database. To read a decklist, use `rulewright deck`."
        ) from None
    except MemoryError:
        raise RulewrightError(f"{name} needs more memory than there is. Import its sets one at a time.") from None
    except _UNPACKING_ERRORS as error:
        raise RulewrightError(f"{name} is damaged or cut short ({error}). Download it again.") from error


def _read_archive(file: IO[bytes], name: str, allowance: Allowance) -> Iterator[Item]:
    try:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                if member.filename.endswith("/"):
                    continue
                # Python unpacks the other methods without a bound on memory.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("it is compressed in an unusual way")
                try:
                    with archive.open(member) as stream:
                        yield from _read_document(stream, f"{member.filename} in {name}", allowance)
                except NotCardDataError:
                    yield Skipped("files in the archive that are not card data")
    except (RuntimeError, ValueError, OverflowError) as error:  # Such as for a password.
        raise RulewrightError(f"Cannot unpack {name}: {error}. Unpack it, and import its files.") from error


def _read_document(stream: IO[bytes], name: str, allowance: Allowance) -> Iterator[Item]:
    import ijson

    head = _head(stream)
    for magic, decompress in _DECOMPRESSORS.items():
        if head.startswith(magic):
            stream = decompress(stream)
    records = 0
    try:
        for item in _read_format(stream, allowance):
            records += 1
            yield item
    except UnicodeDecodeError as error:
        raise RulewrightError(f"{name} is not in UTF-8. Save it as UTF-8, or download it again.") from error
    except (ijson.JSONError, ParseError, ValueError, LookupError) as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        place = "part of the way through" if records else "before the first card"
        raise RulewrightError(
            f"{name} is damaged or cut short {place} ({_on_one_line(reason)}). Download or export it again."
        ) from error


def _on_one_line(reason: str) -> str:
    """The JSON parser quotes the text round the fault on a second line, which is how to find it."""
    what, near, *_ = [*reason.strip().splitlines(), "", ""]
    near = " ".join(near.split())
    return what.rstrip(". ") + (f", near: {near}" if near and "right here" not in near else "")


def _read_format(stream: IO[bytes], allowance: Allowance) -> Iterator[Item]:
    from charset_normalizer.utils import identify_sig_or_bom

    head = _head(stream)
    encoding = json.detect_encoding(head)
    opening = head.decode(encoding, errors="ignore")
    if opening.lstrip().startswith("<"):
        # PowerShell saves a download as UTF-16 and leaves its declaration, which the byte order mark outranks.
        marked, _ = identify_sig_or_bom(head)
        stream = cast(IO[bytes], Metered(stream, allowance))
        return read_cockatrice(stream, encoding=marked and marked.replace("_", "-"))
    prefix = _where_records_sit(opening.encode())
    stream = cast(IO[bytes], codecs.EncodedFile(cast(BinaryIO, stream), "utf-8", encoding))  # All that ijson reads.
    stream = cast(IO[bytes], ShallowJson(cast(IO[bytes], Metered(stream, allowance))))
    return read_mtgjson(stream) if prefix == "data" else read_scryfall(stream, prefix=prefix)


def _where_records_sit(head: bytes) -> str:
    import ijson

    # The head ends in mid-value, so running out of it is no error. A small buffer keeps a fault
    # further on from hiding the opening.
    with suppress(ijson.JSONError, ValueError):
        for prefix, event, value in ijson.parse(ShallowJson(io.BytesIO(head)), buf_size=16):
            if (prefix, event) == ("item", "start_map"):
                return "item"
            if prefix == "data":
                return "data" if event == "start_map" else "data.item"
            if prefix in _SCRYFALL_FIELDS or (prefix == "object" and value in ("card", "set")):
                return ""
    raise NotCardDataError


def _head(stream: IO[bytes]) -> bytes:
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    return head
