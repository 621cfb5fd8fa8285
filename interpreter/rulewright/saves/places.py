"""Where saves and their copies are put."""

from __future__ import annotations

import itertools
import re
from collections.abc import Container
from datetime import datetime
from pathlib import Path

from rulewright.support.files import DEVICE, make_folder
from rulewright.support.folders import data_folder

SUFFIX = ".save"


def file_stem(name: str, otherwise: str) -> str:
    """A name that any system takes for a file's."""
    stem = re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:60] or otherwise
    return f"{stem}-{otherwise}" if DEVICE.fullmatch(stem) else stem


def unused_name(stem: str, taken: Container[str]) -> str:
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([stem], numbered) if name not in taken)


def saves_folder() -> Path:
    return data_folder() / "saves"


def new_save(name: str) -> Path:
    """For a game whose players have not said where to save it."""
    make_folder(saves_folder())
    return unused(saves_folder() / f"{name}-{datetime.now():%Y%m%d-%H%M%S}{SUFFIX}")


def last_good_copy(save: Path) -> Path:
    return Path(f"{save}.last-good")


def unused(path: Path) -> Path:
    numbered = (path.with_name(f"{path.stem}_{number}{path.suffix}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())
