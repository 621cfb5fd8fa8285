"""A fight against the enemy only: going back to answer, touching cards, plus and minus, and phones."""

import re

import pytest
from playwright.sync_api import expect

from support import run
from web.hands import answer, button, figure, tap

pytestmark = pytest.mark.slow

PARTY = ["Brannoch", "Fennel", "Samira", "Lucan"]
FOE = "Roadside Band"


class Fight:
    """A table as the page's script uses it."""

    def __init__(self, site, players=2, **settings):
        settings = {"opponent": FOE, "party": ", ".join(PARTY[:players]), **settings}
        self.game = site.game("ambush", players=players, **{f"set:{key}": value for key, value in settings.items()})
        self.home, self.words = self.game.home, self.game.words
        for key in ("Automated", "Enemy Only"):
            self.answer(key)

    def do(self, action, seat="", **form):
        return self.game.do(action, seat, passes="yes", turn=self.game.view(seat)["turn"], **form)

    def answer(self, key, seat=""):
        return self.do("answer", seat, answer=key)

    def go_back(self, caption):
        html = self.game.text()
        found = re.search(rf'data-go-back="(\d+)"(?: aria-label="|>){caption}', html)
        self.do("go-back", line=found[1])

    def figure(self, title, seat=""):
        return int(re.search(rf'aria-label="{title}".*?data-value="(-?\d+)"', self.game.text(seat), re.DOTALL)[1])

    def lives(self):
        return [self.figure(f"{who}’s life") for who in (*PARTY[:2], FOE)]

    def board(self):
        foe = self.game.text().partition('aria-label="Battlefield"')[2].partition("</ul>")[0]
        return re.findall(r'data-name="([^"]+)"', foe)

    def enemy_turn(self):
        self.answer("Party Rests")
        self.answer("Fennel")


@pytest.fixture
def fight(site):
    return Fight(site)


def test_the_enemys_turn_asks_only_whom_it_attacks_and_instructs_for_the_rest(fight):
    fight.answer("Party Rests")
    words = fight.words()
    assert "Who has the fewest untapped creatures that could block Pike Rat?" in words
    assert "Destroy target creature an opponent controls. It picks your creature with the highest Value." in words
    assert "Does anyone answer" not in words + fight.game.text(page="log")
    fight.answer("Fennel")
    assert "first main phase" in fight.words() and fight.lives() == [20, 18, 30]


def test_a_spell_is_countered_by_going_back_and_the_dice_fall_as_they_did(fight):
    fight.enemy_turn()
    bones = re.search(r"The bones show \d+", fight.words())[0]
    assert fight.board() == ["Pike Rat", "Gate Troll"]
    fight.go_back("Answer: Gate Troll")
    assert "The bones" not in fight.words()
    fight.do("step", step="let spent = roll d6")
    fight.answer("Counter That(Gate Troll) @1")
    fight.answer("Fennel")
    assert fight.board() == ["Pike Rat"] and bones in fight.words()
    assert "Gate Troll is countered" in run("play", fight.game.save, typed="/log all\n").stdout


def test_an_attacker_is_blocked_by_going_back(fight):
    fight.enemy_turn()
    fight.go_back("Block or answer")
    fight.answer("Block That(Pike Rat) @2")
    fight.answer("1G 1/3 reach")
    fight.answer("Let It Happen")
    # Fennel's Inspiration makes it a 2/4.
    assert fight.lives() == [20, 20, 30] and fight.board() == ["Gate Troll"]
    assert 'aria-label="Battlefield"' not in fight.game.text().partition('class="players"')[2]


def test_a_spell_with_nothing_to_target_stays_in_hand(fight):
    fight.answer("Party Rests")
    fight.go_back("No target: Night Knife")
    assert "casts Night Knife" not in fight.words()


def test_there_is_no_going_back_over_a_play(fight):
    fight.enemy_turn()
    line = re.search(r'data-go-back="(\d+)"', fight.game.text())[1]
    fight.answer("Name Attackers @1")
    fight.answer("3/3")
    assert "data-go-back" not in fight.game.text()
    assert "Undo that first" in fight.game.post("go-back", line=line).json()["error"]


def test_a_trait_for_once_a_game_is_a_button(site):
    fight = Fight(site, 3)
    fight.answer("Party Rests")
    assert fight.figure("Fennel’s life") == 19
    fight.go_back("Brannoch uses: Cunning")
    assert fight.figure("Fennel’s life") == 20 and "Cast the Bones is cancelled" in fight.words()


def test_attackers_are_typed_in_one_line_and_offered_again(fight):
    fight.answer("Name Attackers @1")
    fight.answer("2x 1/1 flying, haste, 2/2 Wolf token with flying")
    fight.answer("Party Moves On")
    # Brannoch's race gives each attacker one more power.
    assert fight.lives()[2] == 30 - (2 + 2 + 3)
    fight.answer("Party Moves On")
    fight.answer("Fennel")
    assert 'value="2x 1/1 flying, haste; 2/2 Wolf token with flying"' in fight.answer("Name Attackers @1")["html"]


def test_a_misspelt_name_after_a_count_gets_a_suggestion(site, real_cards):
    fight = Fight(site)
    fight.answer("Name Attackers @1")
    assert "Gate Troll" in fight.game.post("answer", answer="3/3, 2x Gait Troll").json()["error"]


def test_compiling_while_idle_changes_nothing_and_spares_the_answers(site):
    ready, plain = Fight(site), Fight(site)
    table = site.lobby.tables[ready.home.rpartition("/")[2]]
    while site.lobby._worker.submit(table.prepare).result():
        pass
    rules = table.session.program.rules
    assert all(action.body in table.session.program.code for action in rules.actions) and not rules.errors
    for fight in (ready, plain):
        fight.enemy_turn()
    assert ready.words() == plain.words()


def test_a_touch_never_lands_on_another_card(fight):
    fight.do("step", step='let guard = fielded(enemy, "0/4 Wall hexproof")')
    path = re.search(r'data-name="Wall" data-owner="([^"]+)"', fight.game.text())[1]
    fight.do("touch", touch="Destroy It", by=1, owner=path, name="Wall")
    assert "Brannoch cannot target Wall" in fight.words() and sorted(fight.board()) == ["Pike Rat", "Wall"]


def test_undo_takes_back_a_whole_move_says_so_everywhere_and_is_redone(fight):
    fight.enemy_turn()
    after = fight.words()
    fight.do("undo")
    fight.do("undo", 1)
    assert "Took back: We all end the turn without attacking" in fight.words(2)
    assert fight.board() == ["Pike Rat"]
    fight.do("redo", 2)
    fight.do("redo")
    assert re.sub(r"Redone: .*? Fennel ", "", fight.words()) == after
    assert "nothing to redo" in fight.game.post("redo").json()["error"]


def test_an_action_that_has_only_asked_can_be_cancelled(fight):
    before = fight.words()
    fight.answer("I Cast @1")
    fight.answer("nothing")
    fight.do("cancel")
    assert fight.words() == before


def test_phones_do_not_wait_on_each_others_typing(fight):
    stale = fight.game.view(2)["turn"]
    fight.answer("Name Attackers @1", 1)
    assert "what attacks?" in fight.words(1) and "what attacks?" not in fight.words(2) + fight.words()
    fight.answer("Name Attackers @2", 2)
    fight.answer("1/1 flying", 1)
    fight.game.do("answer", 2, turn=stale, answer="2/2 flying", passes="yes")
    fight.answer("Move On @1", 1)
    assert "Waiting for Fennel" in fight.words(1) and "gives up" not in fight.words(1)
    fight.answer("Move On @2", 2)
    assert fight.lives()[2] == 30 - 2 - 3


def test_minus_ends_a_fight_and_a_life_is_a_whole_number(fight):
    foe = re.search(r'data-path="([^"]+)\.life"', fight.game.text())[1]
    refused = fight.game.post("correct", owner=foe, field="life", change="set", value="12.5")
    assert "whole number" in refused.json()["error"]
    fight.do("correct", owner=foe, field="life", change="nudge", value="-30")
    assert "The game is over" in fight.words()


def test_correct_shows_only_what_players_know_of(fight):
    page = fight.game.text(page="correcting")
    assert re.findall(r"<h3>(.*?)</h3>", page)[:3] == ["Name", "Life", "Poison"]
    assert "Lands played" not in page and "Lands played" in fight.game.text(page="correcting", all="yes")


def test_a_card_is_read_and_destroyed_by_tapping_it(fight, device):
    page = device(fight.home)
    page.locator(".foe .card", has_text="Pike Rat").click()
    button(page, "Fennel: Destroy It").click()
    expect(page.locator(".account")).to_contain_text("Fennel casts a spell to destroy a permanent")
    expect(page.locator(".foe .card", has_text="Pike Rat")).to_have_count(0)
    page.locator(".account .cite", has_text="Pike Rat").last.click()
    expect(page.locator("dialog .card")).to_contain_text("Relentless")


def test_every_tap_on_minus_counts_and_it_stays_where_it_is(fight, device):
    page, phone = device(fight.home), device(f"{fight.home}?seat=2", phone=True)
    minus = button(page, "Brannoch’s life: minus 1")
    box = minus.bounding_box()
    for _ in range(12):
        page.mouse.click(box["x"] + 9, box["y"] + 9)
    button(phone, "Fennel’s life: minus 1").click()
    expect(figure(phone, "Brannoch’s life")).to_have_text("8")
    expect(figure(page, "Fennel’s life")).to_have_text("19")
    assert minus.bounding_box() == box


def test_a_round_by_keyboard_alone(fight, device):
    page = device(fight.home)
    expect(page.locator(".option.primary")).to_be_focused()
    answer(page, lambda: page.keyboard.press("Enter"))
    while "Gate Troll" not in (page.evaluate("document.activeElement.ariaLabel") or ""):
        page.keyboard.press("a")
    answer(page, lambda: page.keyboard.press("Enter"))
    answer(page, lambda: page.keyboard.press("2"))
    answer(page, lambda: page.keyboard.press("1"))
    for key in ("t", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("dialog .option").first).to_be_focused()
    page.keyboard.press("Tab")
    expect(button(page, "Brannoch: Destroy It")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".account")).to_contain_text("Pike Rat dies")
    assert "Gate Troll is countered" in fight.words()


def is_in_view(page, selector):
    """Whether each is wholly on the screen, and not scrolled out of its panel."""
    return page.locator(selector).evaluate_all("""all => all.length > 0 && all.every(each => {
        const { left, right, top, bottom } = each.getBoundingClientRect();
        return [top + 3, bottom - 3].every(y => each.contains(document.elementFromPoint((left + right) / 2, y)));
    })""")


def test_a_crowded_fight_needs_no_scrolling(site, device):
    fight = Fight(site, 4, crowded="yes")
    screen, phone = device(fight.home), device(f"{fight.home}?seat=3", phone=True)
    for page, size in ((screen, (1280, 800)), (phone, (390, 844))):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        expect(page.get_by_role("group", name="Battlefield").locator(".card")).to_have_count(10)
        assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [*size]
        assert is_in_view(page, "[aria-label$='’s life'] .value") and is_in_view(page, "#question > .options .option")
        assert is_in_view(page, "[aria-label=Battlefield] .card")
    assert is_in_view(screen, "[aria-label=Hand] .card")
    tap(phone, "End the turn without attacking")


def begun(site, rules, seating, **form):
    game = site.game(rules, **form)
    while "first main phase" not in game.words():
        is_seating = f'value="{seating}"' in game.text()
        game.do("answer", answer=seating, passes="yes") if is_seating else game.play_on(1)
    return game


def nudge(game, title, amount):
    path = re.search(rf'data-path="([^"]+)" aria-label="{title}: minus', game.text())[1]
    owner, _, field = path.rpartition(".")
    game.do("correct", owner=owner, field=field, change="nudge", value=amount, passes="yes")


def shown(game, title):
    return int(re.search(rf'aria-label="{title}".*?data-value="(-?\d+)"', game.text(), re.DOTALL)[1])


def test_minus_takes_a_heros_loyalty(site):
    game = begun(site, "tower-defense", "Enemy Only", players=2)
    life = shown(game, "Player 1’s life")
    nudge(game, "Player 1’s life", -1)
    assert shown(game, "Player 1’s life") == life - 1
    assert f"\n{life - 1}\n" in run("play", game.save, typed="/eval players[1].hero.loyalty_left\n").stdout


def test_a_good_roll_pays_for_one_spell(site):
    game = begun(site, "tower-defense", "Enemy Only", players=2)
    for key in (re.search(r'value="(Roll Die[^"]+)"', game.text())[1], "0", "Cast By Name @1", "1/1"):
        game.do("answer", answer=key, passes="yes")
    assert "Player 1 casts 1/1" in game.words() and "Cast By Name @1" not in game.text()


def test_minus_mills_the_dungeon_whose_cards_are_drawn(site):
    game = begun(site, "planescrawler", "Enemy Only", players=2)
    cards = shown(game, "The Dungeon’s library")
    nudge(game, "The Dungeon’s library", -5)
    assert "The dungeon mills 5 cards" in game.words() and shown(game, "The Dungeon’s library") == cards - 5
    assert game.text().partition('aria-label="Hand"')[2].count(">For Player") == 2 and "~" not in game.words()


def test_minus_reaches_a_shared_life(site):
    game = begun(site, "planeswalker", "On Paper", players=4, **{"set:contest": "Two-Headed Giant"})
    names = re.findall(r'role="group" aria-label="([^"]+)’s life"', game.text())
    before = [shown(game, f"{name}’s life") for name in names]
    nudge(game, f"{names[0]}’s life", -3)
    assert sorted(life - shown(game, f"{name}’s life") for name, life in zip(names, before, strict=True)) == [
        0,
        0,
        3,
        3,
    ]


def test_experience_that_is_corrected_in_camp_brings_a_level(site):
    game = site.game("planeswalker")
    while "in camp" not in game.words():
        game.play_on(1)
    game.do("correct", owner="players[1].character", field="experience", change="set", value="21")
    assert "reaches level 2" in game.words()
