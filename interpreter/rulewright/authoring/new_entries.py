"""Drafts of a new entry, made from its kind's fields and from the way that other entries are written."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from rulewright.authoring.entry_writing import as_title
from rulewright.authoring.versions import Version
from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Ruleset
from rulewright.model.types import DICE, NUMBER, TEXT, TRUTH, Many, RowType, TableType, Things, Type, noun
from rulewright.model.values import Entry
from rulewright.support.english import listed, plural, spaced, with_article
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import Node, walk
from rulewright.syntax.layout import Line

_MODELS_TRIED = 6
_NAMES_SHOWN = 8
_FIELDS_SHOWN = 6
_SAMPLE_LINES = 4
_WIDTH = 100
_PLAIN_VALUES: dict[Type, str] = {NUMBER: "1", TRUTH: "no", TEXT: "Your own words", DICE: "d6"}
_HOW: dict[Type, str] = {
    NUMBER: "a number",
    TRUTH: "yes or no",
    TEXT: "any words",
    DICE: "dice, such as 2d6 + 1",
}


def fields_to_write(kind: Kind) -> list[Field]:
    """The fields that an entry can give. Zones fill up only in play."""
    return [
        field
        for field in kind.stored.values()
        if field.owner
        and field.owner.name != "thing"
        and field.name != "known"
        and getattr(field.type, "form", "") != "zone"
    ]


def how_to_write(field: Field) -> str:
    """What goes after a field's colon, for someone who has not read the kind."""
    of = field.type
    if not isinstance(of, Many):
        return f"a number of {spaced(field.unit)}" if field.unit else _one(of)
    if of.form == "wording":
        return "words as they would stand on a card; check says whether each line is automated or a reminder"
    if of.form == "deck":
        return "the name of a decklist's file beside this one, or the list itself on deeper lines"
    counts = ", and a number after any that counts more than once" if of.form == "tally" else ""
    return f"{_one(of.element, several=True)}, with commas between{counts}"


def _one(of: Type, several: bool = False) -> str:
    if not isinstance(of, Things):
        return plural(noun(of)) if several else _HOW.get(of) or f"the name of {with_article(noun(of))}"
    kinds = sorted(of.kinds, key=lambda kind: kind.name)
    what = listed((plural(spaced(kind.name)) for kind in kinds), "or") if several else with_article(noun(of))
    names = [entry.name for kind in kinds for entry in kind.entries]
    is_open = any(kind.notes & {"open", "from card data", "from set data"} or kind.patterns for kind in kinds)
    if names and len(names) <= _NAMES_SHOWN and not is_open:
        return f"{what} ({listed(names, 'or')})"
    return f"{what} (such as {listed(names[:3], 'or')})" if names else what


def _comment(text: str) -> list[str]:
    return [f"// {line}" for line in textwrap.wrap(text, _WIDTH - 5)]


def _as_written(line: Line) -> list[str]:
    under = [text for child in line.children if not child.is_prose for text in _as_written(child)]
    return [line.raw, *(f"  {text}" for text in under)]


def with_waivers(draft: str, complaints: dict[str, str]) -> str:
    """The draft with the named rules set aside, under a comment that says what each one wants."""
    lines = draft.split("\n")
    after = next(n for n, line in enumerate(lines, 1) if line.startswith("  >"))
    advice = _comment(f"Take the next line out when this is mended: {'; '.join(complaints.values())}.")
    added = [f"  {line}" for line in (*advice, f"waives: {', '.join(complaints)}")]
    return "\n".join([*lines[:after], "", *added, *lines[after:]])


class Drafter:
    def __init__(self, rules: Ruleset, kind: Kind) -> None:
        self.rules, self.kind, self.version = rules, kind, Version(rules)
        self.fields = fields_to_write(kind)
        self.nodes = {
            entry: node
            for node, entry in rules.defined_by.items()
            if isinstance(node, d.Entry) and isinstance(entry, Entry) and kind in entry.kind_.lineage
        }

    def drafts(self, name: str) -> Iterator[str]:
        """The likeliest first. The kind's rules may refuse any of them, so each has to be checked."""
        own = [entry for entry in self.nodes if entry.kind_.public is self.kind and not entry.kind_.choices]

        def is_usual(field: Field) -> bool:
            # A yes that most entries give may only mark them as the ruleset's own.
            writers = sum(field.name in self.rules.written[entry] for entry in own)
            return field.type != TRUTH and 2 * writers > len(own)

        usual = {field.name for field in self.fields if field.required or is_usual(field)}

        def oddness(entry: Entry) -> tuple[int, int]:
            written = self.rules.written[entry]
            return len(usual - written.keys()), len(self.nodes[entry].members)

        for model in sorted(own, key=oddness)[:_MODELS_TRIED]:
            yield self._draft(name, model, usual)
            yield self._draft(name, model, {field.name for field in self.fields}, whole=True)
        yield self._draft(name, None, usual)

    def _draft(self, name: str, model: Entry | None, live: set[str], whole: bool = False) -> str:
        members = self.nodes[model].members if model else []
        lines = [f"> Say here what {_plain_prose(name)} is. These lines are printed in the book."]
        needed: dict[Kind, str] = {}
        others = []
        for field in self.fields:
            written = self._field(model, field) if model else []
            if field.name in live and (written or field.required):
                made_up = [] if written else [f"{field.name}: {self._made_up(field.type, name, needed)}"]
                lines += ["", *self._about(field), *written, *made_up]
            else:
                others.append(field)
        lines += self._optional(others)
        stored = {field.name for field in self.fields}
        for member in members if whole else ():
            is_field = getattr(member, "label", None) in (*stored, "also", "formerly")
            if not is_field and not isinstance(member, s.Prose) and getattr(member, "name", "") not in stored:
                lines += self._source(member)
        lines += [] if whole else self._mechanics()
        head = _comment(f"The values below are those of {model.name}: put your own in their place.") if model else []
        blocks = ["\n".join([*head, f"{self.kind.name} {as_title(name)}:", *(f"  {line}".rstrip() for line in lines)])]
        blocks += [self.bare(kind, other) for kind, other in needed.items()]
        return "\n\n".join(block.rstrip("\n") for block in blocks) + "\n"

    def bare(self, kind: Kind, name: str) -> str:
        required = [field for field in fields_to_write(kind) if field.required]
        lines = [f"  {field.name}: {self._made_up(field.type, name, {})}" for field in required]
        return "\n".join([f"{kind.name} {as_title(name)}:", f"  > Say here what {_plain_prose(name)} is.", *lines])

    def _about(self, field: Field) -> list[str]:
        prose = " ".join(self.version.prose(getattr(field.node, "prose", ())).split())
        return _comment(f"{prose} Write {how_to_write(field)}.".strip())

    def _optional(self, fields: list[Field]) -> list[str]:
        """As comments. Where there are many, those that no entry writes are only named."""
        used = [field for field in fields if any(field.name in self.rules.written[each] for each in self.nodes)]
        shown = [*used, *(field for field in fields if field not in used)][: max(len(used), _FIELDS_SHOWN)]
        lines = ["", "// The rest is optional. To use a line, take off its slashes."] if shown else []
        for field in shown:
            lines += ["", *self._about(field), *(f"// {line}" for line in self._sample(field))]
        unshown = [field.name for field in fields if field not in shown]
        return lines + (["", *_comment(f"It can also have {listed(unshown)}.")] if unshown else [])

    def _source(self, node: Node) -> list[str]:
        line = self.version.line(node)
        return _as_written(line) if line else []

    def _field(self, entry: Entry, field: Field) -> list[str]:
        if getattr(field.type, "form", "") == "deck" and field.name in self.rules.written[entry]:
            return self._deck(entry, field)
        members = self.nodes[entry].members
        own = [each for each in members if field.name in (getattr(each, "label", 0), getattr(each, "name", 0))]
        return [line for member in own for line in self._source(member)]

    def _deck(self, entry: Entry, field: Field) -> list[str]:
        """The list itself, since its file does not stand beside the new one."""
        written = self.rules.written[entry][field.name]
        lines = [line.text for line in written.lines]
        if len(lines) == 1 and re.search(r"\.\w{3,4}(\s*#.+)?$", lines[0]):
            lines = self.rules.pack_of(written.place).attachment(lines[0]).splitlines()
        return [f"{field.name}:", *(f"  {line.strip()}" for line in lines if line.strip())]

    def _sample(self, field: Field) -> list[str]:
        if getattr(field.type, "form", "") == "deck":
            return [f"{field.name}: my-deck.txt"]
        samples = (self._field(entry, field) for entry in self.nodes)
        short = next((lines for lines in samples if 0 < len(lines) <= _SAMPLE_LINES), None)
        return short or [f"{field.name}: {self._made_up(field.type, '', {})}".rstrip()]

    def _made_up(self, of: Type, name: str, needed: dict[Kind, str]) -> str:
        """A value where no entry shows one. An entry that it needs is added to `needed`."""
        if isinstance(of, Many):
            return "" if of.form == "wording" else self._made_up(of.element, name, needed)
        if isinstance(of, TableType | RowType):
            return of.table.name
        if not isinstance(of, Things):
            return _PLAIN_VALUES.get(of) or next((table.name for table in self.rules.tables.values()), "")
        kinds = sorted(of.kinds, key=lambda kind: kind.name)
        entries = [entry for kind in kinds for entry in kind.entries if not entry.kind_.choices]
        if entries or not name or self.kind in kinds:
            return entries[0].name if entries else name
        return needed.setdefault(kinds[0], f"{name} {spaced(kinds[0].name).title()}")

    def _mechanics(self) -> list[str]:
        """The shortest modifier, trigger and action that other entries have, as comments."""
        lines: list[str] = []
        for sort in (s.Modify, d.Trigger, d.Action):
            found = [
                member
                for node in self.nodes.values()
                if not any(isinstance(each, d.Formula) and each.manner for each in node.members) and not node.parameters
                for member in node.members
                if isinstance(member, sort)
            ]
            if found:
                lines += self._source(min(found, key=lambda member: sum(1 for _ in walk(member))))
        head = f"{with_article(spaced(self.kind.name)).capitalize()} can also have lines like these:"
        return ["", *(f"// {line}" for line in (head, *lines))] if lines else []


def _plain_prose(name: str) -> str:
    return re.sub(r"([{}\\*_`\[\]<&])", r"\\\1", name)
