"""Whose name is whose: what a ruleset offers, what it keeps private, and which of two namesakes a line means.

A ruleset that marks its offers *yields* every name that it has not reserved. Where another pack declares such a
name, the ruleset's own is set aside under a spelling that nobody can type, such as `tempo (magic)`, and its own
lines go on finding it there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from rulewright.model.ruleset import Pack, Ruleset
from rulewright.packs.header import header_field
from rulewright.support.english import fold, plural
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Mistake, Place, Problem, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e

Found = TypeVar("Found")


def signature(phrase: e.Phrase) -> str:
    """Its words, with each slot's type in brackets."""

    def spelt(of: e.TypeName) -> str:
        return " ".join(
            filter(None, [of.word, of.link, spelt(of.inner) if of.inner else "", of.like.text if of.like else ""])
        )

    pieces = (f"({spelt(p.type)})" if isinstance(p, e.Binding) else getattr(p, "text", "?") for p in phrase.pieces)
    return " ".join(pieces) + phrase.aside


def labelled(nodes: Sequence[e.Node], owner: str = "") -> Iterator[tuple[str, e.Node]]:
    """Each declaration that gives a name, with the line by which a list of reserved names has it."""
    for node in nodes:
        match node:
            case d.Formula() | d.Slot():
                yield f"field {owner}.{node.name}" if owner else f"value {node.name}", node
            case d.Verb() | d.Event():
                yield f"{type(node).__name__.lower()} {signature(node.phrase)}", node
            case d.Kind() | d.Has():
                if isinstance(node, d.Kind):
                    yield f"kind {node.name}", node
                yield from labelled(node.members, node.name if isinstance(node, d.Kind) else node.kind)
            case d.Change(declaration=d.Kind() as kind):
                added = [
                    m for m in kind.members if isinstance(m, d.Slot) or getattr(m, "manner", "") in ("let", "holds")
                ]
                yield from labelled(added, kind.name)
            case d.Table() | d.Phase() | d.Priority() | d.Period() | d.Action():
                yield f"{type(node).__name__.lower()} {node.name}", node
        if isinstance(node, d.Phase | d.Entry | d.Pattern) and e.UNPARSED not in vars(node):
            yield from labelled([member for member in node.members if isinstance(member, d.Action)])


def entry_label(kind: str, name: str) -> str:
    return f"entry {kind} {fold(name)}"


def pattern_label(kind: str, template: str) -> str:
    return f"pattern {kind} {template}"


def bare(name: str) -> str:
    """A word as it is written, whether or not it has been set aside."""
    return name.partition(" (")[0]


class Namespace:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self._offers = {file.name: file.offers for file in rules.files}
        self.marking = {pack for pack in rules.packs if any(file.offers for file in pack.files)}
        # Read now, so that a save keeps them.
        own = {pack: self._read_reserved(pack) for pack in self.marking}
        self._reserved = {pack: [own[each] for each in own if pack.builds_on(each)] for pack in own}
        self._patterns: dict[Pack, set[str]] = {}
        self._labels: dict[str, dict[int, tuple[str, e.Node]]] = {}
        # For a sort and a name: each pack whose own is set aside, with the packs that took the name.
        self._aside: dict[tuple[str, str], dict[Pack, list[Pack]]] = {}
        # The private names that lines have reached for, so that the message can say so.
        self.refused: dict[tuple[str, int], Place] = {}

    def _read_reserved(self, pack: Pack) -> frozenset[str]:
        field = header_field(pack.files, "reserved")
        try:
            return frozenset(pack.attachment(field.lines[0].text).splitlines() if field and field.lines else ())
        except RulewrightError as error:
            assert field is not None
            self.rules.report(Problem("missing-file", field.place, str(error)))
            return frozenset()

    def _declared_at(self, place: Place) -> tuple[str, e.Node] | None:
        """Nothing for a line that changes a name, and does not give one."""
        if place.file not in self._labels:
            nodes = [node for file in self.rules.files if file.name == place.file for node in file.declarations]
            self._labels[place.file] = {node.place.line: (label, node) for label, node in labelled(nodes)}
        return self._labels[place.file].get(place.line)

    def yields(self, declared: Place, label: str = "") -> bool:
        """An entry or a pattern gives its `label`, since one declaration can hold several."""
        pack = self.rules.file_packs.get(declared.file)
        if pack not in self.marking:
            return False
        label = label or (self._declared_at(declared) or ("",))[0]
        return bool(label) and not any(label in names for names in self._reserved[pack])

    def keeps_pattern(self, declared: Place, template: str) -> bool:
        """Whether later packs could know of it: it is reserved, under whatever kind, or its ruleset marks no offers."""
        pack = self.rules.file_packs.get(declared.file)
        if pack not in self.marking:
            return True
        if pack not in self._patterns:
            lines = (line for names in self._reserved[pack] for line in names if line.startswith("pattern "))
            self._patterns[pack] = {line.split(" ", 2)[-1] for line in lines}
        return template in self._patterns[pack]

    def is_offered(self, declared: Place) -> bool:
        """Whether the manual and completion have it. An action goes with its phase."""
        if self.rules.file_packs.get(declared.file) not in self.marking or declared.line in self._offers[declared.file]:
            return True
        found = self._declared_at(declared)
        return (found is None or isinstance(found[1], d.Action | d.Period)) and self.is_listed(declared)

    def purpose(self, declared: Place) -> str:
        """What its `offer` line says."""
        return self._offers.get(declared.file, {}).get(declared.line, "")

    def is_listed(self, declared: Place) -> bool:
        """An entry is offered with its kind, unless it stands with the names that are only kept for old packs."""
        return not declared.file.endswith("/released.rules") or self.rules.pack_of(declared) not in self.marking

    def is_suggested(self, place: Place, declared: Place) -> bool:
        """Whether a hint or a completion at this place may name it."""
        return self.rules.pack_of(place) is self.rules.pack_of(declared) or self.is_offered(declared)

    def admits(self, place: Place, declared: Place) -> bool:
        """Whether a line may use a name. What is typed at the table may use any."""
        user = self.rules.file_packs.get(place.file)
        if user is None or user is self.rules.file_packs.get(declared.file):
            return True
        if self.is_offered(declared) or not self.yields(declared):
            return True
        self.refused[place[:2]] = declared
        return False

    def private(self, name: str, place: Place) -> Mistake:
        declared = self.refused[place[:2]]
        message = f"{name} is private to {self.rules.pack_of(declared).name}"
        hint = f"declare your own, or see what it offers: rulewright words {self.rules.pack_of(declared).name}"
        return mistake("private", place, message, hint, declared)

    def was_refused(self, name: str, place: Place) -> bool:
        declared = self.refused.get(place[:2])
        node = declared and (self._declared_at(declared) or (None, None))[1]
        own = getattr(node, "name", "")
        return declared is not None and fold(name) in (fold(own), plural(own))

    def set_aside(self, sort: str, name: str, declared: Place, rival: Place) -> str:
        """Gives the name to the rival, and returns the spelling that the other now goes by."""
        owner, taker = self.rules.pack_of(declared), self.rules.pack_of(rival)
        self._aside.setdefault((sort, fold(name)), {}).setdefault(owner, []).append(taker)
        if not taker.bundled:
            message = f"{owner.name} has {name} too; here it means your own, and there it goes on meaning that one"
            hint = "to alter that one, put change before this line" if self.is_offered(declared) else ""
            self.rules.report(Problem("own-name", rival, message, hint, "warning", (declared,)))
        return f"{name} ({owner.name})"

    def loser(self, first: Place, second: Place, labels: tuple[str, str] = ("", "")) -> Place | None:
        """Which of two namesakes steps aside. With neither, they clash."""
        one, other = self.rules.pack_of(first), self.rules.pack_of(second)
        if one is not other and not one.builds_on(other) and self.yields(first, labels[0]):
            return first
        return second if not other.builds_on(one) and self.yields(second, labels[1]) else None

    def spellings(self, sort: str, name: str, place: Place | None) -> list[str]:
        """What a name may be registered as, for a line that stands here. The likeliest is first."""
        if not self._aside or place is None or not (owners := self._aside.get((sort, fold(name)))):
            return [name]
        user = self.rules.file_packs.get(place.file)
        own = [
            f"{name} ({owner.name})"
            for owner in reversed(self.rules.packs)
            if user and owner in owners and user.builds_on(owner) and not any(map(user.builds_on, owners[owner]))
        ]
        return [*own, name]

    def find(
        self, sort: str, name: str, place: Place, among: Mapping[str, Found], place_of: Callable[[Found], Place]
    ) -> Found | None:
        for spelling in self.spellings(sort, name, place):
            found = among.get(fold(spelling) if sort in ("table", "phase") else spelling)
            if found is not None and self.admits(place, place_of(found)):
                return found
        return None

    def preferred(
        self,
        place: Place,
        found: Sequence[Found],
        place_of: Callable[[Found], Place],
        label_of: Callable[[Found], str] = lambda _: "",
        extensible: bool = False,
    ) -> list[Found]:
        """Of several meanings, those that the line is sure to have known of.

        A later pack cannot confuse its base, nor can a name that the base has gained confuse the pack.
        Verbs and actions are `extensible`: a later pack can add a namesake to one that does not yield.
        """
        if len(found) < 2:
            return list(found)
        user = self.rules.pack_of(place)
        owners = {at: self.rules.file_packs.get(place_of(each).file, user) for at, each in enumerate(found)}
        known = [at for at, owner in owners.items() if user.builds_on(owner)]
        yielding = {at for at in known if self.yields(place_of(found[at]), label_of(found[at]))}
        if extensible and not yielding:
            return list(found)
        # A name that yields is passed over for one that does not, or for one that a later pack gave.
        kept = [
            at
            for at in known
            if at not in yielding
            or owners[at] is user
            or not any(
                other not in yielding or (owners[other] is not owners[at] and owners[other].builds_on(owners[at]))
                for other in known
            )
        ]
        return [found[at] for at in kept] or list(found)
