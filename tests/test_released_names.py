"""What was written against a release keeps working, so no name that a release had may go."""

import pytest

from public_names import RELEASED, names_in, released_in


@pytest.mark.parametrize("part", sorted(path.stem for path in RELEASED.glob("*.txt")))
def test_every_released_name_is_still_there(part):
    assert sorted(released_in(part) - names_in(part)) == []
