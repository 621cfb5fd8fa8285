"""Messages as a page gives them: with no command, flag or folder, which mean nothing to somebody in a browser."""

from __future__ import annotations

import os
import re

from rulewright.cards import NO_CARD_DATA, SOME_CARD_DATA
from rulewright.support.folders import data_folder

_IN_OTHER_WORDS = {
    re.escape(NO_CARD_DATA): "There is no card data yet. Get it on the start page.",
    re.escape(SOME_CARD_DATA): "The card data holds only some cards. Get the rest on the start page.",
    "`rulewright cards update` gets the data": "get the card data on the start page",
    r"`?rulewright words ([\w-]+)`?": r"the manual's list of the words of \1",
    "`rulewright check` says": "The studio says",
    r"Write an example, and run `rulewright test`\.": "Play it to see what it does.",
    r"give decks that have them with --party\.": "the bots' decks may lack them.",
    r"Leave out --column\.": "Leave the column empty.",
    "Give --column for one column's odds": "Name a column for its odds",
    r", or `rulewright simulate`": "",
    r"--set (\w+)": r"The setting \1",
}
_FOR_A_TERMINAL = re.compile(
    r"(?<=[.;?]) +[^.;?\n]*(?:`rulewright |rulewright \w+ RULES| --[a-z]{3})[^\n]*?(?:\.(?= |$)|$)", re.M
)


def for_a_page(message: str) -> str:
    for words, others in _IN_OTHER_WORDS.items():
        message = re.sub(words, others, message)
    for folder in ("rules", "saves"):
        message = message.replace(f"{data_folder() / folder}{os.sep}", "")
    return _FOR_A_TERMINAL.sub("", message)
