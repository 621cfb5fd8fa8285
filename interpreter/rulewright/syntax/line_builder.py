"""Builds the node of a whole line. Its block is left empty, for the reader to fill."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from lark import Token

from rulewright.support.problems import Mistake, Place, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s
from rulewright.syntax.expression_builder import ExpressionBuilder, Parts
from rulewright.syntax.free_text import field_value, pasted_row
from rulewright.syntax.layout import as_word
from rulewright.syntax.partial_nodes import Else, Head, Label, Mark, Menu
from rulewright.syntax.span import Span


class _Colon(NamedTuple):
    """With the step that follows it on the same line, if there is one."""

    step: Span | None = None


def _keyword(token: Token) -> str:
    return token.lower()


class LineBuilder(ExpressionBuilder):
    def _span(self, token: Token) -> Span:
        start = token.start_pos or 0
        return self.source.trimmed(start, start + len(token))

    def _rest(self, keyword: Token) -> Span:
        """What follows a keyword, without a full stop."""
        rest = self.source.trimmed((keyword.start_pos or 0) + len(keyword))
        return rest.trimmed(0, -1) if rest.code.endswith(".") else rest

    def _line(self) -> Place:
        return self.source.line.place()

    def _title(self, token: Token) -> e.Name:
        title = self._span(token)
        name = " ".join(title.text.split())
        is_quoted = len(name) > 1 and title.code[0] == title.code[-1] == '"'
        if not (name := name[1:-1] if is_quoted else name):
            raise mistake("syntax", self._line(), "this line needs a name", "write it after the word")
        return e.Name(title.place(), name)

    def _head(self, keyword: Token, phrase: e.Phrase, colon: _Colon | None = None) -> Place:
        """The place between a keyword and its colon. A phrase of several lines takes its text from there."""
        head = self._rest(keyword)
        if colon:
            whole = self.source.trimmed(
                head.start - self.source.start, colon.step.start - self.source.start if colon.step else None
            )
            head = whole.trimmed(0, -1)
        if not phrase.place.width:
            phrase.text = " ".join(head.code.split())
        return head.place()

    def ending(self, parts: Parts) -> _Colon:
        return _Colon()

    def block(self, parts: Parts) -> _Colon:
        return _Colon(parts[1] and self._span(parts[1]))

    # The book

    def heading(self, parts: Parts) -> d.Heading:
        return d.Heading(self._line(), *self.source.line.heading() or (0, ""))

    def prose(self, parts: Parts) -> s.Prose:
        return s.Prose(self._line(), self.source.part(2 if self.source.text[1:2] == " " else 1).as_text(markdown=True))

    def backstage(self, parts: Parts) -> d.Backstage:
        return d.Backstage(self._line())

    # Content

    def _kind_words(self, token: Token) -> e.Word:
        return e.Word(self._at(token), token.lower().replace(" ", "_"))

    def entry(self, parts: Parts) -> Head:
        title = self._title(parts[1])
        return Head(d.Entry(title.place, self._kind_words(parts[0]), title.text, parts[2] or [], []))

    def plain_rule(self, parts: Parts) -> Head:
        title = self._title(parts[1])
        return Head(d.Entry(title.place, e.Word(self._at(parts[0]), d.HOUSE_RULE), title.text, [], []))

    def field(self, parts: Parts) -> d.Field:
        label = parts[0][:-1].rstrip()
        lines = [self.value(parts[1:])] if parts[1] else []
        return d.Field(self.source.place(0, len(label)), as_word(label), lines)

    def value(self, parts: Parts) -> d.Written:
        return field_value(self._span(parts[0]))

    def table(self, parts: Parts) -> Head:
        name = self._title(parts[1])
        return Head(d.Table(name.place, name.text, [], []))

    def row(self, parts: Parts) -> d.Row:
        starts = [token.start_pos + 1 for token in parts[:-1]]
        cells = [
            self.source.trimmed(at, at + len(token) - 1).written() for at, token in zip(starts, parts, strict=False)
        ]
        row = d.Row(self.source.place(), cells)
        for cell in cells:
            # One that fails is left to the checker, which knows the tables that it may name.
            with suppress(Mistake):
                if re.search(r"\{[^{}]*[(.]", cell.text):
                    row.quoting[cell.text] = Span.of(cell).as_text(markdown=False)
        return row

    def pasted_row(self, parts: Parts) -> d.Row:
        return pasted_row(self.source.line)

    # Packs

    def extends(self, parts: Parts) -> d.Extends:
        name = self._title(parts[1])
        return d.Extends(name.place, name.text)

    def offer(self, parts: Parts) -> Mark:
        return Mark(self._line(), self._span(parts[1]).text[1:-1] if parts[1] else "")

    def change_value(self, parts: Parts) -> d.Change:
        name = parts[1].lower().replace(" ", "_")
        return d.Change(self._line(), d.Formula(self._at(parts[1]), name, [], None, parts[2], [], "change"))

    def change(self, parts: Parts) -> Any:
        inner = parts[1]
        if isinstance(inner, Head):
            return inner._replace(node=d.Change(self._line(), inner.node))
        return d.Change(self._line(), inner)

    def remove(self, parts: Parts) -> d.Remove:
        return d.Remove(self._line(), self._kind_words(parts[1]), self._title(parts[2]))

    # Kinds and values

    def kind(self, parts: Parts) -> Head:
        _, name, parent, notes, colon = parts
        return Head(d.Kind(self._at(name), str(name), parent and self._word(parent), notes), has_colon=bool(colon))

    def has(self, parts: Parts) -> Head:
        return Head(d.Has(self._line(), str(parts[1]) if len(parts) > 2 else "game", []))

    def slot(self, parts: Parts) -> d.Slot:
        name, holds, optional, type_name, default, notes = parts
        return d.Slot(self._at(name), str(name), type_name, default, bool(holds), bool(optional), notes)

    def short_label(self, parts: Parts) -> d.ShortLabel:
        return d.ShortLabel(self._at(parts[0]), str(parts[0]), list(map(self._word, parts[1:])))

    def formula(self, parts: Parts) -> Parts:
        return parts

    def _formula(self, manner: str, name: Token, parts: Parts) -> Head | d.Formula:
        parameters, gives, value, notes = parts[:4]
        has_steps = isinstance(parts[-1], _Colon)
        if not name[0].islower():
            hint = f"write it in lower case: {name.lower()}"
            raise mistake("syntax", self._at(name), f'"{name}" is not expected here', hint)
        if has_steps == (value is not None):
            hint = f"write {manner} {name} = and then its value".replace("  ", " ")
            raise mistake("syntax", self.source.place(name.start_pos or 0), f"{name} needs one value", hint)
        formula = d.Formula(self._at(name), str(name), parameters or [], gives, value, notes, manner)
        return Head(formula) if has_steps else formula

    def named_formula(self, parts: Parts) -> Head | d.Formula:
        return self._formula(_keyword(parts[0]), parts[1], parts[2])

    def afresh(self, parts: Parts) -> Head | d.Formula:
        return self._formula("", parts[0], parts[1])

    def changed_member(self, parts: Parts) -> Any:
        node: Any = parts[1].node if isinstance(parts[1], Head) else parts[1]
        if isinstance(node, d.Verb):
            node.changes = True
        else:
            node.manner = "change"
        return parts[1]

    def rule(self, parts: Parts) -> Head:
        keyword, name, message, binders, colon = parts
        rule = d.Rule(self._at(name or message), str(name or ""), self._quoted(message), binders)
        rule.advice = _keyword(keyword) == "advice"
        return Head(rule, colon.step)

    def show(self, parts: Parts) -> d.Show:
        keyword, label, value, binders, condition, group = parts
        return d.Show(self._rest(keyword).place(), self._text(label), value, binders, condition, self._text(group))

    def operation(self, parts: Parts) -> str:
        return " ".join(parts[0].split())

    def standing(self, parts: Parts) -> tuple[Any, Any]:
        return (None, parts[1]) if parts[0] == "at" else (parts[1], None)

    def modify(self, parts: Parts) -> s.Modify:
        _, target, operation, amount, binders, condition, period, standing = parts
        group, stage = standing or (None, None)
        period = period and self._word(period)
        return s.Modify(target.place, target, operation, amount, binders, condition, period, group, stage)

    def other_wording(self, parts: Parts) -> d.Written:
        return self._span(parts[-1]).part(1, -1).written()

    def pattern(self, parts: Parts) -> Head:
        template = self.other_wording(parts[:3])
        return Head(d.Pattern(template.place, self._word(parts[1]), [template], []), has_colon=bool(parts[3]))

    # Play

    def verb(self, parts: Parts) -> Head:
        return Head(d.Verb(self._head(*parts), parts[1], []), parts[2].step)

    def event(self, parts: Parts) -> Head:
        return Head(d.Event(self._head(*parts), parts[1], []), has_colon=bool(parts[2]))

    def trigger(self, parts: Parts) -> Head:
        keyword, phrase, limit, colon = parts
        if not phrase.place.width:
            self._head(keyword, phrase, colon)
        return Head(d.Trigger(phrase.place, phrase, limit, _keyword(keyword) == "instead of"), colon.step)

    def period(self, parts: Parts) -> d.Period:
        name = self._title(parts[1])
        return d.Period(name.place, name.text)

    def start_at(self, parts: Parts) -> s.StartAt:
        return s.StartAt(self._line(), self._title(parts[1]))

    def phase(self, parts: Parts) -> Head:
        name = self._title(parts[1])
        return Head(d.Phase(name.place, name.text, [], []))

    def offer_held(self, parts: Parts) -> d.Offer:
        return d.Offer(self._line(), parts[1])

    def action(self, parts: Parts) -> Head:
        _, name, choices, any_of, actor, during, limit, colon = parts
        return Head(
            d.Action(name.place, name.text, choices or [], bool(any_of), actor, during or [], limit), colon.step
        )

    def label(self, parts: Parts) -> Label:
        return Label(self._line(), self.source.trimmed(len(parts[0])).as_text(markdown=False))

    def menu(self, parts: Parts) -> Menu:
        return Menu(self._line(), self.source.trimmed(len(parts[0])).as_text(markdown=False))

    def layer(self, parts: Parts) -> Head:
        return Head(d.Layer(self._line(), _keyword(parts[0]), self._title(parts[1]), []))

    def prohibition(self, parts: Parts) -> e.Unary:
        return e.Unary(parts[0].place, "not", parts[0])

    def forbid(self, parts: Parts) -> d.Forbid:
        return d.Forbid(parts[1].place, parts[1], parts[2], self._text(parts[3]))

    def priority(self, parts: Parts) -> Head:
        return Head(d.Priority(self._at(parts[1]), str(parts[1]), parts[2] or [], parts[3]))

    def tier(self, parts: Parts) -> d.Tier:
        reasons = [part for part in parts if isinstance(part, e.Text)]
        keys = [part for part in parts if isinstance(part, d.Key)]
        return d.Tier(self._rest(parts[0]).place(), keys, reasons[0] if reasons else None)

    def strategy(self, parts: Parts) -> Head:
        name = self._title(parts[1])
        return Head(d.Strategy(name.place, name.text, [], []))

    def pick(self, parts: Parts) -> d.Pick:
        number, action, condition, *keys = parts
        keys = [key for key in keys if isinstance(key, d.Key)]
        if condition:
            keys.insert(0, self.where_key([condition]))
        return d.Pick(self._rest(number).place(), action if isinstance(action, e.Name) else None, keys)

    def where_key(self, parts: Parts) -> d.Key:
        return d.Key(parts[0].place, "where", parts[0])

    def extreme_key(self, parts: Parts) -> d.Key:
        return d.Key(self._at(parts[0]), str(parts[0]), parts[1])

    def reason(self, parts: Parts) -> e.Text:
        return self._quoted(parts[0])

    # Steps

    def if_step(self, parts: Parts) -> Head:
        return Head(s.If(self._line(), parts[1], [], []), parts[2].step)

    def else_if(self, parts: Parts) -> Head:
        return Head(Else(self._line(), parts[1], [], []), parts[2].step)

    def else_step(self, parts: Parts) -> Head:
        return Head(Else(self._line(), e.Word(self._line(), "else"), [], []), parts[1].step)

    def for_each(self, parts: Parts) -> Head:
        return Head(s.ForEach(self._line(), [parts[1], *parts[2]], []), parts[3].step)

    def repeat(self, parts: Parts) -> Head:
        manner = _keyword(parts[0]).partition(" ")[2] or "times"
        return Head(s.Repeat(self._line(), manner, parts[1], []), parts[2].step)

    def unbroken(self, parts: Parts) -> Head:
        return Head(s.Unbroken(self._line(), parts[0].type == "AT_ONCE", []), parts[1].step)

    def local(self, parts: Parts) -> s.Let:
        return s.Let(self._line(), self._word(parts[1]), parts[4], parts[3])

    def set(self, parts: Parts) -> s.Update:
        return s.Update(self._rest(parts[0]).place(), "set", parts[1], parts[2])

    def add(self, parts: Parts) -> s.Update:
        return s.Update(self._rest(parts[0]).place(), _keyword(parts[0]), parts[2], parts[1])

    subtract = add

    def only_if(self, parts: Parts) -> s.OnlyIf:
        return s.OnlyIf(parts[1].place, parts[1], self._text(parts[2]))

    def cost(self, parts: Parts) -> s.Cost:
        return s.Cost(self._line(), parts[1:])

    def say(self, parts: Parts) -> s.Say:
        return s.Say(self._line(), _keyword(parts[0]), parts[1])

    def measure(self, parts: Parts) -> s.Measure:
        name = self._quoted(parts[1])
        return s.Measure(name.place, name, parts[2], self._text(parts[3]))

    def announce(self, parts: Parts) -> s.Announce:
        if not parts[1].place.width:
            self._head(*parts)
        return s.Announce(self._line(), parts[1])

    def go_to(self, parts: Parts) -> s.GoTo:
        return s.GoTo(self._line(), self._title(parts[1]))

    def run(self, parts: Parts) -> s.Run:
        return s.Run(self._line(), self._title(parts[1]))

    def finish(self, parts: Parts) -> s.Finish:
        return s.Finish(self._line(), parts[1] and self._title(parts[1]))

    def stop(self, parts: Parts) -> s.Stop:
        return s.Stop(self._line())

    def result(self, parts: Parts) -> s.Result:
        return s.Result(self._line(), parts[1])

    def start_a_new(self, parts: Parts) -> s.StartPeriod:
        return s.StartPeriod(self._line(), self._word(parts[1]))

    def verb_line(self, parts: Parts) -> s.Do:
        if not parts[0].place.width:
            parts[0].text = parts[0].text.removesuffix(".").rstrip()
        return s.Do(self._line(), parts[0])

    # Examples

    def example(self, parts: Parts) -> Head:
        name = self._title(parts[1])
        return Head(d.Example(name.place, name.text, []))

    def given(self, parts: Parts) -> s.Given:
        return s.Given(self._line(), str(parts[1]) if len(parts) > 2 else "players", parts[-1])

    def given_value(self, parts: Parts) -> s.Update:
        _, target, link, value = parts
        if link.split() == ["is", "not"]:
            value = e.Unary(value.place, "not", value)
        elif link != "is":
            raise mistake("syntax", self._at(link), "given what?", "write given pot is 5")
        return s.Update(self._line(), "set", target, value)

    def play(self, parts: Parts) -> s.Play:
        return s.Play(self._line(), parts[1:], refused=_keyword(parts[0]) == "refuse")

    def move(self, parts: Parts) -> s.Move:
        return s.Move(parts[0].place, parts[0], parts[1])

    def answer(self, parts: Parts) -> s.Answer:
        return s.Answer(self._line(), parts[1])

    def expect(self, parts: Parts) -> s.Expect:
        return s.Expect(self._line(), parts[1], " ".join(self._rest(parts[0]).text.split()))
