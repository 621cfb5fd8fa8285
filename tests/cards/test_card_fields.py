"""What rules can read of a card, from each source of card data and from none."""

import json

import pytest

from rulewright.cards import CardIndex
from support import run, run_json, write

SCRYFALL = [
    {
        "name": "Siege of Tea // Urn",
        "layout": "transform",
        "card_faces": [
            {"name": "Siege of Tea", "type_line": "Battle — Siege", "defense": "4", "flavor_name": "Big Brew"},
            {"name": "Urn", "type_line": "Land — Island", "flavor_name": "Old Pot"},
        ],
    },
    {"name": "Host", "type_line": "Vanguard", "hand_modifier": "+1", "life_modifier": "-3", "flavor_name": "Mine Host"},
]
SIDE = {"name": "Siege of Tea // Urn", "layout": "transform", "number": "1"}
MTGJSON = [
    SIDE
    | {"side": "a", "faceName": "Siege of Tea", "type": "Battle — Siege", "defense": "4", "faceFlavorName": "Big Brew"},
    SIDE | {"side": "b", "faceName": "Urn", "type": "Land — Island", "faceFlavorName": "Old Pot"},
    {"name": "Host", "type": "Vanguard", "hand": "+1", "life": "-3", "flavorName": "Mine Host"},
]
COCKATRICE = """<cockatrice_carddatabase><cards>
<card><name>Siege of Tea</name><prop><type>Battle — Siege</type><defense>4</defense></prop>
  <set flavorName="Big Brew">TEA</set><related attach="transform">Urn</related></card>
<card><name>Urn</name><prop><type>Land — Island</type></prop><set flavorName="Old Pot">TEA</set></card>
<card><name>Host</name><prop><type>Vanguard</type><hand>+1</hand><life>-3</life></prop>
  <set flavorName="Mine Host">TEA</set></card>
</cards></cockatrice_carddatabase>"""
SOURCES = {
    "scryfall": json.dumps(SCRYFALL),
    "mtgjson": json.dumps({"data": {"code": "TEA", "cards": MTGJSON}}),
    "cockatrice": COCKATRICE,
    "cockatrice with loyalty": COCKATRICE.replace("defense>", "loyalty>"),
}


@pytest.fixture(params=SOURCES)
def imported(request, load):
    load(SOURCES[request.param])


def test_defense_and_modifiers_are_kept(imported, tmp_path):
    pack = write(
        tmp_path / "pack.rules",
        """
        extends magic
        each card has:
          defense: number = 0
          hand_modifier: number = 0
          life_modifier: number = 0
        let figures(c: card) = [c.defense, c.loyalty, c.hand_modifier, c.life_modifier]
        """,
    )
    assert run_json("eval", pack, 'figures(card("Siege of Tea")) + figures(card("Host"))') == [4, 0, 0, 0, 0, 0, 1, -3]
    assert "Defense 4" in run("cards", "show", "Siege of Tea").stdout
    assert "Hand +1, life -3" in run("cards", "show", "Host").stdout


def test_a_card_is_found_by_its_flavour_names(imported):
    with CardIndex.open() as index:
        found = [index.official_name(name) for name in ("Big Brew", "Old Pot", "Big Brew // Old Pot", "Mine Host")]
    assert found == ["Siege of Tea // Urn"] * 3 + ["Host"]


def test_a_source_that_is_silent_leaves_legality_unknown_and_identity_to_be_worked_out(imported):
    with CardIndex.open() as index:
        card = index.find("Urn")
    assert (card.legalities_known, card.colour_identity) == (False, ("U",))


@pytest.mark.parametrize("data", ["home", "real_cards"])
def test_the_basic_lands_have_an_identity_and_are_legal(request, data):
    request.getfixturevalue(data)
    lands = '[card("Plains"), card("Island"), card("Swamp"), card("Mountain"), card("Forest")]'
    assert run("eval", "magic", f"{lands}.identity").stdout == "White, Blue, Black, Red and Green\n"
    assert run_json("eval", "magic", f'all("commander" in land.legal_in for each land in {lands})')


def test_a_mountain_is_legal_wherever_the_real_one_is(real_index):
    assert set(run_json("eval", "magic", "Mountain.legal_in")) >= set(real_index.find("Mountain").legalities)


def test_a_written_card_has_the_identity_of_the_real_card_with_its_words(real_cards, tmp_path):
    pack = write(
        tmp_path / "pack.rules",
        """
        extends magic
        let written(c: card) = new card(cost: c.cost, type: c.type, text: c.text, colour: c.colour, faces: c.faces)
        let in_order(hues: list of colour) = shared(every colour, hues)
        let agrees(c: card) = in_order(written(c).identity) is in_order(c.identity)
        """,
    )
    # Extort's reminder, Phyrexian and hybrid symbols, typed lands, and backs of another colour.
    for code in ("GTC", "NPH", "DKA"):
        verdicts = run_json("eval", pack, f'agrees(c) for each c in printed_in("{code}", card)')
        assert len(verdicts) > 150
        assert all(verdicts)


@pytest.mark.parametrize(
    ("type", "text", "most"),
    [
        ("Creature", "Flying", 1),
        ("Creature", "Haste\n    A deck can have up to seven cards named Seven Sisters.", 7),
        ("Creature", "A deck can have up to nine cards named Nazgûl.", 9),
        ("Creature", "A deck can have any number of cards named Rats, Again.", 20),
        ("Sorcery", "Search your library for any number of cards named Rats.", 1),
        ("Basic Snow Land", "{T}: Add {C}.", 20),
        ("Land — Swamp", "{T}: Add {B}.", 1),
    ],
)
def test_the_limit_on_copies(home, tmp_path, type, text, most):
    pack = write(tmp_path / "pack.rules", f"extends magic\ncard Sample:\n  type: {type}\n  text: {text}\n")
    assert run_json("eval", pack, "max(numbers(1, 20) where within_copies(Sample, it, 1))") == most


def boss_problems(tmp_path, listed):
    path = write(tmp_path / "boss.txt", listed)
    problems = run_json("deck", path, "--rules", "planescrawler", "--for", "Any Boss")["problems"]
    return [(each["severity"], each["message"]) for each in problems if each["rule"] != "Points List"]


def test_a_boss_may_have_seven_dwarves_and_no_more(real_cards, tmp_path):
    listed = "Commander\n1 Kresh the Bloodbraided\n\nDeck\n{} Seven Dwarves\n{} Swamp\n"
    assert boss_problems(tmp_path, listed.format(7, 92)) == []
    assert boss_problems(tmp_path, listed.format(8, 91)) == [
        ("error", "Any Boss has 8 copies of Seven Dwarves, and may have 7")
    ]


def test_unknown_legality_is_a_warning_and_legal_nowhere_is_an_error(load, scryfall_card, tmp_path):
    boss = scryfall_card("Chef", type_line="Legendary Creature", legalities={"vintage": "legal"})
    load(json.dumps([boss, scryfall_card("Joke", legalities={"vintage": "not_legal"})]))
    load(COCKATRICE)
    assert sorted(boss_problems(tmp_path, "Commander\n1 Chef\n\nDeck\n1 Joke\n1 Siege of Tea\n97 Island\n")) == [
        ("error", "Joke is not legal in Vintage"),
        ("warning", "the card data does not say whether Siege of Tea // Urn is legal in Vintage"),
    ]
