"""Past each limit the refusal is quick and clear, and up to it things work."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile

import pytest

from input.child import run_child
from rulewright.cards import read_decklist, resolve
from rulewright.support import limits
from support import ROOT, run, run_json, write


def lines(template, count):
    """`@` is the line's number, and `^` the next."""
    return "".join(template.replace("@", str(n)).replace("^", str(n + 1)) + "\n" for n in range(count))


def repeating(start, step, times=60):
    return f"let x:\n  let t = {start}\n  repeat {times} times:\n    set t to {step}\n  result is t\n"


def refusal(folder, *arguments, **options):
    done = run_child(folder, *arguments, **options)
    assert done.returncode == 1
    return done.stdout + done.stderr


WRITTEN = {
    "file": (" " * 5_000_001, "larger than 5,000,000 bytes"),
    "line": ("> " + "a" * 20_001, "longer than 20,000 characters"),
    "continued": ("let x = 1\n" + "  + 1\n" * 20_000, "more than 500 lines"),
    "blocks": ("to go:\n" + "".join(" " * n + "if yes:\n" for n in range(1, 900)), "nested more than 30"),
    "brackets": ("let x = " + "(" * 9000 + "1" + ")" * 9000, "nested more than 30"),
    "sum": ("let x = 1" + "+1" * 9000, "more than 200 parts"),
    "type": ("kind box:\n  inside: " + "list of " * 2000 + "number", "more than 200 parts"),
    "branches": ("to go:\n  if no: stop\n" + "  else if no: stop\n" * 2000, "more than 200 branches"),
    "lets": (lines("let v@ = v^ + 1", 3000) + "let v3000 = 1", "too long or too deep"),
    "choices": (
        "kind t\nt A (c: t):\nkind u:\n  f: t\nu B:\n  f: " + "A (" * 3000 + "A" + ")" * 3000,
        "too long or too deep",
    ),
    "kinds": (lines("kind k@ extends k^", 3000) + "kind k3000", "more than 30 deep"),
    "digits": ("let x = " + "9" * 5000, "more than 1,000 digits"),
    "dice": ("let x = roll 1001d6", "1 to 1,000 dice"),
    "sides": ("let x = roll d1000001", "1,000,000 sides"),
    "results": ("table T:\n  | 1000d1000000 | r |\n  | 1+ | a |", "more than 10,000 results"),
    "columns": ("table T:\n  " + "| a " * 4000 + "\n" + "  | 1\n" * 30_000, "more than 100 columns"),
    "board": ("board Yard:\n  size: 9999 by 9999", "at most 26 a side"),
    "wordings": ('kind e\npattern e "' + "<a|a>" * 40 + '"', "more than 512 ways"),
    "errors": ("?\n" * 100_000, "more than 500 problems"),
    "quotation": ('let x = "' + "{a}" * 60, "never closed"),
}


@pytest.mark.parametrize("case", WRITTEN)
def test_rules_past_a_limit(tmp_path, case):
    text, said = WRITTEN[case]
    (tmp_path / "t.rules").write_text(text)
    assert said in refusal(tmp_path, "check", "t.rules")


RUNAWAYS = {
    "recursion": ("let f(n) gives number = f(n + 1)\nlet x = f(1)", "without end"),
    "steps": ("let x:\n  repeat while yes:\n    let t = 1\n  result is 1", "1,000,000 steps"),
    "ranges": ("let t = numbers(1, 2000)\nlet x = 1 for each a in t for each b in t for each c in t", "1,000,000"),
    "list": (repeating("[1]", "t + t"), "more than 1,000,000 items"),
    "number": (repeating("3", "t * t"), "more than 1,000 digits"),
    "fraction": (repeating("1/3", "t + 1 / t"), "more than 1,000 digits"),
    "sum": (repeating("3", "t + t", 100_000), "more than 1,000 digits"),
    "text": (repeating('"ab"', "t + t"), "more than 1,000,000 characters"),
    "quoted text": (repeating('"ab"', '"{t}{t}"'), "more than 1,000,000 characters"),
    "added dice": (repeating("d6", "t + t"), "more than 1,000 dice"),
    "calls": ("let f(n) gives number = 1 if n < 1 else f(n - 1) + f(n - 1)\nlet x = f(80)", "1,000,000 steps"),
    "quoted tables": (
        lines("table T@:\n  | d1 | r |\n  | 1 | {T^}{T^} |", 40)
        + "table T40:\n  | d1 | r |\n  | 1 | a |\nlet x = roll T0",
        "1,000,000 steps",
    ),
    "power": ("let x = raised(9, raised(9, 9))", "more than 1,000 digits"),
    "dice": ("let x = roll dice(99999999, d6)", "cannot be rolled"),
    "rolls": (
        "table T:\n  | d100 | r |\n  | 1-99 | roll 100 times |\n  | 100 | a |\nlet x = roll T",
        "does not end",
    ),
}


@pytest.mark.parametrize("case", RUNAWAYS)
def test_rules_that_run_past_a_limit(tmp_path, case):
    text, said = RUNAWAYS[case]
    write(tmp_path / "t.rules", text)
    assert said in refusal(tmp_path, "eval", "t.rules", "x", "--seed", 1)


def test_a_long_chain_of_packs(tmp_path):
    for n in range(1200):
        write(tmp_path / f"p{n}.rules", f"extends p{n + 1}")
    assert "more than 30 deep" in refusal(tmp_path, "check", "p0.rules")


@pytest.mark.parametrize(("words", "pattern"), [(201, "a (r: e)"), (100, "(l: e) (r: e) (s: list of e)")])
def test_wording_that_is_too_long_or_too_ambiguous_is_a_reminder(tmp_path, words, pattern):
    text = f'kind e\nkind c:\n  text: wording of e\npattern e "a"\npattern e "{pattern}"\nc A:\n  text: ' + "a " * words
    write(tmp_path / "t.rules", text)
    assert "0 of 1 line of wording automated" in run_child(tmp_path, "check", "t.rules").stdout


WITHIN = {
    "sum": ("let x = 1" + " + 1" * 198, 199),
    "brackets": ("let x = " + "(1 + " * 30 + "1" + ")" * 30, 31),
    "branches": ("let x:\n" + "  if no: result is 1\n" + "  else if no: result is 1\n" * 99 + "  result is 2", 2),
    "lets": ("let x = v0\n" + lines("let v@ = v^ + 1", 40) + "let v40 = 0", 40),
    "kinds": (lines("kind k@ extends k^", 29) + "kind k29:\n  n: number = 3\nk0 Last:\nlet x = Last.n", 3),
    "results": ("table T:\n  | d10000 | n |\n" + lines("  | ^ | @ |", 10_000) + "let x = T[10000].n", 9999),
}


@pytest.mark.parametrize("case", WITHIN)
def test_rules_within_the_limits(tmp_path, case):
    text, value = WITHIN[case]
    path = write(tmp_path / "t.rules", text)
    assert run("fmt", path).exit_code == 0
    assert run_json("eval", path, "x") == value


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def understated(data, size):
    """A zip that claims its one member is 9 bytes."""
    return data.replace(size.to_bytes(4, "little"), (9).to_bytes(4, "little"))


ZIPS = {
    "files": (lambda: zipped({f"{n}.rules": "" for n in range(2001)}), "more than 2,000 files"),
    "bytes": (lambda: zipped({f"{n}.png": bytes(5_000_000) for n in range(21)}), "100,000,000 bytes"),
    "rules": (lambda: zipped({f"{n}.rules": "\n" * 4_000_000 for n in range(20)}), "10,000,000 bytes of rules"),
    "member": (lambda: zipped({"a.rules": " " * 60_000_000}), "larger than 5,000,000 bytes"),
    "lying": (lambda: understated(zipped({"a.rules": " " * 60_000_001}), 60_000_001), "damaged"),
    "method": (lambda: zipped({"a.rules": " "}, zipfile.ZIP_BZIP2), "compressed in an unusual way"),
}


@pytest.mark.parametrize("case", ZIPS)
def test_a_zip_past_a_limit(tmp_path, case):
    make, said = ZIPS[case]
    (tmp_path / "t.zip").write_bytes(make())
    assert said in refusal(tmp_path, "check", "t.zip")


def bomb(compress):
    """Streams laid end to end unpack as one: here to a card of two thousand million bytes."""
    return compress(b'[{"object": "card", "keywords": [') + compress((b'"' + b"a" * 1997 + b'",') * 1000) * 1000


def laughs(root, body):
    entities = lines('<!ENTITY e^ "' + "&e@;" * 10 + '">', 9)
    return f'<!DOCTYPE {root} [<!ENTITY e0 "ha">{entities}]><{root}>{body}</{root}>'.encode()


CARD_DATA = {
    "gz": (lambda: bomb(gzip.compress)[:200_000], "unpacks to more than"),
    "xz": (lambda: bomb(lzma.compress)[:100_000], "unpacks to more than"),
    "bz2": (lambda: bomb(bz2.compress), "unpacks to more than"),
    "gz in a zip": (lambda: zipped({"a.gz": bomb(gzip.compress)}), "unpacks to more than"),
    "method": (lambda: zipped({"a.json": "[]"}, zipfile.ZIP_BZIP2), "compressed in an unusual way"),
    "text": (lambda: b'[{"object": "card", "name": "' + b"[a" * 2_000_000, "longer than 1,000,000 bytes"),
    "nested": (lambda: b'[{"object": "card", "a": ' + b'["]\\"]",' * 500_000, "nested more than 30 deep"),
    "only nested": (lambda: b"[" * 500_000, "is not card data"),
    "entities": (
        lambda: laughs("cockatrice_carddatabase", "<cards><card><name>&e9;</name></card></cards>"),
        "amplification",
    ),
    "cost": (lambda: json.dumps([{"object": "card", "name": "A", "mana_cost": f"{{{'9' * 400}}}"}]).encode(), "large"),
}


@pytest.mark.parametrize("case", CARD_DATA)
def test_card_data_past_a_limit(tmp_path, case):
    make, said = CARD_DATA[case]
    (tmp_path / "data").write_bytes(make())
    assert said in refusal(tmp_path, "cards", "import", "data", RULEWRIGHT_HOME=str(tmp_path))


DECKS = {
    "bytes": (b"1" * 5_000_001, "larger than 5,000,000 bytes"),
    "lines": (b"1 Opt\n" * 50_001, "more than 50,000 lines"),
    "entities": (laughs("Deck", "&e9;"), "declares entities"),
}


@pytest.mark.parametrize("case", DECKS)
def test_a_decklist_past_a_limit(tmp_path, case):
    data, said = DECKS[case]
    (tmp_path / "list").write_bytes(data)
    with (tmp_path / "list").open("rb") as piped:
        assert said in refusal(tmp_path, "deck", "-", stdin=piped)


def test_a_picture_past_the_limit_is_left_out(tmp_path):
    (tmp_path / "t.zip").write_bytes(zipped({"t.rules": "> ![A map](map.png)", "map.png": bytes(30_000_001)}))
    assert "larger than 30,000,000 bytes" in run_child(tmp_path, "book", "t.zip", "-o", "t.html").stderr


def test_only_the_first_wrong_names_get_suggestions():
    deck = resolve(read_decklist(lines("1 Card @", 300).encode(), "list"), lambda name: None, lambda name: ["Opt"])
    assert ["Opt" in problem.message for problem in deck.problems] == [True] * 100 + [False] * 200


def test_the_manual_gives_every_limit():
    page = (ROOT / "docs/homebrewers/problems.md").read_text(encoding="utf-8")
    section = page.partition("## Limits")[2].partition("\n## ")[0]
    given = set(re.findall(r"\d[\d,]*\d", section))
    assert {f"{value:,}" for name, value in vars(limits).items() if name.isupper()} <= given
