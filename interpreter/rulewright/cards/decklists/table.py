"""Decklists and collections as CSV, from a deck site or a spreadsheet."""

import re
from collections import Counter
from collections.abc import Iterator

from attrs import frozen

from rulewright.cards.decklists import words as words
from rulewright.cards.decklists.decklist import COMMANDER, LEFT_OUT, MAIN, SIDEBOARD, DeckEntry, Decklist
from rulewright.cards.decklists.draft import DeckDraft
from rulewright.cards.decklists.headings import is_card_group, section_called, section_of_category
from rulewright.cards.decklists.words import NotUnderstoodError, excerpt, squash
from rulewright.support.spreadsheets import SEPARATORS, cells_in, plain_cell, read_rows

_LINES_SEARCHED_FOR_HEADER = 50
# Under Printing, one site gives the set and others the finish.
_SET_CODE = re.compile(r"(?!(?:normal|foil|etched)$)\w{2,6}", re.IGNORECASE)
_TRANSLATED_COUNTS = ("quantité", "anzahl", "menge", "quantità", "cantidad", "quantidade", "枚数")
# For each thing that a row can say, the headers that may hold it, the best first.
_COLUMNS = {
    "name": ("cardname", "name", "card", "simplename", "nom", "carte", "karte", "nome", "carta", "nombre", "カード名"),
    "simple name": ("simplename",),  # TCGplayer's Name also says which art the card has.
    "count": ("count", "quantity", "qty", "copies", "amount", "quantityx", *_TRANSLATED_COUNTS),
    "set": ("setcode", "editioncode", "expansioncode", "set", "edition", "setid", "printing"),
    "number": ("collectornumber", "collector", "collectorno", "cardnumber"),
    "section": ("board", "section", "zone"),
    "category": ("category", "categories"),
    SIDEBOARD: ("sideboarded", "sideboard"),
    COMMANDER: ("commander",),
    LEFT_OUT: ("maybeboard",),
    "finish": ("finish", "foil", "premium", "isfoil", "printing"),
    "tags": ("tags",),
}
# Each site, by a header that only it writes.
_SITES = {
    "tradelistcount": "moxfield",
    "manaboxid": "manabox",
    "editioncode": "archidekt",
    "colorcategory": "cubecobra",
    "sideboarded": "mtgo",
    "scryfalluri": "scryfall",
    "simplename": "tcgplayer",
    "tradequantity": "dragon shield",
    "expansioncode": "dragon shield",
    "printing": "tappedout",
}


@frozen
class Header:
    line: int
    separator: str
    labels: tuple[str, ...]
    columns: dict[str, int]

    @property
    def site(self) -> str | None:
        return next((site for label, site in _SITES.items() if label in self.labels), None)


def find_header(text: str) -> Header | None:
    """The line that looks most like a header, since a title may come before it."""
    headers = []
    filled = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(",;\t "))
    for _, (number, line) in zip(range(_LINES_SEARCHED_FOR_HEADER), filled, strict=False):
        for separator in SEPARATORS:
            labels = tuple(map(squash, cells_in(line, separator)))
            columns = _columns_of(labels)
            if len(set(columns.values())) > 1 or ("name" in columns and sum(map(bool, labels)) > 1):
                headers.append(Header(number, separator, labels, columns))
    return max(headers, key=lambda header: ("name" in header.columns, len(header.columns)), default=None)


def _columns_of(labels: tuple[str, ...]) -> dict[str, int]:
    return {
        meaning: labels.index(label)
        for meaning, choices in _COLUMNS.items()
        if (label := next((choice for choice in choices if choice in labels), None))
    }


def read_table(text: str, header: Header) -> Decklist:
    draft = DeckDraft()
    if "name" not in header.columns:
        draft.error("No column is headed Name. Put that word above the names of the cards.", header.line)
        return draft.finish("csv")
    lines = text.split("\n")
    for number, line in enumerate(lines[: header.line - 1], 1):
        if (title := line.strip(',;\t" ')) and not line.casefold().startswith(("sep=", '"sep=', "#", "//")):
            draft.warn(f'"{excerpt(title)}" is above the header, so it was not read as a card.', number)
    if "count" not in header.columns and header.site != "cubecobra":
        draft.warn("No column is headed Count or Quantity, so each row was read as one card.", header.line)
    elif "count" in header.columns and (label := header.labels[header.columns["count"]]) in _TRANSLATED_COUNTS:
        draft.warn(f'No column is headed Count or Quantity, so "{label}" was read as the count.', header.line)
    for meaning in ("name", "count"):
        if meaning in header.columns and header.labels.count(label := header.labels[header.columns[meaning]]) > 1:
            draft.error(f'Two columns are headed "{label}". Rename or remove one.', header.line)
    rows = list(_rows("\n".join(lines[header.line :]), header, draft))
    widths = Counter(len(cells) for _, cells in rows)
    usual_width = max(widths, key=lambda width: (widths[width], -width), default=0)
    for number, cells in rows:
        if _is_total(cells, header):
            draft.warn("This row is a total, so it was not read as a card.", number)
            continue
        try:
            _check_width(cells, header, usual_width)
            draft.add(_read_row(cells, header, number, draft))
        except NotUnderstoodError as error:
            draft.error(str(error), number, _cell(cells, header, "name") or None)
    return draft.finish(f"{header.site} csv" if header.site else "csv")


def _rows(body: str, header: Header, draft: DeckDraft) -> Iterator[tuple[int, list[str]]]:
    for row in read_rows(body, header.separator, header.line + 1):
        if row.is_broken or row.has_stray_quote:
            lost = "this line was" if row.last_line == row.line else f"lines {row.line} to {row.last_line} were"
            draft.error(f"A quotation mark is not closed or is out of place, so {lost} not read.", row.line)
        # Lists that were pasted together repeat the header.
        elif any(cell.strip() for cell in row.cells) and tuple(map(squash, row.cells)) != header.labels:
            yield row.line, row.cells


def _is_total(cells: list[str], header: Header) -> bool:
    label = _cell(cells, header, "name") or next(cell for cell in cells if cell.strip())
    return squash(label) in ("total", "totals", "grandtotal", "sum")


def _check_width(cells: list[str], header: Header, usual_width: int) -> None:
    """A comma in a name that is not quoted moves every later cell along."""
    width = len(header.labels) + (header.site == "cubecobra")  # Its older exports have a cell too many.
    if len(cells) > max(width, usual_width) or any(cell.strip() for cell in cells[width:]):
        raise NotUnderstoodError(
            f"This row has {len(cells)} cells and the header has {len(header.labels)}. "
            f"Put quotation marks round any cell that holds {header.separator!r}."
        )


def _cell(cells: list[str], header: Header, meaning: str) -> str:
    position = header.columns.get(meaning, len(cells))
    return plain_cell(cells[position]) if position < len(cells) else ""


def _read_row(cells: list[str], header: Header, number: int, draft: DeckDraft) -> DeckEntry:
    row = {meaning: _cell(cells, header, meaning) for meaning in _COLUMNS}
    finish = words.finish_called(row["finish"])
    return DeckEntry(
        name=row["simple name"] or row["name"],
        count=words.read_count(row["count"]) if "count" in header.columns else 1,
        section=_section(row, number, draft),
        line=number,
        # Some sites put the set's full name under the same header.
        set_code=words.plain_set_code(row["set"]) if _SET_CODE.fullmatch(row["set"]) else None,
        # Magic Online writes 65/279, and some spreadsheets 65.0.
        number=row["number"].partition("/")[0].removesuffix(".0") or None,
        tags=tuple(tag.strip() for tag in re.split("[,;]", row["tags"]) if tag.strip()),
        finish=finish or ("foil" if row["finish"].casefold() in ("yes", "true", "f", "1") else None),
    )


def _section(row: dict[str, str], number: int, draft: DeckDraft) -> str:
    for section, label in ((LEFT_OUT, "Maybeboard"), (COMMANDER, "Commander"), (SIDEBOARD, "Sideboard")):
        if words.read_yes_or_no(row[section], label):
            return section
    board = row["section"]
    if named := section_called(board) if board else section_of_category(row["category"].partition(",")[0]):
        return named
    if not board or (is_card_group(board) and squash(board) != "other"):
        return MAIN
    draft.warn(f'"{excerpt(board)}" is not a known part of a deck, so this card is left out.', number, row["name"])
    return LEFT_OUT
