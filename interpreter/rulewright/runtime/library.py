"""Every function that compiled rules can call, by the name that the checker gives it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

from rulewright.model.dice import Dice
from rulewright.model.kinds import Kind
from rulewright.model.values import Entry, Thing, Wording, as_text, texts_of
from rulewright.runtime import (
    asking,
    boards,
    checks,
    events,
    lists,
    modifiers,
    noting,
    numbers,
    phases,
    rolling,
    stages,
    things,
)
from rulewright.runtime.machine import Machine
from rulewright.support.english import counted


def text(parts: tuple[Any, ...]) -> str:
    return "".join(texts_of(parts))


def is_a(thing: Thing | None, *kinds: Kind) -> bool:
    return thing is not None and any(kind in thing.kind_.lineage for kind in kinds)


def is_entry(thing: Thing | None, entry: Entry) -> bool:
    return thing is not None and thing.origin_ is entry


def decide(g: Machine, candidates: tuple[Any, ...], tier: int, why: str) -> Any:
    """A priority's pick. `reason` then says which line decided it."""
    notes = [
        f"step {tier}" if tier else "no step applies",
        why,
        "by chance among equals" if len(candidates) > 1 else "",
    ]
    g.reason = ", ".join(filter(None, notes))
    return lists.random(g, candidates)


def breach(g: Machine, rule: Entry, message: str, subject: Thing | None, advice: bool) -> Thing:
    fields = {"name": message, "rule": rule, "message": message, "subject": subject, "advice": advice}
    return things.new(g, g.rules.kinds["breach"], fields.items())


def broken_rules(g: Machine, thing: Thing) -> tuple[Thing, ...]:
    waived = getattr(thing, "waives", ())
    rules = [rule for rule in thing.kind_.rules if rule.entry not in waived]
    return tuple([found for rule in rules for found in g.code[rule.routine](g, thing)])


def waive(g: Machine, rule: Entry, thing: Thing) -> None:
    thing.waives = lists.distinct((*thing.waives, rule))
    g.note_change()
    g.note("waive", f"The table waives the rule {rule.name} for {as_text(thing)}.")


def read(g: Machine, name: str, kind: Kind) -> Entry | None:
    entries = g.program.entries
    return entries.find(kind, name) or entries.read(kind, name)


def wording(g: Machine, lines: str | tuple[str, ...], kind: Kind) -> Wording:
    return g.program.entries.wording(kind, lines.split("\n") if isinstance(lines, str) else lines, "")


def slots_of(reading: Thing | None) -> tuple[Thing, ...]:
    return reading.origin_.parts_ if reading and isinstance(reading.origin_, Entry) else ()


def printed_in(g: Machine, set_name: str, kind: Kind) -> tuple[Entry, ...]:
    catalogue = g.rules.catalogue
    records = catalogue.ask(f"{kind.source} in set", set_name) if kind.source else None
    return tuple(g.program.entries.imported(kind, record) for record in records or ())


def prose(g: Machine, thing: Thing | None) -> str:
    """An entry's prose as the terminal shows it: its values filled in, and its lines run together."""
    texts = [each.text for each in g.rules.prose.get(thing.origin_, ())] if thing else []
    parts = [g.code[g.rules.quotes[each]](g, thing) if each in g.rules.quotes else each.parts for each in texts]
    joined = re.sub(r"(?<!\n)\n(?!\n|[-*] )", " ", "\n\n".join(text(tuple(each)) for each in parts))
    joined = re.sub(r" *<br ?/?> *", "\n", joined)
    return re.sub(
        r"\\(.)|!?\[([^]]*)\]\([^)]*\)|\*+(?=\S)|(?<=\S)\*+", lambda found: found[1] or found[2] or "", joined
    )


def has_steps(entry: Thing | None) -> bool:
    return entry is not None and entry.kind_.private


def adjourn(g: Machine) -> None:
    g.adjourned = True


def _from(module: object, names: str) -> dict[str, Callable[..., Any]]:
    return {name: getattr(module, name) for name in names.split()}


LIBRARY: dict[str, Callable[..., Any]] = {
    **_from(lists, "as_list first last top skip item with_item position after before starting_with distinct"),
    **_from(
        lists, "shared shuffled random repeated numbers flatten tally count_of total plus plus_counts minus is_among"
    ),
    **_from(
        lists, "has_entry is_in_zone highest lowest keep_highest keep_lowest min_of max_of join too_long walked weighed"
    ),
    **_from(numbers, "multiply add_dice divide remainder raised clamp signed dice chance_above"),
    **_from(boards, "spaces borders space_at border_between distance neighbours reachable path in_sight"),
    **_from(things, "new copy seat unseat move move_to_top move_away merge shuffle snapshot restore"),
    **_from(modifiers, "modified is_member modify end_effects start_period uses use"),
    **_from(noting, "remembered noting searching noting_names noting_all_of untracked"),
    **_from(stages, "see_earlier_stages"),
    **_from(checks, "open_block close_block check_the_state check_if_idle"),
    **_from(rolling, "roll_dice roll_die roll_table look_up rows outcomes cell text_cells in_words"),
    **_from(asking, "ask takes_choice ask_choices"),
    **_from(phases, "run_phases take_turn take_any held_options any_automated finish end_game"),
    **_from(events, "announce announce_directly announce_if_replaceable fire_triggers"),
    **{each.__name__: each for each in (text, is_a, is_entry, decide, breach, broken_rules, waive)},
    **{each.__name__: each for each in (read, prose, wording, slots_of, has_steps, printed_in, adjourn)},
    "is_of_kinds": lambda thing, kinds: is_a(thing, *kinds),
    "look_for": modifiers.is_member,
    "noting_items": noting.noting,
    "as_tuple": tuple,
    "spend": Machine.spend,
    "note_met": Machine.note_met,
    "count": len,
    "not_empty": bool,
    "any": any,
    "all": all,
    "sum": sum,
    "min": min,
    "max": max,
    "abs": abs,
    "sorted": lists.in_order,
    "reversed": lists.reverse,
    "round": numbers.round_half_up,
    "round_down": math.floor,
    "round_up": math.ceil,
    "as_dice": Dice.of,
    "lower_case": str.lower,
    "with_own_name": lambda words, name: words.replace("~", name),
    "log": Machine.note,
    "counted": lambda amount, noun: counted(1 if amount == 1 else as_text(amount), noun),
    "origin": lambda value: value.origin_ if isinstance(value, Thing) else value,
    "as_kind": lambda thing, kind: thing if is_a(thing, kind) else None,
    "unread": lambda text: text.unread,
    "with_choices": lambda g, entry, choices: g.program.entries.with_choices(entry, choices),
    "imported": lambda g, kind: g.program.entries.all_imported(kind),
    "has_card_data": lambda g: g.program.entries.has_imported_data(),
    "refuse": lambda g, option, why: g.refusals.append((option, why)),
    "measure": lambda g, measured: g.measures.append(measured),
    "script": lambda g, name, *values: getattr(g.script, name)(*values),
    "do_nothing": lambda g: None,
}
