"""Lays each pack's `change` and `remove` over its bases. File order never decides between two packs."""

from collections.abc import Iterable
from typing import Any

from rulewright.model.ruleset import Pack, Ruleset
from rulewright.packs.attachments import with_rows_from_file
from rulewright.packs.labels import Labels
from rulewright.packs.namesakes import Namesakes
from rulewright.packs.namespace import Namespace, bare, entry_label, signature
from rulewright.packs.table_layout import laid_plainly
from rulewright.support.english import fold, spaced
from rulewright.support.problems import Mistake, Place, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import Node, altered

Key = tuple[str, str]


def key_of(node: Node) -> Key | None:
    """What a declaration or a member is called, for those that a pack can change."""
    match node:
        case d.Pattern():
            return "pattern", f"{node.kind.text} {fold(node.templates[0].text)}"
        case d.Entry():
            return None if node.word.text == "ruleset" else (node.word.text, fold(node.name))
        case d.Formula() | d.Slot():
            return "value", node.name
        case d.Field():
            return None if node.label in ("one_of", "also", "formerly") else ("value", node.label)
        case d.Kind() | d.Table() | d.Priority() | d.Strategy() | d.Phase() | d.Action():
            return type(node).__name__.lower(), fold(node.name)
        case d.Period():
            return "period", node.name
        case d.Rule() if node.name:
            return "rule", fold(node.name)
        case d.Verb() | d.Event():
            return type(node).__name__.lower(), signature(node.phrase)
        case d.Example():
            return "example", fold(node.title)
    return None


def _member_key(node: Node) -> Key | None:
    match node:
        case s.Prose():
            return "prose", ""
        case s.Modify():
            return "modifier", repr(node.target)
        case d.Trigger():
            return "trigger", node.phrase.text
        case d.Row():
            return "row", fold(node.cells[0].text)
        case d.Show() if node.label:
            return "show", repr(node.label)
    return key_of(node)


def title_of(node: Node) -> str:
    phrase = getattr(node, "phrase", None)
    return str(getattr(node, "name", "") or getattr(node, "title", "") or (phrase.text if phrase else "this"))


def _label(node: Node) -> str:
    """As a list of reserved names has an entry. Any other declaration is known by its place."""
    key = key_of(node)
    return entry_label(*key) if key and isinstance(node, d.Entry | d.Strategy | d.Rule) else ""


def _sort(key: Key, node: Node | None) -> str:
    return "entry" if isinstance(node, d.Entry | d.Strategy) else "word" if key[0] == "value" else key[0]


class Merger:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.namespace = Namespace(rules)
        self.contents: list[Node | None] = []
        # The key of each declaration that another pack has taken the name of, by its place.
        self._aside: dict[Place, Key] = {}
        self.positions: dict[Key, int] = {}
        self.changes: dict[Key, dict[object, Place]] = {}
        # The `remove` line for each name that is gone, so that a remaining use can point at it.
        self.removed: dict[Key, Place] = {}
        # For a changed formula, the base's own, whose type the change must keep.
        self.replaced: dict[Node, d.Formula] = {}
        # Each `change` of an entry with its labels spelt out, by its place.
        self._entry_changes: dict[Place, Node] = {}
        self._namesakes, self._labels = Namesakes(self.namespace, self.contents), Labels(rules)

    def merge(self) -> list[Node]:
        for pack in self.rules.packs:
            self.add(pack)
        return [node for node in self.contents if node]

    def add(self, pack: Pack) -> list[Node]:
        """Gives what the pack has added."""
        nodes = self._labels.spelt_out(pack, [self._whole(node) for file in pack.files for node in file.declarations])
        start = len(self.contents)
        self.contents += nodes
        if self.namespace.marking:
            self._each([at for at, node in enumerate(nodes, start) if isinstance(node, d.Kind)], self._register)
            self._rekey_values([at for at in self._namesakes.settle(pack, start) if at < start])
        self._each(range(start, len(self.contents)), self._register)
        self._each([node for node in self.contents[start:] if isinstance(node, d.Change | d.Remove)], self._overlay)
        return [node for node in self.contents[start:] if node]

    def current(self, node: Node) -> Node | None:
        """A declaration as later packs have left it."""
        if isinstance(node, d.Change):
            return self._entry_changes.get(node.place, node)
        key = None if isinstance(node, d.Example | d.Period) else self._aside.get(node.place) or key_of(node)
        return node if key is None else self.contents[self.positions[key]] if key in self.positions else None

    def _whole(self, node: Node) -> Node:
        if isinstance(node, d.Change) and isinstance(node.declaration, d.Table):
            return altered(node, declaration=self._whole(node.declaration))
        return laid_plainly(with_rows_from_file(self.rules, node)) if isinstance(node, d.Table) else node

    def _each(self, nodes: Iterable[Node | int], handle: Any) -> None:
        for node in nodes:
            try:
                handle(node)
            except Mistake as error:
                self.rules.report(error)

    def _rekey_values(self, renamed: list[int]) -> None:
        for at in renamed:
            if isinstance(node := self.contents[at], d.Formula) and ("value", node.name) not in self.positions:
                del self.positions["value", bare(node.name)]
                self._keep_aside(at, ("value", node.name))

    def _keep_aside(self, at: int, key: Key) -> None:
        node = self.contents[at]
        assert node is not None
        self.positions[key] = at
        self._aside[self.replaced.get(node, node).place] = key

    def _register(self, at: int) -> None:
        node = self.contents[at]
        if node is None or (key := key_of(node)) is None or self.positions.get(key) == at:
            return
        if key[0] == "example":
            key = key[0], f"{at} {key[1]}"
        if key in self.positions and (first := self.contents[self.positions[key]]):
            same_pack = self.rules.pack_of(first.place) is self.rules.pack_of(node.place)
            loser = self.namespace.loser(first.place, node.place, (_label(first), _label(node)))
            if loser == node.place:
                self._set_aside(at, key, first.place)
                return
            if loser or (key[0] == "pattern" and not same_pack):
                self._set_aside(self.positions[key], key, node.place)
            elif key[0] != "period":
                self.contents[at] = None
                hint = "rename one of them" if same_pack else "rename it, or put change before it to alter the first"
                raise mistake("duplicate", node.place, f"{title_of(node)} is declared twice", hint, first.place)
        self.positions[key] = at
        self.removed.pop(key, None)

    def _set_aside(self, at: int, key: Key, rival: Place) -> None:
        node = self.contents[at]
        assert node is not None
        suffix = f" ({self.rules.pack_of(node.place).name})"
        if isinstance(node, d.Verb | d.Event):
            self.contents[at] = altered(node, phrase=node.phrase.set_aside(suffix))
        elif not isinstance(node, d.Entry | d.Strategy | d.Pattern | d.Rule):
            self.contents[at] = altered(node, name=title_of(node) + suffix)
        if not isinstance(node, d.Pattern | d.Rule):
            name = key[1] if isinstance(node, d.Verb | d.Event) else title_of(node)
            self.namespace.set_aside(_sort(key, node), name, node.place, rival)
        self._keep_aside(at, (key[0], key[1] + suffix.casefold()))

    def _overlay(self, node: d.Change | d.Remove) -> None:
        if isinstance(node, d.Remove):
            self._remove(node)
            return
        change = node.declaration
        if isinstance(change, d.Entry):
            self._entry_changes[node.place] = node
        key = key_of(change)
        if isinstance(change, d.Action | d.Rule) and key not in self.positions:
            self._replace_member(change)
            return
        if key is None:
            hint = "write the new one without the word change"
            raise mistake("misplaced", node.place, "this has no name, so it cannot be changed", hint)
        key, base = self._find(key, title_of(change), change.place)
        self.contents[self.positions[key]] = self._changed(key, base, change)

    def _find(self, key: Key, name: str, place: Place) -> tuple[Key, Node]:
        sorts = ("entry", _sort(key, None))
        spellings = [
            (key[0], fold(each)) for sort in sorts for each in self.namespace.spellings(sort, key[1], place)[:-1]
        ]
        key = next((each for each in spellings if each in self.positions), key)
        if key in self.removed:
            hint = "leave one of the two out"
            raise mistake("conflict", place, f"{name} has been removed", hint, self.removed[key])
        if key in self.positions and (found := self.contents[self.positions[key]]):
            if not self.namespace.admits(place, found.place):
                raise self.namespace.private(name, place)
            return key, found
        same_word = {other: self.contents[at] for other, at in self.positions.items() if other[0] == key[0]}
        for other, node in same_word.items():
            if node and key[0] != "pattern" and key[1] in former_names(node, "also"):
                return other, node
        # A pattern may since have moved to a narrower kind, or gained another first wording.
        for other, node in same_word.items():
            if isinstance(node, d.Pattern) and key[1].partition(" ")[2] in (fold(each.text) for each in node.templates):
                return other, node
        if any(key[1] in file.unreadable for file in self.rules.files):
            raise Mistake
        names = [
            title_of(node) for node in same_word.values() if node and self.namespace.is_suggested(place, node.place)
        ]
        # Many values' names share a first word.
        closeness = 0.75 if key[0] == "value" else 0.6
        hint = self._meant_entry(key) or did_you_mean(name, names, self._where_to_look(place), closeness)
        raise mistake("unknown-name", place, f'no {spaced(key[0])} is called "{name}"', hint)

    def _where_to_look(self, place: Place) -> str:
        bases = [base.name for base in self.rules.pack_of(place).bases[1:] if base.bundled]
        return f"`rulewright words {bases[0]}` lists what there is" if bases else "check its spelling"

    def _meant_entry(self, key: Key) -> str:
        """For a line that names an entry under the wrong kind, or changes one of its fields as if that were a value."""
        for node in reversed(self.contents):
            if isinstance(node, d.Entry):
                head = f"{spaced(node.word.text)} {node.name}"
                if key[0] != "value" and fold(node.name) == key[1]:
                    return f"write {head}"
                labels = [spaced(each.label) for each in node.members if isinstance(each, d.Field)]
                spellings = [fold(f"{start} {label}") for start in (head, node.name) for label in ("", *labels)]
                if key[0] == "value" and spaced(key[1]) in spellings:
                    return f"to change a line of {node.name}, write change {head}: and the new line under it"
        return ""

    def _claim(self, key: Key, part: object, place: Place, name: str) -> None:
        """Record a change to one part, unless a pack that this one does not build on has made one too."""
        claims = self.changes.setdefault(key, {})
        pack = self.rules.pack_of(place)
        for other_part, rival in claims.items():
            other = self.rules.pack_of(rival)
            twice_in_one_pack = other is pack and other_part == part and rival != place
            if twice_in_one_pack or (not pack.builds_on(other) and (other_part == part or "all" in (part, other_part))):
                hint = "keep one" if other is pack else "keep one, or have one pack extend the other"
                raise mistake("conflict", place, f"{name} is changed in two places", hint, rival)
        claims[part or place] = place

    def _changed(self, key: Key, base: Any, change: Any) -> Node:
        name = title_of(base)
        if isinstance(base, d.Kind):
            change = altered(
                change, members=[each for each in change.members if not self._changes_added(key, base, each)]
            )
        if isinstance(base, d.Entry | d.Kind | d.Pattern):
            return altered(base, members=self._members(key, name, base.members, change.members))
        if isinstance(base, d.Phase):
            if any(not isinstance(step, s.Prose) for step in change.steps):
                self._claim(key, "steps", change.place, name)
                base = altered(base, steps=change.steps)
            phase: Node = altered(base, members=self._members(key, name, base.members, change.members))
            return phase
        if isinstance(base, d.Table):
            return self._changed_table(key, base, change)
        self._claim(key, "all", change.place, name)
        if isinstance(base, d.Formula):
            parameters = change.parameters or base.parameters
            prose = change.prose or base.prose
            change = altered(
                change, name=base.name, manner=base.manner, parameters=parameters, prose=prose, notes=base.notes
            )
            self.replaced[change] = self.replaced.get(base, base)
        result: Node = change
        return result

    def _changes_added(self, key: Key, kind: d.Kind, member: Node) -> bool:
        """Apply a change to a member that `each ... has` added to the kind, if that is where it stands."""
        part = _member_key(member)
        for at, node in enumerate(self.contents):
            if isinstance(node, d.Has) and node.kind == kind.name and part and part in map(_member_key, node.members):
                self.contents[at] = altered(node, members=self._members(key, kind.name, node.members, [member]))
                return True
        return False

    def _changed_table(self, key: Key, base: d.Table, change: d.Table) -> d.Table:
        """Rows with a heading row replace the table. Without one, each replaces the row with its key."""
        heading = [fold(cell.text) for cell in base.rows[0].cells] if base.rows else []
        given = [fold(cell.text) for cell in change.rows[0].cells] if change.rows else []
        if given and (given[:1] == heading[:1] or given[1:] == heading[1:]):
            self._claim(key, "all", change.place, base.name)
            rows = change.rows
        else:
            rows = self._members(key, base.name, base.rows, change.rows)
        return altered(base, rows=rows, members=self._members(key, base.name, base.members, change.members))

    def _members(self, key: Key, name: str, base: list[Any], changes: list[Any]) -> list[Any]:
        merged = list(base)
        # Where the base's own members stand, until each is replaced.
        standing: dict[Key | None, list[int]] = {}
        for at, old in enumerate(base):
            standing.setdefault(_member_key(old), []).append(at)
        labels: set[str] = set()
        for member in changes:
            part = _member_key(member)
            try:
                # A label may be given again, for another line of wording or more of a list.
                if not (isinstance(member, d.Field) and member.label in labels):
                    self._claim(key, part, member.place, f"this part of {name}")
            except Mistake as error:
                self.rules.report(error)
                continue
            labels.update([member.label] if isinstance(member, d.Field) else [])
            same = standing.get(part) if part else None
            if not same:
                merged.append(member)
                continue
            old = merged[same[0]]
            if isinstance(old, d.Slot) and isinstance(member, d.Formula):
                member = altered(old, default=member.value)
            merged[same.pop(0)] = member
        return merged

    def _holders_of(self, key: Key, name: str, place: Place) -> list[tuple[int, Any]]:
        """The declarations that have this action or rule among their members."""
        owners = [
            (at, node)
            for at, node in enumerate(self.contents)
            if node not in self.rules.outlines and hasattr(node, "members")
        ]
        found = [(at, node) for at, node in owners if key in map(key_of, getattr(node, "members", []))]
        if not found and key not in self.removed:
            members = [*self.contents, *(member for _, node in owners for member in getattr(node, "members", []))]
            words = (key[0], d.HOUSE_RULE) if key[0] == "rule" else key[:1]
            names = [title_of(member) for member in members if member and (key_of(member) or "?")[0] in words]
            raise mistake("unknown-name", place, f'no {key[0]} is called "{name}"', did_you_mean(name, names))
        if not found:
            self._find(key, name, place)
        self._claim(key, "all", place, name)
        return found

    def _replace_member(self, change: d.Action | d.Rule) -> None:
        key = key_of(change) or ("rule", "")
        for at, owner in self._holders_of(key, change.name, change.place):
            members = [change if key_of(member) == key else member for member in owner.members]
            self.contents[at] = altered(owner, members=members)

    def _is_house_rule(self, name: str) -> bool:
        """A rule that has a condition comes first, since `remove house rule` can name the other."""
        entries = [node for node in self.contents if isinstance(node, d.Entry) and node.word.text == d.HOUSE_RULE]
        if (d.HOUSE_RULE, name) not in self.positions and not any(name in former_names(e, "also") for e in entries):
            return False
        blocks = [getattr(node, "members", []) for node in self.contents if node not in self.rules.outlines]
        return ("rule", name) not in self.positions and not any(("rule", name) in map(key_of, each) for each in blocks)

    def _remove(self, node: d.Remove) -> None:
        word = "value" if node.word.text in ("let", "setting") else node.word.text
        if word == "rule" and self._is_house_rule(fold(node.name.text)):
            word = d.HOUSE_RULE
        key = word, fold(node.name.text)
        if key in self.removed:
            return
        if word in ("action", "rule") and key not in self.positions:
            for at, owner in self._holders_of(key, node.name.text, node.name.place):
                self.contents[at] = altered(owner, members=[m for m in owner.members if key_of(m) != key])
        else:
            key, base = self._find(key, node.name.text, node.name.place)
            self._claim(key, "all", node.name.place, title_of(base))
            self.contents[self.positions[key]] = None
        self.removed[key] = node.name.place


def other_names(members: list[Node], *labels: str) -> list[str]:
    """The names on an entry's `formerly` or `also` lines, one to a line."""
    fields = [member for member in members if isinstance(member, d.Field) and member.label in labels]
    return [line.text.strip('"“”') for field in fields for line in field.lines]


def former_names(node: Node, *more_labels: str) -> list[str]:
    """As they stand in keys, from a declaration's `formerly` lines and notes."""
    notes = [note.text for note in getattr(node, "notes", []) if note.text.startswith("formerly ")]
    names = other_names(getattr(node, "members", []), "formerly", *more_labels)
    return [*map(fold, names), *(note.removeprefix("formerly ") for note in notes)]
