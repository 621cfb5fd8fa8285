"""Makes a commented starting file, and checks it before anybody sees it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rulewright.authoring import new_texts
from rulewright.authoring.audit import audit
from rulewright.authoring.entry_writing import as_title
from rulewright.authoring.new_entries import Drafter, with_waivers
from rulewright.compiler.building import build, in_order, sound
from rulewright.model.ruleset import Catalogue, Pack, Ruleset
from rulewright.packs.homes import bases_of, homes_of
from rulewright.packs.sources import Sources, bundled_names, find_sources
from rulewright.support.english import fold, listed, plural, singulars, spaced, with_article
from rulewright.support.errors import RulewrightError
from rulewright.support.files import DEVICE
from rulewright.support.problems import Problem, did_you_mean
from rulewright.syntax import declarations as d
from rulewright.syntax.parser import parse_file

_WHOLE = ("pack", "variant")
_SHOWN = 3
# Even at four bytes a letter, this fits any disk's limit on a name.
_LONGEST_STEM = 55


class StartingFile(NamedTuple):
    text: str
    # What was decided for the author.
    notes: list[str]
    # What `check` will say, if the kind's rules refuse every draft.
    # Each has the name of the rule that could be waived to end it, if there is one.
    errors: dict[Problem, str]


def file_name_for(name: str) -> str:
    stem = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", name.lower())))[:_LONGEST_STEM].rstrip("-") or "new"
    return f"{stem}-1.rules" if DEVICE.fullmatch(stem) else f"{stem}.rules"


def starting_file(word: str, name: str, rules: str | None, path: Path, catalogue: Catalogue) -> StartingFile:
    word, name = re.sub(r"[ -]", "_", word.strip().lower()), " ".join(name.split())
    if not re.search(r"\w", name):
        raise RulewrightError(f'"{name}" will not do as a name. Give one with a letter or a digit in it.')
    if odd := next((each for each in name if unicodedata.category(each) in ("Cc", "Cs")), None):
        raise RulewrightError(f"The name holds U+{ord(odd):04X}, which is not a printable character. Type it again.")
    notes: list[str] = []
    if rules is None and word not in (*_WHOLE, *new_texts.BUILT_IN):
        rules = _ruleset_with(word, notes)
    sources = find_sources(rules) if rules else None
    base = sound(build(sources, {}, catalogue)).rules if sources else None
    head = _extends(sources.main, rules, path) if sources and rules else ""
    best: StartingFile | None = None
    for draft in _drafts(word, name, base):
        text = head + draft
        errors = _errors(sources, path, text, catalogue)
        if best is None or len(errors) < len(best.errors):
            best = StartingFile(text, notes, errors)
        if not errors:
            break
    assert best is not None
    # Some rules are about other entries, such as that one of them leads here, and no draft can keep those.
    if best.errors and all(best.errors.values()):
        text = with_waivers(best.text, {rule: error.message for error, rule in best.errors.items()})
        best = best if _errors(sources, path, text, catalogue) else StartingFile(text, notes, {})
    if fatal := next((error for error in best.errors if error.code in ("syntax", "duplicate")), None):
        raise RulewrightError(f"That would not check: {fatal.message}. Try another name or base.")
    declared = [getattr(node, "name", "") for node in parse_file(str(path), best.text).declarations]
    if fold(name) not in map(fold, declared):
        raise RulewrightError(f'"{name}" would be read as something else. Give a name with plainer punctuation.')
    return best


def _declared_kinds(pack: Pack) -> list[str]:
    return [node.name for file in pack.files for node in file.declarations if isinstance(node, d.Kind)]


def _ruleset_with(word: str, notes: list[str]) -> str:
    """Of several bundled rulesets that declare the kind, the one that most others build on."""
    found = sorted({name for each in (word, *singulars(word)) for name in homes_of("kind", each)})
    if not found:
        known = [
            *_WHOLE,
            *new_texts.BUILT_IN,
            *(k for name in bundled_names() for k in _declared_kinds(find_sources(name).main)),
        ]
        hint = did_you_mean(word, known, "if it is a kind of your own, name its ruleset with --rules.")
        raise RulewrightError(f'No bundled ruleset has a kind called "{spaced(word)}"; {hint}')

    chosen = max(found, key=lambda name: sum(name in bases_of(other) for other in bundled_names()))
    if len(found) > 1:
        others = listed((f"--rules {name}" for name in found if name != chosen), "or")
        notes.append(f"{listed(found)} each have this kind. This one is for {chosen}; for another, give {others}.")
    return chosen


def _extends(base: Pack, rules: str, path: Path) -> str:
    if base.bundled:
        return f"extends {base.name}\n\n"
    place = Path(rules if Path(rules).exists() else f"{rules}.rules").resolve()
    if path.resolve().is_relative_to(place):
        return ""
    if place.parent != path.resolve().parent:
        beside = place.parent / path.name
        beside = beside.relative_to(Path.cwd()) if beside.is_relative_to(Path.cwd()) else beside
        raise RulewrightError(f"A file can extend only what stands beside it. Give -o {beside}.")
    return f"extends {place.name}\n\n"


def _drafts(word: str, name: str, base: Ruleset | None) -> Iterable[str]:
    if word == "variant":
        return [new_texts.VARIANT.substitute(name=name, title=as_title(name))]
    if word == "pack":
        return [new_texts.PACK.substitute(name=name, title=as_title(name)) + _pack_advice(base)]
    if word in new_texts.BUILT_IN:
        return [new_texts.BUILT_IN[word].substitute(name=name, title=as_title(name))]
    assert base is not None
    kinds = {key: kind for key, kind in base.kinds.items() if kind.place.file not in base.packs[0].texts}
    kind = next((kinds[each] for each in (word, *singulars(word)) if each in kinds), None)
    if kind is None:
        hint = did_you_mean(word, kinds, f"it has {listed(map(spaced, kinds)) or 'none of its own'}.")
        raise RulewrightError(f'{base.main.title} has no kind called "{spaced(word)}"; {hint}')
    root = [each for each in kind.lineage if each.name != "thing"][-1]
    if taken := root.names.get(fold(name)):
        other = taken.kind_.public.name
        raise RulewrightError(
            f"{base.main.title} already has {with_article(spaced(other))} called {taken.name}. "
            f"Choose another name, or alter that one in a pack with: change {other} {taken.name}:"
        )
    return Drafter(base, kind).drafts(name)


def _pack_advice(base: Ruleset | None) -> str:
    """Lines that would work over this base, as comments."""
    if base is None:
        return (
            "\n// As it is, this pack lies over whatever it is played with: --with and its file's name.\n"
            f"// To tie it to one ruleset, begin with extends and one of: {', '.join(bundled_names())}\n"
        )
    entries = [node for node in base.contents if isinstance(node, d.Entry) and node.word.text in base.kinds]
    entries.sort(key=lambda node: (node.word.text == "ruling", base.pack_of(node.place) is not base.main))
    kinds = list(dict.fromkeys(node.word.text for node in entries))
    lines = []
    if kinds:
        lines += ["", f"// Add {listed(plural(spaced(kind)) for kind in kinds[: 2 * _SHOWN])} here."]
        lines += [f'// `rulewright new {kinds[0]} "Its Name"` writes one to copy in.']
    settings = [node for node in base.contents if isinstance(node, d.Formula) and node.manner == "setting"]
    numbers = [(node.name, value) for node in settings if (value := getattr(node.value, "value", None))]
    if numbers:
        lines += ["", "// A house rule changes a setting. Take off the slashes, and put in your own number:"]
        lines += [f"// change {name} to {value}" for name, value in numbers[:_SHOWN]]
    for node in entries:
        if fields := [m for m in node.members if isinstance(m, d.Field) and len(m.lines) == 1]:
            lines += ["", "// Or it changes part of an entry, or removes one:"]
            lines += [
                f"// change {node.word.text} {as_title(node.name)}:",
                f"//   {fields[0].label}: {fields[0].lines[0].text}",
            ]
            lines += [f"// remove {node.word.text} {as_title(node.name)}"]
            break
    return "".join(f"{line}\n" for line in lines)


def _errors(base: Sources | None, path: Path, text: str, catalogue: Catalogue) -> dict[Problem, str]:
    written = {
        "name": path.stem,
        "bundled": False,
        "files": {str(path): text},
        "attachments": {},
        "bases": [],
    }
    sources = Sources.from_json({"packs": [written], "main": 0, "extras": []})
    if base:
        sources.main.bases = [base.packs[0], base.main]
        sources.packs = [*base.packs, sources.main]
    program = build(sources, {}, catalogue)
    waivable = audit(program)
    return {problem: waivable.get(problem, "") for problem in in_order(program.rules) if problem.severity == "error"}
