"""Pictures and spreadsheets that packs name. Each is kept under a digest of its content, so none is ever replaced."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from rulewright.model.ruleset import Pack
from rulewright.saves.places import file_stem
from rulewright.support.errors import RulewrightError
from rulewright.support.files import make_folder, write_whole
from rulewright.web.kept import rules_folder

_ENDING = re.compile(r"\.[A-Za-z]\w{2,5}(?![\w/.]\w)\b")
_LONGEST_NAME = 200


def keep_file(name: str, content: bytes) -> str:
    """Gives the name by which rules call it."""
    given = PurePosixPath(name.replace("\\", "/"))
    ending = re.sub(r"[^a-z0-9.]", "", given.suffix.lower())[:8]
    kept = f"files/{hashlib.sha256(content).hexdigest()[:10]}/{file_stem(given.stem, 'file')}{ending}"
    make_folder((rules_folder() / kept).parent)
    write_whole(rules_folder() / kept, content)
    return kept


def files_named(pack: Pack, text: str) -> Iterator[tuple[str, bytes]]:
    """Those beside the pack whose names stand in its text, each as it is spelt there."""
    for line in text.split("\n"):
        for ending in _ENDING.finditer(line):
            lead = line[: ending.end()][-_LONGEST_NAME:]
            for name in (lead[start.end() :] for start in re.finditer(r'^\s*|[:,("“]\s*', lead)):
                with suppress(RulewrightError):
                    if not name.lower().endswith((".rules", ".zip")):
                        yield name, pack.asset(name)
                    break
