"""A pack as a form. It is made afresh from the text and the ruleset's kinds after every edit."""

from __future__ import annotations

import re
from contextlib import suppress

import attrs

from rulewright.authoring.edits import is_a_scene, kind_of, ways_of
from rulewright.authoring.manuscript import FILE, Block, Manuscript
from rulewright.authoring.new_entries import fields_to_write, how_to_write
from rulewright.book.compose.composer import items_of, titled
from rulewright.editor.projects import Project
from rulewright.model import types as t
from rulewright.model.kinds import Field, Kind
from rulewright.model.values import Entry, Tally, as_text
from rulewright.support.english import capitalised, spaced
from rulewright.support.errors import RulewrightError
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s
from rulewright.syntax.layout import LABEL, as_word
from rulewright.web.studio.findings import Finding

_MOST_LISTED = 80
_LONGEST_NARROW = 40
_HEADER = {
    "subtitle": "A line under the title.",
    "author": "Who made it.",
    "version": "",
    "players": "How many can play, such as 2 to 4.",
    "colour": "Of the headings: teal, navy, green, purple or such as #14706e.",
    "cover": "A PNG or a JPEG.",
}
_PICTURES = ("art", "cover")
_WIDE = ("wording", "deck", "lines")


@attrs.define
class Control:
    """`form` is "line", "lines", "wording", "deck", "picture", "one", "list" or "tally"."""

    label: str
    form: str
    value: str = ""
    about: str = ""
    is_main: bool = True
    is_required: bool = False
    # A list's names, each with its count.
    rows: list[tuple[str, str]] = attrs.Factory(list)
    # By where they come from.
    choices: dict[str, list[str]] = attrs.Factory(dict)
    # The kind whose names are searched as it is typed, and the kind of which it can make a new one.
    searched: str = ""
    made: str = ""
    findings: list[Finding] = attrs.Factory(list)

    @property
    def title(self) -> str:
        return capitalised(spaced(self.label))

    @property
    def is_wide(self) -> bool:
        return self.form in _WIDE or bool(self.rows[1:]) or len(self.value) > _LONGEST_NARROW


@attrs.define
class Section:
    """`form` is "entry", "table", "heading", "prose", "setting" or "steps"."""

    at: int
    form: str
    title: str
    line: int
    name: str = ""
    value: str = ""
    prose: str = ""
    controls: list[Control] = attrs.Factory(list)
    cells: list[list[str]] = attrs.Factory(list)
    # The first lines of what only the text can show, by their numbers.
    steps: dict[int, str] = attrs.Factory(dict)
    # For a scene: the fields by which it can lead on.
    ways: list[str] = attrs.Factory(list)
    # The one of them that can name several.
    fork: str = ""
    kind: str = ""
    findings: list[Finding] = attrs.Factory(list)

    @property
    def has_errors(self) -> bool:
        inner = (each for control in self.controls for each in control.findings)
        return any(each.severity == "error" for each in (*self.findings, *inner))


class Form:
    def __init__(self, project: Project, script: Manuscript, findings: list[Finding]) -> None:
        self.project, self.rules, self.script, self._findings = project, project.rules, script, findings
        self._namespace = project.program.context.namespace
        places = self.rules.places
        self.entries = {places[each].line: each for each in self.rules.written if places[each].file == FILE}
        self.sections: list[Section] = []
        for at, block in enumerate(script.blocks):
            if isinstance(block.node, d.Extends | d.Backstage):
                continue
            section = self._section(at, block)
            placed = [each for control in section.controls for each in control.findings]
            section.findings = [each for each in self._between(block.first, block.last) if each not in placed]
            if section.form == "steps" and self.sections and self.sections[-1].form == "steps":
                self.sections[-1].steps |= section.steps
                self.sections[-1].findings += section.findings
            else:
                self.sections.append(section)

    def _between(self, first: int, last: int) -> list[Finding]:
        return [each for each in self._findings if first <= each.line <= last]

    def _section(self, at: int, block: Block) -> Section:
        node, line = block.inner, block.first
        changes = "Change to the " * isinstance(block.node, d.Change)
        match node:
            case d.Heading():
                return Section(at, "heading", "Heading", line, node.title)
            case s.Prose():
                return Section(at, "prose", "Words for the book", line, prose=block.prose)
            case d.Formula() if block.value and not node.parameters and not block.lines[0].continued_by:
                about = self.about_setting(node.name)
                return Section(at, "setting", titled(node.name), line, value=block.value, prose=about)
            case d.Table():
                cells = [[cell.text for cell in row.cells] for row in node.rows]
                width = max(map(len, cells), default=0)
                section = Section(at, "table", capitalised(f"{changes}table"), line, node.name, prose=block.prose)
                section.cells = [row + [""] * (width - len(row)) for row in cells]
                section.controls = [self._plain(block, field.label) for field in block.fields()]
                return section
            case d.Entry():
                return self._entry(at, block, node, changes)
        return Section(at, "steps", "Written as steps", line, steps={line: block.lines[0].text})

    def about_setting(self, name: str) -> str:
        field = self.rules.values.get(name)
        prose = self.project.version.prose(getattr(field.node, "prose", ())) if field else ""
        return re.sub(
            r"\[([^\]]*)\]\([^)]*\)|[*`]", r"\1", prose or (self._namespace.purpose(field.place) if field else "")
        )

    def _entry(self, at: int, block: Block, node: d.Entry, changes: str) -> Section:
        kind, is_header = kind_of(self.rules, block), block.is_header
        title = "Title" if is_header else capitalised(changes + spaced(node.word.text))
        section = Section(at, "entry", title, block.first, node.name, prose=block.prose, kind=kind.name if kind else "")
        labels = dict.fromkeys(field.label for field in block.fields() if field.label)
        entry = self.entries.get(block.first)
        written = self.rules.written[entry] if entry else {}
        # Such a field stands on a line that gives several, which is shown as it is.
        shortened = {
            name for name, field in written.items() if self._label_at(field.place.line) in labels.keys() - {name}
        }
        fields = [each for each in self._fields_of(kind) if each.name not in shortened] if kind else []
        section.controls = [self._control(block, field, entry) for field in fields]
        for label, about in _HEADER.items() if is_header else ():
            section.controls.append(self._plain(block, label, about, is_main=label in labels or label == "author"))
        shown = {control.label for control in section.controls}
        section.controls += [self._plain(block, label) for label in labels if label not in shown]
        others = [each.place.line for each in node.members if not isinstance(each, d.Field | s.Prose)]
        section.steps = {number: self.script.lines[number - 1].strip() for number in others}
        ways = ways_of(kind) if kind and is_a_scene(self.rules, kind) else []
        section.ways = [way.name for way in ways]
        section.fork = next((way.name for way in ways if isinstance(way.type, t.Many)), "")
        section.controls.sort(key=lambda control: (control.label in section.ways, control.form in _WIDE))
        return section

    def _label_at(self, number: int) -> str:
        label = LABEL.match(self.script.lines[number - 1].strip()) if number <= len(self.script.lines) else None
        return as_word(label[1]) if label else ""

    def _fields_of(self, kind: Kind) -> list[Field]:
        """Those that an author writes, and not those that play fills in."""
        used = {name for entry in kind.entries for name in self.rules.written.get(entry, ())}
        others = [each for each in dict.fromkeys(self.rules.kinds.values()) if each not in kind.lineage]

        def is_for_authors(field: Field) -> bool:
            is_worked_out = field.name in kind.defaults and not kind.defaults[field.name].constant
            is_changed = field.name in self.rules.assigned and not any(field.name in k.own_fields for k in others)
            is_plain = self._namespace.is_offered(field.place) and not (is_worked_out or is_changed)
            return field.required or field.name in used or (is_plain and (not kind.source or field.type == t.TEXT))

        return [field for field in fields_to_write(kind) if not field.among and is_for_authors(field)]

    def _plain(self, block: Block, label: str, about: str = "", is_main: bool = True) -> Control:
        values = block.values(label)
        form = "picture" if label in _PICTURES else "lines" if values[1:] else "line"
        return Control(label, form, "\n".join(values), about, is_main, findings=self._at_field(block, label))

    def _at_field(self, block: Block, label: str) -> list[Finding]:
        numbers = {each.place.line for field in block.fields(label) for each in (field, *field.lines)}
        return [each for each in self._findings if each.line in numbers]

    def _control(self, block: Block, field: Field, entry: Entry | None) -> Control:
        about = self._namespace.purpose(field.place).replace("`", "") or f"Write {how_to_write(field)}."
        control, form = self._plain(block, field.name, about), getattr(field.type, "form", "")
        control.is_required = field.required
        control.is_main = bool(control.value or field.required or self._is_usual(block, field))
        if form == "wording":
            control.form = "wording"
        elif form == "deck":
            control.form, control.is_main = "deck", True
            control.value = self._deck(block.values(field.name) + block.values(""))
            control.findings += self._at_field(block, "")
        elif field.type == t.TRUTH:
            control.form, control.choices = "one", {"": ["yes", "no"]}
        elif field.type == t.ANY_TABLE or isinstance(field.type, t.TableType):
            control.form, control.made, control.choices = "one", "table", self._tables(field)
        elif field.kinds:
            self._of_things(control, field, entry)
        elif field.type == t.TEXT and field.is_secret:
            control.form = "lines"
        return control

    def _is_usual(self, block: Block, field: Field) -> bool:
        kind = kind_of(self.rules, block)
        assert kind is not None
        models = [written for each in kind.entries if (written := self.rules.written.get(each))]
        is_common = 2 * sum(field.name in each for each in models) > len(models)
        is_a_fork = is_a_scene(self.rules, kind) and field in ways_of(kind) and isinstance(field.type, t.Many)
        return (
            field.name == "text"
            or is_a_fork
            or (field.type != t.TRUTH and is_common and not isinstance(block.node, d.Change))
        )

    def _deck(self, lines: list[str]) -> str:
        with suppress(RulewrightError):
            if len(lines) == 1 and re.search(r"\.\w{3,6}$", lines[0]):
                return self.rules.main.attachment(lines[0])
        return "\n".join(lines)

    def _tables(self, field: Field) -> dict[str, list[str]]:
        """The draft's own, and those that other entries give this field."""
        own = [each.name for each in dict.fromkeys(self.rules.tables.values()) if each.node.place.file == FILE]
        given = [each[field.name] for each in self.rules.written.values() if field.name in each]
        usual = [self.rules.tables.get(line.text.casefold()) for each in given for line in each.lines]
        alike = [
            table.name
            for table in dict.fromkeys(self.rules.tables.values())
            if table.name not in own
            and any(each and self._headings(each.node) == self._headings(table.node) for each in usual)
        ]
        return {"Yours": own, "From the rulebook": alike}

    @staticmethod
    def _headings(table: d.Table) -> list[str]:
        return [cell.text for row in table.rows[:1] for cell in row.cells[1:]]

    def _of_things(self, control: Control, field: Field, entry: Entry | None) -> None:
        kinds = sorted(field.kinds, key=lambda kind: kind.name)
        owner = entry.kind_ if entry else field.owner
        sharers = [each for each in owner.stored.values() if each.among == field.name] if owner else []
        entries = [
            each for kind in kinds for each in kind.entries if self._namespace.is_listed(self.rules.places[each])
        ]
        is_closed = not (sharers or field.declares or any(k.source or k.patterns or k.has_note("open") for k in kinds))
        control.made = kinds[0].name if self._can_be_made(kinds[0]) and not field.declares else ""
        is_listed = is_closed and len(entries) <= _MOST_LISTED and not any(each.kind_.choices for each in entries)
        if is_listed:
            own = [each for each in entries if self.rules.places[each].file == FILE]
            # Another adventure's scenes are no place to go.
            is_scene = is_a_scene(self.rules, kinds[0])
            rest = [each for each in entries if each not in own and not (is_scene and self.rules.written.get(each))]
            control.choices = {"Yours": [each.name for each in own], "From the rulebook": [e.name for e in rest]}
        elif kinds[0].entries or kinds[0].source:
            control.searched = kinds[0].name
        if not isinstance(field.type, t.Many):
            control.form = "one" if is_listed and control.form == "line" else control.form
        elif entry and not any(each.severity == "error" for each in control.findings):
            control.form = "tally" if field.type.form == "tally" else "list"
            for value in [self.project.version.field(entry, each.name) for each in (field, *sharers) if control.value]:
                counts = value.counts if isinstance(value, Tally) else dict.fromkeys(items_of(value), 1)
                control.rows += [(as_text(item), as_text(count)) for item, count in counts.items()]

    def _can_be_made(self, kind: Kind) -> bool:
        has_content = any(getattr(each.type, "form", "") in ("wording", "deck") for each in kind.stored.values())
        return (
            self._namespace.is_offered(kind.place)
            and not kind.patterns[:1] * (not kind.source)
            and (has_content or not kind.entries)
        )

    @property
    def additions(self) -> dict[str, str]:
        """What can be added, by its word."""
        named = {name for pack in self.rules.packs for name in pack.header.get("homebrew", "").split(", ")}
        kinds = [kind for kind in dict.fromkeys(self.rules.kinds.values()) if kind.name.isidentifier()]
        kinds = [kind for kind in kinds if kind.name in named or self._is_content(kind)]
        found = {kind.name: capitalised(spaced(kind.name)) for kind in sorted(kinds, key=lambda kind: kind.name)}
        has_header = "title" in self.rules.main.header
        return (
            found
            | {"table": "Table", "heading": "Heading", "prose": "Words for the book"}
            | ({} if has_header else {"ruleset": "Title and author"})
        )

    def _is_content(self, kind: Kind) -> bool:
        told = any(self.rules.prose.get(each) for each in kind.entries)
        text = kind.field("text")
        has_text = text and not text.formula and text.is_wording and not kind.has_deferred_patterns
        is_own = not self.rules.pack_of(kind.place).bundled
        return is_own or (bool(told or has_text) and self._namespace.is_offered(kind.place))

    @property
    def settings(self) -> dict[str, str]:
        """The bases' figures that a house rule could change, by their names."""
        changed = {getattr(block.inner, "name", "") for block in self.script.blocks}
        return {
            name: titled(name)
            for name, field in sorted(self.rules.values.items())
            if name not in changed and name == field.name and name.isidentifier() and self._is_a_figure(field)
        }

    def _is_a_figure(self, field: Field) -> bool:
        node = field.node
        if not isinstance(node, d.Formula) or node.parameters:
            return False
        is_a_figure = node.manner == "setting" or isinstance(getattr(node.value, "value", None), int)
        return is_a_figure and self._namespace.is_offered(field.place)
