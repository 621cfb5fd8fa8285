"""Walking and rewriting the document model without naming each of its classes."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, cast

import attrs

Node = TypeVar("Node")


@cache
def _field_names(kind: type) -> tuple[str, ...] | None:
    return tuple(field.name for field in attrs.fields(kind)) if attrs.has(kind) else None


def walk(node: object) -> Iterator[object]:
    """The node and everything in it, in reading order, down to its strings."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        kind: type = type(node)
        if isinstance(node, tuple):
            pending += reversed(node)
        elif names := _field_names(kind):
            pending += [getattr(node, name) for name in reversed(names)]


def rewrite(node: Node, change: Callable[[Any], object]) -> Node:
    """A copy in which everything has been through `change`, children first."""
    copy: Any = node
    kind: type = type(node)
    if isinstance(node, tuple):
        copy = tuple([rewrite(child, change) for child in node])
    elif names := _field_names(kind):
        copy = kind(*[rewrite(getattr(node, name), change) for name in names])
    return cast(Node, change(copy))
