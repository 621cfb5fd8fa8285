"""Hints for the first line of an entry, where it names no kind or is not written as a first line is."""

from __future__ import annotations

import re
from collections import Counter

import attrs

from rulewright.checker.context import Context
from rulewright.model.kinds import Kind
from rulewright.model.types import TRUTH
from rulewright.model.values import Entry
from rulewright.packs.header import HEADER_FIELDS
from rulewright.packs.homes import advice_to_extend, bases_of, homes_of
from rulewright.support.english import fold, listed, singulars, spaced
from rulewright.support.problems import Mistake, Place, Problem, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax.grammar import keywords
from rulewright.syntax.layout import LABEL, as_word

# Short words are so alike that the usual closeness finds a kind for any of them.
_CLOSENESS = 0.7
_MOST_KINDS = 8


def unknown_kind(context: Context, node: d.Entry) -> Mistake:
    word, place = node.word.text, node.word.place
    error = context.unknown("kind", word, place, ())
    if not error.problem or error.problem.code != "unknown-name":
        return error
    if word == d.HOUSE_RULE:
        hint = f"declare kind {word} with the fields that one has"
        hint = ", or ".join(filter(None, [_elsewhere(context, word), hint]))
        hint += '; a rule with a condition is written rule "Its message":'
        return mistake("unknown-name", place, "these rules have no house rules", hint)
    known = [*map(spaced, _writable(context, place)), *keywords("top_line"), "ruleset"]
    hint = (
        _among_other_words(context, f"{spaced(word)} {node.name}", place)
        or _elsewhere(context, word)
        or did_you_mean(spaced(word), known, closeness=_CLOSENESS)
        or _new_kind(context, word, [each.label for each in node.members if isinstance(each, d.Field)], place)
    )
    return mistake("unknown-name", place, f'no kind is called "{spaced(word)}"', hint)


def _writable(context: Context, place: Place) -> dict[str, Kind]:
    return {
        name: kind
        for name, kind in context.rules.kinds.items()
        if " " not in name and name not in ("thing", "game") and context.namespace.is_suggested(place, kind.place)
    }


def _among_other_words(context: Context, head: str, place: Place) -> str:
    """The right line, for one that has its kind after other words, in capitals, or after the name."""
    kinds = {name: kind for name, kind in _writable(context, place).items() if kind.own_fields}
    words = head.split()
    last = words[-1].strip("()").lower()
    for start, end in ((0, 2), (1, 3), (1, 2), (2, 4), (2, 3)):
        if end < len(words) and (kind := kinds.get("_".join(words[start:end]).lower())):
            fields = [context.field(kind, each.lower(), place) for each in words[:start]]
            flags = [f"{spaced(each.name)}: yes" for each in fields if each and not each.formula and each.type == TRUTH]
            hint = f"write {spaced(kind.name)} {' '.join(words[end:])}:"
            return f"{hint} and under it the line {listed(flags)}" if flags else hint
    if last in kinds and (words[-1].startswith("(") or words[-1].islower()):
        name = " ".join(words[:-1])
        return f"write {spaced(last)} {name[0].upper()}{name[1:]}:"
    return ""


def _elsewhere(context: Context, word: str) -> str:
    """Only a ruleset that builds on all that is in use can take its place."""
    used = {pack.name for pack in context.rules.packs[1:] if pack.bundled}
    homes = [name for name in homes_of("kind", word) if used <= bases_of(name)]
    return advice_to_extend(homes) if homes else ""


def _new_kind(context: Context, word: str, labels: list[str], place: Place) -> str:
    rules, kinds = context.rules, _writable(context, place)
    entries = [node for node in rules.contents if isinstance(node, d.Entry) and node.word.text in kinds]
    usual = Counter(node.word.text for node in entries if node.members and kinds[node.word.text].own_fields)
    fields = listed([f"{label}: text" for label in dict.fromkeys(labels) if label.isidentifier()][:3])
    hint = f"to have one, add the line kind {word}" + (f": and under it {fields}" if fields else "")
    nearest_first = sorted(usual, key=lambda name: (rules.packs.index(rules.pack_of(kinds[name].place)), usual[name]))[
        ::-1
    ]
    others = listed(map(spaced, nearest_first[:_MOST_KINDS]))
    if len(rules.packs) == 2:
        return f"{hint}; if it comes from a ruleset, begin the file with extends and that ruleset's name"
    return f"{hint}; these rules have kinds such as {others}" if others else hint


def _for_half_a_head(text: str, kinds: dict[str, Kind]) -> str:
    word, _, rest = text.removesuffix(":").partition(" ")
    word = word.lower()
    if not rest and (word in kinds or word == "ruleset"):
        return f"write its name before the colon: {word} Some Name:"
    if not rest and any(each in kinds for each in singulars(word)):
        return f"for a heading, write # {word.capitalize()}, and start each entry under it at the left margin"
    is_head = word in kinds and kinds[word].own_fields and rest[:1].isupper() and not rest.endswith(".")
    return f"write {word} {rest}:" if is_head else ""


def _entry_above(context: Context, node: d.Stray) -> Entry | None:
    contents = context.rules.contents
    above = context.rules.defined_by.get(contents[contents.index(node) - 1])
    return above if isinstance(above, Entry) else None


def stray_head(context: Context, node: d.Stray) -> Problem:
    """For a line at the margin that the parser could not read."""
    if found := re.fullmatch(r"(?i:(change|remove)) +([^:]+?)(:?)", node.text):
        entries = [each for each in context.rules.contents if isinstance(each, d.Entry)]
        meant = [each for each in entries if fold(each.name) == fold(found[2])]
        lines = [f"{found[1].lower()} {spaced(each.word.text)} {each.name}{found[3]}" for each in reversed(meant)]
        if lines:
            hint = f"write {listed(lines, 'or')}"
            return attrs.evolve(node.problem, message="this line needs both a kind and a name", hint=hint)
    label = LABEL.match(node.text)
    name = node.text[label.end() :].strip().removesuffix(":") if label else ""
    kinds = _writable(context, node.place)
    if node.problem.place != node.place:
        return node.problem
    if not label or not name:
        return attrs.evolve(node.problem, hint=_for_half_a_head(node.text, kinds) or node.problem.hint)
    word = as_word(label[1])
    if (word in kinds and kinds[word].own_fields) or word == "rule":
        hint = f"write {spaced(word)} {name}:"
        if (above := _entry_above(context, node)) and context.field(above.kind_, word, node.place):
            hint += f" or, if this line belongs to {above.name}, indent it"
        return Problem("syntax", node.place, "the name goes before the colon", hint)
    if word in ("title", "name", "ruleset"):
        return Problem("syntax", node.place, "a title is written as a ruleset line", f"write ruleset {name}:")
    if spaced(word) in HEADER_FIELDS:
        hint = "write ruleset, a title and a colon above it, and indent it by two spaces"
        return Problem("indent", node.place, "this line belongs inside a block", hint)
    if any(word in kind.own_fields for kind in kinds.values()):
        hint = "indent it by two spaces, under what it belongs to"
        return Problem("indent", node.place, "this line belongs inside a block", hint)
    if node.problem.code == "syntax" and (hint := _among_other_words(context, f"{label[1]} {name}", node.place)):
        return attrs.evolve(node.problem, hint=hint)
    return node.problem
