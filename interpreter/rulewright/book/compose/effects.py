"""Puts modifiers, triggers, actions, rules and formulas into English."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulewright.book.compose import phrases
from rulewright.book.compose.composer import escaped, titled
from rulewright.book.compose.conditions import all_of
from rulewright.book.compose.inflection import how_often, singular
from rulewright.book.compose.modifiers import modifier
from rulewright.book.compose.nouns import YOU, Noun, common, variable
from rulewright.book.compose.phrasing import Voice, each_of
from rulewright.book.compose.sentences import Said, as_blocks, governing, steps
from rulewright.book.document import Block
from rulewright.checker.actions import opening
from rulewright.support.english import capitalised, listed, spaced, with_article
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


def on_stage(members: Iterable[e.Node], marks: Iterable[e.Node] | None = None) -> list[e.Node]:
    """The members that stand before a `backstage` line. What a later pack adds stands in another file."""
    members = list(members)
    ends = [node.place for node in (members if marks is None else marks) if isinstance(node, d.Backstage)]
    return [
        node for node in members if not any(end.file == node.place.file and end.line <= node.place.line for end in ends)
    ]


def effects(voice: Voice, members: Iterable[e.Node], lead: str = "") -> list[Block]:
    """One paragraph for neighbouring modifiers, and one for each of the others. `lead` opens the first."""
    blocks: list[Block] = []
    run: list[Said] = []
    for node in members:
        title, said = effect(voice, node)
        if isinstance(node, s.Modify):
            run += said
        elif said:
            if run:
                blocks, run, lead = [*blocks, *as_blocks(run, lead)], [], ""
            blocks += as_blocks(said, f"{lead} {f'**{title}.**' if title else ''}".strip())
            lead = ""
    return [*blocks, *as_blocks(run, lead)]


def effect(voice: Voice, node: e.Node) -> tuple[str, list[Said]]:
    """A title, if it has one, and what it does."""
    if isinstance(node, s.Modify | d.Trigger | d.Layer | d.Forbid):
        voice.resolved.check(node)
    match node:
        case s.Modify():
            return "", [Said(modifier(voice, node))]
        case d.Trigger():
            return "", _trigger(voice, node)
        case d.Action():
            return escaped(node.name), action(voice, node)
        case d.Rule():
            return escaped(node.name), _rule(voice, node)
        case d.Layer():
            return "", [governing(f"{node.moment} {escaped(node.target.text)}", steps(voice, node.steps))]
        case d.Forbid():
            words = f"allowed only if {voice.clause(node.unless)}" if node.unless else "not allowed"
            return "", [Said(f"{escaped(node.action.text)} is {words}")]
    return "", []


def _limit(limit: d.Limit) -> str:
    return f"{how_often(limit.times)} per {spaced(limit.period.text)}"


def _conditions(voice: Voice, lines: Sequence[s.Step]) -> tuple[str, list[s.Step]]:
    """The conditions that open a block, and its other steps."""
    first, rest = opening(lines)
    if any(isinstance(line, s.Let) for line in first):
        return "", list(lines)
    clauses = all_of(voice, [line.condition for line in first if isinstance(line, s.OnlyIf)])
    return clauses, [*(line for line in first if not isinstance(line, s.OnlyIf)), *rest]


def _trigger(voice: Voice, node: d.Trigger) -> list[Said]:
    voice, event = phrases.event(voice, node.phrase, would=node.replaces)
    clauses, rest = _conditions(voice, node.steps)
    said = steps(voice, rest)
    if not said and not node.replaces:
        return []
    lead = f"{'if' if node.replaces else 'when'} {event}"
    lead += f" ({_limit(node.limit)})" if node.limit else ""
    lead += f"{' and' if node.replaces else ', if'} {clauses}" if clauses else ""
    if not node.replaces:
        return [governing(lead, said)]
    if all(each.is_idle for each in said):
        return [Said(f"{lead}, nothing happens instead")]
    told = governing(lead, said)
    return [
        told._replace(words=f"{lead}, do this instead:" if told.under else f"{told.words.removesuffix('.')} instead")
    ]


def actor_of(voice: Voice, node: d.Action) -> Noun | None:
    voice.resolved.check(node)
    anyone = common("player", "any")
    if node.actor is None or (node.any_of and isinstance(node.actor, e.Word) and node.actor.text == "player"):
        return anyone if node.any_of else None
    who = voice.value(node.actor)
    if not node.any_of:
        return who
    return anyone if who.is_players else Noun(f"any of {who}")


def action(voice: Voice, node: d.Action, says_who: bool = True) -> list[Said]:
    """Who may take it and when, and then what "you" do."""
    who = actor_of(voice, node)
    terms = [str(who)] if who and who is not YOU and (says_who or node.during or node.limit) else []
    terms += [f"during {listed((escaped(name.text) for name in node.during), 'or')}"] if node.during else []
    terms += [_limit(node.limit)] if node.limit else []
    role = who.field if who and not node.any_of else None
    if who and role and role.owner and role.owner.name == "game":
        voice = voice.naming(role, YOU) if who.head.endswith("player") else voice.naming("actor", who)
    said = [Said(f"*{capitalised(', '.join(terms))}.*", simple=False)] if terms else []
    for binder in node.choices:
        item, source = voice.item_noun(binder), voice.source(binder)
        plain = source.is_plain and singular(source.head) == item
        said.append(Said(f"choose {with_article(item)}" + ("" if plain else f" from {source}")))
        voice = voice.naming(binder.name.text, common(item, "that"))
    clauses, rest = _conditions(voice, node.steps)
    said += [Said(f"only if {clauses}")] if clauses else []
    costs = [line for line in rest if isinstance(line, s.Cost)]
    if costs and not any(isinstance(line, s.Let) for line in opening(rest)[0]):
        said.append(Said(f"as a cost, {listed(phrases.cost(voice, line) for line in costs)}"))
        rest = [line for line in rest if line not in costs]
    return said + steps(voice, rest) or [Said("nothing more happens")]


def _rule(voice: Voice, node: d.Rule) -> list[Said]:
    """A rule's message is about a breach, so the rule is told from its prose or its condition."""
    voice.resolved.check(node)
    if prose := [line for line in node.steps if isinstance(line, s.Prose)]:
        return steps(voice, prose)
    if node.condition is None:
        return []
    voice, ranges = voice.over(node.binders)
    for line in node.steps:
        if isinstance(line, s.Let):
            voice = voice.naming(line.name.text, voice.value(line.value))
    clause = voice.clause(node.condition).required("should" if node.advice else "must")
    return [Said(f"for {each_of(ranges)}, {clause}" if ranges else clause)]


def formula(voice: Voice, node: d.Formula) -> list[Block]:
    voice.resolved.check(node)
    voice = voice.given(node.parameters)
    names = [variable(each.name) for each in node.parameters]
    given = listed(with_article(name.nominal) if name.is_definite else str(name) for name in names)
    lead = f"**{titled(node.name)}**" + (f", given {given}," if given else "")
    if node.value is not None:
        return as_blocks([Said(f"{lead} is {voice.value(node.value)}")])
    return as_blocks([Said(f"{lead} is worked out like this:", tuple(steps(voice, node.steps)))])


def verb(voice: Voice, node: d.Verb | d.Event) -> list[Block]:
    voice.resolved.check(node)
    voice, words = phrases.declared(voice, node.phrase)
    said = steps(voice, node.steps)
    lead = f"**To {words}**" if isinstance(node, d.Verb) else f"when {words}"
    return as_blocks([governing(lead, said)]) if said else []
