"""An edition as one web page that loads nothing from outside and runs no script."""

from functools import cache

from jinja2 import Environment

from rulewright.book.layout.edition import Edition
from rulewright.book.layout.geometry import Paper
from rulewright.book.render.templating import template_environment


def render_html(edition: Edition, paper: Paper) -> bytes:
    template = _environment().get_template("page.html.jinja")
    return template.render(edition=edition, document=edition.document, paper=paper).encode()


@cache
def _environment() -> Environment:
    return template_environment(lambda value: round(value, 2) if isinstance(value, float) else value)
