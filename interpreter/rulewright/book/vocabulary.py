"""The words that a ruleset offers to packs, as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from rulewright.book.compose.composer import Composer
from rulewright.book.compose.outline import declarations
from rulewright.book.notation import action_head, notation, signature, type_of
from rulewright.book.render.markdown import as_code, as_markdown, as_prose
from rulewright.compiler.program import Program
from rulewright.model.kinds import Field, Kind
from rulewright.model.values import as_text
from rulewright.packs.merging import key_of
from rulewright.packs.sources import BUILT_IN
from rulewright.support.english import listed
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

_NAMES_SHOWN = 12
_BAR = re.compile(r"(?<!\\)\|")
# A comment that runs to the margin in dashes parts a file, and is not about the next line.
_COMMENT = re.compile(r"\s*//\s*(?![\s=-])(.*)")


def vocabulary(program: Program, full: bool = False) -> str:
    """What the ruleset and the packs beside it declare; with `full`, what its bases do too."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(_Vocabulary(Composer(program), full).lines())).strip() + "\n"


def _cell(markdown: str) -> str:
    """With straight quotes, since much of this page is for copying."""
    return as_prose(markdown, one_line=True).translate(str.maketrans("“”‘’", "\"\"''"))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Without the columns that no row fills."""
    rows = list(rows)
    kept = [at for at in range(len(headings)) if any(row[at] for row in rows)]
    lines = [
        "| " + " | ".join(_BAR.sub(r"\\|", " ".join(row[at].split())) for at in kept) + " |"
        for row in (headings, *rows)
    ]
    return ["", lines[0], "|" + "---|" * len(kept), *lines[1:], ""] if rows else []


def _section(title: str, use: str, body: list[str]) -> list[str]:
    return ["", f"## {title}", "", use, *body] if body else []


class _Vocabulary:
    def __init__(self, composer: Composer, full: bool) -> None:
        self.composer, self.rules = composer, composer.rules
        own = (self.rules.main, *self.rules.extras)
        self.packs = [pack for pack in self.rules.packs if pack in own or (full and pack.name != BUILT_IN)]
        written = (node for pack in self.packs for node in declarations(composer, pack, backstage=True))
        self.namespace = composer.program.context.namespace
        self.nodes = self._offered(dict.fromkeys(map(self._merged, written)))
        self.sources = {name: text.split("\n") for name, text in self.rules.texts.items()}

    def _offered(self, nodes: Iterable[e.Node]) -> list[e.Node]:
        return [node for node in nodes if isinstance(node, d.Has) or self.namespace.is_offered(node.place)]

    def _merged(self, node: e.Node) -> e.Node:
        key = key_of(node.declaration) if isinstance(node, d.Change) else None
        return self.composer.by_key.get(key, node) if key else node

    def about(self, node: e.Node, members: Iterable[e.Node] = ()) -> str:
        """Its `offer` line, its prose, or else the comment just above it."""
        if purpose := self.namespace.purpose(node.place):
            return _cell(purpose)
        prose = [each.text for each in members if isinstance(each, s.Prose)]
        if prose:
            return _cell(" ".join(self._quoted(text, node) for text in prose))
        above = self.sources.get(node.place.file, [])[: node.place.line - 1]
        comments: list[str] = []
        while above and (found := _COMMENT.fullmatch(above.pop())):
            comments.insert(0, found[1])
        return _cell(" ".join(comments))

    def _quoted(self, text: e.Text, node: e.Node) -> str:
        """Only a setting's prose can be worked out with no game and no entry."""
        if text.literal is None and isinstance(node, d.Formula) and node.manner == "setting":
            words = "".join(map(as_text, self.composer.program.evaluate(self.rules.quotes[text], None)))
        else:
            words = notation(text)[1:-1]
        return re.sub(r"\[([^\]]*)\]\(<?#[^)]*\)", r"\1", words)

    def lines(self) -> Iterator[str]:
        main = self.rules.main
        yield f"# The words of {as_markdown(main.title)}\n"
        yield f"A pack that begins with {as_code(f'extends {main.name}')} can use these words."
        if bases := [as_code(pack.name) for pack in self.rules.packs[1:] if pack not in self.packs]:
            yield f"It can use those of {listed(bases)} too."
        yield f"This page is printed by {as_code(f'rulewright words {main.name}')}."
        yield from self._values()
        kinds = [line for kind, nodes in self._kinds().items() for line in self._kind(kind, nodes)]
        yield from _section("Kinds", "An entry is a kind and a name, over the fields that it gives.", kinds)
        yield from self._phrases()
        yield from self._flow()

    def _values(self) -> Iterator[str]:
        formulas = [node for node in self.nodes if isinstance(node, d.Formula)]
        settings = [
            (
                as_code(node.name),
                as_markdown(type_of(self.rules.values[node.name])),
                as_code(notation(node.value)) if node.value else "",
                self.about(node, node.prose),
            )
            for node in formulas
            if node.manner == "setting"
        ]
        use = "Change one with `change NAME to VALUE`, or with `--set NAME=VALUE`."
        yield from _section("Settings", use, _table(("Setting", "Type", "Value", "About"), settings))
        numbers = [
            (as_code(node.name), as_code(notation(node.value)), self.about(node, node.prose))
            for node in formulas
            if node.manner != "setting" and isinstance(node.value, e.Number | e.Dice) and not node.parameters
        ]
        use = "Change one with `change NAME to VALUE`."
        yield from _section("Numbers", use, _table(("Name", "Value", "About"), numbers))
        others = [
            (as_code(signature(node)), self.about(node, node.prose))
            for node in self.nodes
            if isinstance(node, d.Formula | d.Priority)
            and as_code(node.name) not in [row[0] for row in (*settings, *numbers)]
        ]
        use = "Use one in an expression, and a priority after `best by`."
        yield from _section("Formulas and priorities", use, _table(("Name", "About"), others))
        tables = [
            (
                as_markdown(node.name),
                ", ".join(map(as_code, self.rules.defined_by[node].shape.headings)),
                self.about(node),
            )
            for node in self.nodes
            if isinstance(node, d.Table)
        ]
        use = "Replace rows under `change table NAME:`."
        yield from _section("Tables", use, _table(("Table", "Columns", "About"), tables))

    def _kinds(self) -> dict[Kind, list[d.Kind | d.Has]]:
        found: dict[Kind, list[d.Kind | d.Has]] = {}
        for node in self.nodes:
            if isinstance(node, d.Kind) or (isinstance(node, d.Has) and self._offered(node.members)):
                name = node.name if isinstance(node, d.Kind) else node.kind
                found.setdefault(self.rules.kinds[name], []).append(node)
        return dict(sorted(found.items(), key=lambda pair: pair[0].name))

    def _kind(self, kind: Kind, nodes: list[d.Kind | d.Has]) -> Iterator[str]:
        yield f"\n### {kind.name}\n"
        if declared := next((node for node in nodes if isinstance(node, d.Kind)), None):
            yield from filter(None, [self.about(declared, declared.members)])
            yield from [f"It has the fields of `{declared.parent.text}` too."] if declared.parent else []
        else:
            yield "These are added to it."
        members = self._offered(member for node in nodes for member in node.members)
        stored = [field for field in kind.stored.values() if field.node in members]
        yield from _table(("Field", "Type", "If left out", "About"), map(self._field, stored))
        worked_out = [
            (as_code(signature(each)), self.about(each, each.prose))
            for each in members
            if isinstance(each, d.Formula) and each.name not in kind.stored
        ]
        yield from _table(("Worked out", "About"), worked_out)
        rules = [each.name for each in members if isinstance(each, d.Rule) and each.name]
        yield f"\nRules: {as_markdown(', '.join(rules) + '.')}" if rules else ""
        own = [entry for entry in kind.entries if entry.kind_.public is kind] if declared else []
        names = [entry.name for entry in own if self.namespace.is_offered(self.rules.places[entry])]
        more = ", and others" if len(names) > _NAMES_SHOWN else ""
        yield f"\nEntries: {as_markdown('; '.join(names[:_NAMES_SHOWN]) + more + '.')}" if names else ""

    def _field(self, field: Field) -> tuple[str, ...]:
        assert field.node is not None
        default = getattr(field.node, "default", None) or getattr(field.node, "value", None)
        left_out = "must be given" if field.required else as_code(notation(default)) if default else ""
        about = self.about(field.node, getattr(field.node, "prose", ()))
        return as_code(field.name), as_markdown(type_of(field)), left_out, about

    def _phrases(self) -> Iterator[str]:
        for sort, title, use in (
            (d.Verb, "Verb", "Write one as a step, with a value in place of each bracket."),
            (d.Event, "Event", "Answer one with `when` or `instead of`, and cause one with `announce`."),
        ):
            rows = [(as_code(words), self.about(node, node.steps)) for words, node in self._phrased(sort)]
            yield from _section(f"{title}s", use, _table((title, "About"), rows))

    def _phrased(self, sort: type) -> Iterator[tuple[str, d.Verb | d.Event]]:
        """In a kind's own verb, `this` is a slot of that kind."""
        for node in self.nodes:
            kind = node.name if isinstance(node, d.Kind) else node.kind if isinstance(node, d.Has) else ""
            for each in self._offered(node.members) if isinstance(node, d.Kind | d.Has) else [node]:
                if isinstance(each, d.Verb | d.Event) and isinstance(each, sort):
                    words = each.phrase.text
                    yield re.sub(r"\bthis\b", f"(this: {kind})", words) if kind else words, each

    def _flow(self) -> Iterator[str]:
        periods = [(as_code(node.name), self.about(node)) for node in self.nodes if isinstance(node, d.Period)]
        use = "Name one after `once per` or `until end of`. `game` is always a period."
        yield from _section("Periods", use, _table(("Period", "About"), periods))
        phases = [
            (
                as_markdown(node.name),
                ", ".join(as_code(action_head(each)) for each in node.members if isinstance(each, d.Action)),
                self.about(node, (*node.members, *node.steps)),
            )
            for node in self.nodes
            if isinstance(node, d.Phase)
        ]
        use = "Add steps to either with `before NAME:` or `after NAME:`, and limit an action with `forbid`."
        yield from _section("Phases and actions", use, _table(("Phase", "Actions", "About"), phases))
