"""What a form can do to the text of a pack."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import attrs

from rulewright.authoring.entry_writing import as_item, as_title
from rulewright.authoring.manuscript import Block, Manuscript, manuscript_of
from rulewright.authoring.new_entries import Drafter, fields_to_write
from rulewright.authoring.versions import Version
from rulewright.cards import read_decklist
from rulewright.cards.decklists.writing import write_decklist
from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Ruleset
from rulewright.model.types import TEXT, Many
from rulewright.support.english import fold, plain, spaced
from rulewright.support.errors import RulewrightError
from rulewright.syntax import declarations as d

_TABLE = "table {}:\n  | d6  | result          |\n  | 1-6 | Nothing happens |"
# Those that belong to the language, and to no kind.
_OTHER_BLOCKS = {"heading": "# {}", "prose": "> {}", "table": _TABLE}
_NO_HOME = "Nothing here takes a deck. Choose what it is for under “Add to this pack”, and drop it again."
_BEFORE_AN_ITEM = r"(^|[,;] *(?:and +)?| and +|^\d+ ?x? +|, \d+ ?x? +)"
_AFTER_AN_ITEM = r"(?=\.?$|[,;]| and | [+x-]?\d| \[)"


@attrs.frozen
class Edit:
    action: str
    # Its position in the file.
    block: int = -1
    label: str = ""
    value: str = ""
    rows: list[list[str]] = attrs.Factory(list)


def kind_of(rules: Ruleset, block: Block) -> Kind | None:
    return rules.kinds.get(block.inner.word.text) if isinstance(block.inner, d.Entry) else None


def ways_of(kind: Kind) -> list[Field]:
    """The fields by which one entry leads to another of its kind."""
    return [field for field in fields_to_write(kind) if field.kinds == {kind}]


def is_a_scene(rules: Ruleset, kind: Kind) -> bool:
    """Whether entries of some kind `start` at it, and it leads on."""
    starts = (each.own_fields.get("start") for each in rules.kinds.values())
    return any(start and kind in start.kinds for start in starts) and bool(ways_of(kind))


def deck_lines(pasted: str) -> list[str]:
    """As they were pasted, unless the list means something by its format or its blank lines, which rules would lose."""
    lines = [line.strip() for line in pasted.strip().split("\n")]
    decklist = read_decklist(pasted.encode(), "That")
    if not decklist.problems and (decklist.format != "text" or not all(line[:1].isalnum() for line in lines)):
        lines = write_decklist(decklist, with_tags=True).split("\n")
    return list(filter(None, lines))


def edited(text: str, edit: Edit, rules: Ruleset) -> str:
    """`rules` need only have the same kinds as the text."""
    script, name = manuscript_of(text), " ".join(edit.value.split())
    block = script.blocks[edit.block] if 0 <= edit.block < len(script.blocks) else None
    match edit.action, edit.rows:
        case "add" | "insert", _:
            return _with_new(script, edit, block, rules)
        case "picture", _:
            return _with_picture(script, edit, block, rules)
        case "font", _:
            return _with_font(script, name)
        case "deck", _:
            return _with_deck(script, edit, rules)
        case "table", _:
            title = _unused(script, rules, PurePosixPath(name).stem.replace("-", " ").title())
            return script.followed_by(f"table {as_title(title)}:\n  rows: {name}")
        case "extend", _ if heads := [each for each in script.blocks if isinstance(each.node, d.Extends)]:
            return script.followed_by(f"extends {name}", heads[-1])
        case "change", _ if name in rules.values:
            usual = Version(rules).formula(rules.values[name].node)  # type: ignore[arg-type]
            return script.followed_by(f"change {name} to {usual}")
        case "mend", [[line, start, end]] if (line + start + end).isdecimal() and 0 < int(line or 0) <= len(
            script.lines
        ):
            return script.spliced(int(line), int(start or 0), int(end or 0), edit.value)
    match edit.action if block else "":
        case "field" | "items" | "join" if block and isinstance(block.inner, d.Entry | d.Table):
            return _with_field(script, block, edit, rules)
        case "prose" if block:
            return script.with_prose(block, edit.value)
        case "name" if block:
            return renamed(script, block, name, rules) if name else text
        case "value" if block:
            return script.with_value(block, name)
        case "cells" if block and isinstance(block.inner, d.Table):
            return script.with_rows(block, [[" ".join(cell.split()) for cell in row] for row in edit.rows])
        case "remove" if block:
            return _without(script, block, rules)
    raise RulewrightError("The form was out of date, so that change was not made. Make it again.")


def _with_field(script: Manuscript, block: Block, edit: Edit, rules: Ruleset) -> str:
    kind = kind_of(rules, block)
    field = kind.field(edit.label) if kind else None
    values = [line.strip() for line in edit.value.split("\n") if line.strip()]
    if edit.action == "items":
        is_signed = any(" +" in each for each in block.values(edit.label))
        values = [", ".join(_item(*row[:2], is_signed=is_signed) for row in edit.rows if row and row[0].strip())]
    elif edit.action == "join" and field and isinstance(field.type, Many):
        values = [", ".join([*block.values(edit.label), as_item(edit.value)])]
    elif field and getattr(field.type, "form", "") == "deck":
        return script.with_field(block, edit.label, deck_lines(edit.value) if values else [], also="")
    elif (field is None or field.type == TEXT) and len(values) == 1 and "//" in values[0] and '"' not in values[0]:
        values = [f'"{values[0]}"']
    return script.with_field(block, edit.label, list(filter(None, values)), bool(field and field.is_wording))


def _with_picture(script: Manuscript, edit: Edit, block: Block | None, rules: Ruleset) -> str:
    """A card has it as its art. Anything else has it among its words."""
    if block is None or not isinstance(block.inner, d.Entry):
        return script.followed_by(f"> ![]({edit.value})", block)
    if label := edit.label or "art" * bool((kind := kind_of(rules, block)) and kind is rules.card_kind):
        return script.with_field(block, label, [edit.value])
    return script.with_prose(block, f"{block.prose}\n\n![]({edit.value})")


def _with_font(script: Manuscript, file: str) -> str:
    """It joins those that the header has, as the bold or the italic."""
    if not any(block.is_header for block in script.blocks):
        script = manuscript_of(with_header(script, script.title or "My Homebrew"))
    header = next(block for block in script.blocks if block.is_header)
    files = [each.strip() for line in header.values("font") for each in line.split(",") if "." in each]
    return script.with_field(header, "font", [", ".join(dict.fromkeys([*files, file]))])


def _with_deck(script: Manuscript, edit: Edit, rules: Ruleset) -> str:
    """It goes where it was dropped, or else in the one place that takes a deck."""
    kinds = {at: kind for at, block in enumerate(script.blocks) if (kind := kind_of(rules, block))}
    fields = [(at, field) for at, kind in kinds.items() for field in fields_to_write(kind)]
    homes = [(at, field.name) for at, field in fields if getattr(field.type, "form", "") == "deck"]
    homes = [(at, name) for at, name in homes if at == edit.block and edit.label in ("", name)] or homes
    if len(homes) != 1:
        raise RulewrightError("Drop a decklist on the box that it is for." if homes else _NO_HOME)
    ((at, label),) = homes
    return _with_field(script, script.blocks[at], Edit("field", at, label, edit.value), rules)


def _item(name: str, count: str = "", *, is_signed: bool) -> str:
    name, count = " ".join(name.split()), count.strip()
    # Brackets hold a choice.
    item = name if name.endswith(")") else as_item(name)
    if count.isdecimal() and is_signed:
        return f"{item} +{count}"
    return item if count in ("", "1") else f"{item} {count}"


def _unused(script: Manuscript, rules: Ruleset, stem: str) -> str:
    names = (f"{stem} {letter}".strip() for letter in ("", *"BCDEFGHIJKLMNOPQRSTUVWXYZ", len(script.lines)))
    taken = {fold(entry.name) for entry in rules.places if entry.reference_} | set(rules.tables)
    return next((name for name in names if not script.named(name) and fold(name) not in taken), stem)


def _with_new(script: Manuscript, edit: Edit, block: Block | None, rules: Ruleset) -> str:
    """With a block and a label, that field names the new entry.

    A new scene leads where the way led. It takes the place of those scenes, unless it is added to a list as a fork.
    """
    word, kind = edit.value, rules.kinds.get(edit.value)
    name = _unused(script, rules, f"New {spaced(word).title()}")
    if word == "ruleset":
        return with_header(script, script.title or "My Homebrew")
    if word in _OTHER_BLOCKS:
        fresh = _OTHER_BLOCKS[word].format("Say something here." if word == "prose" else name)
    elif kind:
        fresh = re.sub(r"\n  >.*", "", Drafter(rules, kind).bare(kind, name))
    else:
        raise RulewrightError(f'These rules have nothing called "{word}" to add.')
    host = kind_of(rules, block) if block else None
    if block is None or host is None or (field := host.field(edit.label)) is None:
        return script.followed_by(fresh)
    forks = [way for way in ways_of(kind) if isinstance(way.type, Many)] if kind and is_a_scene(rules, kind) else []
    is_a_way = bool(forks) and (host is kind or field.name == "start")
    if is_a_way and (onward := block.values(field.name) or _onward(rules, block)):
        fresh += f"\n  {spaced(forks[0].name)}: {', '.join(onward)}"
    script = manuscript_of(script.followed_by(fresh, block if host is kind else None))
    return _with_field(
        script,
        script.blocks[edit.block],
        Edit("field" if edit.action == "insert" else "join", 0, field.name, name),
        rules,
    )


def with_header(script: Manuscript, title: str) -> str:
    heads = [each for each in script.blocks if isinstance(each.node, d.Extends)]
    header = f"ruleset {as_title(title)}:\n  version: 1.0"
    return script.followed_by(header, heads[-1]) if heads else f"{header}\n\n{script.text}"


def _onward(rules: Ruleset, block: Block) -> list[str]:
    kind = kind_of(rules, block)
    ways = ways_of(kind) if kind and is_a_scene(rules, kind) else []
    return next(filter(None, (block.values(way.name) for way in ways)), [])


def _without(script: Manuscript, block: Block, rules: Ruleset) -> str:
    """What led to it then leads to where it led."""
    text, heirs = script.without(block), _onward(rules, block)
    return _redirected(text, block, heirs[0].split(", ")[0], rules) if heirs else text


def renamed(script: Manuscript, block: Block, name: str, rules: Ruleset) -> str:
    """The fields that name it follow."""
    if isinstance(block.node, d.Heading):
        return script.with_head(block, f"{'#' * block.node.level} {name}")
    kind, other = kind_of(rules, block), script.named(name)
    if other and other is not block and kind and kind_of(rules, other) is kind:
        raise RulewrightError(f"Another {spaced(kind.name)} here is called {name}. Choose a different name.")
    return _redirected(script.with_name(block, as_title(name)), block, name, rules)


def _redirected(text: str, old: Block, name: str, rules: Ruleset) -> str:
    item = re.compile(rf'{_BEFORE_AN_ITEM}"?{re.escape(plain(getattr(old.inner, "name", "")))}"?{_AFTER_AN_ITEM}', re.I)
    for line, is_listed in list(_lines_that_may_name(manuscript_of(text), old, rules)):
        spelt, start = as_item(name) if is_listed else name, line.place.column - 1
        fresh = item.sub(lambda found: found[1] + spelt, plain(line.text))  # noqa: B023
        if fresh != plain(line.text):
            text = manuscript_of(text).spliced(line.place.line, start, start + len(line.text), fresh)
    return text


def _lines_that_may_name(script: Manuscript, named: Block, rules: Ruleset) -> Iterator[tuple[d.Written, bool]]:
    """Each with whether it is a list."""
    wanted = kind_of(rules, named)
    for block in script.blocks:
        kind = kind_of(rules, block)
        for written in block.fields() if kind else ():
            if kind is None or (field := kind.field(written.label)) is None:
                continue
            form = getattr(field.type, "form", "")
            kinds = {k for each in kind.stored.values() if field.name in (each.name, each.among) for k in each.kinds}
            if wanted is None:
                may_name = isinstance(named.inner, d.Table) and not kinds and field.type != TEXT
            else:
                may_name = not kinds.isdisjoint(wanted.lineage) or (form == "deck" and wanted is rules.card_kind)
            yield from ((line, form in ("list", "tally")) for line in written.lines if may_name)
