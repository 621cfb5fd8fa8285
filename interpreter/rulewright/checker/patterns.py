"""Declares patterns. One in a bundled ruleset is left as its templates until some text is read by it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from rulewright.checker import members
from rulewright.checker.context import Context
from rulewright.model import code as c
from rulewright.model.kinds import Kind, Pattern
from rulewright.model.ruleset import Rewording
from rulewright.model.types import BROKEN, Type, fits
from rulewright.support.english import listed
from rulewright.support.problems import Place, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import Node, Word
from rulewright.syntax.span import Span
from rulewright.wording.templates import SLOT, SLOT_NOTES, WITHOUT, check_size


def declare_pattern(context: Context, node: d.Pattern) -> None:
    outline = context.rules.outlines.get(node)
    if node.kind.text == "text" and "text" not in context.rules.kinds:
        _declare_rewording(context, node, outline or _outline_of(node, node.members))
        return
    parent = context.kind(node.kind)
    notes, has_members = outline or _outline_of(node, _notes(context, parent, node))
    pattern = Pattern(
        parent,
        node.place,
        node.templates,
        notes,
        has_members,
        is_changed=not outline and any(each.place.file != node.place.file for each in node.members),
        declare=partial(_declare_kind, context, parent, node, outline is not None),
        slot_type=partial(_slot_type, context, parent, node.place),
    )
    parent.patterns.append(pattern)
    if outline:
        parent.has_deferred_patterns = True
    else:
        _ = pattern.kind
    context.later(node.place, partial(_check, context, pattern, node))


def _outline_of(node: d.Pattern, members: Sequence[Node]) -> d.Outline:
    fields = [each for each in members if isinstance(each, d.Field)]
    notes: dict[str, list[str]] = {}
    for field in fields:
        notes.setdefault(field.label, []).extend(line.text for line in field.lines)
    return d.Outline(notes, len(fields) < len(node.members))


def _notes(context: Context, parent: Kind, node: d.Pattern) -> list[d.Field]:
    fields = (each for each in node.members if isinstance(each, d.Field) and each.label in d.PATTERN_NOTES)
    return [each for each in fields if not context.field(parent, each.label, each.place)]


def _declare_rewording(context: Context, node: d.Pattern, outline: d.Outline) -> None:
    has_more = outline.has_members or any(SLOT.search(each.text) for each in node.templates)
    match list(outline.notes.items()):
        case [("properly", [proper])] if not has_more:
            context.rules.rewordings.append(Rewording(node.templates, proper))
        case _:
            hint = "give it no slots, and one line such as properly: their"
            raise mistake("misplaced", node.place, "a pattern of text only says which words are the proper ones", hint)


def _check(context: Context, pattern: Pattern, node: d.Pattern) -> None:
    if pattern.kind.is_deferred:
        _keep_within_kind(context, pattern.kind)
    slots = {found[1] for template in pattern.templates for found in SLOT.finditer(template.text)}
    for template in pattern.templates:
        check_size(template)
        for found in SLOT.finditer(template.text):
            for note in map(str.strip, found[3].split(",")) if found[3] else ():
                if barred := WITHOUT.fullmatch(note):
                    context.kind(Word(template.part(*found.span(3)).place, barred[1]))
                elif note not in SLOT_NOTES:
                    hint = did_you_mean(note, SLOT_NOTES, f"it can be {listed(SLOT_NOTES, 'or')}")
                    raise mistake("syntax", template.part(*found.span(3)).place, f'a slot cannot be "{note}"', hint)
    wordings = [each for each in _notes(context, pattern.parent, node) if each.label in ("means", "properly")]
    for line in (line for each in wordings for line in each.lines):
        for found in re.finditer(r"\((\w+)\)", line.text):
            if found[1] not in slots:
                place, hint = line.part(*found.span(1)).place, did_you_mean(found[1], slots)
                raise mistake("unknown-name", place, f'this pattern has no slot called "{found[1]}"', hint)


def _slot_type(context: Context, parent: Kind, place: Place, name: str, written: str) -> Type:
    """A slot that fills one of the kind's fields may ask for less than the field can hold."""
    spelt = Span.of(d.Written(place, written.strip())).as_type()
    field = context.field(parent, name, place)
    if not field or field.formula or members.is_a_later_packs(field, context, place):
        return context.attempt(lambda: context.type_named(spelt), BROKEN)
    is_known = all(context.find_kind(each, place) for each in written.strip().removeprefix("list of ").split(" or "))
    own = context.type_named(spelt) if is_known else field.type
    return own if type(own) is type(field.type) and fits(own, field.type) else field.type


def _declare_kind(context: Context, parent: Kind, node: d.Pattern, is_deferred: bool) -> Kind:
    kind = members.private_kind(context, parent, f'"{node.templates[0].text}"', node.place)
    kind.is_pattern, kind.is_deferred = True, is_deferred
    for template in node.templates:
        for found in SLOT.finditer(template.text):
            # A slot that is named for one of the kind's own fields fills that field.
            field = context.field(kind, found[1], node.place)
            if field and not field.formula and not members.is_a_later_packs(field, context, node.place):
                kind.slots[found[1]] = field
            else:
                of = Span.of(template.part(*found.span(2))).as_type()
                members.add_choice(context, kind, d.Parameter(template.part(*found.span(1)).place, found[1], of))
    # Each pattern's written fields hang on one stand-in entry, which all its readings share.
    template_entry = context.entries.make(kind, f'the pattern "{node.templates[0].text}"', ())
    context.rules.defined_by[node] = kind
    notes = _notes(context, parent, node)
    own = [each for each in node.members if each not in notes]
    is_casual = any(each.label == "properly" for each in notes)
    written = context.entries.pattern_fields.setdefault(kind, {})
    members.fill_in(context, template_entry, node.place, written, own, is_whole=not is_casual)
    kind.announce()
    return kind


def _keep_within_kind(context: Context, kind: Kind) -> None:
    """Code that calls a formula is compiled before the patterns that are put off have been looked at."""

    def demand(name: str) -> None:
        owner = kind.fields[name].owner
        assert owner is not None
        allowed = context.rules.effects.of(c.Dispatch(name, frozenset([owner]), ()))
        context.demand(c.Call(kind.own_methods[name], ()), allowed, kind.own_methods[name].place, f"{name}, here,")

    for name, routine in kind.own_methods.items():
        if name in kind.fields and name not in kind.own_fields:
            context.later(routine.place, partial(demand, name), 2)
