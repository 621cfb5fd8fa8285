"""What a person does to a page, and reads off it."""

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def answer(page, composer):
    """Do something to the question once it takes taps, and wait for the next."""
    question = page.locator("#question:not([aria-disabled])")
    turn = question.get_attribute("data-turn")
    composer()
    expect(page.locator("#question")).not_to_have_attribute("data-turn", turn)


def tap(page, name):
    answer(page, button(page, name).click)


def figure(page, title):
    return page.get_by_role("group", name=title, exact=True).locator(".value")
