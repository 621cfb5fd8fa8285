"""The builder, the first release's workshop addresses, the book and the card data."""

import html
import io
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pypdf
import pytest

from support import run, run_json

BUILDER = "/rules/guild/build/member"
TAMSIN = {"name": "Tamsin", "value:wood": "Oak", "count:knacks:Whittling": 1, "count:knacks:Joinery": 1}


def words(reply):
    assert reply.status_code == 200, reply.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", reply.text)).split())


def pdf_text(reply):
    return " ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(reply.content)).pages)


def test_the_builder_says_what_cannot_be_bought_and_why(site):
    fresh = words(site.client.post(BUILDER, data={"name": "Tamsin", "value:wood": "Oak"}))
    assert "6 of 6 points left" in fresh and "Not yet: Joinery needs Whittling." in fresh
    spent = words(site.client.post(BUILDER, data=TAMSIN))
    assert "1 of 6 points left" in spent and "Legal" in spent
    assert spent.count("No more: Not enough points left.") == 2


def test_a_pasted_decklist_is_judged_by_line(site):
    page = words(site.client.post(BUILDER, data={**TAMSIN, "value:deck": "2 Mallet\n3 Chisel"}))
    assert "Problem, line 2: There are too many of Chisel." in page and "It has 5 cards" in page


def test_an_illegal_sheet_is_not_kept(site):
    reply = site.client.post(f"{BUILDER}/keep", data={**TAMSIN, "count:knacks:Whittling": 2})
    assert "spends 7 points" in reply.json()["error"] and site.lobby.workspace.own() == {}


def test_the_result_is_a_rules_file_and_a_sheet(site, tmp_path, request):
    form = {**TAMSIN, "add:knacks:Favourite": "Ash", "value:deck": "2 Mallet"}
    (tmp_path / "guild.rules").write_text((request.path.parent / "guild.rules").read_text())
    written = tmp_path / "tamsin.rules"
    written.write_bytes(site.client.post(f"{BUILDER}/sheet.rules", data=form).content)
    assert run_json("check", written)["problems"] == []
    assert run_json("eval", written, "Tamsin.points_left") == 0
    assert "Favourite (Ash)" in pdf_text(site.client.post(f"{BUILDER}/sheet.pdf", data=form))


def test_the_workshop_gives_problems_by_line_and_then_a_page(site):
    text = "extends guild\n\nknack Carving:\n  cost: 2\n  needs: Whitling\n"
    reply = site.client.post("/workshop", data={"text": text}).json()
    assert 'data-line="5"' in reply["html"] and "did you mean Whittling?" in reply["html"]
    assert reply["page"] is None
    mended = {"text": text.replace("Whitling", "Whittling")}
    assert "Carving" in site.client.post("/workshop", data=mended).json()["page"]
    assert "Carving" in pdf_text(site.client.post("/workshop/book.pdf", data=mended))


@pytest.mark.parametrize(
    "text",
    ["extends ../guild", "extends guild\nmember Ann:\n  wood: Oak\n  deck: list.txt\n", "\x00:\n\t\t("],
)
def test_typed_rules_reach_no_file_and_crash_nothing(site, text):
    reply = site.client.post("/workshop", data={"text": text}).json()
    assert "Error" in reply["html"] and reply["page"] is None


def test_keeping_never_writes_over_something_else(site):
    def keep(text, kept=""):
        return site.client.post("/workshop/keep", data={"text": text, "kept": kept}).json()["kept"]

    assert [keep("// one"), keep("// two"), keep("// three", "homebrew")] == [
        "homebrew",
        "homebrew-2",
        "homebrew",
    ]
    assert [site.lobby.workspace.text_of(name) for name in ("homebrew", "homebrew-2")] == ["// three", "// two"]


def test_a_kept_sheet_opens_by_itself_and_over_its_rules(site):
    going = site.client.post(f"{BUILDER}/keep", data=TAMSIN).json()["go"]
    assert going == "/rules/guild?with=tamsin"
    assert "<pre" not in site.client.get(going).text
    assert "Joinery" in pdf_text(site.client.get("/rules/tamsin/book/book.pdf"))


def test_the_book_prints(site):
    assert "Step up to 2 spaces" in pdf_text(site.client.get("/rules/yard/book/book.pdf?paper=letter"))


@pytest.fixture
def scryfall():
    card = {
        "object": "card",
        "name": "Amber Lantern",
        "layout": "normal",
        "type_line": "Artifact",
        "set": "tst",
    }

    class Mock(BaseHTTPRequestHandler):
        def do_GET(self):
            listing = {"data": [{"type": "default_cards", "download_uri": f"{address}/cards"}]}
            sets = {"object": "list", "data": [{"object": "set", "code": "tst", "name": "Test"}]}
            cards = [{**card, "collector_number": "1", "rarity": "common"}]
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"/bulk-data": listing, "/cards": cards, "/sets": sets}[self.path]).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Mock) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield address
        server.shutdown()


def fetched(site):
    reply = site.client.post("/card-data")
    while "data-busy" in reply.text:
        time.sleep(0.05)
        reply = site.client.get("/card-data")
    return words(reply)


def test_the_button_gets_card_data_for_a_game_under_way(serve, scryfall):
    site = serve(scryfall=scryfall)
    game = site.game("parlour")

    def names():
        return site.client.get(f"{game.home}/names", params={"kind": "card", "typed": "amb"}).json()

    assert names() == ["Amber Moth"]
    assert "Imported 1 card." in fetched(site)
    assert names() == ["Amber Moth", "Amber Lantern"]
    assert "Artifact" in run("cards", "show", "Amber Lantern").output


def test_a_failed_download_is_explained(site):
    assert "404" in fetched(site) and not site.lobby.cards.is_present
