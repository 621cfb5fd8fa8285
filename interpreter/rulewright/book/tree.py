"""Walking and rewriting the document model without naming each of its classes."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import attrs

Node = TypeVar("Node")


def walk(node: object) -> Iterator[object]:
    """The node and everything in it, in reading order, down to its strings."""
    yield node
    if isinstance(node, tuple):
        for child in node:
            yield from walk(child)
    elif attrs.has(kind := type(node)):
        for field in attrs.fields(kind):
            yield from walk(getattr(node, field.name))


def rewrite(node: Node, change: Callable[[Any], object]) -> Node:
    """A copy in which everything has been through `change`, children first."""
    copy: Any = node
    if isinstance(node, tuple):
        copy = tuple(rewrite(child, change) for child in node)
    elif attrs.has(kind := type(node)):
        copy = kind(*(rewrite(getattr(node, field.name), change) for field in attrs.fields(kind)))
    return cast(Node, change(copy))
