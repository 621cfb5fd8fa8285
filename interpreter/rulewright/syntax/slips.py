"""Names the slip behind a line that the grammar has refused, where its complaint alone would not help."""

import re

from rulewright.support.problems import Mistake, did_you_mean, mistake
from rulewright.syntax.declarations import Stray
from rulewright.syntax.expressions import Node
from rulewright.syntax.grammar import keywords
from rulewright.syntax.layout import LABEL, without_quoted
from rulewright.syntax.span import Span

_TITLED = ("EXTENDS", "PERIOD", "START_AT", "TABLE", "STRATEGY", "PHASE", "BEFORE", "AFTER", "EXAMPLE", "GO_TO", "RUN")
_NOT_A_FIELD = "this line is neither a field nor prose"
_OUTSIDE = "this line belongs inside a block"
_NOTHING = "this line declares nothing"
_NOT_DECLARED = "start prose with >, or end a declaration with a colon"


def is_like_a_name(text: str) -> bool:
    return text[:1].isupper() and len(text.split()) <= 8 and not re.search(r"[\d:{]|\.$", text)


def is_same_slip(first: Node, later: Stray, rule: str) -> bool:
    """Whether two lines in a row are parts of one pasted passage."""
    if not isinstance(first, Stray) or not first.problem.message.startswith(later.problem.message):
        return False
    if rule == "top_line":
        return later.problem.message == _NOTHING and later.problem.hint == first.problem.hint
    return later.problem.message == _NOT_A_FIELD and is_like_a_name(first.text) and is_like_a_name(later.text)


def misplaced(whole: Span, rule: str, opener: str) -> Mistake | None:
    """A slip that a colon at the end would not mend, though it might make the line parse."""
    line = whole.line
    if rule == "top_line" and opener in ("KIND_WORDS", ""):
        return _in_entry(whole)
    if rule in ("entry_line", "pattern_line") and (not opener or _is_sentence(whole, opener)):
        return mistake("missing-colon", line.place(), _NOT_A_FIELD, _meant(whole.code))
    if rule == "top_line" and opener == "RULE" and '"' not in whole.code and (found := _on_one_line(whole)):
        return found
    if rule == "top_line" and _is_sentence(whole, opener) and whole.code.endswith("."):
        return mistake("syntax", line.place(), _NOTHING, _NOT_DECLARED)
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


def _is_sentence(whole: Span, opener: str) -> bool:
    """Whether it is English that only happens to begin with one of the language's words."""
    code = without_quoted(whole.code)
    if whole.line.children or re.search("[:=_]", code) or opener in ("MODIFY", "CHANGE", "EXTENDS"):
        return False
    if opener in ("WHEN", "WHENEVER", "INSTEAD_OF"):
        return code[0].isupper() or code.endswith(".") or bool(re.search(r", (?!once|twice|\w+ times)", code))
    return code[0].isupper() and code.endswith(".") and len(code.split()) > 3


def _on_one_line(whole: Span) -> Mistake | None:
    found = re.fullmatch(r"(\w+(?: [a-z]+)? [A-Z][^:]*:) *(\S.*)(?<!:)", whole.code)
    if found is None:
        return None
    hint = f"end the line at {found[1]} and put the rest under it, indented, after a label such as text:"
    return mistake("syntax", whole.place(found.start(2)), "nothing can follow this colon", hint)


def _in_entry(whole: Span) -> Mistake | None:
    line, labelled = whole.line, LABEL.match(whole.code)
    name = whole.trimmed(labelled.end()).text.removesuffix(":") if labelled else ""
    is_word = labelled is not None and " " not in labelled[1]
    if labelled and is_word and not name and line.children:
        hint = f"put the word for what it is before its name, as in: table {labelled[1]}:"
        return mistake("syntax", line.place(), "this line needs both a kind and a name", hint)
    if labelled and name and (is_like_a_name(name) or (is_word and (line.children or whole.code.endswith(":")))):
        return mistake("syntax", line.place(), "the name goes before the colon", f"write {labelled[1].lower()} {name}:")
    if found := _on_one_line(whole) if labelled else None:
        return found
    if (labelled and not whole.code.endswith(":") and len(labelled[1].split()) < 4) or whole.code.startswith("|"):
        return mistake("indent", line.place(), _OUTSIDE, "indent it by two spaces, under what it belongs to")
    if re.match(r"\d+x? +[A-Z][^:]*$", whole.code):
        return mistake("syntax", line.place(), _NOTHING, "put a list straight under the entry that it belongs to")
    if not (whole.code.endswith(":") or line.children) or not re.match(r"\w", whole.code):
        first, *others = whole.code.split()
        is_sentence = first[0].isupper() and (len(others) > 3 or whole.code.endswith("."))
        hint = did_you_mean(first, () if is_sentence else keywords("top_line"), _NOT_DECLARED, closeness=0.7)
        return mistake("syntax", line.place(), _NOTHING, hint)
    if word := re.fullmatch(r"(\w+)\s*:?", whole.code):
        return mistake("syntax", line.place(), f"this {word[1].lower()} needs a name", "write it after the word")
    return None


def _meant(code: str) -> str:
    word, _, rest = code.partition(" ")
    if word.startswith("#"):
        return "start a comment with //; a heading stands at the left margin"
    if re.fullmatch(r"[+-]\d+", rest):
        return f"to change a value, write modify {word} by {rest}; to give a field, write {word}: {rest}"
    if word.isidentifier() and rest and not rest.endswith(".") and (word.islower() or len(rest.split()) <= 2):
        return f"write {word.lower()}: {rest}"
    return "start it with > if it is prose, or with text: if it is card wording"
