"""Trouble with a save, as the browser shows it."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing

from playwright.sync_api import expect

from support import run, run_json
from trek import full_disk, game_in, public_folder, read_only


def test_a_full_disk_refuses_the_answer_until_there_is_room(site):
    game = site.game("parlour")
    turn = game.do("answer", answer="Clap @1")["turn"]
    with full_disk():
        refused = game.post("answer", turn=turn, answer="Clap @1")
    assert "the disk is full" in refused.json()["error"]
    game.do("answer", turn=turn, answer="Clap @1")
    assert game_in(game.save)[1]["claps"] == 2


def test_a_read_only_folder_refuses_every_button(site):
    game = site.game("parlour")
    game.do("answer", answer="Clap @1")
    with public_folder() as folder:
        save = folder / "shared.save"
        shutil.copy(game.save, save)
        game.home = f"/table/{site.lobby.saves.add(save)}"
        turn, before = game.view()["turn"], save.read_bytes()
        with read_only(folder):
            replies = [game.post(action, turn=turn, answer="Clap @1") for action in ("answer", "undo", "dice")]
        assert all("read-only" in reply.json()["error"] for reply in replies)
        assert save.read_bytes() == before


def test_a_damaged_save_is_recovered_with_one_button(site, device):
    save = site.game("parlour").save.with_name("torn.save")
    run("play", site.lobby.workspace.rules()["parlour"], "--save", save, typed="1: clap\n1: clap\n")
    assert game_in(save)[1]["claps"] == 2
    save.write_bytes(torn := save.read_bytes()[:9000])
    assert "Its last good copy is from" in site.client.get("/table/torn", headers={"accept": "text/html"}).text
    page = device("/start")
    page.get_by_role("button", name="Recover torn").click()
    expect(page.locator("#prompt")).to_be_visible()
    assert page.url.endswith("/table/torn-recovered")
    assert game_in(save.with_name("torn-recovered.save"))[1]["claps"] == 2
    assert save.read_bytes() == torn


def test_a_save_that_is_damaged_under_an_open_table_says_so(site):
    game = site.game("parlour")
    turn = game.do("answer", answer="Clap @1")["turn"]
    game.save.write_bytes(torn := game.save.read_bytes()[:9000])
    reply = game.post("answer", turn=turn, answer="Clap @1").json()
    assert "is damaged" in reply["error"] and reply["recoverable"]
    assert game.save.read_bytes() == torn


def test_a_strangers_text_stays_text(site, tmp_path):
    save, markup = site.game("parlour").save, "<img src=x onerror=alert(1)>\ud800"
    document = json.loads(run("saves", "export", save).stdout)
    document["about"]["title"] = markup
    document["journal"][0]["log"] = [[f'">{markup}', markup]]
    (tmp_path / "theirs.json").write_text(json.dumps(document))
    run_json("saves", "import", tmp_path / "theirs.json", "-o", save.with_name("theirs.save"))
    pages = [site.client.get(path).text for path in ("/start", "/table/theirs/log")]
    for page in [*pages, site.client.get("/table/theirs/view").json()["html"]]:
        assert "&lt;img src=x" in page and "<img src=x" not in page


def test_an_error_that_is_compiled_while_idle_waits_until_play_reaches_it(site):
    save = site.game("parlour").save.with_name("stricter.save")
    run("play", site.lobby.workspace.rules()["parlour"], "--save", save, typed="1: clap\n")
    with closing(sqlite3.connect(save)) as file, file:
        rules = zlib.decompress(file.execute("select content from rules").fetchone()[0])
        file.execute("update rules set content = ?", [zlib.compress(rules.replace(b"roll Omens", b"roll Omns"))])
    game = site.game("parlour")
    game.home = f"/table/{site.lobby.saves.add(save)}"
    game.view()
    while site.lobby._worker.submit(site.lobby.prepare).result():
        pass
    game.do("answer", answer="Clap @1")
    assert game_in(save)[1]["claps"] == 2
    assert "Omns" in game.post("answer", answer="Tell Fortune").json()["error"]
