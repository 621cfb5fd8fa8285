"""`imported(card)`: rules that range over all the card data."""

import json

import pytest

from support import run, run_json, write

RULES = """
kind card, from card data:
  power: number = 0
kind set, from set data:
  title: text = ""

card Homemade:
  power: 9

the game has:
  picked: optional card
  total = 0

start at Draw
phase Draw:
  action Pick:
    set picked to copy(highest(imported(card), by: power))
  action Weigh:
    add picked.power to total
  action Count:
    add sum(imported(card).power) to total
  action Stop:
    end the game
"""


@pytest.fixture
def rules(tmp_path, load, scryfall_card):
    def creature(name, power, **fields):
        fields = {"type_line": "Creature", "collector_number": str(power), **fields}
        return scryfall_card(name, power=str(power), toughness="1", **fields)

    token = creature("Soldier", 7, layout="token", type_line="Token Creature")
    load(json.dumps([creature("Yak", 2), creature("Ant", 1, set="abc", set_name="Alphabet"), creature("Ox", 5), token]))
    return write(tmp_path / "draw.rules", RULES)


def test_it_gives_the_imported_ones_by_name_and_every_gives_the_written(rules):
    assert run_json("eval", rules, "imported(card)") == ["Ant", "Ox", "Yak"]
    assert run_json("eval", rules, "every card") == ["Homemade"]
    assert run_json("eval", rules, "imported(set).title") == ["Alphabet", "Test Set"]


def test_a_written_card_stands_in_for_its_namesake(rules):
    write(rules, RULES.replace("Homemade", "Ox"))
    assert run_json("eval", rules, "imported(card).power") == [1, 9, 2]


def test_with_no_card_data_there_are_none(home, tmp_path):
    assert run_json("eval", write(tmp_path / "draw.rules", RULES), "imported(card)") == []


def test_another_kind_is_refused(rules):
    assert "not from card data" in run_json("eval", rules, "imported(player)")["error"]


@pytest.mark.parametrize("pool", ["imported(card)", 'printed_in("TST", card)'])
@pytest.mark.parametrize("upgrade", [(), ("--upgrade",)])
def test_a_save_goes_on_where_there_is_no_card_data(rules, home, tmp_path, pool, upgrade):
    save = tmp_path / "draw.save"
    write(rules, RULES.replace("highest(imported(card)", f"highest({pool}"))
    run("play", rules, "--save", save, typed="pick\ncount\n")
    (home / "cards.sqlite").unlink()
    run("play", rules, "--save", save, *upgrade, typed="weigh\ncount\n")
    assert run_json("play", save, "--steps", 0)["state"]["total"] == 8 + 5 + 8
    run("play", save, typed="/undo 9\npick\nweigh\n")
    assert run_json("play", save, "--steps", 0)["state"]["total"] == 5


def test_an_upgrade_keeps_a_card_that_this_machine_s_data_lacks(rules, home, load, scryfall_card, tmp_path):
    save = tmp_path / "draw.save"
    run("play", rules, "--save", save, typed="pick\n")
    (home / "cards.sqlite").unlink()
    load(json.dumps([scryfall_card("Hum")]))
    run("play", rules, "--save", save, "--upgrade", typed="weigh\n")
    assert run_json("play", save, "--steps", 0)["state"]["total"] == 5


@pytest.mark.parametrize(
    ("value", "codes"),
    [("every card", ["written-only"]), ("every card + imported(card)", []), ("every relic", []), ("every player", [])],
)
def test_check_warns_where_imported_cards_may_have_been_meant(value, codes, tmp_path):
    pack = write(tmp_path / "pack.rules", f"extends magic\nkind relic extends card\nlet pool = {value}\n")
    assert [problem["code"] for problem in run_json("check", pack)["problems"]] == codes


def test_the_book_puts_it_in_words(rules, tmp_path):
    write(rules, "kind card, from card data\n\n# Pool\n\nlet pool_size = count(imported(card))\n")
    run("book", rules, "-o", tmp_path / "book.md")
    assert "the number of all real cards" in (tmp_path / "book.md").read_text(encoding="utf-8")
