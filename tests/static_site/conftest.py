"""One built site, a plain host for it on loopback, and browser profiles to visit it with."""

import fcntl
import os
import re
import shutil
import socket
import subprocess
import sys

import pytest

from static_site.visiting import PACKS, Tab
from support import run

SUB_PATH = "some one/games"


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The folder, and the port at which its Scryfall is. Building takes a minute, so pytest's workers share one."""
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("building a site needs Node")
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder, port = shared / "built-site", shared / "built-site-port"
    with (shared / "built-site-lock").open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not port.exists():
            result = run("site", *PACKS, "-o", folder, "--api", f"http://127.0.0.1:{(number := _free_port())}")
            assert result.exit_code == 0, result.output
            port.write_text(str(number), encoding="utf-8")
    return folder, int(port.read_text(encoding="utf-8"))


class Host:
    def __init__(self, top):
        self.folder = top / SUB_PATH
        command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", top]
        self._log = top / "log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, encoding="utf-8")
        self.origin = re.search(r"http://[\d.:]+", self._process.stdout.readline())[0]
        self.address = f"{self.origin}/{SUB_PATH.replace(' ', '%20')}/"

    @property
    def asked(self):
        return re.findall(r'"(\w+) (\S+) HTTP/[\d.]+" (\d+)', self._log.read_text(encoding="utf-8"))

    def stop(self):
        self._process.terminate()
        self._process.wait()
        self._process.stdout.close()


@pytest.fixture
def host(built, tmp_path):
    shutil.copytree(built[0], tmp_path / "www" / SUB_PATH)
    host = Host(tmp_path / "www")
    yield host
    asked = host.asked
    host.stop()
    # It was asked for nothing but its own files, and no work or shared pack reached it.
    for method, path, status in asked:
        assert method == "GET" and status in ("200", "304") and "?" not in path, path
        assert (host.origin + path).startswith(host.address)


class Profile:
    def __init__(self, browser, host, faults, allowed, options):
        self.host, self.context = host, browser.new_context(reduced_motion="reduce", **options)
        own = (host.address, f"blob:{host.origin}", "data:", *allowed)
        self.context.on("weberror", lambda error: faults.append(error.error))
        self.context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))

    def open(self, address=""):
        page = self.context.new_page()
        page.goto(address if address.startswith("http") else self.host.address + (address and f"#{address}"))
        return Tab(page, self.host.address)

    def go_offline(self):
        self.host.stop()
        self.context.set_offline(True)


@pytest.fixture
def profile(browser, host):
    """Makes a browser profile. A script error, or a request to anywhere else, fails the test."""
    profiles, faults = [], []

    def make(*allowed, **options):
        profiles.append(Profile(browser, host, faults, allowed, options))
        return profiles[-1]

    yield make
    for each in profiles:
        each.context.close()
    assert faults == []
