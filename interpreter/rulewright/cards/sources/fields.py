"""Typed access to a JSON record, so that a malformed one is named and never half read."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rulewright.cards.characteristics import colour_identity, in_colour_order, whole_if_possible
from rulewright.cards.records import Face
from rulewright.cards.sources.items import UNREADABLE, Item, Skipped

Record = dict[str, Any]

NUMBER = re.compile(r"\d{1,9}(\.\d+)?")


class FieldError(ValueError):
    """A field is missing, or holds the wrong kind of value."""


def read_or_skip(read: Callable[[Any], Iterable[Item]], record: object, where: str) -> Iterator[Item]:
    try:
        items = list(read(record))
    except (ValueError, OverflowError) as error:
        items = [Skipped(UNREADABLE, f"{where}: {error}")]
    return iter(items)


def as_record(value: object) -> Record:
    if not isinstance(value, dict):
        raise FieldError("it is not a JSON object")
    return value


def text(record: Record, key: str) -> str:
    value = record.get(key)
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise FieldError(f'"{key}" is not text')
    return str(value).replace("\xa0", " ")


def required_text(record: Record, key: str) -> str:
    if value := text(record, key).strip():
        return value
    raise FieldError(f'it has no "{key}"')


def listed(record: Record, key: str) -> list[Any]:
    value = record.get(key) or []
    if not isinstance(value, list):
        raise FieldError(f'"{key}" is not a list')
    return value


def words(record: Record, key: str) -> tuple[str, ...]:
    values = tuple(listed(record, key))
    if not all(isinstance(value, str) for value in values):
        raise FieldError(f'"{key}" is not a list of words')
    return values


def nested(record: Record, key: str) -> Record:
    value = record.get(key) or {}
    if not isinstance(value, dict):
        raise FieldError(f'"{key}" is not a JSON object')
    return value


def number(record: Record, *keys: str) -> float | None:
    """The first of these fields that is present."""
    for key in keys:
        if (value := record.get(key)) is not None:
            if isinstance(value, str) and NUMBER.fullmatch(value):  # As a spreadsheet's converter writes it.
                value = float(value)
            if not isinstance(value, int | float):
                raise FieldError(f'"{key}" is not a number')
            return whole_if_possible(value)
    return None


def identity(record: Record, key: str, faces: Sequence[Face]) -> tuple[str, ...]:
    """A custom set may leave it to be worked out."""
    return colour_identity(faces) if record.get(key) is None else in_colour_order(words(record, key))


def legalities(record: Record) -> dict[str, str]:
    """MTGJSON leaves out the formats that Scryfall calls not_legal."""
    given = nested(record, "legalities")
    statuses = {name: text(given, name).lower().replace(" ", "_") for name in given}
    return {name: status for name, status in statuses.items() if status not in ("", "not_legal")}
