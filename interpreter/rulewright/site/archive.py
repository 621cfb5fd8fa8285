"""Many files as one, in a form that a script can spread out far sooner than it can a zip."""

import json
from collections.abc import Mapping

# Where the program and a designer's packs are, in the browser.
APP, PACKS = "/app", "/packs"


def archived(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON with each path and size, and then the contents."""
    ordered = sorted(files.items())
    index = json.dumps([[path, len(content)] for path, content in ordered])
    return b"".join([f"{index}\n".encode(), *(content for _, content in ordered)])
