import pytest

from rulewright.book.document import (
    Align,
    Callout,
    CalloutStyle,
    Code,
    Emphasis,
    ItemList,
    LineBreak,
    Link,
    OutsideLink,
    Paragraph,
    Picture,
    Strong,
    Symbol,
    Table,
)
from rulewright.book.prose import parse_blocks, parse_symbols, parse_text
from rulewright.support.errors import RulewrightError


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("*a* **b** `{G} --`", [Emphasis("a"), " ", Strong("b"), " ", Code("{G} --")]),
        ("{10}{W/U}{G/P}: {T}", [Symbol("10"), Symbol("W/U"), Symbol("G/P"), ": ", Symbol("T")]),
        (r"\{G} and {goal}", ["{G} and {goal}"]),
        ("<b onclick=x>hi</b>", ["<b onclick=x>hi</b>"]),
        ('"It\'s 2--4" --- wait...', ["“It’s 2–4” — wait…"]),
        ("(c) +-1 --seed", ["(c) +-1 --seed"]),
        ("[fares](#Café)", [Link("fares", "Café")]),
        ("<https://example.org/a--b>", [OutsideLink("https://example.org/a--b", "https://example.org/a--b")]),
        ("![a boat](boat.png)", [Picture("a boat", "boat.png")]),
        ("one\ntwo\\\nthree", ["one two", LineBreak(), "three"]),
    ],
)
def test_inline_markdown(markdown, text):
    assert parse_text(markdown) == tuple(text)


def test_blocks_nest():
    assert parse_blocks("3. Row\n   - hard\n\n> Ahoy\n\n[Note]: careful") == (
        ItemList([[Paragraph("Row"), ItemList([Paragraph("hard")])]], numbered=True, start=3),
        Callout(CalloutStyle.QUOTE, Paragraph("Ahoy")),
        Paragraph("[Note]: careful"),
    )


def test_a_table_keeps_its_alignment():
    assert parse_blocks("| a | b |\n|---|--:|\n| x \\| y | {2} |") == (
        Table(["a", "b"], [["x | y", Symbol("2")]], align=(None, Align.RIGHT)),
    )


@pytest.mark.parametrize(
    ("markdown", "message"),
    [("| a |\n|---|\n| 1 | lost |", "more cells"), ("> " * 60 + "deep", "too deeply")],
)
def test_what_markdown_would_discard_is_refused(markdown, message):
    with pytest.raises(RulewrightError, match=message):
        parse_blocks(markdown)


def test_card_wording_is_not_markdown():
    assert parse_symbols("{T}: a */* and a */*\nFlying") == (
        Symbol("T"),
        ": a */* and a */*",
        LineBreak(),
        "Flying",
    )
