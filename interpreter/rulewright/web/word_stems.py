"""Reduces a word to what its spellings and plain inflections share, for searching."""

import re
import unicodedata
from functools import lru_cache

# Applied in order. The reader's script applies them too, so each pattern must also be one of JavaScript's.
RESPELLINGS = [
    (r"'s$|'", ""),
    (r"(?<=..)ie[sd]$", "y"),
    (r"(?<=..[^sui])s$", ""),
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{2}[iy])z(?=e|ing|ation)", "s"),
    (r"(?<=..en)c(?=e$)", "s"),
    (r"(?<=..[tb])re$", "er"),
    (r"(?<=log)ue$", ""),
    (r"^grey", "gray"),
    (r"^artefact", "artifact"),
    (r"^judgement", "judgment"),
    (r"^dice$", "die"),
    (r"(?<=^us)(ing|ed)$", "e"),
    (r"(?<=\w{3})(?<!^str|^spr)(ing|(?<!e)ed)$", ""),
    (r"(?<=\w{3})e$", ""),
    (r"(?<=\w{2})([bdglmnprt])(?=\1$)", ""),
]
WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    for pattern, replacement in RESPELLINGS:
        word = re.sub(pattern, replacement, word)
    return word


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(text)]
