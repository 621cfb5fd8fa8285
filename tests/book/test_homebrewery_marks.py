"""Prose that was first written for The Homebrewery."""

from pypdf import PdfReader

from support import run, write

BREW = r"""
> Alpha stands first.
> \page
> Bravo opens a page.
>
> \column
>
> Charlie opens a column.<br>Delta is under it.
>
> <div class='wide'>
"""


def test_breaks_break_and_other_markup_is_a_warning(tmp_path):
    result = run("book", write(tmp_path / "brew.rules", BREW), "-o", tmp_path / "brew.pdf")
    assert "<div class='wide'> is printed as it stands" in result.stderr and "<br>" not in result.stderr
    at = {}
    for number, page in enumerate(PdfReader(tmp_path / "brew.pdf").pages):
        page.extract_text(
            visitor_text=lambda text, cm, tm, *_, number=number: at.update(
                {text.strip().partition(" ")[0]: (number, cm[4] + tm[4], cm[5] + tm[5])}
            )
        )
        assert not any(mark in page.extract_text() for mark in (r"\page", r"\column", "<br>"))
    assert (at["Alpha"][0], at["Bravo"][0], at["Charlie"][0]) == (0, 1, 1)
    assert at["Charlie"][1] > at["Bravo"][1] + 150 and at["Delta"][1] == at["Charlie"][1]


def test_a_broken_rule_is_a_warning(tmp_path):
    text = 'kind hero:\n  level = 1\n  rule "The level is at most 10": level <= 10\n\nhero Ada:\n  level: 11\n'
    result = run("book", write(tmp_path / "h.rules", text), "-o", tmp_path / "h.md")
    assert result.exit_code == 0 and "h.rules:5: " in result.stderr and "at most 10" in result.stderr
