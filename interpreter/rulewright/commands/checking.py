"""`check` and `test`."""

import sys

import click

from rulewright.commands.options import json_option, takes_rules
from rulewright.compiler.loading import Chosen
from rulewright.support.english import counted
from rulewright.terminal.output import say, say_json

# With more lines of wording than this, only the reminders are listed.
_LISTED_WORDING = 40


@click.command("check")
@takes_rules
@json_option
def check(chosen: Chosen, as_json: bool) -> None:
    """Report every problem, and say which wording is automated."""
    from rulewright.authoring.audit import audit, worded_lines
    from rulewright.compiler.building import in_order

    program = chosen.build(thorough=True)
    audit(program)
    rules = program.rules
    problems, worded = in_order(rules), list(worded_lines(rules))
    if as_json:
        wording = [
            {"file": place.file, "line": place.line, "entry": entry, "text": text, "automated": read}
            for place, entry, text, read in worded
        ]
        say_json({"problems": [problem.as_json() for problem in problems], "wording": wording})
    else:
        for line in worded:
            if len(worded) <= _LISTED_WORDING or not line.automated:
                say(f"{line.place}: {'automated' if line.automated else 'reminder'}: {line.entry}: {line.text}")
        for problem in problems:
            say(problem.render(rules.texts))
        errors = len(rules.errors)
        counts = [counted(errors, "error") if errors else "no errors"]
        counts += [counted(len(problems) - errors, "warning")] if len(problems) > errors else []
        counts += (
            [f"{sum(line.automated for line in worded)} of {counted(len(worded), 'line')} of wording automated"]
            if worded
            else []
        )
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
