"""Nodes for the steps that verbs, triggers, phases, actions and examples are made of."""

from __future__ import annotations

from rulewright.syntax.expressions import Binder, Expression, Name, Node, Phrase, Text, TypeName, Word, node


class Step(Node):
    pass


class Unreadable(Step):
    """Stands for a line whose mistake is already reported."""


@node
class Prose(Step):
    text: Text


@node
class Let(Step):
    name: Word
    value: Expression
    type: TypeName | None = None


@node
class Update(Step):
    """`set`, `add`, `subtract` or `remove`."""

    operation: str
    target: Expression
    value: Expression


@node
class If(Step):
    condition: Expression
    then: list[Step]
    otherwise: list[Step]


@node
class ForEach(Step):
    binders: list[Binder]
    body: list[Step]


@node
class Repeat(Step):
    """`manner` is "times", "while" or "until"."""

    manner: str
    value: Expression
    body: list[Step]


@node
class Unbroken(Step):
    """Steps with no check of the state between them. With `at_once`, they also count as one happening."""

    at_once: bool
    body: list[Step]


@node
class GoTo(Step):
    phase: Name


@node
class Run(Step):
    phase: Name


@node
class Finish(Step):
    phase: Name | None


class Stop(Step):
    pass


@node
class Result(Step):
    value: Expression


@node
class OnlyIf(Step):
    condition: Expression
    refusal: Text | None


@node
class Cost(Step):
    parts: list[Phrase]


@node
class Say(Step):
    """`manner` is "say" or "remind"."""

    manner: str
    text: Expression


@node
class Measure(Step):
    name: Text
    value: Expression
    group: Text | None


@node
class Announce(Step):
    phrase: Phrase


@node
class Do(Step):
    phrase: Phrase


@node
class StartPeriod(Step):
    period: Word


@node
class Modify(Step):
    """`operation` is "to", "by", "without", "times", "to at least" or "to at most"."""

    target: Expression
    operation: str
    amount: Expression
    binders: list[Binder]
    condition: Expression | None
    period: Word | None
    group: Name | None
    stage: Name | None


@node
class StartAt(Step):
    phase: Name


@node
class Given(Step):
    """`what` is "dice", "answers", "players" or "seed"."""

    what: str
    values: list[Expression]


@node
class Move(Node):
    action: Expression
    actor: Expression | None


@node
class Play(Step):
    moves: list[Move]
    refused: bool


@node
class Answer(Step):
    values: list[Expression]


@node
class Expect(Step):
    condition: Expression
    text: str
