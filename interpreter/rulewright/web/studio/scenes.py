"""An adventure's scenes as a map to work on. It is drawn from the text, so that an error does not take it away."""

from __future__ import annotations

from typing import NamedTuple

from rulewright.book.document import Arrow, Map
from rulewright.book.layout.maps import draw_map
from rulewright.book.layout.shapes import Drawing, Path
from rulewright.support.english import fold, spaced
from rulewright.web.studio.forms import Control, Section


class Box(NamedTuple):
    """Its edges are percentages of the map. An ending has no section."""

    name: str
    section: Section | None
    left: float
    top: float
    width: float
    height: float


class Chart(NamedTuple):
    drawing: Drawing
    boxes: list[Box]
    # The section that says where it starts.
    opening: Section


def _targets(control: Control) -> list[str]:
    return [name for name, _ in control.rows] if control.rows else [control.value.strip('".')] if control.value else []


def chart_of(sections: list[Section]) -> Chart | None:
    scenes = {fold(each.name): each for each in sections if each.ways}
    starts = [(each, control) for each in sections for control in each.controls if control.label == "start"]
    if not starts or not (scenes or starts[0][1].made):
        return None
    names = {fold(name): name for name in _targets(starts[0][1])} | {key: each.name for key, each in scenes.items()}
    labels: dict[tuple[str, str], list[str]] = {}
    for scene in scenes.values():
        for control in (each for each in scene.controls if each.label in scene.ways):
            for name in control.choices.get("From the rulebook", ()):
                names.setdefault(fold(name), name)
            for target in (names[fold(each)] for each in _targets(control) if fold(each) in names):
                labels.setdefault((scene.name, target), []).extend([spaced(control.label)] * (control.form == "one"))
    drawing = draw_map(
        Map(list(names.values()), [Arrow(*ends, " or ".join(words)) for ends, words in labels.items()], "")
    )
    frames = [each.points for each in drawing.shapes if isinstance(each, Path) and each.closed and each.fill == "tint"]
    across, down = 100 / drawing.width, 100 / drawing.height
    boxes = [
        Box(name, scenes.get(key), left * across, top * down, (right - left) * across, (bottom - top) * down)
        for (key, name), ((left, top), _, (right, bottom), _) in zip(names.items(), frames, strict=True)
    ]
    return Chart(drawing, boxes, starts[0][0])
