"""Half-empty pages, stranded boxes and broken encounters, in every bundled book and in modules."""

import math
from itertools import pairwise
from pathlib import Path

import pytest

from rulewright.authoring.examples import narration_of
from rulewright.book.compose.composer import Composer
from rulewright.book.compose.reference import quick_reference
from rulewright.book.compose.rulebook import rulebook
from rulewright.book.document import Callout, CalloutStyle, Document, Heading, Layout, Paragraph, Table
from rulewright.book.layout import pagination
from rulewright.book.layout.edition import prepare
from rulewright.book.layout.geometry import Paper
from rulewright.book.render.pdf import typesetting
from rulewright.compiler.loading import Chosen
from support import sweep

pytestmark = pytest.mark.slow

VARIANTS = ("planeswalker", "arena", "planescrawler", "tower-defense", "rhodes-to-glory")
# A table of this many rows or fewer fits a column.
SHORT_TABLE = 20


def pieces_of(page):
    return [piece for band in page for column in band.columns for piece in column]


def block_of(piece):
    return piece.content.placed.block


def faults(document, paper=Paper.A4):
    with typesetting(prepare(document, []), paper, []) as job:
        leaves = set(map(id, job.edition.loose_leaves))
        pages, height = job.paginated(), job.geometry.height
    found, scenes = [], {}
    for number, (page, following) in enumerate(pairwise([*pages, None]), 1 + document.has_title_page):
        first, opener = pieces_of(page)[0], following and pieces_of(following)[0]
        is_last = not following or (id(block_of(opener)) in leaves and id(block_of(first)) not in leaves)
        # A module fills the rest of a page with lines for notes, so that an encounter can stay whole.
        has_notes = document.layout == Layout.MODULE and not is_last and opener.scene
        if pagination.page_height(page) < 0.55 * height and not (is_last or has_notes):
            found.append(f"page {number} is half empty")
        top = page[0].columns
        if len(top) == 2 and not top[1] and not first.starts_column and not math.isinf(first.room):
            found.append(f"page {number} opens with a lone box")
        for band in page:
            short, tall = min(map(pagination.column_height, band.columns)), band.height
            if tall - short > 0.4 * height and following and band.columns[1:]:
                found.append(f"page {number} has a half-empty column")
            for column in filter(None, band.columns):
                table = block_of(column[0])
                if isinstance(table, Table) and table.header and column[0].content.start:
                    found += [f"{table.title} is split on page {number}"] * (len(table.rows) <= SHORT_TABLE)
        if following and pieces_of(page)[-1].keeps_page:
            found.append(f"page {number} parts a list from its owner")
        for piece in pieces_of(page):
            scenes.setdefault(piece.scene, set()).add(number // 2)
    return found + [f"a scene is on the spreads {sorted(on)}" for scene, on in scenes.items() if scene and len(on) > 1]


def composer_of(rules):
    program = Chosen(str(rules), (), {}).load()
    return Composer(program, lambda example: narration_of(program, example))


@sweep(("name", "paper"), [(name, paper) for paper in Paper for name in VARIANTS], len(VARIANTS))
def test_a_bundled_book_has_none(name, paper):
    assert faults(rulebook(composer_of(name)), paper) == []
    assert faults(quick_reference(composer_of(name)), paper) == []


@pytest.mark.parametrize("paper", Paper)
def test_nor_has_marrowmere(shared, real_cards, paper):
    assert faults(rulebook(composer_of(shared / "cases/module/marrowmere.rules")), paper) == []


@pytest.mark.parametrize("name", ["mill", "cistern"])
def test_nor_has_a_module_of_our_own(name):
    assert faults(rulebook(composer_of(Path(__file__).parents[1] / "adventures" / f"{name}.rules"))) == []


def test_a_stranded_box_is_found_and_is_mended(monkeypatch):
    def chapter(boxes):
        box = Callout(CalloutStyle.RULING, Paragraph("A ruling of some length. " * 12))
        return Document("T", [Heading(1, "A"), *[box] * boxes, Heading(1, "B"), *[box] * 2], Layout.SUPPLEMENT)

    assert not any(faults(chapter(boxes)) for boxes in range(11, 16))
    monkeypatch.setattr(pagination._Pages, "_better_break", lambda self, run, columns, left: columns)
    assert ["page 2 opens with a lone box"] in [faults(chapter(boxes)) for boxes in range(11, 16)]
