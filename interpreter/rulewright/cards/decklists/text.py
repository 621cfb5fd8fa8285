"""Decklists with a card on each line: plain text, and what each deck site and program adds to it."""

import re

from attrs import evolve

from rulewright.cards.decklists.decklist import COMMANDER, COMPANION, MAIN, SIDEBOARD, DeckEntry, Decklist
from rulewright.cards.decklists.draft import DeckDraft
from rulewright.cards.decklists.headings import is_card_group, section_called
from rulewright.cards.decklists.line import CardLine, split_count
from rulewright.cards.decklists.words import NotUnderstoodError, excerpt, plain_set_code, squash
from rulewright.support.spreadsheets import is_quoted, unquoted

_LONGEST_LINE = 1000
_LARGEST_SIDEBOARD = 15
_SMALLEST_DECK = 40
_DIALECTS = ("mtggoldfish", "forge", "xmage", "archidekt", "moxfield", "arena")  # The most distinctive first.

_COMMENT = re.compile(r"(?://|#)+ ?(.*)")
_HEADING = re.compile(r"[\W_]*(?:\d+ )?([^\W\d_][^\d(:]*?)[\W_]*(?:\d+(?: cards?)?[\W_]*)?", re.IGNORECASE)
_SECTION_PREFIX = re.compile(r"((?:[^\W\d_]| )+?) ?[:：] ?(.+)")
_TITLE = re.compile(r"(?:deck ?)?name ?[:=] ?(.*)", re.IGNORECASE)
_BOOKKEEPING = re.compile(r"layout (main|sideboard):|author:|sep=.?$|(card ?)?name$", re.IGNORECASE)
_COUNT_CELL_FIRST = re.compile(r'"?(\d{1,6})[xX]?"? *([,;\t]) *(\D.*)')
_COUNT_CELL_LAST = re.compile(r'([^\d"].*?|".*")([,;\t]) *"?(\d{1,3})"?')
_FURTHER_CELLS = re.compile(r"[,;]\S.*[,;]\S")
_SET_CODE = re.compile(r"[A-Z\d_]{2,6}")


def read_text_list(text: str) -> Decklist:
    return _TextReader([_plain_line(line) for line in text.split("\n")]).read()


def _plain_line(line: str) -> str:
    """A line without what a spreadsheet adds: quotes, empty cells, and a cell for the count."""
    line = line.replace("\ufeff", "").replace("\u200b", "").strip().strip(",;\t ")
    if len(line) <= _LONGEST_LINE:
        if match := _COUNT_CELL_FIRST.fullmatch(line):
            line = _joined(match[1], match[3], match[2]) or line
        elif match := _COUNT_CELL_LAST.fullmatch(line):
            line = _joined(match[3], match[1], match[2]) or line
    return " ".join(unquoted(line).split())


def _joined(count: str, name: str, separator: str) -> str | None:
    """None if there are further cells, which mean nothing without a header."""
    further_cells = re.search(r",[^ \d]" if separator == "," else separator, name)
    return f"{count} {unquoted(name)}" if is_quoted(name) or not further_cells else None


def _with_bracketed_set(entry: DeckEntry) -> DeckEntry:
    """MTGGoldfish puts the set where other lists put a tag."""
    if entry.set_code or not (entry.tags and _SET_CODE.fullmatch(entry.tags[0])):
        return entry
    return evolve(entry, set_code=plain_set_code(entry.tags[0]), tags=entry.tags[1:])


def _heading_words(line: str) -> str:
    """`Sideboard` from `SIDEBOARD:`, `[Sideboard]`, `// 15 Sideboard` or `Sideboard (15)`."""
    match = _HEADING.fullmatch(line) if len(line) < 60 else None
    # `1 Library` may be a card, so a number first needs a comment mark before it.
    return match[1] if match and not line[0].isdigit() else ""


def _has_count(line: str) -> bool:
    if len(line) > _LONGEST_LINE or _COMMENT.match(line):
        return False
    prefix = _SECTION_PREFIX.fullmatch(line)
    return bool(split_count(prefix[2] if prefix and section_called(prefix[1]) else line))


class _TextReader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._draft = DeckDraft()
        self._section = MAIN
        self._section_has_cards = False
        self._in_metadata = False
        self._dialects: set[str | None] = set()
        self._is_labelled = False  # Once anything names a section, blank lines do not.
        self._block_starts: list[int] = []  # Positions in the entries that follow a blank line.
        self._block_labels: dict[int, tuple[str, int]] = {}  # The comment above such a position, and its line.
        self._has_counts = any(map(_has_count, lines))
        self._main_headings = [
            number for number, line in enumerate(lines, 1) if section_called(_heading_words(line)) == MAIN
        ]

    def read(self) -> Decklist:
        for number, line in enumerate(self._lines, 1):
            try:
                self._read_line(line, number)
            except NotUnderstoodError as error:
                self._draft.error(str(error), number)
        entries = self._draft.entries
        if not self._is_labelled:
            self._find_unlabelled_sideboard()
        self._doubt_last_label()
        if "mtggoldfish" in self._dialects:
            entries[:] = map(_with_bracketed_set, entries)
        if entries and not self._has_counts and not self._dialects - {None}:
            self._draft.warn("No line has a count, so each line was read as one card.", entries[0].line)
        return self._draft.finish(next((name for name in _DIALECTS if name in self._dialects), "text"))

    def _read_line(self, line: str, number: int) -> None:
        if not line:
            self._end_block(number)
        elif _BOOKKEEPING.match(line) or self._read_heading(line):
            pass
        elif comment := _COMMENT.match(line):
            self._read_title(comment[1])
            # A comment that opens a later block is its label.
            if (position := len(self._draft.entries)) in self._block_starts[-1:]:
                self._is_labelled = True
                self._block_labels[position] = line, number
        elif len(line) > _LONGEST_LINE:
            raise NotUnderstoodError(f'"{excerpt(line)}" is too long to be a card. Put one on each line.')
        elif self._in_metadata and not re.match(r"\d", line):
            self._read_title(re.sub(r"(?i)^name (?![:=])", "name:", line))
        elif not self._read_title(line):
            self._read_card(line, number)

    def _read_title(self, line: str) -> bool:
        if match := _TITLE.fullmatch(line):
            self._draft.title = self._draft.title or match[1] or None
        return bool(match)

    def _read_heading(self, line: str) -> bool:
        words = _heading_words(line)
        if squash(words) in ("about", "metadata"):
            self._in_metadata = True
            self._dialects.add("forge" if line.startswith("[") else "arena")
            return True
        if section := section_called(words):
            self._start(section)
        elif is_card_group(words):
            self._start(MAIN if self._section in (COMMANDER, COMPANION) else self._section)
        elif words and "forge" in self._dialects and line == f"[{words}]":
            self._start(words.casefold())
        else:
            return False
        return True

    def _start(self, section: str) -> None:
        self._section, self._section_has_cards = section, False
        self._in_metadata, self._is_labelled = False, True

    def _end_block(self, number: int) -> None:
        if (position := len(self._draft.entries)) and position not in self._block_starts[-1:]:
            self._block_starts.append(position)
        # Some sites put the deck straight after its commander, with no heading of its own.
        deck_has_heading = any(heading > number for heading in self._main_headings[-1:])
        if self._section in (COMMANDER, COMPANION) and self._section_has_cards and not deck_has_heading:
            self._start(MAIN)

    def _read_card(self, line: str, number: int) -> None:
        section, counted = self._section, None
        if (prefix := _SECTION_PREFIX.fullmatch(line)) and (named := section_called(prefix[1])):
            counted = split_count(prefix[2])
            if counted or named in (COMMANDER, COMPANION):
                section, counted = named, counted or (1, prefix[2])
                self._is_labelled = True
        counted = counted or split_count(line)
        if counted is None and self._has_counts:
            self._report_countless(line, number)
            return
        count, text = counted or (1, line)
        card = CardLine.read(text)
        if _FURTHER_CELLS.search(card.name):
            raise NotUnderstoodError(
                f'"{excerpt(line)}" looks like a row of a table. Add a header such as `Count,Name,Set`.'
            )
        self._draft.add(card.entry(count, section, number))
        self._dialects.add(card.dialect)
        self._is_labelled |= bool(card.section or card.tags)
        self._section_has_cards, self._in_metadata = True, False

    def _report_countless(self, line: str, number: int) -> None:
        if self._draft.entries or self._is_labelled:
            raise NotUnderstoodError(
                f'"{excerpt(line)}" is not understood. Start a card with its count, as in `4 Opt`. '
                "If it is a heading, write Deck, Sideboard or Commander. Start a remark with //."
            )
        self._draft.title = self._draft.title or line
        self._draft.warn(
            f'"{excerpt(line)}" was read as a title. If it is a card, put its count first. '
            "If it is a heading, write Deck, Sideboard or Commander.",
            number,
        )

    def _doubt_last_label(self) -> None:
        """A comment between a whole deck and a few more cards may be Sideboard in a language that is not known."""
        entries = self._draft.entries
        starts = [start for start in self._block_starts if start < len(entries)]
        if len(starts) != 1 or starts[0] not in self._block_labels or any(each.section != MAIN for each in entries):
            return
        first, rest = (sum(each.count for each in part) for part in (entries[: starts[0]], entries[starts[0] :]))
        if first >= _SMALLEST_DECK and rest <= _LARGEST_SIDEBOARD:
            label, number = self._block_labels[starts[0]]
            self._draft.warn(
                f'"{excerpt(label)}" is not a known heading, so the cards below it were read as the main deck. '
                "If they are the sideboard, write `Sideboard`.",
                number,
            )

    def _find_unlabelled_sideboard(self) -> None:
        """Arena and Magic Online mark the sideboard with nothing but a blank line."""
        entries = self._draft.entries
        starts = [start for start in self._block_starts if start < len(entries)]
        if not starts:
            return
        first, rest = entries[: starts[0]], entries[starts[0] :]
        size = sum(entry.count for entry in rest)
        if len(starts) > 1 or size > max(_LARGEST_SIDEBOARD, sum(entry.count for entry in first)):
            self._draft.warn(
                "The blank lines do not set apart one sideboard, so every card was read as the main deck. "
                "If there is a sideboard, put the line `Sideboard` above it.",
                rest[0].line,
            )
            return
        entries[starts[0] :] = [evolve(entry, section=SIDEBOARD) for entry in rest]
        if size > _LARGEST_SIDEBOARD:
            self._draft.warn(
                f"The {size} cards after the blank line were read as the sideboard. If they are part of "
                "the deck, remove the blank line or put the line `Deck` at the top.",
                rest[0].line,
            )
