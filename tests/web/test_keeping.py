"""Keep replaces only what the page began from, asks when in doubt, and loses no version."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from support import sweep
from trek import full_disk
from web.hands import button

BUILDER = "/rules/guild/build/member"
WORKSHOP = "/workshop?extends=guild"

pytestmark = pytest.mark.usefixtures("plain_text_box")


def pack(title="Carvers", knack="Carving", cost=2):
    return f"extends guild\n\nruleset {title}:\n  version: 1.0\n\nknack {knack}:\n  cost: {cost}\n"


def files(site):
    return {name: path.read_text() for name, path in site.lobby.workspace.own().items()}


def keep(site, text, **form):
    return site.client.post("/workshop/keep", data={"text": text, **form})


def editor(page):
    page.get_by_role("radio", name="Text").check()
    return page.get_by_label("Your rules", exact=True)


def press_keep(page, text=None, answer=None):
    """Gives the question that was asked, if one is expected."""
    if text is not None:
        editor(page).fill(text)
    button(page, "Keep").click()
    question = page.get_by_role("dialog").inner_text() if answer else None
    if answer:
        button(page, answer).click()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return question


def keep_member(page, name=None, wood=None):
    expect(page.locator("#live")).to_have_js_property("inert", False)
    if name:
        page.get_by_label("Name", exact=True).fill(name)
    if wood:
        page.get_by_label("Wood", exact=True).select_option(wood)
    button(page, "Keep and play").click()
    page.wait_for_url(re.compile("with="))


def with_draft(device, path, key, draft):
    page = device("/start")
    page.evaluate("([key, draft]) => localStorage.setItem(key, draft)", [key, draft])
    page.goto(page.url.removesuffix("/start") + path)
    return page


def test_a_new_name_makes_a_second_sheet_and_the_same_name_changes_the_first(site, device):
    page = device(BUILDER)
    keep_member(page, "Tamsin", "Oak")
    page.goto(site.address + BUILDER)
    keep_member(page, "Wren")
    page.goto(site.address + BUILDER)
    keep_member(page, wood="Ash")
    assert files(site) == {
        "tamsin": "extends guild\n\nmember Tamsin:\n  wood: Oak\n",
        "wren": "extends guild\n\nmember Wren:\n  wood: Ash\n",
    }


def test_a_second_sheet_of_one_name_is_not_played_with_the_first(site):
    site.client.post(f"{BUILDER}/keep", data={"name": "Wren", "value:wood": "Oak"})
    reply = site.client.post(f"{BUILDER}/keep", data={"name": "Wren", "value:wood": "Ash", "with": "wren"})
    assert reply.json()["go"] == "/rules/guild?with=wren-2" and "Oak" in files(site)["wren"]


@pytest.mark.parametrize(("title", "name"), [("Turners", "turners"), ("Carvers", "carvers-2")])
def test_starting_again_makes_a_second_pack(site, device, title, name):
    page = device(WORKSHOP)
    press_keep(page, pack())
    page.goto(site.address + WORKSHOP)
    press_keep(page, pack(title, "Turning"))
    assert files(site) == {"carvers": pack(), name: pack(title, "Turning")}


def test_another_pack_typed_over_an_opened_one_gets_its_own_file(site, device):
    keep(site, pack())
    page = device("/workshop?open=carvers")
    press_keep(page, pack("Turners", "Turning"))
    page.reload()
    press_keep(page, pack("Turners", "Turning", 3))
    assert files(site) == {"carvers": pack(), "turners": pack("Turners", "Turning", 3)}


def test_a_reload_does_not_make_a_second_pack(site, device):
    page = device(WORKSHOP)
    press_keep(page, pack())
    page.reload()
    press_keep(page)
    assert files(site) == {"carvers": pack()}
    page.reload()
    press_keep(page, pack(cost=3))
    assert files(site) == {"carvers": pack(cost=3)}


@sweep(
    ("answer", "costs"),
    [("Cancel", {"carvers": 4}), ("Keep both", {"carvers": 4, "carvers-2": 3}), ("Replace it", {"carvers": 3})],
    quick=2,
)
def test_an_old_draft_asks_before_it_replaces_a_newer_file(site, device, answer, costs):
    keep(site, pack())
    old, other = device("/workshop?open=carvers"), device("/workshop?open=carvers")
    editor(old).fill(pack(cost=3))
    press_keep(other, pack(cost=4))
    old.reload()
    assert "carvers.rules has changed" in press_keep(old, answer=answer)
    assert files(site) == {name: pack(cost=cost) for name, cost in costs.items()}
    expect(editor(old)).to_have_value(pack(cost=3))
    assert "cost: 4" in site.client.get("/earlier/carvers").text


def test_the_builder_asks_before_it_replaces_a_sheet_that_was_edited_elsewhere(site, device):
    page = device(BUILDER)
    keep_member(page, "Tamsin", "Oak")
    site.lobby.workspace.own()["tamsin"].write_text(edited := files(site)["tamsin"] + "  knacks: Whittling\n")
    page.goto(site.address + BUILDER)
    expect(page.get_by_label("Name", exact=True)).to_have_value("Tamsin")
    button(page, "Keep and play").click()
    expect(page.get_by_role("dialog")).to_contain_text("tamsin.rules has changed")
    assert files(site) == {"tamsin": edited}


def test_consent_is_to_one_version(site):
    first = keep(site, pack()).json()
    keep(site, pack(cost=3), **first)
    asked = keep(site, pack(cost=4), **first).json()
    site.lobby.workspace.own()["carvers"].write_text(pack(cost=5))
    assert keep(site, pack(cost=4), **first, replace=asked["replace"]).status_code == 409
    assert files(site) == {"carvers": pack(cost=5)}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "This is empty"),
        ("extends guild\n// later\n", "This is empty"),
        (pack(cost="much"), "This has errors"),
        (pack(knack="Turning"), "It would break Tamsin"),
        (pack(knack="Turning"), "none of the entries"),
        (pack(cost=7), "It would break Tamsin"),
        (pack("Turners"), "This is called Turners"),
    ],
)
def test_a_good_pack_is_not_spoilt_unasked(site, text, reason):
    first = keep(site, pack()).json()
    member = {"name": "Tamsin", "value:wood": "Oak", "count:knacks:Carving": 1, "with": "carvers"}
    site.client.post(f"{BUILDER}/keep", data=member)
    assert reason in keep(site, text, **first).json()["error"]
    assert files(site)["carvers"] == pack()


def test_a_pack_that_only_breaks_a_rule_is_not_made_unplayable_unasked(site):
    text = "extends guild\n\nmember Ann:\n  wood: Oak\n  knacks: Joinery\n"
    first = keep(site, text).json()
    assert "It has errors" in first["said"]
    assert "This has errors" in keep(site, text.replace("Oak", "Oke"), **first).json()["error"]


def test_an_earlier_version_is_brought_back_from_the_start_page(site, device):
    page = device(WORKSHOP, phone=True)
    press_keep(page, pack())
    broken = pack(cost="<b>much</b>")
    assert "This has errors" in press_keep(page, broken, "Replace it")
    expect(page.locator("#toast")).to_contain_text("It has errors")
    page.goto(f"{site.address}/start")
    page.get_by_role("link", name="Earlier versions").click()
    button(page, "Bring back version 1").click()
    expect(page.locator("pre")).to_have_text([pack(), broken, pack()])
    assert files(site) == {"carvers": pack()}
    assert site.client.post("/earlier/carvers", data={"number": 9}).status_code == 404
    assert site.client.get("/earlier/guild").status_code == 404


def test_a_full_disk_replaces_nothing(site):
    first = keep(site, pack()).json()
    with full_disk():
        assert "Cannot write" in keep(site, pack(cost=3), **first).json()["error"]
    assert files(site) == {"carvers": pack()}


def test_a_file_in_another_letter_case_is_left_alone(site):
    keep(site, pack())
    (path := site.lobby.workspace.own()["carvers"]).rename(path.with_name("Carvers.rules"))
    assert keep(site, pack(cost=3)).json()["kept"] == "carvers-2"


def test_house_rules_on_a_kept_pack_are_no_draft_of_that_pack(site, device):
    keep(site, pack())
    page = device("/workshop?extends=carvers")
    editor(page).fill("extends carvers\n// mine\n")
    page.goto(f"{site.address}/workshop?open=carvers")
    expect(page.locator("#problems li")).to_be_visible()
    expect(editor(page)).to_have_value(pack())


@pytest.mark.parametrize(("path", "key"), [("/workshop", "workshop "), (WORKSHOP, "workshop guild")])
def test_a_workshop_draft_of_the_first_release_opens(site, device, path, key):
    page = with_draft(device, path, key, pack())
    if path == "/workshop":
        page.get_by_role("link", name="Go on with Carvers").click()
    expect(editor(page)).to_have_value(pack())
    page.reload()
    press_keep(page)
    assert files(site) == {"carvers": pack()}


def test_a_first_release_draft_of_a_kept_file_opens_and_asks(site, device):
    keep(site, pack())
    page = with_draft(device, "/workshop?open=carvers", "workshop carvers", pack(cost=3))
    assert "may have changed" in press_keep(page, answer="Replace it")
    assert files(site) == {"carvers": pack(cost=3)}


def test_a_first_release_draft_of_house_rules_goes_to_its_own_page(site, device):
    keep(site, pack())
    page = with_draft(device, "/workshop?open=carvers", "workshop carvers", mine := "extends carvers\n// mine\n")
    expect(page.locator("#problems li")).to_be_visible()
    expect(editor(page)).to_have_value(pack())
    page.goto(f"{site.address}/workshop?extends=carvers")
    expect(editor(page)).to_have_value(mine)


def test_a_builder_draft_of_the_first_release_opens(site, device):
    form = {"name": "Tamsin", "value:wood": "Oak", "count:knacks:Whittling": 1}
    site.client.post(f"{BUILDER}/keep", data=form)
    page = with_draft(device, BUILDER, f"draft {BUILDER}", urlencode({"kept": "tamsin", **form}))
    expect(page.locator(".purse")).to_contain_text("4 of 6 points left")
    keep_member(page, "Wren")
    assert {name: "Whittling" in text for name, text in files(site).items()} == {"tamsin": True, "wren": True}


@pytest.mark.soak
def test_a_sheet_that_stands_on_a_ticked_pack_is_in_the_game(site, device):
    race = "race Otter:\n  options: Spark +1, and Blue Magic +2\n  ability: Trickery\n"
    keep(site, f"extends planeswalker\n\nruleset Sea Kin:\n  version: 1.0\n\n{race}")
    page = device("/rules/planeswalker")
    page.get_by_role("checkbox", name="Sea Kin").check()
    page.get_by_role("link", name="Build a character").click()
    page.get_by_label("Name", exact=True).fill("Ronan")
    page.get_by_label("Race", exact=True).select_option("Otter")
    button(page, "Keep and play").click()
    expect(page.get_by_role("checkbox", name="Ronan")).to_be_checked()
    button(page, "Start the game").click()
    expect(page.locator("#question")).to_contain_text("Ronan, level 1 Otter")
