"""Hints for a line inside an entry that gives none of its kind's fields."""

from __future__ import annotations

import re
from collections.abc import Sequence

import attrs

from rulewright.checker.context import Context
from rulewright.checker.literals import segments
from rulewright.checker.scope import Scope
from rulewright.model.kinds import Field, Kind
from rulewright.model.types import TRUTH, Many, Things
from rulewright.support.english import fold, listed, spaced, with_article
from rulewright.support.problems import Mistake, Place, Problem, did_you_mean, mistake, nearest
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax.grammar import keywords
from rulewright.syntax.layout import LABEL

_MOST_FIELDS = 20
_FOR_PROSE = re.compile(r"(?:description|desc|flavou?r|lore|story|background|about|quote|notes?)(?:_text)?")


def stored_fields(context: Context, kind: Kind, place: Place) -> list[Field]:
    fields = [field for each in kind.lineage[:-1] for name, field in each.own_fields.items() if name == field.name]
    return [
        each for each in fields if isinstance(each.node, d.Slot) and context.namespace.is_suggested(place, each.place)
    ]


def of_form(fields: list[Field], form: str) -> list[str]:
    """The labels of those that are a wording, a deck or the like."""
    return [spaced(field.name) for field in fields if isinstance(field.type, Many) and field.type.form == form]


def _kinds_in(field: Field) -> list[Kind]:
    of = field.type.element if isinstance(field.type, Many) else field.type
    return sorted(of.kinds, key=lambda kind: kind.name) if isinstance(of, Things) else []


def how_to_hold(label: str, held: Kind, line: str) -> str:
    return (
        f"give it a name here, as in {label}: Some Name, and then write {spaced(held.name)} Some Name: "
        f"at the left margin, with {line}: under it"
    )


def _where_wording_goes(context: Context, fields: list[Field], place: Place) -> str:
    """For a kind that has no wording of its own, but holds an entry that has."""
    for field in (field for field in fields if field.holds and not isinstance(field.type, Many)):
        for held in _kinds_in(field):
            if labels := of_form(stored_fields(context, held, place), "wording"):
                how = how_to_hold(spaced(field.name), held, labels[0])
                return f"card wording goes in {with_article(spaced(held.name))}: {how}"
    return ""


def _for_a_sentence(context: Context, fields: list[Field], place: Place) -> str:
    if labels := of_form(fields, "wording"):
        return f"start it with > if it is prose, or with {labels[0]}: if it is card wording"
    if elsewhere := _where_wording_goes(context, fields, place):
        return f"start it with > if it is prose; {elsewhere}"
    return ", or ".join(filter(None, ["start it with > if it is prose", _choices(fields, "with a label: ")]))


def instead_of_steps(scope: Scope, place: Place) -> str:
    """For a trigger or a step that has no meaning, and is written as a card would say it."""
    context, this = scope.context, scope.locals.get("this")
    kinds = [kind for kind in getattr(this and this.type, "kinds", ()) if kind.private and not kind.is_pattern]
    labels = of_form(stored_fields(context, kinds[0], place), "wording") if kinds else []
    if not labels or place.file not in context.rules.texts:
        return ""
    line = context.rules.texts[place.file].split("\n")[place.line - 1].strip()
    if line[:1].isupper() and (line.endswith(".") or re.match(r"When(?:ever)? you ", line)):
        return f"if it is card wording, write the whole sentence on one line, after {labels[0]}:"
    return ""


def _choices(fields: list[Field], opening: str) -> str:
    labels = [spaced(field.name) for field in fields[:_MOST_FIELDS]] + ["others"] * (len(fields) > _MOST_FIELDS)
    return opening + listed(labels, "or") if fields else ""


def unknown_label(context: Context, kind: Kind, label: str, place: Place, lines: list[d.Written]) -> Mistake:
    fields, what = stored_fields(context, kind, place), with_article(spaced(kind.public.name))
    if not label:
        return _unlabelled_list(context, fields, what, place)
    labels = [*(spaced(field.name) for field in fields), "formerly", "also"]
    hint = (
        did_you_mean(spaced(label), labels, closeness=0.7)
        or _by_label(label, labels, kind)
        or _by_value(context, fields, label, lines, place)
        or did_you_mean(spaced(label), labels, _choices(fields, "it can have "))
    )
    return mistake("unknown-field", place, f'{what} has no "{spaced(label)}"', hint)


def _unlabelled_list(context: Context, fields: list[Field], what: str, place: Place) -> Mistake:
    labels = of_form(fields, "deck") or of_form(fields, "tally")
    hint = _for_a_sentence(context, fields, place)
    if labels:
        hint = f"put the line {listed([f'{label}:' for label in labels], 'or')} above it"
    return mistake("missing-colon", place, f"in {what}, this needs a label", hint)


def _by_label(label: str, labels: list[str], kind: Kind) -> str:
    if label in ("name", "title"):
        return f"its name stands in its first line, after {spaced(kind.public.name)}, so leave this line out"
    if _FOR_PROSE.fullmatch(label):
        return "start words for the book with > in place of the label"
    words = spaced(label).split()
    within = [each for each in labels if len(words) == 2 and each in words]
    return f"did you mean {within[-1]}?" if within else ""


def _by_value(context: Context, fields: list[Field], label: str, lines: list[d.Written], place: Place) -> str:
    """The field that could take what has been written."""
    if not lines:
        return ""
    decks, wordings = of_form(fields, "deck"), of_form(fields, "wording")
    if decks and (len(lines) > 1 or re.search(r"^\d+x? +[A-Z]|\.[a-z]{3,4}$", lines[0].text)):
        return f"a decklist goes under {decks[0]}:, with any headings of its own indented as its lines are"
    names = [fold(re.sub(r"^[+\d ]+|[-+\d .]+$", "", each.text)) for each in segments(lines[0])]
    takers = [
        spaced(field.name)
        for field in fields
        if names and all(any(name in kind.names for kind in _kinds_in(field)) for name in names)
    ]
    if takers:
        return f"did you mean {listed(takers, 'or')}?"
    if not lines[-1].text.endswith((".", '"', "”")):
        return ""
    if wordings:
        # A label of several words is likely to be a part of the wording, such as a cost.
        where = "before it" if "_" in label else "in place of the label"
        return f"if it is card wording, write {wordings[0]}: {where}; words for the book start with >"
    return _where_wording_goes(context, fields, place) if label == "text" else _for_a_sentence(context, fields, place)


def stray_line(context: Context, kind: Kind, node: d.Stray, earlier: Sequence[e.Node]) -> Problem:
    """For a line that the parser could not read."""
    fields = stored_fields(context, kind, node.place)
    hint = _as_field(fields, node.text)
    if not hint and node.problem.code == "missing-colon":
        above = next((each for each in reversed(earlier) if not isinstance(each, d.Stray)), None)
        hint = _as_bare_line(context, kind, fields, node, above)
    return attrs.evolve(node.problem, hint=hint or node.problem.hint)


def _as_field(fields: list[Field], text: str) -> str:
    """For a label with something else where its colon should be."""
    if text[0].isupper() and text.endswith(".") and len(text.split()) > 3:
        return ""
    for field in sorted(fields, key=lambda field: -len(field.name)):
        label = re.escape(field.name).replace("_", "[ _]")
        found = re.fullmatch(rf"(?i){label}s?(?:\.|\s*[=;]\s*|\s+(?:- |is )?|$)([^=(*\[]*)", text)
        if found and (value := found[1] or ("yes" if field.type == TRUTH else "")):
            return f"write {spaced(field.name)}: {value}"
    return ""


def _as_bare_line(context: Context, kind: Kind, fields: list[Field], node: d.Stray, above: e.Node | None) -> str:
    text, (word, _, rest) = node.text, node.text.partition(" ")
    if word.startswith("#") or re.fullmatch(r"[+-]\d+", rest):
        return ""
    if word in ("-", "*", "•") and LABEL.match(rest):
        return f"leave out the {word}"
    if isinstance(above, d.Field) and _carries_on(above, text):
        return f"if it carries on line {above.place.line}, indent it further than that line"
    blocks = [each for each in context.rules.contents if isinstance(each, d.Kind)]
    shorts = [m for each in blocks if context.rules.kinds[each.name] in kind.lineage for m in each.members]
    for short in (each for each in shorts if isinstance(each, d.ShortLabel)):
        if " " not in text and text.count("/") + 1 == len(short.parts):
            return f"write {short.label}: {text}"
    if word in keywords("step_line"):
        return "a step stands under a when or an action line; words for the book start with >"
    is_sentence = text.endswith((".", '"', "*")) or len(text.split()) > 8
    if not is_sentence and rest and (label := nearest(word, [spaced(field.name) for field in fields], 0.7)):
        return f"write {label}: {rest}"
    if not is_sentence and (decks := of_form(fields, "deck")):
        return f"if it is a decklist, indent it under a line {decks[0]}:"
    return _for_a_sentence(context, fields, node.place)


def _carries_on(above: d.Field, text: str) -> bool:
    last = above.lines[-1].text if above.lines else ""
    is_unfinished = not last or last.endswith((",", "—", "-")) or (len(last.split()) > 3 and last[-1].isalpha())
    return is_unfinished or text.startswith("•")
