"""What could be typed at the cursor."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from rulewright.authoring.new_entries import fields_to_write, how_to_write
from rulewright.checker import functions
from rulewright.editor.continuing import continuations
from rulewright.editor.meanings import Cursor, wanted_kinds
from rulewright.editor.symbols import NAMED, PLAIN_NAME
from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Phrase
from rulewright.model.types import ANY_TABLE, TRUTH, TableType
from rulewright.packs.header import HEADER_FIELDS
from rulewright.packs.sources import bundled_names
from rulewright.support.english import fold, spaced
from rulewright.support.problems import Place
from rulewright.syntax.grammar import keywords, start_rules
from rulewright.syntax.layout import LABEL

# Fields that every entry has, and the forms of `given`.
_IN_ENTRIES = ("also:", "formerly:", "waives:")
_IN_EXAMPLES = ("given dice", "given answers")
_TYPED_NAME = re.compile(r"(?:\b[^\W\d_a-z][\w'-]*(?: of)?(?: the)? )*\w*$")
_SLOT = re.compile(r"\((\w+)(?::[^()]*)?\)")


class Offer(NamedTuple):
    label: str
    # A symbol's sort, "keyword" or "function".
    sort: str
    detail: str = ""
    # What is typed in, if that is not the label.
    text: str = ""
    # The same with places to fill, as editors write them.
    snippet: str = ""


def completions(cursor: Cursor) -> tuple[int, list[Offer]]:
    """Where the text that they replace begins, and the offers that begin as it does."""
    typed, offers = _offers(cursor)
    start = fold(typed)
    fitting = {offer[:2]: offer for offer in offers if f" {start}" in f" {fold(offer.label)}"}
    return cursor.offset - len(typed), list(fitting.values())


def _offers(cursor: Cursor) -> tuple[str, Iterable[Offer]]:
    line, rules = cursor.before.lstrip(), cursor.rules
    if line.startswith((">", "#", "|")) or "//" in line or line.count('"') % 2:
        if found := re.search(r"^\|.*\broll (?:.* )?on ([^|{]*)$", line):
            return found[1], _of_sort(cursor, "table")
        return _in_code(cursor, line) if line.count("{") > line.count("}") else ("", [])
    if found := re.search(r"\b(?:go to|run|finish|start at|during|^before|^after) +([^:(]*)$", line):
        return found[1], _of_sort(cursor, "phase")
    if cursor.field and line.count("{") <= line.count("}") and (len(cursor.parents) > 1 or LABEL.match(line)):
        return _in_field(cursor, cursor.field, line if len(cursor.parents) > 1 else line.partition(":")[2])
    if found := re.match(r"(?:when|whenever|instead of|announce) +([^:]*)$", line):
        return _with_code(cursor, found[1], _phrases(cursor, rules.events, "event", not line.startswith("announce")))
    if not cursor.parents:
        return _at_top(cursor, line)
    if len(cursor.parents) == 1 and cursor.entry_kind:
        offers = [
            Offer(f"{field.name}:", "field", how_to_write(field), f"{field.name}: ")
            for field in fields_to_write(cursor.entry_kind)
            if _is_suggested(cursor, field.place)
        ]
        return _with_code(cursor, line, [*offers, *_keywords((*keywords("entry_line"), *_IN_ENTRIES))])
    if cursor.parents[0].lower().startswith("ruleset"):
        return line, _keywords(f"{label}:" for label in HEADER_FIELDS)
    rule = rule_under(cursor.parents)
    verbs = _phrases(cursor, rules.verbs, "verb") if "set" in keywords(rule) else []
    return _with_code(cursor, line, [*verbs, *_keywords(keywords(rule) + _IN_EXAMPLES * (rule == "example_line"))])


def rule_under(parents: list[str]) -> str:
    """The rule of the grammar that reads a line under these, the outermost first."""
    outermost, nearest = (
        re.sub(r"^change +", "", each.lower()).partition(" ")[0] for each in (parents[0], parents[-1])
    )
    word = "example" if outermost == "example" else "kind" if nearest in ("each", "the") else nearest
    return f"{word}_line" if f"{word}_line" in start_rules() else "step_line"


def _with_code(cursor: Cursor, typed: str, openings: list[Offer]) -> tuple[str, Iterable[Offer]]:
    """The ways to begin a line, for as long as one of them fits what is typed."""
    if any(f" {fold(typed)}" in f" {fold(offer.label)}"[:-1] for offer in openings if offer.sort != "keyword") or (
        " " not in typed
    ):
        return typed, openings
    return _in_code(cursor, typed)


def _is_suggested(cursor: Cursor, declared: Place) -> bool:
    return cursor.project.program.context.namespace.is_suggested(Place(cursor.file, cursor.number), declared)


def _keywords(words: Iterable[str]) -> list[Offer]:
    return [Offer(word, "keyword") for word in words]


def _of_sort(cursor: Cursor, *sorts: str) -> list[Offer]:
    return [
        Offer(each.name, each.sort, spaced(each.thing.kind_.public.name) if each.sort == "entry" else each.sort)
        for symbols in cursor.project.symbols.values()
        for each in symbols
        if each.sort in sorts and _is_suggested(cursor, each.place) and not (each.sort == "kind" and " " in each.name)
    ]


def _entries(cursor: Cursor, kinds: Iterable[Kind]) -> list[Offer]:
    return [
        Offer(entry.name, "entry", spaced(kind.name))
        for kind in kinds
        for entry in kind.entries
        if _is_suggested(cursor, cursor.rules.places[entry])
    ]


def _at_top(cursor: Cursor, line: str) -> tuple[str, Iterable[Offer]]:
    if found := re.match(r"extends +(.*)", line, re.IGNORECASE):
        root = cursor.project.root
        beside = [path.stem for path in root.parent.glob("*.rules") if path != root]
        return found[1], [Offer(name, "kind", "ruleset") for name in (*bundled_names(), *beside)]
    if found := re.match(r"(?:change|remove) +([a-z_ ]+) ((?:[^a-z ].*)?)$", line):
        kind = cursor.kind_opening(line)
        if kind or found[1] in NAMED:
            return found[2], _entries(cursor, [kind]) if kind else _of_sort(cursor, found[1])
    if found := re.match(r"(?:change|remove) +(\w*)$", line):
        return found[1], [*_of_sort(cursor, "kind", "value"), *_keywords(NAMED[1:])]
    if " " not in line:
        return line, [*_of_sort(cursor, "kind"), *_keywords(("ruleset", *keywords("top_line")))]
    # What follows a kind is a new name, which only its author knows.
    return ("", []) if cursor.kind_opening(line) else _in_code(cursor, line)


def _in_field(cursor: Cursor, field: Field, written: str) -> tuple[str, Iterable[Offer]]:
    kinds, written = wanted_kinds(field), written.lstrip()
    if field.is_wording:
        half, endings = continuations(cursor.project.program, field, written)
        if endings:
            return half, [Offer(ending, "wording") for ending in endings]
        patterns = [pattern for kind in kinds for each in kind.family() for pattern in each.patterns]
        texts = [_one_spelling(template.text) for pattern in patterns for template in pattern.templates]
        return written, [_fill_in(text, "verb", "automated wording") for text in texts if _SLOT.sub("", text).strip()]
    typed = re.split(r"[,;] *(?:and +)?| and +", written)[-1]
    if field.type == TRUTH:
        return typed, _keywords(("yes", "no"))
    if field.type == ANY_TABLE or isinstance(field.type, TableType):
        return typed, _of_sort(cursor, "table")
    name, bracket, choice = typed.partition("(")
    if bracket:
        entries = [kind.names[fold(name)] for kind in kinds if fold(name) in kind.names]
        choices = [each for entry in entries for each in entry.kind_.choices]
        return choice, _entries(cursor, (kind for each in choices for kind in wanted_kinds(each)))
    return typed, _entries(cursor, kinds)


def _one_spelling(template: str) -> str:
    """A pattern with its optional parts left out, and the first of each choice."""
    text = re.sub(r"(?<!\\)\[[^\]]*\]", "", template)
    text = re.sub(r"<([^|>]*)[^>]*>", r"\1", text)
    return " ".join(re.sub(r"\|\S+|\\", "", text).split())


def _phrases(cursor: Cursor, phrases: list[Phrase], sort: str, binds: bool = False) -> list[Offer]:
    return [
        _fill_in(phrase.text, sort, phrase.text, "a " if binds else "")
        for phrase in phrases
        if _is_suggested(cursor, phrase.place)
    ]


def _fill_in(text: str, sort: str, detail: str, article: str = "") -> Offer:
    numbers = count(1)
    escaped = re.sub(r"([$}\\])", r"\\\1", text)
    snippet = _SLOT.sub(lambda slot: f"${{{next(numbers)}:{article}{slot[1]}}}", escaped)
    return Offer(_SLOT.sub(rf"{article}\1", text), sort, detail, snippet=snippet if _SLOT.search(text) else "")


def _in_code(cursor: Cursor, line: str) -> tuple[str, Iterable[Offer]]:
    if found := re.search(r"(\w*)[)\]]?\.(\w*)$", line):
        subject = found[1]
        entries = [each.thing.kind_ for each in cursor.project.symbols.get(fold(subject), ()) if each.sort == "entry"]
        kind = cursor.this if subject == "this" else cursor.rules.kinds.get(subject) or next(iter(entries), None)
        return found[2], _fields(cursor, kind) if kind else _of_sort(cursor, "field")
    typed = _TYPED_NAME.search(line)[0]  # type: ignore[index]
    if re.search(r"\b(every|new|is an?|holds|optional) +\w*$", line):
        return typed, _of_sort(cursor, "kind")
    if typed[:1].isupper():
        names = _of_sort(cursor, *NAMED)
        return typed, [o if PLAIN_NAME.fullmatch(o.label) else o._replace(text=f'"{o.label}"') for o in names]
    kinds = [cursor.rules.kinds["game"], *([cursor.this] if cursor.this else [])]
    # A modifier can name a field of whatever holds the entry.
    fields = _of_sort(cursor, "field") if line.startswith("modify") else [f for k in kinds for f in _fields(cursor, k)]
    return typed, [
        *(Offer(name, "local") for name in cursor.locals()),
        *fields,
        *_of_sort(cursor, "value", "priority"),
        *(Offer(name, "function", "built in") for name in sorted(functions.NAMES)),
    ]


def _fields(cursor: Cursor, kind: Kind) -> list[Offer]:
    return [
        Offer(name, "field", spaced(kind.public.name))
        for name, field in kind.fields.items()
        if _is_suggested(cursor, field.place)
    ]
