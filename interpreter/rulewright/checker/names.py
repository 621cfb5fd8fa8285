"""Resolves words and names, and reads fields."""

from __future__ import annotations

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from rulewright.checker.context import Context
from rulewright.checker.scope import Scope, Typed, known
from rulewright.model.code import (
    MACHINE,
    NO,
    NONE,
    STATE,
    YES,
    Attribute,
    Body,
    Call,
    Choose,
    Code,
    Const,
    Dispatch,
    Items,
    Local,
    Machine,
    Operation,
    Return,
    Routine,
    native,
)
from rulewright.model.kinds import Field
from rulewright.model.tables import empty_value
from rulewright.model.types import (
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    Many,
    RowType,
    TableType,
    Things,
    Type,
    describe,
    join,
    noun,
    overlap,
    things,
    widened,
)
from rulewright.model.values import Entry
from rulewright.packs.namespace import bare, entry_label
from rulewright.support.english import NUMBER_WORDS, fold, listed, singulars, with_article
from rulewright.support.problems import NOWHERE, Mistake, Place, Problem, mistake
from rulewright.syntax.expressions import Word

_CONSTANTS = {
    "yes": Typed(YES, TRUTH),
    "no": Typed(NO, TRUTH),
    "nothing": Typed(NONE, NOTHING),
    "nobody": Typed(NONE, NOTHING),
    "reason": Typed(Attribute(MACHINE, "reason"), TEXT),
    **{word: Typed(Const(value), NUMBER) for word, value in {**NUMBER_WORDS, "a": 1, "an": 1}.items()},
}


class AmbiguousName(Mistake):
    """A name that several kinds have. What stands beside it may yet show which is meant."""

    def __init__(self, problem: Problem, meanings: list[Type]) -> None:
        super().__init__(problem)
        self.meanings = meanings


class Member(NamedTuple):
    """A field as one or more kinds have it, with the thing to read it from (none for a `let`)."""

    subject: Typed | None
    fields: list[Field]
    spelling: str = ""

    @property
    def field(self) -> Field:
        return self.fields[0]

    @property
    def implied(self) -> str:
        """Whose field a bare word is: "it", "this", "holder" or "game"."""
        return self.spelling.partition(".")[0] if self.subject else "game"


def member_of(scope: Scope, subject: Typed, word: Word, spelling: str = "") -> Member | None:
    if not isinstance(subject.type, Things):
        return None
    kinds = sorted(subject.type.kinds, key=lambda kind: kind.name)
    fields = [scope.context.field(kind, word.text, word.place) for kind in kinds]
    if not all(fields):
        return None
    member = Member(subject, [field for field in fields if field], spelling)
    if not spelling:
        # With a spelling it is only one of the things that a bare word may mean.
        scope.context.resolutions.members[word] = member
    return member


def columns_of(row: RowType) -> dict[str, Type]:
    shape = row.table.shape
    return row.table.rolled_columns if row.rolled else {**shape.columns, shape.key_name: shape.key_type}


def cell_of(row: Typed, name: str) -> Typed | None:
    if isinstance(row.type, RowType) and (column := columns_of(row.type).get(name)):
        return Typed(native("cell", row.code, Const(name), Const(empty_value(column))), column)
    return None


def field_names(of: Type) -> list[str]:
    if isinstance(of, Many):
        return field_names(of.element)
    if isinstance(of, RowType):
        return list(columns_of(of))
    kinds = of.kinds if isinstance(of, Things) else ()
    return [name for kind in kinds for each in kind.lineage for name in each.own_fields]


def find_member(scope: Scope, word: Word, with_parameters: bool = False) -> Member | None:
    """A word as a field of `it`, `this` or `holder`, or as a global. It must not be two of these."""
    context = scope.context
    owners: list[tuple[str, Typed]] = [
        (name, scope.locals[name]) for name in ("it", "this", "holder") if name in scope.locals
    ]
    owners.append(("game", Typed(STATE, context.builtin("game"))))
    members = [member_of(scope, owner, word, f"{name}.{word.text}") for name, owner in owners]
    if value := context.value(word.text, word.place):
        members.append(Member(None, [value], f"the let at {value.place}"))
    found = [member for member in members if member and (member.field.parameters or not with_parameters)]
    found = context.namespace.preferred(word.place, found, lambda member: member.field.place)
    distinct = found
    if len(found) > 1:
        # A player's own hooks have that player as both `this` and `holder`; the game's fields are globals.
        same = {"holder": ("this",), "game": ("this", "holder")}
        distinct = [
            member
            for position, member in enumerate(found)
            if not any(
                other.field is member.field
                and other.spelling.partition(".")[0] in same.get(member.spelling.partition(".")[0], ())
                and other.field.owner is not None
                and other.field.owner.name in ("player", "game")
                for other in found[:position]
            )
        ]
    if len(distinct) > 1:
        spellings = [member.spelling for member in distinct]
        hint = f"write {listed([each for each in spellings if ' ' not in each], 'or')}"
        raise mistake("ambiguous", word.place, f"{word.text} could mean {listed(spellings, 'or')}", hint)
    if distinct:
        context.resolutions.members[word] = distinct[0]
    return distinct[0] if distinct else None


def plain_word(scope: Scope, word: Word) -> Typed | None:
    """The meanings of a word that are not fields."""
    name = "holder" if word.text == "you" else word.text
    if name in scope.locals:
        return known(scope.locals[name])
    return cell_of(scope.locals["it"], name) if "it" in scope.locals else None


def word_value(scope: Scope, word: Word) -> Typed:
    if value := plain_word(scope, word):
        return value
    if member := find_member(scope, word):
        if member.field.parameters:
            hint = f"write {word.text}({', '.join(member.field.parameters)})"
            raise mistake("arguments", word.place, f"{word.text} needs values to work on", hint)
        return read(scope, member, (), word.place)
    if word.text == "game":
        return Typed(STATE, scope.context.builtin("game"))
    if word.text in _CONSTANTS:
        return _CONSTANTS[word.text]
    raise unknown_word(scope, word)


def unknown_word(scope: Scope, word: Word, *others: str, hint: str = "") -> Exception:
    rules = scope.context.rules
    owners = [known(scope.locals[name]).type for name in ("it", "this", "holder") if name in scope.locals]
    words = [*scope.locals, *rules.values, *rules.kinds["game"].own_fields, "yes", "no", "nothing", *others]
    words += [name for owner in owners for name in field_names(owner)]
    names = [entry.name for kind in rules.kinds.values() if (entry := kind.names.get(word.text))]
    hints = {"true": "write yes", "false": "write no", "none": "write nothing"}
    hint = hints.get(word.text, hint)
    if word.text in ("holder", "you", "bearer", "this"):
        words, hint = [], f"{word.text} is known only inside an entry's triggers, actions and modifiers"
    elif names:
        words, hint = [], f"a name starts with a capital: {names[0]}"
    elif word.text in rules.kinds:
        hint = f"in a trigger, write a {word.text}; for all of them, write every {word.text}"
    return scope.context.unknown("word", word.text, word.place, words, hint)


def unknown_field(scope: Scope, subject: Typed, word: Word) -> Exception:
    if not field_names(known(subject).type):
        return mistake("type", word.place, f"{describe(subject.type)} has no fields")
    error = scope.context.unknown("field", word.text, word.place, field_names(subject.type))
    if error.problem and error.problem.code == "unknown-name":
        hint = error.problem.hint
        if word.text in field_names(subject.type):
            hint = "only some of these kinds have it; test which it is first, with is a"
        return mistake("unknown-field", word.place, f'{describe(subject.type)} has no "{word.text}"', hint)
    return error


def read(scope: Scope, member: Member, arguments: Sequence[Code], place: Place) -> Typed:
    """A field's value, with whatever modifies it."""
    field, subject = member.field, member.subject
    if field.formula and field.formula.building and "type" not in vars(field) and not _declares_type(field):
        hint = "if it is meant to, say what it gives: let name(n) gives number = ..." if field.parameters else ""
        raise mistake("cycle", place, f"{field.name} depends on itself", hint, field.place)
    result: Type | None = field.type
    for other in member.fields[1:]:
        result = join(result, other.type) if result and bool(other.formula) == bool(field.formula) else None
    if result is None:
        raise mistake("type", place, f"these kinds do not agree on what {field.name} is", "test which it is first")
    known(Typed(NONE, result))
    ways = ways_to_modify(scope.context, member)
    if not any(ways):
        return Typed(unmodified(member, arguments), result)
    given = [subject.code, *arguments] if subject else list(arguments)
    if all(map(is_plain, given)):
        return Typed(_modified(member, arguments, ways), result)
    # The subject and the arguments are each needed twice, so a routine works them out once.
    key = tuple(member.fields), subject and subject.type
    if key not in scope.context.readers:
        names = [f"given {at}" for at in range(len(given))]
        inner = member._replace(subject=subject and Typed(Local(names[0]), subject.type))
        code = _modified(inner, [Local(name) for name in names[bool(subject) :]], ways)
        scope.context.readers[key] = Routine(
            f"reading {field.name}", NOWHERE, lambda: Body(tuple(names), [Return(NOWHERE, code)])
        )
    return Typed(Call(scope.context.readers[key], tuple(given)), result)


def is_plain(code: Code) -> bool:
    """Whether working it out twice is cheap, and comes to the same."""
    return isinstance(code, Local | Machine | Const) or (isinstance(code, Attribute) and is_plain(code.subject))


def _modified(member: Member, arguments: Sequence[Code], ways: tuple[bool, bool]) -> Code:
    name, base = Const(member.field.name), unmodified(member, arguments)
    about = (name, member.subject.code if member.subject else NONE, Items(tuple(arguments)))
    code = native("modified", MACHINE, *about, base, *map(Const, ways))
    # Most of the time nothing in the game modifies a given name.
    return code if ways[0] else Choose(Operation("in", name, Attribute(MACHINE, "touched")), code, base)


def _declares_type(field: Field) -> bool:
    return getattr(field.node, "gives", None) is not None


def unmodified(member: Member, arguments: Sequence[Code] = ()) -> Code:
    field, subject = member.field, member.subject
    if field.formula is None:
        assert subject is not None
        return Attribute(subject.code, field.name)
    if subject is None:
        return Call(field.formula, tuple(arguments))
    assert isinstance(subject.type, Things)
    return Dispatch(field.name, subject.type.kinds, (subject.code, *arguments))


def ways_to_modify(context: Context, member: Member) -> tuple[bool, bool]:
    """Whether things that it holds can modify this value, and whether anything else in a game can."""
    modifiers = context.rules.modifiers.get(member.field.name, ())
    outside = bare(member.field.name) in context.rules.modified_for_a_period
    within = any(modifier.within in member.fields for modifier in modifiers)
    return within, outside or any(modifier.within is None for modifier in modifiers)


def name_value(scope: Scope, name: str, place: Place, wanted: Type | None, field: str = "") -> Typed:
    """An entry or a table. The wanted type picks the kind; so does a field that is read from it."""
    context, rules = scope.context, scope.context.rules
    while isinstance(wanted, Many):
        wanted = wanted.element
    if isinstance(wanted, Things) and all(kind.name != "thing" for kind in wanted.kinds):
        entry = context.entries.named(things(*(kind.public for kind in wanted.kinds)), name, place)
        return Typed(Const(entry), widened(things(entry.kind_)))
    table = context.table(name, place)
    if table and wanted is not None and noun(wanted).startswith(("table", "dice")):
        return Typed(Const(table), TableType(table))
    entries: list[Entry] = []
    for spelling in (fold(name), *singulars(fold(name))):
        named = (
            context.entries.written(kind, spelling, place) for kind in rules.kinds.values() if spelling in kind.names
        )
        entries = entries or [
            entry
            for entry in dict.fromkeys(named)
            if entry and context.namespace.admits(place, entry.kind_.public.place)
        ]
    if field:
        entries = [entry for entry in entries if context.field(entry.kind_, field, place)] or entries
    entries = [entry for entry in entries if entry.kind_.name not in ("ruling", "rule")] or entries
    if table and not entries:
        return Typed(Const(table), TableType(table))
    options = [
        (
            Typed(Const(entry), things(entry.kind_)),
            rules.places[entry],
            entry_label(entry.kind_.public.name, entry.name),
        )
        for entry in entries
    ]
    options += [(Typed(Const(table), TableType(table)), table.node.place, "")] if table else []
    options = context.namespace.preferred(place, options, itemgetter(1), itemgetter(2))
    if len(options) == 1:
        return options[0][0]
    if options:
        words = [noun(value.type).partition(" like")[0] for value, *_ in options]
        # The latest to be declared is the likeliest.
        hint = "say which: " + listed((f'{word.replace(" ", "_")}("{name}")' for word in reversed(words)), "or")
        problem = Problem("ambiguous", place, f"{name} is the name of {listed(map(with_article, words), 'and')}", hint)
        raise AmbiguousName(problem, [widened(value.type) for value, *_ in options])
    names = [entry.name for kind in rules.kinds.values() for entry in kind.entries]
    lower = [word for word in (*scope.locals, *rules.values, *rules.kinds["game"].own_fields) if word == name.lower()]
    if whole := next((each for each in names if re.match(rf"{re.escape(name)}(,| [a-z])", each)), None):
        raise mistake(
            "unknown-name",
            place,
            f'nothing is called "{name}"',
            f'if you mean {whole}, put it in quotes: "{whole}"',
        )
    raise context.unknown("thing", name, place, lower or [*names, *map(str, rules.tables.values())])


def may_be_copied(context: Context, entry: Entry) -> bool:
    """Whether copies or choices of this entry can exist, which then count as the entry itself."""
    kind = entry.kind_
    if entry.origin_ is not entry or kind.is_pattern:
        return False
    fields = [field for each in kind.lineage if each.name != "thing" for field in each.own_fields.values()]
    zones = [field.type.element for field in context.zones if isinstance(field.type, Many)]
    return any(not field.formula for field in fields) or any(overlap(zone, things(kind)) for zone in zones)
