"""The entries that users' packs add or change, and where a game can keep them."""

from collections.abc import Iterable

from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.types import Many, Things
from rulewright.model.values import Entry
from rulewright.syntax import declarations as d


def own_entries(rules: Ruleset, packs: Iterable[Pack]) -> list[Entry]:
    """Those that are more than a name: they have a field or a rule that one of these packs wrote."""
    files = {name for pack in packs if not pack.bundled for name in pack.texts}
    nodes = [node for node in rules.contents if isinstance(node, d.Entry)] if files else []
    written = [rules.defined_by.get(node) for node in nodes if any(each.place.file in files for each in node.members)]
    return [entry for entry in written if isinstance(entry, Entry)]


def fields_for(rules: Ruleset, kind: Kind) -> list[Field]:
    """The stored fields whose type names this kind, or one that it extends."""
    lineage = set(kind.lineage[:-1])

    def takes(field: Field) -> bool:
        of = field.type.element if isinstance(field.type, Many) else field.type
        return isinstance(of, Things) and not lineage.isdisjoint(of.kinds)

    fields = (field for owner in rules.kinds.values() for field in owner.own_fields.values())
    # Only a slot's type is known without checking a formula.
    return [field for field in fields if isinstance(field.node, d.Slot) and takes(field)]
