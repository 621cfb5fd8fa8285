"""Sound input with a few things changed, which reaches further into a reader than noise does.

Set FUZZ to a number to run the tests that use it that many times as long, on fresh inputs.
"""

import os
import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from support import ROOT

SAMPLES = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("tests/language/*.rules"))]
_BROKEN = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("tests/problems/broken/*.rules"))]
_LINES = [line for text in (*SAMPLES, *_BROKEN) for line in text.splitlines() if line.strip()]
_PIECE = re.compile(r'\s+|"[^"]*"|\w+|\S')
_PIECES = sorted({piece for line in _LINES for piece in _PIECE.findall(line)})
_ODD = [
    *"²½٣İßﬁ\\|{}()[]<>:,.~_\x0b\x1b\x85\u2028\u0301",
    *("", "0", "-1", "1/0", "d0", "d%", "9" * 40, "nothing", "[]", '""', "None", "lambda", "g", "kind_", "name"),
    *("thing", "game", "player", "this", "it", "holder", "zone", "change ", "remove ", "optional ", "holds "),
]


TIMES = int(os.environ.get("FUZZ", "1"))
RANDOM = st.randoms(use_true_random=True)


def examples(count):
    return settings(
        max_examples=count * TIMES,
        derandomize=TIMES == 1,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def _sort_of(piece):
    return piece[:1].isupper(), piece[:1].islower(), piece[:1].isdigit(), piece[:1] == '"'


def damaged_line(random, line, neighbours):
    pieces = _PIECE.findall(line) or [""]
    at = random.choice([at for at, piece in enumerate(pieces) if not piece.isspace()] or [0])
    # A word for a word still parses, so that it is the checker that meets the mistake.
    alike = [piece for piece in neighbours if _sort_of(piece) == _sort_of(pieces[at])]
    other = random.choice(random.choice([alike or _ODD, alike or _ODD, _PIECES, _ODD]))
    pieces[at] = random.choice([other, other, other, pieces[at] + other, f"{other} {pieces[at]}"])
    return "".join(pieces)


def damaged_rules(random, text=None):
    text = text or random.choice(random.choice([SAMPLES, _BROKEN]))
    lines, neighbours = text.splitlines(), _PIECE.findall(text)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(lines))
        margin = re.match(" *", lines[at])[0]
        match random.randrange(9):
            case 0:
                lines[at] = ""
            case 1:
                lines.insert(at, margin + random.choice(lines).strip())
            case 2:
                lines.insert(at, margin + random.choice(_LINES).strip())
            case 3:
                block = random.choice(re.split(r"\n(?=\S)", text))
                lines += (random.choice(["", "change ", "change ", "remove "]) + block).splitlines()
            case _:
                lines[at] = damaged_line(random, lines[at], neighbours)
    return "\n".join(lines)


EXPRESSION_RULES = """\
kind colour:
  one of: Red, Blue
kind gem:
  worth: number = 1
  colours: list of colour
  counts: tally of colour
  twin: optional gem
  scaled(n) = worth * n
gem Ruby:
  colours: Red
  counts: Red 2, Blue
table Loot:
  | d2 | result | coins |
  | 1  | Rope   | d4    |
  | 2  | Lint   | 0     |
table Fare:
  | miles | coins |
  | 1-3   | 2     |
each player has:
  bag: zone of gem
let double(n) = n * 2
"""
_ATOMS = [
    *("0", "1", "-2", "2.5", "2d6", "yes", "nothing", "[]", '"a"', '"{1 + 1}"', "{G}", "game", "it", "players"),
    *("Red", "Ruby", "Loot", "Fare", "Ruby.counts", "Ruby.colours", "Ruby.twin", "every gem", "players[1].bag"),
]
_MANUAL = (ROOT / "docs/variant-designers/functions.md").read_text(encoding="utf-8")
_FUNCTIONS = sorted({*re.findall(r"`(\w+)\(", _MANUAL), "double"})
_FORMS = [
    *(f"@ {operator} @" for operator in ("+", "-", "*", "/", "<", "is", "is not", "in", "and", "or", "where")),
    *("not @", "-@", "roll @", "@[@]", "[@, @]", "@ if @ else @", "@ for each x in @", "@ is a gem", "best by @"),
    *("@.worth", "@.name", "@.coins", "@.scaled(@)", "new gem(worth: @)", "gem(@)"),
    *["F(@)", "F(@, @)", "F(@, by: @)", "F(@, @, @)"] * 5,
]


def expression(random, depth=3):
    """An expression that nearly always parses, and whose types are left to chance."""
    if not depth or random.randrange(3) == 0:
        return random.choice(_ATOMS)
    form = random.choice(_FORMS).replace("F", random.choice(_FUNCTIONS))
    return re.sub("@", lambda _: f"({expression(random, depth - 1)})", form)


def pattern_rules(random):
    """Rules with a pattern of odd parts, and wording for it to read."""
    words = ["gain", "life", "and", "Red", "2", "two", ",", "~", "non", "-", "•", "²", "İ", "{G}", "(", ")", "."]
    parts = [
        *words,
        *"[]<>|\\",
        *("(n: number)", "(c: colour)", "(cs: list of colour)", "(e: effect)", "(es: list of effect)", "(t: text)"),
        *("(x: dice)", "(n: text)", "(name: text)", "(N: number)", "(p: player or colour)", "[up to]", "<a|b>", "a|an"),
    ]

    def line(choices):
        return random.choice([" ", " ", ""]).join(random.choice(choices) for _ in range(random.randint(1, 4)))

    return (
        "kind colour, open:\n  one of: Red, Blue\nkind effect\nkind card:\n  text: wording of effect\n  main: effect\n"
        f'pattern effect "{line(parts)}":\n  or "{line(parts)}"\npattern effect "gain (n: number)"\n'
        f'pattern {random.choice(["effect", "colour"])} "{line(parts)}"\n'
        f"card Gift:\n  text: {line(words)}\n  main: {line(words)}\n"
    )


def spreadsheet(random):
    cells = [
        *("d4", "d%", "1", "2", "1-2", "3-4", "00", "4+", "result", "coins", "coins: number", "a: list of", "2d4", ""),
        *("roll twice", "roll on Loot", "{Loot}", "{", '"', '"a\nb"', "1,5", "²", "sep=", "'1", "-", "9" * 5000, "\\"),
    ]
    rows = [["d4", "result", "coins"], ["1-2", "Rope", "3"], ["3-4", "Lint", "0"]]
    for _ in range(random.randint(1, 4)):
        row = random.choice(rows)
        at = random.randrange(len(row) + 1)
        row[at : at + random.randrange(2)] = [random.choice(cells)]
        if random.randrange(4) == 0:
            rows.insert(random.randrange(len(rows) + 1), [random.choice(cells)])
    return "\n".join(map(random.choice(",;\t|").join, rows))


def damaged_bytes(random, data):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data) + 1)
        patch = random.choice([b"\0", b"\xff", b"\x0e", b"\x0c", b"\x08", b"", bytes([random.randrange(256)])])
        data = data[:at] + patch + data[at + random.choice([1, 1, 1, 0, 9]) :]
    return data
