"""A pack's changes and removals, in players' words."""

from __future__ import annotations

from rulewright.book.compose.composer import Composer, escaped, titled
from rulewright.book.compose.entries import price_field
from rulewright.book.compose.inflection import is_qualified
from rulewright.book.compose.nouns import Noun, common
from rulewright.book.compose.phrasing import Voice
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.values import Entry, as_text
from rulewright.packs.merging import Key, Merger, key_of, title_of
from rulewright.support.english import capitalised, spaced
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e


def before(composer: Composer, pack: Pack) -> dict[Key, e.Node]:
    """The declarations as they stood before this pack."""
    bases = [base for base in composer.rules.packs if base is not pack and pack.builds_on(base)]
    contents = Merger(Ruleset(bases, bases[-1], [], composer.rules.catalogue, {})).merge()
    return {key: node for node in contents if (key := key_of(node))}


def removal(node: d.Remove) -> str:
    word = "rule for" if node.word.text in ("let", "setting") else spaced(node.word.text)
    return f"The {word} **{escaped(spaced(node.name.text))}** is not used."


def change(composer: Composer, node: d.Change, earlier: dict[Key, e.Node]) -> tuple[list[str], e.Node | None]:
    """What changes, and the declaration to print afresh if those sentences do not say it all."""
    new = node.declaration
    key = key_of(new)
    old, merged = (earlier.get(key), composer.by_key.get(key, new)) if key else (None, new)
    if isinstance(new, d.Formula) and new.value and isinstance(merged, d.Formula) and not merged.parameters:
        subject = common(new.name)
        past = _past(subject, _value(composer, old.value)) if isinstance(old, d.Formula) and old.value else ""
        prose = [composer.quoted(line.text) for line in merged.prose if line in new.prose]
        is_setting = merged.manner == "setting"
        now = composer.value(composer.setting(merged.name)) if is_setting else _value(composer, new.value)
        return [" ".join([f"**{titled(new.name)}** {subject.agree('is')} {now}{past}.", *prose])], None
    entry = composer.rules.defined_by.get(merged)
    if isinstance(new, d.Entry) and isinstance(entry, Entry):
        fields = [each for each in new.members if isinstance(each, d.Field) and each.label in entry.kind_.stored]
        short = [each for each in fields if len(each.lines) == 1 and len(each.lines[0].text) < 60]
        lines = [_field(composer, entry, each, old) for each in short]
        if len(short) == len(new.members):
            return lines, None
        return [*lines, f"**{escaped(entry.name)}** now reads as follows."], merged
    if isinstance(new, d.Kind | d.Pattern):
        return [], new
    return [f"**{escaped(titled(title_of(new)))}** now reads as follows."], merged


def _value(composer: Composer, value: e.Expression) -> str:
    composer.resolved.check_value(value)
    return str(Voice(composer).value(value))


def _past(subject: Noun, value: str) -> str:
    return f"; {'they were' if subject.plural else 'it was'} {value}"


def _field(composer: Composer, entry: Entry, field: d.Field, old: e.Node | None) -> str:
    earlier = [each for each in getattr(old, "members", ()) if isinstance(each, d.Field) and each.label == field.label]
    was = escaped(", ".join(line.text for each in earlier for line in each.lines).removesuffix("."))
    name, value = f"**{escaped(entry.name)}**", getattr(entry, field.label)
    if field.label == price_field(entry.kind_):
        unit = spaced(entry.kind_.stored[field.label].unit)
        words = f"{name} costs {as_text(value)} {unit.removesuffix('s') if value == 1 else unit}"
        return f"{words}; it was {was.split()[0]}." if was else f"{words}."
    subject = Noun(name, qualified=is_qualified(entry.name)).own(common(field.label))
    now = composer.value(value).removesuffix(".")
    return f"{capitalised(str(subject))} {subject.agree('is')} now {now}{_past(subject, was) if was else ''}."
