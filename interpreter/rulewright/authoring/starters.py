"""What a new pack starts from: an example that its ruleset offers, or a copy of one of its entries."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.authoring import new_texts
from rulewright.authoring.edits import is_a_scene, renamed, ways_of
from rulewright.authoring.entry_writing import as_title
from rulewright.authoring.manuscript import manuscript_of
from rulewright.authoring.versions import Version
from rulewright.compiler.program import Program
from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Ruleset
from rulewright.model.types import TRUTH
from rulewright.model.values import Entry
from rulewright.support.english import capitalised, fold, spaced, with_article
from rulewright.support.errors import RulewrightError
from rulewright.syntax import declarations as d
from rulewright.syntax.layout import Line

_CAPTION = re.compile(r"// *([^:\n]+): *(.*)\n+")
_MOST_KINDS = 8
VARIANT, HOUSE_RULES = "A whole variant", "A house rule"
_HOUSE_RULES = """\
ruleset My House Rules:
  version: 1.0

# House rules

> Say what you have changed, and why.
"""


class Starter(NamedTuple):
    title: str
    about: str
    # It lacks the line that says what it extends, unless it is a whole game.
    text: str


def starters_of(program: Program) -> list[Starter]:
    """Those that its header lists. With none, a copy of a typical entry of each kind that it has most of."""
    pack, found = program.rules.main, []
    for name in pack.header.get("starters", "").splitlines():
        text = pack.attachment(name)
        if (caption := _CAPTION.match(text)) is None:
            raise RulewrightError(f"Begin {name} with a line such as: // A ship: a vessel to sail")
        found.append(Starter(caption[1], capitalised(caption[2]), text[caption.end() :]))
    for kind, entries in [] if found else list(models_of(program).items())[:_MOST_KINDS]:
        title = capitalised(with_article(spaced(kind.name)))
        text = copy_of(program.rules, _typical(program.rules, entries))
        found.append(Starter(title, program.context.namespace.purpose(kind.place), text))
    if all(each.title != HOUSE_RULES for each in found):
        found.append(Starter(HOUSE_RULES, "Change a number, or add a rule of your own.", _HOUSE_RULES))
    variant = new_texts.VARIANT.substitute(name="My Variant", title="My Variant")
    return [*found, Starter(VARIANT, "A game of your own, with its tables, settings and turns.", variant)]


def _typical(rules: Ruleset, entries: list[Entry]) -> Entry:
    """The first that gives the fields that are most often given together."""
    shapes = Counter(frozenset(rules.written[each]) for each in entries)
    return max(entries, key=lambda each: shapes[frozenset(rules.written[each])])


def models_of(program: Program) -> dict[Kind, list[Entry]]:
    """The entries that can be copied, by kind. They are the ruleset's content, and not its machinery."""
    rules, namespace = program.rules, program.context.namespace
    found: dict[Kind, list[Entry]] = {}
    for node, entry in rules.defined_by.items():
        if isinstance(node, d.Entry) and rules.pack_of(node.place) is rules.main and rules.written.get(entry):
            kind = entry.kind_.public
            is_machinery = any(isinstance(member, d.Action | d.Verb) for member in node.members)
            if namespace.is_offered(kind.place) and namespace.is_listed(node.place) and not is_machinery:
                found.setdefault(kind, []).append(entry)
    told = [kind for kind, entries in found.items() if any(map(rules.prose.get, entries)) or _has_cards_or_text(kind)]
    whole = [kind for kind in told if not (is_a_scene(rules, kind) or _is_held(kind, told))]
    return {kind: found[kind] for kind in sorted(whole, key=lambda kind: -len(found[kind]))}


def _has_cards_or_text(kind: Kind) -> bool:
    return any(getattr(field.type, "form", "") in ("wording", "deck") for field in kind.stored.values())


def _is_held(kind: Kind, holders: list[Kind]) -> bool:
    """Whether it is the wording of another entry, which could not do without it."""
    fields = (field for each in holders for field in each.stored.values())
    return bool(kind.field("text")) and any(field.holds and field.required and kind in field.kinds for field in fields)


def copy_of(rules: Ruleset, entry: Entry) -> str:
    """With its parts, such as its ability or its scenes, and all under new names."""
    entries = [entry]
    for each in entries:
        entries += [part for part in dict.fromkeys(_parts_of(rules, each)) if part not in entries]
    nodes = {defined: node for node, defined in rules.defined_by.items() if isinstance(node, d.Entry)}
    text = "\n\n".join("\n".join(_written(rules, nodes[each])) for each in entries) + "\n"
    for at, each in enumerate(entries):
        name = f"My {each.name.removeprefix('The ')}"
        while fold(name) in each.kind_.public.names:
            name += " Again"
        script = manuscript_of(text)
        text = renamed(script, script.blocks[at], name, rules)
    return text


def _parts_of(rules: Ruleset, entry: Entry) -> Iterator[Entry]:
    for name in rules.written[entry]:
        field, value = entry.kind_.stored[name], getattr(entry, name)
        for each in value if isinstance(value, tuple) else (value,):
            if isinstance(each, Entry) and rules.written.get(each):
                kind = each.kind_.public
                leads_on = name == "start" or (field in ways_of(kind) and is_a_scene(rules, kind))
                if leads_on or (field.required and _is_held(kind, [entry.kind_])):
                    yield each


def _written(rules: Ruleset, node: d.Entry) -> Iterator[str]:
    """A decklist comes in place of its file's name. Other names and pictures stay with the original."""
    line, kind = Version(rules).line(node), rules.kinds[node.word.text]
    assert line is not None
    yield line.text if node.parameters else f"{node.word.text} {as_title(node.name)}:"
    fields = {member.place.line: member for member in node.members if isinstance(member, d.Field)}
    last_prose = 0
    for child in line.children:
        member = fields.get(child.number)
        field = kind.field(member.label) if member else None
        if member and field and getattr(field.type, "form", "") == "deck" and re.search(r"\.\w{3,4}$", child.text):
            listed = rules.pack_of(node.place).attachment(member.lines[0].text).splitlines()
            yield from (f"  {spaced(member.label)}:", *(f"    {each.strip()}" for each in listed if each.strip()))
        elif not (member and (member.label in ("also", "formerly", "art") or _marks_as_bundled(rules, kind, field))):
            yield from ["  >"] * (child.is_prose and 0 < last_prose < child.number - 1)
            yield from _indented(child, "  ")
        last_prose = child.number if child.is_prose else 0


def _marks_as_bundled(rules: Ruleset, kind: Kind, field: Field | None) -> bool:
    """A yes that every entry gives is no part of what any of them is."""
    entries = [each for each in kind.entries if rules.written.get(each)]
    return field is not None and field.type == TRUTH and all(field.name in rules.written[each] for each in entries)


def _indented(line: Line, indent: str) -> Iterator[str]:
    yield indent + line.raw
    for child in line.children:
        yield from _indented(child, f"{indent}  ")
