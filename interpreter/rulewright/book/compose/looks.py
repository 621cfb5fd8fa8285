"""Reads a document's pictures, cover, colour and font from beside the rules. Nothing is fetched."""

from __future__ import annotations

import re

import attrs

from rulewright.book.compose.composer import Composer
from rulewright.book.document import BORDER_COLOURS, Document, Layout, OutsideLink, Picture
from rulewright.book.media import font_of, image_of
from rulewright.book.theme import FontFile, Theme
from rulewright.book.tree import rewrite
from rulewright.model.ruleset import Pack
from rulewright.support.errors import RulewrightError

_COLOURS = BORDER_COLOURS | {
    "burgundy": "#800020",
    "crimson": "#a3162f",
    "indigo": "#3f2a86",
    "maroon": "#701c24",
    "navy": "#1d3461",
    "olive": "#5f6218",
    "pink": "#d6558e",
    "rust": "#9c4318",
    "slate": "#48566a",
    "teal": "#14706e",
    "violet": "#7a3fb0",
}
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def dressed(composer: Composer, pack: Pack, document: Document) -> Document:
    """A pack has its bases' colour and font unless it gives its own, but not their cover."""
    if composer.has_pictures:
        document = rewrite(document, lambda node: read_picture(composer, node) if isinstance(node, Picture) else node)
    cover = None
    if pack.header.get("cover") and document.layout in (Layout.BOOK, Layout.SUPPLEMENT, Layout.MODULE):
        found = read_picture(composer, Picture((), pack.header["cover"], composer.rules.packs.index(pack)))
        cover = found if isinstance(found, Picture) and found.image else None
    givers = [each for each in reversed(composer.rules.packs) if pack.builds_on(each)]
    colour = next((_colour(composer, each.header["colour"]) for each in givers if each.header.get("colour")), "")
    theme = next((_font(composer, each) for each in givers if each.header.get("font")), Theme())
    return attrs.evolve(document, cover=cover, theme=attrs.evolve(theme, colour=colour))


def read_picture(composer: Composer, picture: Picture) -> Picture | OutsideLink:
    if _WEB_ADDRESS.match(picture.name):
        composer.warnings.append(
            f"The picture {picture.name} is not fetched. Save it beside the rules, and give its file's name."
        )
        return OutsideLink(picture.text or picture.name, picture.name)
    pack = composer.rules.packs[picture.pack] if picture.pack is not None else composer.rules.main
    try:
        return attrs.evolve(picture, image=image_of(pack.asset(picture.name)))
    except RulewrightError as error:
        composer.warnings.append(f"The picture {picture.name} is left out: {str(error).removesuffix('.')}.")
        return picture


def _colour(composer: Composer, written: str) -> str:
    colour = _COLOURS.get(written.lower().removesuffix("."), written.lower())
    if found := re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", colour):
        return "#" + (found[1] or "".join(2 * digit for digit in found[2]))
    composer.warnings.append(
        f'"{written}" is not a colour, so the usual one is used. '
        f"Write one like #14706e, or use: {', '.join(sorted(_COLOURS))}."
    )
    return ""


def _font(composer: Composer, pack: Pack) -> Theme:
    written = pack.header["font"]
    if re.fullmatch(r"[\w -]+", written):
        return Theme(family=written)
    files: list[FontFile] = []
    for name in filter(None, re.split(r"\s*[\n,]\s*", written)):
        try:
            files.append(font_of(name, pack.asset(name)))
        except RulewrightError as error:
            composer.warnings.append(
                f"The font {name} is not used: {str(error).removesuffix('.')}. "
                "Name a .ttf or .otf file beside the rules, or an installed font."
            )
    return Theme(font_files=tuple(files))
