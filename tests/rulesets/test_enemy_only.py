"""Whatever the enemy does to a board that is entered, it tells or asks a table that enters none."""

import pytest

from rulewright.runtime.asking import unaided
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import Game, begin, new_machine
from rulewright.runtime.questions import journal_form
from support import program_of

TRIAL = """
    extends planeswalker

    start at Trial

    let boards = join((c.caption + " {c.damage_taken} {c.keywords}" for each c in players.battlefield), "; ")

    phase Trial:
      stage a fight for 2
      set enemy.land_count to 12
      let guard = fielded(enemy, "\\{2\\} 2/2")
      action Seat(unseen in [yes, no]):
        for each p in players:
          set p.on_paper to yes
          set p.keeps_own_board to unseen
          if not unseen:
            let army = [fielded(p, "\\{1\\}\\{G\\} 1/1 green Elf"), fielded(p, "\\{3\\}\\{W\\} 3/3 white Bird flying")]
            put copy(card("\\{2\\} artifact").card_meant, owner: p) onto the battlefield for p
            put copy(card("\\{2\\} enchantment").card_meant, owner: p) onto the battlefield for p
        go to Trying

    phase Trying:
      action Cast:
        let c = copy_for(ask_name("Which?", card), enemy)
        let before = boards
        if not c.is_land and all(part.has_targets(c, enemy) for each part in c.spell_effects):
          have enemy cast c for 0 with 2
        say "Changed: {boards is not before}."
        end the game
      action Plot:
        let plot = ask_name("Which?", scheme)
        let before = boards
        have enemy launch plot
        say "Changed: {boards is not before}."
        end the game
"""


def seated(program, way):
    g = new_machine(program, 2, Chance(1))
    begin(g)
    game = Game(g)
    game.answer(f"Seat({way})")
    return game


def outcome(game, action, name):
    """Whether the party's permanents changed, and whether it was told or asked anything but for an answer."""
    game = game.clone()
    game.answer(action)
    told = len(game.log) + 1
    game.answer(name)
    g, asked = game._machine, False
    while g.pending:
        asked |= not g.pending.passing
        game.answer(journal_form(g.pending, unaided(g, g.pending)))
    return "Changed: yes." in game.log, asked or any(line.manner == "remind" for line in g.log[told:])


def passed_over_in_silence(program, action, names):
    entered, unseen = seated(program, "no"), seated(program, "yes")
    touching = [name for name in names if outcome(entered, action, name)[0]]
    return touching, [name for name in touching if not outcome(unseen, action, name)[1]]


@pytest.fixture(scope="module")
def program():
    return program_of(TRIAL)


def test_no_scheme_touches_the_party_in_silence(program):
    names = [entry.name for entry in program.rules.kinds["scheme"].entries]
    touching, silent = passed_over_in_silence(program, "Plot", names)
    assert "Tooth, Claw, and Tail" in touching and silent == []


def test_nor_does_a_card_of_the_ten_decks(program):
    cards = [entry for entry in program.rules.kinds["card"].entries if entry.known and entry.cost]
    names = [card.name for card in cards if "opponent" in str(card.text.lines) or "reature" in str(card.text.lines)]
    touching, silent = passed_over_in_silence(program, "Cast", names)
    assert "Hands from Below" in touching and silent == []


@pytest.mark.parametrize(
    ("scheme", "words"),
    [
        ("My Wish Is Your Command", "without paying its mana cost. Which card is it?"),
        ("Which of You Burns Brightest?", "who has the most creatures?"),
        ("Which of You Burns Brightest?", "X is 12. That player is Player"),
        ("Nature Demands an Offering", '"You" is The Archenemy.'),
    ],
)
def test_a_scheme_asks_or_says_what_a_player_needs(program, scheme, words):
    game = seated(program, "yes")
    for answer in ("Plot", scheme):
        game.answer(answer)
    while (g := game._machine).pending:
        game.answer(journal_form(g.pending, unaided(g, g.pending)))
    assert words in " ".join(game.log)
