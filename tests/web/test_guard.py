"""Who is answered, and where the server listens."""

import re
import socket
import subprocess
import sys

import httpx
import pytest

from rulewright.support.errors import RulewrightError
from rulewright.web import network
from support import ROOT, run

YARD = ROOT / "tests" / "web" / "yard.rules"
SECRET = "a-secret-for-this-test-only"


def test_a_request_for_another_host_is_refused(site):
    assert site.client.get("/start", headers={"Host": f"localhost:{site.port}"}).status_code == 200
    for host in (f"elsewhere.invalid:{site.port}", "127.0.0.1:1"):
        assert site.client.get("/start", headers={"Host": host}).status_code == 421


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://elsewhere.invalid"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_another_site_cannot_start_a_game(site, headers):
    assert site.client.post("/rules/yard/play", headers=headers).status_code == 403
    assert site.lobby.saves.paths() == {}
    assert site.client.post("/rules/yard/play", headers={"Origin": site.address}).status_code == 200


def test_nothing_answers_without_the_secret(serve):
    client = serve(secret=SECRET).client
    for path in ("/", "/start", "/static/base.css", "/nowhere", "/start?key=wrong", "/start?key=é"):
        assert client.get(path).status_code == 403
    assert client.post("/rules/yard/play").status_code == 403
    joined = client.get("/start", params={"key": SECRET})
    assert joined.headers["location"] == "/start"
    assert "httponly" in joined.headers["set-cookie"].lower()
    assert client.get("/start").status_code == 200


def test_the_secret_outlasts_the_server_until_a_new_one_is_asked_for():
    first = network.kept_secret()
    assert len(first) >= 22 and network.kept_secret() == first
    assert network.kept_secret(afresh=True) != first


def test_the_home_network_is_preferred():
    known = [("lo", "127.0.0.1"), ("docker0", "192.168.49.1"), ("eth0", "203.0.113.9"), ("wlan0", "10.0.0.7")]
    assert network.lan_address(known) == "10.0.0.7"
    assert network.lan_address(known, "203.0.113.9") == "203.0.113.9"
    with pytest.raises(RulewrightError, match="not one of this machine's"):
        network.lan_address(known, "10.0.0.8")
    with pytest.raises(RulewrightError, match="no local network"):
        network.lan_address([known[0], known[2]])


def test_interfaces_are_read_without_contacting_anything(monkeypatch):
    for name in ("connect", "connect_ex", "sendto"):
        monkeypatch.setattr(socket.socket, name, lambda *_: pytest.fail("something was contacted"))
    assert network.LOOPBACK in [address for _, address in network.interfaces()]


def test_lan_prints_an_address_and_a_code_with_the_secret(monkeypatch):
    served = []
    monkeypatch.setattr(network, "lan_address", lambda known, wanted: network.LOOPBACK)
    monkeypatch.setattr("rulewright.web.app.Server.serve_until_stopped", lambda server: served.append(server) or [])
    output = run("serve", "--lan", "--port", 0).output
    (server,) = served
    port = server.sockets[0].getsockname()[1]
    server.sockets[0].close()
    assert f"or open http://127.0.0.1:{port}/?key={network.kept_secret()}" in output
    assert "█" in output and server.config.app.secret == network.kept_secret()


def test_the_command_opens_its_game_on_loopback(tmp_path):
    command = [
        sys.executable,
        "-m",
        "rulewright",
        "serve",
        YARD,
        "--port",
        "0",
        "--save",
        tmp_path / "my.save",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = process.stdout.readline() + process.stdout.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+/", printed)[0]
            page = httpx.get(address, follow_redirects=True, trust_env=False, timeout=60)
        finally:
            process.terminate()
    assert page.url.path == "/table/my" and "Yard Tag" in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]


def test_a_port_in_use_is_explained(site):
    result = run("serve", "--port", site.port)
    assert result.exit_code == 1 and "Give another --port" in result.output


@pytest.mark.parametrize("path", ["/rules/..%2Fyard", "/table/nothing", "/workshop?open=../cards", "/nowhere"])
def test_only_what_is_on_the_shelf_can_be_named(site, path):
    assert site.client.get(path).status_code == 404


def test_an_enormous_form_is_refused(site):
    assert "too much" in site.client.post("/workshop", data={"text": "x" * 2_000_001}).json()["error"]
