"""The words that every decklist format shares: counts, finishes, yes and no."""

import re
import unicodedata
from fractions import Fraction

# Spreadsheets write a truth value in the language of the computer.
_YES = frozenset({"true", "yes", "y", "t", "x", "1", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"})
_NO = frozenset({"", "false", "no", "n", "f", "0", "falsch", "faux", "falso", "onwaar"})
_COUNT = re.compile(r"[x×]?\s*(\d{1,6})(?:[.,]00?)?\s*[x×]?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,9})?[eE]\+0?[0-5]")
_SET_CODES_ON_ARENA = {"DAR": "DOM"}


class NotUnderstoodError(Exception):
    """A line or row cannot be read. The message says why; the reader adds where."""


def squash(words: str) -> str:
    """`Set Code`, `set_code` and `SETCODE` are one label."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", words).casefold())


def read_count(written: str) -> int:
    if match := _COUNT.fullmatch(written.strip()):
        return int(match[1])
    if _SCIENTIFIC.fullmatch(written) and (count := Fraction(written.replace(",", "."))).denominator == 1:
        return int(count)
    what = f'The count "{excerpt(written)}" is not a whole number' if written.strip() else "The count is missing"
    raise NotUnderstoodError(f"{what}. Write how many copies there are, such as 4.")


def read_yes_or_no(written: str, label: str) -> bool:
    word = written.strip().casefold()
    if word not in _YES and word not in _NO:
        raise NotUnderstoodError(f'{label} is "{excerpt(written)}". Write true or false.')
    return word in _YES


def finish_called(written: str) -> str | None:
    word = squash(written)
    if word in ("etched", "etchedfoil", "foiletched"):
        return "etched"
    return "foil" if word == "foil" else None


def plain_set_code(written: str | None) -> str | None:
    code = (written or "").strip().upper()
    return _SET_CODES_ON_ARENA.get(code, code) or None


def excerpt(text: str) -> str:
    """Enough of a line to recognise it by, safe to print."""
    text = "".join(letter if letter.isprintable() else " " for letter in text).strip()
    return text if len(text) <= 60 else f"{text[:57]}..."
