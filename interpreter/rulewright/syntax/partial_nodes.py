"""What a line is before the reader has joined it to its block or its neighbours. None reaches a file's tree."""

from typing import NamedTuple

from rulewright.syntax.expressions import Node, Text, node
from rulewright.syntax.span import Span
from rulewright.syntax.steps import If


class Head(NamedTuple):
    """A line that opens a block. `step` is what follows its colon on the same line."""

    node: Node
    step: Span | None = None
    # None where its lack has been reported already.
    has_colon: bool | None = True


class Else(If):
    pass


@node
class Label(Node):
    text: Text


@node
class Menu(Node):
    text: Text


@node
class Mark(Node):
    """An `offer` line."""

    text: str
