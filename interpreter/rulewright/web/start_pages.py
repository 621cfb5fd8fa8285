"""Choosing what to play, and reading its book."""

from __future__ import annotations

import re
import secrets
from typing import NamedTuple

import segno
from markupsafe import Markup
from starlette.responses import JSONResponse, Response

from rulewright.book.compose.cards import is_printable
from rulewright.book.compose.composer import Composer, titled
from rulewright.book.compose.outline import declarations, entries_among, printed_packs
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Pack
from rulewright.model.types import NUMBER, TRUTH, Things
from rulewright.model.values import as_text
from rulewright.packs.sources import Sources, bundled_names
from rulewright.saves.places import file_stem, new_save
from rulewright.saves.recovering import recover
from rulewright.saves.session import Session
from rulewright.support.errors import RulewrightError
from rulewright.syntax import declarations as d
from rulewright.web import printing
from rulewright.web.builder import buildable_kinds
from rulewright.web.kept import KeptFile
from rulewright.web.listing import Listed
from rulewright.web.lobby import Call, Lobby, part
from rulewright.web.messages import for_a_page
from rulewright.web.rule_clues import clues_to_rules
from rulewright.web.table import Table
from rulewright.web.word_stems import RESPELLINGS


class Setting(NamedTuple):
    name: str
    label: str
    about: str
    value: str
    choices: list[str]
    is_number: bool


def front(lobby: Lobby, call: Call) -> Response:
    return lobby.redirect(lobby.front_page)


def start(lobby: Lobby, call: Call) -> Response:
    own = {name: KeptFile(name) for name in lobby.workspace.own()}
    saves = lobby.saves.newest_first()
    return lobby.page("start", rulesets=lobby.workspace.listing(), featured=lobby.featured, own=own, saves=saves)


def invite(lobby: Lobby, call: Call) -> Response:
    code = segno.make(lobby.invitation).svg_inline(omitsize=True, light="#fff") if lobby.invitation else ""
    return lobby.page("invite", code=Markup(code))


def _settings(program: Program) -> list[Setting]:
    found = []
    for name, field in program.rules.values.items():
        node = field.node
        if not isinstance(node, d.Formula) or node.manner != "setting" or field.formula is None:
            continue
        about = []
        for prose in node.prose:
            quoting = program.rules.quotes.get(prose.text)
            about.append("".join(map(as_text, program.evaluate(quoting, None) if quoting else prose.text.parts)))
        value = as_text(program.evaluate(field.formula))
        choices = ["yes", "no"] if field.type == TRUTH else []
        if isinstance(field.type, Things):
            choices = [entry.name for kind in field.type.kinds for entry in kind.entries]
        plain = re.sub(r"\[([^\]]*)\]\([^)]*\)|[*`]", r"\1", " ".join(about))
        found.append(
            Setting(name, titled(name), plain, value, choices if value in choices else [], field.type == NUMBER)
        )
    return found


def _lies_over(pack: Listed, bases: list[Pack]) -> bool:
    names = [base.name for base in bases]
    is_a_base = pack.name in names or (not pack.bases and pack.name in bundled_names())
    return (pack.is_a_layer or not pack.is_a_game) and not (pack.trouble or is_a_base)


def setup(lobby: Lobby, call: Call) -> Response:
    name, ticked = call.path["rules"], call.given.getlist("with")
    plain = program = lobby.workspace.program(name)
    trouble = ""
    try:
        program = lobby.workspace.program(name, ticked)
    except RulewrightError as error:
        trouble = for_a_page(str(error))
    others = [other for other in lobby.workspace.listing() if other.name != name]
    layers = [each for each in others if _lies_over(each, plain.rules.packs[1:])]
    in_play = {each.name for each in program.rules.packs}
    # A sheet may stand on homebrew, which then comes with it.
    brought = {each.name: each.title for each in layers if each.name not in (*ticked, *bundled_names())}
    fitting = [each for each in layers if set(each.bases) <= {*in_play, *brought}]
    return lobby.page(
        "setup",
        name=name,
        rules=program.rules,
        call=call,
        ticked=ticked,
        trouble=trouble,
        # A ticked pack with no box would be left out of the game.
        packs=[each for each in others if each.name in ticked or each in fitting],
        brought=brought,
        settings=_settings(program),
        kinds=buildable_kinds(program),
    )


def begin(lobby: Lobby, name: str, sources: Sources, settings: dict[str, str], call: Call, fewest: int = 0) -> str:
    """Gives the address of the table."""
    seed, own_dice = call.number("seed"), call.text("dice") == "own"
    if seed is None and call.text("seed").strip():
        raise RulewrightError("A seed is a whole number. Leave it empty for fresh dice.")
    path = new_save(file_stem(name, "game"))
    seed = secrets.randbits(32) if seed is None else seed
    players = max(call.number("players") or 0, fewest) or None
    session = Session.create(path, sources, settings, IndexCatalogue(), players, seed, own_dice)
    lobby.tables[path.stem] = Table(session)
    return f"/table/{part(path.stem)}"


def recover_save(lobby: Lobby, call: Call) -> Response:
    found = recover(lobby.saves.path(call.path["game"]), IndexCatalogue())
    return lobby.go_to(f"/table/{part(lobby.saves.add(found.path))}")


def play(lobby: Lobby, call: Call) -> Response:
    name, packs = call.path["rules"], call.given.getlist("with")
    settings = {
        setting.name: typed
        for setting in _settings(lobby.workspace.program(name, packs))
        if (typed := call.text(f"set:{setting.name}").strip()) not in ("", setting.value)
    }
    return lobby.go_to(begin(lobby, name, lobby.workspace.sources(name, packs), settings, call))


def _program(lobby: Lobby, call: Call) -> Program:
    if "game" in call.path:
        return lobby.table(call.path["game"]).session.program
    return lobby.workspace.program(call.path["rules"], call.given.getlist("with"))


def _has_cards(program: Program) -> bool:
    composer, packs = Composer(program), printed_packs(program.rules, full=False)
    nodes = (node for pack in packs for node in declarations(composer, pack, backstage=True))
    return any(map(is_printable, entries_among(composer, nodes)))


def reader(lobby: Lobby, call: Call) -> Response:
    where = "table" if "game" in call.path else "rules"
    home = f"{lobby.root}/{where}/{part(call.path.get('game') or call.path['rules'])}"
    program = _program(lobby, call)
    return lobby.page(
        "book",
        home=home,
        where=where,
        title=program.rules.main.title,
        find=call.text("find"),
        # A game has its packs in its save.
        packs=[("with", name) for name in call.given.getlist("with") if where == "rules"],
        has_cards=_has_cards(program),
        clues=[each._asdict() for each in clues_to_rules(program)],
        respellings=RESPELLINGS,
    )


def book(lobby: Lobby, call: Call) -> Response:
    return printing.book(_program(lobby, call), call)


def names(lobby: Lobby, call: Call) -> Response:
    kind = call.text("kind").replace(" ", "_")
    return JSONResponse(lobby.cards.names(_program(lobby, call), kind, call.text("typed")))
