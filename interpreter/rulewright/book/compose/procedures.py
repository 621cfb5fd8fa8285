"""Phases, priorities, strategies, examples, settings and the starting state."""

from __future__ import annotations

from rulewright.book.compose import effects
from rulewright.book.compose.clauses import Clause
from rulewright.book.compose.composer import Composer, escaped, titled
from rulewright.book.compose.conditions import all_of
from rulewright.book.compose.grids import illustrated
from rulewright.book.compose.inflection import sentence
from rulewright.book.compose.nouns import GAME, YOU, common, of_field
from rulewright.book.compose.phrasing import Voice
from rulewright.book.compose.sentences import Said, as_blocks, as_items, steps, told
from rulewright.book.document import Block, Callout, CalloutStyle, Paragraph, StatBlock
from rulewright.book.prose import parse_blocks, parse_text
from rulewright.model.ruleset import Example, Phase, Priority
from rulewright.model.values import as_text
from rulewright.support.english import listed, spaced
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

_LONGEST_TAG = 16


def phase(composer: Composer, phase: Phase) -> StatBlock:
    node, voice = phase.node, Voice(composer)
    composer.resolved.check(node)
    lines = [line for line in effects.on_stage(node.steps, node.members) if isinstance(line, s.Step)]
    opening = next((at for at, line in enumerate(lines) if not isinstance(line, s.Prose)), len(lines))
    body = [block for line in lines[:opening] if isinstance(line, s.Prose) for block in parse_blocks(told(voice, line))]
    said = steps(voice, lines[opening:])
    body += [as_items(said, numbered=True)] if len(said) > 1 else as_blocks(said)
    actions = [each for each in effects.on_stage(node.members) if isinstance(each, d.Action)]
    if actions:
        actors = {effects.actor_of(voice, each) for each in actions}
        shared = next(iter(actors)) if len(actors) == 1 else None
        lead = f"{shared} takes actions" if shared else "take actions"
        lead = f"{'then ' if said else ''}{lead} from this list, one at a time, until play moves on:"
        body.append(Paragraph(parse_text(sentence(lead))))
        for each in actions:
            body += as_blocks(effects.action(voice, each, says_who=not shared), f"**{escaped(each.name)}.**")
    return StatBlock(phase.name, "Phase", body=body, anchor=composer.anchor(phase), terms=phase.name)


def _keys(voice: Voice, keys: list[d.Key], what: str) -> str:
    conditions = [voice.clause(key.value).relative() for key in keys if key.manner == "where"]
    ranks = [f"the {key.manner} {voice.key(key.value)}" for key in keys if key.manner != "where"]
    words = " ".join([what, listed(conditions)]).strip()
    if ranks:
        words += f"{',' if conditions else ''} with {ranks[0]}"
    return words + (f"; break a tie by {', then by '.join(ranks[1:])}" if ranks[1:] else "")


def priority(composer: Composer, priority: Priority) -> StatBlock:
    node = priority.node
    composer.resolved.check(node)
    voice = Voice(composer).given(node.parameters)
    body = composer.prose(node.prose) or as_blocks(
        [Said(f"choose among {voice.value(node.among)} by the first step that fits any of them")]
    )
    tiers = [
        Said(voice.text(tier.reason) if tier.reason else _keys(voice, tier.keys, "the one")) for tier in node.tiers
    ]
    body.append(as_items(tiers, numbered=True))
    if not composer.has_told_of_ties:
        composer.has_told_of_ties = True
        body += parse_blocks("In any such list, settle a tie that remains at random.")
    name = titled(node.name)
    return StatBlock(name, "In order", body=body, anchor=composer.anchor(priority), terms=name)


def pick(voice: Voice, line: d.Pick) -> str:
    words = escaped(line.action.text) if line.action else "use an action of something that you hold"
    for action in voice.resolved.context.actions(line.action.text, line.place) if line.action else ():
        for binder in getattr(action.node, "choices", ()):
            voice = voice.naming(binder.name.text, common(voice.item_noun(binder), "the"))
    conditions = all_of(voice, [key.value for key in line.keys if key.manner == "where"])
    ranks = [f"the {key.manner} {voice.key(key.value)}" for key in line.keys if key.manner != "where"]
    words += f" if {conditions}" if conditions else ""
    return words + (f", going for {', then '.join(ranks)}" if ranks else "")


def strategy(composer: Composer, node: d.Strategy) -> StatBlock:
    composer.resolved.check(node)
    voice = Voice(composer)
    picks = as_items([Said(pick(voice, line)) for line in node.picks], numbered=True)
    body = [*composer.prose(node.prose), *parse_blocks("Follow the first line that applies:"), picks]
    return StatBlock(node.name, "Strategy", body=body, terms=node.name)


def example(composer: Composer, example: Example) -> list[Block]:
    node = example.node
    narration = composer.narrate(example)
    if narration is None:
        composer.warnings.append(
            f'The example "{node.title}" is left out: it does not hold under these rules and settings.'
        )
        return []
    if narration:
        told_of = [block for line, parts in narration.items() for block in illustrated(composer, line.text, parts)]
        return [Callout(CalloutStyle.EXAMPLE, told_of, node.title)]
    composer.resolved.check(node)
    lines = node.steps
    said = steps(Voice(composer, in_example=True), lines)
    expected = len(lines) - max((at + 1 for at, x in enumerate(lines) if not isinstance(x, s.Expect)), default=0)
    if 0 < expected < len(said):
        said[-expected:] = [Said(f"now {listed(each.words for each in said[-expected:])}")]
    return [Callout(CalloutStyle.EXAMPLE, as_blocks(said), node.title)]


def setting(composer: Composer, node: d.Formula) -> StatBlock:
    name, value = titled(node.name), composer.value(composer.setting(node.name))
    body = composer.prose(node.prose) or parse_blocks("Your group may agree on another value before play.")
    if len(as_text(composer.setting(node.name))) > _LONGEST_TAG:
        return StatBlock(name, "Setting", body=[*parse_blocks(f"**{sentence(value)}**"), *body], terms=name)
    chosen = composer.setting(node.name)
    tag = f"Optional, usually {'on' if chosen else 'off'}" if isinstance(chosen, bool) else f"Usually {value}"
    return StatBlock(name, parse_text(tag), body=body, terms=name)


def starting_state(composer: Composer, node: d.Has) -> list[Block]:
    kind = composer.resolved.context.kind(e.Word(node.place, node.kind))
    voice = Voice(composer).naming("this", YOU if kind.name == "player" else common(node.kind, "the"))
    members = effects.on_stage(node.members)
    slots = [each for each in members if isinstance(each, d.Slot)]
    parts: list[str] = []
    for slot in slots:
        if slot.default is None:
            continue
        composer.resolved.check(slot.default)
        name = of_field(slot.name, kind.field(slot.name))
        value = voice.naming("this", common(node.kind, "that")).value(slot.default)
        if value.constant == "":
            continue
        if node.kind == "game":
            parts.append(str(Clause(GAME.own(name), "is", str(value))))
        else:
            parts.append(f"{name} at {value}" if parts else str(Clause(name, "starts", f"at {value}")))
    lead = "at the start," if node.kind == "game" else f"each {spaced(node.kind)}'s"
    blocks = as_blocks([Said(f"{lead} {listed(parts)}")]) if parts else []
    prose = [*members, *(line for slot in slots for line in slot.prose)]
    return [*blocks, *composer.prose(prose), *effects.effects(voice, members)]
