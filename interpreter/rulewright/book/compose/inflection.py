"""Agreement and punctuation for generated sentences."""

import re

from rulewright.support.english import NUMBER_WORDS, capitalised

_IRREGULAR = {"is": "are", "has": "have", "does": "do", "goes": "go", "was": "were"}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
# Where the head of a noun phrase ends.
_QUALIFIER = re.compile(r" (?:of|in|for|that|whose|which|among|with|plus|minus|times|divided)\b|,| \(")
ADJECTIVES = frozenset(re.findall(r"\w+", "active chosen current next last first other best new old lent held"))


def is_plural(noun: str) -> bool:
    head = _QUALIFIER.split(re.sub(r"\]\([^)]*\)", "", noun))[0].rpartition(" ")[2]
    return noun == "you" or bool(re.fullmatch(r"[a-z]+[^siu']s", head))


def singular(noun: str) -> str:
    for ending, stem in (("ies", "y"), ("(?<=ss|ch|sh)es", ""), ("(?<=ro)es", ""), ("(?<![su])s", "")):
        if re.search(f"{ending}$", noun):
            return re.sub(f"{ending}$", stem, noun)
    return noun


def agreeing(subject: str, verb: str) -> str:
    """The subject and a verb that is given as "it" would take it."""
    return f"{subject} {(_IRREGULAR.get(verb) or singular(verb)) if is_plural(subject) else verb}"


def bare_verb(verb: str) -> str:
    return "be" if verb in ("is", "are") else _IRREGULAR.get(verb) or singular(verb)


def possessive(owner: str, noun: str) -> str:
    if owner in ("you", "it"):
        return f"{'your' if owner == 'you' else 'its'} {noun}"
    if owner == "the game":
        return f"the {noun}"
    if _QUALIFIER.search(owner) or is_plural(owner) or "'s " in owner:
        return f"the {noun} of {owner}"
    return f"{owner}'s {noun}"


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
