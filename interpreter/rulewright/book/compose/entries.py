"""An entry as a stat block."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from rulewright.book.compose.composer import Composer, curled, escaped, is_empty, is_listing, items_of, titled
from rulewright.book.compose.effects import effects, on_stage
from rulewright.book.compose.figures import deck_table, figures_of, grid_of, is_deck
from rulewright.book.compose.inflection import singular
from rulewright.book.compose.nouns import common, known
from rulewright.book.compose.phrasing import Voice
from rulewright.book.document import (
    Block,
    Callout,
    CalloutStyle,
    Emphasis,
    Field,
    NameList,
    Paragraph,
    Picture,
    StatBlock,
    Strong,
    Text,
    plain,
)
from rulewright.book.prose import parse_symbols, parse_text
from rulewright.model.kinds import Kind
from rulewright.model.types import noun
from rulewright.model.values import Entry, Tally, Thing, Wording, as_text
from rulewright.packs.namespace import bare
from rulewright.runtime.machine import Machine
from rulewright.support import limits
from rulewright.support.english import capitalised, fold, listed, spaced, with_article
from rulewright.support.problems import RulesError
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.views.shows import ShowLine, lines_of

# A list with more items than this is set as a name list.
LONG_LIST = 12
_CARD_FACE = ("cost", "type", "power", "toughness", "loyalty", "rarity")
# Short fields share a line of at most this many characters.
_LINE = 46
_ART = ("art", "artist")
_LONGEST_TAG = 18


def is_card(kind: Kind) -> bool:
    return kind.has_note("from card data")


def has_sheet(thing: Thing) -> bool:
    return thing.kind_.has_note("with a sheet")


def has_deck(entry: Entry) -> bool:
    return any(getattr(field.type, "form", "") == "deck" for field in entry.kind_.stored.values())


def price_field(kind: Kind) -> str:
    return next((name for name, field in kind.stored.items() if field.unit), "")


def members_of(composer: Composer, thing: Thing) -> list[e.Node]:
    node = composer.nodes.get(thing.origin_) if isinstance(thing.origin_, Entry) else None
    return on_stage(node.members) if node else []


def voice_of(composer: Composer, thing: Thing) -> Voice:
    voice = Voice(composer).naming("this", common(bare(thing.kind_.public.name), "this"))
    for field in thing.kind_.choices if thing.origin_ is not thing else ():
        chosen = getattr(thing, field.name)
        voice = voice.naming(field, known(composer.value(chosen), chosen))
    return voice


def named_entries(
    composer: Composer, entry: Entry, holds: bool | None = None, in_decks: bool = True
) -> Iterator[Entry]:
    """The written entries that its fields name: all of them, or only those that it holds or does not."""
    written = composer.rules.written.get(entry, {})
    for name in (name for name, field in entry.kind_.stored.items() if name in written or field.among in written):
        if holds in (None, entry.kind_.stored[name].holds) and not entry.kind_.stored[name].is_wording:
            for item in items_of(getattr(entry, name)):
                thing = item.card if is_listing(item) and in_decks else item
                if isinstance(thing, Entry) and isinstance(thing.origin_, Entry) and thing.origin_ in composer.nodes:
                    yield thing.origin_


def carried_inside(composer: Composer, entry: Entry) -> list[Entry]:
    """What it holds as a mere part of itself: an entry that has no price, is no card and holds no other."""
    return [
        held
        for held in dict.fromkeys(named_entries(composer, entry, holds=True))
        if not (has_sheet(entry) or price_field(held.kind_) or is_card(held.kind_))
        and not any(named_entries(composer, held, holds=True))
    ]


def show_lines(composer: Composer, g: Machine, thing: Thing) -> list[ShowLine]:
    g.fuel = limits.STEPS_PER_ANSWER
    try:
        return lines_of(g, thing)
    except Exception as error:
        raise composer.program.failure(error) from None


def shown_lines(composer: Composer, entry: Entry) -> list[ShowLine]:
    """What its kind shows of it, or else the fields that it has written. Secrets are not among them."""
    if entry not in composer.lines_shown:
        composer.lines_shown[entry] = _lines(composer, entry)
    return composer.lines_shown[entry]


def secrets(composer: Composer, entry: Entry) -> list[Block]:
    """The fields that are for the game master, in a box."""
    names = [
        name for name, field in entry.kind_.stored.items() if field.is_secret and not is_empty(getattr(entry, name))
    ]
    lines = [
        (f"**{titled(name)}:** " if name != "notes" or names[1:] else "") + composer.value(getattr(entry, name), True)
        for name in names
    ]
    paragraphs = [Paragraph(parse_text(line.replace("\\\n", " "))) for line in lines]
    return [Callout(CalloutStyle.SECRET, paragraphs)] if paragraphs and not composer.for_players else []


def _is_wording(kind: Kind, name: str) -> bool:
    return (field := kind.field(name)) is not None and field.is_wording


def _lines(composer: Composer, entry: Entry) -> list[ShowLine]:
    kind = entry.kind_
    if is_card(kind) and entry not in composer.nodes:
        return [ShowLine("", "", entry.text)] if kind.field("text") else []
    has_art = art_of(composer, entry) is not None
    labels = [
        member.label if isinstance(member, d.Field) else member.name
        for member in members_of(composer, entry)
        if isinstance(member, d.Field) or (isinstance(member, d.Formula) and _is_wording(kind, member.name))
    ]
    fields = {field.name: field for label in labels if (field := kind.field(label)) and not field.parameters}
    written = [
        ShowLine("", titled(name), composer.as_written(entry, field))
        for name, field in fields.items()
        if not (name.startswith("card_") or (has_art and name in _ART) or name == "known_to_players" or field.is_secret)
        and not (is_card(kind) and name in _CARD_FACE)
    ]
    if not kind.shows or is_card(kind):
        return written
    try:
        lines = show_lines(composer, composer.program.ready_bench(), entry)
    except RulesError:
        # A line can depend on a choice that has not been made yet.
        if not kind.choices:
            raise
        return written
    told = " ".join(as_text(line.value) for line in lines)
    return lines + [line for line in written if isinstance(line.value, Wording) and as_text(line.value) not in told]


def _grouped(lines: list[ShowLine]) -> list[ShowLine]:
    """A stat block has no sections, so a group of figures becomes one line, without its zeroes."""
    merged = []
    for group, members in groupby(lines, lambda line: line.group):
        run = list(members)
        if group and len(run) > 2 and all(re.match(r"[+-]?\d", as_text(line.value)) for line in run):
            told = [
                f"{line.label} {as_text(line.value)}" for line in run if not re.match(r"0\b(?!\.)", as_text(line.value))
            ]
            run = [ShowLine("", group, ", ".join(told))]
        merged += run
    return merged


def price_tag(composer: Composer, entry: Entry) -> Text:
    if is_card(entry.kind_):
        return parse_symbols(as_text(getattr(entry, "cost", None) or ""))
    if not (name := price_field(entry.kind_)) or (price := getattr(entry, name)) is None:
        return ()
    for line in shown_lines(composer, entry):
        if isinstance(line.value, str) and _is_price(entry, line):
            return (line.value,)
    unit = spaced(entry.kind_.stored[name].unit)
    return (f"{as_text(price)} {singular(unit) if price == 1 else unit}",)


def title_of(entry: Entry) -> str:
    choices = entry.kind_.choices if entry.origin_ is entry else []
    wanted = listed(with_article(noun(field.type)) for field in choices)
    return f"{entry.name} (choose {wanted})" if choices else str(entry.name)


def name_list(label: str, value: Any) -> list[Block]:
    """A long list in narrow columns. A deck has one list for each of its sections."""
    items = items_of(value)
    if isinstance(value, Tally) and _is_deck(value):
        names = [f"{as_text(count)} {as_text(card)}" for card, count in value.counts.items()]
        return [NameList(names, f"{label} ({as_text(sum(value.counts.values()))})".strip())]
    if isinstance(value, Tally):
        return [NameList([as_text(Tally([pair])) for pair in value.counts.items()], label)]
    if not any(map(is_listing, items)):
        return [NameList(map(as_text, items), label)]
    lists: list[Block] = []
    for section in dict.fromkeys(line.section for line in items):
        lines = [line for line in items if line.section == section]
        names = [
            f"{line.count} {line.card.name}" + (f" ({', '.join(line.tags)})" if line.tags else "") for line in lines
        ]
        title = label if section == "main" else f"{label}: {section}"
        lists.append(NameList(names, f"{title} ({sum(line.count for line in lines)})".strip()))
    return lists


def _is_deck(tally: Tally) -> bool:
    return all(isinstance(item, Thing) and is_card(item.kind_) for item in tally.items)


def is_long(value: Any) -> bool:
    items = items_of(value)
    return not isinstance(value, Wording) and (len(items) > LONG_LIST or any(map(is_listing, items)))


def _written_as(composer: Composer, entry: Entry, line: ShowLine) -> str:
    """A value in words. A tally that was written as bonuses, "Red +2", keeps its signs."""
    if isinstance(line.value, Tally) and _is_deck(line.value):
        pairs = line.value.counts.items()
        return listed((f"{as_text(n)}\u00a0" if n > 1 else "") + composer.value(card) for card, n in pairs)
    if isinstance(line.value, Tally):
        for name, field in composer.rules.written.get(entry, {}).items():
            if getattr(entry, name) == line.value and any("+" in each.text for each in field.lines):
                pairs = line.value.counts.items()
                return ", ".join(f"{composer.value(key)}\u00a0{'+' * (n > 0)}{as_text(n)}" for key, n in pairs)
    words = composer.value(line.value)
    return capitalised(words) if isinstance(line.value, bool) else words


def wording_blocks(wording: Wording) -> list[Paragraph]:
    lines = [line.replace("~", wording.own_name or "this") for line in wording.lines]
    return [Paragraph(parse_symbols(curled(line))) for line in lines]


def lines_and_tables(composer: Composer, entry: Entry) -> tuple[list[ShowLine], list[Block]]:
    """The lines for its block, and the tables that the others make."""
    lines: list[ShowLine] = []
    tables: list[Block] = []
    for group, members in groupby(shown_lines(composer, entry), lambda line: line.group):
        run = list(members)
        if grid := grid_of(composer, group, run):
            tables.append(grid)
            continue
        for line in run:
            if not is_deck(line.value) or (line.label and (not composer.is_module or has_sheet(entry))):
                lines.append(line)
            else:
                tables.append(
                    deck_table(composer, f"{entry.name}: {(line.label or group).lower() or 'cards'}", line.value)
                )
    return lines, tables


def entry_blocks(composer: Composer, entry: Entry) -> list[Block]:
    """Its stat block or its box, and then its tables."""
    block, tables = stat_block(composer, entry), lines_and_tables(composer, entry)[1]
    if entry.kind_.has_note("on a page of its own"):
        prose = composer.prose(members_of(composer, entry), entry)
        return [Callout(CalloutStyle.HANDOUT, prose, entry.name, block.anchor, block.terms)]
    if entry.kind_.has_note("in a box"):
        is_public = composer.formula(entry, "known_to_players") is not None
        fields = [Paragraph([Strong(field.label), " ", *field.value]) for field in block.fields]
        body = [*([Paragraph(block.flavour)] if block.flavour else []), *fields, *block.body]
        style = CalloutStyle.PERSON if is_public else CalloutStyle.SECRET
        return [Callout(style, body, entry.name, block.anchor, block.terms), *tables]
    return tables if tables and is_bare(block) else [block, *tables]


def _parts(composer: Composer, entry: Entry, embed: bool) -> tuple[list[Field], list[Block]]:
    """Its labelled values, and its rules."""
    inside = carried_inside(composer, entry) if embed else []
    fields, lists, rules = [], [], list[Block]()
    for line in _grouped(lines_and_tables(composer, entry)[0]):
        is_blank_on_sheet = has_sheet(entry) and line.value == "none"
        if is_empty(line.value) or is_blank_on_sheet or _is_price(entry, line):
            continue
        if inside and all(item in inside for item in items_of(line.value)):
            continue
        if isinstance(line.value, Wording):
            told = wording_blocks(line.value)
            rules += told if fold(line.label) in ("", "text") else _led(f"{line.label}:", told)
        elif is_long(line.value):
            lists += name_list(line.label, line.value)
        elif label := line.label or line.group:
            fields.append(Field(label, parse_text(_written_as(composer, entry, line))))
        else:
            rules.append(Paragraph(parse_text(composer.value(line.value))))
    rules += effects(voice_of(composer, entry), members_of(composer, entry))
    for held in inside:
        own_fields, own_rules = _parts(composer, held, embed=False)
        details = [Paragraph([Emphasis(f"{field.label}: "), *field.value]) for field in own_fields]
        prose = composer.prose(members_of(composer, held), held)
        rules += _led(f"{title_of(held)}.", [*prose, *own_rules, *details])
    return fields, [*rules, *lists]


def _is_price(entry: Entry, line: ShowLine) -> bool:
    """Whether the line gives the price, perhaps with a few words more: "2 points a rank"."""
    name, words = price_field(entry.kind_), as_text(line.value)
    is_labelled = bool(name) and fold(line.label) in (spaced(name), "cost", "price")
    return is_labelled and len(words) <= _LONGEST_TAG and words.split()[:1] == [as_text(getattr(entry, name))]


def _led(lead: str, blocks: Sequence[Block]) -> list[Block]:
    if blocks and isinstance(blocks[0], Paragraph):
        return [Paragraph([Strong(lead), " ", *blocks[0].text]), *blocks[1:]]
    return [Paragraph(Strong(lead)), *blocks]


def art_of(composer: Composer, entry: Entry) -> Picture | None:
    """It has yet to be read. Its caption credits the artist."""
    written, rules = composer.rules.written.get(entry, {}).get("art"), composer.rules
    if written is None or not isinstance(entry.art, str) or not re.search(r"\.\w{3,4}$", entry.art):
        return None
    artist = as_text(getattr(entry, "artist", "") or "")
    return Picture(artist and f"Art by {artist}", entry.art, rules.packs.index(rules.pack_of(written.place)))


def split_flavour(prose: list[Block], has_rules: bool) -> tuple[Text, list[Block]]:
    """The first paragraph is flavour if it is in italics, or has no figures and the rules follow it."""
    if prose and isinstance(first := prose[0], Paragraph) and Picture not in map(type, first.text):
        if len(first.text) == 1 and isinstance(first.text[0], Emphasis):
            return first.text[0].text, prose[1:]
        if (has_rules or prose[1:]) and not re.search(r"[\d{]", plain(first.text)):
            return first.text, prose[1:]
    return (), prose


def stat_block(composer: Composer, entry: Entry) -> StatBlock:
    prose = composer.prose(members_of(composer, entry), entry)
    fields, rules = _parts(composer, entry, embed=True)
    flavour, body = split_flavour(prose, any(not isinstance(block, NameList) for block in rules))
    if is_card(entry.kind_):
        face = [escaped(as_text(getattr(entry, "type", None) or "")), figures_of(entry)]
        rarity = f" ({as_text(entry.rarity).lower()})" if "rarity" in composer.rules.written.get(entry, ()) else ""
        body.insert(0, Paragraph([Strong(parse_text(", ".join(filter(None, face)))), rarity]))
    if art := art_of(composer, entry):
        composer.has_pictures = True
        body.insert(0, Paragraph(art))
    anchor = composer.anchor(entry)
    terms = [entry.name, *(held.name for held in carried_inside(composer, entry))]
    body += [*rules, *secrets(composer, entry)]
    return StatBlock(title_of(entry), price_tag(composer, entry), flavour, _packed(fields), body, anchor, terms)


def _packed(fields: list[Field]) -> list[Field]:
    lines: list[Field] = []
    for field in fields:
        last = lines[-1] if lines else None
        if last and sum(len(each.label) + len(plain(each.value)) + 2 for each in (last, field)) <= _LINE:
            lines[-1] = Field(last.label, [*last.value, " \u00b7 ", Strong(field.label), "\u2002", *field.value])
        else:
            lines.append(field)
    return lines


def is_bare(block: StatBlock) -> bool:
    return not (block.tag or block.flavour or block.fields or block.body)
