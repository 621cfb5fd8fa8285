"""A whole save as one JSON document, and back."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, TypedDict

from rulewright.model.ruleset import Catalogue
from rulewright.saves import format as f
from rulewright.saves.errors import Damaged, Malformed, SaveError
from rulewright.saves.replaying import Replayer
from rulewright.saves.save_file import SaveFile, is_save
from rulewright.saves.shapes import require
from rulewright.support.files import decode, read_bytes

_MARK = "rulewright save"
_MOST_BYTES = 4 * f.MOST_BYTES


class _Lookup(TypedDict):
    question: str
    argument: str
    reply: Any


class _Rules(f.Rules):
    id: f.Count
    lookups: list[_Lookup]


class _Checkpoint(TypedDict):
    number: f.Count
    rules: f.Count
    state: f.State


_Document = TypedDict(
    "_Document",
    {
        "rulewright save": Annotated[int, range(1, f.FORMAT + 1)],
        "about": f.About,
        "rules": list[_Rules],
        "journal": list[f.StoredLine],
        "checkpoints": list[_Checkpoint],
        "undone": list[f.StoredLine],
    },
)


def exported(save: Path) -> str:
    """The rules are not loaded, so a save that cannot be played can still be exported, and mended."""
    with closing(SaveFile.open(save)) as file, file.reading():
        document = {
            _MARK: f.FORMAT,
            "about": {key: file.about(key) for key in f.About.__annotations__},
            "rules": [_rules(file, number) for number in file.rules_numbers()],
            "journal": [line._asdict() for line in file.lines()],
            "checkpoints": [each._asdict() for each in map(file.checkpoint, file.checkpoint_numbers()) if each],
            "undone": [line._asdict() for line in file.undone_lines()],
        }
    return "{\n" + ",\n".join(f"{json.dumps(key)}: {_rows(part)}" for key, part in document.items()) + "\n}\n"


def _rules(file: SaveFile, number: int) -> dict[str, Any]:
    lookups = [
        _Lookup(question=question, argument=argument, reply=file.reply_in(packed))
        for (question, argument), packed in file.lookups(number).items()
    ]
    return {"id": number, **file.rules(number), "lookups": lookups}


def _rows(part: Any) -> str:
    """One row to a line, so that the file can be searched and compared."""
    return "[\n" + ",\n".join(map(json.dumps, part)) + "\n]" if isinstance(part, list) else json.dumps(part)


def import_save(source: Path, save: Path, catalogue: Catalogue) -> int:
    """Nothing is written unless the game opens. Gives its number of answers."""
    document = _parsed(source)
    with closing(SaveFile.create(source)) as file:
        try:
            require(document, _Document)
            _require_in_order(document)
        except Malformed as error:
            raise SaveError(f"{source}: {error}. Mend it, or export the save again.") from None
        _fill(file, document)
        try:
            position, _ = Replayer(file, catalogue).position(False)
        except Damaged as error:
            raise SaveError(f"{error.fault}. Mend it, or export the save again.") from None
        file.path = save
        file.store()
    return position.machine.answers


def _parsed(source: Path) -> Any:
    if is_save(source):
        raise SaveError(f'{source} is a save already. To go on with it: rulewright play "{source}"')
    try:
        document = json.loads(decode(read_bytes(source, _MOST_BYTES), str(source)))
    except json.JSONDecodeError as error:
        place = f"{source}:{error.lineno}:{error.colno}"
        raise SaveError(f"{place}: this is not JSON ({error.msg}). Mend it, or export the save again.") from None
    except (ValueError, RecursionError):
        raise SaveError(f"{source} holds a number that is too long, or is nested too deeply, for a save.") from None
    if not isinstance(document, dict) or _MARK not in document:
        raise SaveError(f"{source} is not an exported save. `rulewright saves export` makes one.")
    if type(document[_MARK]) is int:
        f.refuse_if_newer(source, document[_MARK])
    return document


def _require_in_order(document: dict[str, Any]) -> None:
    for part, key, first in (("journal", "number", 0), ("rules", "id", 1)):
        for at, row in enumerate(document[part]):
            if row[key] != at + first:
                raise Malformed(f"this should be {at + first}", part, at, key)
    earlier = -1
    for at, row in enumerate(document["checkpoints"]):
        if not earlier < row["number"] < len(document["journal"]):
            raise Malformed("this should be a line of the journal, after the last checkpoint's", "checkpoints", at)
        if not 1 <= row["rules"] <= len(document["rules"]):
            raise Malformed("the save has no such rules", "checkpoints", at, "rules")
        earlier = row["number"]


def _fill(file: SaveFile, document: dict[str, Any]) -> None:
    for key, value in document["about"].items():
        file.set_about(key, value)
    for rules in document["rules"]:
        number = file.add_rules({key: rules[key] for key in f.Rules.__annotations__})
        file.add_lookups(number, {(each["question"], each["argument"]): each["reply"] for each in rules["lookups"]})
    for table in ("journal", "undone"):
        for line in document[table]:
            file.append(f.Line(**line), undone=table == "undone")
    for checkpoint in document["checkpoints"]:
        file.add_checkpoint(f.Checkpoint(**checkpoint))
