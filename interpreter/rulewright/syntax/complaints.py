"""Words the grammar's complaint about a line, with what to type instead."""

import re

import lark

from rulewright.support import limits
from rulewright.support.problems import Mistake, mistake
from rulewright.syntax.layout import without_quoted
from rulewright.syntax.span import Span

# By the terminal that opens a line, one that shows how it is written.
_SHAPES = {
    "KIND": "kind weapon:",
    "KIND_WORDS": "(chosen: colour)",
    "FIELD_NAME": "level: number = 1",
    **dict.fromkeys(("LET", "SETTING", "BUDGET", "HOLDS_LINE", "FORMULA_NAME"), "let bonus = level + 1"),
    "PRIORITY": "priority target among players:",
    **dict.fromkeys(("RULE", "ADVICE"), 'rule "The level is at most 10":'),
    "SHOW": 'show "Life": life',
    "ACTION": "action Roll by active:",
    **dict.fromkeys(("WHEN", "WHENEVER", "INSTEAD_OF"), "when a player wins, once per turn:"),
    "FORBID": "forbid Hold unless pot > 5",
    "MODIFY": "modify life by +1",
    "SET": "set pot to 0",
    "ADD_LINE": "add 1 to pot",
    **dict.fromkeys(("SUBTRACT", "REMOVE"), "subtract 1 from pot"),
    "FOR_EACH": "for each victim in players:",
    "ONLY_IF": "only if pot > 0",
    "MEASURE": 'measure "Gold" as gold for "Level {level}"',
    **dict.fromkeys(("PLAY", "REFUSE"), "play Roll, Hold"),
    **dict.fromkeys(("GIVEN", "GIVEN_SEATS", "ANSWER"), "6, 5, 1"),
    "COST": "cost: 2 gold",
    **dict.fromkeys(("TO_LINE", "EVENT", "ANNOUNCE", "own_verb_line"), "deal 2 damage to victim"),
    # These have no keyword, and go by the rule that reads them.
    "kind_line": "level: number = 1",
    "priority_line": "1. where life < 5, lowest life",
    "strategy_line": "1. Hold if pot >= 20",
    **dict.fromkeys(("step_line", "phase_line", "action_line", "example_line"), "deal 2 damage to victim"),
    "type": "list of card",
}
_OTHER_SPELLINGS = {
    "==": "is",
    "!=": "is not",
    "<>": "is not",
    "=>": ">=",
    "=<": "<=",
    "&&": "and",
    "||": "or",
    "%": "remainder(a, b)",
    "^": "raised(a, b)",
    "#": "// to start a comment",
    "'": "double quotes",
    ";": "one step on each line",
}
_PAIRS = {"(": ")", "[": "]"}


def check_brackets(source: Span) -> None:
    code = without_quoted(source.code)
    if code.count('"') % 2:
        start = code.rindex('"')
        raise mistake("syntax", source.place(start), "this quotation is never closed", 'add " at its end')
    opened: list[int] = []
    for found in re.finditer(r"[()\[\]]", code):
        place = source.place(*found.span()) if found[0] not in _PAIRS else None
        if place is None:
            opened.append(found.start())
            if len(opened) > limits.NESTING:
                message = f"brackets are nested more than {limits.NESTING} deep here"
                raise mistake("too-large", source.place(*found.span()), message, "name a part with let")
        elif not opened:
            raise mistake("syntax", place, f"this {found[0]} closes nothing", "remove it")
        elif (closer := _PAIRS[code[opened.pop()]]) != found[0]:
            raise mistake("syntax", place, f"this {found[0]} does not match its opening", f"write {closer}")
    if opened:
        start = opened[-1]
        hint = f"add {_PAIRS[code[start]]} where it ends"
        raise mistake("syntax", source.place(start, start + 1), f"this {code[start]} is never closed", hint)


def complaint(source: Span, opener: str, error: lark.UnexpectedInput) -> Mistake:
    """`opener` is a key of the shapes. A bracket or a quotation that is left open is raised in its place."""
    check_brackets(source)
    opener = "LET" if opener == "kind_line" and "=" in source.code else opener
    shape = f"write it like this: {_SHAPES[opener]}" if opener in _SHAPES else ""
    is_at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
    start = len(source.code) if is_at_end else error.pos_in_stream or 0
    before, rest = source.code[:start], source.code[start:]
    if not rest or (rest in (":", ".") and "$END" not in getattr(error, "allowed", ())):
        end = len(before.rstrip())
        return mistake("syntax", source.place(end, end + 1), "the line stops too soon", shape or "finish it")
    found = re.match(r"[\w'-]+|[=!<>&|]+|\S", rest)
    text = found[0] if found else rest
    spellings = (start - back for back in (0, 1) if start >= back)
    other = next(
        (right for at in spellings for wrong, right in _OTHER_SPELLINGS.items() if source.code.startswith(wrong, at)),
        "is" if text == "=" and opener != "SET" else "",
    )  # fmt: skip
    if other:
        hint = f"write {other}"
    elif re.search(r"\b[A-Z][\w'-]*,? $", before) and re.match(r"\w", text) and opener != "ACTION":
        hint = "if this is part of a name, put the whole name in quotes"
    elif not shape and re.search(r"\d $", before) and re.fullmatch(r"[a-z]+\.?", rest):
        hint = f"write the number alone, without {text}"
    elif not shape and text.isalpha() and (word := re.search(r"(?<![\w.])[a-z]+ $", before)):
        hint = f"write a name with capitals, {(word[0] + text).title()}, or a word with _, {word[0].strip()}_{text}"
    elif text[:1].isupper() and "WORD" in getattr(error, "allowed", ()):
        hint = f"write it in lower case: {text.lower()}"
    elif text[:1].islower() and "NAME" in getattr(error, "allowed", ()):
        hint = f"a name starts with a capital: {text.capitalize()}"
    else:
        hint = shape or "is an operator such as + or a comma missing before it?"
    return mistake("syntax", source.place(start, start + len(text)), f'"{text}" is not expected here', hint)
