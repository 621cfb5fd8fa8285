"""Names the slip behind a line that the grammar has refused, where its complaint alone would not help."""

import re

from rulewright.support.problems import Mistake, did_you_mean, mistake
from rulewright.syntax.grammar import keywords
from rulewright.syntax.layout import LABEL
from rulewright.syntax.span import Span

_TITLED = ("EXTENDS", "PERIOD", "START_AT", "TABLE", "STRATEGY", "PHASE", "BEFORE", "AFTER", "EXAMPLE", "GO_TO", "RUN")


def misplaced(whole: Span, rule: str, opener: str) -> Mistake | None:
    """A slip that a colon at the end would not mend, though it might make the line parse."""
    line = whole.line
    if rule == "top_line" and opener in ("KIND_WORDS", ""):
        return _in_entry(whole)
    if rule in ("entry_line", "pattern_line") and not opener:
        return mistake("missing-colon", line.place(), "this line is neither a field nor prose", _meant(whole.code))
    if opener == "CHANGE" and not line.children and not re.search(r"\sto\s|=|^change +(let|start at)\b", whole.code):
        hint = "write change goal to 50, or end the line with a colon and put the changes under it"
        return mistake("syntax", line.place(), "change it to what?", hint)
    return None


def slip(whole: Span, rule: str, opener: str) -> Mistake | None:
    place = whole.line.place()
    keyword = next((word for word in reversed(keywords(rule)) if whole.code.lower().startswith(word)), "")
    rest = whole.trimmed(len(keyword))
    rest = rest.trimmed(0, -1) if rest.code.endswith((":", ".")) else rest
    match opener:
        case "" if rule in ("priority_line", "strategy_line"):
            return mistake("syntax", place, "this line needs its number", "start it with 1. or 2.")
        case "EACH" | "THE_GAME_HAS":
            return mistake("syntax", place, "who has these?", "write each player has: or the game has:")
        case "PATTERN" | "OR_LINE":
            hint = 'write pattern effect "draw (amount: number) cards":'
            wording = rest.trimmed(len(rest.code.partition(" ")[0])) if opener == "PATTERN" else rest
            return mistake("syntax", wording.place(), "a pattern's wording stands in quotes", hint)
        case "ELSE" | "OTHERWISE" if rest.code:
            return mistake("syntax", rest.place(), f"{keyword} takes no condition", "write else if")
        case "REPEAT" if not re.search(r"\stimes?\s*(:|$)", rest.code):
            return mistake("syntax", place, "repeat how often?", "write repeat 3 times: or repeat while ...:")
        case "SAY" | "REMIND" if '"' not in rest.code:
            return mistake(
                "syntax", rest.place(), "these words need quotes round them", f'write {keyword} "{rest.text}"'
            )
        case "LET" if rule.removesuffix("_line") in ("step", "phase", "action", "example") and re.match(
            r"\w+\s*(\(|gives |$)", rest.code
        ):
            hint = "write let name = value; a formula with brackets stands outside any block"
            return mistake("syntax", rest.place(), "among steps, let gives a value a name", hint)
        case "GIVEN" if not re.search(r"^(dice|answers|seed)\b|\sis\s", rest.code):
            hint = "write given dice 6, 1 or given answers yes or given 3 players or given pot is 5"
            return mistake("syntax", rest.place(), "given what?", hint)
        case "REMOVE" if rule == "top_line":
            return mistake("syntax", place, "this line needs both a kind and a name", "write remove table Pockets")
        case _ if opener in _TITLED and not rest.code:
            return mistake("syntax", place, f"this {keyword} needs a name", "write it after the word")
    return None


def _in_entry(whole: Span) -> Mistake | None:
    line, labelled = whole.line, LABEL.match(whole.code)
    if labelled and " " not in labelled[1] and (line.children or whole.code.count(":") > 1):
        if name := whole.trimmed(labelled.end()).text.removesuffix(":"):
            return mistake(
                "syntax", line.place(), "the name goes before the colon", f"write {labelled[1].lower()} {name}:"
            )
        hint = f"put the word for what it is before its name, as in: table {labelled[1]}:"
        return mistake("syntax", line.place(), "this line needs both a kind and a name", hint)
    if (labelled and not whole.code.endswith(":")) or whole.code.startswith("|"):
        hint = "indent it by two spaces, under what it belongs to"
        return mistake("indent", line.place(), "this line belongs inside a block", hint)
    if not (whole.code.endswith(":") or line.children) or not re.match(r"\w", whole.code):
        otherwise = "start prose with >, or end a declaration with a colon"
        hint = did_you_mean(whole.code.split()[0], keywords("top_line"), otherwise)
        return mistake("syntax", line.place(), "this line declares nothing", hint)
    if word := re.fullmatch(r"(\w+)\s*:?", whole.code):
        return mistake("syntax", line.place(), f"this {word[1].lower()} needs a name", "write it after the word")
    return None


def _meant(code: str) -> str:
    word, _, rest = code.partition(" ")
    if word.startswith("#"):
        return "start a comment with //; a heading stands at the left margin"
    if re.fullmatch(r"[+-]\d+", rest):
        return f"to change a value, write modify {word} by {rest}; to give a field, write {word}: {rest}"
    if word[:1].isupper() and len(rest.split()) > 2:
        return "start it with > if it is prose, or with text: if it is card wording"
    return f"write {word.lower()}: {rest}"
