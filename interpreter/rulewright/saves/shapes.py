"""Checks that JSON has a shape, and says where it does not.

A shape is a type, a range, a pattern, a set of words, `[shape]` for a list, a tuple for a list of fixed
length, a dict for an object (a key that ends in ? may be left out), or one of the classes here.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import attrs

from rulewright.saves.errors import Malformed
from rulewright.support.english import listed

_NOUNS = {int: "a whole number", str: "text", bool: "true or false", list: "a list", dict: "an object"}


@attrs.frozen
class Maybe:
    """The shape, or null."""

    shape: Any


@attrs.frozen
class Named:
    """An object with any keys."""

    shape: Any


@attrs.frozen
class Tagged:
    """A plain value, a list of these, or an object whose one key says what it is."""

    forms: dict[str, Any] = attrs.Factory(dict)


def require(value: Any, shape: Any, *where: str | int) -> None:
    try:
        _check(value, shape)
    except Malformed as error:
        error.where[:0] = where
        raise
    except RecursionError:
        raise Malformed("this is nested too deeply", *where) from None


def _check(value: Any, shape: Any) -> None:
    match shape:
        case Tagged():
            _tagged(value, shape)
        case type():
            if shape is not object and type(value) is not shape:
                raise Malformed(f"this should be {_NOUNS[shape]}")
        case Maybe():
            if value is not None:
                _check(value, shape.shape)
        case Named():
            _check(value, dict)
            _each((key, each, shape.shape) for key, each in value.items())
        case list():
            _check(value, list)
            _each((at, each, shape[0]) for at, each in enumerate(value))
        case tuple():
            if type(value) is not list or len(value) != len(shape):
                raise Malformed(f"this should be a list of {len(shape)}")
            _each(zip(range(len(shape)), value, shape, strict=True))
        case dict():
            _record(value, shape)
        case range():
            if type(value) is not int or value not in shape:
                raise Malformed(f"this should be a whole number from {shape[0]:,} to {shape[-1]:,}")
        case re.Pattern():
            if type(value) is not str or not shape.fullmatch(value):
                raise Malformed("this is not written as it should be")
        case _:
            if type(value) is not str or value not in shape:
                raise Malformed(f"this should be {listed(sorted(shape), 'or')}")


def _each(parts: Iterable[tuple[str | int, Any, Any]]) -> None:
    for key, value, shape in parts:
        try:
            _check(value, shape)
        except Malformed as error:
            error.where.insert(0, key)
            raise


def _record(value: Any, shape: dict[str, Any]) -> None:
    _check(value, dict)
    for key in shape:
        if key not in value and not key.endswith("?"):
            raise Malformed(f'"{key}" is missing')
    known = {key.removesuffix("?"): each for key, each in shape.items()}
    for key in value:
        if key not in known:
            raise Malformed("a save has no such part", key)
    _each((key, each, known[key]) for key, each in value.items())


def _tagged(value: Any, shape: Tagged) -> None:
    if type(value) is list:
        _each((at, each, shape) for at, each in enumerate(value))
    elif type(value) is dict and len(value) == 1 and value.keys() <= shape.forms.keys():
        _each((tag, parts, shape.forms[tag]) for tag, parts in value.items())
    elif isinstance(value, dict | float):
        raise Malformed("this is not a value that a game can hold")
