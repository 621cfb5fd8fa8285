"""What reading any line needs: headers, blocks, prose, fields, and a place to put mistakes."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from rulewright.support import limits
from rulewright.support.english import fold
from rulewright.support.problems import Mistake, Problem, mistake
from rulewright.syntax.declarations import Field, Written
from rulewright.syntax.expressions import AnyNode, Name, Node
from rulewright.syntax.layout import Line, without_quoted
from rulewright.syntax.steps import Prose, Unreadable
from rulewright.syntax.stretch import Stretch

LABEL = re.compile(r"([^\W\d][\w-]*(?: [^\W\d][\w-]*){0,3}) *:")
OFFER = re.compile(r'offer(?: +["“](.*)["”])?')
_DECLARED = re.compile(r"(?:(?:let|setting|budget|holds|kind|priority|to|event|period) +)?(\w+)")


def opening(line: Line, *openers: str) -> tuple[str, Stretch]:
    """Which of the openers the line starts with ("" for none), and the rest of the line."""
    whole = Stretch(line)
    found = _any_of(openers).match(whole.code[:40].lower())
    return (found[0], whole.trimmed(found.end())) if found else ("", whole)


@cache
def _any_of(openers: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(openers)})(?!\w)")


def sentence(text: Stretch) -> Stretch:
    return text.trimmed(0, -1) if text.code.endswith(".") else text


def name_of(text: Stretch, what: str) -> Name:
    name = " ".join(text.text.split())
    if len(name) > 1 and text.code[0] == text.code[-1] == '"':
        name = name[1:-1]
    if not name:
        raise mistake("syntax", text.line.place(), f"this {what} needs a name", "write it after the word")
    return Name(text.place(), name)


class Reader:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.unreadable: set[str] = set()
        self.offers: dict[int, str] = {}

    def without_offers(self, lines: list[Line]) -> list[Line]:
        kept = []
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            if (found := OFFER.fullmatch(line.raw)) and following and not line.children:
                self.offers[following.number] = found[1] or ""
            else:
                kept.append(line)
        return kept

    def each(self, lines: Iterable[Line], read: Callable[[Line], AnyNode]) -> list[AnyNode | Prose | Unreadable]:
        """Read each line alone, so that one mistake costs one line."""
        nodes: list[AnyNode | Prose | Unreadable] = []
        last_prose = 0
        for line in lines:
            if len(self.problems) > limits.PROBLEMS:
                break
            try:
                if not line.is_prose:
                    nodes.append(read(line))
                    continue
                text = Stretch(line, line.raw).part(2 if line.raw.startswith("> ") else 1).as_text(markdown=True)
                if nodes and isinstance(nodes[-1], Prose):
                    nodes[-1].text.parts += ["\n" if line.number == last_prose + 1 else "\n\n", *text.parts]
                else:
                    nodes.append(Prose(line.place(), text))
                last_prose = line.number
            except Mistake as error:
                # A line that should have stood in the empty block above it has been reported with that block.
                above = self.problems[-1] if self.problems else None
                is_stray = above and above.code == "indent" and above.place.line == line.number - 1
                self.problems += [error.problem] if error.problem and not is_stray else []
                nodes.append(Unreadable(line.place()))
                for lost in (line, *line.descendants()):
                    self._remember_unreadable(lost.text)
        return nodes

    def _remember_unreadable(self, text: str) -> None:
        if declared := _DECLARED.match(text):
            self.unreadable.add(declared[1].lower())
        if text.startswith("event"):
            self.unreadable.update(re.findall(r"\w+", text))
        self.unreadable.add(fold(re.split(r"[:(]| by ", text.partition(" ")[2])[0]))

    def header(self, text: Stretch, needs_block: bool = True) -> Stretch:
        """The line before its closing colon. A missing colon is reported, and reading goes on."""
        if text.code.endswith(":"):
            if needs_block and not text.line.children:
                hint = "indent the lines that belong to it by two spaces"
                self.problems.append(Problem("indent", text.line.place(), "nothing stands under this line", hint))
            return text.trimmed(0, -1)
        if needs_block or text.line.children:
            text = text.trimmed(0, -1) if text.code.endswith((";", ".")) else text
            end = len(text.text)
            place = text.place(end, end + 1)
            self.problems.append(Problem("missing-colon", place, "this line needs a colon", "add : at its end"))
        return text

    def header_and_block(self, text: Stretch) -> tuple[Stretch, list[Line]]:
        """As `header`, but a single step may follow the colon on the same line."""
        depth = 0
        for found in re.finditer(r"[()\[\]]|:(?=\s)", without_quoted(text.code)):
            depth += (found[0] in "([") - (found[0] in ")]")
            if found[0] == ":" and depth == 0:
                step = text.trimmed(found.end())
                place = step.place()
                inline = Line(place.file, place.line, place.column, step.text, text.line.children)
                return text.trimmed(0, found.start()), [inline]
        return self.header(text), text.line.children

    def prose_under(self, line: Line) -> list[Prose]:
        """Only prose may stand under a line that opens no block."""

        def refuse(child: Line) -> Node:
            hint = f"line it up with line {line.number}, or end that line with a colon"
            raise mistake("indent", child.place(), "this line is indented too far", hint)

        strays = [child for child in line.children if not child.is_prose]
        lines = [child for child in line.children if child.is_prose] + strays[:1]
        return [node for node in self.each(lines, refuse) if isinstance(node, Prose)]

    def field(self, line: Line) -> Field:
        whole = Stretch(line, line.raw)
        found = LABEL.match(whole.code)
        if not found:
            raise mistake("missing-colon", line.place(), "this line is neither a field nor prose", _meant(whole.code))
        lines = [_value(whole.trimmed(found.end()))] if whole.code[found.end() :].strip() else []
        lines += [_value(Stretch(child, child.raw)) for child in line.descendants()]
        label = re.sub(r"[ -]", "_", found[1].lower())
        return Field(line.place(0, found.end(1)), label, [written for written in lines if written.text])


def _meant(code: str) -> str:
    word, _, rest = code.partition(" ")
    if word.startswith("#"):
        return "start a comment with //; a heading stands at the left margin"
    if re.fullmatch(r"[+-]\d+", rest):
        return f"to change a value, write modify {word} by {rest}; to give a field, write {word}: {rest}"
    if word[:1].isupper() and len(rest.split()) > 2:
        return "start it with > if it is prose, or with text: if it is card wording"
    return f"write {word.lower()}: {rest}"


def _value(text: Stretch) -> Written:
    # "Wear // Tear" is a name, so here a comment starts in lower case or stands two spaces off.
    comment = re.search(r"^//|\s\s//|\s//(?! [A-Z])", without_quoted(text.code))
    return (text.trimmed(0, comment.start()) if comment else text).written()
