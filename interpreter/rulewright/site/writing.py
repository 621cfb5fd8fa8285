"""Writes a site's parts into its folder, with the service worker that knows them."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import re
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

from rulewright.support.errors import RulewrightError
from rulewright.support.files import make_folder, write_whole
from rulewright.web.guard import HEADERS
from rulewright.web.routes import PAGES

SERVICE_WORKER = Path(__file__).parent / "scripts" / "service-worker.js"
_MARK = b"// Built by Rulewright.\n"
# A browser fetches these from the host itself, before the service worker is there to unpack anything.
_PLAIN = re.compile(r"(books/.+|\w+)\.html|site/(shell|address|leading|updating)\.\w+|static/(base\.css|icon\.svg)")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}
_TYPES |= {".svg": "image/svg+xml", ".wasm": "application/wasm", ".json": "application/json", "": "text/html"}


class Built(NamedTuple):
    """How many bytes a visitor downloads."""

    at_first: int
    for_printing: int


def refuse_if_in_use(folder: Path) -> None:
    if folder.is_file():
        raise RulewrightError(f"{folder} is a file. Name a folder for the site.")
    worker = folder / SERVICE_WORKER.name
    is_ours = worker.is_file() and worker.read_bytes().startswith(_MARK)
    in_the_way = [name for name in ("index.html", "parts", "books", SERVICE_WORKER.name) if (folder / name).exists()]
    if in_the_way and not is_ours:
        raise RulewrightError(f"{folder} has its own {in_the_way[0]}, so nothing was written. Name another folder.")


def write_site(folder: Path, parts: dict[str, bytes]) -> Built:
    """Each part is named by its content, so no visitor can get a mixture of two builds."""
    files: dict[str, bytes] = {}
    listed: dict[str, Any] = {}
    for address, content in sorted(parts.items()):
        packed = gzip.compress(content, mtime=0)
        digest = hashlib.sha256(packed).digest()
        files[file := f"parts/{digest.hex()[:20]}.bin"] = packed
        listed[address] = {
            "file": file,
            "size": len(packed),
            "integrity": f"sha256-{base64.b64encode(digest).decode()}",
            "type": _TYPES.get(PurePosixPath(address).suffix, "application/octet-stream"),
            # These get the server's headers. The shell has a policy of its own.
            "isGuarded": address.startswith(("rules/", "books/")),
            "isForPrinting": address.startswith("typst/"),
        }
    build = {
        "name": hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:12],
        "parts": listed,
        "sections": sorted({path.split("/")[1] for _, path, _ in PAGES} - {""}),
        "headers": HEADERS,
    }
    files |= {unquote(address): content for address, content in parts.items() if _PLAIN.fullmatch(address)}
    # Last, so that a host which is serving the folder has all of a build before it offers it.
    script = SERVICE_WORKER.read_bytes()
    files[SERVICE_WORKER.name] = _MARK + f"const BUILD = {json.dumps(build)};\n".encode() + script
    for name, content in files.items():
        make_folder((folder / name).parent)
        write_whole(folder / name, content, durable=False)
    for path in (*folder.glob("parts/*.bin"), *folder.glob("books/*.html")):
        if path.relative_to(folder).as_posix() not in files:
            path.unlink()
    sizes = {each["file"]: (each["size"], each["isForPrinting"]) for each in listed.values()}.values()
    return Built(*(sum(size for size, prints in sizes if prints == wanted) for wanted in (False, True)))
