"""Makes a new save from whatever is sound in a damaged one, or from its last good copy."""

from __future__ import annotations

from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from rulewright.model.ruleset import Catalogue
from rulewright.saves.errors import Damaged, SaveError
from rulewright.saves.places import SUFFIX, last_good_copy, unused
from rulewright.saves.replaying import Replayer, Unplayable
from rulewright.saves.save_file import SaveFile


class Recovered(NamedTuple):
    path: Path
    # The damaged save itself, or its last good copy.
    source: Path
    answers: int


def recover(save: Path, catalogue: Catalogue, target: Path | None = None) -> Recovered:
    """Whichever of the two gets further is taken. Both are left as they are."""
    target = target or unused(save.parent / f"{save.stem}-recovered{SUFFIX}")
    sources = [path for path in (save, last_good_copy(save)) if path.is_file()]
    found: list[tuple[int, Path, SaveFile]] = []
    for source in sources:
        with suppress(Damaged), closing(SaveFile.open(source)) as file:
            copy = file.in_memory(target)
            found.append((_cut_to_what_is_sound(copy, catalogue), source, copy))
    if not sources:
        raise SaveError(f"There is no save at {save}, and no last good copy of one.")
    if not found:
        raise SaveError(f"Nothing can be recovered from {save}, and there is no sound copy at {last_good_copy(save)}.")
    answers, source, copy = max(found, key=lambda each: each[0])
    copy.store()
    copy.close()
    return Recovered(target, source, answers)


def _cut_to_what_is_sound(file: SaveFile, catalogue: Catalogue) -> int:
    """Gives the number of answers that are left."""
    replayer, last = Replayer(file, catalogue), file.cut_unreadable()
    while True:
        try:
            position, _ = replayer.position(False, last)
        except Damaged as error:
            checkpoints = [number for number in file.checkpoint_numbers() if number <= last]
            with file.changing():
                if isinstance(error, Unplayable) and error.number > max(checkpoints, default=0):
                    last = error.number - 1
                elif checkpoints:
                    # The journal may still lead there from an earlier one.
                    file.drop_checkpoint(checkpoints[-1], even_after_an_upgrade=True)
                else:
                    raise
        else:
            with file.changing():
                file.cut_from(last + 1)
            return position.machine.answers
