"""Makes entries, finds them by name, and supplies their fields when they are first read."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rulewright.checker.context import Context
from rulewright.checker.literals import has_patterns, read_field, read_listings, read_record
from rulewright.model.kinds import Field, Kind
from rulewright.model.tables import empty_value
from rulewright.model.types import Many, Things, noun
from rulewright.model.values import Entry, LazyEntry, RuleFailure, Thing, Wording, Zone, as_text
from rulewright.packs.namespace import bare, entry_label
from rulewright.support.english import fold, singulars, spaced
from rulewright.support.problems import NOWHERE, Place, Problem, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.wording.lines import LineReader
from rulewright.wording.patterns import Patterns


class Entries:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.rules = context.rules
        self.patterns = Patterns(context.rules, self.reading, self.unlisted, context.namespace)
        self.lines = LineReader(context.rules, self.patterns)
        self.pattern_fields: dict[Kind, dict[str, d.Field]] = {}
        # What could be looked up: the cards that a user's rules name and the data lacks, and the lists with such cards.
        self.unknown_cards: dict[tuple[str, Place], None] = {}
        self.unknown_lists: dict[tuple[str, Place], None] = {}
        self._made: dict[Any, Entry] = {}
        self._records: dict[Entry, dict[str, Any]] = {}
        self._all_imported: dict[Kind, tuple[Entry, ...]] = {}
        self._supplying: list[tuple[Entry, str]] = []

    def make(self, kind: Kind, name: str, reference: tuple[Any, ...], /, **fields: Any) -> Entry:
        entry = LazyEntry(kind, name, reference, self._supply)
        vars(entry).update(fields)
        return entry

    def declare(self, kind: Kind, name: str, place: Place, aliases: Iterable[str] = ()) -> Entry:
        entry = self.make(kind, name, ("entry", kind.public.name, name))
        self.rules.places[entry] = place
        family = [each for each in kind.public.lineage if each.name != "thing"]
        for spelling in (name, *aliases):
            first = family[-1].names.get(fold(spelling))
            if first and self._set_aside(first, entry, spelling) is entry:
                continue
            for each in family:
                each.names[fold(spelling)] = entry
        for each in family:
            each.entries.append(entry)
        return entry

    def _set_aside(self, first: Entry, second: Entry, name: str) -> Entry:
        """Registers one of two namesakes under its pack's name, and says which."""
        namespace, places = self.context.namespace, self.rules.places
        labels = entry_label(first.kind_.public.name, name), entry_label(second.kind_.public.name, name)
        place = namespace.loser(places[first], places[second], labels)
        if place is None:
            raise mistake("duplicate", places[second], f"{name} is declared twice", "rename one of them", places[first])
        loser, rival = (first, second) if place == places[first] else (second, first)
        aside = namespace.set_aside("entry", name, place, places[rival])
        for kind in loser.kind_.public.lineage[:-1]:
            kind.names[fold(aside)] = loser
            if kind.names.get(fold(name)) is loser:
                del kind.names[fold(name)]
        if fold(name) == fold(loser.name):
            loser.reference_ = ("entry", loser.kind_.public.name, aside)
        return loser

    def written(self, kind: Kind, name: str, place: Place | None) -> Entry | None:
        spellings = self.context.namespace.spellings("entry", name, place)
        return next((entry for spelling in spellings if (entry := kind.names.get(fold(spelling)))), None)

    def declared(self, kind: Kind, name: str) -> Entry | None:
        folded = fold(name)
        return kind.names.get(folded) or next((kind.names[one] for one in singulars(folded) if one in kind.names), None)

    def find(self, kind: Kind, name: str, place: Place | None = None) -> Entry | None:
        """An entry that is written in the rules or is in the card data."""
        if entry := self.written(kind, name, place):
            return entry
        question = kind.source
        record = self.rules.catalogue.ask(question, name) if question else None
        return self.imported(kind, record) if record else self.declared(kind, name)

    def imported(self, kind: Kind, record: dict[str, Any]) -> Entry:
        name = record["name"]
        if written := kind.names.get(fold(name)):
            return written
        if (kind, name) not in self._made:
            entry = self._made[kind, name] = self.make(kind, name, ("entry", kind.name, name))
            self._records[entry] = record
        return self._made[kind, name]

    def all_imported(self, kind: Kind) -> tuple[Entry, ...]:
        if kind not in self._all_imported:
            records = self.rules.catalogue.ask(f"{kind.source} in all", "") or ()
            self._all_imported[kind] = tuple(self.imported(kind, record) for record in records)
        return self._all_imported[kind]

    def unlisted(self, kind: Kind, name: str) -> Entry:
        """An entry of which only the name is known."""
        key = kind, "unlisted", fold(name)
        if key not in self._made:
            self._made[key] = self.make(kind, name, ("entry", kind.name, name))
            if kind.source:
                vars(self._made[key])["known"] = False
        return self._made[key]

    def has_data(self) -> bool:
        """Whether a name that the card data lacks is a mistake. Partial data does not show that."""
        return self.rules.catalogue.ask("present", "") is True

    def has_partial_data(self) -> bool:
        return isinstance(self.rules.catalogue.ask("present", ""), dict)

    def has_imported_data(self) -> bool:
        """Whether there are cards to draw on. Those that were looked up by name do not count."""
        present = self.rules.catalogue.ask("present", "")
        return bool(present.get("imported") if isinstance(present, dict) else present)

    def rules_out(self, kind: Kind, name: str) -> bool:
        """Whether the card data shows that nothing has this name, which `find` did not give."""
        if self.has_partial_data():
            return bool(self.rules.catalogue.ask(f"{kind.source} ruled out", name))
        return self.has_data()

    def names_like(self, kind: Kind, name: str) -> list[str]:
        """The kind's own names, and those in the card data that come near this one."""
        question = kind.source
        known = [entry.name for entry in kind.entries]
        if question:
            known += self.rules.catalogue.ask(f"{question} like", name) or []
        return known

    def suggestion(self, kind: Kind, name: str) -> str:
        return did_you_mean(name, self.names_like(kind, name))

    def named(self, wanted: Things, name: str, place: Place | None) -> Entry:
        """The entry with this name. With no place the name comes from card data, and is taken as it is."""
        kinds = sorted(wanted.kinds, key=lambda kind: kind.name)
        if [kind.name for kind in kinds] == ["thing"]:
            kinds = list(self.rules.kinds.values())
        found = [entry for kind in kinds if (entry := self.find(kind, name, place))]
        if found:
            return next((entry for entry in found if entry not in self._records), found[0])
        for kind in kinds:
            if has_patterns([kind]):
                reading = self.patterns.read(kind, name, partial(self._taken_on_trust, place=place, whole=kind))
                if reading:
                    return reading
        trusting = [kind for kind in wanted.kinds if kind.has_note("open") or kind.source]
        if trusting and not any(gone == fold(name) for _, gone in self.context.merger.removed):
            others = [entry.name for kind in kinds if kind is not trusting[0] for entry in kind.entries]
            return self._taken_on_trust(trusting[0], name, place, others=others)
        if place is None:
            raise RuleFailure(f'"{name}" cannot be read as {noun(wanted)}')

        from rulewright.checker.name_hints import unknown_entry

        raise unknown_entry(self.context, wanted, name, place)

    def _taken_on_trust(
        self, kind: Kind, name: str, place: Place | None, whole: Kind | None = None, others: Iterable[str] = ()
    ) -> Entry:
        """`others` are the names, of other kinds, that could have stood here."""
        # A bundled ruleset names real cards whether or not this user has imported them.
        if place and not self.rules.pack_of(place).bundled:
            what, hint = spaced(kind.name), did_you_mean(name, others) or self.suggestion(kind, name)
            if kind.source == "card":
                self.unknown_cards[name, place] = None
            if not kind.source:
                from rulewright.checker.name_hints import unlisted_name

                hint = unlisted_name(self.context, kind, name, whole)
                self.context.warn("unlisted-name", place, f'"{name}" is not a {what} that the rules know', hint)
            elif self.rules_out(kind, name):
                hint = hint or "check its spelling, or import its set"
                raise mistake("unknown-name", place, f'no {what} is called "{name}"', hint)
            else:
                lack = "the card data is partial" if self.has_partial_data() else "there is no card data"
                message = f'{lack}, so the {what} "{name}" will be asked about when it matters'
                self.context.warn("no-card-data", place, message, hint or "`rulewright cards update` gets the data")
        return self.unlisted(kind, name)

    def with_choices(self, entry: Entry, choices: tuple[Any, ...]) -> Entry:
        choices = tuple(getattr(choice, "origin_", choice) for choice in choices)
        if (entry, choices) not in self._made:
            name = f"{entry.name} ({', '.join(map(as_text, choices))})"
            fields = {field.name: choice for field, choice in zip(entry.kind_.choices, choices, strict=True)}
            made = self._made[entry, choices] = self.make(entry.kind_, name, ("choice", entry, choices))
            vars(made).update(fields)
            made.origin_ = entry
        return self._made[entry, choices]

    def reading(self, kind: Kind, text: str, slots: dict[str, Any]) -> Entry:
        key = kind, text, *slots.values()
        if key not in self._made:
            made = self._made[key] = self.make(kind, text, ("reading", kind.public.name, text))
            vars(made).update(slots)
            values = (each for value in slots.values() for each in (value if type(value) is tuple else (value,)))
            made.parts_ = tuple(each for each in values if isinstance(each, Entry))
        return self._made[key]

    def read(self, kind: Kind, text: str) -> Entry | None:
        return self.patterns.read(kind, text)

    def listings(
        self, text: str, listing: Kind, places: list[Place], report: Callable[[Problem], None]
    ) -> tuple[Entry, ...]:
        return read_listings(self.context, text, listing, places, NOWHERE, report)

    def wording(self, kind: Kind, lines: Iterable[str], own_name: str) -> Wording:
        return self.lines.wording(kind, lines, own_name)

    def _supply(self, entry: Entry, name: str) -> Any:
        if (entry, name) in self._supplying:
            raise RuleFailure(f"the {spaced(name)} of {entry.name} depends on itself")
        self._supplying.append((entry, name))
        try:
            return self._value_of(entry, entry.kind_.stored[name])
        finally:
            self._supplying.pop()

    def _value_of(self, entry: Entry, field: Field) -> Any:
        fields = self.pattern_fields.get(entry.kind_) or self.rules.written.get(entry.origin_, {})  # type: ignore[call-overload]
        written = fields.get(field.name) or fields.get(field.among)
        if written:
            return self.context.attempt(lambda: read_field(self.context, written, field, entry), self.empty(field))
        record = self._records.get(entry, {})
        if record.get(bare(field.name)) is not None:
            return read_record(self.context, record[bare(field.name)], field.type, entry.name)
        default = entry.kind_.defaults.get(field.name)
        if isinstance(field.type, Many) and field.type.form == "zone" and field.name != "zone":
            return Zone(entry, field.name, watched=False)
        if default is None:
            return self.empty(field)
        if default.constant:
            return default.constant.value
        value = self.rules.evaluate(default, entry)
        if not (field.holds and entry.kind_.is_pattern):
            return value
        pieces = tuple(
            self._fixed(each, entry, field, at) for at, each in enumerate(value if type(value) is tuple else (value,))
        )
        return pieces if type(value) is tuple else pieces[0] if isinstance(value, Thing) else value

    def _fixed(self, held: Any, whole: Entry, field: Field, at: int) -> Any:
        """A copy of a reading that another reading holds never changes, so all that it lends can be known for good."""
        if type(held) is not Thing or not held.kind_.is_pattern:
            return held
        piece = Entry(held.kind_, held.name, ("piece", whole, field.name, at), self._supply)
        vars(piece).update(vars(held))
        piece.parts_ = held.origin_.parts_
        return piece

    def record(self, kind: Kind, record: dict[str, Any]) -> Entry:
        """A part of an imported entry, such as one printing."""
        made = self.make(kind, record.get("name", ""), ("record", kind.name, record))
        self._records[made] = record
        return made

    def empty(self, field: Field) -> Any:
        if isinstance(field.type, Many) and field.type.form == "wording":
            assert isinstance(field.type.element, Things)
            return self.wording(next(iter(field.type.element.kinds)), [], "")
        is_optional = getattr(field.node, "optional", False)
        return (
            None
            if field.name == "zone" or (is_optional and not isinstance(field.type, Many))
            else empty_value(field.type)
        )
