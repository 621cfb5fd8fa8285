"""Finds the count in an item of a tally."""

import re
from typing import NamedTuple

from rulewright.model.dice import Number
from rulewright.model.values import number_in
from rulewright.support.english import plain
from rulewright.syntax.declarations import Written

_COUNT = r"(?:at least )?(?P<count>[+-]?\w{1,30}?)(?:\+| or (?:more|higher|better))?"
_UNIT = r"(?P<unit>[^\W\d]+)"
_LINK = r"(?P<link>in|of|to)"
_NAME = r"(?P<name>.+?)"
_IN_WORDS = (
    rf"{_COUNT} (?:{_UNIT} )?{_LINK} {_NAME}",
    rf"(?:at least )?{_UNIT} {_COUNT} {_LINK} {_NAME}",
    rf"{_COUNT} {_NAME}",
    rf"{_NAME}:? {_COUNT}",
    rf"{_NAME}:? {_COUNT} {_UNIT}",
    rf"{_NAME} (?:at )?{_UNIT} {_COUNT}",
    rf"{_NAME} ?\((?:{_UNIT} )?{_COUNT}(?: [^\W\d]+)?\)",
)
# Most items have only names and figures, and need none of those forms to be compiled.
_HAS_WORDS = r"\b(?!and\b)[a-z]|\(|\d\+| (?:In|Of|To) "
# With one of these for its unit, a count is not simply how many there are.
_NO_UNITS = r"(?i)no|not|under|below|over|above|max|maximum|most|than|except|without|plus|minus|less|fewer"


class Counted(NamedTuple):
    name: Written
    amount: Number
    # The word that says what is counted, as in "3 ranks in", and the word that leads from it to the name.
    unit: str = ""
    link: str = ""


def plainly(written: Written) -> Counted:
    """With a bare count before the name or after it, or with none."""
    text = plain(written.text).removesuffix(".")
    if found := re.fullmatch(r"(.+?)(?:\s+[x*]? ?|:\s*|(?=\+))([+-]? ?\d{1,30})", text):
        return Counted(written.part(*found.span(1)), int(found[2].replace(" ", "")))
    found = re.fullmatch(r"(\+?\w{1,30}?) ?[x*]?\s+(.+)", text)
    if found and (count := number_in(found[1])) is not None:
        return Counted(written.part(*found.span(2)), count)
    return Counted(written, 1)


def in_words(written: Written) -> list[Counted]:
    """Every way to read it with words round the count: "3 ranks in X", "rank 3 of X", "+2 to X", "X (3)"."""
    text, ways = plain(written.text).removesuffix("."), []
    for form in _IN_WORDS if re.search(_HAS_WORDS, text) else ():
        found = re.fullmatch(form, text, re.IGNORECASE)
        if found and (count := number_in(found["count"])) is not None:
            unit, link = (found.groupdict().get(part) or "" for part in ("unit", "link"))
            ways += (
                [] if re.fullmatch(_NO_UNITS, unit) else [Counted(written.part(*found.span("name")), count, unit, link)]
            )
    return ways
