"""Reading a decklist in any format, told apart by content."""

import re

from rulewright.cards.decklists.decklist import Decklist
from rulewright.cards.decklists.table import find_header, read_table
from rulewright.cards.decklists.text import read_text_list
from rulewright.cards.decklists.xml import read_xml_list
from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.support.spreadsheets import text_of

_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # Left round a list copied from a chat or a forum.
_XML = re.compile(r"\s*<[?!A-Za-z]")
_JSON = re.compile(r'\s*+(\[\s*+)?\{\s*"')


def read_decklist(data: bytes, name: str) -> Decklist:
    """Needs no card data. Raises only for a file that is no list at all; the rest are `problems`."""
    text = _CODE_FENCE.sub("", text_of(data, name).lstrip("\ufeff"))
    if text.count("\n") > limits.DECK_LINES:
        raise RulewrightError(f"{name} has more than {limits.DECK_LINES:,} lines. Split it into several lists.")
    if _JSON.match(text):
        raise RulewrightError(f"{name} is JSON, not a decklist. Export the deck as text or CSV.")
    if _XML.match(text):
        return read_xml_list(text)
    if header := find_header(text):
        return read_table(text, header)
    return read_text_list(text)
