"""Decklists as XML: Magic Online's .dek and Cockatrice's .cod."""

from xml.parsers import expat

from rulewright.cards.decklists import words as words
from rulewright.cards.decklists.decklist import LEFT_OUT, MAIN, SIDEBOARD, DeckEntry, Decklist
from rulewright.cards.decklists.draft import DeckDraft
from rulewright.cards.decklists.headings import section_called
from rulewright.cards.decklists.words import NotUnderstoodError, excerpt

_FORMATS = {"deck": "mtgo dek", "cockatrice_deck": "cockatrice"}
_HOLDS_NO_CARDS = frozenset(
    {"netdeckid", "preconstructeddeckid", "deckname", "comments", "bannercard", "tags", "format"}
    | {"sideboard_plan", "lastloadedtimestamp"}
)


def read_xml_list(text: str) -> Decklist:
    return _XmlReader(text).read()


class _XmlReader:
    """Uses expat directly, because ElementTree forgets line numbers."""

    def __init__(self, text: str) -> None:
        # XML allows nothing before its declaration, but a pasted file often starts with a blank line.
        self._text = text.lstrip()
        self._lines_before = text[: len(text) - len(self._text)].count("\n")
        self._parser = expat.ParserCreate()
        self._draft = DeckDraft()
        self._format = "xml"
        self._open_tags: list[str] = []
        self._zone = MAIN
        self._title = ""

    def read(self) -> Decklist:
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._characters
        self._parser.EntityDeclHandler = self._refuse_entity
        try:
            self._parser.Parse(self._text, True)
        except expat.ExpatError as error:
            self._draft.error(
                f"The XML is broken at column {error.offset + 1} ({expat.ErrorString(error.code)}), so "
                "nothing after that was read. Export the deck again.",
                error.lineno + self._lines_before,
            )
        except NotUnderstoodError as error:
            self._draft.error(str(error), self._lines_before + 1)
        self._draft.title = self._title.strip() or None
        return self._draft.finish(self._format)

    @property
    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self._lines_before

    def _refuse_entity(self, *details: object) -> None:
        raise NotUnderstoodError("This XML file declares entities, which no deck does. Export the deck again.")

    def _start(self, written_tag: str, written_attributes: dict[str, str]) -> None:
        tag = written_tag.rpartition(":")[2].casefold()
        attributes = {name.casefold(): " ".join(value.split()) for name, value in written_attributes.items()}
        self._open_tags.append(tag)
        if len(self._open_tags) == 1:
            if tag not in _FORMATS:
                raise NotUnderstoodError(
                    f"This XML file holds <{excerpt(written_tag)}>, not a deck from Magic Online or "
                    "Cockatrice. Export the deck as text."
                )
            self._format = _FORMATS[tag]
        elif self._open_tags[1] in _HOLDS_NO_CARDS:
            pass
        elif tag == "zone":
            self._start_zone(attributes.get("name", ""))
        elif tag in ("card", "cards"):
            self._read_card(attributes)
        else:
            self._draft.warn(f"<{excerpt(written_tag)}> is not understood, and was passed over.", self._line)

    def _end(self, _: str) -> None:
        if self._open_tags.pop() == "zone":
            self._zone = MAIN

    def _characters(self, text: str) -> None:
        if self._open_tags[1:] == ["deckname"]:
            self._title += text
        elif text.strip() and self._open_tags[-1] in ("zone", *_FORMATS):
            self._draft.error(f'"{excerpt(text)}" is outside any card, and was not read.', self._line)

    def _start_zone(self, name: str) -> None:
        section = section_called(name)
        if section is None:
            message = f'"{excerpt(name)}" is not a known part of a deck, so its cards are left out.'
            self._draft.warn(message, self._line)
        self._zone = section or LEFT_OUT

    def _read_card(self, attributes: dict[str, str]) -> None:
        name = attributes.get("name", "")
        try:
            count = words.read_count(attributes.get("quantity") or attributes.get("number", ""))
            in_sideboard = words.read_yes_or_no(attributes.get("sideboard", ""), "Sideboard")
        except NotUnderstoodError as error:
            self._draft.error(str(error), self._line, name or None)
            return
        section = SIDEBOARD if in_sideboard else self._zone
        set_code = words.plain_set_code(attributes.get("setshortname"))
        self._draft.add(
            DeckEntry(name, count, section, self._line, set_code, attributes.get("collectornumber") or None)
        )
