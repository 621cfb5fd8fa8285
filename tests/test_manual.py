"""Each tutorial and worked page is followed from an empty folder. The pages of words are up to date.

Their fenced blocks are of these sorts:

- `rules` or `decklist` starts with `// NAME`, and is that file; or with `// at the end of NAME`, and is added to it.
- One with no label is only shown.
- `diff` starts with `// in NAME`, and puts its `+` lines in place of its `-` lines.
- `console` has commands after `$`, each over what it prints. A line after `>` is typed in, and `...` stands
  for anything. In a `console sampled` block the figures may differ, as they do when a deck changes.
"""

import gc
import re
import shlex
from pathlib import Path

import click
import pytest

from public_names import commands
from rulewright.packs.sources import bundled_names
from support import ROOT, run

TUTORIALS = [
    *sorted(ROOT.glob("docs/*/tutorial-*.md")),
    ROOT / "docs/game-masters/adventures.md",
    ROOT / "docs/game-masters/enemy-decks.md",
    ROOT / "docs/homebrewers/wording.md",
]
# Each of these plays many games of Magic.
LONG = ("tutorial-3-adventure", "tutorial-4-game-night", "enemy-decks", "tutorial-6-horde")
PAGES = [ROOT / "README.md", *sorted(page for page in ROOT.glob("docs/**/*.md") if page.parent.name != "words")]
FENCE = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def _collect_garbage_lazily():
    """As the command does. Each of these tests loads a large ruleset several times."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    yield
    gc.set_threshold(*usual)


def save(block):
    adding, name, text = re.fullmatch(r"// (at the end of )?(\S+)\n(.*)", block, re.DOTALL).groups()
    Path(name).write_text(Path(name).read_text("utf-8") + "\n" + text if adding else block, "utf-8")


def edit(block):
    first, *lines = block.splitlines(keepends=True)
    path = Path(first.removeprefix("// in ").strip())
    old, new = ("".join(line[1:] for line in lines if line[0] in signs) for signs in (" -", " +"))
    text = path.read_text("utf-8")
    assert text.count(old) == 1, f"{path} should have this once:\n{old}"
    path.write_text(text.replace(old, new), "utf-8")


def significant(text, sampled):
    """The lines that say something, without their spacing or the bars of charts."""
    text = re.sub("[█-▏]", "", text)
    text = re.sub(r"[-+]?\d+(?:[.,]\d+)*", "0", text) if sampled else text
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def shows(page, printed, sampled=False):
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in significant(page, sampled)
    )
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in significant(printed, sampled))))


def converse(block, sampled):
    before, *exchanges = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert exchanges and not before
    for exchange in exchanges:
        command, _, page = exchange.partition("\n")
        program, *arguments = shlex.split(command)
        assert program == "rulewright"
        typed = "".join(f"{line}\n" for line in re.findall(r"^> ?(.*)", page, re.MULTILINE))
        result = run(*arguments, typed=typed)
        assert shows(page, result.output, sampled), f"$ {command}\n{result.output}"
        assert result.exit_code == (1 if "error[" in page else 0), f"$ {command}\n{result.output}"
        for name in re.findall(r"^Wrote (\S+\.\w+)", page, re.MULTILINE):
            assert Path(name).stat().st_size


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, id=page.stem, marks=pytest.mark.soak if page.stem in LONG else ()) for page in TUTORIALS],
)
def test_a_tutorial_does_what_it_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    steps = {
        "rules": save,
        "decklist": save,
        "diff": edit,
        "": lambda block: None,
        "console": lambda block: converse(block, sampled=False),
        "console sampled": lambda block: converse(block, sampled=True),
    }
    blocks = FENCE.findall(page.read_text("utf-8"))
    assert blocks
    for sort, block in blocks:
        steps[sort](block)


def test_output_that_differs_from_the_page_is_noticed():
    printed = "Saving\n\nWon 3 of 4\nThe end\n"
    assert shows("...\nWon 3 ...\n...", printed) and shows("...\nWon 1 of 4\n...", printed, sampled=True)
    assert not shows("...\nWon 1 of 4\n...", printed)
    assert not shows("Saving\nThe end", printed)
    assert not shows("...\nThe end\nWon 3 of 4\n...", printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_links_to_pages_and_headings_that_exist(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text("utf-8")))
    for name, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("index", [ROOT / "README.md", ROOT / "docs/README.md"], ids=["readme", "manual"])
def test_an_index_leads_to_every_page(index):
    linked = {index.parent / name for name in re.findall(r"\]\(([^)#]+)", index.read_text("utf-8"))}
    assert [page for page in PAGES if page.name != "README.md" and page not in linked] == []


@pytest.mark.parametrize("name", bundled_names())
def test_the_page_of_words_is_up_to_date(name):
    page = ROOT / f"docs/words/{name}.md"
    assert page.exists() and page.read_text("utf-8") == run("words", name).stdout, "run: make words"


def test_the_page_of_commands_has_each_command_with_just_its_options():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    rows = re.findall(r"^\| `([a-z]+(?: [a-z]+)?)(.*?)` \|.*\|(.*)\|$", page, re.MULTILINE)
    told = {
        name: {*re.findall(r"[\[ ](--?[a-z-]+)", usage), *(["--json"] if as_json.strip() else [])}
        for name, usage, as_json in rows
    }
    options = {
        name: {each.opts[0] for each in command.params if isinstance(each, click.Option) and not each.hidden}
        for name, command in commands()
    }
    assert told == {name: flags - {"--with", "--set"} for name, flags in options.items()}
