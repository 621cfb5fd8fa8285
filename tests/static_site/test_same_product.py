"""The site and the installed program give the same games and the same books."""

import asyncio
import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from starlette.routing import Router

from rulewright.site.asking import ask, whole
from rulewright.web.lobby import Lobby, Site
from rulewright.web.routes import routes
from static_site.visiting import PACKS, text_of_pdf
from support import run

pytestmark = pytest.mark.slow
ANSWERS = 40
# As the table's page asks a stand-in to answer.
PLAY = """async ([rules, answers]) => {
    const post = async (to, fields) => (await fetch(to, { method: "POST", body: new URLSearchParams(fields) })).json();
    const { go } = await post(`rules/${rules}/play`, { seed: 7 });
    for (let given = 0; given < answers; given++) {
        const state = await (await fetch(`${go}/view`)).json();
        if (state.html.includes("The game is over")) break;
        const seat = state.html.match(/data-seat="(\\d+)"/)?.[1] ?? "";
        const { error } = await post(`${go}/stand-in`, { turn: state.turn, seat });
        if (error) throw new Error(error);
    }
    return [...new Uint8Array(await (await fetch(`${go}/game.save`)).arrayBuffer())];
}"""
FETCH = "async (address) => (await fetch(address)).text()"


def journal_of(path):
    with closing(sqlite3.connect(path)) as save:
        lines = save.execute("select * from journal order by 1").fetchall()
    # Each answer, its dice and shuffles, and all that was then said. Only a page says who may not see a line.
    return [(kind, *map(json.loads, cells)) for _, kind, *cells, _ in lines]


def test_the_same_seed_gives_the_same_game(profile, tmp_path):
    tab = profile().open()
    expect(tab.locator("main")).to_be_visible()
    for rules in ("planeswalker", "planescrawler", "arena", "tower-defense", "rhodes-to-glory"):
        here, there = tmp_path / f"{rules}.save", tmp_path / f"{rules}-on-the-site.save"
        there.write_bytes(bytes(tab.page.evaluate(PLAY, [rules, ANSWERS])))
        run("play", rules, "--seed", 7, "--auto", "--steps", ANSWERS, "--save", here)
        assert len(journal_of(there)) > ANSWERS / 2
        assert journal_of(there) == journal_of(here), rules


DRAFT = {"text": "extends planeswalker\n\ncard Wisp:\n  type: Creature — Elv\n  power: 1\n  toughness: 1\n  text: Fly"}
REQUESTS = [
    ("/studio", {**DRAFT, "view": "text"}),
    ("/studio", {"text": "extends planeswalkr\nrace:\n", "view": "form"}),
    *((f"/studio/{each}", {**DRAFT, "line": 3, "column": 2}) for each in ("complete", "explain")),
    ("/studio/suggest", {**DRAFT, "block": 1, "label": "text", "typed": "When this cre"}),
    *((f"/studio/{each}", DRAFT) for each in ("try", "party", "book.md", "book.html", "cards.xml", "homebrew.rules")),
    *((f"/manual/{each}", None) for each in ("", "words/magic", "?find=mulligan", "examples/horde.rules")),
    ("/rules/planeswalker/names?kind=card&typed=forrest", None),
    ("/rules/planeswalker/odds?what=Treasure", None),
    ("/rules/planeswalker/build/character", {"name": "Ilse", "value:race": "Humn", "value:deck": "60 Forest"}),
]
ASK = """async ([to, fields]) => {
    const reply = await fetch(`.${to}`, fields ? { method: "POST", body: new URLSearchParams(fields) } : {});
    return [reply.status, await reply.text()];
}"""


def test_the_same_requests_get_the_same_replies(profile, host, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "home"))
    tab, lobby = profile().open(), Lobby("", Site(host.address))
    expect(tab.locator("main")).to_be_visible()
    for pack in PACKS:
        lobby.workspace.add_rules(str(pack))

    async def installed():
        asked = [(to, "POST" if fields else "GET", urlencode(fields or {}).encode()) for to, fields in REQUESTS]
        return [await ask(Router(routes(lobby)), method, to, {}, whole(body)) for to, method, body in asked]

    # Playwright has this thread's event loop.
    with ThreadPoolExecutor(1) as beside:
        replies = beside.submit(asyncio.run, installed()).result()
    lobby.close()
    for request, reply in zip(REQUESTS, replies, strict=True):
        assert tab.page.evaluate(ASK, request) == [200, reply.body.decode()], request[0]


def test_an_installed_programs_save_goes_on_in_the_browser(profile, tmp_path):
    save = tmp_path / "Friday.save"
    run("play", "planescrawler", "--seed", 3, "--auto", "--steps", 12, "--save", save)
    tab = profile().open()
    tab.get_by_label("Choose a file").set_input_files(save)
    assert tab.locator("#prompt").inner_text() in run("play", save, typed="").stdout
    tab.stand_in()


def letters_of(pdf):
    # Small capitals come out of the two PDFs in different cases.
    return re.sub(r"\W", "", text_of_pdf(pdf)).lower()


def test_the_same_book_has_the_same_text(profile, tmp_path):
    tab = profile().open("/rules/arena/book")
    expect(tab.locator("#book")).to_be_visible()
    for rules in ("planeswalker", "arena"):
        run("book", rules, "--full", "-o", tmp_path / f"{rules}.html")
        # With a query, it is drawn in the browser and is not the copy that was drawn while building.
        drawn = tab.page.evaluate(FETCH, f"rules/{rules}/book/book.html?paper=a4")
        assert drawn == (tmp_path / f"{rules}.html").read_text(encoding="utf-8")
    pdf = tab.downloaded(tab.menu("Print"), tab.get_by_role("link", name="The rulebook, A4")).path()
    run("book", "arena", "--full", "-o", tmp_path / "arena.pdf")
    assert letters_of(pdf) == letters_of(tmp_path / "arena.pdf")
