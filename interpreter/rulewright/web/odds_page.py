"""The page that gives exact odds."""

from __future__ import annotations

from starlette.responses import Response

from rulewright.odds import telling
from rulewright.odds.outcomes import odds_of
from rulewright.support.english import capitalised
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import RulesError
from rulewright.web.lobby import Call, Lobby

_MOST_ROWS = 100


def page(lobby: Lobby, call: Call) -> Response:
    program = lobby.workspace.program(call.path["rules"], call.given.getlist("with"))
    what, told, remarks, trouble = call.text("what").strip(), [], [], ""
    try:
        if what:
            found = odds_of(program, what, call.text("column").strip() or None)
            told = list(telling.likeliest(found, _MOST_ROWS))
            remarks = [telling.the_rest(found, told), telling.the_mean(found), telling.how_inexact(found), found.note]
    except RulesError as error:
        first = error.problems[0]
        trouble = capitalised("; ".join(filter(None, [first.message, first.hint])))
    except RulewrightError as error:
        trouble = str(error)
    rules = program.rules
    tables = sorted({table.name for table in rules.tables.values() if table.shape.dice})
    return lobby.page("odds", call=call, rules=rules, tables=tables, told=told, remarks=remarks, trouble=trouble)
