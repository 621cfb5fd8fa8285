"""The `deck` command, with rules that are no variant of anything."""

import json

import pytest

from support import run, write

RULES = """
    kind card, from card data:
      price: number = 0

    card Pebble:
      price: 1

    card Boulder, the Large:
      price: 9

    setting purse = 10

    kind shopper:
      basket: deck of card
      spent: number = sum(line.count * line.card.price for each line in basket)
      castable = (every card) where price < 5
      rule Purse "{this.name} spends {spent} of {purse}":
        spent <= purse
      advice Heavy "{line.card} is heavy" for each line in basket:
        line.card.price < 5

    shopper Ann:
      basket: missing.txt
      spent: 99

    let cheapest_for(list: deck of card) = new shopper(name: "Bo", basket: list)
    """


@pytest.fixture
def rules(tmp_path, home):
    return write(tmp_path / "shop.rules", RULES)


def judged(typed, *options):
    result = run("deck", "-", *options, "--json", typed=typed)
    return result.exit_code, json.loads(result.stdout)


def test_with_no_card_data_it_counts_and_says_how_to_get_it(home):
    status, report = judged("4 Opt\n\n2 Shock\n")
    assert status == 0
    assert [(card["name"], card["count"], card["section"]) for card in report["cards"]] == [
        ("Opt", 4, "main"),
        ("Shock", 2, "sideboard"),
    ]
    assert "rulewright cards update" in report["problems"][0]["message"]


def test_an_empty_list_is_an_error(home):
    assert judged("")[0] == 1


def test_a_list_is_judged_afresh_although_the_entrys_own_deck_is_missing(rules):
    status, report = judged("3 pebble\n", "--rules", rules)
    assert (status, report["legal"], report["problems"]) == (0, True, [])
    assert report["cards"][0]["name"] == "Pebble"


def test_a_problem_has_its_card_line_and_rule(rules):
    status, report = judged("2 Pebble\n1 Boulder, the Large\n", "--rules", rules, "--for", "ann")
    assert status == 1
    assert [tuple(problem.values()) for problem in report["problems"]] == [
        ("error", "Ann spends 11 of 10", None, None, "Purse"),
        ("warning", "Boulder, the Large is heavy", "Boulder, the Large", 2, "Heavy"),
    ]


def test_a_setting_changes_the_verdict(rules):
    assert judged("11 Pebble\n", "--rules", rules, "--set", "purse=11")[1]["legal"] is True


def test_unknown_cards_with_no_data_give_no_verdict(rules):
    status, report = judged("1 Opt\n", "--rules", rules)
    assert (status, report["legal"]) == (1, None)
    assert "rulewright cards update" in report["problems"][0]["message"]


def test_a_near_miss_is_suggested_from_the_rules_and_the_data(rules, load, scryfall_card):
    load(json.dumps([scryfall_card("Hum Along")]))
    problems = judged("1 Peble\n1 Hum Alon\n", "--rules", rules)[1]["problems"]
    assert [(problem["line"], problem["message"].partition(". ")[2]) for problem in problems] == [
        (1, 'Did you mean "Pebble"?'),
        (2, 'Did you mean "Hum Along"?'),
    ]


def test_an_unknown_owner_gets_a_suggestion(rules):
    result = run("deck", "-", "--rules", rules, "--for", "Anne", typed="1 Pebble")
    assert result.exit_code == 1
    assert "did you mean Ann?" in result.stderr


@pytest.mark.parametrize("options", [["--for", "Ann"], ["--cheapest"], ["--castable"]])
def test_options_that_need_rules_are_wrong_usage_without_them(options, home):
    assert run("deck", "-", *options, typed="1 Opt").exit_code == 2


def test_castable_needs_no_list(rules):
    assert run("deck", "--rules", rules, "--castable").stdout == "Pebble\n"


def test_cheapest_prints_a_rules_file(rules):
    result = run("deck", "-", "--rules", rules, "--cheapest", typed="2 Pebble\n")
    assert result.stdout == "extends shop\n\nshopper Bo:\n  basket:\n    2 Pebble\n"


def test_text_stands_alone_on_standard_output(home):
    result = run("deck", "-", "--text", typed="Name,Count\nOpt,4\n")
    assert result.stdout == "Deck\n4 Opt\n"


def test_a_file_is_replaced_only_by_force(home, tmp_path):
    target = write(tmp_path / "out.txt", "mine")
    assert run("deck", "-", "-o", target, typed="4x Opt").exit_code == 1
    assert target.read_text() == "mine"
    run("deck", "-", "-o", target, "--force", typed="4x Opt")
    assert target.read_text() == "Deck\n4 Opt\n"
