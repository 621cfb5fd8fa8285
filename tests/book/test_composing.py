"""What `book` prints for a ruleset, a pack, an adventure, a sheet and a save."""

import re
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader

from support import run, write

pytestmark = pytest.mark.slow

RULES = Path(__file__).parent / "rules"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(RULES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def markdown(*arguments):
    result = run("book", *arguments, "-o", "out.md")
    assert (result.exit_code, result.stderr) == (0, "")
    return Path("out.md").read_text(encoding="utf-8")


def words(*arguments):
    """The book without its links, anchors and emphasis."""
    return re.sub(r"\[([^\]]*)\]\(#[^)]*\)|<a id[^>]*></a>|\*", lambda found: found[1] or "", markdown(*arguments))


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_prose_quotes_values_and_follows_a_setting():
    assert "You have 10 points" in words("harbour.rules")
    assert "You have 14 points" in words("harbour.rules", "--set", "purse=14")


def test_quoted_tables_and_headings_are_links_that_lead_somewhere():
    text = markdown("harbour.rules")
    targets = set(re.findall(r"\]\(#([^)]+)\)", text))
    assert re.search(r"Roll on \[Weather\]\(#.*see \[the crews\]\(#", text)
    assert targets <= set(re.findall(r'id="([^"]+)"', text))


def test_a_link_to_no_heading_is_reported():
    result = run("book", write(Path("lost.rules"), "> See [there](#No such place)."), "-o", "out.md")
    assert "No such place" in result.stderr


def test_no_machinery_shows():
    text = words("harbour.rules")
    assert "engine room" not in text and "vigour is 1 lower" not in text
    assert not re.search(r"[a-z]\\?_[a-z]|\{[a-z]", text)


def test_stat_blocks_have_prices_choices_and_no_empty_fields():
    text = words("harbour.rules")
    assert "Tough (2 points)" in text and "Kindred (choose a subtype) (1 point)" in text
    assert "Requires" not in text and "Cost" not in text


def test_a_held_entry_prints_inside_its_holder_and_not_again():
    text = words("harbour.rules").partition("# Credits")[0].rpartition("# Index")[0]
    assert text.count("Thick Fur") == 1
    assert re.search(r"Otter\s+Thick Fur\. Your vigour is 1 higher\.", text)


def test_rolled_tables_give_exact_chances_and_redirects_in_words():
    text = words("harbour.rules")
    # 2d6 falls 1 + 2 + 3 + 4 ways on 2 to 5, and one way on 12.
    assert "| 2–5 | Rain | d4 | 10/36 |" in text and "| 12 | Roll on Storms |  | 1/36 |" in text
    assert "| 4 | Roll twice more on this table | 25% |" in text


def test_an_example_quotes_its_locals():
    assert "Two ranks of Tough give Ana 17 vigour." in words("harbour.rules")


def test_an_example_that_a_setting_makes_untrue_is_left_out_and_reported():
    rules = write(Path("sums.rules"), 'setting n = 2\nexample "Sums":\n  > Twice {n} is 4.\n  expect 2 * n is 4')
    assert "Twice 2 is 4." in words(rules)
    assert 'The example "Sums" is left out' in run("book", rules, "--set", "n=3", "-o", "out.md").stderr
    assert "Twice" not in Path("out.md").read_text(encoding="utf-8")


def test_an_example_without_prose_is_told_from_its_steps():
    rules = write(Path("sums.rules"), 'setting top_score = 2\nexample "Sums":\n  expect top_score is 2')
    assert "The top score is 2." in words(rules)


def test_a_lone_redirect_runs_across_its_row():
    run("book", "harbour.rules", "-o", "out.html")
    assert '<td class="left" colspan="2">Roll on <a' in Path("out.html").read_text(encoding="utf-8")


def test_credits_cover_the_bases_and_carry_the_notice():
    text = words("seals.rules")
    assert "Harbour (rules version 2.1), by The Harbour Guild. Licence: MIT." in text
    assert "not approved or endorsed by Wizards of the Coast" in text


def test_a_pack_prints_as_a_supplement_with_its_changes():
    text = words("seals.rules")
    assert "A supplement for Harbour" in text and "Heron" not in text
    assert "Cunning costs 4 points; it was 5." in text and "Purse is 12; it was 10." in text
    assert "The knack Spiked Hull is not used." in text


@pytest.mark.parametrize("arguments", [("seals.rules", "--full"), ("harbour.rules", "--with", "seals.rules")])
def test_a_merged_pack_stands_among_its_kind(arguments):
    text = words(*arguments)
    assert text.index("# Heron") < text.index("# Mink") < text.index("# Otter")
    assert "Cunning (4 points)" in text and "Spiked Hull" not in text
    assert "it was" not in text and "House rules" not in text and "About this ruleset" not in text


def test_an_adventure_prints_as_a_module():
    text = words("crossing.rules")
    assert "A module for Harbour" in text and "Map of The Crossing" in text
    assert re.search(r"Read aloud\W+Something tall", text)
    assert "Long Legs" in text and "A squall for d6 hours" in text and "Otter" not in text


def test_a_sheet_notes_broken_and_waived_rules():
    assert "warning: ana.rules:3: Tough is bought too often" in run("book", "ana.rules", "-o", "ana.md").stderr
    text = Path("ana.md").read_text("utf-8").replace("*", "")
    assert "Broken rule: Tough is bought too often" in text and "Waived by the table: Points Budget" in text
    assert "Cargo (12)" in text and "9 Island" in text and "deal 1 damage to that attacker" in text


def test_a_save_prints_as_sheets_and_is_left_as_it_was():
    assert run("play", "harbour.rules", "--save", "trip.save", typed="1\n").exit_code == 0
    before = Path("trip.save").read_bytes()
    text = words("trip.save")
    assert "Marta" in text and "Heron" in text
    assert Path("trip.save").read_bytes() == before
    assert run("book", "trip.save", "--cards").exit_code == 2


def test_the_reference_has_what_the_header_lists():
    text = words("harbour.rules", "--reference")
    assert "points to spend" in text and "Rain" in text
    assert "squall" not in text and "Oars" not in text


def test_an_unknown_name_in_the_reference_is_an_error():
    write(Path("harbour.rules"), Path("harbour.rules").read_text("utf-8").replace("    Weather", "    Wether"))
    result = run("book", "harbour.rules", "--reference")
    assert result.exit_code == 1 and "did you mean Weather" in result.stderr


def test_cards_are_counted_by_their_formula_or_their_deck():
    assert "harbour-cards.pdf" in run("book", "harbour.rules", "--cards").stdout
    (page,) = pages("harbour-cards.pdf")
    assert (page.count("Red Sky"), page.count("Omen of the deep"), page.count("Dock Rat")) == (2, 2, 3)
    assert "Swamp" not in page


def test_the_pdf_is_named_after_the_rules_and_indexes_rulings_at_their_page():
    assert run("book", "harbour.rules", "--paper", "letter").stdout == "Wrote harbour.pdf\n"
    printed = pages("harbour.pdf")
    ruling = next(number for number, page in enumerate(printed, 1) if "Oars count" in page)
    assert f"Calm seas (ruling), {ruling}" in " ".join(printed)
    assert sum("d3" in page for page in printed) == 2, "the board is a diagram, and a mat"
    assert round(PdfReader("harbour.pdf").pages[0].mediabox.width) == 612


def test_rules_with_errors_leave_the_old_book_alone():
    Path("out.md").write_text("old", "utf-8")
    result = run("book", write(Path("bad.rules"), "> {nonsense}"), "-o", "out.md")
    assert result.exit_code == 1 and Path("out.md").read_text("utf-8") == "old"


def test_quoted_values_are_never_read_as_markup():
    rules = write(Path("odd.rules"), 'let motto = "*a* [b](#c) <i>"\n> Say {motto}.')
    assert run("book", rules, "-o", "odd.html").stderr == ""
    assert "Say *a* [b](#c) &lt;i&gt;." in Path("odd.html").read_text(encoding="utf-8")


SIGNAL = "kind signal:\n  means: text\nsignal Flare:\n  means: Red Sky\n"


def card_names(tmp_path, *wanted):
    options = [word for name in wanted for word in ("--for", name)]
    rules = write(tmp_path / "more.rules", "fleet Strays:\n  cards:\n    1 Dock Rat\n" + SIGNAL)
    result = run("book", RULES / "harbour.rules", "--with", rules, "--cards", *options, "-o", tmp_path / "cards.html")
    assert result.exit_code == 0, result.output
    return re.findall(r"<header><h2>(.*?)</h2>", (tmp_path / "cards.html").read_text("utf-8")), result.stderr


def test_cards_can_be_printed_for_one_deck_card_or_kind(tmp_path):
    assert card_names(tmp_path)[0] == ["Red Sky"] * 2 + ["Dock Rat"] * 4
    names, warning = card_names(tmp_path, "wreckers")
    assert names == ["Dock Rat"] * 3 and "bring them: 2 Swamp." in warning
    assert card_names(tmp_path, "Strays", "omens") == (["Dock Rat", "Red Sky", "Red Sky"], "")
    assert card_names(tmp_path, "Flare")[0] == ["Red Sky"] * 2
    assert card_names(tmp_path, "Dock Rat")[0] == ["Dock Rat"]


def test_a_deck_that_is_not_there_is_refused_with_those_that_are():
    assert "did you mean Wreckers?" in run("book", RULES / "harbour.rules", "--cards", "--for", "Wrekers").stderr
    assert run("book", RULES / "harbour.rules", "--for", "Wreckers").exit_code == 2


def test_wording_that_a_formula_gives_is_printed():
    write(
        Path("lucky.rules"),
        'extends planeswalker\n\ntrait Lucky:\n  cost: 1 point\n  text = wording("You gain {1 + 2} life.", clause)\n',
    )
    assert "You gain 3 life." in words("lucky.rules")
