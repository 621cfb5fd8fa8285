"""Declares phases, and the layers that other packs put round them."""

from __future__ import annotations

from functools import partial

from rulewright.checker import actions, constraints, steps
from rulewright.checker.context import Context
from rulewright.checker.expressions import expect
from rulewright.checker.scope import Scope
from rulewright.model import code as c
from rulewright.model.code import NONE, Effect, Local, Routine
from rulewright.model.kinds import Action
from rulewright.model.ruleset import Phase
from rulewright.model.types import TEXT
from rulewright.packs.merging import other_names
from rulewright.packs.namespace import bare
from rulewright.support.english import fold
from rulewright.support.problems import mistake
from rulewright.syntax import declarations as d
from rulewright.syntax.span import Span


def name_phase(context: Context, node: d.Phase) -> Phase:
    phase = Phase(node.name, node)
    for name in (node.name, *other_names(node.members, "formerly")):
        if first := context.rules.phases.get(fold(name)):
            raise mistake("duplicate", node.place, f"{name} is declared twice", "rename one of them", first.node.place)
        context.rules.phases[fold(name)] = phase
    return phase


def fill_phase(context: Context, phase: Phase) -> None:
    node = phase.node
    name = f"phase {phase.name}"
    for member in node.members:
        if isinstance(member, d.Action):
            if first := next((action for action in phase.actions if fold(action.name) == fold(member.name)), None):
                hint = "rename one of them"
                context.rules.report(
                    mistake("duplicate", member.place, f"{member.name} is declared twice", hint, first.place)
                )
            phase.actions.append(actions.declare(context, None, name, member))
        elif isinstance(member, d.Show):
            phase.shows.append(constraints.show_routine(context, None, member))
        elif isinstance(member, d.Offer):
            phase.offers_held = context.routine(
                f"{name} (held)", member.place, partial(actions.held_actors, context, member)
            )
        elif isinstance(member, d.Field) and member.label == "prompt" and member.lines:
            phase.prompt = _prompt(context, name, member.lines[0])
    phase.waits = bool(phase.actions or phase.offers_held)
    named = context.layers.get(fold(phase.name)) or context.layers.get(fold(bare(phase.name)), [])
    layers = [layer for layer in named if phase in context.layered(layer)]
    before = [_layer(context, layer, "phase") for layer in layers if layer.moment == "before"]
    after = [_layer(context, layer, "layer") for layer in layers if layer.moment == "after"]

    def enter() -> c.Body:
        statements: list[c.Statement] = []
        for routine in before:
            outcome, place = Local("the outcome"), routine.place
            statements.append(c.Assign(place, outcome.name, c.Call(routine, ()), routine.name))
            statements.append(c.If(place, c.Operation("is", outcome, NONE), [], [c.Return(place, outcome)]))
        return c.Body((), [*statements, *steps.block(Scope.of(context, "phase"), node.steps)])

    phase.enter = context.routine(name, node.place, enter)
    if after:
        calls: list[c.Statement] = [c.Do(routine.place, c.Call(routine, ()), routine.name) for routine in after]
        phase.leave = context.routine(f"{name} (leaving)", node.place, lambda: c.Body((), calls))


def _layer(context: Context, layer: d.Layer, role: str) -> Routine:
    name = f"{context.rules.pack_of(layer.place).name}: {layer.moment} {layer.target.text}"
    return context.routine(name, layer.place, lambda: c.Body((), steps.block(Scope.of(context, role), layer.steps)))


def _prompt(context: Context, name: str, written: d.Written) -> Routine:
    def build() -> c.Body:
        text = expect(Scope.of(context, "formula"), Span.of(written).as_text(markdown=False), TEXT)
        context.demand(text, Effect.PURE, written.place, "a prompt")
        return c.Body((), [c.Return(written.place, text)])

    return context.routine(f"{name} (prompt)", written.place, build)


def _bodies(action: Action) -> object:
    return action.offer.body, action.body.body


def link_actions(context: Context) -> None:
    """Settle where each held action is offered, and that every layer and `forbid` has its target."""
    rules = context.rules
    offered_somewhere = any(phase.offers_held for phase in rules.phases.values())
    for action in rules.actions:
        assert isinstance(action.node, d.Action)
        during = [context.attempt(partial(context.phase, name), None) for name in action.node.during]
        action.during = tuple(phase.name for phase in during if phase)
        for phase in filter(None, during):
            phase.waits = True
        if action.held and not during and not offered_somewhere and rules.start:
            hint = "add during and a phase's name, or put offer held actions in a phase"
            context.warn("unreachable", action.place, f"{action.name} is never offered", hint)
    names = {fold(action.name): action for action in rules.actions}
    targets = [(layer.target, True) for layers in context.layers.values() for layer in layers]
    targets += [(forbid.action, False) for forbids in context.forbids.values() for forbid in forbids]
    for target, may_be_phase in targets:
        if fold(target.text) not in names and not (may_be_phase and context.find_phase(target)):
            known = [each.name for each in (*rules.actions, *(rules.phases.values() if may_be_phase else ()))]
            rules.report(
                context.unknown("phase or action" if may_be_phase else "action", target.text, target.place, known)
            )
        for action in rules.actions:
            if fold(action.name) == fold(target.text):
                context.later(target.place, partial(_bodies, action))
