"""Runs the Lark grammar over a line, or over a span of one."""

import io
import re
import sys
import threading
from functools import cache
from typing import Any

import lark

from rulewright.support import caching, limits
from rulewright.support.folders import installed_folder
from rulewright.support.problems import mistake
from rulewright.syntax.complaints import check_brackets, complaint
from rulewright.syntax.expressions import depth_of
from rulewright.syntax.lexer import StateLexer
from rulewright.syntax.line_builder import LineBuilder
from rulewright.syntax.partial_nodes import Head
from rulewright.syntax.span import Span

# Lines that open with these hold free text, where a bracket, a quote or // need mean nothing.
FREE_TEXT = frozenset(
    ("PROSE", "HASHES", "OFFER", "LABEL", "ONE_OF", "PHASE_LABEL", "TABLE_LABEL", "CELL", "ROW_END", "TEXT")
)
_NO_KEYWORD = ("", "WORD", "NAME", "NUMBERED")
_lock = threading.RLock()


def grammar_text() -> str:
    return (installed_folder("grammar") / "rules.lark").read_text(encoding="utf-8")


def start_rules() -> list[str]:
    return ["expression", "type", *re.findall(r"^\?(\w+_line):", grammar_text(), re.MULTILINE)]


@cache
def _parser() -> lark.Lark:
    text = grammar_text()
    made_from = f"{sys.version} {lark.__version__} {text}".encode()
    if stored := caching.recall("line grammar", made_from):
        parser = lark.Lark.load(io.BytesIO(stored))
    else:
        parser = lark.Lark(text, parser="lalr", lexer=StateLexer, start=start_rules(), transformer=LineBuilder())
        saved = io.BytesIO()
        parser.save(saved)
        caching.keep("line grammar", made_from, saved.getvalue())
    return parser


@cache
def _first_state(rule: str) -> tuple[StateLexer, int, Any]:
    frontend: Any = _parser().parser
    table = frontend.parser.parser.parse_table
    return frontend.lexer, table.start_states[rule], table.states[table.start_states[rule]]


def opener(code: str, rule: str) -> str:
    """The terminal that a line begins with where this rule reads it, or "" if it can begin with none."""
    lexer, state, accepted = _first_state(rule)
    found = lexer.match(code, 0, state, accepted)
    return found[0] if found else ""


@cache
def keywords(rule: str) -> tuple[str, ...]:
    """The words that can open a line where this rule reads it."""
    accepted = _first_state(rule)[2]
    patterns = (terminal.pattern.to_regexp() for terminal in _parser().terminals if terminal.name in accepted)
    words = (re.match(r"\(\?i:([a-z\\ :]+)\)", pattern) for pattern in patterns)
    return tuple(sorted({found[1].replace("\\", "") for found in words if found}))


def parse(source: Span, rule: str, first: str = "") -> Any:
    """`first` is the line's opener, if this is a whole line."""
    is_code = first not in FREE_TEXT and first != "KIND_WORDS"
    if is_code and source.code.count("(") + source.code.count("[") > limits.NESTING:
        check_brackets(source)
    with _lock:
        builder: Any = _parser().options.transformer
        outer = getattr(builder, "source", source)
        builder.source = source
        try:
            parsed = _parser().parse(source.code, start=rule)
        except lark.UnexpectedInput as error:
            raise complaint(source, rule if first in _NO_KEYWORD else first, error) from None
        finally:
            builder.source = outer
    if len(source.code) > limits.CHAIN and depth_of(
        parsed.node if isinstance(parsed, Head) else parsed
    ) > limits.CHAIN + bool(first):
        message = f"more than {limits.CHAIN} parts follow one another here"
        raise mistake("too-large", source.place(), message, "name a part with let, or use a list")
    return parsed
