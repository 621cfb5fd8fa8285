"""A simulation's report as a file."""

from __future__ import annotations

import json
from importlib import resources
from typing import Any

from rulewright.simulation.reports import Report
from rulewright.support.printable import printable

_NO_STAND_INS = "// No side has so much text that is not modelled as to need stand-ins."


def report_as(suffix: str, report: Report, warnings: list[str]) -> bytes:
    match suffix:
        case ".json":
            return (json.dumps(report.as_json(), indent=2) + "\n").encode()
        case ".csv":
            return report.as_csv().encode()
        case ".rules":
            return f"{report.stand_ins or _NO_STAND_INS}\n".encode()
        case ".pdf":
            return _pdf(_contents(report), warnings)
    from jinja2 import Environment, StrictUndefined

    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return jinja.from_string(_template("report.html.jinja")).render(_contents(report)).encode()


def _template(name: str) -> str:
    return resources.files("rulewright.simulation").joinpath("templates", name).read_text(encoding="utf-8")


def _contents(report: Report) -> dict[str, Any]:
    sections = [
        {
            "title": printable(each.title),
            "lines": [printable(line) for line in each.lines],
            "code": printable(each.code),
            "bars": [bar._replace(label=printable(bar.label))._asdict() for bar in each.bars],
        }
        for each in report.sections
    ]
    return {"title": printable(report.title), "opening": list(map(printable, report.opening)), "sections": sections}


def _pdf(contents: dict[str, Any], warnings: list[str]) -> bytes:
    from rulewright.book.render.typesetter import open_typesetter

    # All the text goes in as one string of JSON, so that none of it is read as markup.
    literal = json.dumps(json.dumps(contents))
    source = f"#let report = json(bytes({literal}))\n{_template('report.typ')}"
    with open_typesetter() as typesetter:
        if missing := typesetter.cover(json.dumps(contents, ensure_ascii=False)):
            warnings.append(f"No font here has {' '.join(missing)}. Install one that does, or write HTML.")
        return typesetter.pdf(source, warnings)
