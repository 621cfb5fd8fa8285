"""The `ruleset` block, some of whose lines are needed before anything is declared."""

from collections.abc import Iterable

from rulewright.syntax import declarations as d

HEADER_FIELDS = (
    "version",
    "players",
    "subtitle",
    "author",
    "source",
    "licence",
    "language",
    "reference",
    "homebrew",
    "starters",
    "layer",
    "cover",
    "colour",
    "font",
    "chapters",
    "reserved",
    "finish before upgrading",
)


def header_field(files: Iterable[d.File], label: str) -> d.Field | None:
    nodes = (node for file in files for node in file.declarations)
    header = next((node for node in nodes if isinstance(node, d.Entry) and node.word.text == "ruleset"), None)
    members = header.members if header else ()
    return next((member for member in members if isinstance(member, d.Field) and member.label == label), None)
