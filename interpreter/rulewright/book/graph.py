"""The state machine, as Mermaid or DOT."""

from __future__ import annotations

import re
from typing import NamedTuple

from rulewright.book.layout.edition import printable_line
from rulewright.checker.context import Context
from rulewright.checker.flow import edges, falls_through
from rulewright.support.errors import RulewrightError

START, END, BACK = "start", "over", "back"
_ENDS = {START: "Start", END: "Game over", BACK: "Return"}


class Arrow(NamedTuple):
    source: str
    target: str
    label: str
    # A `run` comes back, and is drawn dashed.
    returns: bool = False


class Graph(NamedTuple):
    """`states` gives each state's label by its id. No id holds any of a user's text."""

    title: str
    states: dict[str, str]
    arrows: list[Arrow]


def graph_of(context: Context) -> Graph:
    rules = context.rules
    ids = {phase: f"p{number}" for number, phase in enumerate(dict.fromkeys(rules.phases.values()), 1)}
    if not ids:
        raise RulewrightError(f"{rules.main.title} has no phases, so there is no state machine to draw.")
    causes: dict[tuple[str, str, bool], list[str]] = {(START, ids[rules.start], False): []} if rules.start else {}
    for phase, source in ids.items():
        found = edges(context, phase)
        for manner, target, cause in found:
            end = END if manner == "end" else BACK if manner == "finish" or not target else ids[target]
            if manner == "finish" and target and target is not phase:
                cause = f"{cause} (finishes {target.name})".strip()
            causes.setdefault((source, end, manner == "run"), []).append(cause)
        leaving = {edge.cause for edge in found}
        for action in phase.actions:
            if action.name not in leaving or falls_through(getattr(action.node, "steps", [])):
                causes.setdefault((source, source, False), []).append(action.name)
        if not phase.waits and falls_through(phase.node.steps):
            causes.setdefault((source, BACK, False), [])
    arrows = [
        Arrow(source, target, ", ".join(dict.fromkeys(filter(None, names))), returns)
        for (source, target, returns), names in causes.items()
    ]
    used = {end for arrow in arrows for end in (arrow.source, arrow.target)}
    states = {id_: phase.name for phase, id_ in ids.items()} | {k: v for k, v in _ENDS.items() if k in used}
    return Graph(rules.main.title, states, arrows)


def as_mermaid(graph: Graph) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r"[^\w ,.'()-]|_", lambda found: f"#{ord(found[0])};", printable_line(text)) + '"'

    lines = ["flowchart TD"]
    for state, label in graph.states.items():
        lines.append(f"  {state}([{quoted(label)}])" if state in _ENDS else f"  {state}[{quoted(label)}]")
    for source, target, label, returns in graph.arrows:
        lines.append(f"  {source} {'-.->' if returns else '-->'}{f'|{quoted(label)}|' if label else ''} {target}")
    return "\n".join(lines) + "\n"


def as_dot(graph: Graph) -> str:
    def quoted(text: str) -> str:
        return '"' + printable_line(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'

    lines = [f"digraph {quoted(graph.title)} {{"]
    for state, label in graph.states.items():
        lines.append(f"  {state} [label={quoted(label)}, shape={'oval' if state in _ENDS else 'box'}];")
    for source, target, label, returns in graph.arrows:
        lines.append(f"  {source} -> {target} [label={quoted(label)}{', style=dashed' * returns}];")
    return "\n".join([*lines, "}"]) + "\n"
