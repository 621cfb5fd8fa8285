"""The archenemy that plays itself, its schemes, and adventures."""

import functools
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulewright
from enemies import ENEMIES
from rulewright.simulation.bots import play_out, strategy_named
from support import program_of, run, run_json, sweep, write

pytestmark = pytest.mark.slow

# Fights, chosen by the seed, in which every card is counted after each turn.
AUDITED = """
    extends planeswalker

    ruleset Audited:
      players: 1 to 6

    setting every_deck = no

    the game has:
      audits = 0
      discrepancies: list of text
      dealt: list of card
      plots = 0

    let everywhere = (entrants.library + entrants.hand + entrants.graveyard + entrants.exiled +
      entrants.command_zone + entrants.battlefield + stack) where not it.is_token
    let all_plots = count(entrants.scheme_pile + entrants.schemes_in_motion)

    before Magic Game:
      set dealt to everywhere
      set plots to all_plots
      if count(dealt) is not 60 * count(entrants) + (1 if with_general or with_planeswalker else 0):
        add "{count(dealt)} cards were dealt" to discrepancies

    after Magic Turn:
      add 1 to audits
      let found = everywhere
      if count(found) is not count(dealt) or count(distinct(found + dealt)) is not count(dealt):
        add "turn {turn_number}: {count(found)} cards of {count(dealt)}" to discrepancies
      if count(all_permanents) is not count(entrants.battlefield):
        add "turn {turn_number}: the battlefield does not add up" to discrepancies
      if all_plots is not plots:
        add "turn {turn_number}: {all_plots} schemes of {plots}" to discrepancies

    start at Audit

    phase Audit:
      for each p in players:
        welcome p
      set party_leader to first(players)
      set style_tonight to Automated
      set seated_tonight to players
      for each met in (every archenemy if every_deck else [random(every archenemy)]):
        let sort = random(every battle)
        set with_general to sort.general
        set with_planeswalker to sort.planeswalker
        set planechase_on to random([yes, no])
        fight against met
      end the game
"""

TABLE = """
    extends planeswalker

    // Traits would add questions and bonuses of their own.
    change character Brannoch:
      traits: none
    change character Fennel:
      traits: none
    change character Samira:
      traits: none
    change character Lucan:
      traits: none

    card Mud Walker:
      cost: {2}
      type: Creature — Golem
      power: 2
      toughness: 2

    card Far Too Dear:
      cost: {20}
      type: Creature — Golem
      power: 1
      toughness: 1

    scheme_deck Idle:

    scheme Bide My Time:
      decks: Idle
      copies: 9
      text: You gain 1 life.

    archenemy Sleepers:
      schemes: Idle
      waives: Deck Size
      cards:
        20 Far Too Dear

    archenemy Marchers:
      schemes: Idle
      waives: Deck Size
      cards:
        20 Mud Walker
"""


@functools.cache
def audited(**chosen):
    return program_of(AUDITED, **chosen)


def finished(program, players, seed, strategy="Seasoned"):
    chosen = strategy_named(program.rules, strategy) if strategy else None
    return play_out(program, players, seed, chosen, 20_000, logging=False)


@sweep("players", range(1, 7), quick=2)
def test_stand_ins_finish_against_every_deck(players):
    game = finished(audited(every_deck="yes"), players, seed=players)
    assert game.over
    assert sorted(deck.name for deck in game.state.foes_met) == sorted(ENEMIES)
    assert list(game.state.discrepancies) == []


@settings(max_examples=40, deadline=None, database=None)
@given(players=st.integers(1, 6), seed=st.integers(0, 10**9), strategy=st.sampled_from(["Seasoned", None]))
@pytest.mark.soak
def test_no_card_is_ever_lost_or_doubled(players, seed, strategy):
    game = finished(audited(), players, seed, strategy)
    assert game.state.audits > 0
    assert list(game.state.discrepancies) == []


def test_an_ongoing_scheme_can_repeat_the_next_one(tmp_path):
    rules = write(
        tmp_path / "again.rules",
        """
        extends planeswalker

        scheme Once More With Malice:
          decks: Dragon
          ongoing: yes
          when a scheme is set in motion:
            only if not scheme.ongoing
            abandon this
            announce scheme is set in motion

        example "It happens twice, and the ongoing scheme leaves":
          stage a fight for 3
          have enemy launch Once More With Malice
          expect count(enemy.schemes_in_motion) is 1
          have enemy launch "Look Skyward and Despair"
          expect count(enemy.creatures) is 2 and none(enemy.schemes_in_motion)
          have enemy launch "Look Skyward and Despair"
          expect count(enemy.creatures) is 3
        """,
    )
    result = run_json("test", rules)
    assert result["passed"] >= 1
    assert result["failed"] == 0


@sweep("on_paper", ["yes", "no"], quick=1)
@pytest.mark.parametrize("schemer", ["enemy", "players[1]"])
def test_every_scheme_can_be_carried_out_by_either_side(on_paper, schemer):
    program = program_of(
        AUDITED
        + f"""
    when a player begins a main phase:
      only if player is enemy and not after_combat
      for each p in players:
        set p.on_paper to {on_paper}
        set p.life to 500
      set enemy.life to 5000
      for each plot in top(skip(every scheme, 5 * (enemy.turns_taken - 1)), 5):
        have {schemer} launch plot
        add 1 to launched
      if enemy.turns_taken is 9:
        declare [] the victors

    modify p.is_beaten to no for each p in entrants

    the game has:
      launched = 0
"""
    )
    assert finished(program, 3, seed=2).state.launched == 45


# ---------------------------------------------------------------- At the table


@functools.cache
def rules_against(opponent):
    with tempfile.TemporaryDirectory() as folder:
        return rulewright.load(str(write(Path(folder) / "t.rules", TABLE)), settings={"opponent": opponent})


class Table:
    """Players with real cards, who take the default unless told otherwise."""

    def __init__(self, opponent, players=4):
        self.game = rules_against(opponent).start(players=players, seed=1)
        while "tonight" not in self.game.question.prompt:
            self.game.answer(self.game.question.options[0])
        self.choose("The program runs")
        self.choose("On paper")

    def choose(self, words, seat=None):
        options = self.game.question.options
        self.game.answer(next(o for o in options if words in o.label and seat in (None, o.seat)))

    def enter(self, seat, looks):
        self.choose("have arrived", seat)
        self.game.answer(looks)
        self.game.answer("")

    def sit_through_the_enemy_turn(self):
        """Blocks with one creature wherever it can, and gives the number of answers."""
        answers = 0
        while "main phase" not in (question := self.game.question).prompt:
            if question.kind == "several":
                self.game.answer([question.options[0]])
            elif "answer?" in question.prompt:
                self.choose("No")
            else:
                self.game.answer(question.options[0])
            answers += 1
        return answers

    @property
    def log(self):
        return "\n".join(map(str, self.game.log))


def test_a_quiet_enemy_turn_takes_one_key_at_most():
    table = Table("Sleepers")
    assert table.sit_through_the_enemy_turn() == 0
    table = Table("Marchers")
    assert table.sit_through_the_enemy_turn() == 1
    assert "Marchers casts Mud Walker" in table.log


def test_a_busy_enemy_turn_against_four_takes_a_dozen_answers_at_most():
    table = Table("Marchers")
    table.sit_through_the_enemy_turn()
    for seat in range(1, 5):
        table.enter(seat, "2x 0/4")
    for _ in range(3):
        before = len(table.log)
        table.choose("We all end the turn without")
        answers = table.sit_through_the_enemy_turn()
    turn = table.log[before:]
    assert turn.count("Marchers chooses") == 3
    assert turn.count(" attacks ") >= 4
    assert " blocks " in turn
    assert answers <= 12


def test_players_answer_its_spells_with_their_own():
    table = Table("Marchers")
    table.choose("Yes")
    table.choose("I cast", 2)
    table.choose("Counter a spell")
    table.choose("Nothing more")
    assert "Mud Walker is countered." in table.log


def test_each_block_comes_with_its_reason():
    table = Table("Marchers")
    table.sit_through_the_enemy_turn()
    table.enter(2, "1/3")
    table.choose("We all go to combat")
    table.game.answer(list(table.game.question.options))
    assert "Mud Walker 2/2 blocks 1/3: step 2, the unblocked attacker with the highest CPAT" in table.log


def test_a_game_master_can_play_the_deck_with_cards_for_lands():
    game = rules_against("Marchers").start(players=2, seed=1)
    for _ in range(40):
        question = game.question
        wanted = ("A game master plays", "In the program: it", "face down", "Let the program")
        liked = [o for words in wanted for o in question.options if words in o.label]
        if question.kind == "several":
            game.answer(list(question.options[: question.maximum]))
        else:
            game.answer(liked[0] if liked else question.options[0])
    log = "\n".join(map(str, game.log))
    assert "face down." in log
    assert "Marchers casts" in log
    assert "Marchers chooses" not in log


# ---------------------------------------------------------------- Homebrew

LAIR = """
    extends planeswalker

    adventure The Lair:
      > Something stirs.
      start: Fork

    encounter Fork:
      > Two tunnels lead down.
      gold: 7
      next: Den

    encounter Den:
      against: Pushovers
      starts_with: Whelp 2
      experience: 5
      won: The End
      lost: Fork
      action Bite by enemy, once per turn:
        cost: sacrifice 1 of enemy.creatures
        deal 2 damage to (best by damage_target)

    archenemy Pushovers:
      waives: Deck Size
      cards:
        9 Whelp [Cautious]

    card Whelp:
      cost: {30}
      type: Creature — Lizard
      toughness: 1
"""


def problems_of(tmp_path, text):
    return " | ".join(p["message"] for p in run_json("check", write(tmp_path / "x.rules", text))["problems"])


def test_a_file_with_an_adventure_plays_just_that(tmp_path):
    said = run("play", write(tmp_path / "lair.rules", LAIR), "--auto", "--seed", 1).output
    for expected in ("Two tunnels lead down.", "gets 7 gold", "creates 2 x Whelp", "takes 2 damage"):
        assert expected in said
    assert "5 experience for" in said
    assert "has come to the end of The Lair" in said
    assert "The game is over" in said


def test_check_finds_what_is_wrong_with_an_adventure(tmp_path):
    assert "no adventure reaches Den" in problems_of(tmp_path, LAIR.replace("next: Den", "next: The End"))
    assert "The Lair cannot end" in problems_of(tmp_path, LAIR.replace("won: The End", "won: Fork"))
    assert "must have 60" in problems_of(tmp_path, LAIR.replace("waives: Deck Size", "strict: yes"))
    assert "tagged Timid" in problems_of(tmp_path, LAIR.replace("[Cautious]", "[Timid]"))


def test_a_deck_of_names_alone_is_asked_about_and_keeps_its_tags(tmp_path):
    write(tmp_path / "bones.txt", "60 Nobody Knows [Guardian, Regenerator 2]\n")
    rules = write(tmp_path / "bones.rules", "extends planeswalker\n\narchenemy Bones:\n  cards: bones.txt\n")
    said = run("play", rules, "--auto", "--seed", 1, "--steps", 40).output
    assert "The party faces Bones" in said
    assert said.count("What is Nobody Knows?") == 1
    assert "Bones casts Nobody Knows 2/2 (guardian, regenerator 2)" in said
