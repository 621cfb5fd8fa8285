"""`list`, `eval` and `roll`."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Any

import click

from rulewright.commands.options import json_option, takes_rules
from rulewright.compiler.loading import Chosen
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.model.ruleset import Ruleset
    from rulewright.model.tables import Table


@click.command("list")
@json_option
def list_rulesets(as_json: bool) -> None:
    """Name the bundled rulesets."""
    from rulewright.packs.sources import bundled_names

    packs = [Chosen(name, (), {}).build().rules.main for name in bundled_names()]
    rows = [{"name": pack.name, "title": pack.title, "subtitle": pack.header.get("subtitle", "")} for pack in packs]
    if as_json:
        say_json(rows)
        return
    for row in rows:
        say(f"{row['name']:<18}{row['title']}{': ' if row['subtitle'] else ''}{row['subtitle']}")


@click.command("eval")
@takes_rules
@click.argument("expression", metavar="EXPR")
@click.option("--why", is_flag=True, help="Show how the value came about.")
@click.option("--seed", type=int, metavar="N", help="Make any dice fall the same way each time.")
@json_option
def evaluate(chosen: Chosen, expression: str, why: bool, seed: int | None, as_json: bool) -> None:
    """Work out an expression, such as "goal * 2"."""
    from rulewright.authoring import explaining
    from rulewright.checker import snippets
    from rulewright.model import values
    from rulewright.runtime.chance import Chance

    trace = explaining.Trace()
    program = chosen.load(wrap=trace.wrap if why else None)
    routine = snippets.expression(program.context, expression)
    bench = program.ready_bench()
    bench.chance = Chance(secrets.randbits(32) if seed is None else seed)
    bench.trace = trace if why else None
    trace.steps.clear()
    value = program.evaluate(routine)
    if as_json:
        result = values.as_json(value)
        say_json({"value": result, "why": [step.as_json() for step in trace.steps]} if why else result)
        return
    say(values.as_text(value))
    for line in explaining.lines(trace.steps, program.rules.texts):
        say(line)


def table_named(rules: Ruleset, name: str) -> Table:
    if table := rules.tables.get(fold(name)):
        return table
    names = list(dict.fromkeys(map(str, rules.tables.values())))
    hint = did_you_mean(name, names, f"the tables are {listed(names)}." if names else "these rules have no tables.")
    raise RulewrightError(f'No table is called "{name}"; {hint}')


def _dice(context: click.Context, option: click.Parameter, given: str | None) -> list[int] | None:
    try:
        return (
            None if given is None else [100 if each == "00" else int(each) for each in given.replace(",", " ").split()]
        )
    except ValueError:
        raise click.BadParameter("Write whole numbers with commas between them, such as 10,14,5.") from None


@click.command("roll")
@takes_rules
@click.argument("name", metavar="TABLE")
@click.option("--dice", metavar="10,14,5", callback=_dice, help="Your own rolls, one total for each, in order.")
@click.option("--seed", type=int, metavar="N", help="Make the dice fall the same way each time.")
@json_option
def roll(chosen: Chosen, name: str, dice: list[int] | None, seed: int | None, as_json: bool) -> None:
    """Roll a table."""
    from rulewright.model import values
    from rulewright.model.tables import TO_ROLL_IT
    from rulewright.runtime.chance import Given
    from rulewright.runtime.machine import PAUSED
    from rulewright.runtime.rolling import roll_table

    program = chosen.load()
    table, g = table_named(program.rules, name), program.ready_bench()
    if table.shape.dice is None:
        looking_up = f'rulewright eval {chosen.name} "{table}[3]"'
        raise RulewrightError(f"{table} is looked up, not rolled. {TO_ROLL_IT} Or try: {looking_up}")
    chance = g.chance = Given(dice or (), secrets.randbits(32) if seed is None and dice is None else seed)
    try:
        rows: Any = roll_table(g, table, None, None)
    except values.RuleFailure as failure:
        raise RulewrightError(f"{table}: {failure}.") from None
    except Exception as error:
        raise program.failure(error) from None
    if rows is PAUSED:
        assert g.pending is not None
        raise RulewrightError(
            f"The dice ran out at: {g.pending.prompt}. Give one more, or add --seed to roll the rest."
        )
    if chance.dice:
        raise RulewrightError(
            f"These dice were not needed: {listed(map(str, chance.dice))}. Give one total for each roll."
        )
    if as_json:
        columns = {column: values.as_json(empty) for column, empty in table.empty_cells.items()}
        say_json({"dice": chance.thrown, "rows": [{**columns, **values.as_json(row)} for row in rows]})
        return
    for line in g.log:
        say(line.text, dim=True)
    for row in rows:
        say(values.as_text(row))
