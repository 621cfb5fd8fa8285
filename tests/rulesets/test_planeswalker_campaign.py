"""The Planeswalker campaign, played as a table plays it."""

import json

import pytest

from support import run, run_json, write

PARTY = """
    extends planeswalker

    character Ada:
      race: Elf
      options: Green Magic, Leadership
      attributes: Green Magic 5, Spark 2
      sets: M11, ZEN, WWK
      gold: 130
      collection: Grey Wolf 2, Grey Bear

    character Bo:
      race: Human
      traits: Thrifty

    card Grey Wolf:
      cost: {G}
      type: Creature — Wolf

    card Grey Bear:
      cost: {1}{G}
      type: Creature — Bear
"""


@pytest.fixture
def party(tmp_path):
    return write(tmp_path / "party.rules", PARTY)


@pytest.fixture
def play(tmp_path):
    def evening(rules, *answers, players=1, options=()):
        save = tmp_path / "campaign.save"
        arguments = (save,) if save.exists() else (rules, "--save", save, "--players", players, *options)
        result = run("play", *arguments, "--own-dice", typed="".join(f"{answer}\n" for answer in answers))
        assert result.exit_code == 0, result.output
        return result.output

    return evening


def value(expression, rules="planeswalker"):
    return run_json("eval", rules, expression)


def test_every_race_attribute_and_trait_is_there():
    assert value("[count(every race), count(every attribute), count(every trait)]") == [32, 16, 57]
    assert value("[count(every trait where repeatable), count(every trait where any(needs))]") == [4, 13]


def test_six_races_offer_each_attribute_but_spark():
    offers = value("count(every race where a in options) for each a in every attribute where it is not Spark")
    assert offers == [6] * 15


def test_item_tables_list_traits_in_rising_order_of_cost():
    names = "rows(Minor Trait).minor_trait + rows(Moderate Trait).moderate_trait + rows(Major Trait).major_trait"
    costs = value(f'read(n, trait).cost for each n in ({names}) where it is not ""')
    assert len(costs) == 56
    assert costs == sorted(costs)


def test_a_character_that_breaks_rules_is_told_each_one(tmp_path):
    rules = write(
        tmp_path / "greedy.rules",
        """
        extends planeswalker

        character Greedy:
          race: Elf
          options: Green Magic, Red Magic
          attributes: Spark 6, Life-Essence 5
          traits: Inspiration, Focus 2, Lichborn
        """,
    )
    said = " | ".join(each["message"] for each in run_json("check", rules)["problems"])
    for expected in (
        "Red Magic is not an option",
        "6 ranks of Spark",
        "needs Tribal",
        "Black Magic 7",
        "Focus 2 times",
    ):
        assert expected in said
    assert "58 points" in said


def test_homebrew_works_as_the_bundled_traits_do(tmp_path):
    rules = write(
        tmp_path / "house.rules",
        """
        extends planeswalker

        trait Thick Hide:
          cost: 2 points
          limit: 3
          requires: Artifice 4
          modify life by +1

        change starting_points to 56

        change trait Cunning:
          cost: 4 points

        remove trait Spell Infusion
        remove trait Assassin

        character Rex:
          race: Golem
          attributes: Artifice 4
          traits: Thick Hide 3, Cunning

        example "The row of a removed trait is rolled again":
          seat a party of 1
          given dice 12, 1, 6, 4
          forge an item for party_leader
          expect forged.name is "Crown of Pathfinder"
        """,
    )
    assert value("[Rex.life, Rex.points_left, count(faults(Rex))]", rules) == [13, 42, 0]
    assert run_json("test", rules)["failed"] == 0


def test_a_character_is_made_at_the_prompt(play):
    said = play(
        "planeswalker",
        *("A new planeswalker", "Ilse", "", "Zombie", "1, 3", "Buy Ranks", "Life-Essence", "6", "5"),
        *("Buy Trait", "Undead", "Buy Trait", "Tribal", "Zombie", "Done", "M11", "ZEN", "WWK"),
        "/eval [heroes[1].life, heroes[1].points_left]",
    )
    assert "Give a whole number from 0 to 5" in said
    assert "28 and 34" in said


def test_an_evening_ends_with_winnings_and_the_next_starts_with_a_recap(play, party):
    first = play(party, "Ada", "Bo", "Set out", 5, 3, 1, 3, "won", 11, "", "", 2, "End the evening", players=2)
    assert "Ada won 2 experience, 20 gold and 1 unnamed card." in first
    assert "Bo won 2 experience, 5 gold and 1 unnamed card." in first

    second = play(party, "Bo", "Set out", 5, 3, 1, 3, "lost", "/eval company.character.experience")
    assert "A victory over Zombieland." in second
    assert "Who is here?" in second
    assert "2 and 3" in second


def test_a_shop_asks_a_rarity_only_for_the_card_that_is_bought(play, party, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "loot.txt", "1 Aa\n1 Bb\n1 Cc\n1 Dd\n1 Ee\n")
    said = play(
        party,
        *("Ada", "Set out", 17, "A decklist", "loot.txt", 1, 1, 1),
        *("Buy Cc", "Rare", "Sell Grey Bear", "Done"),
        "/eval [heroes[1].gold, treasure_left]",
    )
    assert said.count("What rarity is") == 1
    assert "40 and 4" in said


def test_a_price_can_come_from_a_rating(play, party):
    answers = ("Ada", "Set out", 17, "", "", 1, 1, 1, "Buy one common", 21)
    assert "Ada pays 42 gold." in play(party, *answers, options=("--set", "prices_by_rating=yes"))


def test_a_broken_rule_can_be_waived_on_the_record(play, party):
    said = play(
        party,
        *("Ada", "Spend points", "/set draft.attributes[Spark] to 6", "Done", "no"),
        *("Done", "yes", "/eval heroes[1].hand_size"),
    )
    assert said.count("Against the rules: Ada has bought 6 ranks of Spark") == 2
    assert "The table waives the rule Rank Cap for Ada." in said
    assert "\n9\n" in said


def test_players_join_and_retire_between_fights(play, party):
    said = play(party, "Ada", "Someone joins", "A new player", "Bo", "Ada retires", "Nobody else")
    assert "Set out (Bo rolls)" in said


def test_the_game_master_hands_out_rewards(play, party):
    said = play(
        party,
        *("Ada", "takes over", "A particular card", "Grey Bear", "", "Experience", 20, "makes camp"),
        options=("--set", "game_master=yes"),
    )
    assert "Ada gets Grey Bear." in said
    assert "Ada reaches level 2" in said


@pytest.mark.soak
def test_stand_ins_reach_the_top_level_and_their_sheets_are_legal_files(tmp_path):
    save = tmp_path / "auto.save"
    result = run("play", "planeswalker", "--auto", "--players", 2, "--seed", 1, "--save", save, "--json")
    assert json.loads(result.stdout)["over"]

    assert run("export", save, "-o", tmp_path / "sheets").exit_code == 0
    sheets = sorted((tmp_path / "sheets").glob("*.rules"))
    assert len(sheets) == 2
    for sheet in sheets:
        assert run("check", sheet).exit_code == 0
        assert value("(every character where any(equipped)).level", sheet) == [10]
