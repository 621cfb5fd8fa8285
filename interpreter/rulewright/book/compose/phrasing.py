"""Puts a checked expression into English, as a noun phrase."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import attrs

from rulewright.book.compose import conditions, functions
from rulewright.book.compose.clauses import Clause
from rulewright.book.compose.composer import Composer, escaped
from rulewright.book.compose.inflection import MODALS, is_plural, is_qualified, ordinal, singular
from rulewright.book.compose.nouns import GAME, IT, YOU, Noun, common, joined, known, of_field, variable
from rulewright.book.compose.resolved import NOT_CONSTANT, Resolved, inner
from rulewright.model.dice import Term
from rulewright.model.kinds import Field
from rulewright.model.tables import Table
from rulewright.model.types import TRUTH, TableType, noun
from rulewright.model.values import Entry, as_text
from rulewright.packs.namespace import bare
from rulewright.support.english import listed, plural, spaced, with_article
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_SIGNS = {"*": "×", "-": "−"}
_STANDING = {"it": IT, "this": IT, "holder": YOU, "you": YOU, "actor": YOU, "game": GAME}
_STANDING["bearer"] = IT.own(common("bearer"))


class Range(NamedTuple):
    """What a binder goes over. `words` follow "each" or "any": "player", "of your creatures"."""

    words: str
    source: Noun


def each_of(ranges: Sequence[Range]) -> str:
    return listed(f"each {each.words}" for each in ranges)


@attrs.frozen
class Voice:
    """Speaks of expressions from one place in the rules."""

    composer: Composer
    # How to refer to a local, or to a field where a bare word means it.
    names: dict[str | Field, Noun] = attrs.Factory(dict)
    # Nobody would take an item of a range twice, so there `distinct` goes without saying.
    in_range: bool = False
    in_example: bool = False

    @property
    def resolved(self) -> Resolved:
        return self.composer.resolved

    def naming(self, name: str | Field, words: Noun) -> Voice:
        return attrs.evolve(self, names={**self.names, name: words})

    def given(self, parameters: list[d.Parameter]) -> Voice:
        return attrs.evolve(self, names={**self.names, **{each.name: variable(each.name) for each in parameters}})

    def item_noun(self, binder: e.Binder) -> str:
        """What to call one item of a range. A name of a letter or two gives way to the range's own."""
        if len(binder.name.text) > 2:
            return spaced(binder.name.text)
        source = inner(binder.source)
        while isinstance(source, e.Filter):
            source = inner(source.source)
        word = source.field if isinstance(source, e.Get) else source.kind if isinstance(source, e.Every) else source
        if isinstance(word, e.Word) and (is_plural(spaced(word.text)) or isinstance(source, e.Every)):
            return singular(spaced(word.text))
        return "one"

    def source(self, binder: e.Binder) -> Noun:
        # In its own `where`, the binder's name means the item.
        return attrs.evolve(self, in_range=True).naming(binder.name.text, IT).value(binder.source)

    def over(self, binders: list[e.Binder]) -> tuple[Voice, list[Range]]:
        """The voice inside some ranges, and the ranges."""
        voice, ranges = self, []
        for binder in binders:
            item, source = voice.item_noun(binder), voice.source(binder)
            names = [spaced(each.text) for each in e.walk(binder.source) if isinstance(each, e.Word)]
            if source.is_players or (source.is_plain and source.head == plural(item)):
                words = item = singular(source.head)
            elif isinstance(inner(binder.source), e.Every):
                words = item
            elif item == "one" or any(plural(item) in name for name in (source.head, *names)):
                words = f"of {source}"
            else:
                words = f"{item} {'among' if source.plural else 'in'} {source}"
            ranges.append(Range(words, source))
            voice = voice.naming(binder.name.text, common(item, "that"))
        return voice, ranges

    def text(self, node: e.Text) -> str:
        return "".join(escaped(part) if isinstance(part, str) else str(self.value(part)) for part in node.parts)

    def clause(self, node: e.Expression, holds: bool = True) -> Clause:
        return conditions.clause(self, node, holds)

    def value(self, node: e.Expression) -> Noun:
        match node:
            case e.Number():
                return known(as_text(node.value), node.value)
            case e.Dice():
                words = Term(node.count, node.sides, 1, node.manner).in_words
                return Noun(words, qualified=bool(node.manner), is_figure=not node.manner)
            case e.Text(literal=""):
                return known("empty", "")
            case e.Text():
                return Noun(self.text(node), qualified=is_qualified(node.literal or ""))
            case e.Symbols():
                return Noun(escaped(node.text), is_figure=True)
            case e.Word():
                return self._word(node)
            case e.Name():
                return self._name(node)
            case e.Group():
                return self.value(node.inner)
            case e.ListOf():
                return joined([self.value(item) for item in node.items]) if node.items else known("none", ())
            case e.Get(field=e.Word(text="name")):
                return self.value(node.subject)
            case e.Get():
                return self.value(node.subject).own(common(node.field.text))
            case e.Index():
                return self._indexed(node)
            case e.Call():
                return self._call(node)
            case e.Unary(operator="+"):
                return self.value(node.operand)
            case e.Unary(operator="-"):
                size = self._operand(node.operand)
                return Noun(f"−{size}", qualified=size.qualified, is_figure=size.is_figure, magnitude=size)
            case e.Binary() if node.operator in _ARITHMETIC:
                return _arithmetic(node, self._operand(node.left), self._operand(node.right))
            case e.Unary() | e.Binary() | e.IsA():
                return self.whether(node)
            case e.Conditional():
                otherwise = self.value(node.otherwise)
                return self.value(node.then).followed_by(
                    f" if {self.clause(node.condition)}, and otherwise {otherwise}"
                )
            case e.Filter():
                source = self.value(node.source)
                return source.followed_by(f" {self.clause(node.condition).relative(source.plural)}")
            case e.Each():
                return self._each(node)
            case e.Roll():
                roller = f" by {self.value(node.roller)}" if node.roller else ""
                return common("roll", "a").followed_by(f" {self.rolled(node, 'of ')}{roller}")
            case e.Best():
                return common("one", "the").followed_by(f" picked by {self.priority(node)}")
            case e.Every():
                return attrs.evolve(common(plural(node.kind.text), "the"), plural=True)
            case e.New():
                return Noun(f"new {spaced(node.kind.text)}", "a")
            case e.Binding():
                return Noun(with_article(spaced(node.name.text)))
        raise self.composer.no_sentence(node)

    def whether(self, node: e.Expression) -> Noun:
        return Noun(str(self.clause(node)), "whether", qualified=True)

    def subject(self, node: e.Expression) -> Noun:
        """A setting is told as its figure, unless it is that figure that is in question."""
        field = self.resolved.field(node) if isinstance(node, e.Word) else None
        return common(bare(field.name), "the") if field and self._is_figure(field) else self.value(node)

    def key(self, node: e.Expression) -> str:
        """What things are ranked by: "power"."""
        key = self.value(node)
        return key.undetermined if key.outermost.is_definite or key.outermost.owner is IT else str(key)

    def is_table(self, node: e.Expression) -> bool:
        return isinstance(self.resolved.type(node), TableType)

    def rolled(self, node: e.Roll, before_dice: str = "") -> str:
        return f"{'on ' if self.is_table(node.what) else before_dice}{self.value(node.what)}"

    def priority(self, node: e.Best) -> str:
        priority = self.resolved.priority(node)
        return self.composer.link(priority, page=True) if priority else str(self.value(node.priority))

    def owner(self, node: e.Expression) -> Noun:
        """Whose field or formula a word, a dot or a call reads."""
        node = node.callee if isinstance(node, e.Call) else node
        if isinstance(node, e.Get):
            return self.value(node.subject)
        if member := self.resolved.member(node):
            is_global = member.field.owner is None or member.field.owner.name == "game"
            return GAME if is_global else self.names.get(member.implied) or _STANDING[member.implied]
        return IT if isinstance(node, e.Word) and self.resolved.is_cell(node) else GAME

    def arguments(self, node: e.Call) -> list[Noun]:
        """A formula's values in order, whether or not they are given by name."""
        field = self.resolved.field(node)
        order = {name: at for at, name in enumerate(field.parameters)} if field else {}
        named = sorted(node.named, key=lambda each: order.get(each.name.text, 0))
        return [self.value(each) for each in (*node.arguments, *(each.value for each in named))]

    def _operand(self, node: e.Expression) -> Noun:
        value = self.value(node)
        if isinstance(node, e.Group) and isinstance(node.inner, e.Binary | e.Conditional):
            return Noun(f"({value})", plural=value.plural, qualified=True, constant=value.constant)
        return value

    def _name(self, node: e.Name) -> Noun:
        named, words = self.resolved.constant(node), escaped(node.text)
        if isinstance(named, Entry | Table) and node.text in (named.name, bare(named.name)):
            words = self.composer.link(named, page=isinstance(named, Table))
        return Noun(words, qualified=is_qualified(node.text))

    def _is_figure(self, field: Field) -> bool:
        """Whether it is a top-level number or dice that nothing modifies."""
        rules, node = self.composer.rules, field.node
        if field.owner or field.parameters or not isinstance(node, d.Formula):
            return False
        is_modified = field.name in rules.modifiers or bare(field.name) in rules.modified_for_a_period
        return isinstance(node.value, e.Number | e.Dice) and not is_modified

    def _word(self, node: e.Word) -> Noun:
        if field := self.resolved.field(node):
            return self.names.get(field) or self._field(node, field)
        if local := self.names.get(node.text) or _STANDING.get(node.text):
            return local
        value = self.resolved.constant(node)
        if value is not NOT_CONSTANT:
            return known(node.text if value is None else as_text(value), value)
        if self.resolved.is_cell(node):
            return IT.own(common(node.text))
        # A modified formula's parameter, or what a base still names after a pack has removed it.
        return variable(node.text)

    def _field(self, node: e.Word, field: Field) -> Noun:
        if self._is_figure(field):
            value = self.composer.setting(field.name)
            return attrs.evolve(known(self.composer.value(value), value), is_figure=True)
        if field.owner and field in field.owner.choices:
            return attrs.evolve(common(f"chosen {noun(field.type)}", "the"), field=field)
        return self.owner(node).own(of_field(node.text, field))

    def _each(self, node: e.Each) -> Noun:
        voice, ranges = self.over(node.binders)
        if is_field_of_item(node.element, node.binders):
            assert isinstance(node.element, e.Get)
            return common(node.element.field.text, "the").followed_by(f" of {each_of(ranges)}")
        return voice.value(node.element).followed_by(f" for {each_of(ranges)}")

    def _indexed(self, node: e.Index) -> Noun:
        whole, key = self.value(node.subject), self.value(node.key)
        if self.is_table(node.subject):
            return common("row", "the").followed_by(f" for {key} in {whole}")
        if getattr(self.resolved.type(node.subject), "form", "") == "tally":
            return common("count", "the").followed_by(f" of {key} in {whole}")
        if isinstance(key.constant, int):
            return whole.one(ordinal(key.constant))
        return common("one", "the").followed_by(f" at position {key} in {whole}")

    def _call(self, node: e.Call) -> Noun:
        callee = node.callee
        if isinstance(callee, e.New):
            return functions.with_details(self, self.value(callee), node)
        if name := self.resolved.function(node):
            return functions.value(self, name, node)
        values = self.arguments(node)
        if not isinstance(callee, e.Word | e.Get):
            return self.value(callee).followed_by(f" ({joined(values)})")
        if self.resolved.type(node) and not self.resolved.member(node):
            # A kind's name only says which thing is meant.
            return values[0]
        return self._formula(node, callee.text if isinstance(callee, e.Word) else callee.field.text, values)

    def _formula(self, node: e.Call, name: str, values: list[Noun]) -> Noun:
        owner, formula = self.owner(node), common(name)
        if self.resolved.type(node) == TRUTH and name.partition("_")[0] in ("is", "has", *MODALS):
            return self.whether(node)
        if not values:
            return owner.own(formula)
        if len(values) == len(node.arguments) == 1 and isinstance(node.arguments[0], e.Name) and owner is not GAME:
            return owner.own(attrs.evolve(formula, nominal=f"{values[0]} {formula}"))
        if name.endswith(("_of", "_for", "_in", "_to", "_at", "_from", "_with")):
            return owner.own(formula).followed_by(f" {joined(values)}")
        if owner is GAME and len(values) == 1 and values[0].possessive:
            return values[0].own(formula)
        return owner.own(formula).followed_by(f" for {joined(values)}")


def is_field_of_item(node: e.Expression, binders: Sequence[e.Binder]) -> bool:
    """As in `c.power for each c in creatures`."""
    match node:
        case e.Get(subject=e.Word(text=name)):
            return [name] == [binder.name.text for binder in binders]
    return False


def _arithmetic(node: e.Binary, left: Noun, right: Noun) -> Noun:
    operator = node.operator
    if isinstance(node.left, e.Dice):
        whole = left.followed_by(f" {_SIGNS.get(operator, operator)} {right}")
    elif operator == "*" and 2 in (left.constant, right.constant):
        whole = Noun(f"twice {right if left.constant == 2 else left}", qualified=True)
    elif operator == "/" and right.constant == 2:
        whole = Noun(f"half of {left}", qualified=True, constant=Fraction(1, 2) if left.constant == 1 else NOT_CONSTANT)
    else:
        whole = left.followed_by(f" {_ARITHMETIC[operator]} {right}")
    if left.magnitude and operator in "*/":
        return attrs.evolve(whole, magnitude=_arithmetic(node, left.magnitude, right))
    return whole
