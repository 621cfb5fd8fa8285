"""`check`, `test` and `try`."""

import sys
from collections import Counter
from itertools import pairwise

import click

from rulewright.commands.options import json_option, takes_rules
from rulewright.compiler.loading import Chosen
from rulewright.support.english import counted
from rulewright.terminal.output import say, say_json

# With more lines of wording than this, only the reminders of a bundled ruleset are listed.
_LISTED_WORDING = 40


@click.command("check")
@takes_rules
@json_option
def check(chosen: Chosen, as_json: bool) -> None:
    """Report every problem, and say which wording is automated."""
    from rulewright.authoring.audit import audit
    from rulewright.authoring.worded_lines import worded_lines
    from rulewright.compiler.building import in_order

    program = chosen.build(thorough=True)
    audit(program)
    rules = program.rules
    worded = list(worded_lines(program))
    problems = in_order(rules)
    if as_json:
        wording = [
            {"file": each.place.file, "line": each.place.line, "entry": each.entry, "text": each.text}
            | {"automated": each.automated, **each.verdict.as_json()}
            for each in worded
        ]
        say_json({"problems": [problem.as_json() for problem in problems], "wording": wording})
    else:
        for line, following in pairwise([*worded, None]):
            if line and not (line.automated and len(worded) > _LISTED_WORDING and rules.pack_of(line.place).bundled):
                say(f"{line.place}: {line.verdict.state}: {line.entry}: {line.text}")
                for note in () if following and following.verdict is line.verdict else line.verdict.notes():
                    say(f"    {note}")
        for problem in problems:
            say(problem.render(rules.texts))
        errors = len(rules.errors)
        counts = [counted(errors, "error") if errors else "no errors"]
        counts += [counted(len(problems) - errors, "warning")] if len(problems) > errors else []
        states = Counter(line.verdict.state for line in worded)
        if lines := states["automated"] + states["reminder"]:
            counts.append(f"{states['automated']} of {counted(lines, 'line')} of wording automated")
        counts += [f"{counted(idle, 'line')} without effect"] if (idle := states["without effect"]) else []
        say(f"{rules.main.title}: {', '.join(counts)}.", bold=True)
    sys.exit(1 if rules.errors else 0)


@click.command("test")
@takes_rules
@json_option
def test(chosen: Chosen, as_json: bool) -> None:
    """Run the example blocks."""
    from rulewright.authoring.examples import run_example

    chosen.load(thorough=True)
    outcomes = []
    texts: dict[str, str] = {}
    # An example runs against its own ruleset and that one's bases, never against a later pack.
    for each in (chosen._replace(packs=()), *(chosen._replace(packs=(pack,)) for pack in chosen.packs)):
        program = each.build()
        rules = program.rules
        own = rules.extras or [rules.main]
        outcomes += [
            run_example(program, example) for example in rules.examples if rules.pack_of(example.node.place) in own
        ]
        texts |= rules.texts
    failures = [outcome.problem for outcome in outcomes if outcome.problem]
    passed = len(outcomes) - len(failures)
    if as_json:
        say_json(
            {
                "passed": passed,
                "failed": len(failures),
                "problems": [problem.as_json() for problem in failures],
            }
        )
    else:
        for problem in failures:
            say(problem.render(texts))
        say(f"{passed} passed, {len(failures)} failed", bold=True)
    sys.exit(1 if failures else 0)


@click.command("try")
@takes_rules
@click.argument("words", nargs=-1, required=True, metavar="NAME")
@click.option("--seed", default=1, help="Another seed gives other shuffles, coins and dice.")
@json_option
def try_command(chosen: Chosen, words: tuple[str, ...], seed: int, as_json: bool) -> None:
    """Play an entry's text on a small board, and tell what happened.

    NAME is one of the rules' entries, or a real card.
    """
    from rulewright.authoring.trying import entry_called, try_out

    program = chosen.load()
    entry = entry_called(program, " ".join(words))
    told = try_out(program, entry, seed)
    if as_json:
        say_json({"entry": entry.name, "log": told})
    else:
        for line in told:
            say(line, bold=line.startswith("Trying "))
