"""Mechanics are put into the sentences that a rulebook would use."""

import pytest

from rulewright.book.compose.composer import Composer
from rulewright.book.compose.effects import effects
from rulewright.book.compose.entries import members_of, voice_of
from rulewright.book.document import Paragraph, plain
from rulewright.book.tree import walk
from support import program_of

BASE = """
setting toll = 4
let haste = no
period turn
kind breed:
  one of: Imp, Ogre
kind minion:
  might: number = 1
  breeds: list of breed
  is_token = no
kind perk
each player has:
  life = 10
  gold = 0
  lucky_numbers = 0
  perks: holds list of perk
  minions: zone of minion
event (attacker: minion) deals combat damage to (victim: player)
event (victim: player) is dealt (amount: number) damage
event (winner: player) wins
to deal (amount: number) damage to (victim: minion):
  subtract amount from victim.might
priority weakest among players.minions:
  1. lowest might
perk Tried (chosen: breed):
"""


def told(lines):
    program = program_of(BASE + "".join(f"  {line}\n" for line in lines.splitlines()))
    composer, entry = Composer(program), program.rules.kinds["perk"].entries[0]
    blocks = effects(voice_of(composer, entry), members_of(composer, entry))
    return " ".join(plain(node.text) for node in walk(tuple(blocks)) if isinstance(node, Paragraph))


@pytest.mark.parametrize(
    ("lines", "english"),
    [
        ("modify life by +1", "Your life is 1 higher."),
        ("modify lucky_numbers by -2", "Your lucky numbers are 2 lower."),
        ("modify life times 2", "Your life is doubled."),
        ("modify life to at most 20", "Your life is at most 20."),
        ("modify toll to 0 while gold < 3", "The toll is 0 while your gold is less than 3."),
        (
            "modify m.might by +1 for each m in holder.minions while chosen in m.breeds",
            "The might of each of your minions is 1 higher while its breeds include the chosen breed.",
        ),
        (
            "when an attacker deals combat damage to holder, once per turn:\n  deal 1 damage to attacker",
            "When an attacker deals combat damage to you (once per turn), deal 1 damage to that attacker.",
        ),
        ("when holder wins: add toll to gold", "When you win, add 4 to your gold."),
        (
            "when holder wins:\n  only if not (life >= 5 or any(minions))\n  add 1 to life",
            "When you win, if your life is less than 5 and you have no minions, add 1 to your life.",
        ),
        (
            "instead of holder is dealt an amount damage:\n  subtract amount from gold",
            "If you would be dealt an amount of damage, subtract that amount from your gold instead.",
        ),
        (
            "when holder wins:\n  for each m in minions where not is_token:\n    deal (roll d6) damage to m",
            "When you win: For each of your minions that are not a token, deal damage equal to a roll of d6 "
            "to that minion.",
        ),
        (
            "action Bribe, twice per turn:\n  only if life > 1\n  cost: 2 gold\n  deal 3 damage to (best by weakest)",
            "Bribe. Twice per turn. Only if your life is more than 1. As a cost, pay 2 gold. "
            "Deal 3 damage to the one picked by Weakest.",
        ),
        (
            'when holder wins:\n  say "Hurrah"\n  remind "Draw *two* cards for {2}."',
            "When you win, draw *two* cards for {2}.",
        ),
        ("modify life by +1\nbackstage\nmodify gold by +1", "Your life is 1 higher."),
    ],
)
def test_a_mechanic_reads_as_a_sentence(lines, english):
    assert told(lines) == english


def test_a_value_that_a_step_changes_is_not_told_where_it_is_used():
    english = told("when holder wins:\n  let savings = gold\n  set gold to 0\n  add savings to life")
    assert english == (
        "When you win, let the savings be your gold, set your gold to 0, then add the savings to your life."
    )
