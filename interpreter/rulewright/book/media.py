"""Tells pictures and fonts by their content, and makes sure that they are whole."""

import io
import struct
import zlib

from rulewright.book.theme import FontFile, Image
from rulewright.support.errors import RulewrightError

_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG = b"\xff\xd8\xff"
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_SCAN = 0xDA
# fontTools also reads web fonts, which Typst does not.
_FONT_MARKS = (b"\0\1\0\0", b"true", b"OTTO")
_BOLD, _ITALIC = 1, 2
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
    return Image(data, "png" if is_png else "jpeg", width, height)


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
    # Most books have no font of their own, and need not wait for these.
    import logging

    from fontTools.ttLib import TTFont

    # Its remarks on a font's dates and padding are of no use to an author.
    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    try:
        font = TTFont(io.BytesIO(data), lazy=True, ignoreDecompileErrors=True)
        style = font["head"].macStyle
        weight = getattr(font.get("OS/2"), "usWeightClass", 700 if style & _BOLD else 400)
        if any(table.offset + table.length > len(data) for table in font.reader.tables.values()):
            raise ValueError("the end is missing")
    except Exception:  # fontTools has no one class of error for a bad font.
        raise RulewrightError("it is damaged") from None
    return FontFile(name, data, weight, italic=bool(style & _ITALIC))
