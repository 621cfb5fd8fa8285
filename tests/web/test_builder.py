"""The builder reopens what was kept, offers what kept packs add, and counts what the rules count."""

import html
import os
import re
import time
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from rulewright.web.kept import KeptFile
from web.hands import button

MEMBER = "/rules/guild/build/member"
WALKER = "/rules/planeswalker/build/character"
GLADIATOR = "/rules/rhodes-to-glory/build/character"
TAMSIN = """\
// For the Tuesday game.
extends guild

member Tamsin:
  > She carves spoons.
  wood: Oak  // from home
  // Learnt from her aunt.
  knacks: Whittling, Spoons
  deck:
    2 Mallet  // one is borrowed

knack Spoons:
  cost: 1
"""
ADA = {"name": "Ada", "value:card": "Gatehouse Lion", "value:major": "Strength", "value:minor": "Dexterity"}


def put(name, text):
    KeptFile(name).write(text.encode())


def text_of(name):
    return KeptFile(name).current.text


def pack(title, body):
    return f"extends guild\n\nruleset {title}:\n  version: 1.0\n\n{body}\n"


def words(reply):
    assert reply.status_code == 200, reply.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", reply.text)).split())


def sent_by(reply):
    """What a browser would send from this page."""
    page, form = reply.text, {}
    found = [
        (name, value)
        for tag in re.findall(r"<input[^>]*>", page)
        if "checkbox" not in tag or " checked" in tag
        for name, value in re.findall(r'name="([^"]*)".*?value="([^"]*)"', tag)
    ]
    for name, options in re.findall(r'(?s)<select name="([^"]*)"(.*?)</select>', page):
        found += [(name, value) for value in re.findall(r'value="([^"]*)"[^>]* selected', options)]
    found += re.findall(r'(?s)<textarea name="([^"]*)"[^>]*>\n(.*?)</textarea>', page)
    for name, value in found:
        form.setdefault(html.unescape(name), []).append(html.unescape(value))
    return form


def opened(site, name, builder=MEMBER):
    reply = site.client.get(builder, params={"open": name})
    assert reply.status_code == 200, reply.text
    return sent_by(reply)


def keep(site, form, builder=MEMBER):
    reply = site.client.post(f"{builder}/keep", data=form)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_a_sheet_that_is_opened_and_kept_is_as_it_was(site):
    put("tamsin", TAMSIN)
    assert keep(site, opened(site, "tamsin"))["kept"] == "tamsin"
    assert text_of("tamsin") == TAMSIN and not KeptFile("tamsin").earlier()


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ({"value:wood": "Ash"}, "Oak", "Ash"),
        ({"count:knacks:Joinery": 1}, "Whittling, Spoons", "Whittling, Joinery, Spoons"),
        ({"count:knacks:Whittling": 0, "count:knacks:Spoons": 0}, "  knacks: Whittling, Spoons\n", ""),
        ({"value:deck": "2 Mallet\n1 Chisel"}, "borrowed\n", "borrowed\n    1 Chisel\n"),
        ({"name": "Wren"}, "Tamsin", "Wren"),
    ],
)
def test_only_what_was_changed_is_written(site, change, old, new):
    put("tamsin", TAMSIN)
    keep(site, opened(site, "tamsin") | change)
    assert text_of("tamsin") == TAMSIN.replace(old, new)


def test_a_field_with_no_blank_counts_and_stays(site):
    rule = 'rule Storied "{name} needs a story":\n    story is not ""'
    put("tales", pack("Tales", f"each member has:\n  story: text\n  lucky: list of number\n  {rule}"))
    sheet = "extends tales\n\nmember Ann:\n  wood: Oak\n  lucky: 3, 7\n  story:\n    Born.\n    Grew.\n"
    put("ann", sheet)
    assert "leaves them as they are: lucky, story" in words(site.client.get(MEMBER, params={"open": "ann"}))
    assert keep(site, opened(site, "ann") | {"value:wood": "Ash"})["go"] == "/rules/guild?with=tales&with=ann"
    assert text_of("ann") == sheet.replace("Oak", "Ash")


@pytest.mark.parametrize(
    "text",
    [
        "extends guild\n\nmember Ann:\n  wood: Elm\n",
        "extends guild\n\nmember Ann:\n  wood: Oak\n  points = 9\n",
        "extends guild\n\nmember Ann:\n  wood: Oak\n\nchange member Ann:\n  wood: Ash\n",
        pack("Carvers", "knack Carving:\n  cost: 2"),
    ],
)
def test_what_a_form_cannot_show_opens_in_the_studio(site, text):
    put("ann", text)
    assert site.client.get(MEMBER, params={"open": "ann"}).headers["location"] == "/studio?open=ann"


def test_opening_what_was_never_kept_says_so(site):
    reply = site.client.get(MEMBER, params={"open": "nobody"})
    assert reply.status_code == 404 and "has been kept" in reply.json()["error"]


def test_a_sheet_that_changed_after_it_was_opened_is_replaced_only_by_consent(site):
    put("tamsin", TAMSIN)
    form = opened(site, "tamsin") | {"value:wood": "Ash"}
    put("tamsin", newer := TAMSIN + "// And Thursdays.\n")
    assert "the sheet that is kept has changed since" in words(site.client.post(MEMBER, data=form))
    asked = site.client.post(f"{MEMBER}/keep", data=form)
    assert asked.status_code == 409 and text_of("tamsin") == newer
    keep(site, form | {"replace": asked.json()["replace"]})
    assert text_of("tamsin") == newer.replace("Oak", "Ash")


@pytest.fixture
def shelf(site):
    put("carvers", pack("Carvers", "knack Carving:\n  cost: 2\n\ntimber Yew:"))
    put("misers", pack("Misers", "change allowance to 1\n\nknack Carving:\n  cost: 1"))
    put("botched", pack("Botched", "knack Gluing:\n  cost: much"))


def test_kept_packs_are_offered_and_change_nothing_until_they_are_used(site, shelf):
    form = {"name": "Ann", "value:wood": "Oak"}
    reply = site.client.post(MEMBER, data=form)
    page = words(reply)
    assert "Carving 2 points from Carvers" in page and "Carving 1 point from Misers" in page
    assert "6 of 6 points left" in page and "Botched has errors" in page and "Gluing" not in page
    keep(site, sent_by(reply))
    assert text_of("ann") == "extends guild\n\nmember Ann:\n  wood: Oak\n"


@pytest.mark.parametrize(("name", "purse"), [("carvers", "4 of 6"), ("misers", "0 of 1")])
def test_a_sheet_extends_the_pack_that_it_takes_from(site, shelf, name, purse):
    reply = site.client.post(
        MEMBER, data={"name": "Ann", "value:wood": "Oak", f"count:knacks:Carving [from {name}]": 1}
    )
    assert f"{purse} points left" in words(reply)
    assert keep(site, sent_by(reply))["go"] == f"/rules/guild?with={name}&with=ann"
    assert text_of("ann") == f"extends {name}\n\nmember Ann:\n  wood: Oak\n  knacks: Carving\n"
    assert opened(site, "ann")[f"count:knacks:Carving [from {name}]"] == ["1"]


def test_a_sheet_is_offered_for_play_with_the_pack_that_it_takes_from(site):
    put("folk", "extends parlour\n\nruleset Folk:\n  version: 1.0\n\nkind guest:\n  age: number\n")
    put("ann", "extends folk\n\nguest Ann:\n  age: 30\n")
    for query in ("", "?with=ann"):
        assert "Ann Guest · Brings Folk" in words(site.client.get(f"/rules/parlour{query}"))
    assert "Ann Guest" in (ticked := words(site.client.get("/rules/parlour?with=folk"))) and "Brings" not in ticked
    assert "Ann Guest" not in words(site.client.get("/rules/arena"))
    assert site.game("parlour", **{"with": "ann"}).view()["turn"] == 0


def test_the_way_back_from_a_builder_keeps_the_ticks(site, shelf):
    assert 'href="/rules/guild?with=carvers"' in site.client.get(f"{MEMBER}?with=carvers").text


def test_packs_that_clash_say_so_and_leave_the_form_whole(site, shelf):
    picks = {"value:wood": "Yew [from carvers]", "count:knacks:Carving [from misers]": "1"}
    reply = site.client.post(MEMBER, data={"name": "Ann", **picks})
    assert "Misers cannot be used with Carvers" in words(reply)
    assert all(sent_by(reply)[key] == [value] for key, value in picks.items())
    assert "cannot be used" in site.client.post(f"{MEMBER}/keep", data=sent_by(reply)).json()["error"]


def test_an_opened_sheet_comes_to_extend_a_pack(site, shelf):
    put("tamsin", TAMSIN)
    keep(site, opened(site, "tamsin") | {"value:wood": "Yew [from carvers]"})
    assert text_of("tamsin") == TAMSIN.replace("Oak", "Yew").replace("guild\n", "guild\nextends carvers\n")


def test_a_typed_name_is_found_in_a_kept_pack(site):
    put("spells", "extends rhodes-to-glory\n\ncard Holy Spark:\n  cost: {W}\n  type: Instant\n")
    reply = site.client.post(GLADIATOR, data={**ADA, "count:skills:Dodge": 11, "add:slots": "holy spark"})
    keep(site, sent_by(reply), GLADIATOR)
    assert text_of("ada").startswith("extends spells\n") and "slots: Holy Spark" in text_of("ada")


def test_points_that_the_rules_count_for_themselves_are_shown_and_said_once(site):
    assert "7 of 11 skill points left" in words(site.client.post(GLADIATOR, data={**ADA, "count:skills:Dodge": 4}))
    spent = words(site.client.post(GLADIATOR, data={**ADA, "count:skills:Dodge": 11}))
    assert spent.count("Not enough skill points left") == 1 and "must spend exactly" not in spent
    assert "Climb cannot take points while Constitution is 0" in spent


def test_a_field_with_an_allowance_is_in_sight_and_is_missed(site):
    form = {**ADA, "count:skills:Dodge": 11}
    page = words(site.client.post(GLADIATOR, data=form))
    assert page.index("Slots") < page.index("Everything else") < page.index("game master waives")
    assert "1 of 1 starting spells left" in page and "Unfinished" in page and "Legal" not in page
    assert "Legal" in words(site.client.post(GLADIATOR, data={**form, "add:slots": "Mend the Ranks"}))


def test_tab_goes_from_one_count_to_the_next(device):
    page = device(GLADIATOR)
    page.get_by_role("spinbutton", name="Acrobatics").focus()
    page.keyboard.press("Tab")
    expect(page.get_by_role("spinbutton", name="Appraise")).to_be_focused()


def test_a_character_is_changed_the_next_day_from_another_browser(site, device):
    race = "race Otter:\n  options: Spark +1\n  ability: Trickery\n"
    put("sea-kin", f"extends planeswalker\n\nruleset Sea Kin:\n  version: 1.0\n\n{race}")
    page = device(WALKER)
    page.get_by_label("Name", exact=True).fill("Ronan")
    page.get_by_label("Race", exact=True).select_option("Otter")
    expect(page.locator(".standing")).to_have_text("Legal")
    button(page, "Keep and play").click()
    expect(page.get_by_role("checkbox", name="Sea Kin")).to_be_checked()
    before = text_of("ronan")
    page.close()

    site.stop()
    os.utime(KeptFile("ronan").current.path, (time.time() - 24 * 60 * 60,) * 2)
    site.start()

    page = device("/studio")
    page.get_by_role("link", name="Open Ronan", exact=True).click()
    expect(page.get_by_label("Race", exact=True).locator(":checked")).to_have_text("Otter")
    button(page, "Life-Essence: one more").click()
    button(page, "Keep and play").click()
    expect(page.get_by_role("checkbox", name="Ronan")).to_be_checked()
    assert text_of("ronan") == before + "  attributes: Life-Essence\n"
    assert list(site.lobby.workspace.own()) == ["ronan", "sea-kin"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "wood", "spoons"), [("Drop my draft", "Oak", "2"), ("Go on with my draft", "Ash", "1")]
)
def test_a_stale_draft_does_not_hide_a_newer_file(device, answer, wood, spoons):
    put("tamsin", TAMSIN)
    page = device(f"{MEMBER}?open=tamsin")
    page.get_by_label("Wood", exact=True).select_option("Ash")
    page.reload()
    expect(page.get_by_label("Wood", exact=True)).to_have_value("Ash")
    put("tamsin", TAMSIN.replace(", Spoons", ", Spoons 2"))
    page.reload()
    button(page, answer).click()
    expect(page.get_by_label("Wood", exact=True)).to_have_value(wood)
    expect(page.get_by_role("spinbutton", name="Spoons")).to_have_value(spoons)


def test_a_first_release_draft_opens_and_points_to_its_file(device):
    put("tamsin", TAMSIN)
    page = device(MEMBER)
    draft = urlencode({"kept": "tamsin", "name": "Tamsin", "value:wood": "Ash", "count:knacks:Whittling": 1})
    page.evaluate("([key, draft]) => localStorage.setItem(key, draft)", [f"draft {MEMBER}", draft])
    page.reload()
    expect(page.locator(".purse")).to_contain_text("4 of 6 points left")
    page.get_by_role("link", name="Open what is kept").click()
    expect(page.get_by_label("Wood", exact=True)).to_have_value("Oak")
