"""A plain-text digest of a ruleset, with nothing in it that depends on where or how it is laid out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rulewright.book.compose import effects, procedures, tables
from rulewright.book.compose.composer import Composer
from rulewright.book.compose.entries import voice_of
from rulewright.book.compose.inflection import how_often
from rulewright.book.compose.nouns import IT
from rulewright.book.compose.outline import declarations, entries_among
from rulewright.book.compose.phrasing import Voice
from rulewright.book.compose.sentences import flattened
from rulewright.book.document import ItemList, Paragraph, plain
from rulewright.book.notation import action_head, binders, notation, signature, type_of
from rulewright.book.prose import parse_text
from rulewright.book.tree import walk
from rulewright.checker.flow import edges
from rulewright.compiler.program import Program
from rulewright.model.kinds import Field
from rulewright.model.ruleset import Phase
from rulewright.model.tables import KeyRange, Table
from rulewright.model.values import Entry
from rulewright.packs.merging import key_of
from rulewright.packs.sources import BUILT_IN
from rulewright.support.english import counted, plural, spaced
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


def _plain(markdown: str) -> str:
    return plain(parse_text(markdown))


def _effects(voice: Voice, members: Iterable[e.Node]) -> list[str]:
    lines = []
    for member in members:
        if isinstance(member, d.Rule):
            name = member.name or notation(member.message)
            ranges = "".join(f" for each {each}" for each in binders(member.binders))
            condition = notation(member.condition) if member.condition else ""
            lines.append(f"{'advice' if member.advice else 'rule'} {name}{ranges}: {condition}")
        elif (told := effects.effect(voice, member))[1]:
            lines.append(_plain(f"{told[0]}{': ' * bool(told[0])}{flattened(told[1])}"))
    return lines


def _steps(lines: list[s.Step]) -> str:
    return counted(sum(isinstance(x, s.Step) and not isinstance(x, s.Prose) for x in e.walk(lines)), "step")


def _formula(node: d.Formula) -> str:
    name = signature(node)
    return f"{name} = {notation(node.value)}" if node.value else f"{name}: {_steps(node.steps)}"


def _field(field: Field) -> str:
    if isinstance(field.node, d.Formula):
        return _formula(field.node)
    default = getattr(field.node, "default", None)
    words = f"{field.name}: {type_of(field)}"
    return words + (f" = {notation(default)}" if default else "")


def _kind(composer: Composer, node: d.Kind | d.Has) -> dict[str, Any]:
    kind = composer.rules.kinds[node.name if isinstance(node, d.Kind) else node.kind]
    voice = Voice(composer).naming("this", IT)
    # A formula may replace an inherited one, whose field it shares.
    lines = [
        _formula(each) if isinstance(each, d.Formula) else _field(field)
        for each in node.members
        if isinstance(each, d.Slot | d.Formula) and (field := kind.field(each.name))
    ]
    lines += [f"one of: {line.text}" for each in node.members if isinstance(each, d.Field) for line in each.lines]
    name = f"{kind.name} (added to)"
    if isinstance(node, d.Kind):
        name = ", ".join([kind.name + (f" extends {node.parent.text}" if node.parent else ""), *sorted(kind.notes)])
    return {"name": name, "lines": lines + _effects(voice, node.members)}


def _entry(composer: Composer, entry: Entry) -> dict[str, Any]:
    voice, members = voice_of(composer, entry), composer.nodes[entry].members
    labels = dict.fromkeys(each.label for each in members if isinstance(each, d.Field))
    fields = [field for label in labels if (field := entry.kind_.field(label)) and not field.parameters]
    lines = [f"{field.name}: {_plain(composer.value(composer.formula(entry, field.name)))}" for field in fields]
    lines += [_formula(each) for each in members if isinstance(each, d.Formula)]
    return {"name": f"{entry.kind_.public.name} {entry.name}", "lines": lines + _effects(voice, members)}


def _table(composer: Composer, table: Table) -> dict[str, Any]:
    shape, lines = table.shape, []
    for line in shape.lines:
        key = tables.key_text(shape, line.key) if isinstance(line.key, KeyRange) else composer.value(line.key)
        cells = [
            f"{name} {words}"
            for name, cell in line.cells.items()
            if cell and (words := tables.cell_text(composer, cell))
        ]
        cells += [tables.redirect_text(composer, table, line)] if line.redirects else []
        lines.append(_plain(f"{key}: {'; '.join(cells) or 'nothing'}"))
    options = [f"{each.label}: {each.lines[0].text}" for each in table.node.members if isinstance(each, d.Field)]
    return {"name": f"{table.name} ({shape.headings[0]})", "lines": options + lines}


def _phase(composer: Composer, phase: Phase) -> dict[str, Any]:
    ways = edges(composer.program.context, phase)

    def leading(cause: str) -> str:
        words = [
            "end the game" if way.manner == "end" else f"{way.manner} {way.target.name if way.target else ''}"
            for way in ways
            if way.cause == cause
        ]
        return "".join(f"; {each.strip()}" for each in words)

    lines = [_steps(phase.node.steps) + leading("")]
    for node in (each for each in phase.node.members if isinstance(each, d.Action)):
        words = f"action {action_head(node)}"
        words += f", {how_often(node.limit.times)} per {node.limit.period.text}" if node.limit else ""
        lines.append(f"{words}: {_steps(node.steps)}{leading(node.name)}")
        lines += [f"  only if {notation(x.condition)}" for x in node.steps if isinstance(x, s.OnlyIf)]
        lines += [f"  cost: {part.text}" for x in node.steps if isinstance(x, s.Cost) for part in x.parts]
    return {"name": phase.name, "lines": lines}


def _procedure(composer: Composer, node: d.Priority | d.Strategy) -> dict[str, Any]:
    if isinstance(node, d.Priority):
        block = procedures.priority(composer, composer.rules.defined_by[node])
    else:
        block = procedures.strategy(composer, node)
    items = [each for each in block.body if isinstance(each, ItemList)][-1]
    lines = [plain(each.text) for each in walk(items) if isinstance(each, Paragraph)]
    return {"name": node.name, "lines": [f"{number}. {line}" for number, line in enumerate(lines, 1)]}


def digest(program: Program, full: bool = False) -> dict[str, Any]:
    """What the ruleset and the packs beside it declare or change; with `full`, what its bases do too."""
    composer, rules = Composer(program), program.rules
    packs = [pack for pack in rules.packs if pack in (rules.main, *rules.extras) or (full and pack.name != BUILT_IN)]
    written = [node for pack in packs for node in declarations(composer, pack, backstage=True)]
    nodes = list(dict.fromkeys(_changed(composer, node) if isinstance(node, d.Change) else node for node in written))
    voice, entries = Voice(composer), entries_among(composer, nodes)
    formulas = [node for node in nodes if isinstance(node, d.Formula)]
    settings = dict.fromkeys([*(node.name for node in formulas if node.manner == "setting"), *rules.settings])

    def named(lines: Iterable[str]) -> list[dict[str, Any]]:
        return [{"name": line, "lines": []} for line in lines]

    sections = {
        "settings": named(f"{name} = {_plain(composer.value(composer.setting(name)))}" for name in settings),
        "formulas": named(_formula(node) for node in formulas if node.manner != "setting"),
        "kinds": [_kind(composer, node) for node in nodes if isinstance(node, d.Kind | d.Has)],
        "entries": [_entry(composer, entry) for entry in entries],
        "tables": [_table(composer, rules.defined_by[node]) for node in nodes if isinstance(node, d.Table)],
        "standing rules": named(_effects(voice, nodes)),
        "verbs": named(node.phrase.text for node in nodes if isinstance(node, d.Verb)),
        "events": named(node.phrase.text for node in nodes if isinstance(node, d.Event)),
        "patterns": named(
            f"{node.kind.text}: {node.templates[0].text}" for node in nodes if isinstance(node, d.Pattern)
        ),
        "priorities": [_procedure(composer, node) for node in nodes if isinstance(node, d.Priority)],
        "phases": [_phase(composer, rules.defined_by[node]) for node in nodes if isinstance(node, d.Phase)],
        "strategies": [_procedure(composer, node) for node in nodes if isinstance(node, d.Strategy)],
        "removed": named(f"{node.word.text} {node.name.text}" for node in nodes if isinstance(node, d.Remove)),
        "examples": named(node.title for node in nodes if isinstance(node, d.Example)),
    }
    return {
        "title": rules.main.title,
        "version": rules.main.header.get("version", ""),
        "extends": [base.title for base in rules.main.bases[1:]],
        "packs": [pack.title for pack in rules.extras],
        "players": list(rules.players),
        "start": rules.start.name if rules.start else "",
        "entry_counts": dict(Counter(plural(spaced(entry.kind_.public.name)) for entry in entries)),
        "sections": {name: items for name, items in sections.items() if items},
    }


def _changed(composer: Composer, node: d.Change) -> e.Node:
    """The declaration with the change merged in. A changed action or rule stands for itself."""
    key = key_of(node.declaration)
    if key in composer.by_key:
        return composer.by_key[key]
    return node.declaration if isinstance(node.declaration, d.Action | d.Rule) else node


def summary(program: Program, full: bool = False) -> str:
    environment = Environment(
        loader=PackageLoader("rulewright.book"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("summary.txt.jinja").render(digest(program, full))
