"""The little English that reading and printing need."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

NUMBER_WORDS = {
    word: value
    for value, word in enumerate(
        re.findall(
            r"\w+",
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
            "fifteen sixteen seventeen eighteen nineteen twenty",
        )
    )
}

# Each replacement is one character long, so columns in the plain text match the original.
_PLAIN = dict(zip("“”„‘’‐‑‒–—−×\u00a0\u2007\u2009\u202f\t", '"""\'\'------*     ', strict=True))
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAIN)}]")
# Soft hyphens and marks of direction, which come along when text is copied from a page.
INVISIBLE = re.compile("[\u00ad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")


def plain(text: str) -> str:
    """Straight quotes, hyphens and ordinary spaces in place of their typographic forms."""
    return text.replace("\t", " ") if text.isascii() else _TYPOGRAPHIC.sub(lambda found: _PLAIN[found[0]], text)


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The form under which two spellings of a name count as the same."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", plain(INVISIBLE.sub("", name)))
    return " ".join(name.casefold().split())


# By its sound: a unicorn, an heir.
_OPENS_WITH_A_VOWEL = re.compile(
    r"(?!uni[^mnd]|us[eu]|ut[io]|eu|ewe|one\b|once)[aeiou]|heir|honest|hono|hour", re.IGNORECASE
)


def plural(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    if re.search(r"(s|x|z|ch|sh|[Hh]ero|[Ee]cho|[Vv]eto|ato|[Vv]olcano|[Tt]orpedo)$", word):
        return word + "es"
    return re.sub(r"(?<=[lr])f$", "ve", word) + "s"


def singulars(word: str) -> list[str]:
    """Every word of which this could be the plural."""
    endings = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))
    return [word.removesuffix(ending) + stem for ending, stem in endings if word.endswith(ending)]


def third_person(verb: str) -> str:
    return {"have": "has", "do": "does", "go": "goes"}.get(verb.lower()) or plural(verb)


@lru_cache(maxsize=8192)
def uninflected(word: str) -> list[str]:
    """Every verb of which this could be the third person."""
    return [verb for verb in ("have", "do", "go", *singulars(word)) if verb and third_person(verb) == word]


@lru_cache(maxsize=65536)
def same_word(one: str, other: str) -> bool:
    """Equal but for number, as in "card" and "cards" or "is" and "are"."""
    if one == other or {one, other} in ({"is", "are"}, {"has", "have"}, {"a", "an"}):
        return True
    return min(len(one), len(other)) > 2 and (one in singulars(other) or other in singulars(one))


def counted(amount: object, noun: str, several: str = "") -> str:
    return f"{amount} {noun if amount == 1 else several or plural(noun)}"


def spaced(identifier: str) -> str:
    return identifier.replace("_", " ")


def with_article(noun: str) -> str:
    return f"{'an' if _OPENS_WITH_A_VOWEL.match(noun) else 'a'} {noun}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
