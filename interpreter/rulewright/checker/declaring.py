"""Registers every declaration, in an order that lets each refer to any other."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from typing import Any, TypeVar

from rulewright.checker import budgets, formulas, members, patterns, phases, priorities, steps, tables, verbs
from rulewright.checker.context import Context
from rulewright.checker.literals import segments
from rulewright.checker.scope import Scope
from rulewright.checker.table_coverage import check_redirects
from rulewright.model import code as c
from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Example, Phrase, Priority
from rulewright.model.tables import Table
from rulewright.model.values import Entry
from rulewright.packs.header import HEADER_FIELDS
from rulewright.packs.merging import other_names
from rulewright.support import limits
from rulewright.support.english import fold, listed, plain, spaced
from rulewright.support.problems import Mistake, Place, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

LANGUAGE_VERSION = 1
_KIND_NOTES = (
    "open",
    "with a sheet",
    "in a box",
    "on a page of its own",
    "in stages",
    "in lower case",
    "with no reminder text",
    "from card data",
    "from set data",
)
_DECLARED_ALREADY = frozenset((d.Kind, d.Has, d.Formula, d.Pattern))
Declaration = TypeVar("Declaration", bound=e.Node)


class Declarer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.rules = context.rules
        self._by_type: dict[type, list[Any]] = {}
        for node in self.rules.contents:
            self._by_type.setdefault(type(node), []).append(node)
        self.parts: dict[Kind, list[tuple[e.Node, bool]]] = {}

    def each(self, of: type[Declaration], declare: Callable[[Declaration], object]) -> None:
        self._over(self._by_type.get(of, ()), declare)

    def _over(self, nodes: Iterable[Declaration], declare: Callable[[Declaration], object]) -> None:
        for node in nodes:
            try:
                defined = declare(node)
            except Mistake as error:
                self.rules.report(error)
                self.context.give_up_if_swamped()
                self.context.unreadable.add(fold(getattr(node, "name", "")))
            else:
                if defined is not None:
                    self.rules.defined_by[node] = defined

    def declare_all(self) -> None:
        context, rules = self.context, self.rules
        self.each(d.Kind, self._name_kind)
        self.each(d.Kind, self._link_kind)
        self.each(d.Kind, self._limit_lineage)
        self.each(d.Has, lambda node: self._gather(context.kind(e.Word(node.place, node.kind)), node.members, False))
        rules.verbs += verbs.built_in_verbs(context)
        self.each(d.Period, lambda node: rules.periods.add(node.name))
        self.each(d.Table, self._table)
        self.each(d.Phase, lambda node: phases.name_phase(context, node))
        self.each(d.Layer, lambda node: context.layers.setdefault(fold(node.target.text), []).append(node))
        self.each(d.Forbid, lambda node: context.forbids.setdefault(fold(node.action.text), []).append(node))
        kinds = sorted(self.parts, key=lambda kind: len(kind.lineage))
        for kind in kinds:
            self._fill_kind(kind)
        self.each(d.Formula, lambda node: formulas.declare_formula(context, None, node))
        self.each(d.Entry, self._name_entry)
        self.each(d.Strategy, self._strategy)
        for kind in kinds:
            own = [node for node, _ in self.parts[kind] if isinstance(node, d.Formula) and node.manner == "budget"]
            budgets.declare_budgets(context, kind, own)
        self.each(d.Entry, self._fill_entry)
        self._declare_by_naming()
        self.each(d.Stray, self._stray)
        self.each(d.Pattern, lambda node: patterns.declare_pattern(context, node))
        self._over([node for node in rules.contents if type(node) not in _DECLARED_ALREADY], self._other)
        self.each(s.StartAt, self._start)
        phases.link_actions(context)
        self._check_settings()

    def declare_content(self, nodes: list[e.Node]) -> None:
        """For entries, tables and prose that come after everything else has been declared."""
        entries = [node for node in nodes if isinstance(node, d.Entry)]
        self._over([node for node in nodes if isinstance(node, d.Table)], self._table)
        self._over(entries, self._name_entry)
        self._over(entries, self._fill_entry)
        self._declare_by_naming()
        self._over(nodes, self._other)

    def _name_kind(self, node: d.Kind) -> Kind:
        kind = Kind(node.name, node.place)
        names = self.context.attempt(lambda: formulas.former_names(node.notes, *_KIND_NOTES), ())
        kind.notes = frozenset(note.text for note in node.notes)
        for name in (node.name, *names):
            self.rules.kinds[name] = kind
        self._gather(kind, node.members, True)
        if kind.notes & {"from card data", "from set data"}:
            truth = e.TypeName(node.place, "yes", "or", e.TypeName(node.place, "no"))
            self._gather(kind, [d.Slot(node.place, "known", truth, e.Word(node.place, "yes"), False, False, [])], True)
        return kind

    def _link_kind(self, node: d.Kind) -> None:
        kind = self.rules.kinds[node.name]
        if kind.name in ("thing", "game"):
            return
        kind.parent = self.rules.kinds["thing"]
        try:
            parent = self.context.kind(node.parent) if node.parent else kind.parent
            ancestor: Kind | None = parent
            while ancestor and ancestor is not kind:
                ancestor = ancestor.parent
            if ancestor or parent.name == "game":
                raise mistake("cycle", node.place, f"{kind.name} cannot extend {parent.name}", "remove the extends")
            kind.parent = parent
        finally:
            kind.parent.children.append(kind)

    def _limit_lineage(self, node: d.Kind) -> None:
        kind = self.rules.kinds[node.name]
        ancestor, depth = kind.parent, 0
        while ancestor and depth < limits.NESTING:
            ancestor, depth = ancestor.parent, depth + 1
        if ancestor:
            message = f"kinds extend one another more than {limits.NESTING} deep here"
            self.context.give_up(node.place, message, "have it extend a kind nearer the top")

    def _gather(self, kind: Kind, nodes: Iterable[e.Node], required: bool) -> None:
        self.parts.setdefault(kind, []).extend((node, required) for node in nodes)

    def _fill_kind(self, kind: Kind) -> None:
        required = dict(self.parts[kind])

        def declare(node: e.Node) -> None:
            if isinstance(node, d.Slot):
                formulas.declare_slot(self.context, kind, node, required[node])
            elif isinstance(node, d.Field):
                names = [name for line in node.lines for name in segments(line)]
                self._over(names, lambda name: self.context.entries.declare(kind, name.text.strip('."'), name.place))
            else:
                members.declare_member(self.context, kind, node)

        self._over(required, declare)

    def _table(self, node: d.Table) -> Table:
        table = Table(node.name, node, lambda table: tables.read_table(self.context, table))
        for name in (node.name, *other_names(node.members, "formerly", "also")):
            self.rules.tables[fold(name)] = table
        self.context.later(node.place, lambda: check_redirects(self.context, table))
        for row in node.rows:
            self.context.later(row.place, lambda: table.shape)
        return table

    def _name_entry(self, node: d.Entry) -> Entry | None:
        if node.word.text != "ruleset":
            return members.declare_entry(self.context, node)
        pack = self.rules.pack_of(node.place)
        if "title" in pack.header:
            raise mistake("duplicate", node.place, "this ruleset has two ruleset blocks", "keep one")
        pack.header["title"] = node.name
        self._over([member for member in node.members if isinstance(member, d.Field)], self._header_field)
        return None

    def _stray(self, node: d.Stray) -> None:
        from rulewright.checker.kind_hints import stray_head

        self.context.reword(node.problem, stray_head(self.context, node))

    def _header_field(self, field: d.Field) -> None:
        if not field.label:
            hint = "start prose with >, or put a list under the entry that it belongs to"
            raise mistake("missing-colon", field.place, "this line is neither a field nor prose", hint)
        label = spaced(field.label).replace("license", "licence").replace("color", "colour")
        if label not in HEADER_FIELDS:
            hint = did_you_mean(label, HEADER_FIELDS, f"it can have {listed(HEADER_FIELDS, 'or')}")
            raise mistake("unknown-field", field.place, f'a ruleset has no "{label}"', hint)
        text = "\n".join(line.text for line in field.lines)
        place = field.lines[0].place if field.lines else field.place
        pack = self.rules.pack_of(field.place)
        if label == "language" and text != str(LANGUAGE_VERSION):
            message = f"these rules are in version {text} of the language, and only {LANGUAGE_VERSION} is known"
            raise mistake("bad-value", place, message, "install a newer Rulewright")
        if label == "players":
            found = re.fullmatch(r"(\d{1,3})(?:\s*(?:to|-|or)\s*(\d{1,3}))?\.?", plain(text))
            if not found or int(found[1]) > int(found[2] or found[1]):
                raise mistake("bad-value", place, f'"{text}" is not a number of players', "write it like this: 2 to 6")
            if self.rules.main.builds_on(pack):
                self.rules.players = int(found[1]), int(found[2] or found[1])
        if label == "finish before upgrading":
            self._over(field.lines, self._finish_before_upgrading)
        pack.header[label] = "" if (label, text) == ("layer", "no") else text

    def _finish_before_upgrading(self, line: d.Written) -> None:
        name = e.Name(line.place, plain(line.text).strip('."'))
        # A pack may have removed a phase that its base lists.
        if ("phase", fold(name.text)) not in self.context.merger.removed:
            self.rules.finished_before_upgrading.add(self.context.phase(name))

    def _fill_entry(self, node: d.Entry) -> None:
        if entry := self.rules.defined_by.get(node):
            members.fill_entry(self.context, entry, node.members, node.parameters)
            if entry.kind_.public.name == "board":
                self.context.later(node.place, lambda: self._check_board(entry))

    def _declare_by_naming(self) -> None:
        declaring = [field for kind in self.parts for field in kind.own_fields.values() if field.declares]
        for field in declaring:
            written = (
                (self.rules.written.get(entry, {}).get(field.name) for entry in field.owner.entries)
                if field.owner
                else ()
            )
            names = [name for each in written if each for line in each.lines for name in segments(line)]
            for name, kind in product(names, list(field.kinds)[:1]):
                text = name.text.strip('."')
                if fold(text) not in ("none", "nothing", "-") and not self.context.entries.declared(kind, text):
                    self.context.entries.declare(kind, text, name.place)

    def _check_board(self, board: Entry) -> None:
        written = self.rules.written[board]
        found = re.fullmatch(r"(\d{1,4}) *(?:by|x|\*) *(\d{1,4})", plain(board.size))
        if not found or not all(1 <= int(side) <= limits.BOARD_SIDE for side in found.groups()):
            hint = f"write it like this: 6 by 6, with at most {limits.BOARD_SIDE} a side"
            raise mistake("bad-value", self.rules.places[board], f"{board.name} needs a size", hint)
        if board.adjacent not in ("sides", "diagonals"):
            raise mistake(
                "bad-value",
                written["adjacent"].place,
                "which spaces are adjacent?",
                "write sides or diagonals",
            )

    def _strategy(self, node: d.Strategy) -> Entry:
        entry = self.context.entries.declare(self.rules.kinds["strategy"], node.name, node.place)
        name = f"strategy {node.name}"
        self.rules.strategies[entry] = self.context.routine(
            name, node.place, lambda: priorities.strategy_body(self.context, entry)
        )
        return entry

    def _other(self, node: e.Node) -> object:
        context, rules = self.context, self.rules
        proses = [node] if isinstance(node, s.Prose) else []
        if isinstance(node, d.Table | d.Priority | d.Strategy) or (
            isinstance(node, d.Entry) and node.word.text == "ruleset"
        ):
            proses = [
                each
                for each in getattr(node, "prose", None) or getattr(node, "members", [])
                if isinstance(each, s.Prose)
            ]
        for prose in proses:
            steps.quote(Scope.of(context, "formula"), prose.text)
        match node:
            case d.Verb():
                members.declare_verb(context, None, node)
            case d.Event():
                event = members.phrase_of(context, node.phrase)
                if node.steps:
                    event.routine = context.routine(
                        f"event {event.text}", node.place, lambda: _event_body(context, event, node)
                    )
                rules.events.append(event)
            case d.Rule() | d.Trigger() | s.Modify():
                members.declare_member(context, rules.kinds["game"], node)
            case d.Priority():
                rules.priorities[node.name] = Priority(node, formulas.declare_priority(context, node))
                return rules.priorities[node.name]
            case d.Phase() if node in rules.defined_by:
                phases.fill_phase(context, rules.defined_by[node])
            case d.Example():
                routine = context.routine(
                    "example",
                    node.place,
                    lambda: c.Body((), steps.block(Scope.of(context, "example"), node.steps)),
                    3,
                )
                rules.examples.append(Example(node, routine))
                return rules.examples[-1]
        return None

    def _start(self, node: s.StartAt) -> None:
        pack = self.rules.pack_of(node.place)
        same_pack = [other for other in self._by_type[s.StartAt] if self.rules.pack_of(other.place) is pack]
        if same_pack[0] is not node:
            raise mistake(
                "duplicate",
                node.place,
                "play can start at only one phase",
                "remove one line",
                same_pack[0].place,
            )
        phase = self.context.phase(node.phase)
        # The ruleset that is played says where to start; a layer given beside it does not.
        if self.rules.main.builds_on(pack):
            self.rules.start = phase

    def _check_settings(self) -> None:
        known = [name for name, field in self.rules.values.items() if getattr(field.node, "manner", "") == "setting"]
        for name in list(self.rules.settings):
            place = Place(f"--set {name}", 0)
            if name not in known:
                hint = f"the settings are {listed(known)}" if known else "these rules have no settings"
                self.rules.report(self.context.unknown("setting", name, place, known, hint))
                continue
            field = self.rules.values[name]
            self.rules.settings[field.name] = self.rules.settings[name]
            self.context.later(place, partial(getattr, field.formula, "body"))


def _event_body(context: Context, event: Phrase, node: d.Event) -> c.Body:
    scope, parameters = members.slot_scope(context, event)
    return c.Body(parameters, steps.block(scope, node.steps))
