"""A simulation's report as a document for the book's renderers."""

from collections.abc import Iterator

from rulewright.book.document import Block, Chart, ChartRow, CodeBlock, Document, Heading, Layout, Paragraph
from rulewright.book.tree import rewrite
from rulewright.simulation.reports import Bar, Printable, Section
from rulewright.support.printable import printable


def report_document(report: Printable) -> Document:
    sections = (block for section in report.sections for block in _blocks(section))
    document = Document(report.title, [*map(Paragraph, report.opening), *sections], Layout.REPORT, "Balance report")
    return rewrite(document, lambda node: printable(node) if type(node) is str else node)


def _blocks(section: Section) -> Iterator[Block]:
    yield Heading(2, section.title)
    yield from map(Paragraph, section.lines)
    if section.bars:
        has_intervals = any(bar.interval for bar in section.bars)
        yield Chart(["Value", "Interval" if has_intervals else "", "Count"], map(_row, section.bars))
    yield from map(Paragraph, section.notes)
    if section.code:
        yield CodeBlock(section.code.split("\n"))


def _row(bar: Bar) -> ChartRow:
    interval = None if bar.low is None or bar.high is None else (bar.low, bar.high)
    return ChartRow(bar.label, [bar.value, bar.interval, bar.n], (bar.start, bar.end), interval)
