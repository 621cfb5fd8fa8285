"""What is typed or tapped while a reply is on its way is neither lost nor misread."""

import contextlib

from playwright.sync_api import expect

from web.hands import answer, button, figure

BUILDER = "/rules/planeswalker/build/character"


@contextlib.contextmanager
def holding(page, pattern):
    """Keeps back the requests that match until the block ends. Gives a way to wait for the oldest, to send it on."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def oldest():
        for _ in range(3000):
            if held:
                return held.pop(0)
            page.wait_for_timeout(10)
        raise AssertionError(f"Nothing asked for {pattern}")

    yield oldest
    while held:
        held.pop(0).continue_()
    page.unroute(pattern)


def asked_for_a_card(site, device):
    game = site.game("parlour")
    game.do("answer", answer="Summon")
    page = device(game.home)
    page.get_by_role("textbox").press("h")
    expect(page.locator("#names li")).to_have_text(["Amber Moth", "Dusk Heron"])
    return game, page


def test_a_late_list_of_names_keeps_the_one_that_was_picked(site, device):
    game, page = asked_for_a_card(site, device)
    with holding(page, "**/names?*") as oldest:
        for key in ("e", "ArrowDown", "ArrowDown"):
            page.keyboard.press(key)
        oldest().continue_()
    expect(page.locator("#names li")).to_have_text(["Dusk Heron"])
    answer(page, lambda: page.keyboard.press("Enter"))
    assert "Which card? Dusk Heron" in game.words()


def test_typing_on_drops_the_name_that_was_picked(site, device):
    game, page = asked_for_a_card(site, device)
    with holding(page, "**/names?*"):
        for key in ("ArrowDown", "o", "g"):
            page.keyboard.press(key)
        answer(page, lambda: page.keyboard.press("Enter"))
    assert "Which card? hog" in game.words()


def test_a_form_catches_up_with_what_was_chosen_before_its_script_came(device):
    page = device(BUILDER)
    with holding(page, "**/forms.js") as oldest:
        page.reload(wait_until="commit")
        script = oldest()
        page.get_by_label("Race", exact=True).select_option("Elf")
        script.continue_()
    wild = page.locator(".offer", has=button(page, "Call of the Wild: one more"))
    expect(wild).to_contain_text("Not yet: Call of the Wild needs Green Magic 7")


def test_a_tap_does_not_wipe_a_draft_that_is_being_brought_back(device):
    page = device(BUILDER)
    name = page.get_by_label("Name", exact=True)
    name.fill("Ilse")
    with holding(page, f"**{BUILDER}") as oldest:
        page.evaluate("setTimeout(() => location.reload())")
        oldest().continue_()
        draft = oldest()
        page.locator("[data-step='1']:not([aria-disabled])").first.click(force=True)
        draft.continue_()
    expect(name).to_have_value("Ilse")


def test_names_added_in_quick_succession_are_all_kept(device):
    page = device(BUILDER)
    page.get_by_label("Race", exact=True).select_option("Elf")
    tribe = page.get_by_label("Tribal", exact=True)
    with holding(page, f"**{BUILDER}"):
        for name in ("Elf", "Goblin"):
            tribe.fill(name)
            button(page, "Add: Tribal").click()
    expect(page.locator(".offer.taken b")).to_have_text(["Tribal (Elf)", "Tribal (Goblin)"])


def test_the_next_question_takes_a_tap_before_the_last_answer_is_acknowledged(site, device):
    game = site.game("parlour")
    page = device(f"{game.home}?seat=1")
    with holding(page, "**/answer") as oldest:
        # The second of these is a slip of the finger.
        button(page, "Clap").dblclick()
        first = oldest()
        reply = first.fetch()
        expect(figure(page, "Claps")).to_have_text("1")
        button(page, "Clap").click()
        oldest().continue_()
        first.fulfill(response=reply)
    expect(figure(page, "Claps")).to_have_text("2")
