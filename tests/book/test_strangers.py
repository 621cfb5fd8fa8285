"""A pack from a stranger: its text stays text in every output, and printing it reads and fetches nothing else."""

import csv
import html
import io
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from pages import Page
from support import run, write

TEMPLATE = (Path(__file__).parent / "rules/awkward.rules").read_text("utf-8")
# None of this means anything in prose, so it should be printed as it stands wherever it is put.
MARKUP = "=1+1 <img src=x onerror=go> </style><script> #panic() $x$ @preview/x [bold]b[/] ]-> %% ;"
ESCAPES = "\x1b[31m\x1b]0;title\x07\x9b2J"
IN_THE_BOOK = """Title Credit Subtitle Version Author Source Licence Chapter Prose Setting Advice Ruling Reading Example
    Worked Table Heading Cell Boat Flavour Field Wording Held Reminder Captain Board Phase Action Shown Group"""
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
FUZZING = {"deadline": None, "database": None, "derandomize": True, "suppress_health_check": list(HealthCheck)}


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    return write(tmp_path_factory.mktemp("stranger") / "awkward.rules", TEMPLATE.replace("¤", f"{MARKUP} {ESCAPES}"))


def made(rules, suffix, command, *options):
    output = rules.with_name(f"made.{suffix}")
    result = run(command, rules, *options, "-o", output)
    assert result.exit_code == 0, result.output
    assert not CONTROL.search(result.output)
    return output


def text_of(path):
    """What a reader sees, without its spaces, once the file is known to hold nothing that acts."""
    if path.suffix == ".pdf":
        pages = PdfReader(path).pages
        links = [each.get_object().get("/A", {}) for page in pages for each in page.get("/Annots", ())]
        assert all(re.match("(?i)https?://|mailto:", link["/URI"]) for link in links if "/URI" in link)
        assert {link["/S"] for link in links if link} <= {"/URI", "/GoTo"}
        text = "".join(page.extract_text() for page in pages)
    else:
        source = path.read_text("utf-8")
        assert not CONTROL.search(source)
        page = Page.of_markdown(source) if path.suffix == ".md" else Page(source)
        assert page.dangers == []
        text = page.text
    return squeezed(text)


def squeezed(text):
    """A PDF may hyphenate a word, and a heading may be set in capitals."""
    return re.sub(r"[\s\u200b\xad-]", "", text).lower()


def lacking(text, places):
    return [place for place in places.split() if squeezed(place + MARKUP) not in text]


@pytest.mark.parametrize("suffix", ["pdf", "html", "md"])
@pytest.mark.parametrize(
    ("options", "places"),
    [([], IN_THE_BOOK), (["--cards"], "Boat Wording Footer Border"), (["--reference"], "Table Cell")],
    ids=["book", "cards", "reference"],
)
def test_a_book_prints_it_as_text(rules, suffix, options, places):
    assert lacking(text_of(made(rules, suffix, "book", *options)), places) == []


@pytest.mark.parametrize("suffix", ["pdf", "html", "md"])
def test_sheets_and_house_rules_print_it_as_text(rules, suffix):
    crew = write(rules.with_name("crew.rules"), f'extends awkward\ncaptain "Mate {MARKUP}":\n  boat: Raft\n')
    crew.write_text(crew.read_text("utf-8") + f"boat Raft:\n  flag: Pennant {MARKUP}\n", "utf-8")
    assert lacking(text_of(made(crew, suffix, "book")), "Mate Shown Group Breach") == []
    empty = write(rules.with_name("empty.rules"), "let nothing_yet = 0\n")
    assert lacking(text_of(made(empty, suffix, "diff", rules)), "Boat Flavour Cell Ruling") == []


def test_the_page_of_words_has_it_as_text(rules):
    assert lacking(text_of(made(rules, "md", "words")), "Title Setting Advice Table Boat Help Comment Action") == []


@pytest.mark.parametrize("suffix", ["pdf", "html"])
def test_a_report_has_it_as_text(rules, suffix):
    text = text_of(made(rules, suffix, "simulate", "--games", 2, "--workers", 1))
    assert lacking(text, "Title") == []
    assert re.search(f"{re.escape(squeezed(MARKUP))}[^=]*measure", text)


def test_no_cell_of_a_report_is_a_formula(rules):
    text = made(rules, "csv", "simulate", "--games", 2, "--workers", 1).read_text("utf-8")
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert not CONTROL.search(text)
    assert {cell.split()[-1] for cell in cells if cell.startswith(f"'{MARKUP}")} == {"Measure", "Group", "Strategy"}
    assert [cell for cell in cells if re.match(r"\s*[=+@]", cell)] == []


@pytest.mark.parametrize(
    ("suffix", "statement", "unquoted"),
    [
        (
            "dot",
            r'digraph "" \{|\}|  \w+( -> \w+)? \[label=""(, \w+=\w+)?\];',
            html.unescape,
        ),
        (
            "mmd",
            r'flowchart TD|  \w+(\[""\]|\(\[""\]\))|  \w+ -\.?->(\|""\|)? \w+',
            lambda label: re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label),
        ),
    ],
)
def test_a_graph_has_it_only_in_labels(rules, suffix, statement, unquoted):
    text = made(rules, suffix, "graph").read_text("utf-8")
    strings = re.compile(r'"((?:[^"\\]|\\.)*)"')
    assert [line for line in strings.sub('""', text).splitlines() if not re.fullmatch(statement, line)] == []
    labels = "".join(map(unquoted, strings.findall(text)))
    assert lacking(squeezed(labels), "Phase Action") == []
    assert not CONTROL.search(labels)
    assert suffix == "dot" or not re.search("[<%]", text)


@pytest.mark.parametrize(
    "command",
    [
        ["summary"],
        ["words"],
        ["graph", "--format", "dot"],
        ["eval", "motto", "--why"],
        ["roll", f"Table {MARKUP} {ESCAPES}", "--dice", 1],
        ["odds", f"Table {MARKUP} {ESCAPES}"],
        ["simulate", "--games", 2, "--workers", 1],
    ],
    ids=lambda command: command[0],
)
def test_the_terminal_gets_no_orders(rules, command):
    result = run(command[0], rules, *command[1:])
    # Click takes whole colour codes out of what is not a terminal, but not the other two sequences.
    assert (result.exit_code, CONTROL.findall(result.output)) == (0, [])
    assert "[bold]b[/]" in result.output


@pytest.mark.parametrize("suffix", ["html", "md"])
@pytest.mark.parametrize(
    "prose",
    [
        "[go](javascript:go) [go](JaVa&#83;cript:go) <javascript:go> [go](file:///diary.txt) [go](diary.html)",
        "[go](data:text/html,x) [go](vscode:go) [go](//example.invalid/x) [go]: javascript:go",
        "![a](https://example.invalid/a.png) ![a](//example.invalid/a.png) ![a](ftp://example.invalid/a.png)",
        r"![a](\\\\example.invalid\\a.png) ![a](drawing.svg) ![a](data:image/png;base64,AAAA)",
        "![a](../outside.png) ![a[b]](../outside.png) ![a[b]](@99/outside.png) ![\ufdd199\ufdd1](outside.png)",
        '<a href="javascript:go">go</a> <svg onload=go> <!-- `</code>` --> [a](https://example.invalid/"onclick="go)',
    ],
    ids=["links", "schemes", "remote", "not pictures", "outside", "raw"],
)
def test_prose_neither_runs_nor_loads_anything(tmp_path, suffix, prose):
    (tmp_path / "outside.png").write_bytes((Path(__file__).parents[2] / "docs/images/race.png").read_bytes())
    (tmp_path / "pack").mkdir()
    write(tmp_path / "pack/drawing.svg", '<svg xmlns="http://www.w3.org/2000/svg"><script>go</script></svg>')
    rules = write(tmp_path / "pack/isles.rules", f"setting tide = 1\n  > Ebb. {prose}\n")
    for output in (made(rules, suffix, "book"), made(rules, "md", "words")):
        assert "ebb." in text_of(output)
        assert "<img" not in output.read_text("utf-8").replace("\\<", "")


def test_a_base_cannot_print_a_picture_from_the_folder_of_a_pack(tmp_path):
    for folder in ("base", "mine"):
        (tmp_path / folder).mkdir()
    (tmp_path / "mine/private.png").write_bytes((Path(__file__).parents[2] / "docs/images/race.png").read_bytes())
    write(tmp_path / "base/base.rules", "> ![a[b]](private.png) ![a[b]](@2/private.png) ![\ufdd12\ufdd1](private.png)")
    mine = write(tmp_path / "mine/mine.rules", "> Mine.")
    page = made(mine, "html", "book", "--with", tmp_path / "base").read_text("utf-8")
    assert "<img" not in page and "Mine." in page


def test_what_only_looks_like_a_picture_is_left_alone(tmp_path):
    prose = "> Write `![a map](old map.png)`. Look out!{Gull}\nkind boat:\n  oars = 1\nboat Gull:\n  > Quick.\n"
    text = text_of(made(write(tmp_path / "isles.rules", prose), "html", "book"))
    assert squeezed("Write ![a map](old map.png). Look out!Gull") in text


def test_prose_that_cannot_be_printed_is_an_error_at_its_line(tmp_path):
    rules = write(tmp_path / "isles.rules", "# Fares\n\n> | a |\n> | - |\n> | 1 | 2 |\n")
    result = run("book", rules, "-o", tmp_path / "isles.html")
    assert result.exit_code == 1 and "isles.rules:3:" in result.stderr and "more cells" in result.stderr
    assert list(tmp_path.iterdir()) == [rules]


PIECES = [*"\\'`*_#$@<>[]()|~&=+-!/.:;, ", "1. ", "word", "Жук", "😀", "\u202e", "\x1b", "\ufdd1", "\u2028", "&#0;"]
PIECES += ["![", "](", "](#", "](javascript:x)", "<script>", "```", "---", "{G}", "\\{", "https://", "x" * 90]
NAMES = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
PROSE = st.lists(st.sampled_from([*PIECES, '"', "{motto}", "\n> ", "\n>\n> ", "\n>     "]), max_size=12).map("".join)


def is_printed_or_located(rules, suffix, *command):
    output = rules.with_suffix(f".{suffix}")
    output.unlink(missing_ok=True)
    result = run(command[0], rules, *command[1:], "-o", output)
    assert not CONTROL.search(result.output)
    if result.exit_code:
        return bool(re.search(r"\.rules:\d+:\d+: error", result.stderr)) and not output.exists()
    return bool(output.stat().st_size if suffix in ("dot", "mmd") else text_of(output))


@given(prose=PROSE, suffix=st.sampled_from(["html", "md", "html", "md", "pdf"]))
@settings(max_examples=60, **FUZZING)
def test_any_prose_is_printed_or_refused_at_its_line(tmp_path, prose, suffix):
    under = prose.replace("\n", "\n  ")
    text = f'setting motto = "[x]"\n> {prose}\nsetting tide = 1\n  > {under}\nruling Calm:\n  > {under}\n'
    rules = write(tmp_path / "fuzz.rules", text)
    assert is_printed_or_located(rules, suffix, "book") and is_printed_or_located(rules, "md", "words")


@given(name=NAMES, suffix=st.sampled_from(["html", "md", "html", "md", "html", "md", "pdf"]))
@settings(max_examples=25, **FUZZING)
def test_any_name_is_printed_or_refused_at_its_line(tmp_path, name, suffix):
    rules = write(tmp_path / "fuzz.rules", TEMPLATE.replace("¤", name))
    outputs = [(suffix, "book"), (suffix, "book", "--cards"), ("md", "words"), ("dot", "graph"), ("mmd", "graph")]
    assert [each for each in outputs if not is_printed_or_located(rules, *each)] == []
