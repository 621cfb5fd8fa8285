"""Puts a site together."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from rulewright.compiler.loading import Chosen
from rulewright.packs.sources import find_sources
from rulewright.site import node
from rulewright.site.archive import archived
from rulewright.site.licences import credits_of
from rulewright.site.python_files import pack_files, program_files
from rulewright.site.rulebooks import Rulebook, rulebooks
from rulewright.site.writing import SERVICE_WORKER, Built, refuse_if_in_use, write_site
from rulewright.web.lobby import part

_SCRIPTS = Path(__file__).parent / "scripts"
_STATIC = Path(__file__).parents[1] / "web" / "static"
_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_TYPST = "@myriaddreamin/typst-ts-web-compiler/pkg/typst_ts_web_compiler"
_FONTS = ("@expo-google-fonts/*/*/*.ttf", "dejavu-fonts-ttf/ttf/DejaVuSansMono*.ttf", "*/ttf/DejaVuSans.ttf")


def build_site(packs: Sequence[str], folder: Path, scryfall: str, tell: Callable[[str], None]) -> Built:
    refuse_if_in_use(folder)
    for pack in packs:
        Chosen(pack, (), {}).load()
    files, named = pack_files([find_sources(pack) for pack in packs])
    settings = json.dumps({"packs": named, "scryfall": scryfall})
    tell("Installing Pyodide, Typst and the fonts")
    packages = node.installed_packages()
    tell("Preparing Python and the rulebooks")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as beside:
        Path(scratch, "sources").write_bytes(archived(program_files() | files))
        preparing = beside.submit(node.prepare, packages, Path(scratch), settings)
        books = rulebooks(packs)
        preparing.result()
        made = Path(scratch, "made")
        parts = _parts(packages, books) | {
            path.relative_to(made).as_posix(): path.read_bytes() for path in made.glob("*/*")
        }
    parts["site/settings.json"] = settings.encode()
    tell("Compressing")
    return write_site(folder, parts)


def _parts(packages: Path, books: list[Rulebook]) -> dict[str, bytes]:
    """By the address at which the service worker gives each."""
    files = {f"static/{path.name}": path for path in _STATIC.iterdir() if path.suffix != ".ts"}
    files |= {f"site/{path.name}": path for path in _SCRIPTS.iterdir() if path.suffix != ".ts"}
    del files[f"site/{SERVICE_WORKER.name}"], files["site/prepare.js"]
    files |= {f"python/{name}": packages / "pyodide" / name for name in _PYODIDE}
    files |= {"typst/typst.js": packages / f"{_TYPST}.mjs", "typst/typst.wasm": packages / f"{_TYPST}_bg.wasm"}
    parts = {address: path.read_bytes() for address, path in files.items()}
    fonts = [path for pattern in _FONTS for path in packages.glob(pattern)]
    parts["typst/fonts.bin"] = archived({path.name: path.read_bytes() for path in fonts})
    # Pyodide's list of the packages that it could download, of which none is wanted.
    lock = json.loads((packages / "pyodide" / "pyodide-lock.json").read_bytes())
    parts["python/pyodide-lock.json"] = json.dumps({**lock, "packages": {}}).encode()
    templates = Environment(loader=PackageLoader("rulewright.site"), autoescape=True, undefined=StrictUndefined)
    for name in ("index.html", "licences.html"):
        parts[name] = templates.get_template(f"{name}.jinja").render(books=books, credits=credits_of(packages)).encode()
    for book in books:
        parts |= {book.address: book.reader, f"{book.address}/book.html": book.text}
        # For a browser that runs no script.
        parts[f"books/{part(book.listed.name)}.html"] = book.text
    return parts
