"""What to say about the text under the cursor, in Markdown."""

from __future__ import annotations

import re
from fractions import Fraction

from rulewright.authoring.new_entries import fields_to_write, how_to_write
from rulewright.authoring.versions import NO_VALUE
from rulewright.authoring.worded_lines import worded_lines
from rulewright.book.layout.edition import printable_line
from rulewright.book.render.markdown import as_markdown, as_prose
from rulewright.checker.literals import dice_in
from rulewright.editor.meanings import Cursor, meaning_at
from rulewright.editor.projects import Project
from rulewright.editor.symbols import Symbol
from rulewright.model.dice import Dice, Number
from rulewright.model.kinds import Field
from rulewright.model.tables import KeyRange, Table
from rulewright.model.types import describe
from rulewright.model.values import Entry, as_text
from rulewright.runtime.numbers import weights
from rulewright.support.english import listed, spaced
from rulewright.support.problems import Place
from rulewright.syntax import declarations as d
from rulewright.syntax.dice import NOTATION
from rulewright.syntax.expressions import Node

_DICE = rf"\b{NOTATION}(?: *[+-] *(?:{NOTATION}|\d+))*(?!\w)"
_MEANINGS_SHOWN = 4
_LINES_SHOWN = 12
_TOTALS_SHOWN = 24
# Beyond this many totals, exact odds would keep the editor waiting.
_TOTALS_COUNTED = 1000


def hover(cursor: Cursor) -> tuple[Place, str] | None:
    if (found := cursor.touching(_DICE)) and (dice := dice_in(found[0])):
        return cursor.place(*found.span()), _dice(dice)
    if meaning := meaning_at(cursor):
        texts = [about(cursor.project, symbol) for symbol in meaning.symbols[:_MEANINGS_SHOWN]]
        return meaning.place, "\n\n---\n\n".join(texts)
    for line in worded_lines(cursor.project.program) if cursor.field else ():
        if line.place[:2] == (cursor.file, cursor.number):
            verdict = (
                "**Automated.** The program carries this line out."
                if line.automated
                else "**A reminder.** No pattern reads this line, so it is shown to the people at the table."
            )
            return line.place, "\n\n".join([verdict, *line.verdict.notes()])
    return None


def about(project: Project, symbol: Symbol) -> str:
    thing, version = symbol.thing, project.version
    node = _node(project, symbol)
    members = [part for name in ("prose", "members", "steps") for part in getattr(node, name, ())]
    word = spaced(thing.kind_.public.name) if symbol.sort == "entry" else symbol.sort
    if isinstance(thing, Field) and thing.owner:
        word = f"field of {spaced(thing.owner.name)}"
    elif getattr(node, "manner", "") == "setting":
        word = "setting"
    parts = [
        f"**{as_markdown(symbol.name)}** ({word})",
        as_prose(version.prose(members, thing if isinstance(thing, Entry) else None)),
    ]
    if isinstance(thing, Table):
        parts.append(_table(thing))
    elif symbol.sort == "kind":
        parts.append(
            "\n".join(f"- `{each.name}`: {as_markdown(how_to_write(each))}" for each in fields_to_write(thing))
        )
    elif isinstance(node, d.Entry):
        lines = [line.text for each in node.members if (line := version.line(each)) and not line.is_prose]
        parts.append(_code(lines))
    elif line := version.line(node or Node(symbol.place)):
        parts.append(_code([line.text]))
    if isinstance(thing, Field):
        parts.append(_field(project, thing))
    return "\n\n".join(filter(None, parts))


def _node(project: Project, symbol: Symbol) -> Node | None:
    """Its declaration, with every pack's changes."""
    if symbol.sort in ("entry", "kind", "verb", "event"):
        return next((node for node in project.rules.contents if node.place == symbol.place), None)
    return getattr(symbol.thing, "node", None)


def _code(lines: list[str]) -> str:
    shown = [*lines[:_LINES_SHOWN], *(["…"] if len(lines) > _LINES_SHOWN else [])]
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", " ".join(shown))))
    return "\n".join([f"{fence}rulewright", *map(printable_line, shown), fence]) if lines else ""


def _field(project: Project, field: Field) -> str:
    if field.owner is None and not field.parameters:
        value = project.version.value(field.formula)
        if value is not None:
            return _dice(value) if isinstance(value, Dice) else as_markdown(f"It is {as_text(value)}.")
    try:
        return as_markdown(f"It gives {describe(field.type)}." if field.formula else f"Write {how_to_write(field)}.")
    except NO_VALUE:
        return ""


def odds_of(dice: Dice) -> dict[Number, Fraction]:
    """Each total's chance, or nothing if there are too many to count."""
    if sum(term.highest for term in dice.terms) > _TOTALS_COUNTED or any(term.effort > 10**6 for term in dice.terms):
        return {}
    return {total: Fraction(ways, dice.out_of) for total, ways in sorted(weights(dice).items())}


def _chance(chance: Fraction) -> str:
    return f"{float(chance):.1%}" + (f" ({chance})" if chance.denominator <= _TOTALS_COUNTED * 10 else "")


def _grid(rows: list[list[str]]) -> str:
    head, *body = ([as_markdown(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def _dice(dice: Dice) -> str:
    odds = odds_of(dice)
    most = "up" if any(term.manner == "!" for term in dice.terms) else f"to {as_text(dice.highest)}"
    text = f"**{dice}**: from {as_text(dice.lowest)} {most}"
    if not any(term.manner for term in dice.terms):
        text += f", and {as_text(Fraction(dice.lowest + dice.highest, 2))} on average."
    else:
        text += f", and about {float(sum(total * p for total, p in odds.items())):.1f} on average." if odds else "."
    if len(set(odds.values())) == 1:
        return f"{text} Each total has a chance of {_chance(Fraction(1, len(odds)))}."
    rows = [[as_text(total), _chance(chance)] for total, chance in odds.items()]
    return f"{text}\n\n{_grid([['total', 'chance'], *rows])}" if 0 < len(rows) <= _TOTALS_SHOWN else text


def _table(table: Table) -> str:
    if not table.node.rows:
        return ""
    shape, (headings, *rows) = table.shape, table.node.rows
    odds = odds_of(shape.dice) if shape.dice and not shape.broken else {}
    grid = [[*(["chance"] if odds else []), *(cell.text for cell in headings.cells)]]
    spans = {line.place[:2]: line.key for line in shape.lines if isinstance(line.key, KeyRange)}
    for row in rows[: 2 * _TOTALS_SHOWN]:
        span = spans.get(row.place[:2])
        chance = sum((p for total, p in odds.items() if span and span.covers(total)), Fraction())
        grid.append([*([_chance(chance)] if odds else []), *(cell.text for cell in row.cells)])
    notes = [f"It has {len(rows)} rows in all."] if len(grid) <= len(rows) else []
    if odds and (targets := {target.name for line in shape.lines for target in line.redirects}):
        notes.append(f"These are the chances of one throw, before any further roll on {listed(sorted(targets), 'or')}.")
    return "\n\n".join([_grid(grid), *map(as_markdown, notes)])
