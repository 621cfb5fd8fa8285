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
    """Each name, with the places that must offer it for a pack to be able to use it."""
    for kind in rules.kinds.values():
        yield f"kind {kind.name}", kind.place
        for field in kind.own_fields.values():
            yield f"field {kind.name}.{_of_a_field(field)}", kind.place, field.place
    for entry, place in rules.places.items():
        for kind in () if entry.kind_.is_pattern else entry.kind_.public.lineage:
            yield f"entry {kind.name} {entry.name}", place, entry.kind_.public.place, kind.place
    yield from ((f"value {_of_a_field(field)}", field.place) for field in rules.values.values())
    for sort, named in (("table", rules.tables), ("phase", rules.phases)):
        yield from ((f"{sort} {each.name}", each.node.place) for each in named.values())
    for sort, phrases in (("verb", rules.verbs), ("event", rules.events)):
        yield from ((f"{sort} {phrase.key}", phrase.place) for phrase in phrases)
    yield from ((f"priority {name}", each.node.place) for name, each in rules.priorities.items())
    yield from ((f"action {action.name}", action.place) for action in rules.actions)
    yield from ((f"period {name}",) for name in rules.periods)


def names_in(part, only_offered=False):
    """`part` is "program" or a bundled ruleset, whose names include its bases'."""
    if part == "program":
        return set(_of_the_program())
    program = Chosen(part, (), {}).load()
    is_offered = program.context.namespace.is_offered
    return {name for name, *places in _of_rules(program.rules) if not only_offered or all(map(is_offered, places))}


def released_in(part):
    path = RELEASED / f"{part}.txt"
    return set(path.read_text("utf-8").splitlines()) if path.exists() else set()


def main():
    RELEASED.mkdir(exist_ok=True)
    for part in ("program", *bundled_names()):
        bases = () if part == "program" else Chosen(part, (), {}).sources().main.bases
        beneath = [names_in(base.name) for base in bases if base.name in bundled_names()]
        own = names_in(part, only_offered=True).difference(*beneath)
        lines = "".join(f"{name}\n" for name in sorted(own | released_in(part)))
        (RELEASED / f"{part}.txt").write_text(lines, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
