"""Tells pictures and fonts by their content, and makes sure that they are whole."""

import struct
import zlib

from rulewright.book.theme import FontFile, Image
from rulewright.support.errors import RulewrightError

_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG = b"\xff\xd8\xff"
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_SCAN = 0xDA
_FONT_MARKS = (b"\0\1\0\0", b"true", b"OTTO")
# A small file can unpack to more than a computer's memory.
_MOST_PIXELS = 60_000_000


def image_of(data: bytes) -> Image:
    if not data.startswith((_PNG, _JPEG)):
        raise RulewrightError("it is not a PNG or a JPEG. Save it as one")
    is_png = data.startswith(_PNG)
    try:
        width, height = _png_size(data) if is_png else _jpeg_size(data)
    except (ValueError, IndexError, struct.error):
        width = height = 0
    if not width * height:
        raise RulewrightError("it is damaged. Save it again")
    if width * height > _MOST_PIXELS:
        raise RulewrightError(f"it is {width} by {height} pixels. Shrink it to 5000 a side or less")
    return Image(data, "png" if is_png else "jpeg")


def _png_size(data: bytes) -> tuple[int, int]:
    at, chunks = len(_PNG), [b""]
    while chunks[-1] != b"IEND":
        (length,) = struct.unpack_from(">I", data, at)
        chunk = data[at + 4 : at + 8 + length]
        if struct.unpack_from(">I", data, at + 8 + length)[0] != zlib.crc32(chunk):
            raise ValueError("a chunk fails its checksum")
        chunks.append(chunk[:4])
        at += length + 12
    if chunks[1] != b"IHDR" or b"IDAT" not in chunks:
        raise ValueError("a chunk is missing")
    return struct.unpack_from(">II", data, 16)


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at, width, height = 2, 0, 0
    while data[at + 1] != _JPEG_SCAN:
        if data[at] != 0xFF:
            raise ValueError("a marker is missing")
        if data[at + 1] in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", data, at + 5)
        at += 1 if data[at + 1] == 0xFF else 2 + struct.unpack_from(">H", data, at + 2)[0]
    if data.find(b"\xff\xd9", at) < 0:
        raise ValueError("the end is missing")
    return width, height


def font_of(name: str, data: bytes) -> FontFile:
    if not data.startswith(_FONT_MARKS):
        raise RulewrightError("it is not a TrueType or OpenType font")
    try:
        (count,) = struct.unpack_from(">H", data, 4)
        tables = [struct.unpack_from(">4s4xII", data, 12 + 16 * place) for place in range(count)]
        starts = {tag: start for tag, start, _ in tables}
        (style,) = struct.unpack_from(">H", data, starts[b"head"] + 44)
        weight = 700 if style & 1 else 400
        if b"OS/2" in starts:
            (weight,) = struct.unpack_from(">H", data, starts[b"OS/2"] + 4)
        if any(start + length > len(data) for _, start, length in tables):
            raise ValueError("the end is missing")
    except (KeyError, ValueError, struct.error):
        raise RulewrightError("it is damaged") from None
    return FontFile(name, data, weight, italic=bool(style & 2))
