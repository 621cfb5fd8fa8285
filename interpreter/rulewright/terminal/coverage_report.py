"""What `cards coverage` prints."""

from collections import Counter
from collections.abc import Sequence

from rulewright.authoring.coverage import Coverage
from rulewright.support.english import counted
from rulewright.terminal.output import say

_COMMONEST = 20


def print_coverage(cards: Sequence[Coverage], unknown: Sequence[str], is_a_list: bool) -> None:
    if is_a_list:
        for card in cards:
            _print_card(card)
    elif lost := Counter(each.lost.lower() for card in cards for each in card.verdicts if not each.is_read):
        say("The words at which the most lines are lost:")
        for words, count in lost.most_common(_COMMONEST):
            say(f"{count:6}  {words}")
    for name in unknown:
        say(f"{name}: no card has this name. Check the spelling, or import newer card data.")
    automated, total = sum(card.is_automated for card in cards), len(cards) + len(unknown)
    idle = sum(each.is_without_effect for card in cards for each in card.verdicts)
    apart = f" {counted(idle, 'line')} without effect in this game." if idle else ""
    say(f"{automated} of {counted(total, 'card')} automated ({automated / max(total, 1):.1%}).{apart}", bold=True)


def _print_card(card: Coverage) -> None:
    say(f"{card.name}: {'automated' if card.is_automated else 'partly by hand'}", bold=not card.is_automated)
    for each in card.verdicts:
        if each.state != "automated":
            say(f"    {each.state}: {each.text}")
        for note in each.notes():
            say(f"    {'' if each.is_read else '    '}{note}")
    for line in card.idle:
        say(f"    not played: {line}")
