"""What differs between two versions of a ruleset, in the words of its players."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from rulewright.authoring.versions import Version
from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Entry, Tally, Wording, as_text
from rulewright.packs.merging import Key, former_names, key_of, title_of
from rulewright.support.english import capitalised, listed, plural, spaced
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import Node

_GENERAL = "General rules"
_UNNAMED = (s.Modify, d.Trigger, d.Rule, d.Layer, d.Forbid, d.Period)
_TOPICS = {"value": "Numbers and formulas", "table": "Tables", "phase": "The course of play"}
_MOST_MECHANICS = 50
_NOUNS = {"value": "value", "verb": "procedure", "pattern": "wording", "kind": "kind of thing"}


class Difference(NamedTuple):
    topic: str
    sentence: str
    # For something new: its prose as Markdown, its lines, and the rows of a table.
    prose: str = ""
    lines: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()


def digest(old: Ruleset, new: Ruleset) -> list[str]:
    """The differences, for people in the middle of a game. A rewriting of the mechanics is only counted."""
    found = compare(old, new)
    counts = Counter(each.topic for each in found if each.topic in (_GENERAL, _TOPICS["value"], _TOPICS["phase"]))
    if counts.total() <= _MOST_MECHANICS:
        return [each.sentence for each in found]
    parts = listed(f"{count} to {topic.lower()}" for topic, count in counts.most_common())
    return [f"There are too many changes to the mechanics to list: {parts}."] + [
        each.sentence for each in found if each.topic not in counts
    ]


def compare(old: Ruleset, new: Ruleset) -> list[Difference]:
    return list(_Comparison(Version(old), Version(new)).all())


def _parts(node: Node) -> list[Node]:
    """What stands under a declaration."""
    names = ("prose", "steps", "members", "tiers", "picks")
    return [part for name in names for part in getattr(node, name, ())]


def _prose(node: Node) -> list[Node]:
    return [part for part in _parts(node) if isinstance(part, s.Prose)]


def _mechanics(node: Node) -> str:
    """Equal for two nodes that differ in layout and prose alone."""
    bare = {
        name: [item for item in value if not isinstance(item, s.Prose)] if type(value) is list else value
        for name, value in node.fields().items()
        if name not in ("place", "manner")
    }
    return f"{type(node).__name__}{bare!r}"


def _naming(node: Node) -> str:
    return f"{type(node).__name__}{key_of(node)}"


def _topic(key: Key, node: Node) -> str:
    return capitalised(plural(spaced(key[0]))) if isinstance(node, d.Entry) else _TOPICS.get(key[0], _GENERAL)


def _title(node: Node) -> str:
    if isinstance(node, d.Pattern):
        return f'"{spaced(node.templates[0].text)}"'
    if isinstance(node, d.Verb | d.Event):
        return '"' + spaced(re.sub(r"\((\w+):[^)]*\)", r"\1", node.phrase.text)) + '"'
    return spaced(title_of(node))


def _called(key: Key, node: Node) -> str:
    noun = "setting" if getattr(node, "manner", "") == "setting" else _NOUNS.get(key[0], spaced(key[0]))
    return f"{noun} {_title(node)}"


def _items(value: Any) -> list[str] | None:
    """The members of a list, a deck or a tally, each as a player would say it."""
    if isinstance(value, Wording) or not isinstance(value, tuple | Tally):
        return None
    if isinstance(value, Tally):
        return [as_text(item) + (f" {as_text(n)}" if n != 1 else "") for item, n in value.counts.items()]
    return [
        f"{item.count} {item.name}" + (f" ({item.section})" if item.section != "main" else "")
        if isinstance(item, Entry) and item.reference_[:1] == ("listing",)
        else as_text(item)
        for item in value
    ]


def _said(value: Any) -> str:
    if isinstance(value, str | Wording):
        return '"' + " / ".join(as_text(value).splitlines()) + '"' if as_text(value) else "nothing"
    items = _items(value)
    return as_text(value) if items is None else listed(items) or "none"


def _moves(old: list[str], new: list[str]) -> str:
    gained, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
    moves = [f"{verb} {listed(items)}" for verb, items in (("gains", gained), ("loses", lost)) if items]
    return ", and ".join(moves) or "has a new order"


class _Comparison:
    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new

    def all(self) -> Iterator[Difference]:
        before, after = dict(self.old.named), self.new.named
        for key, node in after.items():
            formers = [(key[0], name) for name in former_names(node) if (key[0], name) not in after]
            old = next((before.pop(each) for each in (key, *formers) if each in before), None)
            if old is None:
                yield self._added(key, node)
                continue
            sentences = list(self._changed(key, old, node))
            if key_of(old) != key:
                sentences.insert(0, f"{capitalised(_title(old))} is now called {_title(node)}.")
            yield from (Difference(_topic(key, node), sentence) for sentence in sentences)
        for key, node in before.items():
            yield Difference(_topic(key, node), f"The {_called(key, node)} is gone.")
        yield from (Difference(_GENERAL, sentence) for sentence in self._general())

    def _added(self, key: Key, node: Node) -> Difference:
        new, topic = self.new, _topic(key, node)
        entry = new.rules.defined_by.get(node)
        prose = new.prose(_prose(node), entry if isinstance(entry, Entry) else None)
        if isinstance(node, d.Formula):
            return Difference(topic, f"The {_called(key, node)} is new: {new.formula(node)}.", prose)
        shown = [part for part in _parts(node) if not isinstance(part, s.Prose | d.Backstage)]
        lines = tuple(capitalised(new.wording(part)) for part in shown)
        rows = tuple(tuple(cell.text for cell in row.cells) for row in getattr(node, "rows", ()))
        return Difference(topic, f"The {_called(key, node)} is new.", prose, lines, rows)

    def _changed(self, key: Key, old: Node, new: Node) -> Iterator[str]:
        subject = new.name if isinstance(new, d.Entry) else f"The {_called(key, new)}"
        if isinstance(old, d.Formula) and isinstance(new, d.Formula):
            yield from self._formula(capitalised(spaced(new.name)), old, new)
        elif isinstance(old, d.Entry) and isinstance(new, d.Entry):
            yield from self._entry(old, new)
        elif isinstance(old, d.Table) and isinstance(new, d.Table):
            yield from self._table(old, new)
        elif _mechanics(old) != _mechanics(new):
            subject = f"Each {spaced(new.name)}" if isinstance(new, d.Kind) else subject
            yield from self._block(subject, old, new)
        if repr(_prose(old)) != repr(_prose(new)):
            yield f"The description of {_title(new)} has changed."

    def _formula(self, subject: str, old: d.Formula | d.Slot, new: d.Formula | d.Slot) -> Iterator[str]:
        was, now = self.old.formula(old), self.new.formula(new)
        is_set = new.name in self.old.rules.settings or new.name in self.new.rules.settings
        if was != now and (is_set or _mechanics(old) != _mechanics(new)):
            yield f"{subject} is {now}, was {was}."
        elif _mechanics(old) != _mechanics(new) and not is_set:
            yield f'{subject} now reads "{self.new.wording(new)}", was "{self.old.wording(old)}".'

    def _entry(self, old: d.Entry, new: d.Entry) -> Iterator[str]:
        was, now = self.old.rules.defined_by.get(old), self.new.rules.defined_by.get(new)
        stored: list[str] = []
        if isinstance(was, Entry) and isinstance(now, Entry):
            written = [*self.new.rules.written.get(now, ()), *self.old.rules.written.get(was, ())]
            stored = [name for name in dict.fromkeys(written) if name in now.kind_.stored]
            for name in stored:
                before, after = self.old.field(was, name), self.new.field(now, name)
                if _said(before) != _said(after):
                    yield _field_sentence(new.name, name, before, after)

        def others(node: d.Entry) -> list[Node]:
            skipped = (*stored, "formerly")
            return [each for each in node.members if getattr(each, "label", None) not in skipped]

        if repr(old.parameters) != repr(new.parameters):
            choices = listed(spaced(each.name) for each in new.parameters)
            yield f"{new.name} now takes {choices or 'no choice'}."
        yield from self._lines(new.name, others(old), others(new))

    def _table(self, old: d.Table, new: d.Table) -> Iterator[str]:
        def cells(table: d.Table) -> list[list[str]]:
            return [[cell.text for cell in row.cells] for row in table.rows]

        def results(rows: list[list[str]]) -> dict[str, str]:
            found: dict[str, list[str]] = {}
            for key, *rest in rows[1:]:
                labels = [spaced(heading.partition(":")[0]) for heading in rows[0][1:]]
                pairs = [(label, cell) for label, cell in zip(labels, rest, strict=False) if cell]
                said = [cell if label == "result" or len(labels) == 1 else f"{label} {cell}" for label, cell in pairs]
                found.setdefault(re.sub(r"\s*[–—-]\s*", "-", key), []).append(", ".join(said) or "nothing")
            return {key: listed(said) for key, said in found.items()}

        before, after = cells(old), cells(new)
        if before[:1] != after[:1]:
            headings = [spaced(listed(rows[0])) if rows else "nothing" for rows in (after, before)]
            yield f"The table {new.name} is headed {headings[0]}, was {headings[1]}."
        was, now = results(before), results(after)
        for key in {**now, **was}:
            if key not in now:
                yield f"On {new.name}, the row for {key} is gone; it gave {was[key]}."
            elif was.get(key) != now[key]:
                yield f"On {new.name}, {key} gives {now[key]}" + (f", was {was[key]}." if key in was else ".")
        yield from self._lines(f"The table {new.name}", old.members, new.members)

    def _block(self, subject: str, old: Node, new: Node) -> Iterator[str]:
        sentences = list(self._lines(subject, _parts(old), _parts(new)))
        heads = [version.line(node) for version, node in ((self.old, old), (self.new, new))]
        if not sentences and heads[0] and heads[1] and heads[0].text != heads[1].text:
            was, now = (spaced(head.text).rstrip(":") for head in heads if head)
            sentences = [f'{subject} now begins "{now}", was "{was}".']
        yield from sentences or ([] if key_of(old) != key_of(new) else [f"{subject} has changed."])

    def _lines(self, subject: str, old: list[Node], new: list[Node]) -> Iterator[str]:
        """Compare two blocks line by line. Lines with a name are paired by it, and the rest by order."""
        old, new = ([n for n in nodes if not isinstance(n, s.Prose | d.Backstage)] for nodes in (old, new))
        # Several rules can share a name, so those that are unchanged are paired first.
        for likeness in (_mechanics, _naming):
            waiting: dict[str, list[Node]] = {}
            for node in filter(key_of, old):
                waiting.setdefault(likeness(node), []).append(node)
            for node in list(new):
                if key_of(node) and (alike := waiting.get(likeness(node))):
                    was = alike.pop(0)
                    old.remove(was)
                    new.remove(node)
                    if _mechanics(was) != _mechanics(node):
                        yield from self._member(subject, was, node)
        matcher = SequenceMatcher(None, list(map(_mechanics, old)), list(map(_mechanics, new)), autojunk=False)
        for fate, start, end, new_start, new_end in matcher.get_opcodes():
            if fate == "equal":
                continue
            before = [f'"{self.old.wording(node)}"' for node in old[start:end]]
            after = [f'"{self.new.wording(node)}"' for node in new[new_start:new_end]]
            if before and after:
                yield f"{subject} now has {listed(after)}, was {listed(before)}."
            else:
                yield f"{subject} {'gains' if after else 'loses'} {listed(after or before)}."

    def _member(self, subject: str, old: Node, new: Node) -> Iterator[str]:
        owner = re.sub(r"^(The|Each) (?=[a-z])", lambda found: found[0].lower(), subject)
        if isinstance(old, d.Formula | d.Slot) and isinstance(new, d.Formula | d.Slot):
            yield from self._formula(f"The {spaced(new.name)} of {owner}", old, new)
        elif isinstance(new, d.Action):
            yield from self._block(f"The action {new.name} of {owner}", old, new)
        else:
            yield f'{subject} now has "{self.new.wording(new)}", was "{self.old.wording(old)}".'

    def _general(self) -> Iterator[str]:
        old, new = self.old.rules, self.new.rules
        if old.players != new.players:
            was, now = (" to ".join(map(str, dict.fromkeys(rules.players))) for rules in (old, new))
            yield f"The number of players is {now}, was {was}."
        was, now = (rules.start.name if rules.start else "no phase" for rules in (old, new))
        if was != now:
            yield f"Play starts at {now}, was {was}."

        def additions(rules: Ruleset, kind: str) -> list[Node]:
            blocks = [node for node in rules.contents if isinstance(node, d.Has) and node.kind == kind]
            return [member for block in blocks for member in block.members]

        for kind in dict.fromkeys(n.kind for n in (*new.contents, *old.contents) if isinstance(n, d.Has)):
            subject = "The game" if kind == "game" else f"Each {spaced(kind)}"
            yield from self._lines(subject, additions(old, kind), additions(new, kind))

        def unnamed(rules: Ruleset, *sorts: type) -> list[Node]:
            return [node for node in rules.contents if isinstance(node, sorts) and not key_of(node)]

        yield from self._lines("The game", unnamed(old, *_UNNAMED), unnamed(new, *_UNNAMED))
        # Prose that is only added belongs to the new things that are listed already.
        if Counter(map(repr, unnamed(old, s.Prose))) - Counter(map(repr, unnamed(new, s.Prose))):
            yield "Some of the rulebook's prose has changed."


def _field_sentence(subject: str, label: str, before: Any, after: Any) -> str:
    was, now, field = _said(before), _said(after), spaced(label)
    old_items, new_items = _items(before), _items(after)
    if old_items and new_items and max(len(old_items), len(new_items)) > 4:
        return f"The {field} list of {subject} {_moves(old_items, new_items)}."
    if label == "cost":
        return f"{subject} costs {now}, was {was}."
    if label in ("requires", "needs", "gives", "grants", "waives"):
        return f"{subject} {label} {now}, was {was}."
    several = new_items is not None and label.endswith("s")
    return f"The {field} of {subject} {'are' if several else 'is'} {now}, {'were' if several else 'was'} {was}."
