"""The fields of one Cockatrice record, and its mana symbols as Magic writes them."""

import re
from xml.etree.ElementTree import Element

from rulewright.cards.characteristics import mana_value_of
from rulewright.cards.sources.fields import NUMBER

# Nothing parts the symbols, and a hybrid's number is one digit: 12/W is {1}{2/W}.
_COST_SYMBOL = re.compile(r"\{([^{}]+)\}|\(([^()]+)\)|([\dA-Z](?:/[A-Z])+|\d{1,9}(?!/[A-Z])|[A-Z])")
# Magic Set Editor writes Phyrexian mana as H/U.
_PHYREXIAN = re.compile(r"\{[HP]/([WUBRGC](?:/[WUBRG])?)\}")
_BARE_MANA = r"(?:[\dWUBRGCSXH](?:/[WUBRGP])*){1,20}"
_BARE_COST = re.compile(rf"(?:^|(?<=, ))(?:[TQ]|{_BARE_MANA})(?=:|, [^.:\n]{{0,200}}:)", re.MULTILINE)
_BARE_YIELD = re.compile(r"(?<=\b[Aa]dd )[WUBRGC]+\b(?:(?:,? or |, )[WUBRGC]+\b)*")


def field(element: Element, tag: str) -> str:
    """Version 4 moved most fields inside <prop>."""
    return (element.findtext(f"prop/{tag}") or element.findtext(tag) or "").replace("\xa0", " ").strip()


def is_token(element: Element) -> bool:
    return field(element, "token") in ("1", "true") or field(element, "type").startswith("Token")


def stated_mana_value(element: Element) -> float | None:
    written = field(element, "cmc")
    return float(written) if NUMBER.fullmatch(written) else None


def cost_value(element: Element) -> float:
    return mana_value_of(braced_cost(field(element, "manacost")))


def braced_cost(cost: str) -> str:
    """{1}{R/G} from 1R/G."""
    braced = "".join(f"{{{''.join(groups)}}}" for groups in _COST_SYMBOL.findall(cost.upper()))
    return _PHYREXIAN.sub(r"{\1/P}", braced)


def braced_text(text: str, type_line: str) -> str:
    """Some exporters brace nothing, as in `T: Add G.` Only an ability's cost and the mana it adds are beyond doubt."""
    if "{" in text:
        return _PHYREXIAN.sub(r"{\1/P}", text)
    if "Planeswalker" not in type_line:  # Its `0:` is loyalty.
        text = _BARE_COST.sub(lambda cost: braced_cost(cost[0]), text)
    return _BARE_YIELD.sub(lambda mana: re.sub("[WUBRGC]", r"{\g<0>}", mana[0]), text)
