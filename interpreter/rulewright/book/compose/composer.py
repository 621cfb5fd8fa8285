"""What every part of a book is composed from: the rules, and their values and prose as Markdown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from rulewright.book.compose.resolved import Resolved
from rulewright.book.document import SYMBOL_CODE, Block
from rulewright.book.prose import from_pack, parse_blocks, unknown_markup
from rulewright.book.ratings import Rating
from rulewright.compiler.program import Program
from rulewright.model.kinds import Field
from rulewright.model.ruleset import Example, Phase, Priority
from rulewright.model.tables import Table
from rulewright.model.values import Entry, Tally, Thing, Wording, Zone, as_text
from rulewright.packs.merging import Key, key_of
from rulewright.support.english import capitalised, fold, listed, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Place, Problem, RulesError
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s
from rulewright.views.shows import ShowLine
from rulewright.wording.lines import with_bullets_joined

_MARKUP = re.compile(rf"(\{{(?:{SYMBOL_CODE.pattern})\}})|[\\`*_\[\]<>&|#{{}}!]", re.ASCII)
# The book's own links start with this mark, which is doubled where the link should give its page.
OWN_LINK = "@"
# Markdown takes a heading or a file with spaces only in angle brackets. Code is matched so that it is left alone.
_SPACED_ADDRESS = re.compile(
    r"(?<![`\\])(`+)[^`]+\1"
    r'|(!\[\ufdd1[^\[\]]*\]\(|(?<!\\)\]\((?=#))((?:[^()<>"\n]|\([^()<>\n]*\))+?)( +"[^"\n]*")?\)'
)

# Runs an example, and gives the parts of each piece of its prose, or None if it fails.
Narrator = Callable[[Example], Mapping[s.Prose, tuple[Any, ...]] | None]


def escaped(text: str) -> str:
    """Markdown that prints the text as it is, but for its mana symbols."""
    return _MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", text).replace("\n", "\\\n")


def titled(identifier: str) -> str:
    return capitalised(spaced(identifier))


def is_listing(value: object) -> bool:
    return isinstance(value, Thing) and any(kind.name == "listing" for kind in value.kind_.lineage)


def items_of(value: Any) -> tuple[Any, ...]:
    """Anything as a list."""
    if isinstance(value, Tally | Zone):
        return value.items
    return value if isinstance(value, tuple) else () if value is None else (value,)


def is_empty(value: Any) -> bool:
    if isinstance(value, Wording):
        return not value.lines
    return value == "" or not items_of(value)


def name_of(target: object) -> str:
    return titled(target.node.name) if isinstance(target, Priority) else str(getattr(target, "name", ""))


class Composer:
    def __init__(self, program: Program, narrate: Narrator = lambda example: {}) -> None:
        self.program = program
        self.rules = program.rules
        self.resolved = Resolved(program.context)
        self.narrate = narrate
        self.warnings: list[str] = []
        self.has_pictures = False
        self.has_told_of_ties = False
        self.for_players = False
        # A module is run without the rulebook, so it gives every deck with its text.
        self.is_module = False
        # For each scene, by name, how it has gone for each size of party; and how that was found.
        self.ratings: Mapping[str, Mapping[int, Rating]] = {}
        self.rating_method = ""
        # The scenes that are printed, and the tables that are printed in them.
        self.numbers: dict[Entry, int] = {}
        self.tables_told: set[Table] = set()
        self.lines_shown: dict[Entry, list[ShowLine]] = {}
        self._anchors: dict[object, str] = {}
        self._uses: Counter[str] = Counter()

    @cached_property
    def by_key(self) -> dict[Key, e.Node]:
        return {key: node for node in self.rules.contents if (key := key_of(node))}

    @cached_property
    def nodes(self) -> dict[Entry, d.Entry]:
        return {entry: node for node, entry in self.rules.defined_by.items() if isinstance(node, d.Entry)}

    def anchor(self, target: object) -> str:
        if target not in self._anchors:
            sort = target.kind_.public.name if isinstance(target, Thing) else type(target).__name__
            anchor = "-".join(re.findall("[a-z0-9]+", fold(f"{sort} {name_of(target)}")))
            self._uses[anchor] += 1
            self._anchors[target] = anchor if self._uses[anchor] == 1 else f"{anchor}--{self._uses[anchor]}"
        return self._anchors[target]

    def named(self, name: str, value: object = None) -> Thing | Table | None:
        """The table with exactly this name or, unless the value is a thing already, the one such entry."""
        table = self.rules.tables.get(fold(name))
        if table and table.name == name:
            return table
        entries = {entry for kind in self.rules.kinds.values() if (entry := kind.names.get(fold(name)))}
        exact = [entry for entry in entries if entry.name == name and entry in self.nodes]
        return exact[0] if len(exact) == 1 and not isinstance(value, Thing) else None

    def link(self, target: Thing | Table | Phase | Priority, page: bool = False) -> str:
        if not isinstance(target, Thing):
            return f"[{escaped(name_of(target))}](#{OWN_LINK * (1 + page)}{self.anchor(target)})"
        words = escaped(as_text(target))
        if target.origin_ not in self.nodes:
            return words
        return f"[{words}](#{OWN_LINK * (1 + page)}{self.anchor(target.origin_)})"

    def value(self, value: Any, page: bool = False) -> str:
        """Any value as Markdown."""
        match value:
            case Thing() if is_listing(value):
                return f"{value.count} {self.value(value.card)}"
            case Thing() | Table():
                return self.link(value, page)
            case Wording():
                return escaped("\n".join(value.lines))
            case Zone():
                return self.value(value.items)
            case Tally() if value.items:
                pairs = value.counts.items()
                return ", ".join(self.value(key) + (f"\u00a0{as_text(n)}" if n != 1 else "") for key, n in pairs)
            case tuple() if value:
                parts = [self.value(item, page and len(value) < 3) for item in value]
                return "; ".join(parts) if any("," in part for part in parts) else listed(parts)
        return escaped(as_text(value))

    def quoted(self, text: e.Text, this: Thing | None = None, parts: tuple[Any, ...] | None = None) -> str:
        """Prose as Markdown, with the values that it quotes."""
        if parts is None:
            is_literal = text.literal is not None
            parts = tuple(text.parts) if is_literal else self.program.evaluate(self.rules.quotes[text], this)
        return self.filled(text, [self.value(value, page=True) for value in parts])

    def filled(self, text: e.Text, words: Sequence[str]) -> str:
        """Prose as Markdown, with some words for each of its parts that is not written out."""
        pack = self.rules.packs.index(self.rules.pack_of(text.place))
        parts = [""]
        for written, told in zip(text.parts, words, strict=True):
            if isinstance(written, str):
                parts.append(from_pack(written, pack))
                self.has_pictures |= "![" in written
                self.warnings += (
                    f"{text.place}: {mark} is printed as it stands. Take it out; prose is Markdown, with no HTML."
                    for mark in unknown_markup(written)
                )
            else:
                # A link straight after an exclamation mark would be a picture.
                parts[-1:] = re.sub(r"(?<!\\)!\Z", r"\\!", parts[-1]), told
        markdown = "".join(parts)
        return _SPACED_ADDRESS.sub(lambda found: found[0] if found[1] else found.expand(r"\2<\3>\4)"), markdown)

    def prose(self, nodes: Iterable[e.Node], this: Thing | None = None) -> list[Block]:
        """The prose among these nodes."""
        lines = [node for node in nodes if isinstance(node, s.Prose)]
        if not lines:
            return []
        with self.at(lines[0].place):
            return list(parse_blocks("\n\n".join(self.quoted(line.text, this) for line in lines)))

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """Says where in the rules it was that something could not be printed."""
        try:
            yield
        except RulesError:
            raise
        except RulewrightError as error:
            problem = Problem("bad-value", place, f"this cannot be printed. {error}")
            raise RulesError([problem], self.rules.texts) from None

    def no_sentence(self, node: e.Node) -> RulesError:
        hint = "put backstage before it, and say it in prose"
        return RulesError(
            [Problem("bad-value", node.place, "the book has no sentence for this", hint)], self.rules.texts
        )

    def formula(self, entry: Entry, name: str) -> Any:
        """A field of an entry, stored or worked out. None if its kind has no such field."""
        field = entry.kind_.field(name)
        if field is None or field.parameters:
            return None
        if field.formula:
            return self.program.evaluate(entry.kind_.methods[field.name], entry)
        return getattr(entry, field.name)

    def as_written(self, entry: Entry, field: Field) -> Any:
        """Wording need not be read to be printed, and reading it is slow. So it comes with its lines alone."""
        written = self.rules.written.get(entry, {}).get(field.name)
        if not (field.is_wording and written and written.lines):
            return self.formula(entry, field.name)
        wording = Wording()
        wording.own_name, wording.lines = entry.name, tuple(with_bullets_joined(line.text for line in written.lines))
        return wording

    def setting(self, name: str) -> Any:
        routine = self.rules.values[name].formula
        assert routine is not None
        return self.program.evaluate(routine)


def curled(text: str) -> str:
    """Typographic quotes, for text that is not Markdown."""
    opened = re.sub(r"(^|(?<=[\s(\[]))\"", "“", text)
    return opened.replace('"', "”").replace("'", "’")
