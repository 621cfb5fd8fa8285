"""How long problems take to come back after an edit to a pack: python benchmarks/edit.py [RULESET]

It drives `rulewright lsp` over stdio, and times each edit from sending it to receiving its problems.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EDITS = 40
TARGET_MS = 200
PACK = """extends {base}

race Selkie:
  > At home in either skin.
  options: Blue Magic +2, Beast Mastery +2, and {attribute} +2
  ability: Second Skin

ability Second Skin:
  text: Creatures you control get +0/+1.

trait Sea Legs:
  cost: {cost} points
  modify life by +1

change starting_points to 56
"""


def send(server, method, params, **more):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive(server):
    headers = dict(line.strip().split(b": ") for line in iter(server.stdout.readline, b"\r\n"))
    return json.loads(server.stdout.read(int(headers[b"Content-Length"])))


def problems(server, version):
    while (params := receive(server).get("params", {})).get("version") != version:
        pass
    return params["diagnostics"]


def measure(server, path, base, edits):
    text = PACK.format(base=base, attribute="Sorcery", cost=1)
    path.write_text(text, "utf-8")
    started = time.perf_counter()
    send(server, "initialize", {"capabilities": {}}, id=1)
    receive(server)
    opened = {"uri": path.as_uri(), "languageId": "rulewright", "version": 0, "text": text}
    send(server, "textDocument/didOpen", {"textDocument": opened})
    assert problems(server, 0) == []
    if edits:
        print(f"Starting the server and opening the pack: {(time.perf_counter() - started) * 1000:.0f} ms")
    times = []
    for version in range(1, edits + 1):
        # Every text is new, so none comes from a cache, and every other one has a misspelling.
        text = PACK.format(base=base, attribute="Sorcry" if version % 2 else "Sorcery", cost=version)
        change = {
            "textDocument": {"uri": path.as_uri(), "version": version},
            "contentChanges": [{"text": text}],
        }
        time.sleep(0.15)
        started = time.perf_counter()
        send(server, "textDocument/didChange", change)
        found = problems(server, version)
        times.append((time.perf_counter() - started) * 1000)
        assert len(found) == version % 2, found
    return sorted(times)


def session(base, edits):
    """The time of each edit, and the processor time that the server used in all, in milliseconds."""
    command = [sys.executable, "-m", "rulewright", "lsp"]
    before = sum(os.times()[2:4])
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        times = measure(server, Path(folder).resolve() / "selkies.rules", base, edits)
        server.terminate()
    return times, (sum(os.times()[2:4]) - before) * 1000


def main():
    base = sys.argv[1] if len(sys.argv) > 1 else "planeswalker"
    # The first session fills the cache of parsed files, and the second shows what starting costs.
    session(base, 0)
    _, starting = session(base, 0)
    times, used = session(base, EDITS)
    # On a busy machine this says more than the clock does.
    print(f"Processor time for an edit: {(used - starting) / EDITS:.0f} ms")
    within = sum(each <= TARGET_MS for each in times)
    print(
        f"{EDITS} edits to a pack over {base}: fastest {times[0]:.0f} ms, "
        f"median {statistics.median(times):.0f} ms, "
        f"slowest {times[-1]:.0f} ms; {within} within {TARGET_MS} ms"
    )


if __name__ == "__main__":
    main()
