"""Seeded games of random real decks, played in every way that the rules are compiled, and checked as they go."""

import traceback
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from unittest import mock

import attrs

from invariants import checks
from invariants.checks import Broken, require
from rulewright.compiler.loading import Chosen
from rulewright.model.values import as_json
from rulewright.runtime.asking import UNSET, bot_answer
from rulewright.runtime.chance import Chance, whim
from rulewright.runtime.game import advance, begin, new_machine, state_as_json
from rulewright.runtime.questions import value_of
from rulewright.simulation import bots

# With none, each action is taken at random.
STRATEGIES = ("Reckless", "Cheapest First", "Reckless", "Cheapest First", None)
# The share of the other questions, about targets, responses, attacks and blocks, that is answered at random.
AT_RANDOM = 0.3
# `table.rules` limits the turns, so a game that takes this many answers is going round in circles.
MOST_ANSWERS = 3000
SECTIONS = ("main", "commander", "schemes", "planes")


def load(*packs):
    return Chosen(str(Path(__file__).with_name("table.rules")), tuple(map(str, packs)), {}).load()


class Match:
    """One seed's decks and answers. An answer depends only on the seed and on how many came before it."""

    def __init__(self, program, seed, decklists):
        self.program, self.seed, self.decklists = program, seed, decklists
        self.strategy = (name := STRATEGIES[seed % len(STRATEGIES)]) and bots.strategy_named(program.rules, name)
        self._decks = {}

    def answer(self, g, pending, strategy):
        # As the game is set up, the one thing that can be declined is a ready-made deck.
        if not g.state.entrants and None in pending.values:
            return None
        if pending.is_deck:
            seat = sum(bool(player.decklist) for player in g.state.players)
            if seat not in self._decks:
                self._decks[seat] = value_of(g, pending, self.decklists[seat])
            return self._decks[seat]
        if g.state.entrants and not pending.phase and pending.form != "text" and self._is_whimsical(g):
            pending = attrs.evolve(pending, stand_in=UNSET, default=UNSET)
        return bot_answer(g, pending, strategy)

    def _is_whimsical(self, g):
        return whim(~self.seed, g.answers) < AT_RANDOM

    def listed(self):
        lines = [line for deck in self._decks.values() for line in deck if line.section in SECTIONS]
        return Counter(line.card.name for line in lines for _ in range(line.count))

    def questions(self):
        """The game as people play it, at each question and at its end."""
        g = new_machine(self.program, len(self.decklists), Chance(self.seed))
        begin(g)
        while g.pending and g.answers < MOST_ANSWERS:
            yield g
            reply = self.answer(g, g.pending, self.strategy)
            g.answers += 1
            advance(g, reply)
        yield g

    def simulated(self, optimises, logging):
        """The game as `simulate` plays it: fused with its strategy, and never pausing."""
        program = self.program
        with (
            mock.patch.object(bots, "bot_answer", self.answer),
            mock.patch.object(program, "quick", program.quick if optimises else program.plain),
        ):
            return bots.play_out(program, len(self.decklists), self.seed, self.strategy, MOST_ANSWERS, logging)


def check_same_game(g, other, way):
    require(not other.fault, way, f"it had to be played again, after {other.fault}")
    for number, (line, other_line) in enumerate(zip_longest(g.log, other.log) if other.logging else (), 1):
        if line != other_line:
            raise Broken(way, f"line {number} of the log is {other_line}, and not {line}")
    ending, other_ending = _ending(g), _ending(other)
    differing = [name for name in ending if ending[name] != other_ending[name]]
    require(not differing, way, f"it ends with other {', '.join(differing)}")


def _ending(g):
    permanents = [{name: as_json(value) for name, value in vars(card).items()} for card in g.state.all_permanents]
    facts = {"answers": g.answers, "over": g.over, "measures": g.measures, "dice": g.chance.generator.getstate()}
    return {**state_as_json(g), **facts, "permanents": permanents, "phases": None}


@attrs.define
class Findings:
    counts: Counter = attrs.Factory(Counter)
    cast: set = attrs.Factory(set)
    failures: dict = attrs.Factory(dict)

    def merge(self, other):
        self.counts += other.counts
        self.cast |= other.cast
        self.failures |= other.failures


def check_each_answer(match, findings):
    """Gives the game at its end."""
    census, counts = None, findings.counts
    for g in match.questions():
        if not g.state.entrants:
            continue
        twin = checks.afresh(g)
        try:
            # The planar deck is not there until the mulligans are over.
            if g.state.setting_up:
                checks.Census(g, match.listed()).check()
            else:
                census = census or checks.Census(g, match.listed())
                census.check()
            counts["kept values checked"] += checks.check_kept_values(g, twin)
            if checks.may_act(g):
                checks.check_state_based_actions(twin)
                counts["answers checked for state-based actions"] += 1
        except Broken as broken:
            raise Broken(broken.invariant, f"{broken.detail}, after answer {g.answers}") from None
        counts["answers checked for lost or doubled cards"] += 1
    return g


def play(program, decks, seeds):
    findings = Findings()
    for seed in seeds:
        findings.counts["games"] += 1
        try:
            match = Match(program, seed, decks.for_game(seed))
            g = check_each_answer(match, findings)
            require(g.over, "an end", f"turn {g.state.turn_number} goes on after {g.answers} answers")
            findings.cast |= {*g.state.names_cast}
            findings.counts["games won" if g.winners else "games drawn, or out of turns"] += 1
            findings.counts["turns"] += g.state.turn_number
            check_same_game(g, match.simulated(optimises=False, logging=True), "fused")
            check_same_game(g, match.simulated(optimises=True, logging=False), "optimised")
        except Broken as broken:
            findings.failures[seed] = str(broken)
        except Exception as error:
            findings.failures[seed] = "".join(traceback.format_exception(error, limit=-2)).rstrip()
    return findings
