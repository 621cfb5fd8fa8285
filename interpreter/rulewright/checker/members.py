"""Declares what stands inside a kind, an entry or a pattern."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import TypeGuard

from rulewright.checker import actions, constraints, formulas, modifiers, steps, triggers
from rulewright.checker.context import Context
from rulewright.checker.expressions import expect, narrowed
from rulewright.checker.literals import read_field
from rulewright.checker.scope import Scope
from rulewright.model import code as c
from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Phrase
from rulewright.model.types import BROKEN, TRUTH, Type, things
from rulewright.model.values import Entry
from rulewright.packs.merging import other_names
from rulewright.support.english import listed, spaced, with_article
from rulewright.support.problems import Mistake, Place, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

_NAME_LABELS = ("formerly", "also")


def declare_member(context: Context, kind: Kind, node: e.Node) -> None:
    """Anything but a field's own declaration or value. The game is the kind of the top level."""
    match node:
        case d.Formula():
            field = context.field(kind, node.name, node.place)
            if kind.private and node.manner in ("let", "holds") and is_a_later_packs(field, context, node.place):
                formulas.declare_formula(context, kind, e.altered(node, name=_set_aside(context, field, node.place)))
            elif field is None or (field.owner is kind and not kind.private):
                if node.manner == "change" or (kind.private and node.manner not in ("let", "holds")):
                    raise _no_such_field(context, kind, node.name, node.place)
                formulas.declare_formula(context, kind, node)
            else:
                formulas.override(context, kind, field, node)
        case d.Rule():
            constraints.declare_rule(context, kind, node)
        case d.ShortLabel():
            context.later(node.place, partial(_check_short_label, context, kind, node))
        case d.Show():
            kind.own_shows.append(constraints.show_routine(context, kind, node))
        case s.Modify():
            kind.own_hooks.append(modifiers.standing(context, kind, node))
        case d.Trigger():
            kind.own_hooks.append(triggers.declare(context, kind, node))
        case d.Action():
            kind.own_hooks.append(actions.declare(context, kind, kind.name, node))
        case d.Verb():
            declare_verb(context, kind, node)
        case s.Prose():
            steps.quote(Scope.of(context, "formula", kind if kind.private else None), node.text)


def is_a_later_packs(field: Field | None, context: Context, place: Place) -> TypeGuard[Field]:
    """Whether a pack has added to a kind what one of its base's entries or patterns has as its own."""
    pack = context.rules.pack_of(place)
    return (
        field is not None
        and pack in context.namespace.marking
        and not pack.builds_on(context.rules.pack_of(field.place))
    )


def _set_aside(context: Context, rival: Field, place: Place) -> str:
    context.forget_fields()
    return context.namespace.set_aside("word", rival.name, place, rival.place)


def _no_such_field(context: Context, kind: Kind, label: str, place: Place, lines: Sequence[d.Written] = ()) -> Mistake:
    if label and label in context.unreadable:
        return Mistake()
    if label and context.namespace.was_refused(label, place):
        return context.namespace.private(label, place)

    from rulewright.checker.field_hints import unknown_label

    return unknown_label(context, kind, label, place, list(lines))


def _check_short_label(context: Context, kind: Kind, node: d.ShortLabel) -> None:
    for part in node.parts:
        if context.field(kind, part.text, part.place) is None:
            raise _no_such_field(context, kind, part.text, part.place)
    if (field := kind.field(node.label)) and context.rules.pack_of(field.place) is context.rules.pack_of(node.place):
        raise mistake("duplicate", node.place, f"{node.label} is declared twice", "rename one of them", field.place)


def phrase_of(context: Context, written: e.Phrase, this: Kind | None = None) -> Phrase:
    shape: list[str | None] = []
    slots: dict[str, e.TypeName | None] = {}
    for piece in written.pieces:
        is_this = this is not None and isinstance(piece, e.Word) and piece.text == "this"
        if isinstance(piece, e.Binding) or is_this:
            name = piece.name.text if isinstance(piece, e.Binding) else "this"
            if name in slots:
                raise mistake("duplicate", piece.place, f"two slots are called {name}", "rename one of them")
            slots[name] = piece.type if isinstance(piece, e.Binding) else None
            shape.append(None)
        elif isinstance(piece, e.Word | e.Name):
            shape.append(piece.text)
        else:
            raise mistake(
                "syntax",
                piece.place,
                "a phrase is made of words and slots",
                "write a slot as (amount: number)",
            )
    if not any(shape):
        raise mistake("syntax", written.place, "a phrase needs a word of its own", "add one")

    def slot_type(name: e.TypeName | None) -> Type:
        if name is None:
            assert this is not None
            return things(this)
        return context.attempt(lambda: context.type_named(name), BROKEN)

    phrase = Phrase(
        written.text, written.place, tuple(shape), tuple(slots), lambda: tuple(map(slot_type, slots.values()))
    )
    phrase.aside = written.aside
    phrase.receiver = list(slots).index("this") if "this" in slots else None
    context.later(written.place, lambda: phrase.slot_types)
    return phrase


def slot_scope(context: Context, phrase: Phrase) -> tuple[Scope, tuple[str, ...]]:
    scope = Scope.of(context, "verb")
    for name, of in zip(phrase.slot_names, phrase.slot_types, strict=True):
        scope = scope.bind(name, of)
    return scope, tuple(sorted(phrase.slot_names, key=lambda name: name != "this"))


def declare_verb(context: Context, kind: Kind | None, node: d.Verb) -> None:
    verb = phrase_of(context, node.phrase, kind)

    def build() -> c.Body:
        scope, parameters = slot_scope(context, verb)
        return c.Body(parameters, steps.block(scope, node.steps))

    def payable() -> c.Body:
        scope, parameters = slot_scope(context, verb)
        statements: list[c.Statement] = []
        for line in actions.opening(node.steps)[0]:
            if isinstance(line, s.OnlyIf):
                statements.append(
                    c.If(line.place, expect(scope, line.condition, TRUTH), [], [c.Return(line.place, c.NO)])
                )
                scope = narrowed(scope, line.condition)
            else:
                scope, more = steps.continued(scope, [line])
                statements += more
        return c.Body(parameters, [*statements, c.Return(node.place, c.YES)], TRUTH)

    name = f"{kind.name}: to {verb.text}" if kind else f"to {verb.text}"
    verb.routine = context.routine(name, node.place, build)
    if kind is None:
        verb.payable = context.routine(f"{name} (payable)", node.place, payable, round_number=9)
        context.rules.verbs.append(verb)
        return
    if verb.receiver is None:
        raise mistake(
            "misplaced",
            node.place,
            "a verb inside a kind or an entry must mention this",
            "or move it outside",
        )
    for spelling in context.namespace.spellings("method", verb.key, node.place):
        if inherited := [each for each in kind.lineage[1:] if spelling in each.own_methods]:
            verb.aside += spelling.removeprefix(verb.key)
            break
    if (kind.private or node.changes) and not inherited:
        known = [verb.text for verb in context.rules.verbs if verb.receiver is not None]
        message = f"{with_article(spaced(kind.public.name))} has no such verb"
        raise mistake(
            "unknown-phrase",
            node.place,
            message,
            did_you_mean(verb.text, known, "declare it in the kind first"),
        )
    if first := kind.own_methods.get(verb.key):
        hint = f"to alter the first, put this under change kind {kind.public.name}:"
        raise mistake("duplicate", node.place, f"{verb.text} is declared twice", hint, first.place)
    kind.own_methods[verb.key] = verb.routine
    if not inherited:
        context.rules.verbs.append(verb)


def private_kind(context: Context, parent: Kind, name: str, place: Place) -> Kind:
    kind = Kind(f"{parent.name} {name}", place, parent, private=True)
    parent.children.append(kind)
    return kind


def add_choice(context: Context, kind: Kind, parameter: d.Parameter) -> None:
    rival = kind.field(parameter.name)
    name = (
        _set_aside(context, rival, parameter.place)
        if is_a_later_packs(rival, context, parameter.place)
        else parameter.name
    )
    field = kind.slots[parameter.name] = Field(
        name, parameter.place, kind, None, lambda: context.parameter_type(parameter) or BROKEN
    )
    kind.choices.append(formulas.add_field(context, kind.own_fields, field))


def declare_entry(context: Context, node: d.Entry) -> Entry:
    """The entry's name. Its members wait until every kind is whole."""
    parent = context.find_kind(node.word.text, node.place)
    if parent is None or parent.name in ("thing", "game"):
        from rulewright.checker.kind_hints import unknown_kind

        context.unreadable.add(node.name.casefold())
        raise unknown_kind(context, node)
    has_code = node.parameters or any(_is_code(context, parent, member) for member in node.members)
    kind = private_kind(context, parent, node.name, node.place) if has_code else parent
    return context.entries.declare(kind, node.name, node.place, other_names(node.members, *_NAME_LABELS))


def _is_code(context: Context, kind: Kind, member: e.Node) -> bool:
    if isinstance(member, d.Field):
        field = context.field(kind, member.label, member.place)
        return bool(field and field.formula)
    return not isinstance(member, s.Prose) or member.text.literal is None


def fill_entry(
    context: Context, entry: Entry, members: Sequence[e.Node], parameters: Sequence[d.Parameter] = ()
) -> None:
    context.rules.written[entry] = {}
    context.rules.prose[entry] = [member for member in members if isinstance(member, s.Prose)]
    for parameter in parameters:
        context.attempt(partial(add_choice, context, entry.kind_, parameter), None)
    fill_in(context, entry, context.rules.places[entry], context.rules.written[entry], members)


def fill_in(
    context: Context,
    entry: Entry,
    place: Place,
    written: dict[str, d.Field],
    members: Sequence[e.Node],
    is_whole: bool = True,
) -> None:
    """An entry that `is_whole` has to give every field that is required."""
    kind = entry.kind_
    for at, member in enumerate(members):
        try:
            is_whole &= not isinstance(member, s.Unreadable)
            if isinstance(member, d.Field):
                _write(context, entry, written, member)
            elif isinstance(member, d.Stray):
                from rulewright.checker.field_hints import stray_line

                context.reword(member.problem, stray_line(context, kind, member, members[:at]))
            elif kind.private:
                declare_member(context, kind, member)
        except Mistake as error:
            context.rules.report(error)
            is_whole = False

    def require_fields() -> None:
        given = {*written, *(field.name for field in kind.slots.values())}
        missing = [
            spaced(field.name)
            for field in kind.stored.values()
            if field.required and field.name not in given and field.name not in kind.defaults
        ]
        if missing:
            hint = f"add the line {missing[0]}: and its value"
            raise mistake(
                "missing-field",
                place,
                f"{entry.name} has no {listed(missing, 'or')}",
                hint,
            )

    if is_whole:
        context.later(place, require_fields)


def _write(context: Context, entry: Entry, written: dict[str, d.Field], node: d.Field) -> None:
    if node.label in _NAME_LABELS:
        return
    kind = entry.kind_
    field = context.field(kind, node.label, node.place)
    if field is None or field.name in ("name", "zone") or field in kind.choices:
        raise _no_such_field(context, kind, node.label, node.place, node.lines)
    if field.formula:
        # A plain value stands in for a formula, whatever that formula is given.
        parameters = ("this", *field.parameters)
        body = cache(
            lambda: c.Body(parameters, [c.Return(node.place, c.Const(read_field(context, node, field, entry)))])
        )
        formulas.set_method(context, kind, field, node.place, body)
    elif field.name not in written:
        written[field.name] = node
        context.later(node.place, lambda: getattr(entry, field.name))
    elif getattr(getattr(field.node, "type", None), "word", "") in ("list", "tally", "wording", "deck"):
        written[field.name] = d.Field(node.place, node.label, [*written[field.name].lines, *node.lines])
    else:
        first = written[field.name].place
        raise mistake("duplicate", node.place, f"{spaced(field.name)} is given twice", "remove one of them", first)
