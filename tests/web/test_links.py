"""A pack in a link: what it shows before it is kept, and what it may not do."""

import html
import re

import pytest

from rulewright.web.kept import KeptFile
from rulewright.web.lobby import Site
from rulewright.web.studio.links import packed

PACK = "extends magic\n\ncard Wisp <b>:\n  type: Creature — Spirit\n  power: 1\n  toughness: 1\n"


def opened(site, code):
    return site.client.get("/shared", params={"pack": code}, headers={"accept": "text/html"})


def panel(site, text):
    site.lobby.site = Site("https://example.org/games/")
    return html.unescape(site.client.post("/studio/share", data={"text": text}).json()["panel"])


def test_a_link_is_shown_as_text_and_kept_only_when_asked(site):
    (code,) = re.findall(r'"https://example.org/games/#/shared\?pack=([\w-]+)"', panel(site, PACK))
    page = opened(site, code).text
    assert "Wisp &lt;b&gt; (card)" in page and "Wisp <b>" not in page
    assert site.lobby.workspace.own() == {}
    for _ in range(2):
        assert site.client.post("/shared", data={"pack": code}).headers["location"] == "/studio?open=wisp-b"
    assert [KeptFile(name).current.text for name in site.lobby.workspace.own()] == [PACK]


def test_a_link_in_format_1_opens(site):
    assert "let a = 1" in opened(site, "eJzLSS1RSFSwVTDkAgAQ9QJ_").text


@pytest.mark.parametrize("sent", ["{}.", "{})", "{}>", "{:.20}\n {}"], ids=repr)
def test_a_link_survives_the_message_around_it(site, sent):
    code = packed(PACK)
    assert "Wisp" in opened(site, sent.format(code, code[20:])).text


@pytest.mark.parametrize("code", ["", packed(PACK)[:-7], packed(PACK).lower(), "é"], ids=len)
def test_a_damaged_link_says_so(site, code):
    assert "This link has been cut short or changed." in opened(site, code).text


def test_a_link_cannot_unpack_to_a_great_size(site):
    assert "holds more than a link may" in opened(site, packed("\n" * 5_000_000)).text


def test_a_links_rules_are_metered(site):
    endless = "let f(n: number) gives number = 1 if n < 1 else f(n - 1) + f(n - 1)\n\n> It comes to {f(90)}.\n"
    assert "steps" in re.search(r'class="notice error">(Line[^<]*)', opened(site, packed(endless)).text)[1]


def test_what_a_link_cannot_hold_is_shared_as_a_zip(site):
    KeptFile("moor").write(b"let depth = 1\n")
    assert "builds on another of your packs" in panel(site, "extends moor\n")
    assert "too long for a link" in panel(site, "".join(f"// {7**n % 10**30}\n" for n in range(1500)))
    (KeptFile("moor").current.path.parent / "cards.csv").write_text("name\nWisp\n", encoding="utf-8")
    assert "has a picture or a spreadsheet" in panel(site, "// See: cards.csv\n")


def test_a_link_says_whether_it_is_kept_and_its_versions_are_told_apart(site):
    later = packed(PACK.replace("power: 1", "power: 2"))
    site.client.post("/shared", data={"pack": packed(PACK)})
    assert "You have kept this already." in opened(site, packed(PACK)).text
    assert "You have a different pack of this name" in opened(site, later).text
    site.client.post("/shared", data={"pack": later})
    assert re.findall(r"Card \(([\w-]+)\)", site.client.get("/start").text) == ["wisp-b-2", "wisp-b"]
