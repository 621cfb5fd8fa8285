"""Whatever the format, an author's text is printed, and is never taken for markup or code."""

import io
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from pages import Page
from rulewright.book import document as m
from rulewright.book.render.formats import Format, render

MARKUP = [*"\\\"'`*_#$@<>[](){}|~&=+-!/.:; \n", "1.", "word", "//", "/*", "{{", "{%", "&amp;", "---"]
MARKUP += ["#panic()", '");panic("', "<script>", "</style>", "](javascript:x)", "\\u{41}", "    "]
HOSTILE = st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join)


def everything(say):
    """A book and card sheets, with `say()` in each place that prints text."""
    inlines = [say(), m.Emphasis(say()), m.Strong(say()), m.Code(say()), m.LineBreak(), m.Symbol("W/U")]
    inlines += [m.Link(say(), '"><x'), m.OutsideLink(say(), 'https://example.org/")<x>')]
    boxes = ["A" + say(), "B" + say()]
    fields = [m.Figures([m.Field(say(), say())]), m.FieldGrid([m.Field(say(), say())])]
    blocks = [
        m.Heading(1, say(), '"><x', terms=[say()]),
        m.Paragraph(inlines),
        m.Paragraph(say()),
        m.Heading(2, say()),
        m.ItemList([[m.Paragraph(say()), m.ItemList([m.Paragraph(say())])]], numbered=True),
        m.Table([say()], [[say(), say()]], say(), say()),
        m.StatBlock(say(), say(), say(), [m.Field(say(), say())], m.Paragraph(say())),
        *(m.Callout(style, m.Paragraph(say()), say()) for style in m.CalloutStyle),
        m.Divider(),
        m.NameList([say(), say()], say()),
        m.GridDiagram(1, 2, [m.GridCell(1, 1, say(), say())], [m.GridBorder((1, 1), (1, 2))], say(), say()),
        m.Map(boxes, [m.Arrow(*boxes, say()), m.Arrow(*boxes[::-1], say())], say(), say()),
        m.Chart([say(), say()], [m.ChartRow(say(), [say(), say()], (0, 0.5), (0.25, 0.75))]),
        m.CodeBlock([say(), "", say()]),
        m.Form([*fields, m.BlankLines(1)], say()),
    ]
    card = m.Card(say(), say(), say(), m.Paragraph(say()), say(), say(), m.CardBorder("red", "L" + say()))
    return (
        m.Document(say(), blocks, subtitle=say(), version=say(), byline=say(), credits=m.Paragraph(say())),
        m.Document("Deck", layout=m.Layout.CARDS, cards=[card]),
    )


def as_page(document, format):
    source = render(document, format).content.decode()
    return Page.of_markdown(source) if format == Format.MARKDOWN else Page(source)


def printed(document, format):
    """With no spaces, since formats differ in where they break lines."""
    if format == Format.PDF:
        text = "".join(page.extract_text() for page in PdfReader(io.BytesIO(render(document).content)).pages)
    else:
        text = as_page(document, format).text
    return re.sub(r"[\s\u200b]", "", text)


@pytest.mark.parametrize("format", Format)
def test_every_field_is_printed(format):
    said = []

    def say():
        said.append(f"q{len(said)}z")
        return said[-1]

    text = "".join(printed(document, format) for document in everything(say)).lower()
    assert [word for word in said if word not in text] == []


@pytest.mark.parametrize("format", [Format.HTML, Format.MARKDOWN])
@given(text=HOSTILE.filter(str.strip))
@settings(max_examples=40, deadline=None, database=None, derandomize=True)
def test_text_never_becomes_markup(format, text):
    for hostile, tame in zip(everything(lambda: text), everything(lambda: "word"), strict=True):
        assert as_page(hostile, format).tags == as_page(tame, format).tags
        assert "".join(text.split()) in printed(hostile, format)


@given(HOSTILE)
@example('\\");panic("ran");("')
@settings(max_examples=8, deadline=None, database=None, derandomize=True)
def test_text_never_becomes_typst_code(text):
    for document in everything(lambda: text):
        assert "".join(text.split()) in printed(document, Format.PDF)


@given(st.text(st.characters(exclude_categories=()), max_size=12))
@example("\0\ud800\r\u2028")
@example("")
@settings(max_examples=4, deadline=None, database=None, derandomize=True)
def test_any_characters_at_all_can_be_rendered(text):
    for document in everything(lambda: text):
        assert all(render(document, format).content for format in Format)


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("layout", [layout for layout in m.Layout if layout != m.Layout.CARDS])
def test_empty_things_can_be_rendered(format, layout):
    blocks = [m.Table([], []), m.ItemList([]), m.ItemList([[]]), m.NameList([]), m.Map([]), m.Paragraph([])]
    blocks += [m.Form([m.Figures([]), m.FieldGrid([])]), m.Callout(m.CalloutStyle.QUOTE, []), m.PageBreak()]
    blocks += [m.Chart([], []), m.CodeBlock([])]
    for content in ([], blocks):
        assert "24" in printed(m.Document("24", content, layout), format)


@pytest.mark.parametrize("format", Format)
def test_links_that_cannot_be_followed_are_text_and_are_reported(format):
    links = m.Paragraph([m.Link("tolls", "nowhere", show_page=True), m.OutsideLink("run", "javascript:go")])
    document = m.Document("Ferries", [links], m.Layout.SUPPLEMENT)
    rendered = render(document, format)
    assert ["nowhere" in rendered.warnings[0], "javascript:go" in rendered.warnings[1]] == [True, True]
    assert "tollsrun(javascript:go)" in printed(document, format)
    if format == Format.PDF:
        assert b"/URI" not in rendered.content
    else:
        assert "a" not in as_page(document, format).tags


@pytest.mark.parametrize("format", [Format.HTML, Format.MARKDOWN])
def test_every_link_inside_the_file_has_one_target(format):
    page = as_page(everything(lambda: "Index")[0], format)
    ids = [value for name, value in page.attributes if name == "id"]
    targets = {value[1:] for name, value in page.attributes if name == "href" and value.startswith("#")}
    assert len(ids) == len(set(ids))
    assert targets
    assert targets <= set(ids)


def test_a_bar_and_its_interval_are_drawn_where_they_say():
    chart = m.Chart(["Tons"], [m.ChartRow("Wool", ["3"], (0.5, 0.75), (0.625, 0.875))])
    html = render(m.Document("Ferries", chart, m.Layout.REPORT), "html").content.decode()
    assert '<rect x="50.0%" width="25.0%"' in html and '<line x1="62.5%" x2="87.5%"' in html


def test_the_web_page_loads_nothing():
    html = render(everything(lambda: "word")[0], "html").content.decode()
    assert not re.search(r"<script|<link|<img|\bsrc=|url\(|@import", html)
