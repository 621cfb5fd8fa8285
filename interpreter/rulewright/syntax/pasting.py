"""Takes out what comes along when rules are pasted from a page, a chat or a word processor."""

import re

from rulewright.support.english import INVISIBLE

_BREAK = "[\v\f\x85\u2028\u2029]"
# Elsewhere such a mark is a soft return inside a sentence, and the line goes on.
_NEW_LINE = rf"[ \u00a0]{{2}}|[\t>|#]|{_BREAK}|[^:\n]{{1,200}}:(?:{_BREAK}|$)"
_LINE_END = re.compile(rf"(?<=[:|]){_BREAK}(?=.)|{_BREAK}(?={_NEW_LINE})", re.MULTILINE)
_BOLD = re.compile(r"\*\*(?=\S)([^*\n]+)\*\*")


def tidied(text: str) -> str:
    """Rules with the line ends, names and labels that their author sees."""
    if re.search(_BREAK, text):
        text = re.sub(".+", _broken_up, text) if "\n" in text.strip() else re.sub(_BREAK, "\n", text)
    if "**" not in text and not INVISIBLE.search(text):
        return text
    return "\n".join(map(_tidied_line, text.split("\n")))


def _broken_up(line: re.Match[str]) -> str:
    return line[0] if line[0].lstrip().startswith("//") else _LINE_END.sub("\n", line[0].rstrip())


def _tidied_line(line: str) -> str:
    visible = INVISIBLE.sub("", line)
    code = visible.lstrip()
    if code.startswith(">"):
        return visible[: -len(code)] + line[line.index(">") :]
    if code.startswith(("|", "#", "//")):
        return visible
    # Bold is Markdown in a value, and only decoration in the name or the label before it.
    head = re.match(r'[^:"]*:(?:\*\*(?=\s|$))?', visible)
    return _BOLD.sub(r"\1", head[0]) + visible[head.end() :] if head else visible
