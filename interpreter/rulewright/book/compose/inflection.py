"""The forms of the words that an author wrote, and punctuation."""

import re

from rulewright.support.english import NUMBER_WORDS, capitalised

_IRREGULAR = {"is": "are", "has": "have", "does": "do", "goes": "go", "was": "were"}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
# Where the head of a name ends, as in "cards in hand".
_QUALIFIER = re.compile(r" (?:of|in|for|that|whose|which|among|with|plus|minus|times|divided)\b|,| \(")
ADJECTIVES = frozenset(re.findall(r"\w+", "active chosen current next last first other best new old lent held"))
MODALS = ("can", "could", "may", "must", "will", "would")


def is_qualified(name: str) -> bool:
    return bool(_QUALIFIER.search(name))


def is_plural(name: str) -> bool:
    return bool(re.fullmatch(r"[a-z]+[^siu']s", _QUALIFIER.split(name)[0].rpartition(" ")[2]))


def is_finite(word: str) -> bool:
    """Whether a word could be a verb that follows "it"."""
    return word in ("is", "has") or is_plural(word)


def is_adjectival(words: str) -> bool:
    """Whether they follow "is" with no article."""
    return bool(re.search(r"(ed|ing|ive|ble|ful|ent|al|ic|y|[^k]en)$|^(in|on|at|an?) ", words))


def is_countable(name: str) -> bool:
    """Whether one can have "a" or "no" such thing, as one cannot have an "attached to"."""
    return not name.endswith((" to", " by", " of", " for", " with", " from", " on", " in"))


def singular(noun: str) -> str:
    for ending, stem in (("ies", "y"), ("(?<=ss|ch|sh)es", ""), ("(?<=ro)es", ""), ("(?<![su])s", "")):
        if re.search(f"{ending}$", noun):
            return re.sub(f"{ending}$", stem, noun)
    return noun


def plural_verb(verb: str) -> str:
    return _IRREGULAR.get(verb) or singular(verb)


def bare_verb(verb: str) -> str:
    return "be" if verb in ("is", "are") else plural_verb(verb)


def ordinal(number: int) -> str:
    words = _ORDINALS.split()
    if 1 <= number <= len(words):
        return words[number - 1]
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def how_often(times: int) -> str:
    words = list(NUMBER_WORDS)
    return {1: "once", 2: "twice"}.get(times) or f"{words[times] if times < len(words) else times} times"


def sentence(words: str) -> str:
    return capitalised(words) + ("" if re.search(r"[.!?:][\"”*]*$", words) else ".")
