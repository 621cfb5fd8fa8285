"""Boards that examples mark."""

from support import run, write

RULES = """
    board Yard:
      size: 3 by 2
      borders: yes

    kind pin:
      place: space

    example "One step":
      let here = space_at(Yard, "a1")
      let near = neighbours(here)
      let marks: list of thing = near
      add new pin(name: "K", place: here) to marks
      add new pin(name: "Old well", place: space_at(Yard, "c2")) to marks
      add border_between(space_at(Yard, "b1"), space_at(Yard, "c1")) to marks
      let figures = [1, 2]
      > The king can step to {near}.
      >
      > {marks}
      >
      > {figures}
"""


def test_only_a_paragraph_of_marks_is_drawn(tmp_path):
    result = run("book", write(tmp_path / "yard.rules", RULES), "-o", tmp_path / "yard.md")
    assert result.stderr == ""
    book = (tmp_path / "yard.md").read_text(encoding="utf-8")
    assert [line[2:] for line in book[book.index("The king") - 2 :].splitlines() if line.startswith("> ")][:7] == [
        "The king can step to b1 and a2.",
        "| | a | b | c |",
        "|:-:|:-:|:-:|:-:|",
        "| **2** | ▒ a2 | b2 | Old well |",
        "| **1** | (K) a1 | ▒ b1 | c1 |",
        "Thick borders: between b1 and c1.",
        "1 and 2",
    ]
