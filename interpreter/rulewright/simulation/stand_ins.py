"""Entries, ready to edit, to stand in for those whose text the rules cannot read."""

from __future__ import annotations

from collections.abc import Iterable

from rulewright.authoring.entry_writing import as_title
from rulewright.compiler.program import Program
from rulewright.model.kinds import Kind
from rulewright.model.values import Entry, Wording, as_text
from rulewright.support.english import spaced

_HEAD = (
    "// Stand-ins. Each entry takes the place of the one with its name.\n"
    '// Under "not modelled", write what the line does in words that the rules read, or leave it out.\n'
    "// `rulewright check RULES --with THIS-FILE` says which lines are automated."
)


def substitutes(program: Program, names: Iterable[str]) -> str:
    """The text of a pack, or nothing if the rules have no kind that comes from card data."""
    kind = program.rules.card_kind
    if kind is None:
        return ""
    blocks = ["\n".join(_block(program, kind, name)) for name in dict.fromkeys(names)]
    return "\n\n".join([_HEAD, *blocks]) + "\n" if blocks else ""


def _block(program: Program, kind: Kind, name: str) -> list[str]:
    rules, entry = program.rules, program.entries.find(kind, name)
    title = as_title(name)
    if entry is None:
        wanted = [label for label, field in kind.stored.items() if field.required]
        return [
            f"// Only its name is known.\n// {kind.name} {title}:",
            *(f"//   {spaced(label)}:" for label in wanted),
        ]
    if entry in rules.written:
        lines = [line for label in entry.kind_.stored for line in _wording(entry, label)]
        return [f"change {entry.kind_.public.name} {title}:", *lines]
    record = (rules.catalogue.ask("card", name) if rules.catalogue else None) or {}
    lines = [f"{kind.name} {title}:"]
    for label in record:
        if label != "name" and label in kind.stored and record[label]:
            lines += _wording(entry, label) or _plain(entry, label, record[label])
    return lines


def _plain(entry: Entry, label: str, printed: object) -> list[str]:
    """Lists of other records, such as printings, say nothing of how it plays."""
    value = getattr(entry, label)
    if isinstance(printed, list):
        names_entries = all(isinstance(item, Entry) and item.name in printed for item in value)
        return [f"  {label}: {', '.join(map(as_text, value))}"] if names_entries else []
    default = entry.kind_.defaults.get(label)
    is_usual = isinstance(value, str) and default and default.constant and default.constant.value == value
    return [] if is_usual or value is None else [f"  {label}: {as_text(value)}"]


def _wording(entry: Entry, label: str) -> list[str]:
    if not entry.kind_.stored[label].is_wording:
        return []
    text: Wording = getattr(entry, label)
    lines = [f"    // not modelled: {line}" if line in text.unread else f"    {line}" for line in text.lines]
    return [f"  {label}:", *lines] if lines else []
