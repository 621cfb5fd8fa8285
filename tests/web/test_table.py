"""The table, as its page's script uses it."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulewright.web.table import Table
from support import run_json


@pytest.fixture
def game(site):
    return site.game("parlour")


def state_of(game):
    return run_json("play", game.save, "--steps", 0)["state"]


def test_many_answers_to_one_question_count_once(game):
    turn = game.view()["turn"]
    with ThreadPoolExecutor(6) as devices:
        replies = list(devices.map(lambda _: game.post("answer", turn=turn, answer="Clap @1"), range(6)))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409, 409, 409]
    assert state_of(game)["claps"] == 1


def test_an_answer_from_before_an_undo_is_not_counted(game):
    turn = game.view()["turn"]
    game.do("answer", answer="Clap @1")
    game.do("undo")
    assert game.post("answer", turn=turn, answer="Clap @1").status_code == 409
    assert state_of(game)["claps"] == 0


def test_plus_and_minus_leave_the_question_standing(game):
    turn = game.view()["turn"]
    for amount in (1, 1, -1, 1):
        game.do("correct", turn=turn, owner="players[2]", field="coins", change="nudge", value=amount)
    game.do("answer", turn=turn, answer="Clap @1")
    assert [player["coins"] for player in state_of(game)["players"]] == [5, 7]
    assert "By hand: Player 2’s coins: 6 → 7" in game.words()


def everything_for(game, seat):
    owners = ["game", "players[1]", "players[2]", "players[1].hand[1]", "players[1].laid[1]", "game.stock[1]"]
    pages = [game.text(seat, "correcting", owner=owner) for owner in owners]
    text = " ".join([game.text(seat), game.text(seat, "why"), game.text(seat, "log"), *pages])
    # Every card's name is offered for typing, wherever that card is.
    text = re.sub(r"<datalist.*?</datalist>", "", text)
    return set(re.findall("Amber Moth|Basalt Toad|Cobalt Wren|Dusk Heron", text))


def test_a_seat_is_sent_only_its_own_hidden_cards(game):
    for _ in ("in hand", "laid face down"):
        assert [everything_for(game, seat) for seat in ("", 1, 2)] == [set(), {"Amber Moth"}, {"Basalt Toad"}]
        game.post("answer", 1, answer="Lay(Amber Moth) @1")
    assert "Player 1 makes a hidden choice." in game.words(2)
    game.do("answer", 2, answer="Play(Basalt Toad) @2")
    assert everything_for(game, "") == {"Basalt Toad"}
    assert "Basalt Toad takes the bow (step 1, it is the strongest)." in game.words()


def test_a_line_worked_out_from_a_hand_is_shown_to_its_owner_alone(site):
    text = """extends parlour
change phase Evening:
  show "{p} holds": join((c.name for each c in p.hand), ", ") for each p in players
  show "{p} counts": "{count(p.hand)} card" for each p in players
"""
    site.client.post("/workshop/keep", data={"text": text})
    game = site.game("parlour", **{"with": "homebrew"})
    assert "Player 1 holdsAmber Moth" in game.words(1)
    assert "Amber Moth" not in game.text(2) + game.text()
    assert "Player 1 counts1 card" in game.words(2)


def test_a_seat_cannot_answer_for_another(game):
    assert game.post("answer", 2, answer="Clap @1").status_code == 422
    game.do("answer", 1, answer="Sign @1")
    assert "another seat" in game.post("answer", 2, answer="Mallory").json()["error"]
    assert "Waiting for Player 1" in game.words(2)


def test_values_and_zones_can_be_corrected(game):
    game.do("correct", owner="players[1]", field="name", change="set", value='Ada "{goal}"')
    game.do("correct", owner="game", field="claps", change="set", value="-3")
    game.do("correct", owner="game", field="stock", change="top", at=1, value="game.played")
    game.do("correct", owner="game", field="played", change="add", value="Dusk Heron")
    game.do("correct", owner="game.played[2]", field="zone", change="bottom", value="players[2].laid")
    state = state_of(game)
    assert (state["players"][0]["name"], state["claps"]) == ('Ada "{goal}"', -3)
    assert (state["stock"], state["played"]) == (["Dusk Heron"], ["Dusk Heron"])
    assert state["players"][1]["laid"] == ["Cobalt Wren"]
    refused = game.post("correct", owner="game", field="claps", change="set", value="lots")
    assert refused.json() == {"error": '"lots" is not a number.'}


def test_the_rules_can_tidy_up_after_a_move_by_hand(site):
    text = "extends parlour\n\nto tidy up after (c: card):\n  add c.toughness to claps\n"
    site.client.post("/workshop/keep", data={"text": text})
    game = site.game("parlour", **{"with": "homebrew"})
    game.do("correct", owner="game", field="played", change="add", value="basalt toad")
    game.do("correct", 1, owner="players[1]", field="hand", change="top", at=1, value="out")
    assert state_of(game)["claps"] == 4 + 2


def test_a_piece_and_a_list_can_be_corrected(site):
    game = site.game("yard")
    game.do("correct", owner="game.runners[1]", field="space", change="set", value="C3")
    game.do("correct", owner="game", field="fences", change="remove", at=1)
    game.do("answer", answer="Step(Hare, c5)")
    assert state_of(game)["fences"] == []


def test_dice_can_be_typed_in_or_rolled(game):
    game.do("dice", dice="own")
    game.do("answer", answer="Tell Fortune")
    assert game.post("answer", answer=7).status_code == 422
    game.do("answer", answer=5)
    assert "Sunshine, say the Omens." in game.words()
    game.do("dice", dice="rolled")
    game.do("answer", answer="Tell Fortune")
    assert game.text(page="log").count(", say the") == 2


def test_the_rules_say_why_not(game):
    assert "It takes ten coins" in game.text(1, "why")


def test_the_terminal_and_the_page_play_one_save(game):
    stale = game.do("answer", answer="Clap @1")["turn"]
    assert run_json("play", game.save, "--auto", "--steps", 1)["answers"] == 2
    assert game.post("answer", turn=stale, answer="Clap @1").status_code == 409
    game.do("undo")
    game.do("answer", answer="Clap @2")
    assert state_of(game)["claps"] == 2


def test_an_answer_given_while_the_page_catches_up_is_not_missed(game, monkeypatch):
    game.do("answer", answer="Clap @1")
    run_json("play", game.save, "--auto", "--steps", 1)
    changed = Table._changed

    def overtaken(table, asks_anew):
        monkeypatch.setattr(Table, "_changed", changed)
        run_json("play", game.save, "--auto", "--steps", 1)
        changed(table, asks_anew)

    monkeypatch.setattr(Table, "_changed", overtaken)
    assert game.view()["turn"] < game.view()["turn"]


def test_settings_and_players_are_taken_from_the_form(site):
    state = state_of(site.game("parlour", players=3, **{"set:purse": "8"}))
    assert [player["coins"] for player in state["players"]] == [8, 8, 8]
    assert "error" in site.client.post("/rules/parlour/play", data={"set:purse": "heaps"}).json()
    assert len(site.lobby.saves.paths()) == 1


def test_a_damaged_save_is_listed_with_its_trouble(game, site):
    (game.save.parent / "torn.save").write_bytes(b"not a save")
    assert "is not a Rulewright save" in site.client.get("/start").text
