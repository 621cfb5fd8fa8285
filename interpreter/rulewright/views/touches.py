"""What the rules let people do to a thing by hand: touch a card, or change a figure."""

from __future__ import annotations

from typing import NamedTuple

from rulewright.model.ruleset import Phrase, Ruleset
from rulewright.model.types import Things
from rulewright.model.values import Thing, as_text
from rulewright.support.english import spaced
from rulewright.support.memos import cached_on_first_argument
from rulewright.views.shows import value_of
from rulewright.views.sight import Sight, things_in

_TOUCHING = "have _ touch _ with _"


class Touch(NamedTuple):
    label: str
    player: Thing
    step: str
    # For the log.
    wording: str


@cached_on_first_argument
def verbs_by_key(rules: Ruleset) -> dict[str, list[Phrase]]:
    found: dict[str, list[Phrase]] = {}
    for verb in rules.verbs:
        found.setdefault(verb.key, []).append(verb)
    return found


def touches(sight: Sight, thing: Thing) -> list[Touch]:
    """There are none in the middle of a question, whose options a touch could leave out of date."""
    g = sight.g
    if not (g.pending and g.pending.phase and thing in sight.things and _TOUCHING in verbs_by_key(g.rules)):
        return []
    path, found = sight.things[thing].path, []
    for player in g.state.players if sight.viewer is None else [sight.viewer]:
        who = sight.things[player].path
        for at, way in enumerate(things_in([value_of(g, player, "touches", thing)]), 1):
            step = f"have {who} touch {path} with {who}.touches({path})[{at}]"
            found.append(Touch(as_text(way), player, step, f"{player.name}: {way.name} ({as_text(thing)})"))
    return found


def adjusting(sight: Sight, thing: Thing, field: str, amount: object = 1) -> str:
    """The step by which the rules change that figure, if they have one."""
    for verb in verbs_by_key(sight.g.rules).get(f"adjust the {spaced(field)} of _ by _", ()):
        kinds = of.kinds if isinstance(of := verb.slot_types[0], Things) else ()
        for kind in (each for each in kinds if thing in sight.things and each in thing.kind_.lineage):
            # The path may be of a list that holds other kinds too.
            return f"adjust the {spaced(field)} of {kind.public.name}({sight.things[thing].path}) by ({amount})"
    return ""
