"""One line of a text decklist: a count, a name, and whatever a site adds after it."""

import re

from attrs import Factory, define

from rulewright.cards.decklists.decklist import COMMANDER, LEFT_OUT, DeckEntry
from rulewright.cards.decklists.headings import section_marked, section_of_category
from rulewright.cards.decklists.words import NotUnderstoodError, excerpt, finish_called, plain_set_code

_COUNTED = (
    # A year is the start of a title or a name, not a count.
    re.compile(r"(?:[-*•] )?(?!(?:19|20)\d\d )(?P<count>\d{1,6})(?:[xX×]| [x×])? (?P<card>.+)"),
    re.compile(r"[xX×](?P<count>\d{1,6}) (?P<card>.+)"),
    re.compile(r"(?P<card>.+) [xX×] ?(?P<count>\d{1,6})"),
)
_LEADING_PRINTING = re.compile(r"\[(\w{0,8})(?:[:#]([^\]\s]*))?\] ?")
_FORGE_PRINTING = re.compile(r"(\+?) ?\| ?(\w*)(?:\|.*)?$")
_LABEL = re.compile(r" \^[^^]*\^$")
_HASH_TAGS = re.compile(r" (#[^\]]*)$")
_BRACKETS = re.compile(r" ?\[([^\[\]]*)\]$")
_STARRED = re.compile(r" \*([^*]+)\*$")
_FOIL_IN_PARENTHESES = re.compile(r" \((f|foil|etched)\)$", re.IGNORECASE)
_SET_AND_NUMBER = re.compile(r" \((\w{0,8})\) ([^\s/]*[\d★][^\s/]*|[A-Z]{1,4})$")
# In one case throughout, or the end of Hazmat Suit (Used) would be taken for a set.
_SET_ALONE = re.compile(r" \(([A-Z\d_]{2,6}|[a-z\d_]{2,5}|)\)$")
_BRACKETED_PRINTING = re.compile(r"([A-Z\d_]{2,6}|\w{3}):(\S+)")
_BRACKETED_SET_AND_NUMBER = re.compile(r" \[([A-Z\d_]{2,6})\] (\d+[a-z★]?)$")
_VARIANT = re.compile(r" <([^<>]*)>$")
_REMARK_FLAG = re.compile(r"(?<![^\s#])!(\w+)")
_CATEGORY_FLAG = re.compile(r"\{[^{}]*\}")
_FINISH_MARKS = {"f": "foil", "e": "etched"}


def split_count(line: str) -> tuple[int, str] | None:
    """The count and the rest of the line, or None if the line has no count."""
    for pattern in _COUNTED:
        if match := pattern.fullmatch(line):
            return int(match["count"]), match["card"]
    return None


@define
class CardLine:
    """The part of a line after its count. Notes are peeled off its end until only the name is left."""

    name: str
    section: str | None = None
    set_code: str | None = None
    number: str | None = None
    finish: str | None = None
    tags: list[str] = Factory(list)
    dialect: str | None = None  # The site that these notes point to.

    @classmethod
    def read(cls, text: str) -> "CardLine":
        card = cls(text)
        if match := _LEADING_PRINTING.match(text):
            card.name, card.set_code, card.number = text[match.end() :], match[1], match[2]
            card.dialect = "xmage"
        while card._peel_note():
            pass
        if re.search(r"[\[\]]", card.name) or card.name.count("(") != card.name.count(")"):
            raise NotUnderstoodError(
                f'"{excerpt(text)}" has a bracket that is not closed, or is out of place. '
                "Write the name first, as in `4 Opt (XLN) 65 [Draw]`."
            )
        return card

    def entry(self, count: int, section: str, line: int) -> DeckEntry:
        return DeckEntry(
            name=self.name,
            count=count,
            section=self.section or section,
            line=line,
            set_code=plain_set_code(self.set_code),
            number=None if self.number == "*" else self.number or None,  # A star is any of that set's.
            tags=tuple(self.tags),
            finish=self.finish,
        )

    def _peel_note(self) -> bool:
        if match := _LABEL.search(self.name):
            self.dialect = "archidekt"
        elif match := _HASH_TAGS.search(self.name):
            self._read_hash_tags(match[1])
        elif match := _FORGE_PRINTING.search(self.name):
            self.set_code, self.finish = match[2], "foil" if match[1] else self.finish
            self.dialect = "forge"
        elif match := _BRACKETS.search(self.name):
            self._read_brackets(match[1].strip())
        elif match := _STARRED.search(self.name) or _FOIL_IN_PARENTHESES.search(self.name):
            self._read_mark(match[1])
        elif match := _SET_AND_NUMBER.search(self.name):
            self.set_code, self.number = match.groups()
            self.dialect = "archidekt" if self.tags and match[1].islower() else self.dialect or "arena"
        elif match := _BRACKETED_SET_AND_NUMBER.search(self.name):
            self.set_code, self.number = match.groups()
        elif match := _VARIANT.search(self.name):
            self.number = self.number or (match[1] if match[1].isdecimal() else None)
            self.dialect = "mtggoldfish"
        elif match := _SET_ALONE.search(self.name):
            self.set_code = match[1]
        else:
            return False
        self.name = self.name[: match.start()].rstrip()
        return True

    def _read_hash_tags(self, text: str) -> None:
        if text.startswith("# "):  # A remark, not a tag. Deckstats puts its flags there: # !Foil !Commander.
            for flag in _REMARK_FLAG.findall(text):
                self.section = section_of_category(flag) or self.section
                self.finish = finish_called(flag) or self.finish
            return
        tags = [tag for part in text.split("#") if (tag := part.strip("! "))]
        if "commander" in _REMARK_FLAG.findall(text.casefold()):
            self.section = COMMANDER
        self.tags[:0] = tags
        self.dialect = "moxfield"

    def _read_mark(self, mark: str) -> None:
        if finish := _FINISH_MARKS.get(mark.casefold()) or finish_called(mark):
            self.finish = finish
            self.dialect = self.dialect or "moxfield"
        elif section := section_marked(mark):
            self.section = section
        else:
            self.tags.insert(0, mark)

    def _read_brackets(self, text: str) -> None:
        if match := _BRACKETED_PRINTING.fullmatch(text):
            self.set_code, self.number = match.groups()
            return
        tags = []
        for category in text.split(","):
            word = _CATEGORY_FLAG.sub("", category).strip()
            if finish := finish_called(word):
                self.finish = self.finish or finish
            elif section := section_of_category(word):
                self.section = LEFT_OUT if self.section == LEFT_OUT else section
            else:
                if "{nodeck}" in category.casefold():
                    self.section = LEFT_OUT
                if word:
                    tags.append(word)
        self.tags[:0] = tags
