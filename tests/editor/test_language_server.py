"""`rulewright lsp`, as a separate process, driven over stdio by pygls's own client."""

import asyncio
import sys
import textwrap

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

from pages import Page
from support import run, write

BASE = """
    # Boats

    setting starting_coins = 50
      > What each captain begins with.

    kind port:
      one of: Wick, Gull, Port of Ayr
    kind boat:
      oars: number
        > How many can row.
      home: port
      rival: optional boat
      motto: text
    kind barge extends boat:
      oars = 0

    boat Gull:
      > Carries {oars} oars.
      oars: 4
      home: Gull
      motto: Gull

    table Weather:
      | 2d6  | result |
      | 2-6  | Rain   |
      | 7    | Fog    |
      | 8-12 | Sun    |

    event (boat: boat) sinks
    to refit (boat: boat) with (amount: number) oars:
      say "{boat} has {boat.oars + amount}"
"""
PACK = """
    extends base

    change starting_coins to 56

    boat 𝔗ern:
      oars: 2
      home: Gull
      rival: Gull

    when a boat sinks:
      let storm = roll Weather
      refit Gull with starting_coins oars
"""


class Editor:
    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("test", "1")
        self.problems, self.texts, self.version = {}, {}, 0
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self._published(params))
        self.wait(self.client.start_io(sys.executable, "-m", "rulewright", "lsp"))
        item = lsp.ClientCompletionItemOptions(snippet_support=True)
        abilities = lsp.TextDocumentClientCapabilities(
            completion=lsp.CompletionClientCapabilities(completion_item=item)
        )
        self.ask("initialize", lsp.InitializeParams(lsp.ClientCapabilities(text_document=abilities)))

    def _published(self, params):
        self.problems[params.uri] = params

    def wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 60))

    def ask(self, method, params):
        async def asked():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(asked())

    def until(self, condition):
        async def waiting():
            while not condition():
                await asyncio.sleep(0.005)

        self.wait(waiting())

    def type(self, path, text):
        """Put text in a file without saving it, and give its problems."""
        uri, text = path.as_uri(), textwrap.dedent(text).lstrip("\n")
        self.version += 1

        async def told():
            if path in self.texts:
                change = lsp.TextDocumentContentChangeWholeDocument(text)
                named = lsp.VersionedTextDocumentIdentifier(self.version, uri)
                self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(named, [change]))
            else:
                item = lsp.TextDocumentItem(uri, "rulewright", self.version, text)
                self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

        self.wait(told())
        self.texts[path] = text
        self.until(lambda: uri in self.problems and self.problems[uri].version == self.version)
        return list(self.problems[uri].diagnostics)

    def at(self, path, marked):
        """The point in a file where ‸ stands in a piece of its text."""
        text = self.texts[path]
        before = text[: text.rindex(marked.replace("‸", "")) + marked.index("‸")].split("\n")
        position = lsp.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)
        return {"text_document": lsp.TextDocumentIdentifier(path.as_uri()), "position": position}

    def close_all(self):
        async def told():
            for path in self.texts:
                named = lsp.TextDocumentIdentifier(path.as_uri())
                self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(named))

        self.wait(told())
        self.texts.clear()

    def exit(self):
        """Gives what the server wrote to standard error, which an editor shows as its log."""

        async def stopped():
            self.client.exit(None)
            log = await self.client._server.stderr.read()
            await self.client.stop()
            return log.decode()

        log = self.wait(stopped())
        self.loop.close()
        return log


@pytest.fixture(scope="module")
def editor():
    started = Editor()
    yield started
    started.ask("shutdown", None)
    assert "Traceback" not in started.exit()


@pytest.fixture
def base(editor, tmp_path):
    path = write(tmp_path / "base.rules", "ruleset Base:\n  version: 1\n" + textwrap.dedent(BASE))
    yield path
    editor.close_all()


@pytest.fixture
def pack(editor, base):
    path = write(base.with_name("pack.rules"), PACK)
    assert editor.type(path, PACK) == []
    return path


def applied(text, edits):
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = edit.range.start, edit.range.end
        head, tail = lines[start.line][: 2 * start.character], lines[end.line][2 * end.character :]
        lines[start.line : end.line + 1] = [head + edit.new_text.encode("utf-16-le") + tail]
    return "\n".join(line.decode("utf-16-le") for line in lines)


def test_problems_come_and_go_with_unsaved_text(editor, pack):
    (problem,) = editor.type(pack, PACK.replace("oars: 2", "oars: 2\n      > 𝔗 {oras}"))
    assert "did you mean oars?" in problem.message
    assert problem.range == lsp.Range(lsp.Position(6, 8), lsp.Position(6, 12))
    assert [each.code for each in editor.type(pack, PACK.replace("base", "bsae"))] == ["missing-file"]
    assert editor.type(pack, PACK) == []


def test_an_unsaved_edit_to_a_base_reaches_its_pack(editor, base, pack):
    editor.type(base, base.read_text("utf-8").replace("rival:", "foe:"))
    editor.until(lambda: editor.problems[pack.as_uri()].diagnostics)
    assert editor.problems[pack.as_uri()].diagnostics[0].code == "unknown-field"


def test_a_chapter_is_checked_with_the_rest_of_its_folder(editor, base):
    chapter = write(base.with_name("more.rules"), "boat Skua:\n  oars: 2\n  home: Wick\n")
    assert editor.type(chapter, chapter.read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("typed", "label", "inserted"),
    [
        ("bar", "barge", "barge"),
        ("change boat G", "Gull", "Gull"),
        ("boat Skua:\n  hom", "home:", "home: "),
        ("boat Skua:\n  home: Port of", "Port of Ayr", "Port of Ayr"),
        ("when a boat s", "a boat sinks", "${1:a boat} sinks"),
        ("to go:\n  ref", "refit boat with amount oars", "refit ${1:boat} with ${2:amount} oars"),
        ("to go (boat: boat):\n  say boat.ri", "rival", "rival"),
        ("> You have {starting_c", "starting_coins", "starting_coins"),
        ("let sky = roll Wea", "Weather", "Weather"),
    ],
)
def test_completion(editor, pack, typed, label, inserted):
    editor.type(pack, f"extends base\n{typed}")
    (item,) = editor.ask("textDocument/completion", lsp.CompletionParams(**editor.at(pack, f"{typed}‸"))).items
    assert (item.label, item.text_edit.new_text) == (label, inserted)
    assert item.label.startswith(editor.texts[pack].split("\n")[-1][item.text_edit.range.start.character :])


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("rival: G‸ull", "Carries 4 oars."),
        ("home: G‸ull", "**Gull** (port)"),
        ("o‸ars: 2", "How many can row."),
        ("with start‸ing_coins", "What each captain begins with."),
        ("with start‸ing_coins", "It is 56."),
        # Of 36 throws, 15 make 2 to 6 and 6 make 7.
        ("Wea‸ther", "| 41.7% (5/12) | 2-6 | Rain |\n| 16.7% (1/6) | 7 | Fog |"),
    ],
)
def test_hover(editor, pack, marked, said):
    assert said in editor.ask("textDocument/hover", lsp.HoverParams(**editor.at(pack, marked))).contents.value


def test_hover_on_dice_gives_their_odds(editor, pack):
    editor.type(pack, "let damage = 2d4 + 1")
    text = editor.ask("textDocument/hover", lsp.HoverParams(**editor.at(pack, "2‸d4"))).contents.value
    assert "from 3 to 9, and 6 on average" in text
    assert "| 6 | 25.0% (1/4) |" in text


@pytest.mark.parametrize(
    ("marked", "line"),
    [
        ("rival: G‸ull", "boat Gull:"),
        ("home: G‸ull", "  one of: Wick, Gull, Port of Ayr"),
        ("ho‸me", "  home: port"),
        ("bo‸at 𝔗ern", "kind boat:"),
        ("re‸fit", "to refit (boat: boat) with (amount: number) oars:"),
        ("si‸nks", "event (boat: boat) sinks"),
        ("with start‸ing_coins", "setting starting_coins = 50"),
        ("extends ba‸se", "ruleset Base:"),
    ],
)
def test_definitions_are_found_in_the_base(editor, base, pack, marked, line):
    (found,) = editor.ask("textDocument/definition", lsp.DefinitionParams(**editor.at(pack, marked)))
    assert (found.uri, base.read_text("utf-8").split("\n")[found.range.start.line]) == (base.as_uri(), line)


def test_a_bundled_ruleset_can_be_visited_but_not_renamed(editor, pack):
    editor.type(pack, "extends planeswalker\nchange race Orochi:\n  > Snakes.\n")
    (found,) = editor.ask("textDocument/definition", lsp.DefinitionParams(**editor.at(pack, "Oro‸chi")))
    assert "/rulesets/planeswalker/" in found.uri
    with pytest.raises(JsonRpcException, match="belongs to Planeswalker"):
        editor.ask("textDocument/prepareRename", lsp.PrepareRenameParams(**editor.at(pack, "Oro‸chi")))


def test_the_outline_nests_under_headings(editor, base):
    editor.type(base, BASE)
    named = lsp.TextDocumentIdentifier(base.as_uri())
    (chapter,) = editor.ask("textDocument/documentSymbol", lsp.DocumentSymbolParams(named))
    names = ["starting_coins", "port", "boat", "barge", "Gull", "Weather"]
    assert [each.name for each in chapter.children][:6] == names
    assert [each.name for each in chapter.children[2].children] == ["oars", "home", "rival", "motto"]


@pytest.mark.parametrize(
    ("marked", "new", "changes"),
    [
        (
            "boat G‸ull",
            "Sea Mew",
            {"boat Gull": "boat Sea Mew", "rival: Gull": "rival: Sea Mew", "refit Gull": "refit Sea Mew"},
        ),
        (
            "boat G‸ull",
            "Up, Up!",
            {"boat Gull": "boat Up, Up!", "rival: Gull": "rival: Up, Up!", "refit Gull": 'refit "Up, Up!"'},
        ),
        ("Wick, G‸ull", "Oban", {"Wick, Gull": "Wick, Oban", "home: Gull": "home: Oban"}),
        ("o‸ars: number", "sweeps", {"  oars": "  sweeps", "{oars}": "{sweeps}", ".oars": ".sweeps"}),
        ("start‸ing_coins", "purse", {"starting_coins": "purse"}),
        ("table Wea‸ther", "Sky", {"Weather": "Sky"}),
        ("kind p‸ort", "haven", {" port": " haven"}),
    ],
)
def test_rename_changes_what_is_meant_in_every_pack_and_nothing_else(editor, base, marked, new, changes):
    pack = write(base.with_name("pack.rules"), PACK)
    editor.type(base, base.read_text("utf-8"))
    edit = editor.ask("textDocument/rename", lsp.RenameParams(**editor.at(base, marked), new_name=new))
    for path in (base, pack):
        expected = path.read_text("utf-8")
        for old, replacement in changes.items():
            expected = expected.replace(old, replacement)
        assert applied(path.read_text("utf-8"), edit.changes.get(path.as_uri(), [])) == expected
        path.write_text(expected, "utf-8")
    assert run("check", pack).exit_code == 0


def test_rename_refuses_a_name_that_is_taken(editor, pack):
    with pytest.raises(JsonRpcException, match="declared twice"):
        editor.ask("textDocument/rename", lsp.RenameParams(**editor.at(pack, "𝔗e‸rn"), new_name="Gull"))


def test_a_misspelt_name_has_a_quick_fix(editor, pack):
    (problem,) = editor.type(pack, "extends base\nlet rich = startng_coins + 1\n")
    asked = lsp.CodeActionParams(lsp.TextDocumentIdentifier(pack.as_uri()), problem.range, lsp.CodeActionContext([]))
    (fix,) = editor.ask("textDocument/codeAction", asked)
    assert (
        applied(editor.texts[pack], fix.edit.changes[pack.as_uri()]) == "extends base\nlet rich = starting_coins + 1\n"
    )


def test_formatting(editor, pack):
    editor.type(pack, "let a=1\n\n\n\nlet b=a // 𝔗")
    params = lsp.DocumentFormattingParams(lsp.TextDocumentIdentifier(pack.as_uri()), lsp.FormattingOptions(2, True))
    assert applied(editor.texts[pack], editor.ask("textDocument/formatting", params)) == "let a = 1\n\nlet b = a // 𝔗\n"


TRAP = "<img src=x onerror=go> ![a](https://example.invalid/a.png) [b](command:go)"


@pytest.mark.parametrize("marked", ["Gu‸ll <", "Wea‸ther", "mot‸to =", "kind bo‸at", "ho‸me: port"])
def test_a_hover_has_a_strangers_text_as_text(editor, pack, marked):
    text = f"""
        ruleset Traps:
          version: 1
        setting motto = "{TRAP}"
        kind port:
          one of: Wick <img src=x onerror=go>
        kind boat:
          home: port
          flag: text
        boat "Gull <img src=x onerror=go>":
          > {TRAP} {{motto}}
          home: Wick <img src=x onerror=go>
          flag:
            ```
            {TRAP}
        table Weather:
          | d1 | result |
          | 1  | {TRAP} |
    """
    assert editor.type(pack, text) == []
    hover = editor.ask("textDocument/hover", lsp.HoverParams(**editor.at(pack, marked)))
    page = Page.of_markdown(hover.contents.value)
    assert page.dangers == [] and "<img src=x onerror=go>" in page.text


def test_a_name_is_never_completed_as_a_snippet(editor, pack):
    editor.type(pack, 'extends base\nport "Bay ${CLIPBOARD}":\nlet best = Bay')
    (item,) = editor.ask("textDocument/completion", lsp.CompletionParams(**editor.at(pack, "= Bay‸"))).items
    assert "CLIPBOARD" in item.text_edit.new_text and item.insert_text_format is None


def test_a_file_with_windows_line_ends_and_an_awkward_address_is_checked(editor, base):
    folder = base.with_name("Mes règles #1 (100%)")
    folder.mkdir()
    path = write(folder / "île.rules", "let a = 1\n")
    (problem,) = editor.type(path, "let a = 1\r\n// \x0c\u2028\r\nlet b = zzz\r\n")
    assert problem.range == lsp.Range(lsp.Position(2, 8), lsp.Position(2, 11))


def test_a_check_that_is_waiting_is_dropped_at_shutdown(tmp_path):
    editor = Editor()
    item = lsp.TextDocumentItem((tmp_path / "last.rules").as_uri(), "rulewright", 1, "let a = zzz\n")

    async def quitting():
        editor.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        await editor.client.shutdown_async(None)
        editor.problems.clear()
        await asyncio.sleep(1)

    editor.wait(quitting())
    assert editor.exit() == ""
    assert editor.problems == {}
