"""Joining from another host: the table and a phone, in two network namespaces that the test makes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TABLE, PHONE = "10.77.0.1", "10.77.0.2"
PARLOUR = Path(__file__).with_name("parlour.rules")
VISITS = """
import json, sys, httpx
address, key = sys.argv[1:]
with httpx.Client(base_url=address, trust_env=False, timeout=60, follow_redirects=True) as phone:
    found = {"bare": phone.get("/").status_code, "wrong": phone.get("/", params={"key": key[::-1]}).status_code}
    page = phone.get("/", params={"key": key})
    found |= {"joined": page.status_code, "address": str(page.url)}
    turn = phone.get(f"{page.url}/view", params={"seat": 2}).json()["turn"]
    clap = {"seat": 2, "turn": turn, "answer": "Clap @2"}
    found["answered"] = phone.post(f"{page.url}/answer", data=clap).json()["html"]
    phone.cookies.clear()
    found["forgotten"] = phone.post(f"{page.url}/undo", data={"turn": turn + 1}).status_code
print(json.dumps(found))
"""


def ip(words):
    return subprocess.run(["ip", *words.split()], capture_output=True, text=True)


@pytest.fixture
def hosts():
    """The command prefix of each. They are joined to each other, and to nothing else."""
    if not shutil.which("ip"):
        pytest.skip("iproute2 is not installed")
    names = [f"rulewright-{os.getpid()}-{role}" for role in ("table", "phone")]
    try:
        for name in names:
            if (made := ip(f"netns add {name}")).returncode:
                pytest.skip(f"no network namespace can be made here: {made.stderr.strip()}")
        steps = [f"-n {names[0]} link add eth0 type veth peer name eth0 netns {names[1]}"]
        for name, address in zip(names, (TABLE, PHONE), strict=True):
            steps += [f"-n {name} addr add {address}/24 dev eth0", f"-n {name} link set eth0 up"]
            steps += [f"-n {name} link set lo up"]
        for step in steps:
            done = ip(step)
            assert done.returncode == 0, done.stderr
        yield [["ip", "netns", "exec", name, sys.executable] for name in names]
    finally:
        for name in names:
            ip(f"netns delete {name}")


def test_a_phone_joins_with_the_secret_and_not_without(hosts, tmp_path):
    table, phone = hosts
    command = [*table, "-m", "rulewright", "serve", PARLOUR, "--lan", "--port", "0", "--save", tmp_path / "a.save"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            invitation = rf"(http://{re.escape(TABLE)}:\d+)/\?key=(\S+)"
            address, key = next(found.groups() for line in server.stdout if (found := re.search(invitation, line)))
            visit = subprocess.run([*phone, "-c", VISITS, address, key], capture_output=True, text=True, timeout=120)
        finally:
            server.terminate()
    assert visit.returncode == 0, visit.stderr
    found = json.loads(visit.stdout)
    assert [found[each] for each in ("bare", "wrong", "joined", "forgotten")] == [403, 403, 200, 403]
    assert found["address"] == f"{address}/table/a"
    assert "Player 2: Clap" in found["answered"]
