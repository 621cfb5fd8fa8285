"""Phases, priorities, strategies, examples, settings and the starting state."""

from __future__ import annotations

import re

from rulewright.book.compose import effects
from rulewright.book.compose.composer import Composer, escaped, titled
from rulewright.book.compose.grids import illustrated
from rulewright.book.compose.inflection import agreeing, is_plural, sentence
from rulewright.book.compose.phrasing import Voice, field_noun
from rulewright.book.compose.sentences import Said, as_blocks, as_items, steps, told
from rulewright.book.document import Block, Callout, CalloutStyle, Paragraph, StatBlock
from rulewright.book.prose import parse_blocks, parse_text
from rulewright.model.ruleset import Example, Phase, Priority
from rulewright.model.values import as_text
from rulewright.support.english import listed, spaced
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s

_LONGEST_TAG = 16


def phase(composer: Composer, phase: Phase) -> StatBlock:
    node, voice = phase.node, Voice(composer)
    lines = [line for line in effects.on_stage(node.steps, node.members) if isinstance(line, s.Step)]
    opening = next((at for at, line in enumerate(lines) if not isinstance(line, s.Prose)), len(lines))
    body = [block for line in lines[:opening] if isinstance(line, s.Prose) for block in parse_blocks(told(voice, line))]
    said = steps(voice, lines[opening:])
    body += [as_items(said, numbered=True)] if len(said) > 1 else as_blocks(said)
    actions = [each for each in effects.on_stage(node.members) if isinstance(each, d.Action)]
    if actions:
        actors = {effects.actor_of(voice, each) for each in actions}
        shared = next(iter(actors)) if len(actors) == 1 else ""
        lead = f"{shared} takes actions" if shared else "take actions"
        lead = f"{'then ' if said else ''}{lead} from this list, one at a time, until play moves on:"
        body.append(Paragraph(parse_text(sentence(lead))))
        for each in actions:
            does = effects.action(voice, each)
            if shared and not (each.limit or each.during):
                does = does[1:] or [Said("nothing more happens")]
            body += as_blocks(does, f"**{escaped(each.name)}.**")
    return StatBlock(phase.name, "Phase", body=body, anchor=composer.anchor(phase), terms=phase.name)


def _keys(voice: Voice, keys: list[d.Key], what: str) -> str:
    conditions = [voice.relative(key.value) for key in keys if key.manner == "where"]
    ranks = [f"the {key.manner} {voice.key(key.value)}" for key in keys if key.manner != "where"]
    words = " ".join([what, listed(conditions)]).strip()
    if ranks:
        words += f"{',' if conditions else ''} with {ranks[0]}"
    return words + (f"; break a tie by {', then by '.join(ranks[1:])}" if ranks[1:] else "")


def priority(composer: Composer, priority: Priority) -> StatBlock:
    node = priority.node
    voice = Voice(composer).given(node.parameters)
    body = composer.prose(node.prose) or as_blocks(
        [Said(f"choose among {voice.value(node.among)}"), Said("use the first step that fits any of them")]
    )
    tiers = [
        Said(voice.on_it().text(tier.reason) if tier.reason else _keys(voice, tier.keys, "the one"))
        for tier in node.tiers
    ]
    body += [as_items(tiers, numbered=True), *parse_blocks("Settle any tie that remains at random.")]
    name = titled(node.name)
    return StatBlock(name, "Priority", body=body, anchor=composer.anchor(priority), terms=name)


def pick(voice: Voice, line: d.Pick) -> str:
    words = escaped(line.action.text) if line.action else "use an action of something that you hold"
    conditions = voice.all_of([key.value for key in line.keys if key.manner == "where"])
    ranks = [f"the {key.manner} {voice.key(key.value)}" for key in line.keys if key.manner != "where"]
    words += f" if {listed(conditions)}" if conditions else ""
    return words + (f", going for {', then '.join(ranks)}" if ranks else "")


def strategy(composer: Composer, node: d.Strategy) -> StatBlock:
    voice = Voice(composer)
    for action in composer.rules.actions:
        for binder in getattr(action.node, "choices", ()):
            voice = voice.naming(binder.name.text, f"the {voice.item_noun(binder)}")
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
    lines = node.steps
    said = [
        each._replace(words=re.sub(r"^set (.+?) to ", r"suppose that \1 stands at ", each.words))
        if re.fullmatch(r"set .+ to \d+", each.words)
        else each
        for each in steps(Voice(composer), lines)
    ]
    expected = len(lines) - max((at + 1 for at, x in enumerate(lines) if not isinstance(x, s.Expect)), default=0)
    if 0 < expected < len(said):
        said[-expected:] = [Said(f"now {listed(each.words for each in said[-expected:])}")]
    return [Callout(CalloutStyle.EXAMPLE, as_blocks(said), node.title)]


def setting(composer: Composer, node: d.Formula) -> StatBlock:
    name, value = titled(node.name), composer.value(composer.setting(node.name))
    body = composer.prose(node.prose) or parse_blocks("Your group may agree on another value before play.")
    if len(as_text(composer.setting(node.name))) > _LONGEST_TAG:
        return StatBlock(name, "Setting", body=[*parse_blocks(f"**{sentence(value)}**"), *body], terms=name)
    return StatBlock(name, parse_text(f"Setting: {value}"), body=body, terms=name)


def starting_state(composer: Composer, node: d.Has) -> list[Block]:
    voice, kind = Voice(composer), composer.rules.kinds[node.kind]
    members = effects.on_stage(node.members)
    slots = [each for each in members if isinstance(each, d.Slot)]
    parts = []
    for slot in slots:
        name = field_noun(slot.name, kind.field(slot.name))
        value = voice.value(slot.default) if slot.default else ""
        if node.kind == "game":
            parts += [f"the {name} {'are' if is_plural(name) else 'is'} {value}"] if value else []
        elif value:
            parts.append(f"{name} at {value}" if parts else f"{agreeing(name, 'starts')} at {value}")
    lead = "at the start," if node.kind == "game" else f"each {spaced(node.kind)}'s"
    blocks = as_blocks([Said(f"{lead} {listed(parts)}")]) if parts else []
    prose = [*members, *(line for slot in slots for line in slot.prose)]
    return [*blocks, *composer.prose(prose), *effects.effects(voice, members)]
