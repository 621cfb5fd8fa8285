"""The game as panels of counters, cards and text."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.compiler.program import Program
from rulewright.model.values import Thing, Zone, as_text
from rulewright.runtime.boards import is_place
from rulewright.views.shows import ShowLine, fields_behind, lines_now, lines_of
from rulewright.views.sight import Sight
from rulewright.web.card_faces import Face, face_of, is_card

# A longer list of cards starts folded away.
_CARDS_AT_ONCE = 14
_SPENT_CARDS = ("graveyard", "exiled")


class Item(NamedTuple):
    """`form` is "number", "cards", "pile" or "text". A number with a path has plus and minus."""

    form: str
    label: str
    text: str
    path: str = ""
    title: str = ""
    faces: tuple[Face, ...] = ()
    folded: bool = False


class Panel(NamedTuple):
    title: str
    groups: dict[str, list[Item]]
    seat: int | None = None
    path: str = ""
    sheets: tuple[Panel, ...] = ()


class Scene(NamedTuple):
    shared: list[Panel]
    players: list[Panel]
    on_board: list[ShowLine]

    @property
    def has_cards(self) -> bool:
        groups = [items for panel in (*self.shared, *self.players) for items in panel.groups.values()]
        return any(item.form == "cards" for items in groups for item in items)


def scene_of(sight: Sight) -> Scene:
    g = sight.g
    now = lines_now(g)
    # Rules that say what to show keep the rest of their workings to themselves.
    curated = any(phase.shows for phase in g.rules.phases.values())
    if g.state.kind_.shows or not curated:
        now += lines_of(g, g.state)
    on_board = [line for line in now if line.group and is_place(line.value)]
    sides = sorted(_sides(sight), key=lambda player: player is not sight.viewer)
    about: dict[Thing | None, list[ShowLine]] = {}
    for line in now:
        if not (line.group and is_place(line.value)):
            about.setdefault(_whose(line, sides), []).append(line)
    shared = [Panel(title, {"": items}) for title, items in _groups(sight, about.get(None, [])).items()]
    return Scene(shared, [_player(sight, each, curated, about.get(each, [])) for each in sides], on_board)


def _whose(line: ShowLine, sides: list[Thing]) -> Thing | None:
    """A line that is labelled with a player's name, or tells of their hidden cards, goes in their panel."""
    owners = {zone.owner for zone in line.sources if isinstance(zone, Zone) and zone is not line.value}
    found = [player for player in sides if player.name == line.label or player in owners]
    return found[0] if len(found) == 1 and not line.group else None


def _sides(sight: Sight) -> list[Thing]:
    """Those who are seated, after any opponent that has cards and no seat."""
    seated, kind = sight.g.state.players, sight.g.rules.kinds["player"]
    others = [thing for thing in sight.things if kind in thing.kind_.lineage and thing not in seated]
    return [*(each for each in others if any(map(_is_a_pile, vars(each).values()))), *seated]


def sheet_of(program: Program, thing: Thing) -> Panel:
    """For a thing that is in no game."""
    try:
        return Panel(as_text(thing), _groups(Sight(program.bench, None), lines_of(program.bench, thing)))
    except Exception as error:
        raise program.failure(error) from None


def _player(sight: Sight, player: Thing, curated: bool, about: list[ShowLine]) -> Panel:
    held = [getattr(player, field.name) for field in player.kind_.holding if not field.formula]
    with_sheets = [each for each in held if isinstance(each, Thing) and each.kind_.has_note("with a sheet")]
    lines = lines_of(sight.g, player)
    if not player.kind_.shows:
        lines = [line for line in lines if not any(line.value is each for each in with_sheets)]
        if curated:
            behind = fields_behind(sight.g)
            lines = [
                line for line in lines if (_is_number(line.value) and line.field in behind) or _is_a_pile(line.value)
            ]
    lines += [line._replace(label="") if line.label == player.name else line for line in about]
    sheets = tuple(Panel(as_text(each), _groups(sight, lines_of(sight.g, each))) for each in with_sheets)
    return Panel(player.name, _groups(sight, lines), player.seat, sight.things[player].path, sheets)


def _groups(sight: Sight, lines: Iterable[ShowLine]) -> dict[str, list[Item]]:
    groups: dict[str, list[Item]] = {}
    for line in lines:
        is_secret = not isinstance(line.value, Zone) and not all(
            zone is not None and (not isinstance(zone, Zone) or sight.sees(zone)) for zone in line.sources
        )
        if not is_secret and not sight.hides(line.subject):
            groups.setdefault(line.group, []).append(_item(sight, line))
    return groups


def _is_number(value: Any) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)


def _is_a_pile(value: Any) -> bool:
    return isinstance(value, Zone) and bool(value.items)


def _item(sight: Sight, line: ShowLine) -> Item:
    value, label = line.value, line.label
    if _is_number(value):
        if line.field and line.subject in sight.things:
            assert line.subject is not None
            return Item("number", label, as_text(value), *sight.field(line.subject, line.field))
        return Item("number", label, as_text(value))
    if isinstance(value, Zone):
        if not sight.sees(value):
            return Item("pile", label, str(len(value.items)))
        value = value.items
    things = value if type(value) is tuple else (value,)
    if things and all(map(is_card, things)):
        if any(map(sight.hides, things)):
            return Item("pile", label, str(len(things)))
        is_spent = line.field in _SPENT_CARDS
        faces = _stacked([face_of(sight, each) for each in things])
        return Item("cards", label, str(len(things)), faces=faces, folded=is_spent or len(faces) > _CARDS_AT_ONCE)
    return Item("text", label, sight.text(value))


def _stacked(faces: list[Face]) -> tuple[Face, ...]:
    """Cards that look alike are drawn once, with a count."""
    stacks: dict[tuple[object, ...], list[Face]] = {}
    for face in faces:
        stacks.setdefault(face[: Face._fields.index("mark")], []).append(face)
    return tuple(
        alike[0]._replace(copies=len(alike), mark=" ".join(each.mark for each in alike)) if alike[1:] else alike[0]
        for alike in stacks.values()
    )
