"""Reads the text of a field, a cell or a setting as a value of the type that it should have."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from rulewright.checker.context import Context
from rulewright.checker.counts import Counted, in_words, plainly
from rulewright.model.dice import Dice, Term
from rulewright.model.kinds import Field, Kind
from rulewright.model.tables import TO_ROLL_IT, Table
from rulewright.model.types import (
    ANY_TABLE,
    BROKEN,
    DICE,
    NUMBER,
    TEXT,
    TRUTH,
    Many,
    TableType,
    Things,
    Type,
    describe,
    fits,
    noun,
)
from rulewright.model.values import Entry, RuleFailure, Tally, as_text, number_in
from rulewright.packs.attachments import attached
from rulewright.support import limits
from rulewright.support.english import fold, plain, same_word, spaced
from rulewright.support.problems import Mistake, Place, Problem, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax.declarations import Written
from rulewright.syntax.dice import NOTATION, read_dice
from rulewright.syntax.layout import without_quoted

_DICE_TERM = re.compile(rf"\s*([+-])?\s*(?:({NOTATION})|(\d{{1,30}}))(?:\s*[*x]\s*(\d{{1,30}}))?")
_SEPARATOR = re.compile(r"(?:(?<!\s)\s+)?[,;]\s*(?:and\s+)?|(?<!\s)\s+and\s+")
_BULLET = re.compile(r"[-*•–] ")
_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_NONE = ("none", "nothing", "-")
_DECK_FILE = re.compile(r"[^\n]+\.(txt|csv|tsv|dek|cod|dck|dec|mtga|xml|ods|xls|xlsx(\s*#.+)?)", re.IGNORECASE)
# A name is looked for across at most this many commas and "and"s.
_LONGEST_NAME = 4


def dice_in(text: str) -> Dice | None:
    text, position, total = plain(text).strip().lower(), 0, Dice()
    while position < len(text):
        found = _DICE_TERM.match(text, position)
        if not found or (position and not found[1]):
            return None
        sign, dice, bonus, factor = found.groups()
        try:
            number, sides, manner = read_dice(dice or "d1")
        except ValueError:
            return None
        part = Dice((Term(number, sides, 1, manner),)) if dice else Dice((), int(bonus))
        total += part * int(factor or 1) * (-1 if sign == "-" else 1)
        position = found.end()
    return total if position else None


def _unquoted(written: Written) -> Written:
    text = plain(written.text)
    quoted = len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1]
    return written.part(1, len(text) - 1) if quoted else written


def _without_stop(written: Written) -> Written:
    return written.part(0, len(written.text) - 1) if written.text.endswith(".") else written


def read_field(context: Context, written: d.Field, field: Field, owner: Entry) -> Any:
    value = _field_value(context, written, field, owner)
    if field.read_as and isinstance(value, Table) and not (value.shape.dice or value.shape.broken):
        raise mistake("bad-value", written.lines[0].place, f"{value.name} has no dice", TO_ROLL_IT)
    # Such an entry may be named in general, as a prerequisite is. What is held must be an instance.
    items = value.items if isinstance(value, Tally) else value if isinstance(value, tuple) else (value,)
    for entry in items if field.holds else ():
        if isinstance(entry, Entry) and entry.origin_ is entry and entry.kind_.choices and not entry.kind_.is_pattern:
            choices = ", ".join(describe(choice.type) for choice in entry.kind_.choices)
            hint = f"write {entry.name} (...), with {choices} in the brackets"
            raise mistake("bad-value", written.lines[0].place, f"{entry.name} needs a choice", hint)
    return value


def _share_of(context: Context, written: d.Field, field: Field, sharers: list[Field]) -> Any:
    """One line names things for several fields, and each takes those of its own kinds."""
    wanted = Things(frozenset().union(*(each.kinds for each in sharers)))
    named = _read_many(context, written.lines, Many(wanted))
    own = tuple(each for each in named if not field.kinds.isdisjoint(each.kind_.lineage))
    if isinstance(field.type, Many):
        return own
    if own[1:]:
        raise mistake("bad-value", written.lines[0].place, f"only one {noun(field.type)} can be named here")
    return own[0] if own else None


def _field_value(context: Context, written: d.Field, field: Field, owner: Entry) -> Any:
    wanted, lines = field.type, written.lines
    host = field.among or field.name
    if (sharers := [each for each in owner.kind_.stored.values() if host in (each.name, each.among)])[1:]:
        return _share_of(context, written, field, sharers)
    if isinstance(wanted, Many) and isinstance(wanted.element, Things) and wanted.form in ("wording", "deck"):
        (kind,) = wanted.element.kinds
        if wanted.form == "wording":
            return context.entries.wording(kind, [line.text for line in lines], owner.origin_.name)
        return _read_deck(context, lines, kind)
    if isinstance(wanted, Many):
        if wanted.form == "zone":
            raise mistake("bad-value", written.place, "a zone is filled during play", "leave this line out")
        return _read_many(context, lines, wanted)
    if wanted == TEXT:
        return _unquoted(Written(written.place, "\n".join(line.text for line in lines))).text
    if len(lines) != 1:
        place = lines[1].place if lines else written.place
        hint = f"write {describe(wanted)} after the colon, on one line"
        raise mistake("bad-value", place, f"{spaced(field.name)} takes one value", hint)
    if fold(lines[0].text) in _NONE and getattr(field.node, "optional", False):
        return None
    return read_value(context, lines[0], wanted, field.unit)


def read_value(context: Context, written: Written, wanted: Type, unit: str = "") -> Any:
    if wanted == BROKEN:
        raise Mistake
    if wanted == TEXT:
        return _unquoted(written).text
    if isinstance(wanted, Many):
        return _read_many(context, [written], wanted)
    if isinstance(wanted, Things):
        return _read_thing(context, written, wanted)
    written = _unquoted(_without_stop(written))
    value: Any = None
    if wanted == NUMBER:
        figure, _, word = written.text.rpartition(" ")
        has_unit = unit and same_word(word.lower(), unit.rpartition("_")[2])
        value = number_in(re.sub(r"(\s+[a-z]+)+$", "", figure) if has_unit else written.text)
    elif wanted == DICE:
        value = dice_in(written.text)
    elif wanted == TRUTH:
        value = _TRUTHS.get(written.text.lower())
    elif wanted == ANY_TABLE or isinstance(wanted, TableType):
        value = context.table(written.text, written.place)
        if value is None:
            raise context.unknown("table", written.text, written.place, map(str, context.rules.tables.values()))
        if not fits(TableType(value), wanted):
            value = None
    if value is None:
        figures = re.findall(r"\d+(?:[.,]\d+)*", written.text)
        number = f"{figures[0] if len(figures) == 1 and number_in(figures[0]) else 2} {spaced(unit)}".strip()
        samples: dict[Type, str] = {NUMBER: number, DICE: "2d6 + 1", TRUTH: "yes"}
        hint = f"write it like this: {samples[wanted]}" if wanted in samples else ""
        raise mistake("bad-value", written.place, f'"{written.text}" is not {describe(wanted)}', hint)
    return value


def _is_known(context: Context, text: str, wanted: Type) -> bool:
    name = plain(text).strip('"')
    spellings = (name, name.removesuffix("."), re.sub(r"\s*\([^()]*\)\.?$", "", name))
    kinds = wanted.kinds if isinstance(wanted, Things) else ()
    return any(context.entries.find(kind, spelling) for kind in kinds for spelling in spellings)


def _read_thing(context: Context, written: Written, wanted: Things) -> Entry:
    entries = context.entries
    if not any(entries.find(kind, written.text) for kind in wanted.kinds):
        written = _unquoted(_without_stop(written))
    choice = re.fullmatch(r"(.+?)\s*\((.*)\)", written.text)
    if choice and not any(entries.find(kind, written.text) for kind in wanted.kinds):
        entry = entries.named(wanted, choice[1].strip('"“”'), written.part(*choice.span(1)).place)
        fields = entry.kind_.choices
        given = written.part(*choice.span(2))
        parts = [given] if len(fields) == 1 else segments(given)
        if len(parts) != len(fields):
            hint = f"write {entry.name}" + (f" ({', '.join(field.name for field in fields)})" if fields else " alone")
            raise mistake("bad-value", given.place, f"{entry.name} does not take these choices", hint)
        values = (read_value(context, part, field.type) for part, field in zip(parts, fields, strict=True))
        return entries.with_choices(entry, tuple(values))
    return entries.named(wanted, written.text, written.place)


def segments(written: Written) -> list[Written]:
    return [written.part(start, end) for start, end in _spans(written)]


def _spans(written: Written) -> list[tuple[int, int]]:
    masked = re.sub(r"\([^()]*\)", lambda found: "_" * len(found[0]), without_quoted(plain(written.text)))
    edges = [0, *(edge for found in _SEPARATOR.finditer(masked) for edge in found.span()), len(masked)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _counted(context: Context, written: Written, wanted: Type) -> Counted:
    """An item of a tally, parted from its count. A name that is known is never taken apart."""
    kinds = wanted.kinds if isinstance(wanted, Things) else frozenset()

    def entry_in(text: str) -> Entry | None:
        return next((entry for kind in kinds if (entry := context.entries.find(kind, plain(text).strip('"')))), None)

    def is_whole(text: str) -> bool:
        """Brackets after a name hold its choices, if it takes any."""
        if not _is_known(context, text, wanted):
            return False
        entry = entry_in(text.partition("(")[0].strip()) if "(" in text and not entry_in(text) else None
        return entry is None or bool(entry.kind_.choices)

    if is_whole(written.text):
        return Counted(written, 1)
    plainest = plainly(written)
    if not kinds or is_whole(plainest.name.text) or not (ways := in_words(written)):
        return plainest
    if has_patterns(kinds) and any(context.entries.read(kind, plainest.name.text) for kind in kinds):
        return plainest
    # In "2 Wall of Fire", the capital shows a name, which card data may yet turn out to have.
    takes_any = any(kind.source or kind.has_note("open") for kind in kinds)
    ways = [way for way in ways if not (takes_any and way.unit[:1].isupper())]
    # A word after the count may be a second item that lacks its comma.
    ways = [way for way in ways if way.link or not way.unit or (way.unit.islower() and not entry_in(way.unit))]
    known = [way for way in ways if is_whole(way.name.text)]
    likely = [way for way in ways if way.link.islower() and way.name.text[0].isupper() and not way.unit.istitle()]
    return next(iter(known or likely), plainest)


def _read_many(context: Context, lines: list[Written], wanted: Many) -> Any:
    def is_known(text: str) -> bool:
        return _is_known(context, text, wanted.element)

    def split(item: Written) -> Counted:
        return _counted(context, item, wanted.element) if wanted.form == "tally" else Counted(item, 1)

    pairs = []
    failed = False
    for line in lines:
        if fold(line.text) in _NONE and not is_known(line.text):
            continue
        if isinstance(wanted.element, Things) and _BULLET.match(line.text) and not has_patterns(wanted.element.kinds):
            line = line.part(2, len(line.text))
        spans, shared = _spans(line), None
        while spans:
            # A name may itself hold a comma or an "and", so the longest known one is taken.
            joins = [line.part(spans[0][0], end) for _, end in spans[:_LONGEST_NAME]]
            known = [n for n, joined in enumerate(joins) if n and is_known(split(joined)[0].text)]
            taken = max(known, default=0)
            item = split(joins[taken])
            del spans[: taken + 1]
            try:
                value = read_value(context, item.name, wanted.element)
                if shared and item.name is joins[taken] and value.kind_.public is shared[1].kind_.public:
                    raise _unclear_count(item.name, shared[0])
                shared = (item, value) if item.link else None
                pairs.append((value, item.amount))
            except Mistake as error:
                if len(lines) == 1 and not pairs and not spans and not failed:
                    raise
                context.rules.report(error)
                failed = True
    if failed:
        raise Mistake
    return Tally(pairs) if wanted.form == "tally" else tuple(item for item, _ in pairs)


def has_patterns(kinds: Iterable[Kind]) -> bool:
    return any(each.patterns for kind in kinds for each in kind.family())


def _unclear_count(name: Written, before: Counted) -> Mistake:
    """In "3 ranks in A and B", B may be meant to have three or one."""
    same = " ".join(filter(None, [as_text(before.amount), before.unit, before.link, name.text]))
    return mistake("bad-value", name.place, f"how many of {name.text}?", f"write {same}, or {name.text} 1")


def _read_deck(context: Context, lines: list[Written], listing: Kind) -> tuple[Entry, ...]:
    """A decklist from a file beside the rules, or written out under the field."""
    rules = context.rules
    if not lines:
        return ()
    if len(lines) == 1 and lines[0].text.startswith(("http://", "https://", "www.")):
        hint = "export the list from that site, and paste it here or name its file"
        raise mistake("bad-value", lines[0].place, "a web address is never fetched", hint)
    if len(lines) == 1 and _DECK_FILE.fullmatch(_unquoted(lines[0]).text):
        file, text = attached(rules, lines[0])
        places = [Place(file, number) for number in range(1, text.count("\n") + 2)]
    else:
        text, places = "\n".join(line.text for line in lines), [line.place for line in lines]
    return read_listings(context, text, listing, places, lines[0].place, rules.report)


def read_listings(
    context: Context,
    text: str,
    listing: Kind,
    places: list[Place],
    at: Place,
    report: Callable[[Problem], None],
) -> tuple[Entry, ...]:
    """`places` gives the place of each line of the text, and `at` that of the deck as a whole."""
    rules, entries = context.rules, context.entries
    wanted = listing.own_fields["card"].type
    assert isinstance(wanted, Things)
    (kind,) = wanted.kinds
    deck = rules.catalogue.ask("decklist", text)

    def place_of(line: int | None) -> Place:
        return places[line - 1] if line and line <= len(places) else at

    for problem in deck["problems"]:
        report(Problem("bad-decklist", place_of(problem["line"]), problem["message"], "", problem["severity"]))
    listings, unknown, misspelt = [], 0, 0
    meant = {position: rest for position, *rest in identified_lines(context, text, kind)}
    for position, line in enumerate(deck["cards"]):
        name, warning = meant.get(position, (line["written"], ""))
        place, card = place_of(line["line"]), entries.find(kind, name, at)
        if warning:
            report(Problem("bad-decklist", place, warning, "", "warning"))
        if card is None:
            card = entries.unlisted(kind, name)
            if at.file:
                entries.unknown_lists[text, at] = None
            if line["section"] != "main" and _is_printed_as_a_card(context, name):
                pass
            elif kind.source and not entries.rules_out(kind, name):
                unknown += 1
            elif line["section"] != "left out":
                guess = entries.suggestion(kind, name) if misspelt < limits.SUGGESTIONS else ""
                hint = guess or "check its spelling, or import its set"
                report(Problem("unknown-name", place, f'no {noun(wanted)} is called "{name}"', hint))
                misspelt += 1
        fields = {**line, "tags": tuple(line["tags"]), "card": card}
        listings.append(entries.make(listing, card.name, ("listing", listing.name, fields), **fields))
        rules.places[listings[-1]] = place
    if unknown:
        message = f"this deck is not judged: there is no card data for {unknown} of its lines"
        report(Problem("no-card-data", at, message, "`rulewright cards update` gets the data", "warning"))
    return tuple(listings)


def _is_printed_as_a_card(context: Context, name: str) -> bool:
    """A list may have a section for such entries, which are not cards to the rules."""
    return any(fold(name) in kind.names and kind.field("card_footer") for kind in context.rules.kinds.values())


def identified_lines(context: Context, text: str, kind: Kind) -> list[Any]:
    """For each line that the card data knows by more than its name: its position, the name, and any warning."""
    ask, entries = context.rules.catalogue.ask, context.entries
    names = [line["written"] for line in ask("decklist", text)["cards"]]
    if all(entries.find(kind, name) for name in names):
        return []
    if not (kind.source and (entries.has_data() or entries.has_partial_data())):
        return []
    found = ask(f"{kind.source} of each line", text) or []
    return [each for each in found if not entries.declared(kind, names[each[0]])]


def read_record(context: Context, value: Any, wanted: Type, own_name: str) -> Any:
    """A value from card data, which is read as if it had been written in the rules."""
    entries = context.entries
    if isinstance(wanted, Many):
        if wanted.form == "wording" and isinstance(wanted.element, Things):
            return entries.wording(next(iter(wanted.element.kinds)), value.split("\n"), own_name)
        items = [read_record(context, item, wanted.element, own_name) for item in value]
        return Tally((item, 1) for item in items) if wanted.form == "tally" else tuple(items)
    if isinstance(wanted, Things):
        if isinstance(value, dict):
            return entries.record(next(iter(wanted.kinds)), value)
        try:
            return entries.named(wanted, str(value), None)
        except RuleFailure as failure:
            raise RuleFailure(f"in the card data for {own_name}, {failure}") from None
    if wanted == NUMBER:
        # A figure such as "*" is not a number; the card's own text says what it is.
        return number_in(str(value)) or 0
    return bool(value) if wanted == TRUTH else str(value)
