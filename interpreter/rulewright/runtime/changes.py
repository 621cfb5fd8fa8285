"""Sets of names, by which the runtime tells whether a change concerns something that it has worked out."""

from collections.abc import Collection
from typing import Any

import attrs

# These stand among the names of fields, for changes that have no such name.
ANYTHING, WHAT_IS_HELD = "anything at all", "what is held"


class _Everything:
    def __contains__(self, name: object) -> bool:
        return True

    def isdisjoint(self, names: Collection[Any]) -> bool:
        return not names


EVERYTHING = _Everything()
Names = frozenset[str] | _Everything


@attrs.frozen
class Idle:
    """What a standing rule read as it found nothing to do, by one edition of the dependencies."""

    reads: Names
    edition: int
