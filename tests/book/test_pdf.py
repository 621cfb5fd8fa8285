import io
import re

import pytest
from pypdf import PdfReader

from rulewright.book.document import (
    Arrow,
    BlankLines,
    Callout,
    CalloutStyle,
    Card,
    Chart,
    ChartRow,
    CodeBlock,
    Document,
    Form,
    GridDiagram,
    Heading,
    ItemList,
    Layout,
    Link,
    Map,
    NameList,
    PageBreak,
    Paragraph,
    StatBlock,
    Table,
)
from rulewright.book.render.formats import render
from rulewright.book.render.typesetter import open_typesetter
from rulewright.support.errors import RulewrightError

FILLER = Paragraph("The ferry leaves when it is full, and nobody may board once the rope is cast off. " * 3)
MILLIMETRE = 72 / 25.4


def read(document, paper="a4"):
    rendered = render(document, "pdf", paper)
    assert rendered.warnings == ()
    return PdfReader(io.BytesIO(rendered.content))


def texts(reader):
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def supplement(*blocks):
    return Document("Ferries", blocks, Layout.SUPPLEMENT)


def positions(page):
    """Each run of text, with how far it is from the left and from the foot of the page."""
    found = []

    def visit(text, matrix, text_matrix, *_):
        x = text_matrix[4] * matrix[0] + text_matrix[5] * matrix[2] + matrix[4]
        y = text_matrix[4] * matrix[1] + text_matrix[5] * matrix[3] + matrix[5]
        if text.strip():
            found.append((text.strip(), x, y))

    page.extract_text(visitor_text=visit)
    return found


def test_a_long_chart_and_long_code_keep_every_line_inside_the_margins():
    chart = Chart(["Tons"], [ChartRow(f"crate{n:03}", [str(n)], (0, n / 120)) for n in range(120)])
    code = CodeBlock([line for n in range(120) for line in (f"  load{n:03}", "")])
    reader = read(Document("Ferries", [chart, code], Layout.REPORT))
    for word in ("crate", "load"):
        assert re.findall(rf"{word}(\d+)", " ".join(texts(reader))) == [f"{n:03}" for n in range(120)]
        assert min(y for page in reader.pages for text, _, y in positions(page) if word in text) > 54
    assert [text.count("Tons") for text in texts(reader) if "crate" in text] == [1, 1, 1]


@pytest.mark.parametrize("wide", [False, True])
def test_a_long_table_keeps_every_row_and_repeats_its_header_only_at_breaks(wide):
    weights = ["hundredweight"] * 4 if wide else []
    table = Table(["Roll", "Cargo"], [[str(n), f"crate{n:03}", *weights] for n in range(100)])
    reader = read(supplement(table))
    assert re.findall(r"crate(\d+)", " ".join(texts(reader))) == [f"{n:03}" for n in range(100)]
    assert len(reader.pages) > 1
    for page in reader.pages:
        runs = positions(page)
        columns = {x > 297 and not wide for text, x, _ in runs if "crate" in text}
        assert sum("Cargo" in text for text, _, _ in runs) == len(columns)
        assert min(y for text, _, y in runs if "crate" in text) > 58


@pytest.mark.parametrize(("paper", "size"), [("a4", (595.28, 841.89)), ("letter", (612, 792))])
def test_contents_that_span_pages_give_the_right_numbers(paper, size):
    titles = [f"Port{n:03}" for n in range(120)]
    blocks = [block for n, title in enumerate(titles) for block in (Heading(2 if n % 4 else 1, title), FILLER)]
    reader = read(Document("Ferries", blocks), paper)
    pages = texts(reader)

    listed, printed = {}, {}
    for number, text in enumerate(pages, 1):
        for title, page in re.findall(r"(Port\d{3})[ .]*(\d+)\b(?! The)", text.split("The ferry")[0]):
            listed.setdefault(title, (int(page), number))
        printed |= dict.fromkeys(re.findall(r"(Port\d{3}) ?The ferry", text), number)
    assert list(printed) == titles
    assert {title: page for title, (page, _) in listed.items()} == printed
    assert len({on for _, on in listed.values()}) > 1
    for page, text in zip(reader.pages, pages, strict=True):
        assert (page.mediabox.width, page.mediabox.height) == pytest.approx(size, abs=0.01)
        assert "Port" in text or page.page_number == 0


@pytest.fixture(scope="module")
def small_book():
    blocks = [
        Heading(1, "Boats", terms=["boats"]),
        Paragraph(["See ", Link("the fares", "fares", show_page=True)]),
        StatBlock("Skiff", terms=["Zephyr", "Éclair"]),
        PageBreak(),
        PageBreak(),
        Heading(1, "Money"),
        Heading(2, "Fares", "fares", terms=["Boats", "Fares"]),
        Table(["a"], [["b"]], terms=["Fares"]),
    ]
    return Document("Ferries", blocks, authors=["A. Rower"], credits=[Paragraph("Thanks.")])


def test_bookmarks_and_metadata(small_book):
    reader = read(small_book)

    def outline(items):
        return [outline(item) if isinstance(item, list) else item.title for item in items]

    assert outline(reader.outline) == ["Contents", "Boats", ["Skiff"], "Money", ["Fares"], "Index", "Credits"]
    assert reader.get_destination_page_number(reader.outline[3]) == 2
    assert (reader.metadata.title, reader.metadata.author) == ("Ferries", "A. Rower")


def test_the_index_is_alphabetical_and_names_each_page_once(small_book):
    _, first, last = texts(read(small_book))
    assert "the fares (p. 3)" in first
    assert re.search(r"B ?boats, 2, 3 ?E ?Éclair, 2 ?F ?Fares, 3 ?Z ?Zephyr, 2", last)


def test_output_is_reproducible(small_book):
    assert render(small_book).content == render(small_book).content
    assert read(small_book).metadata.creation_date is None


def test_short_chapters_share_pages():
    blocks = [block for n in range(12) for block in (Heading(1, f"Port {n}"), FILLER, FILLER)]
    assert len(read(supplement(*blocks)).pages) <= 4


def test_a_stat_block_stays_in_one_column():
    reader = read(supplement(*(StatBlock(f"Top{n}x", body=[FILLER, Paragraph(f"End{n}x")]) for n in range(25))))
    place = {text: (page.page_number, x > 297) for page in reader.pages for text, x, _ in positions(page)}
    assert all(place[f"Top{n}x"] == place[f"End{n}x"] for n in range(25))


WORDS = [f"w{n}x" for n in range(1200)]
PARAGRAPHS = [Paragraph(" ".join(WORDS[n : n + 30])) for n in range(0, 1200, 30)]


@pytest.mark.parametrize(
    "block",
    [
        Paragraph(" ".join(WORDS)),
        StatBlock("Galleon", body=PARAGRAPHS),
        Callout(CalloutStyle.EXAMPLE, ItemList(PARAGRAPHS, numbered=True)),
        Callout(CalloutStyle.RULING, Paragraph(" ".join(WORDS))),
        ItemList([PARAGRAPHS]),
        Table(["Log"], [[" ".join(WORDS)]]),
    ],
    ids=lambda block: type(block).__name__,
)
def test_what_is_too_long_for_a_column_flows_on(block):
    reader = read(supplement(Heading(1, "Long"), block, Heading(1, "After"), FILLER))
    runs = [run for page in reader.pages for run in positions(page) if re.search(r"w\d+x", run[0])]
    assert re.findall(r"w\d+x", " ".join(text for text, _, _ in runs)) == WORDS
    assert min(y for _, _, y in runs) > 58


def test_only_characters_that_no_font_has_are_reported():
    [warning] = render(supplement(Paragraph("Ωμέγα Жук → ≥ ⅍ e\u0301 \u200d \u0378"))).warnings
    assert "U+0378" in warning


def test_the_bundled_fonts_are_the_only_ones_for_ordinary_text():
    [page] = read(supplement(Paragraph("Séance — Æther × ½ → Ж"))).pages
    fonts = [font["/BaseFont"] for font in (each.get_object() for each in page["/Resources"]["/Font"].values())]
    assert fonts
    assert all("Libertinus" in font for font in fonts)


def test_typst_cannot_read_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "diary.txt").write_text("private", "utf-8")
    monkeypatch.chdir(tmp_path)
    for path in ("diary.txt", (tmp_path / "diary.txt").as_posix()):
        with pytest.raises(RulewrightError, match="not found"), open_typesetter() as typesetter:
            typesetter.pdf(f'#read("{path}")', [])


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_cards_are_nine_to_a_page_at_63_by_88_mm(paper):
    reader = read(Document("Deck", layout=Layout.CARDS, cards=[Card(f"Oar{n}") for n in range(10)]), paper)
    assert [text.count("Oar") for text in texts(reader)] == [9, 1]
    place = {text: (x / MILLIMETRE, y / MILLIMETRE) for text, x, y in positions(reader.pages[0])}
    for n in range(9):
        offset = (place[f"Oar{n}"][0] - place["Oar0"][0], place["Oar0"][1] - place[f"Oar{n}"][1])
        assert offset == pytest.approx((n % 3 * 63, n // 3 * 88), abs=0.01)


def test_card_text_shrinks_to_fit_and_warns_when_it_is_tiny():
    rendered = render(Document("Deck", layout=Layout.CARDS, cards=[Card("Saga", body=PARAGRAPHS[:12])]))
    [warning] = rendered.warnings
    assert '"Saga"' in warning
    [page] = PdfReader(io.BytesIO(rendered.content)).pages
    heights = [y for text, _, y in positions(page) if re.search(r"w\d+x", text)]
    assert 30 < (max(heights) - min(heights)) / MILLIMETRE < 53


def test_each_sheet_has_a_page_and_an_overlong_one_is_reported():
    def sheets(lines):
        blocks = [Heading(1, "Ann"), Form([BlankLines(lines)] * 3), Heading(1, "Bo"), Form([BlankLines(2)])]
        return Document("Crew", blocks, Layout.SHEETS)

    assert [re.findall("Ann|Bo", text) for text in texts(read(sheets(3)))] == [["Ann"], ["Bo"]]
    [warning] = render(sheets(18)).warnings
    assert '"Ann"' in warning


def test_a_mat_has_a_page_to_itself_and_takes_its_heading_along():
    mat = GridDiagram(3, 5, title="Harbour", full_page=True)
    pages = texts(read(supplement(FILLER, Heading(2, "Mats"), mat, FILLER)))
    assert [re.findall("Mats|Harbour", text) for text in pages] == [[], ["Mats", "Harbour"], []]


def test_a_map_too_large_to_read_is_reported():
    names = [f"Isle {n}" for n in range(40)]
    [warning] = render(supplement(Map(names, map(Arrow, names, names[1:]), "Voyage"))).warnings
    assert '"Voyage"' in warning


def test_tall_stat_blocks_fill_their_pages_and_a_list_says_whose_it_is():
    deck = NameList([f"{n} Oars of the Long Harbour at the End of the World" for n in range(16)], "Deck")
    blocks = [StatBlock(f"Crew{n}", body=[*[FILLER] * 3, deck]) for n in range(9)]
    pages = texts(read(supplement(*blocks)))
    # Each is between a half and two thirds of a column, so kept whole they would need nine columns.
    assert len(pages) <= 4
    assert re.findall(r"Crew(\d): Deck", " ".join(pages)) == list("012345678")
