from pathlib import Path

import pytest

from rulewright.book import document as model
from rulewright.book.render.formats import Format, format_of, render
from rulewright.support.errors import RulewrightError


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        (lambda: model.Heading(4, "Deep"), "Use 1, 2 or 3"),
        (lambda: model.Symbol("green"), "not a mana symbol"),
        (lambda: model.GridDiagram(0, 3), "1 to 100 rows"),
        (lambda: model.GridDiagram(2, 2, [model.GridCell(3, 1)]), "from 1"),
        (lambda: model.GridDiagram(2, 2, [model.GridCell(1, 1)] * 2), "twice"),
        (lambda: model.GridDiagram(2, 2, borders=[model.GridBorder((1, 1), (2, 2))]), "share a side"),
        (lambda: model.Map(["Quay"], [model.Arrow("Quay", "Isle")]), "Add that box"),
        (lambda: model.Map(["Quay", "Quay"]), "Rename one"),
        (lambda: model.CardBorder("red;x", "Bold"), "not a colour"),
        (lambda: model.CardBorder("red", " "), "needs a label"),
        (lambda: model.Document("T", layout=model.Layout.CARDS), "no cards"),
        (lambda: model.Document("T", cards=[model.Card("Oar")]), "card sheets"),
        (lambda: render(model.Document("T"), "docx"), "pdf, html, markdown"),
        (lambda: render(model.Document("T"), "pdf", "a3"), "a4, letter"),
        (lambda: format_of(Path("book.docx")), "End it in"),
    ],
)
def test_mistakes_say_what_to_do(mistake, remedy):
    with pytest.raises(RulewrightError, match=remedy):
        mistake()


def test_the_extension_picks_the_format():
    assert [format_of(Path(name)) for name in ("a.PDF", "a.html", "a.md")] == list(Format)
