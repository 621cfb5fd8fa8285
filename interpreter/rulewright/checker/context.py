"""What every part of the checker shares: the ruleset so far, and the work still to do."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from rulewright.checker.resolutions import Resolutions
from rulewright.model.code import Body, Effect, Routine
from rulewright.model.kinds import Action, Field, Kind
from rulewright.model.ruleset import Phase, Priority, Ruleset
from rulewright.model.tables import Table
from rulewright.model.types import (
    ANY_TABLE,
    BROKEN,
    DICE,
    NUMBER,
    TEXT,
    TRUTH,
    Many,
    RowType,
    TableType,
    Things,
    Type,
    things,
)
from rulewright.packs.merging import Merger
from rulewright.support import limits
from rulewright.support.english import fold, listed, singulars, spaced
from rulewright.support.problems import Mistake, Place, Problem, RulesError, did_you_mean, mistake
from rulewright.syntax.declarations import Example, Forbid, Layer, Parameter
from rulewright.syntax.expressions import Name, TypeName, Word

if TYPE_CHECKING:
    from rulewright.checker.entries import Entries

_SIMPLE: dict[str, Type] = {"number": NUMBER, "text": TEXT, "dice": DICE, "table": ANY_TABLE}
_CONTAINERS = ("list", "tally", "zone", "wording", "deck")
Found = TypeVar("Found")
Other = TypeVar("Other")


class Removed(Mistake):
    """A name that a later pack has removed, where that does no harm."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name


def _place_of(named: Kind | Field | Action) -> Place:
    return named.place


def _place_of_node(named: Table | Phase | Priority | Action) -> Place:
    return named.node.place


class Context:
    entries: Entries

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.merger = Merger(rules)
        self.namespace = self.merger.namespace
        # Checks that have been put off, with where their code stands. Later rounds run later.
        self.tasks: list[tuple[int, Place, Callable[[], object]]] = []
        self.demands: list[tuple[Any, Effect, Place, str]] = []
        self.holding: list[Field] = []
        self.zones: list[Field] = []
        self.holders: dict[Kind, tuple[Things, Things]] = {}
        self.hosts: dict[Action, Kind | None] = {}
        # By the folded name of the phase or action that each one adds to.
        self.layers: dict[str, list[Layer]] = {}
        self.forbids: dict[str, list[Forbid]] = {}
        self.resolutions = Resolutions()
        self.readers: dict[object, Routine] = {}
        self._listings: dict[Type, Kind] = {}
        self._fields: dict[tuple[Kind, str, str], Field] = {}
        self._copies: dict[str, int] = {}

    def later(self, place: Place, task: Callable[[], object], round_number: int = 0) -> None:
        self.tasks.append((round_number, place, task))

    def attempt(self, work: Callable[[], Found], otherwise: Other) -> Found | Other:
        try:
            return work()
        except Mistake as error:
            self.rules.report(error)
            return otherwise

    def routine(self, name: str, place: Place, build: Callable[[], Body], round_number: int = 0) -> Routine:
        """A routine under a name of its own, by which a save can find it."""
        unique, copies = name, self._copies.get(name, 1)
        while unique in self.rules.routines:
            copies += 1
            unique = f"{name} #{copies}"
        self._copies[name] = copies
        routine = Routine(unique, place, lambda: self.attempt(build, Body((), [], BROKEN)))
        self.rules.routines[unique] = routine
        self.later(place, lambda: routine.body, round_number)
        return routine

    def demand(self, code: Any, allowed: Effect, place: Place, what: str) -> None:
        """Require that code does no more than is allowed. It is judged once all that it calls is checked."""
        self.demands.append((code, allowed, place, what))

    def warn(self, code: str, place: Place, message: str, hint: str = "") -> None:
        self.rules.report(Problem(code, place, message, hint, "warning"))

    def reword(self, problem: Problem, better: Problem) -> None:
        """Replace what the parser has reported with what the kinds show to be wrong."""
        self.rules.problems.pop(problem, None)
        self.rules.report(better)

    def give_up(self, place: Place, message: str, hint: str) -> NoReturn:
        """Stop checking at a limit, with the errors that have been found so far."""
        last = Problem("too-large", place, message, hint)
        raise RulesError([*self.rules.errors[: limits.PROBLEMS], last], self.rules.texts) from None

    def give_up_if_swamped(self) -> None:
        problems = self.rules.problems
        if len(problems) > limits.PROBLEMS and (latest := next(reversed(problems))).severity == "error":
            message = f"there are more than {limits.PROBLEMS} problems, so checking stops here"
            self.give_up(latest.place, message, "mend those above, and check again")

    @cached_property
    def unreadable(self) -> set[str]:
        return {name for file in self.rules.files for name in file.unreadable}

    @cached_property
    def kinds_of_stages(self) -> list[Kind]:
        return [kind for kind in self.rules.kinds.values() if "in stages" in kind.notes]

    def unknown(self, what: str, name: str, place: Place, known: Iterable[str], hint: str = "") -> Mistake:
        """The mistake of using a name that nothing has, unless an unreadable line meant to declare it."""
        if fold(name) in self.unreadable:
            return Mistake()
        if self.namespace.was_refused(name, place):
            return self.namespace.private(name, place)
        for (word, gone), removal in self.merger.removed.items():
            if gone == fold(name) and self._is_only_told(place, removal):
                return Removed(name)
            if gone == fold(name) and (word == what.replace(" ", "_") or what in ("thing", "word", "value")):
                message = f"{name} is removed, but it is still used"
                return mistake("still-used", removal, message, "change the line that uses it as well", place)
        message = f'"{name}" does not mean anything here' if what == "word" else f'no {what} is called "{name}"'
        return mistake("unknown-name", place, message.replace("no thing", "nothing"), did_you_mean(name, known, hint))

    def _is_only_told(self, place: Place, removal: Place) -> bool:
        """Whether a use is in a base's prose or examples, which do not keep a pack from removing things."""
        rules = self.rules
        if rules.pack_of(place) is rules.pack_of(removal) or place.file not in rules.texts:
            return False
        above = [
            node
            for file in rules.files
            if file.name == place.file
            for node in file.declarations
            if node.place.line <= place.line
        ]
        is_prose = rules.texts[place.file].split("\n")[place.line - 1].lstrip().startswith(">")
        return is_prose or (bool(above) and isinstance(above[-1], Example))

    def find_kind(self, word: str, place: Place) -> Kind | None:
        others = (self.kind_called(one, place) for one in singulars(word)) if word not in self.rules.kinds else ()
        return self.kind_called(word, place) or next(filter(None, others), None)

    def kind_called(self, name: str, place: Place) -> Kind | None:
        return self.namespace.find("kind", name, place, self.rules.kinds, _place_of)

    def kind(self, word: Word) -> Kind:
        if kind := self.find_kind(word.text, word.place):
            return kind
        raise self.unknown("kind", word.text, word.place, self.rules.kinds, f"declare it: kind {word.text}")

    def field(self, kind: Kind, name: str, place: Place) -> Field | None:
        # Entry after entry gives the same few fields.
        if known := self._fields.get((kind, name, place.file)):
            return known
        for spelling in self.namespace.spellings("word", name, place):
            if (field := kind.field(spelling)) and self.namespace.admits(place, field.place):
                self._fields[kind, name, place.file] = field
                return field
        return None

    def forget_fields(self) -> None:
        self._fields.clear()

    def value(self, name: str, place: Place) -> Field | None:
        return self.namespace.find("word", name, place, self.rules.values, _place_of)

    def table(self, name: str, place: Place) -> Table | None:
        return self.namespace.find("table", name, place, self.rules.tables, _place_of_node)

    def priority(self, word: Word) -> Priority | None:
        return self.namespace.find("priority", word.text, word.place, self.rules.priorities, _place_of_node)

    def actions(self, name: str, place: Place) -> list[Action]:
        named = [action for action in self.rules.actions if fold(action.name) == fold(name)]
        return self.namespace.preferred(place, named, _place_of, extensible=True)

    def find_phase(self, name: Name) -> Phase | None:
        return self.namespace.find("phase", name.text, name.place, self.rules.phases, _place_of_node)

    def layered(self, layer: Layer) -> list[Phase | Action]:
        """What a `before` or an `after` adds to. A phase comes before an action of its name."""
        phase = self.find_phase(layer.target)
        named: list[Phase | Action] = [*filter(None, [phase]), *self.actions(layer.target.text, layer.place)]
        meant = self.namespace.preferred(layer.place, named, _place_of_node, extensible=True)
        return meant[:1] if phase in meant else meant

    def builtin(self, name: str) -> Things:
        return things(self.rules.kinds[name])

    def phase(self, name: Name) -> Phase:
        if phase := self.find_phase(name):
            return phase
        raise self.unknown("phase", name.text, name.place, (phase.name for phase in self.rules.phases.values()))

    def period(self, word: Word) -> str:
        for spelling in self.namespace.spellings("period", word.text, word.place):
            if spelling in self.rules.periods:
                return spelling
        hint = f"write {listed(sorted(self.rules.periods), 'or')}; or declare it with the line: period {word.text}"
        raise self.unknown("period", word.text, word.place, self.rules.periods, hint)

    def settle_parameters(self, field: Field) -> None:
        """Give each parameter its written type, or that of the kind that it is named after."""
        for parameter in getattr(field.node, "parameters", ()):
            if field.parameters[parameter.name] is None:
                field.parameters[parameter.name] = self.parameter_type(parameter)

    def parameter_type(self, parameter: Parameter) -> Type | None:
        if (written := parameter.type) is not None:
            return self.attempt(lambda: self.type_named(written), BROKEN)
        kind = self.kind_called(parameter.name, parameter.place)
        return things(kind) if kind else None

    def type_named(self, name: TypeName) -> Type:
        word, inner = name.word, name.inner
        if name.like:
            table = self.table(name.like.text, name.place)
            if table is None or word not in ("table", "row"):
                raise self.unknown("table", name.like.text, name.like.place, map(str, self.rules.tables.values()))
            return TableType(table) if word == "table" else RowType(table, bool(table.shape.dice))
        if inner and name.link == "or":
            if (word, inner.word) == ("yes", "no"):
                return TRUTH
            other = self.type_named(inner)
            if not isinstance(other, Things):
                raise mistake("type", inner.place, "only kinds can be joined by or", "name a kind here")
            return things(self.kind(Word(name.place, word)), *other.kinds)
        if inner and word in _CONTAINERS:
            return self._container(word, self.type_named(inner), inner.place)
        if simple := _SIMPLE.get(word) or _SIMPLE.get(word.removesuffix("s")):
            return simple
        if not inner and (kind := self.find_kind(word, name.place)):
            return things(kind)
        known = [*_SIMPLE, "yes or no", *(f"{form} of" for form in _CONTAINERS), *self.rules.kinds]
        raise self.unknown("type", word, name.place, known, "write number, text, yes or no, or a kind")

    def _container(self, form: str, element: Type, place: Place) -> Many:
        if form in ("list", "tally"):
            return Many(element, form)
        if not isinstance(element, Things) or (form != "zone" and len(element.kinds) > 1):
            raise mistake("type", place, f"a {spaced(form)} is made of things of one kind", "name a kind here")
        return Many(things(self.listing_of(element)) if form == "deck" else element, form)

    def listing_of(self, element: Things) -> Kind:
        """The kind of one line of a deck, whose `card` is of the given kind."""
        if element not in self._listings:
            parent = self.rules.kinds["listing"]
            (card,) = element.kinds
            kind = self._listings[element] = Kind(f"listing of {card.name}", parent.place, parent)
            kind.own_fields["card"] = Field("card", parent.place, kind, None, lambda: element)
            self.rules.kinds[kind.name] = kind
        return self._listings[element]
