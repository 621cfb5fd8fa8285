"""Putting any value or zone right by hand, without writing a step of the language."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from rulewright.model import types as t
from rulewright.model.values import Tally, Thing, Zone, as_text, number_in
from rulewright.runtime.asking import Pending
from rulewright.runtime.boards import grid_of
from rulewright.runtime.questions import value_of
from rulewright.support.english import capitalised, fold, spaced
from rulewright.support.errors import RulewrightError
from rulewright.syntax.free_text import quoted
from rulewright.views.faces import IN_PLAIN_SIGHT, is_card
from rulewright.views.shows import lines_now, lines_of
from rulewright.views.shows import value_of as shown_value
from rulewright.views.sight import Sight
from rulewright.views.touches import adjusting

_FIXED = ("zone", "seat", "players", "known")
_MOST_SUGGESTED = 300
_OUT = "out"
_TIDYING = "tidy up after _"


class Step(NamedTuple):
    code: str
    # For the log.
    wording: str


class Slot(NamedTuple):
    """`form` is "number", "truth", "text", "thing", "list", "zone" or "fixed"."""

    name: str
    label: str
    form: str
    text: str
    members: list[str]
    suggestions: list[str]
    kind: str = ""
    # Whether players know of it, or only the rules do.
    is_plain: bool = True


def owners(sight: Sight) -> list[Thing]:
    """What players would think of correcting: the game, themselves, their sheets and what lies in a zone."""
    player = sight.g.rules.kinds["player"]
    return [
        thing
        for thing in sight.things
        if thing is sight.g.state
        or player in thing.kind_.lineage
        or thing.kind_.has_note("with a sheet")
        or vars(thing).get("zone") is not None
        or not sight.g.rules.pack_of(thing.kind_.place).bundled
    ]


def _plain_fields(sight: Sight, thing: Thing) -> set[str]:
    g = sight.g
    shown = [*(lines_of(g, thing) if thing.kind_.shows else ()), *lines_now(g)]
    names = {line.field for line in shown if line.subject is thing}
    names |= {*IN_PLAIN_SIGHT, "loyalty_left"} if is_card(thing) else {"name"}
    has_sheet = thing.kind_.has_note("with a sheet")
    for name, field in thing.kind_.stored.items():
        is_a_zone = getattr(field.type, "form", "") == "zone" and (thing is not g.state or getattr(thing, name).items)
        is_own = not g.rules.pack_of(field.place).bundled or has_sheet
        if is_a_zone or (is_own and name not in ("waives", "strategy")) or adjusting(sight, thing, name):
            names.add(name)
    return names


def thing_at(sight: Sight, path: str) -> Thing:
    if (thing := sight.at(path)) is None:
        raise RulewrightError("That is no longer on the table, or this seat cannot see it.")
    return thing


def slots_of(sight: Sight, thing: Thing) -> list[Slot]:
    slots, plain = [], _plain_fields(sight, thing)
    for name, field in thing.kind_.stored.items():
        if name in _FIXED or name not in vars(thing) or (name == "name" and thing is sight.g.state):
            continue
        value, form, members = getattr(thing, name), _form(field.type), []
        if isinstance(value, Zone):
            seen = sight.sees(value)
            members = list(map(as_text, value.items)) if seen else ["The top card"][: len(value.items)]
        elif isinstance(value, Tally):
            members = [f"{sight.text(item)} × {as_text(count)}" for item, count in value.counts.items()]
        elif form == "list":
            members = [_masked(sight, item) for item in value]
        element = getattr(field.type, "element", field.type)
        kinds = sorted(kind.public.name for kind in getattr(element, "kinds", ()))
        slots.append(
            Slot(
                name,
                capitalised(spaced(name)),
                form,
                _masked(sight, value),
                members,
                [] if form == "zone" else list(_known(sight, element))[:_MOST_SUGGESTED],
                kinds[0] if kinds else "",
                name in plain,
            )
        )
    return sorted(slots, key=lambda slot: slot.name in ("waives", "strategy"))


def _masked(sight: Sight, value: Any) -> str:
    """A field can point at a face-down card, which no `show` line has revealed."""
    zone = vars(value).get("zone") if isinstance(value, Thing) else None
    return "a hidden card" if zone is not None and not sight.sees(zone) else sight.text(value)


def _form(of: t.Type) -> str:
    if isinstance(of, t.Many):
        is_simple = of.element in (t.NUMBER, t.TEXT) or isinstance(of.element, t.Things)
        return "zone" if of.form == "zone" else "list" if of.form in ("list", "tally") and is_simple else "fixed"
    forms: dict[t.Type, str] = {t.NUMBER: "number", t.TRUTH: "truth", t.TEXT: "text"}
    return "thing" if isinstance(of, t.Things) else forms.get(of, "fixed")


def _known(sight: Sight, of: t.Type) -> dict[str, str]:
    """The names that a value of this type can be given by, each with its expression."""
    known: dict[str, str] = {}
    for kind in of.kinds if isinstance(of, t.Things) else ():
        for thing, reach in sight.things.items():
            if kind in thing.kind_.lineage and thing is not sight.g.state:
                known[reach.title if reach.title not in known else f"{reach.title} ({len(known) + 1})"] = reach.path
        for board in sight.g.rules.kinds["board"].entries if kind.name == "space" else ():
            for space in grid_of(sight.g.program, board).spaces.values():
                known[space.name] = f"space_at({quoted(board.name)}, {quoted(space.name)})"
        known |= {entry.name: quoted(entry.name) for entry in kind.entries if entry.name not in known}
    return known


def _expression(sight: Sight, of: t.Type, typed: str) -> str:
    if of == t.NUMBER:
        number = number_in(typed)
        if number is None:
            raise RulewrightError(f'"{typed}" is not a number.')
        return str(number)
    if of == t.TRUTH:
        return "yes" if typed == "yes" else "no"
    if of == t.TEXT:
        return quoted(typed)
    if fold(typed) in ("", "nothing", "none"):
        return "nothing"
    known = {fold(name): code for name, code in _known(sight, of).items()}
    if fold(typed) in known:
        return known[fold(typed)]
    # An entry with its choice, which is not written in quotes.
    if re.fullmatch(r"[\w '’-]+ \([\w '’,-]+\)", typed) and fold(typed.partition(" (")[0]) in known:
        return typed
    return quoted(_named(sight, of, typed).name)


def _named(sight: Sight, of: t.Type, typed: str) -> Thing:
    """Read as the answer to a question would be, so that a misspelt name is caught."""
    if not isinstance(of, t.Things):
        raise RulewrightError("That value cannot be typed in.")
    found: Thing = value_of(sight.g, Pending("text", names=min(of.kinds, key=lambda kind: kind.name)), typed)
    return found


def _moving(sight: Sight, moved: str, to: str) -> str:
    """`to` is a step that moves `moved_by_hand`. Rules that keep books on their zones can then mend them."""
    steps = [f"let moved_by_hand = {moved}", to]
    if any(verb.key == _TIDYING for verb in sight.g.rules.verbs):
        steps.append(_TIDYING.replace("_", "moved_by_hand"))
    return "\n".join(steps)


def step_for(sight: Sight, owner: str, name: str, change: str, typed: str, at: int) -> Step:
    """`change` is "set", "nudge", "add", "remove", "shuffle", "top" or "bottom". `at` counts from 1."""
    thing = thing_at(sight, owner)
    if name == "zone" and vars(thing).get("zone") is not None:
        return _move(sight, thing, sight.things[thing].path, change, typed)
    if step := _adjustment(sight, thing, name, change, typed):
        return step
    if name not in thing.kind_.stored or name in _FIXED:
        raise RulewrightError(f"{sight.things[thing].title} has no such value to correct.")
    path, title = sight.field(thing, name)
    of, value = thing.kind_.stored[name].type, getattr(thing, name)
    if change == "nudge" and of == t.NUMBER:
        amount = number_in(typed) or 0
        return Step(f"add {amount} to {path}", f"{title}: {as_text(value)} → {as_text(value + amount)}")
    if change == "set" and not isinstance(of, t.Many):
        code = _expression(sight, of, typed)
        if code == "nothing" and not getattr(thing.kind_.stored[name].node, "optional", False):
            raise RulewrightError(f"{title} cannot be left empty.")
        return Step(f"set {path} to {code}", f"{title} is now {typed or 'nothing'}")
    if _form(of) not in ("list", "zone") or not isinstance(of, t.Many):
        raise RulewrightError(f"{title} cannot be corrected in that way.")
    if change == "shuffle" and isinstance(value, Zone):
        return Step(f"shuffle {path}", f"{title} is shuffled")
    if change == "add":
        if not typed:
            raise RulewrightError("Type what to add.")
        if isinstance(value, Zone):
            entry = _named(sight, of.element, typed)
            added = "A card" if _is_secret(sight, value) else entry.name
            fresh = f"copy({entry.kind_.public.name}({quoted(entry.name)}))"
            return Step(
                _moving(sight, fresh, f"move moved_by_hand to the top of {path}"),
                f"{added} is put in {title}",
            )
        return Step(f"add {_expression(sight, of.element, typed)} to {path}", f"{typed} is added to {title}")
    items = getattr(value, "items", value)
    if not 1 <= at <= len(items):
        raise RulewrightError(f"Choose something in {title}.")
    if isinstance(value, Zone):
        return _move(sight, items[at - 1], f"{path}[{at}]", change, typed)
    item = f"last(top({path}, {at}))"
    return Step(f"remove {item} from {path}", f"{_masked(sight, items[at - 1])} is taken from {title}")


def _adjustment(sight: Sight, thing: Thing, name: str, change: str, typed: str) -> Step | None:
    """A change to a figure that the rules look after."""
    if change not in ("nudge", "set") or not adjusting(sight, thing, name):
        return None
    number, now, title = number_in(typed), shown_value(sight.g, thing, name), sight.field(thing, name).title
    if number is None or number.denominator != 1:
        raise RulewrightError(f'{title} takes a whole number, and not "{typed}".')
    now = len(now.items) if isinstance(now, Zone) else now
    # Setting a player's figure right is no gain or loss, and should set nothing off.
    if change == "set" and thing.kind_.field("seat") and now == getattr(thing, name, None):
        return None
    amount = number if change == "nudge" else number - now
    return Step(adjusting(sight, thing, name, amount), f"{title}: {as_text(now)} → {as_text(now + amount)}")


def _is_secret(sight: Sight, zone: Zone | None) -> bool:
    return zone is not None and not Sight(sight.g, None).sees(zone)


def _move(sight: Sight, moved: Thing, path: str, end: str, destination: str) -> Step:
    zone = next((zone for zone, reach in sight.zones.items() if reach.path == destination), None)
    stays_hidden = _is_secret(sight, moved.zone) and (zone is None or _is_secret(sight, zone))
    name = "A card" if stays_hidden else as_text(moved)
    if destination == _OUT:
        return Step(_moving(sight, path, "take moved_by_hand out of the game"), f"{name} is taken out of the game")
    if zone is None:
        raise RulewrightError("Choose where it goes.")
    end = "bottom" if end == "bottom" else "top"
    return Step(
        _moving(sight, path, f"move moved_by_hand to the {end} of {destination}"),
        f"{name} moves to {sight.zones[zone].title}",
    )
