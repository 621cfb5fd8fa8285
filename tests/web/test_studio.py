"""The studio, as its pages ask of the server."""

import gc
import html
import io
import json
import re
import weakref
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest

from rulewright.authoring.starters import copy_of, models_of, starters_of
from rulewright.compiler.loading import Chosen
from rulewright.editor.colouring import colours_of
from rulewright.web.messages import for_a_page
from rulewright.web.studio.desk import Desk
from rulewright.web.studio.findings import findings_of
from rulewright.web.studio.pages import preview_of
from rulewright.web.workspace import Workspace
from support import ROOT, each_bundled, run_json
from web.pictures import FONT, PICTURE

CARVERS = "extends guild\n\nruleset Carvers:\n  version: 1.0\n\nknack Carving:\n  cost: 2\n"
TAMSIN = "extends carvers\n\nmember Tamsin:\n  wood: Oak\n  knacks: Carving\n"
RACE = "extends planeswalker\n\nrace Otter:\n  options: {}\n  ability: Dive\n\nability Dive:\n  text: {}\n"


def check(site, text, *edits, view="form"):
    reply = site.client.post("/studio", data={"text": text, "view": view, "edits": json.dumps(edits)})
    assert reply.status_code == 200, reply.text
    return reply.json()


def mended(site, text):
    mend = json.loads(html.unescape(re.search(r"data-mend='([^']*)'", check(site, text)["html"])[1]))
    place = [str(mend[each]) for each in ("line", "start", "end")]
    return check(site, text, {"action": "mend", "value": mend["text"], "rows": [place]})["text"]


def upload(site, address, name, content, **fields):
    headers = {"content-type": "application/octet-stream"}
    return site.client.post(address, params={"name": name, **fields}, content=content, headers=headers).json()


def keep(site, *texts):
    return [site.client.post("/studio/keep", data={"text": text}).json()["kept"] for text in texts]


def library(site, action, **fields):
    return site.client.post(f"/library/{action}", data=fields).json()


def files(site):
    return {name: path.read_text("utf-8") for name, path in site.lobby.workspace.own().items()}


@pytest.mark.parametrize("name", each_bundled("planeswalker"))
def test_every_starter_and_every_copy_checks(name):
    desk, program = Desk(Workspace()), Chosen(name, (), {}).load()
    *packs, variant = starters_of(program)
    assert desk.checked(variant.text).problems == []
    for starter in packs:
        findings = findings_of(desk.checked(f"extends {name}\n\n{starter.text}"))
        assert [each.message for each in findings if each.severity != "fine"] == [], starter.title
    copies = [copy_of(program.rules, entry) for entries in models_of(program).values() for entry in entries]
    assert desk.checked("\n".join([f"extends {name}\n", *copies])).rules.errors == []


def test_a_copy_has_its_own_parts():
    program = Chosen("planeswalker", (), {}).load()
    (adventure,) = models_of(program)[program.rules.kinds["adventure"]]
    text = copy_of(program.rules, adventure)
    assert len(re.findall(r"^encounter My ", text, re.M)) == 4 and "  start: My " in text and "bundled" not in text


@pytest.mark.parametrize(
    ("text", "is_borne"),
    [
        (RACE.format("Spark +1", "Creatures you control have haste."), True),
        (RACE.format("Sprak +1, Blue Magic +2", "Sing."), True),
        ((ROOT / "tests/adventures/cistern.rules").read_text("utf-8").partition("backstage")[0], True),
        ("extends planeswalker\n\nrace Elf:\n  ability: Trickery\n", False),
        ("extends planeswalker\n\nchange starting_points to 56\n", False),
    ],
    ids=range(5),
)
def test_a_check_on_prepared_bases_is_the_whole_check(text, is_borne):
    desk = Desk(Workspace())
    whole = desk.checked(text)
    desk.prepare()
    quick = desk.checked(text + "\n")
    assert (desk._spare is None) == is_borne
    assert (findings_of(quick), preview_of(quick, "book")) == (findings_of(whole), preview_of(whole, "book"))


def test_a_ruleset_that_the_studio_has_never_seen_gets_forms(site):
    assert "/studio?new=knack&amp;copy=Joinery" in site.client.get("/studio?for=guild").text
    form = check(site, CARVERS)["form"]
    assert 'aria-label="Cost" value="2"' in form and 'data-searched="knack"' in form


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("  cost: 2\n  needs: Whitling\n", "  cost: 2\n  needs: Whittling\n"),
        ("  cots: 2\n", "  cost: 2\n"),
        ("  cost: 2\nknack Sawing\n  cost: 1\n", "  cost: 2\nknack Sawing:\n  cost: 1\n"),
    ],
)
def test_a_problem_is_mended_with_one_click(site, wrong, right):
    assert mended(site, CARVERS.replace("  cost: 2\n", wrong)) == CARVERS.replace("  cost: 2\n", right)


def test_a_rule_is_waived_and_wording_is_put_properly_with_one_click(site):
    waived = mended(site, RACE.format("Spark +1, Blue Magic +2", "Creatures you control have haste."))
    assert "race Otter:\n  waives: Racial Offer\n" in waived and "No problems" in check(site, waived)["html"]
    casual = RACE.format("Spark +1", "at the start of your turn draw 2")
    assert re.search(r"text: At the beginning of your \w+, (you )?draw two cards\.", mended(site, casual))


def test_wording_is_completed_only_in_ways_that_are_read(site):
    text = RACE.format("Spark +1", "Flying")
    fields = {"text": text, "block": 2, "label": "text", "typed": "Creatures you control have "}
    reply = site.client.post("/studio/suggest", data=fields).json()
    assert reply["half"] == "" and len(reply["offers"]) > 2
    for offer in reply["offers"]:
        assert "plays 1 of 1" in check(site, RACE.format("Spark +1", f"Creatures you control have {offer}"))["html"]


def test_the_text_is_coloured_and_explained_as_in_an_editor(site):
    line = 'knack Carving:  // "new"'
    assert [(line[start:end], scope) for start, end, scope in colours_of(line)] == [
        ("knack", "storage"),
        ("Carving", "entity"),
        ('// "new"', "comment"),
    ]
    at = {"text": CARVERS + "  needs: Whittling\n", "line": 8, "column": 11}
    assert "Make small things out of wood." in site.client.post("/studio/explain", data=at).json()["html"]
    assert [each["label"] for each in site.client.post("/studio/complete", data=at).json()["offers"]] == ["Whittling"]


@pytest.mark.parametrize("text", ["", "\x00:\n\t\t(", "table T:\n", "knack", "change knack X:\n  a/b: 1", "> {\n#"])
def test_any_text_has_a_form(site, text):
    assert "Add to this pack" in check(site, f"extends guild\n{text}")["form"]


def test_a_sheet_with_names_is_a_table_unless_it_counts_them(site):
    sheets = (b"Name,Price\nLamp,3\n", b"Name,Quantity\nLamp,3\n")
    assert [upload(site, "/studio/attach", "a.csv", each)["edit"]["action"] for each in sheets] == ["table", "deck"]


def test_dropped_fonts_become_the_books(site):
    edits = [upload(site, "/studio/attach", name, FONT)["edit"] for name in ("Kana.ttf", "Kana Bold.TTF", "Kana.ttf")]
    reply = check(site, "extends guild\n\n> の\n", *edits)
    assert re.search(r"\n  font: files/\w+/kana.ttf, files/\w+/kana-bold.ttf\n", reply["text"])
    assert "@font-face" in reply["page"]
    assert "cut.ttf cannot be used: it is damaged" in upload(site, "/studio/attach", "cut.ttf", FONT[:99])["error"]


def test_a_spreadsheet_and_a_picture_go_with_a_shared_pack(site, serve, tmp_path, monkeypatch):
    sheet = upload(site, "/studio/attach", "Wood Finds.csv", "d2;result\r\n1;Ébène\r\n2;Yew\r\n".encode("cp1252"))
    picture = upload(site, "/studio/attach", "../lamp.PNG", PICTURE, block=2)
    reply = check(site, CARVERS, sheet["edit"], picture["edit"])
    assert "Ébène" in reply["page"] and "data:image/png" in reply["page"] and "table Wood Finds:" in reply["text"]
    keep(site, reply["text"])
    shared = site.client.post("/studio/share.zip", data={"text": TAMSIN}).content
    names = {Path(name).name for name in zipfile.ZipFile(io.BytesIO(shared)).namelist()}
    assert names == {"wood-finds.csv", "lamp.png", "guild.rules", "carvers.rules", "tamsin.rules"}

    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "friend"))
    friend = serve()
    keep(friend, theirs := CARVERS.replace("Carving", "Turning"))
    assert upload(friend, "/library/receive", "tamsin (1).zip", shared) == {"go": "/rules/tamsin?received=yes"}
    assert "Nothing of yours was replaced" in friend.client.get("/rules/tamsin?received=yes").text
    before = files(friend)
    assert before["carvers"] == theirs and before["tamsin"].startswith("extends carvers-2\n")
    page = check(friend, before["carvers-2"])["page"]
    assert "Ébène" in page and "data:image/png" in page
    upload(friend, "/library/receive", "tamsin.zip", shared)
    assert files(friend) == before


def test_a_zip_that_was_made_by_hand_is_received(site):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("Carvers/1.rules", CARVERS)
        archive.writestr("Carvers/2.rules", "table Finds:\n  rows: Lists/finds.csv\n")
        archive.writestr("Carvers/lists/Finds.csv", "d2,result\n1,Elm\n2,Yew\n")
    upload(site, "/library/receive", "Carvers.zip", content.getvalue())
    assert "Yew" in check(site, files(site)["carvers"])["page"]


@pytest.mark.parametrize(
    ("address", "name", "content", "words"),
    [
        ("/library/receive", "pack.zip", b"PK\x03\x04 torn", "pack.zip cannot be opened as a zip"),
        ("/library/receive", "lamp.png", PICTURE, "lamp.png is not plain text"),
        ("/studio/attach", "lamp.webp", b"RIFF", "Save it as a PNG or a JPEG"),
        ("/studio/attach", "deck.txt", b"", "deck.txt is empty"),
    ],
    ids=range(4),
)
def test_a_wrong_file_is_refused_by_name(site, address, name, content, words):
    assert words in upload(site, address, name, content)["error"] and files(site) == {}


def test_a_custom_set_is_dropped_and_its_cards_are_known(site):
    content = (ROOT / "tests/input/index-format-1/custom/set.xml").read_bytes()
    name = re.search(rb"<card>.*?<name>(.*?)</name>", content, re.DOTALL)[1].decode()
    assert "Imported" in upload(site, "/studio/attach", "set.xml", content)["said"]
    assert site.client.get("/rules/parlour/names", params={"kind": "card", "typed": name}).json() == [
        f"{name} // Hall Horror"
    ]


def test_a_pack_is_renamed_with_its_history_and_what_needs_it(site):
    keep(site, CARVERS, TAMSIN)
    assert "Needed by Tamsin" in site.client.get("/studio").text
    library(site, "rename", pack="carvers", to="Wood: Folk")
    assert files(site) == {
        "tamsin": TAMSIN.replace("carvers", "wood-folk"),
        "wood-folk": CARVERS.replace("Carvers", '"Wood: Folk"'),
    }
    assert "ruleset Carvers" in site.client.get("/earlier/wood-folk").text
    library(site, "copy", pack="tamsin")
    assert "member Tamsin Copy:" in files(site)["tamsin-copy"]


def test_what_is_deleted_comes_back_and_replaces_nothing(site):
    keep(site, CARVERS, TAMSIN)
    assert "Tamsin will not open" in library(site, "delete", pack="carvers")["confirm"] and len(files(site)) == 2
    going = library(site, "delete", pack="carvers", anyway="yes")["go"]
    assert list(files(site)) == ["tamsin"] and "carvers has been deleted" in site.client.get(going).text
    keep(site, other := CARVERS.replace("Carving", "Turning"))
    library(site, "restore", number=going[-1])
    assert files(site) == {"tamsin": TAMSIN, "carvers": other, "carvers-2": CARVERS}
    assert "brought back already" in library(site, "restore", number=going[-1])["error"]


def test_a_campaign_names_its_players_and_is_copied_renamed_deleted_and_restored(site):
    game = site.game("parlour")
    for answer in ("Sign @1", "Ada", "Clap @1"):
        game.do("answer", answer=answer)
    library(site, "rename", save=game.save.stem, to="Friday")
    library(site, "copy", save="friday")
    assert site.client.get("/studio").text.count("Ada · ") == 2
    library(site, "restore", number=library(site, "delete", save="friday")["go"][-1])
    saves = site.lobby.saves.paths()
    assert sorted(saves) == ["friday", "friday-copy"]
    assert [run_json("play", path, "--auto", "--steps", 0)["state"]["claps"] for path in saves.values()] == [1, 1]


def test_a_page_quotes_no_command_or_folder(site, tmp_path):
    assert for_a_page("It is lost. Try fewer --workers. Or wait.") == "It is lost. Or wait."
    keep(site, CARVERS.replace("2", "much"))
    message = site.client.get("/rules/carvers").json()["error"]
    assert message.startswith("carvers.rules:7") and str(tmp_path) not in message


def test_a_card_that_nobody_has_heard_of_is_left_out_with_one_click(site):
    deck = "extends planeswalker\n\narchenemy Rooks:\n  cards:\n    30 Carrion Rook\n    {}4 Zzyzx Blorp\n"
    cards = b"<cards><card><name>Moss Ox</name><prop><type>Creature</type></prop></card></cards>"
    made = b"<cockatrice_carddatabase version='4'>%s</cockatrice_carddatabase>" % cards
    assert "1 card" in upload(site, "/studio/attach", "moss.xml", made)["said"]
    assert mended(site, deck.format("")) == deck.format("// ")


def test_a_form_builds_on_another_kept_pack(site):
    keep(site, CARVERS, TAMSIN)
    draft = "extends guild\n\nknack Inlay:\n  cost: 3\n  needs: Carving\n"
    offered = re.search(r'data-choose="extend">(.*?)</select>', check(site, draft)["form"])[1]
    assert re.findall(r'value="(\w+)"', offered) == ["carvers"]
    built = check(site, draft, {"action": "extend", "value": "carvers"})
    assert built["page"] and 'data-choose="extend"' not in built["form"]


def test_a_pack_without_a_title_is_called_as_its_entry_is(site):
    (name,) = keep(site, "extends guild\n\nknack Witch's Knot:\n  cost: 2\n")
    assert site.lobby.workspace.program(name).rules.main.title == "Witch's Knot"


def test_the_rules_of_earlier_edits_are_let_go():
    desk, earlier = Desk(Workspace()), []
    for size in (1, 2):
        project = desk.checked(RACE.format("Spark +1", f"Creatures you control get +0/+{size}."))
        assert all(preview_of(project, edition)[0] for edition in ("book", "cards"))
        earlier.append(weakref.ref(project.rules))
    gc.collect()
    assert [each() for each in earlier] == [None, project.rules]


def test_a_pdf_comes_with_what_could_not_be_printed(site):
    reply = site.client.post(
        "/studio/book.pdf", data={"text": "ruleset A:\n  font: lost.ttf\n\n> \U000f0000\U000f0001\n"}
    )
    warned = unquote(reply.headers["warned"])
    assert "lost.ttf" in warned and "cannot show \U000f0000 \U000f0001." in warned


def test_a_new_magic_card_starts_as_a_creature(site):
    assert "type: Creature" in starters_of(site.lobby.workspace.program("magic"))[0].text


def test_an_error_shows_the_braces_to_type(site):
    assert "write it like this: {2}{G}{G}" in str(check(site, "extends magic\n\ncard Imp:\n  cost: 1R\n")["form"])
