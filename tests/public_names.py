"""The names that other people's rules and scripts can rely on. Before a release, add the new ones to released/:

python tests/public_names.py
"""

import inspect
from pathlib import Path

import attrs
import click

import rulewright
from rulewright.checker.functions import NAMES as FUNCTIONS
from rulewright.commands.main import rulewright as command_line
from rulewright.compiler.loading import Chosen
from rulewright.packs.sources import bundled_names
from rulewright.web.card_pages import AWAITED
from rulewright.web.routes import PAGES

RELEASED = Path(__file__).parent / "released"


def commands(group=command_line, words=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def _of_python(name, thing):
    yield name
    if inspect.isfunction(thing):
        yield from (f"{name}({each}=)" for each in inspect.signature(thing).parameters if each != "self")
    elif inspect.isclass(thing) and not issubclass(thing, Exception):
        members = dict.fromkeys(attrs.fields_dict(thing) if attrs.has(thing) else ()) | vars(thing)
        for member, value in members.items():
            yield from () if member.startswith("_") else _of_python(f"{name}.{member}", value)


def _of_the_program():
    for name, command in commands():
        yield f"command {name}"
        yield from (f"command {name} {flag}" for each in command.params for flag in each.opts if flag[0] == "-")
    for name in rulewright.__all__:
        yield from (f"python {each}" for each in _of_python(name, getattr(rulewright, name)))
    yield from (f"function {name}" for name in FUNCTIONS)
    yield from (f"route {method} {path}" for methods, path, _ in (*PAGES, *AWAITED) for method in methods.split())
    yield from (f"ruleset {name}" for name in bundled_names())


def _of_a_field(field):
    return f"{field.name}({', '.join(field.parameters)})" if field.parameters else field.name


def _of_rules(rules):
    for kind in rules.kinds.values():
        yield f"kind {kind.name}"
        yield from (f"field {kind.name}.{_of_a_field(field)}" for field in kind.own_fields.values())
    entries = [entry for entry in rules.places if not entry.kind_.is_pattern]
    yield from (f"entry {kind.name} {entry.name}" for entry in entries for kind in entry.kind_.public.lineage)
    yield from (f"value {_of_a_field(field)}" for field in rules.values.values())
    for sort, named in (("table", rules.tables), ("phase", rules.phases)):
        yield from (f"{sort} {each.name}" for each in named.values())
    for sort, phrases in (("verb", rules.verbs), ("event", rules.events)):
        yield from (f"{sort} {phrase.key}" for phrase in phrases)
    yield from (f"priority {name}" for name in rules.priorities)
    yield from (f"action {action.name}" for action in rules.actions)
    yield from (f"period {name}" for name in rules.periods)


def names_in(part):
    """`part` is "program" or a bundled ruleset, whose names include its bases'."""
    return set(_of_the_program() if part == "program" else _of_rules(Chosen(part, (), {}).load().rules))


def released_in(part):
    path = RELEASED / f"{part}.txt"
    return set(path.read_text("utf-8").splitlines()) if path.exists() else set()


def main():
    RELEASED.mkdir(exist_ok=True)
    for part in ("program", *bundled_names()):
        bases = () if part == "program" else Chosen(part, (), {}).sources().main.bases
        own = names_in(part).difference(*(names_in(base.name) for base in bases if base.name in bundled_names()))
        lines = "".join(f"{name}\n" for name in sorted(own | released_in(part)))
        (RELEASED / f"{part}.txt").write_text(lines, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
