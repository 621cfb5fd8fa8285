"""The Jinja environment that every format starts from."""

from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from rulewright.book.document import plain
from rulewright.book.layout.drawings import draw, ornament
from rulewright.book.layout.widths import padded, table_columns
from rulewright.support.templates import CompiledTemplates

# Pale enough for black letters, and for a printer with no colour.
_SYMBOL_TINTS = {"W": "#fbf3cf", "U": "#c3def2", "B": "#c4bcc2", "R": "#f6c0ab", "G": "#bfdfbd"}
_PLAIN_TINT = "#e6e2dc"


def template_environment(escape: Callable[[object], object] | None = None) -> Environment:
    """Every value that a template prints goes through `escape`, or else is escaped for HTML."""
    environment = Environment(
        loader=PackageLoader("rulewright.book"),
        autoescape=True,
        finalize=escape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=CompiledTemplates(Path(__file__).parent.glob("*.py")),
    )
    environment.filters.update(
        kind=lambda node: type(node).__name__,
        plain=plain,
        padded=padded,
        drawn=draw,
        table_columns=table_columns,
        tints=_tints,
    )
    environment.globals["ornament"] = ornament
    return environment


def _tints(code: str) -> tuple[str, str]:
    """For the two halves of a symbol."""
    tints = [_SYMBOL_TINTS.get(part, _PLAIN_TINT) for part in code.removesuffix("/P").split("/")]
    return tints[0], tints[-1]
