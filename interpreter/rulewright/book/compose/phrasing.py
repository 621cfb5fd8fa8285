"""Puts expressions into English: a value as a noun phrase, and a condition as a clause."""

from __future__ import annotations

import re

import attrs

from rulewright.book.compose.composer import Composer, escaped
from rulewright.book.compose.inflection import (
    ADJECTIVES,
    agreeing,
    bare_verb,
    is_plural,
    ordinal,
    possessive,
    singular,
)
from rulewright.model.dice import Term
from rulewright.model.kinds import Field, Kind
from rulewright.model.tables import Table
from rulewright.model.types import Things, noun
from rulewright.model.values import as_text
from rulewright.support.english import listed, plural, spaced, with_article
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_ORDER = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_LITERALS = {"yes": "yes", "no": "no", "nothing": "nothing", "game": "the game", "it": "it"}
_OWNED = re.compile(r"((?:(?! of ).)+)'s (\w+)")
_MODALS = ("can", "could", "may", "must", "will", "would")
_QUESTION = re.compile(r"(?![A-Z])|(Is|Are|Was|Were|Do|Does|Did|Has|Have|Can|Will|Shall|Would|Any|With|The|An?)\b")
# Each built-in function, with its values in order.
_FUNCTIONS = {
    "round_down": "{0} (rounded down)",
    "round_up": "{0} (rounded up)",
    "round": "{0} (rounded to the nearest whole number)",
    "abs": "the size of {0}",
    "clamp": "{0} (at least {1}, and at most {2})",
    "raised": "{0} to the power of {1}",
    "remainder": "the remainder of {0} divided by {1}",
    "dice": "{0} dice of the size {1}",
    "chance_above": "the chance that {0} rolls more than {1}",
    "sum": "the total of {0}",
    "random": "one of {0} at random",
    "top": "the top {1} of {0}",
    "skip": "all but the first {1} of {0}",
    "after": "the next of {1} after {0}",
    "before": "the one of {1} before {0}",
    "starting_with": "{1}, starting with {0}",
    "position": "the place of {0} among {1}",
    "reversed": "{0} in reverse order",
    "distinct": "{0} (each counted once)",
    "shuffled": "{0} in random order",
    "shared": "what {0} and {1} have in common",
    "numbers": "the numbers from {0} to {1}",
    "repeated": "{1} of {0}",
    "copy": "a copy of {0}",
    "broken_rules": "the rules that {0} breaks",
    "has_card_data": "there is card data",
    "printed_in": "the cards printed in {0}",
    "rows": "the rows of {0}",
    "roll_different": "{1} different results from {0}",
    "ask_one": "a chosen one of {1}",
    "ask_several": "any chosen from {1}",
    "ask_number": "a number of your choice",
    "ask_text": "words of your choice",
    "ask_name": "a {1} of your choice",
    "ask_deck": "a deck of your choice",
    "space_at": "the space {1}",
    "border_between": "the border between {0} and {1}",
    "distance": "the distance from {0} to {1}",
    "neighbours": "the spaces next to {0}",
    "reachable": "the spaces within {1} steps of {0}",
    "path": "the shortest way from {0} to {1}",
    **dict.fromkeys(("origin", "flatten", "tally", "signed", "lower_case", "join", "read", "wording"), "{0}"),
}


def inner(node: e.Expression) -> e.Expression:
    return inner(node.inner) if isinstance(node, e.Group) else node


def called(node: e.Expression) -> str:
    """The name of the function that an expression calls, if it is such a call."""
    node = inner(node)
    return node.callee.text if isinstance(node, e.Call) and isinstance(node.callee, e.Word) else ""


def field_noun(name: str, field: Field | None = None) -> str:
    """A field that is named by an adjective takes its kind's noun: "active player"."""
    if name in ADJECTIVES and field and isinstance(field.type, Things):
        return f"{name} {noun(field.type)}"
    return spaced(name)


@attrs.frozen
class Voice:
    """Speaks of expressions from one place in the rules. `names` says how each local is referred to."""

    composer: Composer
    this: Kind | None = None
    names: dict[str, str] = attrs.Factory(dict)
    # Whether a bare field is one of `it`.
    about_it: bool = False

    def naming(self, name: str, words: str) -> Voice:
        return attrs.evolve(self, names={**self.names, name: words})

    def on_it(self) -> Voice:
        return attrs.evolve(self, about_it=True).naming("it", "it")

    def item_noun(self, binder: e.Binder) -> str:
        """What to call one item of a range. A name of a letter or two gives way to the range's own."""
        if len(binder.name.text) > 2:
            return spaced(binder.name.text)
        source = inner(binder.source)
        while isinstance(source, e.Filter):
            source = inner(source.source)
        word = source.field if isinstance(source, e.Get) else getattr(source, "kind", source)
        if isinstance(word, e.Word) and (is_plural(spaced(word.text)) or isinstance(source, e.Every)):
            return singular(spaced(word.text))
        return "one"

    def source(self, binder: e.Binder) -> str:
        """What a range is over. Nobody would take an item twice, so `distinct` goes without saying."""
        return self.value(binder.source).replace(_FUNCTIONS["distinct"].format(""), "")

    def all_of(self, conditions: list[e.Expression]) -> list[str]:
        """Clauses to be joined by "and"."""
        is_choice = [len(conditions) > 1 and getattr(inner(x), "operator", "") == "or" for x in conditions]
        return ["either " * either + self.clause(x) for x, either in zip(conditions, is_choice, strict=True)]

    def given(self, parameters: list[d.Parameter]) -> Voice:
        voice = self
        for each in parameters:
            is_word = len(each.name) > 2
            voice = voice.naming(each.name, f"the {spaced(each.name)}" if is_word else each.name.capitalize())
        return voice

    def over(self, binders: list[e.Binder]) -> tuple[Voice, str]:
        """The voice inside a range, and the range: "each of your creatures"."""
        voice, ranges = self, []
        for binder in binders:
            item, source = voice.item_noun(binder), voice.source(binder)
            if source == "the players" or source == f"the {plural(item)}":
                item = singular(source.removeprefix("the "))
                ranges.append(f"each {item}")
            elif isinstance(inner(binder.source), e.Every):
                ranges.append(f"each {item}")
            elif item == "one" or plural(item) in source:
                ranges.append(f"each of {source}")
            else:
                ranges.append(f"each {item} {'among' if is_plural(source) else 'in'} {source}")
            voice = voice.naming(binder.name.text, f"that {item}")
        return voice, listed(ranges)

    def text(self, node: e.Text) -> str:
        return "".join(escaped(part) if isinstance(part, str) else self.value(part) for part in node.parts)

    def value(self, node: e.Expression) -> str:
        match node:
            case e.Number():
                return as_text(node.value)
            case e.Dice():
                return Term(node.count, node.sides, 1, node.manner).in_words
            case e.Text():
                return self.text(node)
            case e.Symbols():
                return escaped(node.text)
            case e.Word():
                return self._word(node.text)
            case e.Name():
                return self._name(node.text)
            case e.Group():
                return self.value(node.inner)
            case e.ListOf():
                return listed(map(self.value, node.items)) or "none"
            case e.Get(field=e.Word(text="name")):
                return self.value(node.subject)
            case e.Get():
                return possessive(self.value(node.subject), spaced(node.field.text))
            case e.Index():
                return self._indexed(node)
            case e.Call():
                return self._call(node)
            case e.Unary(operator="+"):
                return self.value(node.operand)
            case e.Unary(operator="-"):
                return f"−{self._operand(node.operand)}"
            case e.Binary() if node.operator in _ARITHMETIC:
                return self._arithmetic(node)
            case e.Conditional():
                then, otherwise = self.value(node.then), self.value(node.otherwise)
                return f"{then} if {self.clause(node.condition)}, and otherwise {otherwise}"
            case e.Filter():
                source = self.value(node.source)
                return f"{source} {self.relative(node.condition, is_plural(source))}"
            case e.Each():
                voice, ranges = self.over(node.binders)
                if isinstance(node.element, e.Get) and len(node.binders) == 1:
                    owner = voice.value(node.element.subject)
                    if owner == voice.names[node.binders[0].name.text]:
                        return f"the {spaced(node.element.field.text)} of {ranges}"
                return f"{voice.value(node.element)} for {ranges}"
            case e.Roll():
                return f"a roll {'on' if self.is_table(node.what) else 'of'} {self.value(node.what)}"
            case e.Best():
                return f"the one picked by {self.priority(node)}"
            case e.Every():
                return f"the {plural(spaced(node.kind.text))}"
            case e.New():
                return f"a new {spaced(node.kind.text)}"
            case e.Binding():
                return with_article(spaced(node.name.text))
        return f"whether {self.clause(node)}"

    def is_table(self, node: e.Expression) -> bool:
        return isinstance(node, e.Name) or "table" in self.value(node)

    def priority(self, node: e.Best) -> str:
        name = called(node.priority) or getattr(node.priority, "text", "")
        priority = self.composer.rules.priorities.get(name)
        return self.composer.link(priority, page=True) if priority else spaced(name)

    def _operand(self, node: e.Expression) -> str:
        compound = isinstance(node, e.Group) and isinstance(node.inner, e.Binary | e.Conditional)
        return f"({self.value(node)})" if compound else self.value(node)

    def _arithmetic(self, node: e.Binary) -> str:
        left, right = self._operand(node.left), self._operand(node.right)
        if node.operator == "*" and "2" in (left, right) and not isinstance(node.left, e.Dice):
            return f"twice {right if left == '2' else left}"
        if (node.operator, right) == ("/", "2"):
            return f"half of {left}"
        if isinstance(node.left, e.Dice):
            return f"{left} {node.operator.replace('*', '×').replace('-', '−')} {right}"
        return f"{left} {_ARITHMETIC[node.operator]} {right}"

    def _name(self, name: str) -> str:
        named = self.composer.named(name)
        return self.composer.link(named, page=isinstance(named, Table)) if named else escaped(name)

    def _global(self, name: str) -> Field | None:
        return self.composer.rules.values.get(name) or self.composer.rules.kinds["game"].field(name)

    def owner_of(self, name: str) -> str:
        """Whose field a bare word is."""
        if self._global(name):
            return "the game"
        if self.this and self.this.field(name):
            return self.names.get("this", "it")
        return "it" if self.about_it else "you" if self.this else "the game"

    def _word(self, name: str) -> str:
        if name in self.names or name in _LITERALS:
            return self.names.get(name) or _LITERALS[name]
        if name in ("holder", "you", "actor", "this", "bearer"):
            return {"this": "it", "bearer": "its bearer"}.get(name, "you")
        rules, field = self.composer.rules, self._global(name)
        is_fixed = name not in rules.modifiers and name not in rules.modified_for_a_period
        if field and isinstance(field.node, d.Formula) and name in rules.values and is_fixed:
            is_figure = isinstance(field.node.value, e.Number | e.Dice)
            if is_figure and not field.parameters:
                return self.composer.value(self.composer.setting(name))
        own = self.this.field(name) if self.this else None
        if own and self.this and own in self.this.choices:
            return f"the chosen {noun(own.type)}"
        if name in rules.kinds and not (field or own or self.about_it) and not self._is_any_field(name):
            return f"the {spaced(name)}"
        return possessive(self.owner_of(name), field_noun(name, field or own))

    def _is_any_field(self, name: str) -> bool:
        return any(name in kind.own_fields for kind in self.composer.rules.kinds.values())

    def _indexed(self, node: e.Index) -> str:
        whole, key = self.value(node.subject), self.value(node.key)
        if isinstance(node.subject, e.Name):
            return f"the row for {key} in {whole}"
        if isinstance(node.key, e.Number) and isinstance(node.key.value, int):
            return _one_of(ordinal(node.key.value), whole)
        return f"the count of {key} in {whole}"

    def _call(self, node: e.Call) -> str:
        name, values = called(node), [self.value(each) for each in node.arguments]
        named = {each.name.text: each.value for each in node.named}
        if isinstance(node.callee, e.New) or (name == "copy" and named):
            details = listed(f"{spaced(label)} {self.value(value)}" for label, value in named.items())
            made = f"a copy of {values[0]}" if name else self.value(node.callee)
            return f"{made} with {details}" if details else made
        if isinstance(node.callee, e.Name):
            return f"{self.value(node.callee)} ({listed(values)})"
        if isinstance(node.callee, e.Get):
            return self._formula(self.value(node.callee.subject), node.callee.field.text, node, values)
        if name not in self.composer.rules.values and (words := self._built_in(name, node, values, named)):
            return words
        return self._formula(self.owner_of(name), name, node, values)

    def _formula(self, owner: str, name: str, node: e.Call, values: list[str]) -> str:
        if name.partition("_")[0] in ("is", "has", *_MODALS):
            return f"whether {self.clause(node)}"
        if len(values) == 1 and isinstance(node.arguments[0], e.Name) and owner != "the game":
            return possessive(owner, f"{values[0]} {spaced(name)}")
        if not values:
            return possessive(owner, spaced(name))
        if name.endswith(("_of", "_for", "_in", "_to", "_at", "_from", "_with")):
            return f"{possessive(owner, spaced(name))} {listed(values)}"
        if owner == "the game" and values[0] in ("you", "it") and len(values) == 1:
            return possessive(values[0], spaced(name))
        return f"{possessive(owner, spaced(name))} for {listed(values)}"

    def _built_in(self, name: str, node: e.Call, values: list[str], named: dict[str, e.Expression]) -> str:
        first = values[0] if values else ""
        if name in ("min", "max"):
            pair, many = ("lesser", "lowest") if name == "min" else ("greater", "highest")
            return f"the {pair if len(values) == 2 else many} of {listed(values)}"
        if name in ("first", "last"):
            return _one_of(name, first)
        if name == "count":
            return "the number of " + (first if "'s " in first else first.removeprefix("the "))
        if name in ("after", "before") and values[1:] == ["the players"]:
            return f"the player {name} {first}"
        if name == "counted" and len(values) > 1:
            return f"{first} {values[1] if first == '1' else plural(values[1])}"
        if name in ("highest", "lowest", "sorted"):
            key = self.key(named["by"]) if "by" in named else "value"
            return f"{first} in order of {key}" if name == "sorted" else f"{_one_of('', first)} with the {name} {key}"
        if name in ("any", "none", "all", "ask_yes", "in_sight"):
            return f"whether {self.clause(node)}"
        if name in self.composer.rules.kinds and len(values) == 1 and not self._is_any_field(name):
            return first
        if name == "ask_name" and len(node.arguments) > 1:
            return f"{with_article(spaced(getattr(node.arguments[1], 'text', 'name')))} of your choice"
        return _FUNCTIONS.get(name, "").format(*values, "", "", "")

    def key(self, node: e.Expression) -> str:
        """What things are ranked by: "power"."""
        return re.sub(r"^(its|the) ", "", self.on_it().value(node))

    def relative(self, condition: e.Expression, several: bool = False) -> str:
        """A condition about `it`, to follow a noun: "whose power is more than 2"."""
        clause = self.on_it().clause(condition)
        if clause.startswith("its "):
            return f"whose {clause.removeprefix('its ')}"
        if found := re.fullmatch(r"it (\w+)(.*)", clause, re.DOTALL):
            verb = agreeing("you", found[1]).removeprefix("you ") if several else found[1]
            return f"that {verb}{found[2]}"
        return f"where {clause}"

    def clause(self, node: e.Expression, holds: bool = True) -> str:
        node = inner(node)
        be_not = "" if holds else "not "
        match node:
            case e.Unary(operator="not"):
                return self.clause(node.operand, not holds)
            case e.Binary(operator="and" | "or"):
                word = node.operator if holds else {"and": "or", "or": "and"}[node.operator]
                left, right = (self._joined(side, node.operator, holds) for side in (node.left, node.right))
                return f"{left} {word} {right}"
            case e.Binary() if node.operator not in _ARITHMETIC:
                return self._comparison(node, holds)
            case e.IsA():
                is_ = agreeing(self.value(node.subject), "is")
                return f"{is_} {be_not}{with_article(spaced(node.kind.text))}"
            case e.Word() if node.text in self.names:
                return f"{self.names[node.text]} {'holds' if holds else 'does not hold'}"
            case e.Word(text="yes" | "no"):
                return "always" if holds == (node.text == "yes") else "never"
            case e.Word():
                return _predicate(self.owner_of(node.text), node.text, [], holds)
            case e.Get():
                return _predicate(self.value(node.subject), node.field.text, [], holds)
            case e.Call():
                return self._called_clause(node, holds)
        return f"{self.value(node)} is {'' if holds else 'not '}so"

    def _joined(self, side: e.Expression, operator: str, holds: bool) -> str:
        other = getattr(inner(side), "operator", "")
        clause = self.clause(side, holds)
        return f"({clause})" if other in ("and", "or") and other != operator else clause

    def _comparison(self, node: e.Binary, holds: bool) -> str:
        left, right = self.value(node.left), self.value(node.right)
        if isinstance(node.left, e.Word) and not re.search("[a-z] ", f"{left} {right} "):
            # A setting is told as its figure, unless it is that figure that is in question.
            left = f"the {spaced(node.left.text)}"
        if node.operator in _ORDER:
            order = _ORDER[node.operator if holds else _OPPOSITE[node.operator]]
            return f"{agreeing(left, 'is')} {order} {right}"
        holds = holds != ("not" in node.operator or node.operator == "!=")
        is_ = f"{agreeing(left, 'is')}{'' if holds else ' not'}"
        if not node.operator.endswith("in"):
            if right in ("yes", "no"):
                return self.clause(node.left, holds == (right == "yes"))
            if right == "nothing" and (owned := _OWNED.fullmatch(left)):
                return f"{owned[1]} has {'no ' + owned[2] if holds else with_article(owned[2])}"
            if right == "nothing" and left.startswith("your "):
                return f"you have {'no ' + left[5:] if holds else with_article(left[5:])}"
            if right == "nothing" and left.startswith("the "):
                return f"there is {'no ' + left[4:] if holds else with_article(left[4:])}"
            return f"{is_} {right}"
        if isinstance(choices := inner(node.right), e.ListOf):
            return f"{is_} {listed(map(self.value, choices.items), 'or')}"
        if left not in ("it", "you") and is_plural(right):
            return f"{right} {'include' if holds else 'do not include'} {left}"
        return f"{is_} {'among' if is_plural(right) else 'in'} {right}"

    def _called_clause(self, node: e.Call, holds: bool) -> str:
        name, values = called(node), [self.value(each) for each in node.arguments]
        if isinstance(node.callee, e.Get):
            return _predicate(self.value(node.callee.subject), node.callee.field.text, values, holds)
        if name in ("any", "none", "all") and values:
            some = holds == (name != "none")
            if isinstance(each := inner(node.arguments[0]), e.Each):
                voice, ranges = self.over(each.binders)
                amount = ("not all", "each")[some] if name == "all" else ("none", "any")[some]
                if not ranges.startswith("each of") and not some:
                    ranges = f"each of the {plural(ranges.removeprefix('each '))}"
                return f"for {amount}{ranges.removeprefix('each')}, {voice.clause(each.element)}"
            if owned := _OWNED.fullmatch(values[0]):
                return f"{owned[1]} has {'any' if some else 'no'} {owned[2]}"
            if values[0].startswith("your "):
                return f"you have {'any' if some else 'no'} {values[0].removeprefix('your ')}"
            if not is_plural(values[0]):
                return f"{values[0]} is {'not ' * some}empty"
            if values[0].startswith("the "):
                return f"there are {'any' if some else 'no'} {values[0].removeprefix('the ')}"
            return f"there are {'any' if some else 'none'} of {values[0]}"
        if name == "ask_yes" and values:
            # A question such as "Use the shield?" offers a choice; "Did you win?" asks for a fact.
            if not _QUESTION.match(values[0]) and re.fullmatch(r"[^.:]*\?", values[0]):
                offer = values[0][:1].lower() + values[0][1:-1]
                return f"you choose {'' if holds else 'not '}to {offer}"
            return f'the answer to "{values[0]}" is {"yes" if holds else "no"}'
        if name == "in_sight" and len(values) > 1:
            return f"{values[1]} is {'in' if holds else 'out of'} sight of {values[0]}"
        if name in self.composer.rules.values and values:
            return _predicate(values[0], name, values[1:], holds)
        return _predicate(self.owner_of(name), name, values, holds)


def _one_of(which: str, whole: str) -> str:
    """As in "the first player", where the list is a plain plural."""
    if re.fullmatch(r"the \w+", whole) and is_plural(whole):
        return " ".join(filter(None, ("the", which, singular(whole[4:]))))
    return f"the {which or 'one'} of {whole}"


def _predicate(subject: str, name: str, objects: list[str], holds: bool) -> str:
    """A yes-or-no field or formula, read by how its name begins: is_land, can_block, destroys, doomed."""
    verb, _, rest = spaced(name).partition(" ")
    tail = " ".join(filter(None, (rest, listed(objects))))
    if subject == "the game" and verb not in ("is", "has", "can"):
        return f'"{spaced(name)}" is {"on" if holds else "off"}'
    if verb in _MODALS:
        words = f"{subject} {verb if holds else 'cannot' if verb == 'can' else f'{verb} not'} {tail}"
    elif verb != "is" and (verb == "has" or is_plural(verb)):
        denied = f"{agreeing(subject, 'does')} not {bare_verb(verb)}"
        words = f"{agreeing(subject, verb) if holds else denied} {tail}"
    else:
        if verb != "is":
            tail = f"{spaced(name)} {'for ' * bool(objects)}{listed(objects)}"
        elif not objects and not re.search(r"(ed|ing|ive|ble|ful|ent|al|ic|y|[^k]en)$|^(in|on|at|an?) ", rest):
            tail = with_article(rest)
        words = f"{agreeing(subject, 'is')} {'' if holds else 'not '}{tail}"
    return words.strip()
