import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.book.layout.pagination import Piece, paginate

SECTIONS = st.lists(
    st.tuples(st.booleans(), st.sampled_from([1, 2, 2, 2]), st.lists(st.integers(5, 580), min_size=1, max_size=6)),
    max_size=12,
)


@given(SECTIONS)
@settings(deadline=None, database=None, derandomize=True)
def test_pages_hold_everything_in_order_and_no_heading_is_stranded(sections):
    pieces = []
    for is_chapter, columns, heights in sections:
        span, room = (1, 180) if is_chapter else (columns, 0)
        pieces.append(Piece(len(pieces), 30, span, gap=15, keep_with_next=True, room=room))
        for height in heights:
            pieces.append(Piece(len(pieces), height, columns, gap=6))

    pages = paginate(pieces, 700, 10)

    placed = [piece.content for page in pages for band in page for column in band.columns for piece in column]
    assert placed == list(range(len(pieces)))
    for page in pages:
        assert sum(band.gap + band.height for band in page) <= 710.001
        for band in page:
            if len(band.columns) > 1 or band is page[-1]:
                assert not any(column[-1].keep_with_next for column in band.columns if column)


def test_the_last_columns_are_level():
    [[band]] = paginate([Piece(number, 20, 2) for number in range(10)], 700, 10)
    assert [len(column) for column in band.columns] == [5, 5]
    assert band.height == pytest.approx(100)
