"""Has cattrs check that JSON is of one of the types in `format`, and says where it is not.

Left to itself, cattrs converts: it would take "12" for a number, or for a list. Here nothing is converted.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Annotated, Any, Literal, TypedDict, get_args, get_origin, is_typeddict

import cattrs
from cattrs.cols import list_structure_factory, mapping_structure_factory
from cattrs.gen.typeddicts import make_dict_structure_fn

from rulewright.saves.errors import Malformed
from rulewright.saves.format import Forms, Plain, Value
from rulewright.support.english import listed

Hook = Callable[[Any, Any], Any]

_NOUNS = {int: "a whole number", str: "text", bool: "true or false", list: "a list", dict: "an object"}
# cattrs would go on to gather every fault, and a small hostile file can unpack to millions.
_has_failed = ContextVar("has_failed", default=False)
_converter = cattrs.Converter(forbid_extra_keys=True)


class _NoForms(TypedDict):
    pass


def require(value: Any, shape: Any, *where: str | int) -> None:
    _has_failed.set(False)
    try:
        _converter.structure(value, shape)
    except (cattrs.BaseValidationError, Malformed, RecursionError) as error:
        raise _first_fault(error, list(where)) from None


def _first_fault(error: BaseException, where: list[str | int]) -> Malformed:
    within = where.copy()
    while isinstance(error, cattrs.BaseValidationError):
        error = error.exceptions[0]
        for note in getattr(error, "__notes__", ()):
            if isinstance(note, cattrs.AttributeValidationNote):
                within.append(note.name)
            elif isinstance(note, cattrs.IterableValidationNote):
                within.append(note.index)
    match error:
        case Malformed():
            return Malformed(error.args[0], *within)
        case KeyError():
            return Malformed(f'"{within[-1]}" is missing', *within[:-1])
        case cattrs.ForbiddenExtraKeysError():
            return Malformed("a save has no such part", *within, min(error.extra_fields))
        case RecursionError():
            return Malformed("this is nested too deeply", *where)
    raise error


def _hook(accepts: Callable[[Any], object], complaint: str, parts: Hook | None = None) -> Hook:
    """Refuses what it does not accept, and leaves what is inside the rest to cattrs."""

    def hook(value: Any, shape: Any) -> Any:
        if _has_failed.get():
            return value
        try:
            if not accepts(value):
                raise Malformed(complaint)
            return parts(value, shape) if parts else value
        except Exception:
            _has_failed.set(True)
            raise

    return hook


def _exactly(kind: type, parts: Hook | None = None) -> Hook:
    return _hook(lambda value: type(value) is kind, f"this should be {_NOUNS[kind]}", parts)


def _tuple(shape: Any) -> Hook:
    length, parts = len(get_args(shape)), _converter.gen_structure_hetero_tuple(shape)
    return _hook(
        lambda value: type(value) is list and len(value) == length, f"this should be a list of {length}", parts
    )


def _literal(shape: Any) -> Hook:
    words = get_args(shape)
    return _hook(words.__contains__, f"this should be {listed(sorted(words), 'or')}")


def _limited(shape: Any) -> Hook:
    """A whole number in a range, or text that matches a pattern."""
    kind, limit = get_args(shape)
    if kind is str:
        return _hook(lambda value: type(value) is str and limit.fullmatch(value), "this is not written as it should be")
    complaint = f"this should be a whole number from {limit[0]:,} to {limit[-1]:,}"
    return _hook(lambda value: type(value) is int and value in limit, complaint)


def _register_value(shape: Any, forms: Any) -> None:
    """A plain value, a list of these, or an object whose one key says which of the forms it has."""
    holders: dict[type, Hook] = {}

    def accepts(value: Any) -> bool:
        if type(value) is dict:
            return len(value) == 1 and value.keys() <= forms.__optional_keys__
        return type(value) is not float

    def parts(value: Any, _: Any) -> Any:
        return holders[type(value)](value, list[shape]) if type(value) in holders else value

    _converter.register_structure_hook(shape, _hook(accepts, "this is not a value that a game can hold", parts))
    # These hold values in turn, so they are made once that hook is in place.
    holders[list] = list_structure_factory(list[shape], _converter)
    holders[dict] = make_dict_structure_fn(forms, _converter)


_FACTORIES: dict[Any, Callable[[Any], Hook]] = {
    list: lambda shape: _exactly(list, list_structure_factory(shape, _converter)),
    dict: lambda shape: _exactly(dict, mapping_structure_factory(shape, _converter)),
    tuple: _tuple,
    Literal: _literal,
    Annotated: _limited,
}
for _kind in (int, str, bool):
    _converter.register_structure_hook(_kind, _exactly(_kind))
_converter.register_structure_hook_factory(
    lambda shape: get_origin(shape) in _FACTORIES, lambda shape: _FACTORIES[get_origin(shape)](shape)
)
_converter.register_structure_hook_factory(
    is_typeddict, lambda shape: _exactly(dict, make_dict_structure_fn(shape, _converter))
)
_register_value(Plain, _NoForms)
_register_value(Value, Forms)
