"""Runs the Lark grammar over a stretch of a line, and words its complaints."""

import io
import re
import sys
import threading
from functools import cache
from typing import Any

import lark

from rulewright.support import caching, limits
from rulewright.support.folders import installed_folder
from rulewright.support.problems import Mistake, mistake
from rulewright.syntax.builder import Builder
from rulewright.syntax.expressions import depth_of
from rulewright.syntax.layout import without_quoted
from rulewright.syntax.lexer import StateLexer
from rulewright.syntax.stretch import Stretch

# Each start rule, with a line that shows how it is written.
SHAPES = {
    "kind": "kind weapon:",
    "slot": "level: number = 1",
    "formula": "let bonus = level + 1",
    "priority": "priority target among players:",
    "tier": "1. where life < 5, lowest life",
    "pick": "1. Hold if pot >= 20",
    "rule": 'rule "The level is at most 10":',
    "show": 'show "Life": life',
    "action": "action Roll by active:",
    "trigger": "when a player wins, once per turn:",
    "forbid": "forbid Hold unless pot > 5",
    "modify": "modify life by +1",
    "parameters": "(chosen: colour)",
    "type": "list of card",
    "set": "set pot to 0",
    "add": "add 1 to pot",
    "take": "subtract 1 from pot",
    "loop": "for each victim in players:",
    "guard": "only if pot > 0",
    "measure": 'measure "Gold" as gold for "Level {level}"',
    "play": "play Roll, Hold",
    "values": "6, 5, 1",
    "phrases": "cost: 2 gold",
    "phrase": "deal 2 damage to victim",
    "expression": "",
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
_lock = threading.RLock()


def grammar_text() -> str:
    return (installed_folder("grammar") / "rules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> lark.Lark:
    text = grammar_text()
    made_from = f"{sys.version} {lark.__version__} {list(SHAPES)} {text}".encode()
    if stored := caching.recall("grammar", made_from):
        return lark.Lark.load(io.BytesIO(stored))
    parser = lark.Lark(text, parser="lalr", lexer=StateLexer, start=list(SHAPES), transformer=Builder())
    saved = io.BytesIO()
    parser.save(saved)
    caching.keep("grammar", made_from, saved.getvalue())
    return parser


def parse(source: Stretch, rule: str) -> Any:
    _check_brackets(source)
    with _lock:
        builder: Any = _parser().options.transformer
        outer = getattr(builder, "source", source)
        builder.source = source
        try:
            parsed = _parser().parse(source.code, start=rule)
        except lark.UnexpectedInput as error:
            raise _complaint(source, rule, error) from None
        finally:
            builder.source = outer
    if len(source.code) > limits.CHAIN and depth_of(parsed) > limits.CHAIN:
        message = f"more than {limits.CHAIN} parts follow one another here"
        raise mistake("too-large", source.place(), message, "name a part with let, or use a list")
    return parsed


def _check_brackets(source: Stretch) -> None:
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


def _complaint(source: Stretch, rule: str, error: lark.UnexpectedInput) -> Mistake:
    shape = f"write it like this: {SHAPES[rule]}" if SHAPES[rule] else ""
    if isinstance(error, lark.UnexpectedToken) and error.token.type == "$END":
        end = len(source.code)
        return mistake("syntax", source.place(end, end + 1), "the line stops too soon", shape or "finish it")
    start = error.pos_in_stream or 0
    before, rest = source.code[:start], source.code[start:]
    found = re.match(r"[\w'-]+|[=!<>&|]+|\S", rest)
    text = found[0] if found else rest
    spellings = (start - back for back in (0, 1) if start >= back)
    other = next(
        (right for at in spellings for wrong, right in _OTHER_SPELLINGS.items() if source.code.startswith(wrong, at)),
        "is" if text == "=" and rule != "set" else "",
    )  # fmt: skip
    if other:
        hint = f"write {other}"
    elif re.search(r"\b[A-Z][\w'-]*,? $", before) and re.match(r"\w", text) and rule != "action":
        hint = "if this is part of a name, put the whole name in quotes"
    elif rule == "expression" and text.isalpha() and (word := re.search(r"(?<![\w.])[a-z]+ $", before)):
        hint = f"write a name with capitals, {(word[0] + text).title()}, or a word with _, {word[0].strip()}_{text}"
    elif text[:1].isupper() and "WORD" in getattr(error, "allowed", ()):
        hint = f"write it in lower case: {text.lower()}"
    elif text[:1].islower() and "NAME" in getattr(error, "allowed", ()):
        hint = f"a name starts with a capital: {text.capitalize()}"
    else:
        hint = shape or "is an operator such as + or a comma missing before it?"
    return mistake("syntax", source.place(start, start + len(text)), f'"{text}" is not expected here', hint)
