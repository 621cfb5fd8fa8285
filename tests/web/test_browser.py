"""The pages in Chromium, used as people use them."""

import re

import pytest
from playwright.sync_api import expect

from support import each_bundled, run, run_json
from web.hands import answer, button, figure, tap

pytestmark = pytest.mark.slow

MARKUP = '<img src="x" onerror="document.title=1"><b>bold</b>'


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_two_devices_stay_in_step_through_a_restart(site, device):
    game = site.game("parlour")
    screen, phone = device(game.home), device(game.home, phone=True)
    phone.get_by_label("This device is").select_option("2")
    expect(phone.locator(".card")).to_contain_text(["Basalt Toad"])
    expect(screen.locator(".card")).to_have_count(0)

    button(phone, "Clap").dblclick(delay=20)
    expect(figure(screen, "Claps")).to_have_text("1")
    button(screen, "Player 2’s coins: minus 1").click()
    expect(figure(phone, "Player 2’s coins")).to_have_text("4")
    tap(phone, "Play: Basalt Toad")
    expect(screen.locator(".card")).to_contain_text(["3/4"])
    expect(figure(screen, "Claps")).to_have_text("1")

    site.stop()
    expect(phone.locator("#offline")).to_be_visible()
    site.start()
    screen.reload()
    tap(screen, "Undo")
    expect(button(phone, "Play: Basalt Toad")).to_be_visible()
    phone.reload()
    expect(phone.get_by_label("This device is")).to_have_value("2")
    assert fits_the_screen(phone)


def test_the_table_works_by_keyboard_and_text_stays_text(site, device):
    game = site.game("parlour")
    page = device(f"{game.home}?seat=1")
    keys = page.keyboard
    answer(page, lambda: keys.press(button(page, "Summon").get_attribute("data-digit")))
    keys.type("her")
    expect(page.locator("#names").get_by_role("option")).to_have_text(["Dusk Heron"])
    keys.press("ArrowDown")
    answer(page, lambda: keys.press("Enter"))
    expect(page.locator(".card", has_text="Dusk Heron")).to_be_visible()
    answer(page, lambda: keys.press("u"))
    keys.insert_text(MARKUP)
    answer(page, lambda: keys.press("Enter"))
    expect(page.locator(".card", has_text=MARKUP)).to_be_visible()
    expect(page.locator(".scene img, .asking img")).to_have_count(0)

    keys.press("c")
    page.get_by_role("textbox", name="Coins").fill("12")
    keys.press("Enter")
    expect(figure(page, "Player 1’s coins")).to_have_text("12")
    keys.press("Escape")
    expect(button(page, "Splurge")).to_be_visible()


def test_half_typed_text_survives_another_devices_plus(site, device):
    game = site.game("parlour")
    game.do("answer", answer="Sign @1")
    page = device(game.home)
    page.get_by_role("textbox").fill("Ad")
    button(page, "Claps: plus 1").click()
    expect(figure(page, "Claps")).to_have_text("1")
    expect(page.get_by_role("textbox")).to_have_value("Ad")


def spaces(page, state):
    return sorted(page.locator(f".space.{state} small").all_inner_texts())


def test_a_piece_shows_its_moves_and_its_sight_and_moves(site, device):
    page = device(site.game("yard").home, phone=True)
    page.locator(".space", has_text="Hare").click()
    # The fence between a1 and b1 shuts the bottom row.
    assert spaces(page, "move") == ["a2", "a3", "b2"]
    assert {"a5", "e5"} <= set(spaces(page, "seen")) and not {"b1", "e1"} & set(spaces(page, "seen"))
    answer(page, page.locator(".space", has_text="b2").click)
    expect(page.locator(".space", has_text="Hare")).to_contain_text("b2")
    assert fits_the_screen(page)


def test_a_piece_moves_on_the_arena_board(site, device):
    game = site.game("arena")
    for _ in range(200):
        if "Where does" in game.words():
            break
        game.play_on(1)
    page = device(game.home)
    expect(page.locator(".space.move").first).to_be_visible()
    target = spaces(page, "move")[0]
    before = page.locator(".space", has_text=target).inner_text()
    answer(page, page.locator(".space", has_text=target).click)
    expect(page.locator(".space", has_text=target)).not_to_have_text(before, use_inner_text=True)
    assert f"? {target}" in run("play", game.save, typed="/log 1\n").stdout


def test_the_log_links_to_the_book_which_can_be_searched(site, device):
    game = site.game("parlour")
    game.do("answer", answer="Tell Fortune")
    page = device(game.home)
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Omens").first.click()
    book = opened.value
    expect(book.frame_locator("#book").locator("figcaption:focus")).to_have_text("Omens")
    book.get_by_role("searchbox").fill("face down")
    expect(book.locator("#found button")).to_contain_text(["lay one face down"])


def test_a_character_is_made_and_played_without_seeing_the_language(site, device):
    page = device("/start")
    page.get_by_role("link", name=re.compile("^Planeswalker")).click()
    page.get_by_role("link", name="Build a character").click()
    page.get_by_label("Name", exact=True).fill("Ilse")
    page.get_by_label("Race", exact=True).select_option("Elf")
    wild = page.locator(".offer", has=button(page, "Call of the Wild: one more"))
    expect(wild).to_contain_text("Not yet: Call of the Wild needs Green Magic 7")
    page.get_by_role("checkbox", name="Green Magic").check()
    page.get_by_role("checkbox", name="Leadership").check()
    page.get_by_role("spinbutton", name="Green Magic").fill("5")
    button(page, "Life-Essence: one more").click()
    button(page, "Call of the Wild: one more").click()
    # 5 ranks at 1 point, 1 at 2, and a trait at 6.
    expect(page.locator(".purse")).to_contain_text("37 of 50 points left")
    page.reload()
    expect(page.locator(".purse")).to_contain_text("37 of 50 points left")
    expect(page.locator(".standing")).to_have_text("Legal")
    button(page, "Keep and play").click()
    expect(page.get_by_role("checkbox", name="Ilse")).to_be_checked()
    assert run_json("eval", site.lobby.workspace.own()["ilse"], "Ilse.life") == 12
    button(page, "Start the game").click()
    expect(page.locator("main")).to_contain_text("Ilse")


def answer_as_a_newcomer(page):
    """The default, or else the first thing that the page offers."""
    question = page.locator("#question")
    if question.locator("button.option:visible").count():
        default = question.locator("button.option.primary:visible")
        (default if default.count() else question.locator("button.option:visible")).first.click()
    else:
        page.get_by_text("More", exact=True).click()
        button(page, "Answer this one for me").click()


def test_the_archenemy_is_fought_across_an_undo_and_a_reload(site, device):
    game = site.game("planeswalker")
    reasoned = r"chooses [^.]+: step \d"
    for _ in range(300):
        if re.search(reasoned, game.words()):
            break
        game.play_on(1)
    page = device(f"{game.home}?seat=1")
    enemy = page.locator(".foe")
    expect(page.locator(".account")).to_contain_text(re.compile(reasoned))
    life = enemy.get_by_role("group", name=re.compile("life$"))
    before = int(life.locator(".value").inner_text())
    life.get_by_role("button", name="minus 1").click()
    expect(life.locator(".value:not(.ahead)")).to_have_text(str(before - 1))
    tap(page, "Undo")
    page.reload()
    expect(life.locator(".value")).to_have_text(str(before))
    for _ in range(3):
        answer(page, lambda: answer_as_a_newcomer(page))
    expect(page.locator(".notice.error:visible")).to_have_count(0)


@pytest.mark.parametrize("name", each_bundled("planeswalker"))
def test_a_game_of_each_bundled_ruleset(site, device, name):
    shortened = {"planeswalker": {"set:opponent": "Zombieland"}, "tower-defense": {"set:last_wave": "8"}}
    game = site.game(name, **shortened.get(name, {}))
    game.play_on(12)
    page = device(game.home, phone=True)
    page.locator("#question").wait_for()
    if page.locator("[data-seat]").count():
        page.locator("[data-seat]").first.click()
        page.locator("[data-seat]").first.wait_for(state="detached")
    before = page.locator("#question").inner_text()
    answer(page, lambda: answer_as_a_newcomer(page))
    tap(page, "Undo")
    page.reload()
    expect(page.locator("#question")).to_have_text(before, use_inner_text=True)

    game.play_on(40)
    assert fits_the_screen(page)
    expect(page.locator(".notice.error:visible")).to_have_count(0)
    # The terminal plays the long middle of the same save, and the page takes it up again.
    assert run_json("play", game.save, "--auto")["over"]
    expect(page.locator("#question")).to_contain_text("The game is over")
