"""Declares patterns. One in a bundled ruleset is left as its templates until some text is read by it."""

from __future__ import annotations

import re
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
from rulewright.syntax.expressions import Node, TypeName
from rulewright.syntax.span import Span
from rulewright.wording.templates import SLOT, SLOT_NOTES, check_size

_USUAL_TYPE = re.compile(r"(list of )?([a-z]\w*)")


def declare_pattern(context: Context, node: d.Pattern) -> None:
    outline = context.rules.outlines.get(node)
    if node.kind.text == "text" and "text" not in context.rules.kinds:
        _declare_rewording(context, node, outline.notes if outline else node.members)
        return
    parent = context.kind(node.kind)
    notes: dict[str, list[str]] = {}
    written = outline.notes if outline else [each for each in node.members if _is_note(context, parent, each)]
    for note in written:
        assert isinstance(note, d.Field)
        notes.setdefault(note.label, []).extend(line.text for line in note.lines)
    pattern = Pattern(
        parent,
        node.place,
        node.templates,
        notes,
        has_members=outline.has_members if outline else len(written) < len(node.members),
        is_changed=not outline and any(each.place.file != node.place.file for each in node.members),
        declare=partial(_declare_kind, context, parent, node, outline is not None),
        slot_type=partial(_slot_type, context, parent, node.place),
    )
    parent.patterns.append(pattern)
    if outline:
        parent.has_deferred_patterns = True
    else:
        _ = pattern.kind
    context.later(node.place, partial(_check, context, pattern, written))


def _is_note(context: Context, parent: Kind, member: Node) -> bool:
    is_labelled = isinstance(member, d.Field) and member.label in d.PATTERN_NOTES
    return is_labelled and not context.field(parent, getattr(member, "label", ""), member.place)


def _declare_rewording(context: Context, node: d.Pattern, lines: list[d.Field] | list[Node]) -> None:
    match lines:
        case [d.Field(label="properly", lines=[proper])] if not any(SLOT.search(each.text) for each in node.templates):
            context.rules.rewordings.append(Rewording(node.templates, proper.text))
        case _:
            hint = "give it no slots, and one line such as properly: their"
            raise mistake("misplaced", node.place, "a pattern of text only says which words are the proper ones", hint)


def _check(context: Context, pattern: Pattern, notes: list[d.Field] | list[Node]) -> None:
    if pattern.kind.is_deferred:
        _keep_within_kind(context, pattern.kind)
    slots = {found[1] for template in pattern.templates for found in SLOT.finditer(template.text)}
    for template in pattern.templates:
        check_size(template)
        for found in SLOT.finditer(template.text):
            for note in map(str.strip, found[3].split(",")) if found[3] else ():
                if note not in SLOT_NOTES:
                    hint = did_you_mean(note, SLOT_NOTES, f"it can be {listed(SLOT_NOTES, 'or')}")
                    raise mistake("syntax", template.part(*found.span(3)).place, f'a slot cannot be "{note}"', hint)
    wordings = [each for each in notes if isinstance(each, d.Field) and each.label in ("means", "properly")]
    for line in (line for each in wordings for line in each.lines):
        for found in re.finditer(r"\((\w+)\)", line.text):
            if found[1] not in slots:
                place, hint = line.part(*found.span(1)).place, did_you_mean(found[1], slots)
                raise mistake("unknown-name", place, f'this pattern has no slot called "{found[1]}"', hint)


def _slot_type(context: Context, parent: Kind, place: Place, name: str, written: str) -> Type:
    """A slot that fills one of the kind's fields may ask for less than the field can hold."""
    if found := _USUAL_TYPE.fullmatch(written.strip()):
        inner = TypeName(place, found[2])
        spelt = TypeName(place, "list", "of", inner) if found[1] else inner
    else:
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
    own = [each for each in node.members if not _is_note(context, parent, each)]
    is_casual = any(getattr(each, "label", "") == "properly" for each in node.members if each not in own)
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
