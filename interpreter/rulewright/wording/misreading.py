"""For a line that is not read: the words at which it was lost, and a near wording that is read."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from rulewright.model.kinds import Kind
from rulewright.support.english import plural, singulars, spaced, with_article
from rulewright.wording.lines import Line, LineReader
from rulewright.wording.matcher import Matcher

_MOST_MARKED = 4
_MOST_TRIES = 60
_STOPS = frozenset('.,:;"•')
# Putting one of these in, or leaving it out, seldom changes what its author meant.
_SMALL_WORDS = (",", "a", "the", "of", "to", "on", "for", "it", "then", "also", "just", "additional", "and")


class Misreading:
    def __init__(self, reader: LineReader, kind: Kind, line: str, own_name: str) -> None:
        self.reader, self.kind, self.own_name = reader, kind, own_name
        self.text = reader.rewordings.applied(next(reader.spellings(line, own_name))).removesuffix(".")
        self.matcher, self.start, self.end = self._followed(self.text)

    def _followed(self, text: str) -> tuple[Matcher, int, int]:
        """The words from the first that no pattern could go on with, as far as the next stop."""
        grammar = self.reader.patterns.grammar
        matcher = Matcher(grammar, text, lambda form: not form.is_retired, is_line=True, is_thorough=True)
        for whole in matcher.whole(self.kind):
            # Every word has its place, but some of them refer to what the line has not mentioned.
            for phrase in whole.within():
                if phrase.form and phrase.form.needs & whole.needs:
                    return matcher, phrase.start, min(phrase.end, phrase.start + _MOST_MARKED)
        tokens = matcher.tokens
        start = min(matcher.reach, len(tokens) - 1)
        start -= start > 0 and tokens[start] in _STOPS
        ends = (at for at in range(start + 1, len(tokens)) if tokens[at] in _STOPS or at - start == _MOST_MARKED)
        return matcher, start, next(ends, len(tokens))

    @property
    def lost(self) -> str:
        return self.matcher.between(self.start, self.end) if self.matcher.tokens else ""

    def suggestion(self) -> str:
        for text in islice(self._near_wordings(), _MOST_TRIES):
            sense = self.reader.sense_of(self.kind, text, "")
            if sense and not sense.match.is_last_resort and not sense.is_without_effect:
                return Line((text,), sense).said_back(self.own_name)
        return ""

    def undeclared_name(self) -> str:
        """What to add, if the line would be read once the word at which it was lost named something."""
        word = self.lost.partition(" ")[0]
        if not (word.isalpha() and word.istitle()) or word.lower() in self.reader.patterns.grammar.vocabulary():
            return ""
        name = word if word.endswith("ss") else (*singulars(word), word)[0]
        kinds = [kind for kind in self.reader.rules.kinds.values() if kind.has_note("open") and kind.entries]
        for kind in sorted(kinds, key=lambda each: -len(each.entries)):
            listed, what = kind.entries[0].name, spaced(kind.name)
            text = self.text.replace(plural(name), plural(listed)).replace(name, listed)
            if (sense := self.reader.sense_of(self.kind, text, "")) and not sense.match.is_last_resort:
                return f'if {name} is {with_article(what)} of your own, add the line "{what} {name}:"'
        return ""

    def _near_wordings(self) -> Iterator[str]:
        if not self.matcher.tokens:
            return
        respelt = self._respelt()
        if respelt != self.text:
            yield respelt
        matcher, at, _ = self._followed(respelt)
        tokens, spans = matcher.tokens, [*matcher.spans, (len(respelt), len(respelt))]

        def edited(start: int, end: int, words: str) -> str:
            return f"{respelt[: spans[start][0]]} {words} {respelt[spans[end][0] :]}".strip()

        for near in (each for each in (at, at - 1, at + 1) if 0 <= each < len(tokens)):
            token = tokens[near]
            if token.isalpha():
                yield from (edited(near, near + 1, other) for other in (*singulars(token)[:1], plural(token)))
            if token in _SMALL_WORDS:
                yield edited(near, near + 1, "")
        for near in (min(matcher.reach, len(tokens)), at):
            expected = matcher.words_expected(near)
            yield from (edited(near, near, word) for word in _SMALL_WORDS if word in expected)
            # The only word that could come next.
            yield from (edited(near, near, word) for word in sorted(expected) if len(expected) <= 3)
        yield from (edited(near, near, ",") for near in range(2, min(at, 14)))

    def _respelt(self) -> str:
        """With each word that no pattern or name has put right, if one is near."""
        known, text = self.reader.patterns.grammar.vocabulary(), self.text
        for token, (start, end) in reversed(list(zip(self.matcher.tokens, self.matcher.spans, strict=True))):
            if token.isalpha() and len(token) > 2 and known.isdisjoint((token, *singulars(token))):
                for word in get_close_matches(token, sorted(known), n=1, cutoff=0.75):
                    text = text[:start] + word + text[end:]
        return text
