"""A kept sheet in the builder: the form that shows it, and its text with only what was changed written afresh."""

from __future__ import annotations

from collections import Counter
from typing import Any

from starlette.datastructures import ImmutableMultiDict

from rulewright.authoring.entry_writing import WrittenEntry, as_title
from rulewright.authoring.manuscript import Block, Manuscript
from rulewright.compiler.program import Program
from rulewright.model.kinds import Field
from rulewright.model.values import Entry, Tally, as_text
from rulewright.support.english import fold, spaced
from rulewright.support.errors import RulewrightError
from rulewright.syntax import declarations as d
from rulewright.syntax.steps import Prose
from rulewright.web.builder import Build
from rulewright.web.builder_blanks import form_of
from rulewright.web.builder_reading import FilledForm
from rulewright.web.workspace import Workspace


class BeyondTheBuilder(RulewrightError):
    """A form could not show this file as it is."""


class OpenedSheet:
    """The file is itself among the rules, so that its own items and settings count."""

    def __init__(self, workspace: Workspace, game: str, kind: str, name: str) -> None:
        self.name, self.kind = name, kind
        current = workspace.kept(name).current
        self.version, self.text = current.digest, current.text
        program = workspace.program(game, [name])
        self.block = self._block_in(Manuscript(self.text))
        entry = self._entry_in(program)
        self.title, self._written = entry.name, program.rules.written[entry]
        beneath = {name, *(pack.name for pack in workspace.program(game).rules.packs)}
        self.packs = [pack.name for pack in program.rules.packs if pack.name in workspace.rules().keys() - beneath]
        self._bases = {name, *workspace.listed(name).bases}
        try:
            values = {label: getattr(entry, label) for label in self._written if label in entry.kind_.stored}
        except Exception as error:
            raise program.failure(error) from None
        controls = {label: self._controls(entry.kind_.stored[label], value) for label, value in values.items()}
        trial = FilledForm(program, entry.kind_, ImmutableMultiDict([c for cs in controls.values() for c in cs]), {})
        # Only what a blank gives back as it was is put in one.
        self._shown = {
            label: _essence(value)
            for label, value in values.items()
            if (controls[label] and _essence(trial.values.get(label)) == _essence(value))
            or (not _essence(value) and label not in entry.kind_.defaults)
        }
        self.fixed = [label for label in values if label not in self._shown]
        self.form = [("name", entry.name), *(control for label in self._shown for control in controls[label])]

    def _block_in(self, manuscript: Manuscript) -> Block:
        for block in manuscript.blocks:
            if isinstance(block.node, d.Entry) and block.node.word.text == self.kind:
                return block
        raise BeyondTheBuilder(f"{self.name} holds no {spaced(self.kind)}.")

    def _entry_in(self, program: Program) -> Entry:
        node, kind = self.block.node, program.rules.kinds.get(self.kind)
        assert isinstance(node, d.Entry)
        entry = kind.names.get(fold(node.name)) if kind else None
        is_plain = not node.parameters and all(isinstance(member, d.Field | Prose) for member in node.members)
        if entry is None or entry.kind_ is not kind or not is_plain:
            raise BeyondTheBuilder(f"{node.name} has rules of its own.")
        places = [field.place for field in program.rules.written[entry].values()]
        file, lines = program.rules.places[entry].file, {field.place.line for field in self.block.fields()}
        if len(set(places)) < len(places) or any(place.file != file or place.line not in lines for place in places):
            raise BeyondTheBuilder(f"{node.name} does not have each field on a line of its own.")
        return entry

    def _controls(self, field: Field, value: Any) -> list[tuple[str, str]]:
        form, key = form_of(field), f"value:{field.name}"
        if form == "deck":
            return [(key, "\n".join(line.text for line in self._written[field.name].lines))]
        if form in ("tally", "names", "ticks"):
            counts = _essence(value) or {}
            if form == "ticks":
                return [(key, name) for name in counts]
            return [(f"count:{field.name}:{name}", as_text(count)) for name, count in counts.items()]
        # A box of one line would run several together.
        return [(key, as_text(value))] if form and value is not None and "\n" not in as_text(value) else []

    def fixed_values(self, program: Program) -> dict[str, Any]:
        entry = program.rules.kinds[self.kind].names[fold(self.title)]
        return {label: getattr(entry, label) for label in self.fixed}

    def revised(self, made: Build, afresh: WrittenEntry) -> str:
        """`afresh` is the whole sheet as it would be written anew, from which the changed fields are taken."""
        fresh, text = self._block_in(Manuscript(afresh.text)), self.text
        quoted = [member.name for member in getattr(fresh.node, "members", ()) if isinstance(member, d.Formula)]
        for label in (blank.field.name for blank in made.blanks):
            if _essence(made.values.get(label)) == self._shown.get(label):
                continue
            if label in quoted:
                raise RulewrightError(f"The {spaced(label)} cannot be kept with // in it, or with a mark at its start.")
            manuscript, old = Manuscript(text), self._written.get(label)
            also = old.label if old and old.label != label else "?"
            text = manuscript.with_field(self._block_in(manuscript), label, fresh.values(label), also=also)
        if made.name != self.title:
            manuscript = Manuscript(text)
            is_the_same = fold(made.name) == fold(self.title)
            text = manuscript.with_name(self._block_in(manuscript), as_title(made.name if is_the_same else afresh.name))
        return _extending(text, [pack.name for pack in afresh.bases if pack.name not in self._bases])


def _extending(text: str, packs: list[str]) -> str:
    manuscript = Manuscript(text)
    at = max((block.first for block in manuscript.blocks if isinstance(block.node, d.Extends)), default=0)
    return "\n".join([*manuscript.lines[:at], *(f"extends {pack}" for pack in packs), *manuscript.lines[at:]])


def _essence(value: Any) -> Any:
    """What is compared: names, since two programs share no entry, and no order, since a form has its own."""
    if isinstance(value, Tally):
        return {as_text(item): count for item, count in value.counts.items()} or None
    if isinstance(value, tuple):
        return dict(Counter(map(_item_name, value))) or None
    return None if value is None else as_text(value) or None


def _item_name(item: Any) -> str:
    if all(hasattr(item, field) for field in ("card", "count", "section", "printed_in", "tags")):
        return f"{item.count} {item.card.name} {item.section} {item.printed_in} {item.tags}"
    return as_text(item)
