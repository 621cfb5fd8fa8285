"""What `site` refuses, and what it does and does not publish."""

import asyncio
import gzip
import json
import re
import zipfile
from importlib.metadata import requires

import pytest
from starlette.routing import Router

from rulewright.packs.sources import find_sources
from rulewright.site.asking import ask, whole
from rulewright.site.python_files import LIBRARIES, pack_files
from rulewright.web.lobby import Lobby, Site
from rulewright.web.routes import routes
from support import ROOT, run, write
from web.pictures import PICTURE


def test_a_folder_with_somebody_elses_site_is_left_alone(tmp_path):
    write(tmp_path / "index.html", "Mine")
    assert "has its own index.html, so nothing was written" in run("site", "-o", tmp_path).stderr
    assert "is a file" in run("site", "-o", tmp_path / "index.html").stderr
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["Mine"]


def test_a_pack_with_errors_is_not_published(tmp_path):
    result = run("site", write(tmp_path / "a.rules", "let a = nonesuch\n"), "-o", tmp_path / "site")
    assert result.exit_code == 1 and "a.rules:1" in result.stderr and not (tmp_path / "site").exists()


def test_it_says_that_it_needs_node(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "home"))
    assert "needs Node 20 or later, and there is no npm here" in run("site", "-o", tmp_path / "site").stderr


def test_a_pack_is_published_with_just_what_it_uses(tmp_path, monkeypatch):
    (tmp_path / "game" / "art").mkdir(parents=True)
    write(tmp_path / "game" / "game.rules", "extends base\n\nruleset Game:\n  cover: art/lamp.png\n")
    for name in ("art/lamp.png", "art/sketch.png", "notes.txt"):
        (tmp_path / "game" / name).write_bytes(PICTURE)
    write(tmp_path / "base.rules", "let a = 1\n")
    write(tmp_path / "unfinished.rules", "let b = 1\n")
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.writestr("more.rules", "let c = 1\n")
    monkeypatch.chdir(tmp_path / "game")
    files, named = pack_files([find_sources(each) for each in (".", "../more.zip", "arena")])
    assert sorted(files) == [
        f"/packs/{name}" for name in ("base.rules", "game/art/lamp.png", "game/game.rules", "more.zip")
    ]
    assert named == ["/packs/game", "/packs/more.zip", "arena"]


def test_the_versions_from_npm_are_pinned_and_the_editors_are_those_of_an_installation():
    wanted = json.loads((ROOT / "interpreter/rulewright/site/package.json").read_bytes())["dependencies"]
    tools = json.loads((ROOT / "package.json").read_bytes())["devDependencies"]
    assert all(re.fullmatch(r"[\d.]+", version) for version in wanted.values())
    assert {name: version for name, version in tools.items() if "codemirror" in name}.items() < wanted.items()


def test_every_dependency_is_carried_or_is_known_not_to_be_needed():
    needed = {re.match(r"[\w-]+", each)[0] for each in requires("rulewright") if "extra" not in each}
    not_for_pages = {"click", "platformdirs", "prompt-toolkit", "pygls", "rich", "typst", "uvicorn", "watchfiles"}
    assert needed - set(LIBRARIES) == not_for_pages


@pytest.mark.parametrize("page", ["/start", "/studio", "/studio?extends=magic", "/rules/magic", "/manual/?find=site"])
def test_no_page_leads_outside_the_sites_path(page):
    lobby = Lobby("", Site("https://example.org/games/"))
    reply = asyncio.run(ask(Router(routes(lobby)), "GET", page, {}, whole(b"")))
    lobby.close()
    addresses = re.findall(r'="(/[^"]*)"', reply.body.decode())
    assert reply.status == 200 and addresses and [each for each in addresses if not each.startswith("/games/")] == []


@pytest.mark.slow
def test_a_built_site_has_its_licences_and_nothing_of_this_computer(built):
    folder, _ = built
    licences = (folder / "licences.html").read_text(encoding="utf-8")
    for words in (
        "Mozilla Public License",
        "PYTHON SOFTWARE FOUNDATION",
        "Apache License",
        "SIL OPEN FONT",
        "Bitstream",
    ):
        assert words in licences
    for name in (*LIBRARIES, "rulewright", "@codemirror/view"):
        assert re.search(rf"(?i)<summary>{name.replace('-', '.')} [^<]*</summary>\s*(<p>.*</p>)?\s*<pre", licences), (
            name
        )
    for part in folder.glob("parts/*"):
        content = gzip.decompress(part.read_bytes())
        assert str(ROOT).encode() not in content and b"a site must not publish" not in content
        assert str(folder.parent).encode() not in content
