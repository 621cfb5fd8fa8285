"""Sheets for the things of a kind `with a sheet`, as written or as saved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import attrs

from rulewright.book.compose.composer import Composer, escaped, is_empty, is_listing, items_of
from rulewright.book.compose.credits import SHORT_NOTICE, titled_document
from rulewright.book.compose.entries import (
    carried_inside,
    has_sheet,
    is_long,
    members_of,
    name_list,
    show_lines,
    stat_block,
)
from rulewright.book.document import (
    BlankLines,
    Block,
    Callout,
    CalloutStyle,
    Document,
    Field,
    FieldGrid,
    Figures,
    Form,
    FormPart,
    Heading,
    ItemList,
    Layout,
    Paragraph,
    plain,
)
from rulewright.book.prose import parse_text
from rulewright.model.values import Entry, Tally, Thing, Wording, Zone, as_text
from rulewright.runtime.library import broken_rules
from rulewright.runtime.machine import Machine
from rulewright.support.english import counted, listed
from rulewright.support.errors import RulewrightError
from rulewright.views.shows import ShowLine
from rulewright.views.sight import face_down, shows_to

_MOST_FIGURES = 12
# With this many lines, or a list, a sheet has no room to spare for notes.
_FULL_SHEET = 50
_SHORT_VALUE = 36


def _is_figure(value: Any) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)


def field_grid(fields: Sequence[Field]) -> FieldGrid:
    widest = max(len(field.label) + max(len(plain(field.value)), 6) for field in fields)
    return FieldGrid(fields, 2 if len(fields) < 6 or widest > 32 else 3)


def _form(composer: Composer, thing: Thing, group: str, lines: Sequence[ShowLine]) -> list[Block]:
    lists = [line for line in lines if is_long(line.value) and not isinstance(line.value, Zone)]
    lines = [line for line in lines if line not in lists]
    # What is bought or collected is a list that grows, and gets no boxes.
    tallies = [value for name in thing.kind_.stored if isinstance(value := getattr(thing, name), Tally)]
    collected = {as_text(item) for tally in tallies for item in tally.items}
    is_collection = bool(group) and any(line.label in collected for line in lines)
    figures = [line for line in lines if _is_figure(line.value) and not is_collection]
    figures = figures if len(figures) <= (_MOST_FIGURES // 2 if group else _MOST_FIGURES) else []
    short: list[Field] = []
    long: list[Field] = []
    for line in lines:
        if line not in figures:
            hidden = isinstance(line.value, Zone) and not shows_to(line.value, thing)
            words = "" if is_empty(line.value) or line.value == "none" else composer.value(line.value)
            words = face_down(line.value) if hidden and words else words
            field = Field(line.label, parse_text(words))
            (long if len(as_text(line.value)) > _SHORT_VALUE else short).append(field)
    parts: list[FormPart] = []
    parts += [Figures(Field(line.label, as_text(line.value)) for line in figures)] if figures else []
    parts += [field_grid(short)] if short else []
    parts += [FieldGrid(long, 1)] if long else []
    blocks: list[Block] = [Form(parts, group)] if parts else []
    return blocks + [block for line in lists for block in name_list(line.label or group, line.value)]


def _held(composer: Composer, thing: Thing) -> Iterator[Entry]:
    for field in thing.kind_.holding:
        for item in items_of(getattr(thing, field.name)) if not field.formula else ():
            if isinstance(item, Thing) and item.origin_ in composer.nodes:
                entry = item if isinstance(item, Entry) else item.origin_
                assert isinstance(entry, Entry)
                yield entry


def _standing(composer: Composer, g: Machine, thing: Thing) -> list[Block]:
    try:
        breaches = broken_rules(g, thing)
    except Exception as error:
        raise composer.program.failure(error) from None
    notes = [f"**{'Advice' if each.advice else 'Broken rule'}:** {escaped(each.message)}" for each in breaches]
    listings = [item for name in thing.kind_.stored for item in items_of(getattr(thing, name)) if is_listing(item)]
    if unknown := sum(line.count for line in listings if not getattr(line.card, "known", True)):
        notes.append(f"**Not judged:** there is no card data for {counted(unknown, 'card')} of the deck")
    if thing.waives:
        notes.append(f"**Waived by the table:** {escaped(listed(rule.name for rule in thing.waives))}")
    items = ItemList(Paragraph(parse_text(note)) for note in notes)
    return [Callout(CalloutStyle.NOTE, items, "Rules check")] if notes else []


def _is_sentence(line: ShowLine) -> bool:
    return isinstance(line.value, str | Wording) and as_text(line.value).rstrip('"”').endswith(".")


def sheet(composer: Composer, g: Machine, thing: Thing) -> list[Block]:
    blocks: list[Block] = [Heading(1, as_text(thing)), *composer.prose(members_of(composer, thing), thing)]
    lines = show_lines(composer, g, thing)
    passages: list[Block] = []
    lists: list[Block] = []
    for group in dict.fromkeys(line.group for line in lines):
        own = [line for line in lines if line.group == group]
        sentences = [line for line in own if _is_sentence(line)]
        for block in _form(composer, thing, group, [line for line in own if line not in sentences]):
            (blocks if isinstance(block, Form) else lists).append(block)
        passages += [Heading(3, group)] if group and sentences else []
        for line in sentences:
            lead = f"**{escaped(line.label)}.** " if line.label else ""
            passages.append(Paragraph(parse_text(lead + composer.value(line.value))))
    # The rules of what it holds, unless its own lines give them, so that its player need not open the book.
    told = tuple(line.label for line in lines if _is_sentence(line))
    for entry in dict.fromkeys(_held(composer, thing)):
        names = [each.name for each in (entry, *carried_inside(composer, entry))]
        block = stat_block(composer, entry)
        if block.body and not any(label.startswith(name) for label in told for name in names):
            passages.append(attrs.evolve(block, anchor="", flavour=(), tag=()))
    blocks += [Form((), "At the table")] if passages else []
    notes = [Form([BlankLines(3)], "Notes")] if len(lines) < _FULL_SHEET and not lists else []
    return [*blocks, *passages, *_standing(composer, g, thing), *lists, *notes]


def sheets(composer: Composer, g: Machine, things: Sequence[Thing]) -> Document:
    rules = composer.rules
    played = next((pack for pack in reversed(rules.packs) if pack.header.get("title")), rules.main)
    blocks = [block for thing in things for block in sheet(composer, g, thing)]
    return titled_document(composer, played, Layout.SHEETS, blocks, SHORT_NOTICE)


def _reached(first: Sequence[Thing]) -> list[Thing]:
    found, seen = list(first), set(first)
    for thing in found:
        for name in thing.kind_.stored if not isinstance(thing, Entry) else ():
            for item in items_of(getattr(thing, name)) if name != "zone" else ():
                if isinstance(item, Thing) and item not in seen:
                    seen.add(item)
                    found.append(item)
    return found


def saved_sheets(composer: Composer, g: Machine) -> Document:
    """A sheet for everything in a game that has one, or for the players if nothing does."""
    seated = [thing for thing in _reached(g.state.players) if has_sheet(thing)]
    # The game may keep a working copy of a player's sheet, which is not a second one.
    names = set(map(as_text, seated))
    others = [thing for thing in _reached([g.state]) if has_sheet(thing) and as_text(thing) not in names]
    things = [*seated, *others] or list(g.state.players)
    if not things:
        raise RulewrightError("This save has nobody to print a sheet for. Play on until someone has joined.")
    return sheets(composer, g, things)
