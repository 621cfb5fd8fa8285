"""A sheet that is exported from a save checks, and is the same sheet."""

import json

import pytest

from rulewright.authoring.entry_writing import things_with_sheets
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.loading import Chosen
from rulewright.model.values import as_json
from rulewright.saves.session import Session
from rulewright.simulation.parties import members_in
from rulewright.views.shows import lines_of
from support import run, run_json, write

RULES = """
    setting purse = 5

    kind card, from card data

    kind skill:
      one of: Climb, Swim

    skill Track (quarry: card):

    skill Hide and Seek:

    kind gear:
      power: number = 0
      inside: list of gear

    gear Rope:

    kind hero, with a sheet:
      level: number = 1
      luck: number = level + purse
      motto: text = "Onward"
      brave: yes or no = yes
      skills: tally of skill
      pack: list of gear
      spares: tally of gear
      favourite: optional gear
      deck: deck of card
      cards: tally of card
      bag: zone of gear

    hero Old Hand:
      level: 3
      favourite: Rope
      deck:
        2 Wear // Tear
        1 Krenko, Mob Boss [Boss]
        Sideboard
        1 Opt (XLN)
      modify luck by +1

    each player has:
      heroes: list of hero

    start at Making

    phase Making:
      let called = ask_text("Name?")
      let inner = new gear(name: called, power: 1 / 3)
      let outer = new gear(name: called, power: 2, inside: [inner, copy(Rope)])
      let skills = tally([Climb, Climb, skill("Hide and Seek"), Track(Old Hand.deck[2].card)])
      let made = new hero(name: called, level: 2, motto: called, brave: no, skills: skills)
      set made.pack to [outer, Rope]
      set made.spares to tally([inner, inner, copy(Rope, power: 4)])
      set made.deck to Old Hand.deck
      set made.cards to tally(Old Hand.deck.card + Old Hand.deck.card)
      add made to players[1].heroes
      if ask_yes("Another?"):
        let old = copy(Old Hand, level: 1, favourite: nothing)
        move Rope to old.bag
        add old to players[1].heroes
      go to Resting

    phase Resting:
      action Rest:
        end the game
    """


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "source").mkdir()

    def saved(name, another="no", *options):
        chosen = Chosen(str(write(tmp_path / "source/quest.rules", RULES)), (), dict(options))
        path = tmp_path / "quest.save"
        session = Session.create(path, chosen.sources(), chosen.settings, IndexCatalogue(), 1, 1)
        session.answer(name)
        session.answer(another)
        session.file.close()
        return path

    return saved


def exported_hero(file):
    program = Chosen(str(file), (), {}).load()
    return program, program.rules.kinds["hero"].entries[-1]


@pytest.mark.parametrize(
    "name",
    [
        "Ann",
        "Salt, Pepper, and Lime",
        'Bo "Lucky" Reed',
        "O'Neil",
        "Act 2: The Return",
        "Agent 47",
        "3 Blind Mice",
        "Zoë (the Elder)",
        "Up // down",
        "none",
        "bob the brave",
        "Dr. No.",
        "{goal}",
        "# 1 \\ fan",
    ],
)
def test_a_sheet_goes_round(saved, name):
    (sheet,) = run_json("export", saved(name), "-o", "out")["sheets"]
    problems = run_json("check", sheet["file"])["problems"]
    assert [problem for problem in problems if problem["severity"] == "error"] == []
    _, hero = exported_hero(sheet["file"])
    assert (hero.name, hero.level, hero.luck, hero.motto, hero.brave) == (name, 2, 7, name, False)
    assert as_json(hero.skills) == {"Climb": 2, "Hide and Seek": 1, "Track (Krenko, Mob Boss)": 1}
    assert as_json(hero.cards) == {"Wear // Tear": 2, "Krenko, Mob Boss": 2, "Opt": 2}
    assert [(line.count, line.card.name, line.section, line.tags, line.printed_in) for line in hero.deck] == [
        (2, "Wear // Tear", "main", (), ""),
        (1, "Krenko, Mob Boss", "main", ("Boss",), ""),
        (1, "Opt", "sideboard", (), "XLN"),
    ]
    outer, rope = hero.pack
    inner, inner_rope = outer.inside
    assert (outer.power, inner.power * 3, rope.name, inner_rope) == (2, 1, "Rope", rope)
    assert [(gear.power * 3, count) for gear, count in hero.spares.counts.items()] == [(1, 2), (12, 1)]
    assert inner in hero.spares.counts


def test_defaults_are_left_out_and_settings_are_kept(saved, tmp_path):
    run("export", saved("Ann", "no", ("purse", "9")))
    assert "luck" not in (tmp_path / "ann.rules").read_text()
    assert exported_hero("ann.rules")[1].luck == 11


def test_a_hero_from_the_rules_is_a_change_to_that_entry(saved):
    report = run_json("export", saved("Ann", "yes"), "--for", "old hand", "-o", "mine.rules")
    assert report["warnings"] == ["The bag of Old Hand is left out: a zone is filled only during play."]
    shown_values = run("eval", "mine.rules", "[Old Hand.level, Old Hand.luck, count(Old Hand.deck)]", "--json")
    # The copy kept the luck of level 3, and the entry's own modifier still adds 1.
    assert json.loads(shown_values.stdout) == [1, 9, 3]
    assert exported_hero("mine.rules")[1].favourite is None


def test_nothing_is_overwritten_without_force(saved, tmp_path):
    save = saved("Ann", "yes")
    mine = write(tmp_path / "old-hand.rules", "mine")
    assert run("export", save).exit_code == 1
    assert (mine.read_text(), (tmp_path / "ann.rules").exists()) == ("mine", False)
    assert run("export", save, "--force").exit_code == 0
    assert "Old Hand" in mine.read_text()


def test_two_sheets_do_not_go_in_one_file(saved):
    result = run("export", saved("Ann", "yes"), "-o", "party.rules")
    assert result.exit_code == 1
    assert "--for NAME" in result.stderr


def test_a_missing_or_false_save_is_a_plain_error(tmp_path):
    assert run("export", tmp_path / "none.save").exit_code == 1
    assert run("export", write(tmp_path / "false.save", "hello")).exit_code == 1


def test_a_file_that_holds_only_a_sheet_is_replaced_and_not_extended(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(
        tmp_path / "club.rules",
        """
        kind member, with a sheet:
          level: number = 1
          title: text

        each player has:
          member: optional member

        start at Meeting

        phase Meeting:
          set players[1].member to copy(first(every member), level: 4)
          action Leave:
            end the game
        """,
    )
    write(tmp_path / "ann.rules", "extends club\n\n// Ours.\nmember Ann:\n  title: Chair\n")
    run("play", "ann.rules", "--save", "club.save", "--auto", "--steps", "0")
    run("export", "club.save", "-o", "out")
    assert (tmp_path / "out/ann.rules").read_text() == "extends club\n\nmember Ann:\n  level: 4\n  title: Chair\n"
    assert run("check", "out/ann.rules").exit_code == 0


@pytest.mark.soak
def test_a_campaigns_characters_keep_their_sheets(tmp_path):
    def sheet(g, character):
        return [(line.label, as_json(line.value)) for line in lines_of(g, character)]

    save = tmp_path / "campaign.save"
    run("play", "planeswalker", "--players", 2, "--auto", "--seed", 3, "--steps", 300, "--save", save)
    session = Session.open(save, IndexCatalogue())
    played = {each.name: sheet(session.machine, each) for each in things_with_sheets(session.machine)}
    session.file.close()
    exported = run_json("export", save, "-o", tmp_path / "party")["sheets"]
    assert len(exported) >= 2
    for each in exported:
        assert run("check", each["file"]).exit_code == 0
        program = Chosen(each["file"], (), {}).load()
        character = program.rules.kinds["character"].names[each["name"].lower()]
        assert sheet(program.bench, character) == played[each["name"]]


@pytest.mark.parametrize("name", ["=1+1", "Ann"])
def test_a_sheet_that_play_has_not_changed_checks_and_names_its_owner(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    rules = f"""
        kind hero, with a sheet:
          level: number = 1
        hero "{name}":
          level: 2
        each player has:
          hero: optional hero
        start at Resting
        phase Resting:
          set players[1].hero to copy(first(every hero))
          action Rest:
            end the game
        """
    run("play", write(tmp_path / "quest.rules", rules), "--players", 1, "--save", "quest.save", typed="")
    (sheet,) = run_json("export", "quest.save", "-o", "out")["sheets"]
    program, hero = exported_hero(sheet["file"])
    assert (hero.name, hero.level) == (name, 2)
    assert members_in(program.rules, program.rules.main) == [name]
