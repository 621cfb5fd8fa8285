"""A ruleset reads nothing outside its own folder, and never opens a connection."""

import zipfile

import pytest

from input.child import run_child
from rulewright.packs.sources import find_sources
from rulewright.support.errors import RulewrightError
from support import run, run_json, write

SECRETS = {"rules": "let secret = 1\n", "csv": "d1,secret\n1,1\n", "txt": "1 Secret\n", "png": "secret"}
USES = {
    "rules": "extends {}\n",
    "csv": "table Loot:\n  rows: {}\n",
    "txt": "kind card\nkind pile:\n  cards: deck of card\npile Mine:\n  cards: {}\n",
}
WAYS_OUT = [
    "../secret",
    "..\\secret",
    "inner/../../secret",
    "{outside}/secret",
    "C:secret",
    "C:\\secret",
    "\\\\host.invalid\\share\\secret",
    "link",
    "linked/secret",
]


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "pack"
    (folder / "inner").mkdir(parents=True)
    for ending, text in SECRETS.items():
        (folder / f"link.{ending}").symlink_to(write(tmp_path / f"secret.{ending}", text))
    (folder / "linked").symlink_to(tmp_path)
    return folder


@pytest.mark.parametrize("way", WAYS_OUT)
@pytest.mark.parametrize("ending", USES)
def test_a_base_a_table_or_a_decklist_outside_is_refused(pack, way, ending):
    text = USES[ending].format(f"{way.format(outside=pack.parent)}.{ending}")
    (problem,) = run_json("check", write(pack / "t.rules", text))["problems"]
    assert problem["code"] == "missing-file"
    assert "is outside the folder" in problem["message"]


@pytest.mark.parametrize("way", WAYS_OUT)
def test_a_picture_outside_is_refused(pack, way):
    rules = find_sources(write(pack / "t.rules", "")).main
    with pytest.raises(RulewrightError, match="is outside the folder"):
        rules.asset(f"{way.format(outside=pack.parent)}.png")


def test_a_chapter_that_is_a_link_to_outside_is_refused(pack):
    assert "link.rules is outside the folder" in run("check", pack).stderr


def test_a_link_that_stays_inside_is_followed(pack):
    (pack / "near.csv").symlink_to(write(pack / "inner/real.csv", "d1,coins\n1,7\n"))
    assert run_json("eval", write(pack / "t.rules", USES["csv"].format("near.csv")), "Loot[1].coins") == 7


@pytest.mark.parametrize("name", [".keys/secret.csv", "loop.csv", "NUL", "x" * 5000, "inner"])
def test_a_hidden_file_or_one_that_cannot_be_is_missing(pack, name):
    (pack / ".keys").mkdir()
    write(pack / ".keys/secret.csv", SECRETS["csv"])
    (pack / "loop.csv").symlink_to("loop.csv")
    (problem,) = run_json("check", write(pack / "t.rules", USES["csv"].format(name)))["problems"]
    assert problem["code"] == "missing-file"


@pytest.mark.parametrize("member", ["../out.rules", "/out.rules", "C:/out.rules", "a/../../out.rules", "..\\out.rules"])
def test_a_zip_with_a_member_that_leads_out_is_refused(tmp_path, member):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.rules", "")
        archive.writestr(member, "")
    assert "leads outside it" in run("check", tmp_path / "t.zip").stderr


def test_a_zip_cannot_read_what_lies_beside_it(tmp_path):
    write(tmp_path / "secret.csv", SECRETS["csv"])
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.rules", "table One:\n  rows: secret.csv\ntable Two:\n  rows: ../secret.csv\n")
    assert [each["code"] for each in run_json("check", tmp_path / "t.zip")["problems"]] == ["missing-file"] * 2


def test_xml_cannot_bring_in_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path))
    opening = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{write(tmp_path / "kept.txt", "Hidden").as_uri()}">]>'
    deck = f'{opening}<cockatrice_deck><deckname>&e;</deckname><card number="1" name="A"/></cockatrice_deck>'
    data = f"{opening}<cockatrice_carddatabase><cards><card><name>&e;</name></card></cards></cockatrice_carddatabase>"
    for command, text in ((["deck"], deck), (["cards", "import"], data)):
        result = run(*command, write(tmp_path / "t.xml", text))
        assert (result.exit_code, "entit" in result.output, "Hidden" in result.output) == (1, True, False)


# Ends the child before any connection or look-up can be made.
NO_SOCKETS = "import os, sys; sys.addaudithook(lambda event, _: event.startswith('socket.') and os._exit(99))"


@pytest.mark.parametrize(
    ("text", "command", "said"),
    [
        (USES["rules"], ["check"], "no ruleset is called"),
        (USES["csv"] + USES["txt"], ["check"], "there is no file called"),
        ("> ![A map]({})\n", ["book", "-o", "book.html"], "is not fetched"),
    ],
)
def test_an_address_is_never_fetched(tmp_path, text, command, said):
    write(tmp_path / "t.rules", text.replace("{}", "https://host.invalid/a.csv"))
    done = run_child(tmp_path, *command, "t.rules", first=NO_SOCKETS)
    assert done.returncode != 99
    assert said in done.stdout + done.stderr
