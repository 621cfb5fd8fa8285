"""What `check`, `try` and `cards coverage` tell an author about wording."""

from support import run, run_json, write

SAID_BACK = {
    "When CARDNAME ETBs, draw a card": "When Probe enters, draw a card.",
    "When Probe comes into play, target player discards his or her hand.": (
        "When Probe enters, target player discards their hand."
    ),
    "whenever one of your Elves dies, draw 2": "Whenever an Elf you control dies, draw two cards.",
    "T: Add G": "{T}: Add {G}",
    "2R: Probe gets flying until EOT": "{2}{R}: Probe gains flying until end of turn.",
    "When Probe enters, make three 1/1 Rats": "When Probe enters, create three 1/1 Rat creature tokens.",
    "Your creatures get +1/+1": "Creatures you control get +1/+1.",
}


def creature_with(folder, lines):
    text = "".join(f"  text: {line}\n" for line in lines)
    card = "card Probe:\n  cost: {1}\n  type: Creature — Elf\n  power: 1\n  toughness: 1\n"
    return write(folder / "probe.rules", f"extends magic\n\n{card}{text}")


def pack(folder, text):
    return write(folder / "pack.rules", f"extends planeswalker\n\n{text}")


def test_older_and_looser_wording_is_said_back_properly(tmp_path):
    wording = run_json("check", creature_with(tmp_path, SAID_BACK))["wording"]
    assert {line["text"]: line.get("reading") for line in wording} == SAID_BACK


def test_an_unread_line_shows_where_it_was_lost_and_what_would_work(tmp_path):
    printed = run("check", creature_with(tmp_path, ["When Probe enters, destory target artifact."])).output
    assert "reminder: Probe: When Probe enters, destory target artifact." in printed
    assert "lost at: destory target artifact" in printed
    assert "this would work: When Probe enters, destroy target artifact." in printed


def test_no_word_is_passed_over(tmp_path):
    lines = [
        "When Probe enters, draw a card if it is raining.",
        "At the beginning of your upkeep, put the rest into your hand.",
        "At the beginning of your upkeep, exile the rest.",
    ]
    assert not any(line["automated"] for line in run_json("check", creature_with(tmp_path, lines))["wording"])


def test_a_creature_type_of_ones_own_is_read_once_it_is_declared(tmp_path):
    file = creature_with(tmp_path, ["Other Selkies you control get +1/+1."])
    assert 'if Selkie is a subtype of your own, add the line "subtype Selkie:"' in run("check", file).output
    file.write_text(file.read_text(encoding="utf-8") + "\nsubtype Selkie:\n", encoding="utf-8")
    assert "reads as: Other Selkies you control get +1/+1." in run("check", file).output


def test_words_that_refer_to_nothing_certain_are_warned_of(tmp_path):
    reasons = {
        "Destroy that creature.": 'nothing before "that creature" says which is meant',
        "Flip a coin at end of combat. If you win the flip, draw a card.": "comes before what it depends on",
        "Target player mills a card. Each player other than that player draws a card"
        " for each land that player controls.": "could mean either of two players",
    }
    cards = "".join(f"card Spell {at}:\n  type: Sorcery\n  text: {line}\n\n" for at, line in enumerate(reasons))
    problems = run_json("check", write(tmp_path / "spells.rules", f"extends magic\n\n{cards}"))["problems"]
    assert all(reason in problem["message"] for reason, problem in zip(reasons.values(), problems, strict=True))


def test_text_that_can_never_take_effect_is_warned_of(tmp_path):
    entries = """
scheme Banners:
  decks: Dragon
  text: Creatures you control get +2/+2.

scheme Dusk:
  decks: Dragon
  text: At the beginning of your end step, draw a card.

scheme Standing Banners:
  decks: Dragon
  ongoing: yes
  text: Creatures you control get +2/+2.

scheme Blank:
  decks: Dragon

ability Wings:
  text: Flying
"""
    messages = [problem["message"] for problem in run_json("check", pack(tmp_path, entries))["problems"]]
    assert len(messages) == 4
    assert sum("add the line ongoing: yes" in message for message in messages) == 2
    assert any("Blank does nothing" in message for message in messages)
    assert any("say who has it" in message for message in messages)


def test_a_scheme_is_tried_with_no_example(tmp_path):
    rules = pack(tmp_path, "scheme Toll:\n  decks: Dragon\n  text: Each opponent loses 3 life.\n  text: Sing a song.\n")
    told = "\n".join(run_json("try", rules, "Toll")["log"])
    assert "Before: Player 1 has 10 life; Player 2 has 10 life." in told
    assert "After: Player 1 has 7 life; Player 2 has 7 life." in told
    assert "Not automated, and so shown as a reminder: Sing a song." in told


def test_trying_a_trigger_makes_happen_what_it_waits_for(tmp_path):
    rules = creature_with(tmp_path, ["Whenever another creature you control dies, you gain 7 life."])
    assert "gains 7 life" in run("try", rules, "probe").output


def test_trying_an_unknown_name_suggests_a_near_one(tmp_path):
    result = run("try", creature_with(tmp_path, ["Flying"]), "Prube")
    assert result.exit_code == 1
    assert "Probe" in result.output


def test_coverage_of_a_list_names_what_is_left_to_the_table(tmp_path):
    rules = creature_with(tmp_path, ["Flying", "Banding"])
    deck = write(tmp_path / "deck.txt", "4 Probe\n20 Forest\n")
    cards = run_json("cards", "coverage", deck, "--rules", rules)["cards"]
    assert [(card["name"], card["automated"], card["unread"]) for card in cards] == [
        ("Probe", False, ["Banding"]),
        ("Forest", True, []),
    ]
    assert "1 of 2 cards automated" in run("cards", "coverage", deck, "--rules", rules).output


def test_coverage_of_everything_needs_card_data():
    result = run("cards", "coverage")
    assert result.exit_code == 1
    assert "cards import" in result.output


def test_every_bundled_scheme_and_trait_is_automated():
    lines = "flatten(unread(one.text) for each one in every {})"
    assert run_json("eval", "planeswalker", f"{lines.format('scheme')} + {lines.format('trait')}") == []


def test_first_drafts_are_automated_as_they_were_written(shared):
    wording = run_json("check", shared / "cases/first-drafts.rules")["wording"]
    entries = {line["entry"] for line in wording}
    assert len(entries - {line["entry"] for line in wording if not line["automated"]}) >= 45
