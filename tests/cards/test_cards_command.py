"""`cards import`, `cards show`, and `cards update` against a stand-in for Scryfall on loopback."""

import gzip
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from rulewright.cards import CardIndex, downloading
from rulewright.commands.cards import cards
from rulewright.support.errors import RulewrightError


def run(*arguments):
    return CliRunner().invoke(cards, arguments, catch_exceptions=False)


class Scryfall(BaseHTTPRequestHandler):
    """Gives each path's answers in turn, and the last one from then on."""

    def do_GET(self):
        self.server.requests.append(self.headers)
        answers = self.server.answers[self.path]
        status, headers, body = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def listing(*entries):
    return [(200, {}, json.dumps({"object": "list", "data": entries}).encode())]


@pytest.fixture
def scryfall(home, scryfall_card, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Scryfall) as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.bulk = gzip.compress("\n".join(json.dumps(scryfall_card(n)) for n in ("Tune", "Hum")).encode())
        server.requests, server.waits = [], []
        server.answers = {
            "/bulk-data": listing(
                {"type": "oracle_cards", "jsonl_download_uri": f"{server.address}/other"},
                {"type": "default_cards", "jsonl_download_uri": f"{server.address}/moved"},
            ),
            "/moved": [(302, {"Location": "/cards"}, b"")],
            "/cards": [(200, {}, server.bulk)],
            "/sets": listing({"object": "set", "code": "tst", "name": "Test Set", "block": "Testing"}),
        }
        server.update = lambda *options: run("update", "--from", server.address, *options)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(downloading.time, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_update_loads_the_bulk_file_and_the_sets(scryfall, home):
    assert json.loads(scryfall.update("--json").stdout)["cards"] == 2
    assert all(h["User-Agent"].startswith("Rulewright/") and "json" in h["Accept"] for h in scryfall.requests)
    assert [path.name for path in home.iterdir()] == ["cards.sqlite"]
    with CardIndex.open() as index:
        assert index.find_set("TST").block == "Testing"


def test_update_waits_out_a_rate_limit(scryfall):
    scryfall.answers["/bulk-data"][:0] = [(429, {"Retry-After": 2}, b""), (429, {}, b"")]
    assert "now holds 2 cards" in scryfall.update().stdout
    assert scryfall.waits == [2, 30]


def test_update_keeps_the_cards_when_the_sets_are_refused(scryfall):
    scryfall.answers["/sets"] = [(404, {}, b"")]
    result = scryfall.update()
    assert "now holds 2 cards" in result.stdout
    assert "blocks may be missing" in result.stderr


@pytest.mark.parametrize(
    ("path", "answer", "message"),
    [
        ("/bulk-data", lambda _: (403, {}, b""), "refused the request .HTTP 403"),
        ("/bulk-data", lambda _: (429, {"Retry-After": 1}, b""), "limiting how often"),
        ("/bulk-data", lambda _: (429, {"Retry-After": 9000}, b""), "limiting how often"),
        ("/bulk-data", lambda _: (200, {}, b"<html>Sign in</html>"), "does not say where"),
        ("/cards", lambda _: (500, {}, b""), "HTTP 500"),
        ("/cards", lambda bulk: (200, {"Content-Length": len(bulk)}, bulk[:50]), "cut off after 50 bytes"),
        ("/cards", lambda bulk: (200, {}, bulk[:-9]), "damaged or cut short"),
    ],
)
def test_a_failed_update_says_why_and_changes_nothing(
    scryfall, load, home, index_contents, scryfall_card, path, answer, message
):
    load(json.dumps([scryfall_card("Old")]))
    before = list(home.iterdir()), index_contents()
    scryfall.answers[path] = [answer(scryfall.bulk)]
    with pytest.raises(RulewrightError, match=message):
        scryfall.update()
    assert (list(home.iterdir()), index_contents()) == before


def test_a_download_past_the_limit_is_given_up(scryfall, home, monkeypatch):
    monkeypatch.setattr(downloading.limits, "DOWNLOAD_BYTES", 1000)
    scryfall.answers["/cards"] = [(200, {}, bytes(1001))]
    with pytest.raises(RulewrightError, match="/cards is larger than 1,000 bytes"):
        scryfall.update()
    assert list(home.iterdir()) == []


def test_import_then_show(home, tmp_path, scryfall_card):
    with pytest.raises(RulewrightError, match="cards update"):
        run("show", "Tune")
    path = tmp_path / "cards.json"
    path.write_text(json.dumps([scryfall_card("Old Tune"), scryfall_card("Art", layout="art_series")]))
    assert "skipped art cards: 1" in run("import", str(path)).stdout
    assert json.loads(run("import", str(path), "--json").stdout)["files"][0]["skipped"] == {"art cards": 1}
    assert run("show", "old", "tune").stdout == (
        "Old Tune  {1}{U}\nInstant\nHum a tune.\n\nCommon in TST\nLegal in legacy\n"
    )
    assert json.loads(run("show", "Old Tune", "--json").stdout)["printings"][0]["set_code"] == "TST"
    with pytest.raises(RulewrightError, match='Did you mean "Old Tune"'):
        run("show", "Old Tuna")


def test_starting_up_loads_no_heavy_library():
    code = "import sys, rulewright.cards, rulewright.commands.cards; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"rich", "httpx", "ijson", "rapidfuzz"}.isdisjoint(loaded.split())
