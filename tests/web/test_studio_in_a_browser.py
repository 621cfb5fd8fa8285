"""Homebrew is made, tried and shared. Only the tests of the text view type any of the language."""

import base64
import re
from pathlib import Path

import pypdf
import pytest
from playwright.sync_api import expect

from rulewright.web.studio import pages
from web.hands import answer, button, tap
from web.pictures import PICTURE

pytestmark = pytest.mark.slow
MINUTES = 300_000
MARKUP = "<img src=x onerror=alert(1)>"
DECK = "Deck\n20 Ditch Shambler (ABC) 12\n20x Carrion Rook\n20 Fenwater Ghoul\n\nCommander\n1 Mother Ossuary\n"


def begun(device, starter):
    page = device("/start")
    page.get_by_role("link", name="Make your own").click()
    page.get_by_label("For").select_option("planeswalker")
    page.get_by_role("link", name=re.compile(f"^{starter}")).click()
    return page


def section(page, name):
    return page.get_by_role("group", name=name, exact=True)


def rename(page, old, name):
    box = section(page, old).get_by_label("Name", exact=True)
    box.fill(name)
    box.press("Enter")
    expect(fresh := section(page, f"{old.partition(':')[0]}: {name}")).to_be_visible()
    return fresh


def downloaded(page, *presses):
    for menu in presses[:-1]:
        page.get_by_text(menu, exact=True).click()
    with page.expect_download() as download:
        button(page, presses[-1]).click()
    return download.value


def printed(page, what):
    pdf = pypdf.PdfReader(downloaded(page, "Print", what).path())
    text = " ".join(each.extract_text() for each in pdf.pages).replace("\N{WORD JOINER}", "")
    return " ".join(text.split()), round(pdf.pages[0].mediabox.width)


def drop(page, selector, name, content):
    files = page.evaluate_handle(
        """([name, content]) => {
            const data = new DataTransfer();
            data.items.add(new File([Uint8Array.from(atob(content), each => each.charCodeAt(0))], name));
            return data;
        }""",
        [name, base64.b64encode(content).decode()],
    )
    page.dispatch_event(selector, "drop", {"dataTransfer": files})


def build_a_character(page, name, race):
    page.get_by_role("link", name="Build a character").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Race", exact=True).select_option(race)
    button(page, "Keep and play").click()
    expect(page.get_by_role("checkbox", name=name)).to_be_checked()


def make_a_race(device):
    page = begun(device, "A race")
    race = rename(page, "Race: Selkie", "Titan")
    race.get_by_label("Description").fill(f"Tall as masts. {MARKUP}")
    race.get_by_label("Options 1").select_option("Red Magic")
    for number in (3, 2):
        race.get_by_label(f"Options {number}").select_option(label="Take this out")
        expect(race.get_by_label(f"Options {number}")).to_have_count(0)
    ability = rename(page, "Ability: Thick Pelt", "Huge")
    ability.get_by_label("Text").fill("Creatures you control get +3/+3 and have tram")
    page.get_by_role("option", name="trample.", exact=True).click()
    expect(ability).to_contain_text("Reads as: Creatures you control get +3/+3 and have trample.")
    return page


def test_a_race_is_made_tried_judged_printed_and_played(site, device):
    page = make_a_race(device)
    preview = page.frame_locator("#preview").locator("main")
    expect(preview).to_contain_text(re.compile(rf"Red\sMagic\s\+2.*{re.escape(MARKUP)}.*Huge", re.DOTALL))
    button(page, "Try it").click()
    expect(page.locator("#panel")).to_contain_text(re.compile(r"5/5.*trample"))
    button(page, "Is it fair?").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert site.game("parlour").do("answer", answer="Clap @1") and not site.lobby.judging.is_over
    expect(page.locator("#panel")).to_contain_text("Titan is strong", timeout=MINUTES)
    text, width = printed(page, "The book, Letter")
    assert "Creatures you control get +3/+3 and have trample." in text and width == 612
    assert printed(page, "Cards, A4")[1] == 595
    button(page, "Keep").click()
    page.wait_for_url("**/studio?open=titan")
    page.goto(f"{site.address}/rules/planeswalker")
    build_a_character(page, "Ronan", "Titan")
    page.goto(f"{site.address}/studio?open=titan")
    button(page, "Play").click()
    expect(page.get_by_role("checkbox", name="Ronan")).to_be_checked()
    button(page, "Start the game").click()
    expect(page.locator("#question")).to_contain_text("Ronan, level 1 Titan")


def test_an_adventure_with_a_pasted_deck_is_made_rated_printed_and_begun(device):
    page = begun(device, "An adventure")
    chart = page.get_by_role("region", name="Map")
    button(chart, "The Wet Stair").click()
    button(chart, "Add the next encounter").click()
    reef = rename(page, "Encounter: New Encounter", "The Reef")
    reef.get_by_label("Description").fill("Lights, where no lights should be.")
    button(chart, "Join: lost").click()
    button(chart, "The End").click()
    expect(reef.get_by_label("Lost", exact=True)).to_have_value("The End")
    button(reef, "Against: new archenemy").click()
    rename(page, "Archenemy: New Archenemy", "The Wreckers").get_by_label("Cards", exact=True).fill(DECK)
    button(chart, "The Wet Stair").click()
    button(page, "Remove Encounter: The Wet Stair").click()
    expect(chart.locator(".scene")).to_have_text(["The Reef", "The King's Hall", "The End"])
    button(page, "Is it fair?").click()
    expect(page.locator("#panel")).to_contain_text(re.compile("The Salt Crypt is .* for a party of 4"), timeout=MINUTES)
    text, _ = printed(page, "The book, A4")
    assert all(words in text for words in ("How often the party wins", "Lights, where no", "Ditch Shambler"))
    button(page, "Play").click()
    button(page, "Start the game").click()
    for _ in range(4):
        if "The party faces The Wreckers" not in page.locator(".account").inner_text():
            answer(page, page.locator("#question .option").first.click)
    expect(page.locator(".account")).to_contain_text("Lights, where no lights should be.")
    expect(page.locator(".account")).to_contain_text("The party faces The Wreckers")


def test_a_pack_goes_to_a_second_installation_and_plays_there(device, browser, serve, tmp_path, monkeypatch):
    page = make_a_race(device)
    drop(page, ".section textarea", "titan.png", PICTURE)
    expect(page.frame_locator("#preview").locator("main img")).to_be_visible()
    shared = downloaded(page, "Share")
    page.close()
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "friend"))
    friend = serve()
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{friend.address}/start")
        drop(page, "main", shared.suggested_filename, shared.path().read_bytes())
        build_a_character(page, "Wren", "Titan")
        button(page, "Start the game").click()
        expect(page.locator("#question")).to_contain_text("Wren, level 1 Titan")
        page.goto(f"{friend.address}/studio?open=titan")
        expect(page.frame_locator("#preview").locator("main img")).to_be_visible()
    assert sorted(path.name for path in (tmp_path / "friend/rules").glob("*.rules")) == ["titan.rules", "wren.rules"]


def test_a_whole_variant_is_changed_in_its_form_and_played(device):
    page = begun(device, "A whole variant")
    page.get_by_label("Goal", exact=True).last.fill("12")
    page.get_by_label("Row 3, column 2").fill("A crown")
    expect(page.frame_locator("#preview").locator("main")).to_contain_text(re.compile("reach 12 points.*A crown", re.S))
    button(page, "Undo").click()
    expect(page.get_by_label("Row 3, column 2")).to_have_value("A relic")
    page.reload()
    expect(page.get_by_label("Goal", exact=True).last).to_have_value("12")
    button(page, "Play").click()
    button(page, "Start the game").click()
    tap(page, "Rest")
    expect(page.locator(".account")).to_contain_text("Player 1: Rest")


def test_the_library_renames_deletes_and_undoes(site, device):
    site.client.post("/studio/keep", data={"text": "extends guild\n\nknack Carving:\n  cost: 2\n"})
    page = device("/studio")
    page.get_by_label("More for Carving").click()
    button(page, "Rename").click()
    page.get_by_label("New name").fill("Woodwork")
    page.keyboard.press("Enter")
    page.get_by_label("More for Woodwork").click()
    button(page, "Delete").click()
    button(page, "Undo").click()
    page.get_by_role("link", name="Open Woodwork").click()
    expect(section(page, "Knack: Carving").get_by_label("Cost")).to_have_value("2")


COMMENTED = "extends guild\n\n// mine\nknack Carving:  // 🪵 for now\n    cost:   2  // cheap\n    needs: Whitling\n"


def test_a_file_that_is_chosen_before_the_script_has_come_is_taken(site, device):
    page, held = device("/manual/"), []
    page.route("**/library.js", lambda route: held.append(route))
    with page.expect_request("**/library.js"):
        page.goto(f"{site.address}/start", wait_until="commit")
    page.get_by_label("Choose a file").set_input_files(Path(__file__).with_name("parlour.rules"))
    held[0].continue_()
    page.wait_for_url("**/rules/parlour-2?received=yes")
    assert len(site.lobby.workspace.own()) == 1


def test_a_file_that_was_refused_can_be_mended_and_chosen_again(site, device, tmp_path):
    page, file = device("/start"), tmp_path / "folk.rules"
    file.touch()
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.locator("#toast")).to_contain_text("folk.rules holds no rules")
    # A browser says nothing when the file that is chosen is the one that the control holds.
    expect(page.get_by_label("Choose a file")).to_have_value("")
    file.write_text("extends magic\n", encoding="utf-8")
    page.get_by_label("Choose a file").set_input_files(file)
    page.wait_for_url("**/rules/folk?received=yes")


def test_leaving_asks_first_only_while_a_name_is_half_typed(device):
    page, asked = begun(device, "A race"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    (box := section(page, "Race: Selkie").get_by_label("Name", exact=True)).click()
    box.fill("Owlkin")
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    box.press("Enter")
    expect(section(page, "Race: Owlkin")).to_be_visible()
    page.reload()
    expect(section(page, "Race: Owlkin")).to_be_visible()
    assert asked == ["beforeunload"]


def test_the_plain_box_and_the_form_are_two_views_of_one_text(plain_text_box, device):
    page = device("/studio?extends=guild")
    page.get_by_role("radio", name="Text").check()
    (box := page.get_by_label("Your rules", exact=True)).fill(COMMENTED)
    button(page, "Change to Whittling").click()
    expect(box).to_have_value(mended := COMMENTED.replace("Whitling", "Whittling"))
    page.get_by_role("radio", name="Form").check()
    section(page, "Knack: Carving").get_by_label("Cost").fill("3")
    page.get_by_role("radio", name="Text").check()
    expect(box).to_have_value(mended.replace("  2", "3"))


def test_the_editor_colours_marks_mends_completes_and_explains(device):
    if not pages.EDITOR.exists():
        pytest.skip("CodeMirror has not been built in: run make editor, which needs Node")
    page = device("/studio?extends=guild")
    page.get_by_role("radio", name="Text").check()
    page.get_by_role("textbox", name="Your rules").fill(COMMENTED)
    expect(page.locator(".as-comment")).to_have_text(["// mine", "// 🪵 for now", "// cheap"])
    expect(page.locator(".cm-lineNumbers")).to_contain_text("7")
    page.locator(".cm-lintRange-error", has_text="Whitling").hover()
    page.locator(".cm-tooltip").get_by_text("Change to Whittling").click()
    expect(page.locator("#problems")).to_contain_text("No problems")
    page.locator(".cm-line", has_text="Whittling").hover(position={"x": 130, "y": 8})
    expect(page.locator(".hover")).to_contain_text("Make small things out of wood.")
    page.locator(".cm-line").last.click()
    page.keyboard.type("knack Sawing:\nco")
    page.get_by_role("option", name=re.compile("^cost:")).click()
    page.keyboard.type("1")
    page.get_by_role("radio", name="Form").check()
    expect(section(page, "Knack: Sawing").get_by_label("Cost")).to_have_value("1")
