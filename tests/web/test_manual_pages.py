"""The manual as the browser serves it."""

import html
import re
from functools import cache
from urllib.parse import urldefrag, urljoin

import pytest

from rulewright.web.manual import Manual
from rulewright.web.word_stems import stem
from support import ROOT


def hits(site, typed):
    page = site.client.get("/manual/", params={"find": typed}).text
    return re.findall(r'<li><a href="([^"]*)"', page)


def test_every_problem_code_has_its_row(site):
    codes = {path.stem for path in (ROOT / "tests/problems/broken").glob("*.rules")}
    rows = re.findall(r'<tr id="([^"]*)"', site.client.get("/manual/homebrewers/problems").text)
    assert "unknown-name" in codes
    assert sorted(rows) == sorted(codes)


def test_every_page_is_reached_and_every_link_resolves(site):
    get = cache(site.client.get)
    waiting, seen = ["/manual/"], {"/manual/"}
    for address in waiting:
        for link in re.findall(r'<(?:a|img) [^>]*?(?:href|src)="([^"]*)"', get(address).text):
            target, anchor = urldefrag(urljoin(address, html.unescape(link)))
            if link.startswith("https://") or link in ("/start", "/studio", "/static/icon.svg"):
                continue
            reply = get(target)
            assert reply.status_code == 200, (address, link)
            assert not anchor or reply.text.count(f' id="{anchor}"') == 1, (address, link)
            if target not in seen and "html" in reply.headers["content-type"]:
                waiting.append(target)
            seen.add(target)
    pages = {path.relative_to(ROOT / "docs").with_suffix("").as_posix() for path in ROOT.glob("docs/*/*.md")}
    assert {f"/manual/{page}" for page in pages} <= seen


def test_an_example_is_shown_and_downloaded_and_a_picture_is_sent(site):
    example = (ROOT / "docs/examples/horde.rules").read_bytes()
    assert example.decode() in html.unescape(site.client.get("/manual/examples/horde.rules").text)
    assert site.client.get("/manual/examples/horde.rules?download").content == example
    assert site.client.get("/manual/images/table.png").headers["content-type"] == "image/png"


def test_only_the_manual_can_be_read(site):
    for name in ("nowhere", "..%2FREADME.md", "%2E%2E/rulesets/magic/released.rules", "__init__.py", "%00", "a" * 5000):
        reply = site.client.get(f"/manual/{name}")
        assert (reply.status_code, reply.json()) == (404, {"error": "The manual has no such page."})


def test_markup_stays_text_and_links_that_leave_become_words(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "outside.md").write_text("# Outside", "utf-8")
    text = "# A `b`, c?\n\n<b>bold</b> [out](../outside.md) ![gone](https://example.org/a.png)\n\n## Two\n## Two\n"
    (tmp_path / "docs/page.md").write_text(text, "utf-8")
    page = Manual(tmp_path / "docs").page("page.md")
    assert "<p>&lt;b&gt;bold&lt;/b&gt; out gone</p>" in page.html
    assert [section.anchor for section in page.sections] == ["a-b-c", "two", "two-1"]


@pytest.mark.parametrize(
    "words",
    [
        "colour color colors coloured",
        "level leveling levelling levels leveled",
        "defence defense",
        "copy copies copied",
        "save saves saving saved",
        "roll rolls rolling",
        "class classes",
        "optimise optimizing",
        "centre center",
        "die dice",
    ],
)
def test_spellings_and_inflections_share_a_stem(words):
    assert len({stem(word) for word in words.split()}) == 1


def test_different_words_keep_different_stems():
    words = ["four", "for", "your", "ring", "red", "string", "size", "less", "use", "us"]
    assert len({stem(word) for word in words}) == len(words)


def test_a_search_ranks_sections_and_marks_what_it_found(site):
    assert hits(site, "unknown-name")[0] == "/manual/homebrewers/problems#unknown-name"
    assert hits(site, "workbook")[0] == "/manual/homebrewers/problems#workbooks"
    assert hits(site, "color") == hits(site, "colours") != []
    assert hits(site, "leveling") == hits(site, "level") != []
    assert "<mark>colour</mark>" in site.client.get("/manual/?find=color").text


def test_a_search_that_finds_little_says_so(site):
    for typed in ("zzyzx", "?!", "<zzyzx>", "z" * 5000):
        page = site.client.get("/manual/", params={"find": typed}).text
        assert "does not mention that" in page and "<zzyzx>" not in page
    assert "No section has all of those words" in site.client.get("/manual/?find=zzyzx+workbook").text
