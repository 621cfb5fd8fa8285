"""Builds the nodes of expressions, phrases and types, as the parser reduces each rule of the grammar."""

from fractions import Fraction
from typing import Any

from lark import Token, Transformer

from rulewright.support import limits
from rulewright.support.english import NUMBER_WORDS
from rulewright.support.problems import Place, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax.dice import read_dice
from rulewright.syntax.span import Span

Parts = list[Any]

_COMPARISONS = {
    "≤": "<=",
    "≥": ">=",
    "is at least": ">=",
    "is at most": "<=",
    "is in": "in",
    "is not in": "not in",
}


def _span(first: Place, last: Place) -> Place:
    if first.line != last.line:
        return Place(first.file, first.line, first.column, 0)
    return Place(first.file, first.line, first.column, last.column + last.width - first.column)


class ExpressionBuilder(Transformer[Token, Any]):
    """Each method is named for a rule or an alias in the grammar."""

    source: Span

    def _at(self, token: Token) -> Place:
        start = token.start_pos or 0
        return self.source.place(start, start + len(token))

    def _word(self, token: Token) -> e.Word:
        return e.Word(self._at(token), str(token))

    def _quoted(self, token: Token) -> e.Text:
        start = token.start_pos or 0
        text = self.source.part(start + 1, start + len(token) - 1).as_text(markdown=False)
        text.place = self._at(token)
        return text

    def _text(self, token: Token | None) -> e.Text | None:
        return None if token is None else self._quoted(token)

    def several(self, parts: Parts) -> Parts:
        return [part for part in parts if part is not None]

    def enclosed(self, parts: Parts) -> Parts:
        return self.several(parts[1:-1])

    def expression(self, parts: Parts) -> Any:
        return parts[0]

    def word(self, parts: Parts) -> e.Word:
        return self._word(parts[0])

    def named(self, parts: Parts) -> e.Name:
        return e.Name(self._at(parts[0]), str(parts[0]))

    def name(self, parts: Parts) -> e.Name:
        return e.Name(self._at(parts[0]), str(parts[0]).strip('"'))

    def text(self, parts: Parts) -> e.Text | None:
        return self._text(parts[0])

    def symbols(self, parts: Parts) -> e.Symbols:
        return e.Symbols(self._at(parts[0]), str(parts[0]))

    def number(self, parts: Parts) -> e.Number:
        if len(parts[0]) > limits.NUMBER_DIGITS:
            raise mistake(
                "too-large",
                self._at(parts[0]),
                f"this number has more than {limits.NUMBER_DIGITS:,} digits",
                "write a smaller one",
            )
        value = Fraction(str(parts[0])) if "." in parts[0] else int(parts[0])
        return e.Number(self._at(parts[0]), value)

    def dice(self, parts: Parts) -> e.Dice:
        try:
            return e.Dice(self._at(parts[0]), *read_dice(parts[0]))
        except ValueError as error:
            raise mistake("too-large", self._at(parts[0]), "these dice cannot be rolled", str(error)) from None

    def group(self, parts: Parts) -> e.Group:
        return e.Group(_span(self._at(parts[0]), self._at(parts[2])), parts[1])

    def list_of(self, parts: Parts) -> e.ListOf:
        return e.ListOf(_span(self._at(parts[0]), self._at(parts[2])), parts[1] or [])

    def binding(self, parts: Parts) -> e.Binding:
        return e.Binding(_span(self._at(parts[0]), self._at(parts[3])), self._word(parts[1]), parts[2])

    def get(self, parts: Parts) -> e.Get:
        field = self._word(parts[1])
        return e.Get(_span(parts[0].place, field.place), parts[0], field)

    def index(self, parts: Parts) -> e.Index:
        return e.Index(_span(parts[0].place, self._at(parts[-1])), parts[0], parts[-2])

    def call(self, parts: Parts) -> e.Call:
        plain = [part for part in parts[-2] if not isinstance(part, e.NamedArgument)]
        named = [part for part in parts[-2] if isinstance(part, e.NamedArgument)]
        return e.Call(_span(parts[0].place, self._at(parts[-1])), parts[0], plain, named)

    def named_argument(self, parts: Parts) -> e.NamedArgument:
        return e.NamedArgument(self._at(parts[0]), self._word(parts[0]), parts[1])

    def unary(self, parts: Parts) -> e.Unary:
        return e.Unary(_span(self._at(parts[0]), parts[1].place), str(parts[0]), parts[1])

    def binary(self, parts: Parts) -> e.Binary:
        left, token, right = parts
        operator = " ".join(token.split())
        return e.Binary(_span(left.place, right.place), _COMPARISONS.get(operator, operator), left, right)

    def member(self, parts: Parts) -> e.Binary:
        return self.binary([parts[0], "in", parts[1]])

    def conjunction(self, parts: Parts) -> e.Binary:
        return self.binary([parts[0], "and", parts[1]])

    def disjunction(self, parts: Parts) -> e.Binary:
        return self.binary([parts[0], "or", parts[1]])

    def is_a(self, parts: Parts) -> e.Expression:
        kind = self._word(parts[2])
        test = e.IsA(_span(parts[0].place, kind.place), parts[0], kind)
        return e.Unary(test.place, "not", test) if "not" in parts[1] else test

    def conditional(self, parts: Parts) -> e.Conditional:
        return e.Conditional(_span(parts[0].place, parts[2].place), *parts)

    def filter(self, parts: Parts) -> e.Filter:
        return e.Filter(_span(parts[0].place, parts[1].place), *parts)

    def binder(self, parts: Parts) -> e.Binder:
        return e.Binder(_span(self._at(parts[0]), parts[1].place), self._word(parts[0]), parts[1])

    def each(self, parts: Parts) -> e.Each:
        return e.Each(_span(parts[0].place, parts[1].place), parts[0], [parts[1], *parts[2]])

    def roll(self, parts: Parts) -> e.Roll:
        return e.Roll(_span(self._at(parts[0]), parts[1].place), parts[1], parts[2])

    def best(self, parts: Parts) -> e.Best:
        return e.Best(_span(self._at(parts[0]), parts[1].place), parts[1])

    def every(self, parts: Parts) -> e.Every:
        return e.Every(_span(self._at(parts[0]), self._at(parts[1])), self._word(parts[1]))

    def new(self, parts: Parts) -> e.New:
        return e.New(_span(self._at(parts[0]), self._at(parts[1])), self._word(parts[1]))

    def phrase(self, parts: Parts) -> e.Phrase:
        place = _span(parts[0].place, parts[-1].place)
        start = place.column - self.source.place(0, 0).column
        text = self.source.code[start : start + place.width] if place.width else self.source.code
        return e.Phrase(place, parts, " ".join(text.split()))

    def named_type(self, parts: Parts) -> e.TypeName:
        return e.TypeName(self._at(parts[0]), str(parts[0]))

    def container_type(self, parts: Parts) -> e.TypeName:
        return e.TypeName(self._at(parts[0]), str(parts[0]), "of", parts[1])

    def either_type(self, parts: Parts) -> e.TypeName:
        return e.TypeName(self._at(parts[0]), str(parts[0]), "or", parts[1])

    def like_type(self, parts: Parts) -> e.TypeName:
        return e.TypeName(self._at(parts[0]), str(parts[0]), "like", like=parts[1])

    def note(self, parts: Parts) -> e.Word:
        return e.Word(_span(self._at(parts[0]), self._at(parts[-1])), " ".join(parts))

    def limit(self, parts: Parts) -> d.Limit:
        times = {"once": 1, "twice": 2, **NUMBER_WORDS}.get(parts[0], parts[0])
        if not str(times).isdecimal():
            raise mistake("syntax", self._at(parts[0]), "a limit says how often", "write once per turn")
        return d.Limit(self._at(parts[0]), int(str(times)[:20]), self._word(parts[-1]))

    def parameter(self, parts: Parts) -> d.Parameter:
        return d.Parameter(self._at(parts[0]), str(parts[0]), parts[1])
