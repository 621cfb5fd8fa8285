"""What is stored in a browser outlasts other tabs, a full disk and a new build, and can be taken elsewhere."""

import gzip
import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from rulewright.site.writing import write_site
from scryfall_mock import CARDS
from static_site.visiting import keep, make_a_race, start_a_fight
from support import run
from web.hands import button

pytestmark = pytest.mark.slow
IN_THE_STORE = """async (table) => {
    const opening = indexedDB.open(`rulewright ${location.pathname}`);
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const store = opening.result.transaction(table, "readwrite").objectStore(table);
    %s
}"""


def press(tab):
    expect(tab.locator("#question")).not_to_have_attribute("aria-disabled", "true")
    tab.locator("[data-act=stand-in]").dispatch_event("click")


def moves_in_the_save(tab, path):
    tab.downloaded(tab.menu("More"), tab.get_by_role("link", name="Download the save")).save_as(path)
    assert run("saves", "export", path, "-o", path.with_suffix(".json")).exit_code == 0
    with closing(sqlite3.connect(path)) as save:
        return save.execute("select count(*) from journal where kind not in ('start', 'resume')").fetchone()[0]


def test_an_answer_is_not_shown_until_it_is_stored(profile):
    start_a_fight(tab := profile().open())
    before = tab.turn
    hold = "window.isHeld = true; const busy = () => { if (isHeld) store.count().onsuccess = busy; }; busy();"
    tab.page.evaluate(IN_THE_STORE % hold, "files")
    press(tab)
    tab.page.wait_for_timeout(3000)
    assert tab.turn == before
    tab.page.evaluate("window.isHeld = false")
    expect(tab.locator("#question")).not_to_have_attribute("data-turn", str(before))


def test_an_answer_that_cannot_be_stored_is_not_counted(profile):
    start_a_fight(tab := profile().open())
    before = tab.turn
    tab.page.evaluate(IN_THE_STORE % "store.put('another tab', 'writer');", "about")
    press(tab)
    expect(tab.page.get_by_role("alert")).to_contain_text("would not store that, so it was not counted")
    assert tab.turn == before
    tab.stand_in()


def test_two_tabs_play_one_save_and_either_may_close(profile, tmp_path):
    visitor = profile()
    second = visitor.open(start_a_fight(first := visitor.open()))
    for _ in range(3):
        before = first.turn
        expect(second.locator("#question")).to_have_attribute("data-turn", str(before))
        # Both answer the same question.
        fields = {"turn": str(before), "seat": ""}
        send = "([to, fields]) => void (window.sent = fetch(to, {method: 'POST', body: new URLSearchParams(fields)}))"
        for tab in (first, second):
            tab.page.evaluate(send, [f".{first.place}/stand-in", fields])
        assert sorted(tab.page.evaluate("async () => (await sent).status") for tab in (first, second)) == [200, 409]
        expect(first.locator("#question")).not_to_have_attribute("data-turn", str(before))
    before = second.turn
    first.page.close()
    # The game is taken up again, which is a line of its own.
    expect(second.locator("#question")).to_have_attribute("data-turn", str(before + 1))
    second.stand_in()
    assert moves_in_the_save(second, tmp_path / "game.save") == 4


def test_a_tab_takes_over_from_one_that_has_stopped_answering(profile, tmp_path):
    visitor = profile()
    second = visitor.open(start_a_fight(first := visitor.open()))
    second.stand_in()
    before, debugger = second.turn, visitor.context.new_cdp_session(first.page)
    debugger.send("Debugger.enable")
    with second.page.expect_worker(timeout=30_000):
        debugger.send("Debugger.pause")
    debugger.send("Debugger.disable")
    expect(second.locator("#question")).to_have_attribute("data-turn", str(before + 1))
    second.stand_in()
    expect(first.locator("#question")).to_have_attribute("data-turn", str(second.turn))
    first.stand_in()
    assert moves_in_the_save(first, tmp_path / "game.save") == 3


def test_a_backup_takes_everything_to_another_browser(profile):
    make_a_race(tab := profile().open(), "Titan")
    keep(tab)
    start_a_fight(tab)
    tab.stand_in()
    prompt = tab.locator("#prompt").inner_text()
    make_a_race(tab, "Unfinished")
    tab.go("/start")
    expect(tab.locator("#storage")).to_contain_text("In this browser, on this device, and nowhere else.")
    backup = tab.downloaded(button(tab, "Download a backup"))

    other = profile().open()
    other.get_by_label("Choose a file").set_input_files(backup.path())
    expect(other.get_by_role("dialog")).to_contain_text("The backup added 1 pack and 1 game.")
    button(other, "Go on").click()
    expect(other.get_by_role("link", name="Open Titan")).to_be_visible()
    expect(other.get_by_role("link", name="Go on with Unfinished")).to_be_visible()
    other.get_by_role("link", name=re.compile("^Open ambush")).click()
    expect(other.locator("#prompt")).to_have_text(prompt)


def test_the_browser_is_asked_to_keep_work_once_there_is_some(profile):
    tab = profile().open()
    expect(tab.locator("#persistence")).to_contain_text("may also clear it by itself")
    tab.page.evaluate("() => { window.asked = 0; navigator.storage.persist = async () => ++window.asked; }")
    make_a_race(tab, "Titan")
    assert tab.page.evaluate("asked") == 0
    keep(tab)
    assert tab.page.evaluate("asked") == 1


KEPT_MEMORY = """async (spoil) => {
    const cache = await caches.open(`rulewright ${location.pathname}`);
    const found = (await cache.keys()).find((each) => each.url.includes("/memory-"));
    if (found && spoil) await cache.put(found, new Response(new Uint8Array(4096)));
    return Boolean(found);
}"""


def test_a_later_visit_starts_from_kept_memory_with_the_visitors_own_work_and_cards(profile):
    visitor, errors = profile(), []
    visitor.context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    make_a_race(tab := visitor.open(), "Titan")
    keep(tab)
    tab.go("/start")
    cards = {"name": "few.json", "mimeType": "", "buffer": json.dumps(CARDS).encode()}
    tab.get_by_label("Import a file").set_input_files(cards)
    expect(tab.locator("#card-data")).to_contain_text("now holds 6 cards")
    while not tab.page.evaluate(KEPT_MEMORY, False):
        tab.page.wait_for_timeout(500)
    tab.page.close()

    tab = visitor.open("/rules/planeswalker/build/character")
    tab.get_by_label("Race", exact=True).select_option("Titan")
    tab.get_by_label("Deck", exact=True).fill("2 Moss Piper\n58 Forest")
    expect(tab.locator("main")).to_contain_text("Moss Piper costs 1")
    assert errors == []
    tab.page.evaluate(KEPT_MEMORY, True)
    tab.page.close()
    expect(visitor.open().get_by_role("link", name="Edit Titan")).to_be_visible()


def publish_with_another_colour(folder, colour):
    build = json.loads(re.search(r"const BUILD = (.*);", (folder / "service-worker.js").read_text(encoding="utf-8"))[1])
    parts = {address: gzip.decompress((folder / part["file"]).read_bytes()) for address, part in build["parts"].items()}
    parts["static/pages.css"] += f"h1 {{ color: {colour}; }}".encode()
    write_site(folder, parts)


def test_a_new_build_replaces_the_old_and_leaves_the_work(profile, host):
    visitor = profile()
    make_a_race(tab := visitor.open(), "Titan")
    keep(tab)
    tab.wait_until_it_works_offline()
    asked = len(host.asked)
    publish_with_another_colour(host.folder, "rgb(1, 2, 3)")
    tab.page.reload()
    button(tab.page, "Switch to it").click()
    expect(tab.get_by_role("heading", level=1)).to_have_css("color", "rgb(1, 2, 3)")
    expect(tab.get_by_role("link", name="Edit Titan")).to_be_visible()
    assert len([path for _, path, _ in host.asked[asked:] if "/parts/" in path]) == 1

    # Somebody who ignores the offer has the new build at their next visit.
    publish_with_another_colour(host.folder, "rgb(4, 5, 6)")
    tab.page.reload()
    expect(button(tab.page, "Switch to it")).to_be_visible()
    tab.page.close()
    visitor.go_offline()
    tab = visitor.open()
    expect(tab.get_by_role("heading", level=1)).to_have_css("color", "rgb(4, 5, 6)")
    expect(tab.get_by_role("link", name="Edit Titan")).to_be_visible()
