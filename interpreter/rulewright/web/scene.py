"""The game as panels of counters, cards and text."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.compiler.program import Program
from rulewright.model.values import Tally, Thing, Zone, as_text
from rulewright.runtime.boards import is_place
from rulewright.runtime.phases import running
from rulewright.views.faces import Face, face_of, is_card
from rulewright.views.shows import ShowLine, fields_behind, lines_now, lines_of, stored_lines
from rulewright.views.sight import Sight, is_public
from rulewright.views.touches import adjusting

# A longer list of cards starts folded away.
_CARDS_AT_ONCE = 24
_SPENT_CARDS = ("graveyard", "exiled")


class Item(NamedTuple):
    """`form` is "number", "cards", "pile" or "text". A number or a pile with a path has plus and minus.

    Folded cards have the path of their zone, and no faces until it is opened.
    """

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
    # These have only a title and a path until they are opened.
    sheets: tuple[Panel, ...] = ()
    summary: tuple[Item, ...] = ()
    has_open_sheet: bool = False

    def hashable(self) -> Any:
        """For a template's cache."""
        groups: Any = tuple((title, tuple(items)) for title, items in self.groups.items())
        return self._replace(groups=groups, sheets=())

    @property
    def faces(self) -> list[Face]:
        return [face for items in self.groups.values() for item in items for face in item.faces]


class Scene(NamedTuple):
    shared: list[Panel]
    players: list[Panel]
    on_board: list[ShowLine]

    @property
    def faces(self) -> list[Face]:
        return [face for panel in (*self.shared, *self.players) for face in panel.faces]

    @property
    def is_bare(self) -> bool:
        forms = {item.form for panel in self.players for items in panel.groups.values() for item in items}
        return not self.on_board and forms <= {"text"}


def scene_of(sight: Sight) -> Scene:
    """The viewer's own panel comes first."""
    if "scene" not in sight.drawn:
        sight.drawn["scene"] = _scene(sight)
    scene: Scene = sight.drawn["scene"]
    return scene._replace(players=sorted(scene.players, key=lambda panel: not sight.seat or panel.seat != sight.seat))


def _scene(sight: Sight) -> Scene:
    g = sight.g
    now = lines_now(g)
    # Rules that say what to show keep the rest of their workings to themselves.
    curated = any(phase.shows for phase in g.rules.phases.values())
    if g.state.kind_.shows or not curated:
        own = lines_of(g, g.state)
        now = [line for line in now if not any(line.label and line[:2] == each[:2] for each in own)] + own
    on_board = [line for line in now if line.group and is_place(line.value)]
    sides = _sides(sight)
    named = {player: (player.name, *map(as_text, _sheets_of(player))) for player in sides}
    about: dict[Thing | None, list[ShowLine]] = {}
    for line in now:
        # A board's key is for the marks that a terminal draws.
        if not (line.group and is_place(line.value)) and not (on_board and line.label == "Key"):
            about.setdefault(_whose(line, named), []).append(line)
    shared = [Panel(title, {"": items}) for title, items in _groups(sight, about.get(None, [])).items()]
    scene = Scene(shared, [_player(sight, each, curated, about.get(each, [])) for each in sides], on_board)
    if not scene.is_bare:
        return scene
    # With nothing else to show of the players, their sheets are out of their drawers.
    return scene._replace(players=[_with_sheets(sight, *pair) for pair in zip(scene.players, sides, strict=True)])


def _with_sheets(sight: Sight, panel: Panel, player: Thing) -> Panel:
    groups = {
        title or f"{sheet.name}’s sheet": items
        for sheet in _sheets_of(player)
        for title, items in sheet_in(sight, sheet).groups.items()
    }
    return panel._replace(groups=panel.groups | groups, has_open_sheet=bool(groups))


def _whose(line: ShowLine, named: dict[Thing, tuple[str, ...]]) -> Thing | None:
    """A line that is labelled with a player's name, or tells of their hidden cards, goes in their panel."""
    owners = {zone.owner for zone in line.sources if isinstance(zone, Zone) and zone is not line.value}
    found = [
        player
        for player, names in named.items()
        if line.label.partition("'s ")[0] in names or line.label in names or player in owners
    ]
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


def _sheets_of(player: Thing) -> list[Thing]:
    held = [getattr(player, field.name) for field in player.kind_.holding if not field.formula]
    return [each for each in held if isinstance(each, Thing) and each.kind_.has_note("with a sheet")]


def _player(sight: Sight, player: Thing, curated: bool, about: list[ShowLine]) -> Panel:
    with_sheets = _sheets_of(player)
    shown = lines_of(sight.g, player) if player.kind_.shows else []
    rest = [
        line
        for line in stored_lines(sight.g, player, whole=not shown and _is_in_own_phase(sight))
        if not any(line.value is each for each in with_sheets)
    ]
    if curated and rest:
        behind = fields_behind(sight.g)
        rest = [line for line in rest if (_is_number(line.value) and line.field in behind) or _is_a_pile(line.value)]
    # A variant's line takes the place of its base's with the same label.
    lines = list({(line.group, line.label or at): line for at, line in enumerate([*shown, *rest])}.values())
    own_names = (player.name, *map(as_text, with_sheets))
    about = [line._replace(label="") if line.label in own_names else line for line in about]
    # Where figures and cards are drawn, a base's summary in words only repeats them.
    summary = [line for line in about if isinstance(line.value, str)] if _has_figures(sight, player, shown) else []
    lines += [line for line in about if not any(line is each for each in summary)]
    panel = Panel(player.name, _groups(sight, lines), player.seat, sight.things[player].path)
    sheets = [Panel(as_text(each), {}, path=sight.things[each].path) for each in with_sheets if each in sight.things]
    return panel._replace(sheets=tuple(sheets), summary=tuple(_groups(sight, summary).get("", ())))


def _is_in_own_phase(sight: Sight) -> bool:
    """Such rules may use a base's life and zones without playing its game."""
    return any(not sight.g.rules.pack_of(phase.node.place).bundled for phase in running(sight.g.stack)[-1:])


def _has_figures(sight: Sight, player: Thing, shown: list[ShowLine]) -> bool:
    is_bundled = any(sight.g.rules.pack_of(show.place).bundled for show in player.kind_.shows)
    return is_bundled and any(_is_number(line.value) or isinstance(line.value, Zone) for line in shown)


def sheet_in(sight: Sight, thing: Thing) -> Panel:
    return Panel(as_text(thing), _groups(sight, lines_of(sight.g, thing)))


def pile_in(sight: Sight, zone: Zone) -> tuple[Face, ...]:
    return _stacked([face_of(sight, each) for each in zone.items if is_card(each)]) if sight.sees(zone) else ()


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
        worked_out = label.lower().replace(" ", "_")
        field = line.field or (worked_out if line.subject and adjusting(sight, line.subject, worked_out) else "")
        if field and line.subject in sight.things:
            assert line.subject is not None
            return Item("number", label, as_text(value), *sight.field(line.subject, field))
        return Item("number", label, as_text(value))
    if isinstance(value, Zone):
        count, reach = str(len(value.items)), sight.zones.get(value)
        if not (sight.sees(value) if value.items else is_public(sight.g, value)):
            can_change = reach and adjusting(sight, value.owner, value.name)
            return Item("pile", label, count, *(reach if reach and can_change else ()))
        if (
            reach
            and (line.field in _SPENT_CARDS or len(value.items) > _CARDS_AT_ONCE)
            and is_card(value.items[:1] and value.items[0])
        ):
            return Item("cards", label, count, *reach, folded=True)
        value = value.items
    if isinstance(value, Tally) and 0 < len(value.counts) <= _CARDS_AT_ONCE and all(map(is_card, value.counts)):
        faces = (face_of(sight, card)._replace(copies=int(count)) for card, count in value.counts.items())
        return Item("cards", label, as_text(sum(value.counts.values())), faces=tuple(faces))
    things = value if type(value) is tuple else (value,)
    if things and all(map(is_card, things)):
        if any(map(sight.hides, things)):
            return Item("pile", label, str(len(things)))
        return Item("cards", label, str(len(things)), faces=_stacked([face_of(sight, each) for each in things]))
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
