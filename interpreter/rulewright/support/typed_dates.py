"""The dates that a spreadsheet makes of what is typed as 1-2 or 1/2."""

import datetime
import re

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = "|".join(_MONTHS)
_PART_OF_A_DATE = re.compile(rf"(\d\d?)-({_MONTH})|({_MONTH})-(\d\d)")
_WHOLE_DATE = re.compile(r"\d{4}-(\d\d)-(\d\d)")


def date_text(date: datetime.date, number_format: str) -> str:
    """Only the parts that the cell shows, since those are the parts that were typed."""
    month = _MONTHS[date.month - 1]
    if "y" not in number_format:
        return f"{date.day}-{month}"
    if "d" not in number_format:
        return f"{month}-{date.year % 100:02}"
    return date.isoformat().removesuffix("T00:00:00").replace("T", " ")


def is_part_of_a_date(text: str) -> bool:
    return bool(_PART_OF_A_DATE.fullmatch(text))


def range_behind(text: str) -> str | None:
    """The range that became this date. A range runs upwards, so it does not matter which came first, day or month."""
    if match := _WHOLE_DATE.fullmatch(text):
        ends = int(match[1]), int(match[2])
    elif match := _PART_OF_A_DATE.fullmatch(text):
        ends = int(match[1] or match[4]) or 100, _MONTHS.index(match[2] or match[3]) + 1
    else:
        return None
    return f"{min(ends)}-{max(ends)}"
