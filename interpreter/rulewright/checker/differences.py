"""What differs between two versions of a ruleset."""

from __future__ import annotations

from rulewright.checker.merging import key_of, title_of
from rulewright.model.ruleset import Ruleset
from rulewright.support.english import spaced
from rulewright.syntax.expressions import Node


def _by_key(rules: Ruleset) -> dict[tuple[str, str], Node]:
    return {key: node for node in rules.contents if (key := key_of(node)) and key[0] != "example"}


def differences(old: Ruleset, new: Ruleset) -> list[str]:
    before, after = _by_key(old), _by_key(new)
    lines = []
    for key, node in {**before, **after}.items():
        fate = "is new" if key not in before else "is gone" if key not in after else "has changed"
        if fate != "has changed" or repr(before[key]) != repr(node):
            lines.append(f"The {spaced(key[0])} {title_of(node)} {fate}.")
    for name in dict.fromkeys([*old.settings, *new.settings]):
        if old.settings.get(name) != new.settings.get(name):
            lines.append(f"The setting {name} is now {new.settings.get(name, 'as the rules have it')}.")
    unnamed = [[repr(node) for node in rules.contents if not key_of(node)] for rules in (old, new)]
    return lines + (["Some prose, or a rule with no name, has changed."] if unnamed[0] != unnamed[1] else [])
