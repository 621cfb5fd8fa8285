"""What the text under the cursor means."""

from __future__ import annotations

import re
from typing import NamedTuple

from rulewright.checker.phrases import matches
from rulewright.editor.projects import Project
from rulewright.editor.symbols import NAMED, Symbol
from rulewright.model.kinds import Field, Kind
from rulewright.support.english import fold, plain, singulars
from rulewright.support.problems import Place
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s
from rulewright.syntax.layout import LABEL, as_word

_LONGEST_NAME = 80
# The word before a name that says what sort of thing it names.
_LEADS = {
    "phase": r"(go to|run|finish|start at|during|phase)\s+$",
    "table": r"(roll|roll on|like|table)\s+$",
    "action": r"(action|play|refuse|forbid|\d\.)\s+$",
}


class Meaning(NamedTuple):
    place: Place
    # More than one where the text alone does not tell them apart.
    symbols: list[Symbol]


class Cursor:
    """A point in a file. Its surroundings are read from the text, since the line may be half written."""

    def __init__(self, project: Project, file: str, number: int, offset: int) -> None:
        self.project, self.rules, self.file, self.number = project, project.rules, file, number
        self._lines = project.lines(file)
        self.text = plain(self._lines[number - 1]) if number <= len(self._lines) else ""
        self.offset = min(offset, len(self.text))
        self.before = self.text[: self.offset]
        self.parents = self._parents()

    def _parents(self) -> list[str]:
        """The lines that this one stands under, outermost first."""

        def depth(line: str) -> int:
            return len(line[: len(line) - len(line.lstrip())].expandtabs(4))

        parents: list[str] = []
        limit = depth(self._lines[self.number - 1]) if self.number <= len(self._lines) else 0
        for line in reversed(self._lines[: self.number - 1]):
            if line.strip() and not line.lstrip().startswith(("//", ">", "|")) and depth(line) < limit:
                parents.insert(0, plain(line).strip())
                limit = depth(line)
        return parents

    def kind_opening(self, line: str) -> Kind | None:
        """The kind that a line starts with, whose name may be several words."""
        words = re.sub(r"^(change|remove)\s+", "", line.lower()).split()
        spellings = ("_".join(words[:count]) for count in (3, 2, 1))
        return next((self.rules.kinds[word] for word in spellings if word in self.rules.kinds), None)

    @property
    def entry_kind(self) -> Kind | None:
        kind = self.kind_opening(self.parents[0]) if self.parents else None
        if kind and kind.name == "rule" and '"' not in self.parents[0]:
            return self.rules.kinds.get(d.HOUSE_RULE)
        return kind if kind and kind.name not in ("rule", "strategy") else None

    @property
    def this(self) -> Kind | None:
        found = re.match(r"(?:change )?(?:kind|each|pattern) (\w+)", self.parents[0]) if self.parents else None
        return self.rules.kinds.get(found[1]) if found else self.entry_kind

    @property
    def field(self) -> Field | None:
        """The field of an entry that is being written here."""
        line = self.parents[1] if len(self.parents) > 1 else self.text.strip()
        label, kind = LABEL.match(line), self.entry_kind
        return kind.field(as_word(label[1])) if label and kind else None

    @property
    def declaration(self) -> e.Node | None:
        nodes = [node for file in self.rules.files if file.name == self.file for node in file.declarations]
        return next((node for node in reversed(nodes) if node.place.line <= self.number), None)

    def locals(self) -> dict[str, Place]:
        """The words that its declaration has bound so far."""
        found: dict[str, Place] = {}
        for node in e.walk(self.declaration):
            if node.place.line > self.number:
                continue
            if isinstance(node, s.Let | e.Binder | e.Binding):
                found[node.name.text] = node.name.place
            elif isinstance(node, d.Parameter):
                found[node.name] = node.place
        return found

    def place(self, start: int, end: int) -> Place:
        return Place(self.file, self.number, start + 1, end - start)

    def touching(self, pattern: str) -> re.Match[str] | None:
        found = re.finditer(pattern, self.text)
        return next((each for each in found if each.start() <= self.offset <= each.end()), None)


def meaning_at(cursor: Cursor) -> Meaning | None:
    return _label(cursor) or _phrase(cursor) or _name(cursor) or _word(cursor)


def wanted_kinds(field: Field | None) -> list[Kind]:
    return sorted(field.kinds, key=lambda kind: kind.name) if field else []


def _label(cursor: Cursor) -> Meaning | None:
    start = len(cursor.text) - len(cursor.text.lstrip())
    label, field = LABEL.match(cursor.text, start), cursor.field
    if label and field and len(cursor.parents) == 1 and start <= cursor.offset <= label.end(1):
        return Meaning(cursor.place(*label.span(1)), [Symbol(field.name, "field", field.place, field)])
    return None


def _phrase(cursor: Cursor) -> Meaning | None:
    """A word of a verb or an event, unless it fills one of the slots."""
    for node in e.walk(cursor.declaration):
        phrases = node.parts if isinstance(node, s.Cost) else [getattr(node, "phrase", None)]
        for used in phrases:
            if not isinstance(used, e.Phrase) or used.place.line != cursor.number:
                continue
            sort = "event" if isinstance(node, d.Trigger | d.Event | s.Announce) else "verb"
            known = cursor.rules.events if sort == "event" else cursor.rules.verbs
            for piece in used.pieces:
                if isinstance(piece, e.Word) and 0 <= cursor.offset + 1 - piece.place.column <= len(piece.text):
                    found = matches(known, used, binds=isinstance(node, d.Trigger))
                    own = {m.phrase for m in found if all(slot.place != piece.place for slot in m.pieces)}
                    symbols = [Symbol(each.text, sort, each.place, each) for each in known if each in own]
                    return Meaning(used.place, symbols) if symbols else None
    return None


def _name(cursor: Cursor) -> Meaning | None:
    """The longest name round the cursor that the rules know. A name may hold spaces and commas."""
    text, offset = cursor.text, cursor.offset
    starts = [m.start() for m in re.finditer(r"\w+", text) if 0 <= offset - m.start() < _LONGEST_NAME]
    ends = [m.end() for m in re.finditer(r"\w+|\S", text) if 0 <= m.end() - offset < _LONGEST_NAME]
    spans = [(start, end) for start in starts if not text[start].islower() for end in ends if end > start]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        name = fold(text[start:end])
        for spelling in (name, *singulars(name)):
            if symbols := [each for each in cursor.project.symbols.get(spelling, ()) if each.sort in NAMED]:
                return Meaning(cursor.place(start, end), _likeliest_names(cursor, symbols, text[:start]))
    return None


def _likeliest_names(cursor: Cursor, symbols: list[Symbol], lead: str) -> list[Symbol]:
    named_kind = cursor.kind_opening(lead) if not cursor.parents else None
    kinds = [named_kind] if named_kind else wanted_kinds(cursor.field)
    return (
        [each for each in symbols if each.place[:2] == (cursor.file, cursor.number)]
        or [each for each in symbols if each.sort == "entry" and {*kinds} & {*each.thing.kind_.lineage}]
        or [each for each in symbols if each.sort in _LEADS and re.search(_LEADS[each.sort], lead)]
        or symbols
    )


def _word(cursor: Cursor) -> Meaning | None:
    found = cursor.touching(r"\w+")
    if not found:
        return None
    word, lead, place = found[0].lower(), cursor.text[: found.start()], cursor.place(*found.span())
    in_words = cursor.field or lead.lstrip().startswith((">", "#", "|")) or "//" in lead
    if in_words and lead.count("{") <= lead.count("}"):
        return None
    if not cursor.parents and (kind := cursor.kind_opening(cursor.text)):
        opening = re.match(rf"(?:(?:change|remove)\s+)?({kind.name.replace('_', '[ _]')})", cursor.text.lower())
        if opening and opening.start(1) <= cursor.offset <= opening.end(1):
            return Meaning(cursor.place(*opening.span(1)), [Symbol(kind.name, "kind", kind.place, kind)])
    symbols = [each for each in cursor.project.symbols.get(word, ()) if each.sort not in NAMED]
    kinds = [
        each
        for spelling in (word, *singulars(word))
        for each in cursor.project.symbols.get(spelling, ())
        if each.sort == "kind"
    ]
    fields = [each for each in symbols if each.sort == "field"]
    if lead.endswith("."):
        owner = cursor.rules.kinds.get(re.split(r"\W", lead[:-1])[-1])
        symbols = [each for each in fields if owner and each.thing.owner in owner.lineage] or fields
    elif kinds and re.search(r"(\b(kind|every|new|of|an?|holds|optional|extends|pattern|gives)|\w:)\s+$", lead):
        symbols = kinds
    elif declared := [each for each in symbols if each.place[:2] == place[:2] and "=" not in lead]:
        symbols = declared
    elif word in (bound := cursor.locals()):
        symbols = [Symbol(word, "local", bound[word])]
    else:
        near = (*(cursor.this.lineage if cursor.this else ()), cursor.rules.kinds["game"])
        symbols = (
            [each for each in fields if each.thing.owner in near]
            or [each for each in symbols if each.sort not in ("field", "kind")]
            or fields
            or kinds
        )
    return Meaning(place, symbols) if symbols else None
