"""A simulation's report as a file."""

from __future__ import annotations

import json

from rulewright.simulation.reports import Printable, Report

_NO_STAND_INS = "// No side has so much text that is not modelled as to need stand-ins."


def report_as(suffix: str, report: Printable, warnings: list[str]) -> bytes:
    match suffix:
        case ".json":
            return (json.dumps(report.as_json(), indent=2) + "\n").encode()
        case ".csv" if isinstance(report, Report):
            return report.as_csv().encode()
        case ".rules" if isinstance(report, Report):
            return f"{report.stand_ins or _NO_STAND_INS}\n".encode()
    # The other forms need not wait for the renderers to load.
    from rulewright.book.render.formats import Format, render
    from rulewright.simulation.report_document import report_document

    rendered = render(report_document(report), Format.PDF if suffix == ".pdf" else Format.HTML)
    warnings += rendered.warnings
    return rendered.content
