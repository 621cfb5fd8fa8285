"""Steps that are phrases: a ruleset's verbs, the built-in ones, announcements and costs."""

from __future__ import annotations

from functools import partial

from rulewright.checker import phrases
from rulewright.checker.context import Context
from rulewright.checker.expressions import expect
from rulewright.checker.scope import Scope
from rulewright.model import code as c
from rulewright.model.code import MACHINE, Code, Const, Effect, Statement, native
from rulewright.model.ruleset import Phrase
from rulewright.model.types import NUMBER, Many, Things, Type, fits
from rulewright.support.problems import NOWHERE, Mistake, Place, mistake
from rulewright.syntax import expressions as e

# Each built-in verb, with the runtime function that does it.
_BUILT_IN = {
    "move (things) to (zone)": "move",
    "move (things) to the bottom of (zone)": "move",
    "move (things) to the top of (zone)": "move_to_top",
    "take (things) out of the game": "move_away",
    "shuffle (zone)": "shuffle",
    "merge (zone) into (zone)": "merge",
    "seat (player)": "seat",
    "unseat (player)": "unseat",
    "waive (rule) for (thing)": "waive",
    "end the effects on (thing)": "end_effects",
    "end the game": "end_game",
    "end the game won by (players)": "end_game",
    "adjourn": "adjourn",
    "do nothing": "do_nothing",
}


def built_in_verbs(context: Context) -> list[Phrase]:
    def slot_type(word: str) -> Type:
        if word == "zone":
            return Many(context.builtin("thing"), "zone")
        return Many(context.builtin(word[:-1])) if word.endswith("s") else context.builtin(word)

    def slot_types(names: tuple[str, ...]) -> tuple[Type, ...]:
        return tuple(map(slot_type, names))

    verbs = []
    for text in _BUILT_IN:
        names = tuple(word[1:-1] for word in text.split() if word.startswith("("))
        shape = tuple(None if word.startswith("(") else word for word in text.split())
        verbs.append(Phrase(text, NOWHERE, shape, names, partial(slot_types, names)))
    return verbs


def _invocation(verb: Phrase, arguments: list[Code]) -> Code:
    if verb.receiver is not None:
        receiver = verb.slot_types[verb.receiver]
        assert isinstance(receiver, Things)
        others = [code for at, code in enumerate(arguments) if at != verb.receiver]
        return c.Dispatch(verb.key, receiver.kinds, (arguments[verb.receiver], *others))
    if verb.routine:
        return c.Call(verb.routine, tuple(arguments))
    name = _BUILT_IN[verb.text]
    return native(
        name,
        MACHINE,
        *arguments,
        effect=Effect.CHANGES | (Effect.CHANCE if name == "shuffle" else Effect.PURE),
    )


def do(scope: Scope, used: e.Phrase) -> list[Statement]:
    verbs = scope.context.rules.verbs
    found = phrases.matches(verbs, used)
    if not found:
        raise phrases.unknown_phrase(scope, "verb", verbs, used)
    try:
        verb, arguments = phrases.resolve(scope, found)
    except Mistake:
        split = phrases.split_by_kind(scope, found)
        if split is None:
            raise
        return _by_kind(used.place, *split)
    if verb.routine is None and verb.text.startswith("move"):
        _check_move(scope, next(match for match in found if match.phrase is verb))
    if verb.routine is None and verb.text.startswith("merge"):
        arguments = _merging(scope, next(match for match in found if match.phrase is verb))
    return [c.Do(used.place, _invocation(verb, arguments), scope.progress.site(verb.key))]


def _check_move(scope: Scope, match: phrases.Match) -> None:
    moved, zone = (value.type for value in phrases.slot_values(scope, match))
    assert isinstance(zone, Many)
    if not fits(moved.element if isinstance(moved, Many) else moved, zone.element):
        expect(scope, match.pieces[0], Many(zone.element))


def _merging(scope: Scope, match: phrases.Match) -> list[Code]:
    own, other = phrases.slot_values(scope, match)
    if not isinstance(own.code, c.Attribute) or own.type != other.type:
        hint = "name two zones of one kind, such as merge p.deck into common_deck"
        raise mistake("type", match.place, "these zones cannot be merged", hint)
    return [own.code.subject, Const(own.code.name), other.code]


def _by_kind(place: Place, value: Code, branches: list[tuple[Type, Phrase, list[Code]]]) -> list[Statement]:
    statements: list[Statement] = []
    for of, verb, arguments in reversed(branches):
        assert isinstance(of, Things)
        test = native("is_a", c.Local("either kind"), Const(next(iter(of.kinds))))
        statements = [c.If(place, test, [c.Do(place, _invocation(verb, arguments))], statements)]
    return [c.Assign(place, "either kind", value), *statements]


def announce(scope: Scope, used: e.Phrase) -> list[Statement]:
    events = scope.context.rules.events
    found = phrases.matches(events, used)
    if not found:
        raise phrases.unknown_phrase(scope, "event", events, used)
    event, arguments = phrases.resolve(scope, found)
    return [
        c.Do(
            used.place,
            native("announce", MACHINE, Const(event), c.Items(tuple(arguments)), effect=Effect.ANY),
        )
    ]


def cost(scope: Scope, used: e.Phrase) -> tuple[Code, list[Statement]] | tuple[e.Expression, Code]:
    """A verb as (whether it can be paid, the payment), or a count of something as (where it is kept, how many)."""
    verbs = [verb for verb in scope.context.rules.verbs if verb.payable]
    paying = e.Phrase(used.place, [e.Word(used.place, "pay"), *used.pieces], f"pay {used.text}")
    if found := phrases.matches(verbs, used) or phrases.matches(verbs, paying):
        verb, arguments = phrases.resolve(scope, found)
        assert verb.payable is not None
        payable = c.Call(verb.payable, tuple(arguments))
        scope.context.demand(payable, Effect.PURE, used.place, "the opening conditions of a verb that is a cost")
        payment: list[Statement] = [c.Do(used.place, _invocation(verb, arguments))]
        return payable, payment
    match used.pieces:
        case [amount, e.Word() | e.Get() as kept]:
            if isinstance(kept, e.Word) and scope.context.field(
                scope.context.rules.kinds["player"], kept.text, kept.place
            ):
                kept = e.Get(kept.place, e.Word(kept.place, "actor"), kept)
            return kept, expect(scope, amount, NUMBER)
    if any(phrases.matches(scope.context.rules.verbs, used)):
        raise mistake("misplaced", used.place, "this verb cannot be a cost", "wrap it in a verb of your own")
    raise phrases.unknown_phrase(scope, "verb", verbs, used)
