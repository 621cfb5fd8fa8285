"""The grammar file is the whole language."""

import re

import lark
import pytest

from rulewright.syntax import grammar, reader
from rulewright.syntax.layout import split_lines
from rulewright.syntax.parser import parse_file
from support import ROOT


def test_the_grammar_has_no_conflict_that_lark_would_settle_in_silence():
    parser = lark.Lark(
        grammar.grammar_text(), parser="lalr", lexer=grammar.StateLexer, start=grammar.start_rules(), strict=True
    )
    assert {rule.origin.name for rule in parser.rules} >= set(
        re.findall(r"(?m)^[?!]?([a-z_]+):", grammar.grammar_text())
    )


@pytest.mark.parametrize("ruleset", ["arena", "rhodes-to-glory"])
def test_lark_is_given_every_line_whole(ruleset, monkeypatch):
    given = set()

    def parse(span, *rest):
        given.update((line.file, line.number) for line in (span.line, *span.line.continued_by) if span.start == 0)
        return grammar.parse(span, *rest)

    monkeypatch.setattr(reader, "parse", parse)
    wanted = set()
    for path in (ROOT / "rulesets" / ruleset).rglob("*.rules"):
        text = path.read_text(encoding="utf-8")
        assert parse_file(str(path), text).problems == []
        wanted |= {
            (line.file, line.number)
            for top in split_lines(str(path), text, print)
            for line in (top, *top.descendants())
        }
    assert given == wanted


def test_each_example_in_the_grammar_is_a_line_of_the_language():
    beside = re.findall(r"(?m)^\w+: .*?  // (?!->|More|What)(.*?)(?:  -> .*)?$", grammar.grammar_text())
    examples = [line for line in beside if not line.startswith((",", "once per", "number"))]
    rules = [rule for rule in grammar.start_rules() if rule not in ("value_line", "table_line")]

    def parses(line, rule):
        lines = reader.Reader().each(split_lines("f", line, print), rule)
        return not any(type(each).__name__ == "Unreadable" for each in lines)

    unread = [line for line in examples if not any(parses(line, rule) for rule in rules if rule.endswith("_line"))]
    assert len(examples) > 40 and [line for line in unread if "Lint" not in line] == []
