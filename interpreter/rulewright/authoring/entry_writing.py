"""Writing a thing from a game back out as a rules file, with whatever it carries."""

from __future__ import annotations

import re
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.cards.decklists.decklist import DeckEntry, Decklist
from rulewright.cards.decklists.writing import write_decklist
from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Pack
from rulewright.model.types import Many
from rulewright.model.values import Entry, Row, Tally, Thing, Wording, Zone, as_text
from rulewright.runtime.machine import Machine
from rulewright.runtime.things import Copier
from rulewright.support import limits
from rulewright.support.english import capitalised, fold, plain, spaced
from rulewright.syntax.declarations import Extends

_WIDTH = 100
# What in a name could be taken for a separator, a count, a comment or the lack of a value.
_AWKWARD = re.compile(r"[,;:]|//|\band\b|^\W|^\d+\s|\s[x*+-]?\d+$|\.$|^(none|nothing)$", re.IGNORECASE)
_PLAIN_TEXT = re.compile(r'[^\s">#|](?:[^\n\t]*\S)?')


class WrittenEntry(NamedTuple):
    name: str
    text: str
    # The packs that it extends.
    bases: list[Pack]
    # What could not be written.
    notes: list[str]


class _Unwritable(Exception):
    """Its text says why."""


def things_with_sheets(g: Machine) -> list[Thing]:
    copier = Copier()
    copier.whole(g.state)
    return [each for each in copier.twins if isinstance(each, Thing) and each.kind_.has_note("with a sheet")]


def write_entry(g: Machine, thing: Thing) -> WrittenEntry:
    return EntryWriter(g, thing).written()


def as_title(name: str) -> str:
    """A name as it is declared. A first word in lower case would be read as part of the kind's name."""
    is_awkward = name[0].islower() or re.search(r"[:(]|//|^\W", name)
    return f'"{name}"' if is_awkward and '"' not in plain(name) else name


def as_item(name: str) -> str:
    """A name as a field's list has it."""
    needs_quotes = _AWKWARD.search(plain(name)) or "(" in name
    return f'"{name}"' if needs_quotes and '"' not in plain(name) else name


def _quoted(text: str) -> str:
    escaped = re.sub(r'([\\{}"“”„])', r"\\\1", " ".join(text.splitlines()))
    return f'"{escaped}"'


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, Zone) or isinstance(other, Zone):
        return not getattr(one, "items", ()) and not getattr(other, "items", ())
    if isinstance(one, Wording) and isinstance(other, Wording):
        return one.lines == other.lines
    return bool(one == other)


class EntryWriter:
    def __init__(self, g: Machine, subject: Thing) -> None:
        self.g = g
        self.entries = g.program.entries
        self.subject = subject
        self.names: dict[Thing, str] = {}
        self.waiting: list[Thing] = []
        self.notes: list[str] = []
        self.named_packs: set[Pack] = set()
        self.left_packs = {pack for pack in g.rules.packs if self._holds_only_sheets(pack)}

    def written(self) -> WrittenEntry:
        origin = self.subject.origin_
        home = self._pack_of(origin)
        if home and origin.kind_.private:
            self.left_packs.discard(home)
        # Where its own entry stays in the rules, the file changes that entry.
        changes = home is not None and home not in self.left_packs and origin.name == self.subject.name
        if changes:
            self.names[self.subject] = origin.name
            self.waiting.append(self.subject)
        else:
            self._name_for(self.subject)
        # Writing one entry can bring more, so the list is read as it grows.
        blocks = [self._block(thing, changes and thing is self.subject) for thing in self.waiting]
        bases = self._bases()
        head = ["\n".join(f"extends {pack.name}" for pack in bases), "\n".join(self._settings())]
        text = "\n\n".join(filter(None, [*head, *blocks])) + "\n"
        return WrittenEntry(self.names[self.subject], text, bases, self.notes)

    def _pack_of(self, thing: Thing) -> Pack | None:
        rules = self.g.rules
        return rules.pack_of(rules.places[thing]) if isinstance(thing, Entry) and thing in rules.written else None

    def _holds_only_sheets(self, pack: Pack) -> bool:
        """Such a file is somebody's earlier sheet, which the new one replaces and so need not extend."""
        rules = self.g.rules
        examples = {id(example.node) for example in rules.examples}
        nodes = [node for file in pack.files for node in file.declarations]
        defined = [
            rules.defined_by.get(node) for node in nodes if not isinstance(node, Extends) and id(node) not in examples
        ]
        return not pack.bundled and all(
            isinstance(each, Entry) and each.kind_.has_note("with a sheet") for each in defined
        )

    def _bases(self) -> list[Pack]:
        rules = self.g.rules
        kept = [pack for pack in rules.packs[1:] if pack not in self.left_packs - self.named_packs]
        # A pack that names no base lies over what is played, and brings nothing with it.
        extending = [pack for pack in kept if any(isinstance(n, Extends) for f in pack.files for n in f.declarations)]
        return [pack for pack in kept if not any(o is not pack and o.builds_on(pack) for o in extending)]

    def _settings(self) -> list[str]:
        lines = []
        for name in self.g.rules.settings:
            formula = self.g.rules.values[name].formula
            assert formula is not None
            lines.append(f"change {name} to {self._expression(self.g.code[formula](self.g))}")
        return lines

    def _expression(self, value: Any) -> str:
        if isinstance(value, tuple):
            return f"[{', '.join(map(self._expression, value))}]"
        return _quoted(as_text(value)) if isinstance(value, str | Thing) else as_text(value)

    def _name_for(self, thing: Thing) -> str:
        """Give it an entry of its own, under a name that nothing else has."""
        if thing not in self.names:
            kind = thing.kind_.public
            wanted = " ".join(thing.name.split()) or capitalised(spaced(kind.name))
            if '"' in plain(wanted) and (
                _AWKWARD.search(wanted) or wanted[0].islower() or plain(wanted).count('"') % 2
            ):
                wanted = re.sub('["“”„]', "'", wanted)
            name, number = wanted, 1
            while self._is_taken(kind, name):
                number += 1
                name = f"{wanted} {number}"
            if thing.name and name != thing.name:
                self.notes.append(f"{thing.name} is written as {name}.")
            if thing.kind_.private and not isinstance(thing, Entry) and self._has_own_lines(thing.kind_):
                self.notes.append(f"{name} lacks the lines of its own that {thing.origin_.name} has: copy them in.")
            self.names[thing] = name
            self.waiting.append(thing)
        return self.names[thing]

    def _has_own_lines(self, kind: Kind) -> bool:
        return bool(kind.own_hooks or kind.own_methods or kind.own_rules)

    def _is_taken(self, kind: Kind, name: str) -> bool:
        root = [each for each in kind.lineage if each.name != "thing"][-1]
        found = root.names.get(fold(name))
        if found is not None and self._pack_of(found) in self.left_packs - self.named_packs:
            found = None
        return found is not None or fold(name) in map(fold, self.names.values())

    def _block(self, thing: Thing, changes: bool) -> str:
        name, kind = self.names[thing], thing.kind_ if changes else thing.kind_.public
        lines = [f"{'change ' if changes else ''}{kind.public.name} {as_title(name)}:"]
        overruled = self.g.rules.written.get(thing.origin_, {}) if changes else {}  # type: ignore[call-overload]
        for label, field in kind.stored.items():
            value = getattr(thing, label)
            if label in ("name", "zone"):
                continue
            if label in overruled:
                if _same(value, getattr(thing.origin_, label)):
                    continue
            elif not field.required and _same(value, self._default(kind, field, thing)):
                continue
            try:
                lines += [f"  {line}" for line in self._field(field, value)]
            except _Unwritable as why:
                self.notes.append(f"The {spaced(label)} of {name} is left out: {why}.")
        if changes and len(lines) == 1:
            lines += [f"  {line}" for line in self._any_field(thing)]
        return "\n".join(lines) if len(lines) > 1 or not changes else ""

    def _any_field(self, thing: Thing) -> list[str]:
        """A change cannot be empty, and it is what says whose sheet this is. So one field is said again."""
        fields = [field for label, field in thing.kind_.stored.items() if label not in ("name", "zone")]
        for field in sorted(fields, key=lambda field: not isinstance(getattr(thing, field.name), int)):
            with suppress(_Unwritable):
                return self._field(field, getattr(thing, field.name))
        return []

    def _default(self, kind: Kind, field: Field, thing: Thing) -> Any:
        default = kind.defaults.get(field.name)
        if default is None:
            return None if getattr(field.type, "form", "") == "zone" else self.entries.empty(field)
        self.g.fuel = limits.STEPS_PER_ANSWER
        try:
            return self.g.code[default](self.g, thing)
        except Exception as error:
            raise self.g.program.failure(error) from None

    def _field(self, field: Field, value: Any) -> list[str]:
        label = field.name
        if isinstance(value, Zone):
            raise _Unwritable("a zone is filled only during play")
        if isinstance(value, str):
            if value and all(_PLAIN_TEXT.fullmatch(plain(line)) and "//" not in line for line in value.split("\n")):
                return self._under(label, value.split("\n")) if "\n" in value else [f"{label}: {value}"]
            if "\n" in value:
                self.notes.append(f"The {spaced(label)} is written on one line.")
            return [f"{label} = {_quoted(value)}"]
        if isinstance(value, Wording):
            return self._under(label, list(value.lines))
        if isinstance(field.type, Many) and field.type.form == "deck":
            return self._under(label, self._deck(value))
        if not isinstance(value, tuple | Tally):
            return [f"{label}: {self._item(value)}"]
        if isinstance(value, Tally):
            items = [self._counted(item, count) for item, count in value.counts.items()]
        else:
            items = [self._item(item) for item in value]
        line = f"{label}: {', '.join(items) or 'none'}"
        return [line] if len(line) <= _WIDTH and line.count('"') == 0 else self._under(label, items)

    def _under(self, label: str, lines: list[str]) -> list[str]:
        return [f"{label}:", *(f"  {line}" for line in lines)]

    def _deck(self, lines: tuple[Thing, ...]) -> list[str]:
        for line in lines:
            self._mention(line.card)
        entries = tuple(
            DeckEntry(line.card.name, line.count, line.section, None, line.printed_in or None, None, line.tags)
            for line in lines
        )
        written = list(filter(None, write_decklist(Decklist("text", entries), with_tags=True).split("\n")))
        return written[1:] if all(entry.section == "main" for entry in entries) else written

    def _counted(self, item: Any, count: Any) -> str:
        text = self._item(item)
        if isinstance(count, Fraction):
            raise _Unwritable("a written tally holds whole numbers only")
        if count == 1:
            return text
        # "Ring 2" could be the name of a second ring.
        could_be_a_name = isinstance(item, Thing) and (
            item in self.names or fold(f"{text} {count}") in item.kind_.public.names
        )
        return f"{text} x{count}" if could_be_a_name else f"{text} {count}"

    def _item(self, value: Any) -> str:
        if isinstance(value, Row | tuple | Tally | Zone):
            raise _Unwritable("a field cannot be written with a row or another list in it")
        if value is None:
            return "none"
        if not isinstance(value, Thing | str):
            return as_text(value)
        if isinstance(value, Thing):
            entry = self._entry_for(value)
            name = self._mention(entry) if entry else self._name_for(value)
            if entry and entry.reference_[:1] in (("choice",), ("reading",)):
                return name
        else:
            name = value
        return as_item(name)

    def _mention(self, entry: Thing) -> str:
        if pack := self._pack_of(entry.origin_):
            self.named_packs.add(pack)
        return str(entry.name)

    def _entry_for(self, thing: Thing) -> Entry | None:
        """The entry that can stand for it, if it is one or is an unchanged copy of one."""
        if isinstance(thing, Entry):
            return thing if thing.name and thing.reference_[:1] != ("record",) else None
        if any(kind.name in ("player", "game") for kind in thing.kind_.lineage):
            raise _Unwritable("it names a seat in that game")
        origin = thing.origin_
        if thing in self.names or not isinstance(origin, Entry):
            return None
        if choices := thing.kind_.choices:
            origin = self.entries.with_choices(origin, tuple(getattr(thing, each.name) for each in choices))
        stored = thing.kind_.stored
        differing = [n for n in stored if n != "zone" and not _same(getattr(thing, n), getattr(origin, n))]
        if differing and any(field.required and getattr(thing, n) is None for n, field in stored.items()):
            note = f"{origin.name} is written by name alone, without its {', '.join(map(spaced, differing))}."
            self.notes += [] if note in self.notes else [note]
            return origin
        return None if differing else origin
