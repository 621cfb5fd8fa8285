"""The shape of the state machine: which phases can be reached, and whether each can be left."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.checker.context import Context
from rulewright.model.ruleset import Pack, Phase, Ruleset
from rulewright.support.english import fold
from rulewright.support.memos import cached_on_first_argument
from rulewright.support.problems import mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


class Edge(NamedTuple):
    """`manner` is "go to", "run", "finish" or "end". `cause` names the action, or is "" for the phase's steps."""

    manner: str
    target: Phase | None
    cause: str


def ends_game(step: e.Node) -> bool:
    return isinstance(step, s.Do) and step.phrase.text.lower().startswith(("end the game", "end game"))


def falls_through(steps: Sequence[s.Step]) -> bool:
    """Whether the steps can run off their end."""
    for step in steps:
        if isinstance(step, s.GoTo | s.Finish | s.Result | s.Unreadable) or ends_game(step):
            return False
        if isinstance(step, s.If) and not falls_through(step.then) and not falls_through(step.otherwise):
            return False
        if isinstance(step, s.Unbroken) and not falls_through(step.body):
            return False
    return True


@cached_on_first_argument
def _bodies(rules: Ruleset) -> dict[str, list[tuple[list[str], e.Node]]]:
    """Each verb and event with its fixed words, under the first of them."""
    bodies: dict[str, list[tuple[list[str], e.Node]]] = {}
    for node in _with_members(rules):
        if isinstance(node, d.Verb | d.Event):
            words = [word for word in _words(node.phrase) if word not in ("a", "an", "the")]
            bodies.setdefault(words[0] if words else "", []).append((words, node))
    return bodies


def _with_members(rules: Ruleset) -> list[e.Node]:
    """A pattern that has been put off has no trigger, and is left unparsed."""
    parsed = [node for node in rules.contents if node not in rules.outlines]
    return [each for node in parsed for each in (node, *getattr(node, "members", ()))]


def _words(phrase: e.Phrase) -> list[str]:
    return [
        piece.text.removesuffix("s") for piece in phrase.pieces if isinstance(piece, e.Word) and piece.text != "this"
    ]


def _reached(rules: Ruleset, steps: Sequence[e.Node]) -> list[e.Node]:
    """The steps, and those of every verb and event whose words they use. It may count too many."""
    nodes, seen = list(e.walk(list(steps))), set()
    for node in nodes:
        for body in _used_by(rules, node) if isinstance(node, s.Do | s.Announce) else ():
            if body not in seen:
                seen.add(body)
                nodes += _steps_in(rules, body)
    return nodes


@cached_on_first_argument
def _used_by(rules: Ruleset, step: s.Do | s.Announce) -> list[e.Node]:
    used = _words(step.phrase)
    return [body for word in used for words, body in _bodies(rules).get(word, ()) if set(words) <= set(used)]


@cached_on_first_argument
def _steps_in(rules: Ruleset, body: e.Node) -> list[e.Node]:
    """Those that bear on where play goes."""
    return [node for node in e.walk(body) if isinstance(node, s.Do | s.Announce | s.GoTo | s.Run | s.Finish)]


def edges(context: Context, phase: Phase) -> list[Edge]:
    rules = context.rules
    layers = [node for node in rules.contents if isinstance(node, d.Layer)]

    def layered(name: str) -> list[e.Node]:
        return [layer for layer in layers if fold(layer.target.text) == fold(name)]

    held = [
        action
        for action in rules.actions
        if action.held and (phase.name in action.during or (phase.offers_held and not action.during))
    ]
    parts = [("", [*phase.node.steps, *layered(phase.name)])]
    parts += [(action.name, [action.node, *layered(action.name)]) for action in (*phase.actions, *held)]
    found = []
    for cause, steps in parts:
        for node in _reached(rules, steps):
            if isinstance(node, s.GoTo | s.Run):
                found.append(
                    Edge(
                        "go to" if isinstance(node, s.GoTo) else "run",
                        context.find_phase(node.phase),
                        cause,
                    )
                )
            elif isinstance(node, s.Finish):
                found.append(Edge("finish", context.find_phase(node.phase) if node.phase else None, cause))
            elif ends_game(node):
                found.append(Edge("end", None, cause))
    return list(dict.fromkeys(found))


def may_alter_flow(pack: Pack) -> bool:
    """A sheet, or any other pack of plain entries, cannot, unless something that it builds on does."""
    nodes = [node for file in pack.files for node in file.declarations]
    members = [member for node in nodes if isinstance(node, d.Entry) for member in node.members]
    plain = d.Entry | d.Extends | d.Heading | d.Table | d.Field | s.Prose
    is_plain = all(isinstance(node, plain) for node in (*nodes, *members))
    return not is_plain or any(may_alter_flow(base) for base in pack.bases if not base.bundled)


def check_flow(context: Context) -> None:
    rules = context.rules
    phases = list(dict.fromkeys(rules.phases.values()))
    own = [phase for phase in phases if rules.pack_of(phase.node.place) in (rules.main, *rules.extras)]
    if not own or rules.errors:
        return
    graph = {phase: edges(context, phase) for phase in phases}
    # A trigger can fire in any phase, so what it runs or ends counts everywhere.
    triggers = [node for node in _with_members(rules) if isinstance(node, d.Trigger)]
    anywhere = _reached(rules, triggers)
    for phase in own:
        leaves = any(edge.manner != "run" and (edge.cause or not phase.waits) for edge in graph[phase])
        runs_to_an_end = any(edge.manner == "run" and edge.cause for edge in graph[phase])
        by_trigger = any(isinstance(node, s.Finish) or ends_game(node) for node in anywhere)
        if phase.waits and not (leaves or runs_to_an_end or by_trigger):
            hint = "give one of its actions a go to, a finish or an end the game"
            rules.report(mistake("no-way-out", phase.node.place, f"nothing ever leaves {phase.name}", hint))
    if rules.start is None:
        if not any(pack.header.get("layer") for pack in (rules.main, *rules.extras)):
            hint = f"add the line: start at {own[0].name}"
            context.warn("no-start", own[0].node.place, "there are phases, but nothing says where play starts", hint)
        return
    entered = [context.find_phase(node.phase) for node in anywhere if isinstance(node, s.Run)]
    reachable = _closure(graph, [rules.start, *filter(None, entered)], ("go to", "run"))
    for phase in own:
        if phase not in reachable and not rules.pack_of(phase.node.place).header.get("layer"):
            message = f"play never reaches {phase.name}"
            context.warn("unreachable", phase.node.place, message, f"write go to {phase.name} somewhere, or remove it")
    for phase in _closure(graph, [rules.start], ("go to",)):
        runs_off = not phase.waits and falls_through(phase.node.steps)
        if runs_off or any(edge.manner == "finish" and edge.target is None for edge in graph[phase]):
            hint = "end it with a go to, or with end the game"
            rules.report(mistake("no-way-out", phase.node.place, f"after {phase.name} there is nowhere to go", hint))


def _closure(graph: dict[Phase, list[Edge]], first: list[Phase], manners: tuple[str, ...]) -> list[Phase]:
    found = list(first)
    for phase in found:
        targets = [edge.target for edge in graph[phase] if edge.manner in manners and edge.target]
        found += [target for target in dict.fromkeys(targets) if target not in found]
    return found
