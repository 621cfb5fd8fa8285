"""Which fields a modifier reads, and whose, so that a value that it gave can be kept until one of them changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from rulewright.model import code as c
from rulewright.model.effects import Effects, parts
from rulewright.model.kinds import Kind
from rulewright.model.values import Entry
from rulewright.runtime.changes import ANYTHING, EVERYTHING, Names

# What these give can change with no step storing a field that the code names.
_UNTRACKED = frozenset(("broken_rules", "copy", "prose", "uses", "reason"))


class Whose(Enum):
    SUBJECT = "the thing whose value is being worked out"
    BEARER = "the thing that lends the modifier"
    WITHIN = "a thing in one of the subject's zones"
    CONTENTS = "a list of such things"
    ANYONE = "any thing"
    MEMBERSHIP = "a list that is only searched for the subject"
    # An Enum's own hash is written in Python, and these are hashed at every turn.
    __hash__ = object.__hash__


class Reads(NamedTuple):
    fields: set[tuple[str, Whose]]
    # The values that it reads with their own modifiers.
    modified: set[tuple[str, Whose | Entry]]
    untracked: set[str]
    # Those of the modified values that a thing's own holdings can change.
    inward: set[str]


# A routine, with what is known of its arguments.
_Call = tuple[Any, tuple[Entry | Whose | None, ...]]


class _Open(NamedTuple):
    """It stands in a call for whichever versions of a formula come with patterns that were put off."""

    kind: Kind
    key: str


class Dependencies:
    """It follows the entries that it is given, so one line of wording depends only on the patterns that read it.

    A routine that has never run has had no part in any value, and is left out until it does. `edition` then moves on.
    """

    def __init__(self, effects: Effects, is_zone: Callable[[str], bool]) -> None:
        self.edition = 0
        self._effects, self._is_zone = effects, is_zone
        self._ever_run: set[c.Routine] = set()
        self._left_out: dict[c.Routine | _Open, set[_Call]] = {}
        # For each formula of a kind, the versions that patterns which were put off have brought, once they have run.
        self._late_versions: dict[_Open, list[c.Routine]] = {}
        self._awaited: dict[c.Routine, list[_Open]] = {}
        self._own: dict[_Call, tuple[Reads, set[_Call]]] = {}
        self._total: dict[_Call, Reads] = {}
        self._of_openings: dict[frozenset[int], Names] = {}

    def note_first_run(self, routine: c.Routine) -> None:
        self._ever_run.add(routine)
        outdated = self._left_out.pop(routine, set())
        for formula in self._awaited.pop(routine, ()):
            self._late_versions[formula].append(routine)
            outdated |= self._left_out.pop(formula, set())
        if outdated:
            self.edition += 1
            self._of_openings.clear()
            for start in outdated:
                self._total.pop(start, None)

    def of_modifier(self, routine: c.Routine, this: Any, subject: Whose | Entry = Whose.SUBJECT) -> Reads:
        return self._of((routine, (this if isinstance(this, Entry) else None, Whose.BEARER, None, subject)))

    def of_opening(self, opening: c.Routine, lent: dict[Any, list[Any]]) -> Names:
        """Every name that a trigger's opening conditions read, through modifiers too."""
        found = [self._of((opening, ()))]
        names: set[str] = set()
        for reads in found:
            for name in {name for name, _ in reads.modified if name in lent} - names:
                names.add(name)
                found += [self.of_modifier(hook.routine, this) for hook, this, *_ in lent[name]]
        key = frozenset(map(id, found))
        if key not in self._of_openings:
            read = frozenset(name for reads in found for name, _ in reads.fields | reads.modified)
            is_whole = not any(reads.untracked or reads.inward for reads in found)
            self._of_openings[key] = read | {ANYTHING} if is_whole else EVERYTHING
        return self._of_openings[key]

    def _of(self, start: _Call) -> Reads:
        if start not in self._total:
            # Anything can be put into words, by its name.
            total, seen, pending = Reads({("name", Whose.ANYONE)}, set(), set(), set()), {start}, [start]
            while pending:
                if isinstance((call := pending.pop())[0], _Open):
                    self._left_out.setdefault(call[0], set()).add(start)
                    versions = {(each, call[1]) for each in self._versions_that_have_run(call[0])}
                    pending += versions - seen
                    seen |= versions
                    continue
                if call[0] not in self._ever_run:
                    self._left_out.setdefault(call[0], set()).add(start)
                    continue
                if call not in self._own:
                    self._own[call] = self._scan(*call)
                reads, calls = self._own[call]
                for whole, part in zip(total, reads, strict=True):
                    whole.update(part)  # type: ignore[attr-defined]
                pending += calls - seen
                seen |= calls
            self._total[start] = total
        return self._total[start]

    def _versions_that_have_run(self, formula: _Open) -> list[c.Routine]:
        def note(kind: Kind) -> None:
            if kind.is_deferred and (routine := kind.own_methods.get(formula.key)):
                if routine in self._ever_run:
                    self._late_versions[formula].append(routine)
                else:
                    self._awaited.setdefault(routine, []).append(formula)

        if formula not in self._late_versions:
            self._late_versions[formula] = []
            formula.kind.for_each_in_family(note)
        return self._late_versions[formula]

    def _scan(self, routine: c.Routine, given: tuple[Any, ...]) -> tuple[Reads, set[_Call]]:
        code = list(parts(routine.body.statements))
        known = self._locals(routine.body.parameters, given, code)
        reads, searched = Reads(set(), set(), set(), set()), set()
        calls: set[_Call] = set()
        for part in () if _is_for_another_kind(routine.body.statements, known) else code:
            match part:
                case c.Native("copy", (_, original, *_)) if isinstance(_value(original, known), Entry):
                    pass
                case c.Attribute(name=name) | c.Native(name=name) if name in _UNTRACKED:
                    reads.untracked.add(name)
                case c.Native("is_member", (_, item, c.Attribute() as items)) if _whose(item, known) is Whose.SUBJECT:
                    reads.fields.add((items.name, Whose.MEMBERSHIP))
                    searched.add(id(items))
                case c.Native("modified", (_, c.Const(name), subject, _, _, c.Const(within), _)):
                    entry = _value(subject, known)
                    reads.modified.add((name, entry if isinstance(entry, Entry) else _whose(subject, known)))
                    reads.inward.update([name] if within else [])
                case c.Attribute() if id(part) not in searched and not isinstance(_value(part.subject, known), Entry):
                    reads.fields.add((part.name, _whose(part.subject, known)))
                case c.Native("new", (_, c.Const(kind), *_)):
                    calls.update((default, ()) for default in kind.defaults.values())
                case c.Call() | c.Dispatch():
                    calls.update(self._calls(part, known))
        return reads, calls

    def _calls(self, call: c.Call | c.Dispatch, known: dict[str, Any]) -> list[_Call]:
        values = [Whose.CONTENTS if self._is_contents(each, known) else _value(each, known) for each in call.arguments]
        given = tuple(each if isinstance(each, Entry | Whose) else None for each in values)
        if isinstance(call, c.Dispatch) and isinstance(given[0], Entry):
            method = given[0].kind_.methods.get(call.key)
            return [(method, given)] if method else []
        # An optional part that a line leaves out is never asked anything.
        is_absent = isinstance(call, c.Dispatch) and values[0] is None
        late = (
            [_Open(kind, call.key) for kind in call.kinds]
            if isinstance(call, c.Dispatch) and self._effects.is_open(call)
            else []
        )
        return [] if is_absent else [(callee, given) for callee in (*self._effects.callees(call), *late)]

    def _locals(self, parameters: tuple[str, ...], given: tuple[Any, ...], code: list[Any]) -> dict[str, Any]:
        """The known parameters, and each local that only ever names one, or ranges over the subject's zones."""
        known = {name: value for name, value in zip(parameters, given, strict=False) if value is not None}
        binders = [part for part in code if isinstance(part, c.Assign | c.ForEach | c.Clause)]
        times = Counter(part.name for part in binders)
        known = {name: value for name, value in known.items() if name not in times}
        for part in (part for part in binders if times[part.name] == 1):
            if isinstance(part, c.Assign):
                known[part.name] = _value(part.value, known) if isinstance(part.value, c.Local | c.Const) else _UNKNOWN
            elif self._is_contents(part.source, known):
                known[part.name] = Whose.WITHIN
        return known

    def _is_contents(self, code: c.Code, known: dict[str, Any]) -> bool:
        match code:
            case c.Attribute(c.Attribute(owner, name), "items"):
                return _value(owner, known) is Whose.SUBJECT and self._is_zone(name)
            case c.Native("plus", lists):
                return all(self._is_contents(each, known) for each in lists)
            case c.Call(arguments=(owner,)) | c.Dispatch(arguments=(owner,)) if _value(owner, known) is Whose.SUBJECT:
                return all(self._gives_contents(each.body) for each in self._effects.callees(code))
        return _value(code, known) is Whose.CONTENTS

    def _gives_contents(self, body: c.Body) -> bool:
        match body.statements:
            case [c.Return(value=c.Native() as value)]:
                return self._is_contents(value, {body.parameters[0]: Whose.SUBJECT})
        return False


def _is_for_another_kind(steps: list[c.Statement], known: dict[str, Any]) -> bool:
    """A modifier is tried on every field of its name, and opens by testing the subject's kind."""
    match [step for step in steps if not (isinstance(step, c.Assign) and isinstance(step.value, c.Const))]:
        case [c.If(_, c.Native("is_a", (subject, c.Const(kind))), _, [])]:
            return isinstance(entry := _value(subject, known), Entry) and kind not in entry.kind_.lineage
    return False


_UNKNOWN = object()


def _value(code: c.Code, known: dict[str, Any]) -> Any:
    match code:
        case c.Const(value):
            return value
        case c.Local(name):
            return known.get(name, _UNKNOWN)
        case c.Attribute(subject, name):
            owner = _value(subject, known)
            return vars(owner).get(name, _UNKNOWN) if isinstance(owner, Entry) else None if owner is None else _UNKNOWN
    return _UNKNOWN


def _whose(code: c.Code, known: dict[str, Any]) -> Whose:
    value = _value(code, known)
    return value if isinstance(value, Whose) else Whose.ANYONE
