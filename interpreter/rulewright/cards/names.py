"""When two spellings are the same name."""

import re
import unicodedata

_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "꞉": ":", "⁄": "/", "∕": "/"}
_DASHES = dict.fromkeys("‐‑‒–—―−", "-")
_UNWRITTEN = dict.fromkeys("'\"`´‘’‚‛“”„‟′″ʼ«»®™\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
_FOLDS = str.maketrans({**_LETTERS, **_DASHES, **_UNWRITTEN})
_ACCENTS = re.compile("[\u0300-\u036f]")
_FACE_JOIN = re.compile(" ?/[/ ]*")


def name_key(name: str) -> str:
    """A name without its case, accents, quotes, ligatures and way of joining faces.

    Commas and spaces stay, because they alone tell some cards apart: Wasteland and Waste Land.
    """
    if not name.isascii():
        folded = _undo_double_encoding(name).casefold().translate(_FOLDS)
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", folded))
    return _FACE_JOIN.sub("/", " ".join(name.casefold().translate(_FOLDS).split()))


def _undo_double_encoding(name: str) -> str:
    """Some programs read UTF-8 as Windows-1252 and save the result: Séance becomes SÃ©ance."""
    try:
        return name.encode("cp1252").decode("utf-8")
    except UnicodeError:
        return name
