"""How hard each fight of a module is, for its pages. The figures are kept until the rules that play change."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from rulewright.book.ratings import Rating
from rulewright.cards.index.file import index_path
from rulewright.compiler.loading import Chosen
from rulewright.compiler.program import Program
from rulewright.model.values import Entry
from rulewright.simulation.balance.declared import Reference, Test, playing_event
from rulewright.simulation.balance.measuring import measure
from rulewright.simulation.balance.running import Options, Progress, games_of
from rulewright.simulation.parties import gather_party
from rulewright.support import caching
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError

Ratings = dict[str, dict[int, Rating]]
_SEED = 0
_ONLY_PRINTED = re.compile(r"^[ \t]*(?:>|#|//|notes:|$).*\n?", re.MULTILINE)


def fights_among(program: Program, scenes: Sequence[Entry]) -> list[Test]:
    try:
        playing_event(program.rules)
    except RulewrightError:
        return []
    return [test for scene in scenes if (test := Test.of(program, scene)) and not (test.objection or test.is_compared)]


def method(tests: list[Test], rounds: int) -> str:
    return f"The program played {counted(rounds, 'fight')} for each figure, so take them as rough. {tests[0].staging}"


def mechanics_of(program: Program) -> bytes:
    """It changes whenever a fight might."""
    rules = program.rules
    texts = [_ONLY_PRINTED.sub("", text) for pack in rules.packs for text in pack.texts.values()]
    cards_changed = index_path().stat().st_mtime if index_path().exists() else None
    return json.dumps([texts, rules.settings, cards_changed]).encode()


def _made_from(program: Program, rounds: int) -> bytes:
    return mechanics_of(program) + str(rounds).encode()


def _slot(program: Program) -> str:
    return f"the fights of {program.rules.main.name}"


def kept(program: Program, rounds: int) -> Ratings | None:
    if (content := caching.recall(_slot(program), _made_from(program, rounds))) is None:
        return None
    return {name: {int(n): Rating(*each) for n, each in sizes.items()} for name, sizes in json.loads(content).items()}


def played(chosen: Chosen, tests: list[Test], rounds: int, progress: Progress) -> tuple[Ratings, list[str]]:
    """With a warning for each fight that could not be played."""
    ratings: Ratings = {}
    warnings = []
    with games_of(chosen, gather_party(chosen, ()), Options(_SEED), progress) as (games, _):
        for done, reference in enumerate(Reference.of(test.program.rules, test.subject) for test in tests):
            name = reference.name
            progress.on_judged(done, len(tests))
            progress.on_start(name)
            test = Test.of(games.lab.programs[0], reference.entry_in(games.lab.programs[0].rules))
            assert test
            found = {size: measure(games, test, size, _SEED, rounds) for size in sorted(test.sizes)}
            if error := next((each.error for each in found.values() if each.error), ""):
                warnings.append(f"{name} has no difficulty, since a fight could not be played: {error}")
            else:
                ratings[name] = {size: Rating(rounds - each.tally.gained, rounds) for size, each in found.items()}
    if not warnings:
        program = tests[0].program
        caching.keep(_slot(program), _made_from(program, rounds), json.dumps(ratings).encode())
    return ratings, warnings
