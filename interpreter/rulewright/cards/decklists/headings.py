"""The headings of a decklist, in English and in the other languages that Magic is published in."""

import re

from rulewright.cards.decklists.decklist import COMMANDER, COMPANION, LEFT_OUT, MAIN, SIDEBOARD
from rulewright.cards.decklists.words import squash

_ENGLISH = {
    MAIN: "main, deck, main deck, mainboard, decklist, library",
    SIDEBOARD: "sideboard, side, sb, side deck, outside",
    COMMANDER: "commander, commanders, command zone, cmdr",
    COMPANION: "companion, companions",
    "schemes": "schemes, scheme, scheme deck",
    "planes": "planes, plane, planar deck, plane deck, phenomena, phenomenon, planes and phenomena",
    "avatar": "avatar, vanguard",
    "conspiracy": "conspiracy, conspiracies",
    "attractions": "attractions, attraction deck",
    "contraptions": "contraptions, contraption deck",
    "stickers": "stickers, sticker sheets",
    "tokens": "tokens",
    # A display commander is an oversized second copy, which is not played.
    LEFT_OUT: "left out, maybeboard, maybe, considering, acquire, wishlist, display commander",
}
# French, German, Italian, Spanish, Portuguese, Russian, Japanese, Korean and Chinese.
_TRANSLATED = {
    MAIN: "deck principal, hauptdeck, mazzo, mazzo principale, mazo, mazo principal, baralho, колода, "
    "основная колода, デッキ, メインデッキ, メインボード, メイン, 덱, 메인 덱, 套牌, 主牌, 牌组, 牌組",
    SIDEBOARD: "réserve, reserve, banquillo, reserva, резерв, сайдборд, дополнительная колода, サイドボード, サイド, "
    "사이드보드, 备牌, 備牌",
    COMMANDER: "commandant, kommandeur, comandante, командир, 統率者, 커맨더, 사령관, 指挥官, 指揮官",
    COMPANION: "compagnon, gefährte, compagno, compañero, companheiro, спутник, 相棒, 단짝, 行侣, 行侶",
}
_CARD_GROUP = re.compile(
    r"(other|non|basic|nonbasic)?"
    r"(creature|land|instant|sorcery|sorcerie|artifact|enchantment|planeswalker|battle|spell)s?"
    r"|others?|instants(and)?sorceries|column[a-z]"
    r"|créatures|terrains|sorts|éphémères|rituels|artefacts|enchantements"
    r"|kreaturen|länder|spontanzauber|hexereien|artefakte|verzauberungen"
    r"|terre|istantanei|stregonerie|artefatti|incantesimi"
    r"|criaturas|tierras|hechizos|instantáneos|conjuros|artefactos|encantamientos"
    r"|terrenos|mágicas|feitiços|artefatos|encantamentos"
    r"|существа|земли|クリーチャー|土地|呪文|インスタント|ソーサリー|アーティファクト|エンチャント|생물|대지|生物"
)


def _by_heading(headings: dict[str, str]) -> dict[str, str]:
    return {squash(heading): section for section, each in headings.items() for heading in each.split(", ")}


_IN_ENGLISH = _by_heading(_ENGLISH)
_IN_ANY_LANGUAGE = _by_heading(_TRANSLATED) | _IN_ENGLISH


def section_called(heading: str) -> str | None:
    return _IN_ANY_LANGUAGE.get(squash(heading))


def section_marked(mark: str) -> str | None:
    """Sites mark a card's section in English, so any other word beside a card is its owner's tag."""
    return _IN_ENGLISH.get(squash(mark))


def section_of_category(category: str) -> str | None:
    """A category such as Tokens or Planes only sorts the deck."""
    section = section_marked(category)
    return section if section in (COMMANDER, COMPANION, SIDEBOARD, LEFT_OUT) else None


def is_card_group(heading: str) -> bool:
    """Headings such as Creatures sort the cards within a section."""
    return bool(_CARD_GROUP.fullmatch(squash(heading)))
