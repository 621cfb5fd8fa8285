"""What Keep does: make a new file, replace the one that the page began from, or ask first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import IntEnum
from pathlib import Path

from rulewright.authoring.audit import audit
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.building import build, sound
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.syntax import declarations as d
from rulewright.syntax.cache import parse_cached
from rulewright.web.kept import KeptFile
from rulewright.web.lobby import Call
from rulewright.web.workspace import Workspace

# The version of a draft that did not record which one it began from.
UNKNOWN = "unknown"


class NeedsConsent(RulewrightError):
    """Nothing was written. A page that sends `digest` as `replace` has agreed to replace that version."""

    def __init__(self, message: str, digest: str) -> None:
        super().__init__(message)
        self.digest = digest


class Health(IntEnum):
    UNPLAYABLE = 0
    BREAKS_A_RULE = 1
    SOUND = 2


class Contents:
    """What a text declares, by which one piece of work is told from another."""

    def __init__(self, text: str) -> None:
        nodes = parse_cached("kept.rules", text).declarations
        entries = [node for node in nodes if isinstance(node, d.Entry)]
        self.title = next((node.name for node in entries if node.word.text == "ruleset"), "")
        self.entries = {(node.word.text, fold(node.name)) for node in entries if node.word.text != "ruleset"}
        self.is_empty = all(isinstance(node, d.Extends) for node in nodes)

    def is_renamed_from(self, old: Contents) -> bool:
        return bool(self.title and old.title) and fold(self.title) != fold(old.title)

    def is_unrelated_to(self, old: Contents) -> bool:
        if self.entries & old.entries:
            return False
        return self.is_renamed_from(old) if self.title and old.title else bool(self.entries and old.entries)


def keep(workspace: Workspace, title: str, text: str, call: Call) -> KeptFile:
    if not text.strip():
        raise RulewrightError("This is empty, so nothing was kept, and nothing was replaced.")
    file = _to_replace(workspace, text, call) or _apart(workspace, title, text)
    file.write(text.encode())
    return file


def health_of(workspace: Workspace, name: str, unsaved: Mapping[Path, str] | None = None) -> Health:
    try:
        program = sound(build(workspace.sources(name, unsaved=unsaved), {}, IndexCatalogue()))
    except RulewrightError:
        return Health.UNPLAYABLE
    audit(program)
    return Health.BREAKS_A_RULE if program.rules.errors else Health.SOUND


def _apart(workspace: Workspace, title: str, text: str) -> KeptFile:
    """A new file, unless one has this very text."""
    twin = next((file for file in map(KeptFile, workspace.own()) if file.current.holds(text.encode())), None)
    # Windows and macOS overlook letter case.
    return twin or KeptFile(workspace.free_name(title))


def _to_replace(workspace: Workspace, text: str, call: Call) -> KeptFile | None:
    file = KeptFile(call.text("kept"))
    if file.name not in workspace.own():
        return None
    if file.current.holds(text.encode()) or call.text("replace") == file.current.digest:
        return file
    if Contents(text).is_unrelated_to(Contents(file.current.text)):
        return None
    if doubts := list(_doubts(workspace, file, text, call.text("version"))):
        raise NeedsConsent(" ".join([*doubts, "Nothing has been replaced."]), file.current.digest)
    return file


def _doubts(workspace: Workspace, file: KeptFile, text: str, began_from: str) -> Iterator[str]:
    old, new, called = Contents(file.current.text), Contents(text), file.current.path.name
    if began_from not in ("", file.current.digest):
        has = "may have" if began_from == UNKNOWN else "has"
        when = f"{file.current.changed:%d %b %Y, at %H:%M}"
        yield f"{called} {has} changed since you began this: it was last saved on {when}."
    if began_from and new.is_renamed_from(old):
        yield f"This is called {new.title}, and {called} holds {old.title}."
    elif began_from and new.entries and old.entries and not new.entries & old.entries:
        yield f"This has none of the entries that {called} holds."
    unsaved = {file.current.path.resolve(): text}

    def would_break(name: str) -> bool:
        return health_of(workspace, name, unsaved) < health_of(workspace, name)

    if new.is_empty and not old.is_empty:
        yield f"This is empty, and {called} is not."
    elif would_break(file.name):
        yield f"This has errors that {called} does not have."
    if broken := [each.title for each in workspace.needing(file.name) if would_break(each.name)]:
        yield f"It would break {listed(broken)}."
