"""Reads lines as steps."""

import re

from rulewright.support import limits
from rulewright.support.problems import Mistake, Problem, mistake
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import Expression, Word
from rulewright.syntax.layout import Line, without_quoted
from rulewright.syntax.reader import Reader, name_of, opening, sentence
from rulewright.syntax.stretch import Stretch

_BLOCKS = ("if", "else if", "else", "otherwise", "for each", "repeat while", "repeat until", "repeat")
_SIMPLE = (
    *("let", "set", "add", "subtract", "remove", "modify", "go to", "run", "finish", "stop", "result is"),
    *("only if", "cost:", "say", "remind", "measure", "announce", "start a new", "start at"),
)
_IN_EXAMPLES = ("given", "play", "refuse", "answer", "expect")
_UPDATES = {
    "set": ("set", "to"),
    "add": ("add", "to"),
    "subtract": ("take", "from"),
    "remove": ("take", "from"),
}


class _Else(s.If):
    """An `else`, until it is joined to the `if` before it."""


class StepReader(Reader):
    in_example = False

    def steps(self, lines: list[Line]) -> list[s.Step]:
        steps: list[s.Step] = []
        open_if: s.Step | None = None
        branches = 0
        for step in self.each(lines, self._step):
            if not isinstance(step, _Else):
                steps.append(step)
                open_if, branches = step, 1
                continue
            branches += 1
            if branches == limits.CHAIN + 1:
                message = f"this if has more than {limits.CHAIN} branches"
                self.problems.append(Problem("too-large", step.place, message, "look the value up in a table"))
                open_if = s.Unreadable(step.place)
            is_plain = isinstance(step.condition, Word) and step.condition.text == "else"
            branch = s.If(step.place, step.condition, step.then, [])
            if isinstance(open_if, s.If):
                open_if.otherwise = step.then if is_plain else [branch]
                open_if = None if is_plain else branch
            elif not isinstance(open_if, s.Unreadable):
                hint = "line it up under its if"
                self.problems.append(Problem("syntax", step.place, "this else follows no if", hint))
        return steps

    def _step(self, line: Line) -> s.Step:
        line.absorb_continuations()
        opener, rest = opening(line, *_BLOCKS)
        if opener:
            return self._block(opener, rest)
        self.prose_under(line)
        opener, rest = opening(line, *_SIMPLE, *(_IN_EXAMPLES if self.in_example else ()))
        rest = sentence(rest)
        if opener in _IN_EXAMPLES:
            return self._example_step(opener, rest)
        if step := self._simple(opener, rest):
            return step
        whole = sentence(Stretch(line))
        # A step starts with a verb, so a capital there is only the start of a sentence.
        whole.code = whole.code[:1].lower() + whole.code[1:]
        return s.Do(line.place(), whole.parse("phrase"))

    def _block(self, opener: str, rest: Stretch) -> s.Step:
        place = rest.line.place()
        head, lines = self.header_and_block(rest)
        if opener in ("else", "otherwise"):
            if head.code:
                raise mistake("syntax", head.place(), f"{opener} takes no condition", "write else if")
            return _Else(place, Word(place, "else"), self.steps(lines), [])
        if opener in ("if", "else if"):
            return (s.If if opener == "if" else _Else)(place, head.parse("expression"), self.steps(lines), [])
        if opener == "for each":
            return s.ForEach(place, head.parse("loop"), self.steps(lines))
        if opener != "repeat":
            return s.Repeat(place, opener.split()[1], head.parse("expression"), self.steps(lines))
        times = re.search(r"\s+times?$", head.code)
        if not times:
            raise mistake("syntax", place, "repeat how often?", "write repeat 3 times: or repeat while ...:")
        return s.Repeat(place, "times", head.part(0, times.start()).parse("expression"), self.steps(lines))

    def _simple(self, opener: str, rest: Stretch) -> s.Step | None:
        """The step that a built-in opener begins, or None where the line is a ruleset's own phrase."""
        place = rest.line.place()
        step: s.Step | None = None
        match opener:
            case "let":
                step = self._let(rest)
            case "set" | "add" | "subtract" | "remove":
                step = self._update(opener, rest)
            case "modify":
                step = rest.parse("modify")
            case "only if":
                step = rest.parse("guard")
            case "cost:":
                step = s.Cost(place, rest.parse("phrases"))
            case "go to" | "run" | "start at":
                kinds = {"go to": s.GoTo, "run": s.Run, "start at": s.StartAt}
                if opener != "run" or not rest.code[:1].islower():
                    step = kinds[opener](place, name_of(rest, "step"))
            case "finish" if not rest.code[:1].islower():
                step = s.Finish(place, name_of(rest, "step") if rest.code else None)
            case "stop" if not rest.code:
                step = s.Stop(place)
            case "result is":
                step = s.Result(place, rest.parse("expression"))
            case "say" | "remind":
                step = s.Say(place, opener, self._said(opener, rest))
            case "measure" if rest.code.startswith('"'):
                step = rest.parse("measure")
            case "announce":
                step = s.Announce(place, rest.parse("phrase"))
            case "start a new" if re.fullmatch(r"\w+", rest.code):
                step = s.StartPeriod(place, Word(rest.place(), rest.code))
        return step

    def _said(self, opener: str, rest: Stretch) -> Expression:
        try:
            said: Expression = rest.parse("expression")
        except Mistake:
            if '"' in rest.code:
                raise
            hint = f'write {opener} "{rest.text}"'
            raise mistake("syntax", rest.place(), "these words need quotes round them", hint) from None
        return said

    def _let(self, rest: Stretch) -> s.Let:
        if re.match(r"\w+:.*=", rest.code):
            slot = rest.parse("slot")
            return s.Let(rest.line.place(), Word(slot.place, slot.name), slot.default, slot.type)
        formula = rest.parse("formula")
        if formula.parameters or formula.value is None or formula.notes or formula.gives:
            hint = "write let name = value; a formula with brackets stands outside any block"
            raise mistake("syntax", rest.place(), "among steps, let gives a value a name", hint)
        return s.Let(rest.line.place(), Word(formula.place, formula.name), formula.value)

    def _update(self, opener: str, rest: Stretch) -> s.Step | None:
        rule, link = _UPDATES[opener]
        try:
            update: s.Update = rest.parse(rule)
        except Mistake:
            # Several bare words in a row, as in "set this in motion", are a ruleset's own phrase.
            code = without_quoted(rest.code)
            if "=" in code or (f" {link} " in code and not re.search(rf"\w \w+ {link} ", code)):
                raise
            return None
        update.operation = opener
        return update

    def _example_step(self, opener: str, rest: Stretch) -> s.Step:
        place = rest.line.place()
        if opener == "expect":
            return s.Expect(place, rest.parse("expression"), " ".join(rest.text.split()))
        if opener == "answer":
            return s.Answer(place, rest.parse("values"))
        if opener != "given":
            return s.Play(place, rest.parse("play"), refused=opener == "refuse")
        if found := re.match(r"(dice|answers|seed)\b", rest.code):
            return s.Given(place, found[1], rest.part(found.end()).parse("values"))
        if found := re.search(r"\s+players?$", rest.code):
            return s.Given(place, "players", rest.part(0, found.start()).parse("values"))
        if found := re.search(r"\sis\s", without_quoted(rest.code)):
            target, value = rest.part(0, found.start()), rest.part(found.end())
            return s.Update(place, "set", target.parse("expression"), value.parse("expression"))
        hint = "write given dice 6, 1 or given answers yes or given 3 players or given pot is 5"
        raise mistake("syntax", rest.place(), "given what?", hint)
