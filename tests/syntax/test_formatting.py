"""`fmt` gives one layout, is idempotent, and never changes what a file means or loses a comment."""

import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rulewright.syntax.formatter import formatted
from rulewright.syntax.parser import parse_file
from support import ROOT, run, sweep, write

CORPUS = sorted([*ROOT.glob("rulesets/**/*.rules"), *ROOT.glob("tests/language/*.rules")])
BLOCKS = [
    block
    for path in CORPUS
    for block in re.split(r"\n\n(?=\S)", path.read_text(encoding="utf-8"))
    if 0 < len(block) < 1500
]


def meaning(text):
    file = parse_file("test", text)
    return None if file.problems else repr(file.declarations)


def comments(text):
    return [line.strip() for line in text.split("\n") if line.strip().startswith("//")]


def assert_sound(text):
    once = formatted("test", text)
    assert meaning(once) == meaning(text)
    assert comments(once) == comments(text)
    assert formatted("test", once) == once


@st.composite
def disturbed(draw):
    """Real rules with their indents, blanks and comments thrown about, which may change their meaning."""
    random = draw(st.randoms(use_true_random=False))
    unit = draw(st.sampled_from([" ", "  ", "   ", "\t"]))
    lines = []
    for line in "\n".join(draw(st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=2))).split("\n"):
        content = line.lstrip()
        if random.random() < 0.3:
            content = re.sub(" ", lambda _: random.choice([" ", " ", "  "]), content)
        if random.random() < 0.2:
            lines.append(" " * random.randrange(7) + random.choice(["", "// a note:", "//| x"]))
        lines.append(unit * ((len(line) - len(line.lstrip())) // 2) + content + " " * random.randrange(2))
    return "\n".join(lines)


@settings(max_examples=150, deadline=None)
@given(disturbed())
def test_disturbed_rules_keep_their_meaning_and_settle_at_once(text):
    assume(meaning(text))
    assert_sound(text)


CELLS = st.lists(st.text(alphabet="ab1 -:/\\|龍é́\t", max_size=6), min_size=1, max_size=4)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["  |", "    |", "  ", "   1 "]), CELLS), min_size=1, max_size=4))
def test_any_table_keeps_its_cells_and_settles_at_once(rows):
    text = "table Odd:\n" + "\n".join(start + "|".join(cells) for start, cells in rows)
    assume(meaning(text))
    assert_sound(text)


@sweep("path", CORPUS, quick=40, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_real_file_has_one_layout_however_it_is_indented(path):
    text = path.read_text(encoding="utf-8")
    doubled = re.sub(r"(?m)^ +", lambda margin: margin[0] * 2, text).replace("\n\n", "\n\n\n")
    assert formatted("test", doubled) == formatted("test", text)


UNTIDY = """
#Ferries #
setting   fare=3   // in coins
table Weather:
\t|d6|result|
\t|:-|-|
\t|1-5|Rain|  // mostly
\t|6|龍 fog|
table Pasted:
  d4    find
   1-3  Lint
  4     A purse


// boats
boat Wear:
      >Old.
      crew :   Ann,  Bo
      // none yet
let total( a ,b )=min(a,b)
"""
TIDY = """\
# Ferries

setting fare = 3   // in coins
table Weather:
  | d6  | result |
  |:----|--------|
  | 1-5 | Rain   | // mostly
  | 6   | 龍 fog |

table Pasted:
  | d4  | find    |
  | 1-3 | Lint    |
  | 4   | A purse |

// boats
boat Wear:
  > Old.
  crew: Ann,  Bo
  // none yet

let total(a, b) = min(a, b)
"""


def test_the_layout():
    assert formatted("test", UNTIDY) == TIDY


def test_blanks_that_belong_to_a_name_stay():
    assert formatted("test", "boat Up,Away:\n  crew:Ann\n") == "boat Up,Away:\n  crew: Ann\n"


def test_check_changes_nothing_and_fmt_keeps_line_endings(tmp_path):
    path = tmp_path / "a.rules"
    path.write_bytes(b"let a=1\r\n")
    assert run("fmt", tmp_path, "--check").exit_code == 1
    assert path.read_bytes() == b"let a=1\r\n"
    assert run("fmt", path).exit_code == 0
    assert path.read_bytes() == b"let a = 1\r\n"
    assert run("fmt", path, "--check").exit_code == 0


def test_a_file_with_errors_is_left_alone_and_the_rest_are_done(tmp_path):
    broken = write(tmp_path / "a.rules", "phase   Turn\n  stop\n")
    good = write(tmp_path / "b.rules", "let a=1\n")
    result = run("fmt", broken, tmp_path / "missing.rules", good)
    assert result.exit_code == 1
    assert "needs a colon" in result.stderr
    assert "Cannot read" in result.stderr
    assert (broken.read_text("utf-8"), good.read_text("utf-8")) == ("phase   Turn\n  stop\n", "let a = 1\n")
