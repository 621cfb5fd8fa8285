"""Text as it is saved and pasted."""

import codecs

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rulewright.support.errors import RulewrightError
from rulewright.support.files import decode
from support import run, run_json

PIECES = st.sampled_from(["é", "Æther ", "—", "“x”", "\n", "日本", "€", "½", "\xad", "coding: cp1252", "x" * 600])
TEXTS = st.lists(PIECES | st.text(st.characters(min_codepoint=32, codec="utf-8")), max_size=8).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
@example("Lim-Dûl", "cp1252")
@example("€", "utf-16")
def test_any_text_comes_back_from_each_encoding_that_editors_save(text, encoding):
    data = f"a{text}".encode(encoding, "ignore")
    # A few strings of Windows letters happen to be UTF-8 too, which wins.
    is_utf8 = data.decode(errors="ignore").encode() == data
    assert decode(data, "f") == data.decode("utf-8-sig" if is_utf8 else encoding)


def test_a_mark_of_utf_8_before_windows_text_is_passed_over():
    assert decode(codecs.BOM_UTF8 + b"Jos\xe9", "f") == "José"


@pytest.mark.parametrize("data", ["ab".encode("utf-16-le"), b"\x81\x8d"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(RulewrightError, match="Save it as UTF-8"):
        decode(data, "f")


CLEAN = "kind folk:\n  size = 0\n  friend: optional folk\n\nfolk Kobold:\n  size: 1\n\nfolk Imp:\n  friend: Kobold\n"


@pytest.mark.parametrize(
    "pasted",
    [
        CLEAN.replace("folk Kobold", "folk Ko\xadbold\u200e"),
        CLEAN.replace("friend: Kobold", "\u200efriend: Ko\xadbold"),
        CLEAN.replace("folk Kobold:", "folk **Kobold**:"),
        CLEAN.replace("folk Kobold:", "**folk Kobold:**").replace("size: 1", "**size:** 1"),
        CLEAN.replace("\n", "\v"),
        CLEAN.replace("\n", "\u2028"),
        CLEAN.replace("\n  ", "\v  "),
    ],
)
def test_pasted_rules_give_the_clean_result(pasted, tmp_path):
    (tmp_path / "f.rules").write_text(pasted, encoding="utf-8")
    result = run("eval", tmp_path / "f.rules", '"{Imp.friend} {Imp.friend.size}"')
    assert (result.stdout.splitlines()[0], result.stderr) == ("Kobold 1", "")


def test_a_soft_return_inside_prose_is_no_line_end(tmp_path):
    (tmp_path / "f.rules").write_text("> One sentence\vgoes on.\nlet goal = 1\n", encoding="utf-8")
    assert run_json("check", tmp_path / "f.rules")["problems"] == []
