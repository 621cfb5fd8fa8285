"""A ruleset's cards as a zip: a picture of each, and a deck for Tabletop Simulator."""

from __future__ import annotations

import io
import json
import math
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any

from rulewright.book.document import Card, CardShape, Document, Paragraph, plain
from rulewright.book.layout.edition import prepare
from rulewright.book.layout.geometry import Paper
from rulewright.book.render.pdf import Job, typesetting

_PIXELS_AN_INCH = 300
# These keep a sheet within the 4,096 pixels a side that Tabletop Simulator advises.
_ACROSS, _DOWN = 5, 4
_SHEET_PIXELS_AN_INCH = {CardShape.USUAL: 280, CardShape.TALL: 200, CardShape.WIDE: 200}
_OVERSIZED = 127 / 88
_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^[. ]+|[. ]+$')
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_READ_ME = """\
Tabletop Simulator
1. Copy the pictures in "tabletop" to its Mods/Images folder.
2. Copy {code}.json to its Saves/Saved Objects folder.
3. In a game, choose Objects, then Saved Objects.
Others see the cards once you have uploaded the pictures, with its Cloud Manager.

Cockatrice
1. Choose Card Database, then Add custom sets/cards, and pick {code}.xml.
2. Copy the pictures in "cards" to its pics/CUSTOM folder.

This is unofficial fan content, not approved or endorsed by Wizards of the Coast.
"""


def card_pictures(document: Document, code: str, database: bytes, warnings: list[str]) -> bytes:
    """`code` keeps this set's files apart from any other's. `database` is the same cards for Cockatrice."""
    archive = io.BytesIO()
    with typesetting(prepare(document, warnings), Paper.A4, warnings) as job, zipfile.ZipFile(archive, "w") as zipped:
        files = [("README.txt", _READ_ME.format(code=code).encode()), (f"{code}.xml", database)]
        for name, content in (*files, *_pictures(job), *_tabletop(job, code)):
            zipped.writestr(zipfile.ZipInfo(name), content)
    return archive.getvalue()


def _pictures(job: Job) -> Iterator[tuple[str, bytes]]:
    uses: Counter[str] = Counter()
    for card in job.type_sizes:
        stem = _NOT_IN_A_FILE_NAME.sub("", card.name.replace(" // ", "")[:100]) or "Card"
        uses[stem.casefold()] += 1
        stem += f" {uses[stem.casefold()]}" if uses[stem.casefold()] > 1 or _DEVICE.fullmatch(stem) else ""
        yield f"cards/{stem}.png", job.picture("card-picture", _PIXELS_AN_INCH, cards=[card])


def _tabletop(job: Job, code: str) -> Iterator[tuple[str, bytes]]:
    objects, sheet_numbers = list[dict[str, Any]](), count(1)
    for shape in dict.fromkeys(card.shape for card in job.type_sizes):
        designs = [card for card in job.type_sizes if card.shape == shape]
        pixels, back = _SHEET_PIXELS_AN_INCH[shape], f"{code}-back-{shape}.png"
        yield f"tabletop/{back}", job.picture("card-back", pixels, shape=shape)
        sheets: dict[str, Any] = {}
        places: dict[Card, int] = {}
        for start in range(0, len(designs), _ACROSS * _DOWN):
            some, number = designs[start : start + _ACROSS * _DOWN], next(sheet_numbers)
            across, down = max(2, min(_ACROSS, len(some))), max(2, math.ceil(len(some) / _ACROSS))
            face = f"{code}-sheet-{number}.png"
            yield f"tabletop/{face}", job.picture("card-mosaic", pixels, shape=shape, size=(across, down), cards=some)
            sheets[str(number)] = {"FaceURL": face, "BackURL": back, "NumWidth": across, "NumHeight": down}
            sheets[str(number)] |= {"BackIsHidden": True, "UniqueBack": False}
            places |= {card: 100 * number + at for at, card in enumerate(some)}
        cards = [card for card in job.edition.document.cards if card.shape == shape]
        objects.append(_deck(job.edition.document.title, cards, places, sheets, len(objects)))
    yield f"{code}.json", json.dumps({"ObjectStates": objects}, indent=1).encode()


def _deck(title: str, cards: list[Card], places: dict[Card, int], sheets: dict[str, Any], at: int) -> dict[str, Any]:
    shape = cards[0].shape
    scale = 1 if shape == CardShape.USUAL else round(_OVERSIZED, 2)
    transform = {"posX": 4 * at, "posY": 1, "posZ": 0, "rotX": 0, "rotY": 180, "rotZ": 180}
    common = {"Transform": transform | {"scaleX": scale, "scaleY": 1, "scaleZ": scale}}
    common_to_all = common | {"SidewaysCard": shape == CardShape.WIDE}
    contained = [
        {
            "Name": "Card",
            "Nickname": _without_codes(card.name),
            "Description": _without_codes("\n".join([card.type_line, *_paragraphs(card)])),
            "CardID": places[card],
            "CustomDeck": {(sheet := str(places[card] // 100)): sheets[sheet]},
            **common_to_all,
        }
        for card in cards
    ]
    if not cards[1:]:
        return contained[0]
    deck = {"Name": "DeckCustom", "Nickname": _without_codes(title), "DeckIDs": [places[card] for card in cards]}
    return deck | {"CustomDeck": sheets, "ContainedObjects": contained, **common_to_all}


def _paragraphs(card: Card) -> list[str]:
    return [plain(block.text) for block in card.body if isinstance(block, Paragraph)]


def _without_codes(text: str) -> str:
    """Tabletop Simulator takes square brackets for colours and styles."""
    return text.replace("[", "(").replace("]", ")")
