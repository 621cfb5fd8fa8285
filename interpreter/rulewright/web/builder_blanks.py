"""The parts of a builder's form: a blank for each field, and what each offers."""

from __future__ import annotations

import attrs

from rulewright.authoring.decks import Finding
from rulewright.book.compose.composer import Composer, titled
from rulewright.book.compose.entries import stat_block
from rulewright.book.document import Paragraph, plain
from rulewright.cards.looking_up import Wanted
from rulewright.checker.budgets import purchases
from rulewright.compiler.program import Program
from rulewright.model import types as t
from rulewright.model.kinds import Field, Kind
from rulewright.model.values import Entry
from rulewright.runtime.asking import takes_choice
from rulewright.support.english import counted, spaced
from rulewright.support.memos import cached_on_first_argument

_MOST_LISTED = 150
_MOST_TICKS = 24


@attrs.define
class Offer:
    """One thing that a field can hold."""

    name: str
    count: int = 0
    # A count that could not be read, which stays in its box.
    typed: str = ""
    price: str = ""
    about: tuple[str, ...] = ()
    # Why one more cannot be had.
    objections: list[str] = attrs.Factory(list)
    # For an entry that takes a choice: the kind of that choice, and its entries if they are few.
    choice: str = ""
    choices: list[str] = attrs.Factory(list)
    # The name of the pack that declares it.
    pack: str = ""
    # For an entry of a kept pack: that pack's title, and a name for the form that says which pack is meant.
    source: str = ""
    marked: str = ""

    @property
    def key(self) -> str:
        return self.marked or self.name


@attrs.define
class Blank:
    """`form` is "text", "number", "one", "name", "ticks", "names", "tally" or "deck"."""

    field: Field
    form: str
    is_main: bool
    typed: str = ""
    usual: str = ""
    kind: str = ""
    is_listed: bool = False
    offers: list[Offer] = attrs.Factory(list)
    findings: list[Finding] = attrs.Factory(list)
    # What stands against one more of anything, which is said once and not under each offer.
    objections: list[str] = attrs.Factory(list)
    # What the rules say that the field is for.
    about: str = ""
    # The cards in it that could be looked up.
    lacking: list[Wanted] = attrs.Factory(list)

    @property
    def label(self) -> str:
        return titled(self.field.name)


def budgets(kind: Kind) -> list[str]:
    return [name for name, field in kind.fields.items() if getattr(field.node, "manner", "") == "budget"]


def kind_in(of: t.Type) -> Kind | None:
    element = getattr(of, "element", of)
    return min(element.kinds, key=lambda kind: kind.name) if isinstance(element, t.Things) else None


def is_listed(kind: Kind | None) -> bool:
    is_closed = kind is not None and not (kind.source or kind.has_note("open") or kind.patterns)
    return kind is not None and is_closed and 0 < len(kind.entries) <= _MOST_LISTED


def form_of(field: Field) -> str | None:
    of, kind = field.type, kind_in(field.type)
    if not isinstance(of, t.Many):
        if kind is not None:
            return "one" if is_listed(kind) else "name" if kind.entries or kind.source else None
        return "one" if of == t.TRUTH else "number" if of == t.NUMBER else "text" if of == t.TEXT else None
    if field.name == "waives":
        return "ticks"
    if of.form == "list" and kind is not None and (kind.entries or kind.source):
        return "ticks" if is_listed(kind) and not field.holds and len(kind.entries) <= _MOST_TICKS else "names"
    return of.form if of.form in ("tally", "deck") and kind is not None else None


def allowances(kind: Kind) -> list[str]:
    """Numbers that the rules count down for themselves, under the name that a budget would: `x` and `x_left`."""

    def is_a_number(name: str) -> bool:
        field = kind.fields.get(name)
        return field is not None and field.name == name and not field.parameters and field.type == t.NUMBER

    names = [name.removesuffix("_left") for name in kind.fields if name.endswith("_left") and name not in kind.stored]
    return [name for name in names if name not in budgets(kind) and is_a_number(name) and is_a_number(f"{name}_left")]


def spent_on(program: Program, kind: Kind) -> dict[str, str]:
    """The field of each allowance whose count reads just one list."""
    found: dict[str, str] = {}
    for allowance in allowances(kind):
        read = program.effects.fields_read(kind.methods[f"{allowance}_left"])
        names = [
            name for name, field in kind.stored.items() if name in read and getattr(field.type, "form", "") == "list"
        ]
        found |= {allowance: names[0]} if len(names) == 1 else {}
    return found


def purpose_of(program: Program, field: Field) -> str:
    """What its `offer` line says, unless that quotes the language and so is meant for those who write it."""
    said = program.context.namespace.purpose(field.place) if field.name != "waives" else ""
    return "" if "`" in said else said


def prices_of(kind: Kind) -> dict[str, tuple[str, str]]:
    """For each tally that is paid for, the field that has an item's price, and the budget that pays."""
    return {field: (price, unit) for unit in budgets(kind) for field, price in purchases(kind, unit).items()}


def offer_of(program: Program, entry: Entry, price: tuple[str, str] | None, is_described: bool) -> Offer:
    offer, rules = Offer(entry.name), program.rules
    if entry.origin_ in rules.written and (pack := rules.pack_of(rules.places[entry.origin_])):
        offer.pack = pack.name
    if price:
        offer.price = counted(getattr(entry, price[0]), spaced(price[1]).removesuffix("s"))
    if is_described and entry.origin_ is entry:
        offer.about = _described(program, entry)
    if takes_choice(entry):
        kind = kind_in(entry.kind_.choices[0].type)
        offer.choice = kind.name if kind else entry.kind_.choices[0].name
        is_one_listed = len(entry.kind_.choices) == 1 and is_listed(kind)
        offer.choices = [each.name for each in kind.entries] if kind and is_one_listed else []
    return offer


@cached_on_first_argument
def _described(program: Program, entry: Entry) -> tuple[str, ...]:
    """What the book says of it."""
    if entry not in program.rules.written:
        return ()
    block = stat_block(Composer(program), entry)
    fields = [f"{field.label}: {plain(field.value)}" for field in block.fields]
    body = [plain(each.text) for each in block.body if isinstance(each, Paragraph)]
    return tuple(filter(None, [plain(block.flavour), *fields, *body]))
