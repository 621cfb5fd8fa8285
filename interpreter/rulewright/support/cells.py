"""What spreadsheets do to the cells of a CSV file."""

import re

# The one least likely to stand inside a cell comes first.
SEPARATORS = "\t;,|"
_GUARD = re.compile(r"""^'(?=[=+\-@\d])|^="(.*)"$""")


def plain_cell(cell: str) -> str:
    """On one line, and without the ' or ="..." that keeps a spreadsheet from making 1-2 a date."""
    return _GUARD.sub(r"\1", " ".join(cell.split()))
