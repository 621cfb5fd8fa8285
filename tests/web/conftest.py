"""A real server on loopback, and a browser to open it in."""

import html
import re
import threading
from pathlib import Path

import httpx
import pytest

from rulewright.web.app import Server
from rulewright.web.lobby import Lobby
from rulewright.web.network import LOOPBACK, listening
from rulewright.web.studio import pages

HERE = Path(__file__).parent


class Site:
    def __init__(self, secret=None, scryfall=None):
        self.secret, self.scryfall, self.port = secret, scryfall, 0
        self.start()
        self.client = httpx.Client(base_url=self.address, trust_env=False, timeout=120)

    def start(self):
        listener = listening(LOOPBACK, self.port)
        self.port = listener.getsockname()[1]
        self.address = f"http://{LOOPBACK}:{self.port}"
        self.lobby = Lobby(self.scryfall or f"{self.address}/no-card-data")
        for path in HERE.glob("*.rules"):
            self.lobby.workspace.add_rules(str(path))
        self.server = Server(self.lobby, [listener], self.secret)
        self.thread = threading.Thread(target=self.server.serve_until_stopped)
        self.thread.start()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()

    def game(self, rules, **form):
        reply = self.client.post(f"/rules/{rules}/play", data={"seed": 1, **form}).json()
        assert "go" in reply, reply
        return Game(self, reply["go"])


class Game:
    """A table as a device's script uses it."""

    def __init__(self, site, home):
        self.site, self.home = site, home

    def view(self, seat=""):
        return self.site.client.get(f"{self.home}/view", params={"seat": seat}).json()

    def text(self, seat="", page=None, **query):
        if page:
            reply = self.site.client.get(f"{self.home}/{page}", params={"seat": seat, **query})
            assert reply.status_code == 200
        return html.unescape(reply.text if page else self.view(seat)["html"])

    def words(self, seat=""):
        return " ".join(re.sub(r"<[^>]*>", "", self.text(seat)).split())

    def post(self, action, seat="", turn=None, **form):
        turn = self.view()["turn"] if turn is None else turn
        return self.site.client.post(f"{self.home}/{action}", data={"seat": seat, "turn": turn, **form})

    def do(self, action, seat="", **form):
        reply = self.post(action, seat, **form)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def play_on(self, answers):
        """Let stand-ins answer, from whichever seat may. Says whether the game has ended."""
        state = self.view()
        for _ in range(answers):
            if "The game is over" in state["html"]:
                return True
            hidden = re.search(r'data-seat="(\d+)"', state["html"])
            state = self.do("stand-in", hidden[1] if hidden else "", turn=state["turn"])
            state = self.view() if hidden else state
        return False

    @property
    def save(self):
        return self.site.lobby.saves.paths()[self.home.rpartition("/")[2]]


@pytest.fixture
def serve(tmp_path, monkeypatch, _parsed_files):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "cache").symlink_to(_parsed_files, target_is_directory=True)
    sites = []

    def start(**options):
        sites.append(Site(**options))
        return sites[-1]

    yield start
    for site in sites:
        site.client.close()
        site.stop()


@pytest.fixture(scope="session")
def _parsed_files(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def plain_text_box(monkeypatch, tmp_path):
    """As in a checkout that has only Python."""
    monkeypatch.setattr(pages, "EDITOR", tmp_path / "not-built.js")


@pytest.fixture
def device(browser, site):
    """Opens a page on a device of its own. A script error, or a request to anywhere else, fails the test."""
    contexts, faults = [], []

    def open_page(path, phone=False):
        size = {"width": 390, "height": 800} if phone else {"width": 1280, "height": 850}
        contexts.append(browser.new_context(viewport=size, reduced_motion="reduce"))
        page = contexts[-1].new_page()
        own = (site.address, f"blob:{site.address}")
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(site.address + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
