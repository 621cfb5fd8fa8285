"""Reads a whole file into declarations."""

import re
from collections.abc import Callable
from contextlib import suppress

import attrs

from rulewright.support.english import fold
from rulewright.support.problems import Mistake, Problem, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s
from rulewright.syntax.dice import NOTATION
from rulewright.syntax.layout import Line, split_lines, without_quoted
from rulewright.syntax.member_reader import SHARED_OPENERS, MemberReader, prose_in
from rulewright.syntax.mending import mended
from rulewright.syntax.reader import LABEL, OFFER, name_of, opening, sentence
from rulewright.syntax.stretch import Stretch

OPENERS = (
    *SHARED_OPENERS,
    *("extends", "setting", "period", "start at", "kind", "each", "the game has", "pattern", "table"),
    *("priority", "strategy", "event", "phase", "before", "after", "forbid", "example", "change", "remove"),
)
CELL = re.compile(r"\|((?:\\.|[^|\\])*)")
ROW_END = re.compile(r"\|\s*(//[^|]*)?$")
_TEMPLATE = re.compile(r'"((?:\\.|[^"\\])*)"$')


def parse_file(name: str, text: str) -> d.File:
    reader = _FileReader()
    lines = mended(split_lines(name, text, reader.problems.append), _is_entry, reader.problems.append)
    declarations: list[e.Node] = list(reader.each(reader.without_offers(lines), reader.top))
    nodes = list(e.walk(declarations))
    modified = {_last_word(node.target) for node in nodes if isinstance(node, s.Modify) and node.period}
    assigned = {_last_word(node.target) for node in nodes if isinstance(node, s.Update)}
    return d.File(name, declarations, reader.problems, reader.unreadable, modified, assigned, reader.offers)


def parse_steps(name: str, text: str) -> tuple[list[s.Step], list[Problem]]:
    reader = _FileReader()
    return reader.steps(split_lines(name, text, reader.problems.append)), reader.problems


def parse_expression(name: str, text: str) -> e.Expression:
    expression: e.Expression = Stretch(Line(name, 1, 1, text), text).parse("expression")
    return expression


def _is_entry(line: Line) -> bool:
    return (
        line.raw[0].isalpha() and ":" in line.raw and not opening(line, *OPENERS)[0] and not OFFER.fullmatch(line.raw)
    )


def _last_word(target: e.Expression) -> str:
    match target:
        case e.Word(text=text) | e.Get(field=e.Word(text=text)):
            return text
        case e.Call(callee=inner) | e.Index(subject=inner) | e.Group(inner=inner):
            return _last_word(inner)
    return ""


def _pasted_row(line: Line) -> d.Row:
    """A row with no bar before it: parted at bars, or tabs, or wide gaps, or else after its number."""
    whole = Stretch(line, line.raw)
    gap = next((gap for gap in (r"\|", r"\t", r"\s{2,}") if re.search(gap, whole.text)), None)
    edges = [found.span() for found in re.finditer(gap, whole.text)] if gap else []
    if key := None if gap else re.match(r"(\d+(?: ?(?:-|to) ?\d+| or more| or less|\+)?|\S+)[.):]?\s", whole.code):
        edges = [(key.end(1), key.end())]
    starts, ends = [0, *(end for _, end in edges)], [*(start for start, _ in edges), len(whole.text)]
    return d.Row(whole.place(), [whole.trimmed(*span).written() for span in zip(starts, ends, strict=True)])


def _unwrapped(lines: list[Line]) -> list[Line]:
    """In a pasted table of dice, a line with no number carries on the row above."""
    joined: list[Line] = []
    is_rolled = False
    for line in lines:
        is_bare = not re.search(r"\t|\||\s\s", line.raw) and not re.match(r"[\d>#]|-\d|[\s:–—-]*$|[^\W\d]+:", line.raw)
        if is_rolled and is_bare and joined[-1].raw[0].isdigit() and "|" not in joined[-1].raw:
            joined[-1] = attrs.evolve(joined[-1], raw=f"{joined[-1].raw} {line.raw}")
        else:
            is_rolled = is_rolled or bool(re.match(rf"{NOTATION}\s", line.raw, re.IGNORECASE))
            joined.append(line)
    return joined


class _FileReader(MemberReader):
    def top(self, line: Line) -> e.Node:
        if heading := line.heading():
            return d.Heading(line.place(), *heading)
        opener, rest = opening(line, *OPENERS)
        place = line.place()
        match opener:
            case "extends" | "period" | "start at" | "remove" | "forbid":
                return self._one_line(opener, line)
            case "kind":
                kind: d.Kind = self.header(rest, needs_block=False).parse("kind")
                kind.members = list(self.each(self.without_offers(line.children), self.kind_member))
                return kind
            case "each" | "the game has":
                found = re.fullmatch(r"(?:(\w+) has)?", self.header(rest).code)
                if not found or bool(found[1]) != (opener == "each"):
                    raise mistake("syntax", place, "who has these?", "write each player has: or the game has:")
                return d.Has(
                    place, found[1] or "game", list(self.each(self.without_offers(line.children), self.state_member))
                )
            case "pattern":
                return self._pattern(rest)
            case "table":
                return self._table(rest)
            case "priority":
                line.absorb_continuations()
                priority: d.Priority = self.header(opening(line, opener)[1]).parse("priority")
                lines = self.each(line.children, self._numbered("tier"))
                priority.tiers = [tier for tier in lines if isinstance(tier, d.Tier)]
                priority.prose = prose_in(lines)
                return priority
            case "strategy":
                name = name_of(self.header(rest), opener)
                lines = self.each(line.children, self._numbered("pick"))
                picks = [pick for pick in lines if isinstance(pick, d.Pick)]
                return d.Strategy(name.place, name.text, picks, prose_in(lines))
            case "event":
                head = self.header(rest, needs_block=False)
                return d.Event(head.place(), head.parse("phrase"), self.steps(line.children))
            case "phase":
                name = name_of(self.header(rest), opener)
                return d.Phase(name.place, name.text, *self.phase_parts(line.children))
            case "before" | "after":
                return d.Layer(place, opener, name_of(self.header(rest), "layer"), self.steps(line.children))
            case "example":
                return self._example(rest)
            case "change":
                return self._change(rest)
            case "":
                return self._entry(line)
        return self.keyword_line(opener, line)

    def _one_line(self, opener: str, line: Line) -> e.Node:
        line.absorb_continuations()
        self.prose_under(line)
        rest = sentence(opening(line, opener)[1])
        rest = rest.trimmed(1) if rest.code.startswith(":") else rest
        if opener == "forbid":
            forbid: d.Forbid = rest.parse("forbid")
            return forbid
        if opener == "remove":
            word, name = self._word_and_name(rest)
            return d.Remove(line.place(), word, name)
        name = name_of(rest, "line")
        if opener == "start at":
            return s.StartAt(line.place(), name)
        return (d.Extends if opener == "extends" else d.Period)(name.place, name.text)

    def _word_and_name(self, text: Stretch) -> tuple[e.Word, e.Name]:
        # A kind of several words is written with spaces: "legendary item Crown of Ash".
        found = re.match(r"\w+(?: [a-z]+(?= +[^a-z\s]))*?(?= +[^a-z\s])|\w+", text.code)
        if not found:
            raise mistake("syntax", text.place(), "this line declares nothing", "start prose with >")
        word = e.Word(text.place(0, found.end()), found[0].lower().replace(" ", "_"))
        return word, name_of(text.trimmed(found.end()), found[0].lower())

    def _entry(self, line: Line) -> d.Entry:
        whole = Stretch(line)
        labelled = LABEL.match(whole.code)
        if labelled and " " not in labelled[1] and line.children:
            name = whole.trimmed(labelled.end()).text.removesuffix(":")
            self.unreadable.add(fold(name or labelled[1]))
            if name:
                raise mistake(
                    "syntax",
                    line.place(),
                    "the name goes before the colon",
                    f"write {labelled[1].lower()} {name}:",
                )
            hint = f"put the word for what it is before its name, as in: table {labelled[1]}:"
            raise mistake("syntax", line.place(), "this line needs both a kind and a name", hint)
        if (labelled and not whole.code.endswith(":")) or whole.code.startswith("|"):
            hint = "indent it by two spaces, under what it belongs to"
            raise mistake("indent", line.place(), "this line belongs inside a block", hint)
        if not whole.code.endswith(":") and not line.children:
            otherwise = "start prose with >, or end a declaration with a colon"
            hint = did_you_mean(whole.code.split()[0], OPENERS, otherwise)
            raise mistake("syntax", line.place(), "this line declares nothing", hint)
        head = self.header(whole, needs_block=False)
        parameters: list[d.Parameter] = []
        if found := re.search(r"\(\s*\w+\s*:.*\)$", head.code):
            parameters = head.part(found.start()).parse("parameters")
            head = head.trimmed(0, found.start())
        word, title = self._word_and_name(head)
        return d.Entry(title.place, word, title.text, parameters, list(self.each(line.children, self.entry_member)))

    def _pattern(self, rest: Stretch) -> d.Pattern:
        def template(text: Stretch) -> d.Written:
            if not _TEMPLATE.match(text.code):
                hint = 'write pattern effect "draw (amount: number) cards":'
                raise mistake("syntax", text.place(), "a pattern's wording stands in quotes", hint)
            return text.part(1, -1).written()

        def member(line: Line) -> e.Node:
            opener, other = opening(line, "or")
            return template(other) if opener else self.entry_member(line)

        head = self.header(rest, needs_block=False)
        word = head.code.partition(" ")[0]
        first = template(head.trimmed(len(word)))
        members = self.each(rest.line.children, member)
        templates = [first, *(other for other in members if isinstance(other, d.Written))]
        kind = e.Word(head.place(0, len(word)), word)
        return d.Pattern(first.place, kind, templates, [other for other in members if other not in templates])

    def _table(self, rest: Stretch) -> d.Table:
        def member(line: Line) -> e.Node:
            if not line.raw.startswith("|"):
                is_field = re.match(r"[^\W\d]+:", line.raw) and not re.search(r"\t|\|", line.raw)
                return self.field(line) if is_field else _pasted_row(line)
            whole = Stretch(line, ROW_END.sub("", line.raw))
            cells = [whole.trimmed(*found.span(1)).written() for found in CELL.finditer(whole.text)]
            row = d.Row(line.place(0, len(line.raw)), cells)
            for cell in cells:
                # One that fails is left to the checker, which knows the tables that it may name.
                with suppress(Mistake):
                    if re.search(r"\{[^{}]*[(.]", cell.text):
                        row.quoting[cell.text] = Stretch.of(cell).as_text(markdown=False)
            return row

        name = name_of(self.header(rest), "table")
        # Pasted rows are often indented unevenly, so a deeper one is a row like any other.
        lines = [
            each
            for line in rest.line.children
            for each in ([line] if LABEL.match(line.raw) else [line, *line.descendants()])
        ]
        members = self.each(_unwrapped(lines), member)
        rows = [row for row in members if isinstance(row, d.Row)]
        others = [other for other in members if not isinstance(other, d.Row)]
        filled = [row for row in rows if not all(re.fullmatch(r"[\s:–—-]*", cell.text) for cell in row.cells)]
        return d.Table(name.place, name.text, filled, others)

    def _numbered(self, rule: str) -> Callable[[Line], e.Node]:
        def read(line: Line) -> e.Node:
            line.absorb_continuations()
            self.prose_under(line)
            found = re.match(r"\d+[.)]", line.text)
            if not found:
                raise mistake("syntax", line.place(), "this line needs its number", "start it with 1. or 2.")
            numbered: e.Node = sentence(Stretch(line).trimmed(found.end())).parse(rule)
            return numbered

        return read

    def _example(self, rest: Stretch) -> d.Example:
        name = name_of(self.header(rest), "example")
        self.in_example = True
        steps = self.steps(rest.line.children)
        self.in_example = False
        return d.Example(name.place, name.text, steps)

    def _change(self, rest: Stretch) -> d.Change:
        rest.line.absorb_continuations()
        rest = opening(rest.line, "change")[1]
        place = rest.line.place()
        if (
            not rest.code.startswith("let ")
            and not rest.code.endswith(":")
            and (found := re.match(r"(\w+(?: \w+){0,4}?)(?:\s+to\s|\s*=)", without_quoted(rest.code)))
        ):
            value = sentence(rest.trimmed(found.end())).parse("expression")
            formula = d.Formula(
                rest.place(0, found.end(1)), found[1].lower().replace(" ", "_"), [], None, value, [], "change"
            )
            formula.prose = self.prose_under(rest.line)
            return d.Change(place, formula)
        start, line = rest.place(), rest.line
        if not line.children and opening(Line(start.file, 0, 0, rest.text), "let", "start at")[0] == "":
            hint = "write change goal to 50, or end the line with a colon and put the changes under it"
            raise mistake("syntax", place, "change it to what?", hint)
        text = rest.text.partition("\n")[0]
        inner = Line(start.file, start.line, start.column, text, line.children, line.continued_by)
        is_action = opening(inner, "action")[0]
        return d.Change(place, self.keyword_line(is_action, inner) if is_action else self.top(inner))
