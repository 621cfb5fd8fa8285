"""What must be true of a game of Magic whenever it waits for an answer.

Nothing here asks the core whether it has work to do. It reads the game's fields, and each permanent's
characteristics worked out afresh, and judges them by the Comprehensive Rules that it cites.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

from rulewright.model.values import Thing, Zone, as_text
from rulewright.runtime.machine import Machine
from rulewright.runtime.modifiers import lent_to_game, modified
from rulewright.runtime.worked_out import STALE

ROWS = ("creatures", "lands", "other_permanents")
OWNERS_ZONES = ("library", "hand", "graveyard", "exiled", "command_zone")
CHAPTERS = ("I", "II", "III", "IV", "V", "VI")


class Broken(AssertionError):
    def __init__(self, invariant, detail):
        super().__init__(f"{invariant}: {detail}")
        self.invariant, self.detail = invariant, detail


def require(holds, invariant, detail):
    if not holds:
        raise Broken(invariant, detail)


class _KeepsNothing:
    """While a game is traced, it works every value out in full."""

    def modified(self, *working):
        pass


def afresh(g):
    """The same game with nothing remembered. Reading from it leaves the real one's memory as it was."""
    twin = Machine(g.program, g.chance)
    twin.state, twin.effects, twin.marks, twin.trace = g.state, g.effects, g.marks, _KeepsNothing()
    return twin


def may_act(g):
    """At a menu or a chance to respond. So too at any question, such as who attacks, that interrupts nothing."""
    if g.pending is None or g.state.setting_up:
        return False
    return g.pending.phase or g.pending.prompt.endswith("do you answer?") or not (g.unbroken or g.state.trigger_depth)


# ---------------------------------------------------------------- No card lost or doubled


class Census:
    """It holds the cards that were dealt to the lists by name, and from then on knows each by its identity."""

    def __init__(self, g, listed):
        holders = (g.state, *g.state.players)
        self._zones = list({zone: None for each in holders for zone in vars(each).values() if type(zone) is Zone})
        self._cards = {card: card.owner for zone in self._zones for card in zone.items if not card.is_token}
        self._seen = {}
        dealt = Counter(card.origin_.name for card in self._cards)
        if g.state.setting_up:
            dealt.update(plane.name for player in g.state.players for plane in player.plane_cards)
        require(dealt == listed, "cards", f"not dealt: {dict(listed - dealt)}; not listed: {dict(dealt - listed)}")

    def check(self):
        changed = [zone for zone in self._zones if zone.items is not self._seen.get(zone)]
        if not changed:
            return
        present = [card for zone in self._zones for card in zone.items]
        distinct = set(present)
        if len(distinct) < len(present):
            raise Broken("cards", f"{as_text(Counter(present).most_common(1)[0][0])} is in two places")
        for card in self._cards.keys() - distinct:
            raise Broken("cards", f"{card.name} is lost")
        for card in distinct - self._cards.keys():
            require(card.is_token, "cards", f"{card.name} has appeared in {card.zone and card.zone.name}")
        for zone in changed:
            self._seen[zone] = zone.items
            for card in zone.items:
                if card.zone is not zone:
                    raise Broken("cards", f"{card.name} is in {zone.name}, and does not know it")
                if zone.name in OWNERS_ZONES and self._cards.get(card, zone.owner) is not zone.owner:
                    raise Broken("400.3", f"{card.name} is in another player's {zone.name}")
                if zone.name in OWNERS_ZONES and card.is_token:
                    raise Broken("704.5d", f"the token {card.name} is in {zone.name}")


# ---------------------------------------------------------------- No state-based action pending


@cache
def _names(entries):
    return frozenset(each.name for each in entries)


class Permanent(NamedTuple):
    card: object
    supertypes: frozenset
    types: frozenset
    subtypes: frozenset
    counters: dict


def _present(twin, card, name):
    return twin.code[card.kind_.methods[f"present_{name}"]](twin, card)


def _permanent(twin, card):
    supertypes, types, subtypes = [_names(_present(twin, card, name)) for name in ("supertypes", "types", "subtypes")]
    return Permanent(card, supertypes, types, subtypes, {sort.name: n for sort, n in card.counters.counts.items()})


def check_state_based_actions(twin):
    state = twin.state
    board = {
        card: _permanent(twin, card) for player in state.players for row in ROWS for card in getattr(player, row).items
    }
    if strays := board.keys() ^ state.all_permanents:
        raise Broken("cards", f"{as_text(tuple(strays))}: the battlefield and the list of permanents differ")
    for rule, subject in (*_of_players(state), *_of_permanents(twin, board), *_of_the_rest(state)):
        raise Broken(rule, as_text(subject))


def _of_players(state):
    for player in state.contenders:
        if player.life <= 0:
            yield "704.5a", player
        if player.has_lost:
            yield "704.5b", player
        shares_life = player.side is not None and player.side.shared_life
        if player.poison >= (15 if shares_life else 10):
            yield "704.6b" if shares_life else "704.5c", player
        if shares_life and any(each.side is player.side and each.life != player.life for each in state.contenders):
            yield "810.9", player
        if any(damage >= 21 for damage in player.damage_from_commanders.counts.values()):
            yield "704.6c", player
    if len({player.team or player for player in state.contenders}) < 2:
        yield "104.2a", "the game goes on with no opponents left"


def _of_permanents(twin, board):
    state, unique = twin.state, defaultdict(list)
    are_legends_spared = any("legend rule" in line for card in board for line in card.text.lines)
    for card, permanent in board.items():
        _, supertypes, types, subtypes, counters = permanent
        if card.owner not in state.contenders or card.controller not in state.contenders:
            yield "800.4a", card
        if not card.in_play or card.zone.owner is not card.controller:
            yield "110.2", card
        if "Creature" in types:
            toughness = _present(twin, card, "toughness")
            if toughness <= 0:
                yield "704.5f", card
            is_doomed = card.damage_taken >= toughness or card.touched_by_death
            if is_doomed and "Indestructible" not in _names(_present(twin, card, "keywords")):
                yield "704.5h" if card.touched_by_death else "704.5g", card
        if "Planeswalker" in types and card.loyalty_left <= 0:
            yield "704.5i", card
        if "Legendary" in supertypes and not are_legends_spared:
            unique["704.5j", card.controller, card.name].append(card)
        if "World" in supertypes:
            unique["704.5k",].append(card)
        if "Aura" in subtypes:
            if not _enchants_legally(twin, permanent, board.get(card.attached_to)):
                yield "704.5m", card
        elif card.attached_to is not None:
            host = board.get(card.attached_to)
            if "Equipment" not in subtypes and "Fortification" not in subtypes:
                yield "704.5p", card
            elif not _can_hold(twin, permanent, host) or ("Equipment" in subtypes and "Creature" not in host.types):
                yield "704.5n", card
        if counters.get("Plus One") and counters.get("Minus One"):
            yield "704.5q", card
        if "Saga" in subtypes and 0 < _last_chapter(card) <= counters.get("Lore", 0) and not _is_waiting(state, card):
            yield "704.5s", card
        if "Battle" in types and not counters.get("Defense") and not _is_waiting(state, card):
            yield "704.5v", card
        if "Battle" in types and (card.protector not in state.contenders or card.protector is card.controller):
            yield "704.5w", card
    yield from ((rule, cards[0]) for (rule, *_), cards in unique.items() if len(cards) > 1)


def _of_the_rest(state):
    for player in state.contenders:
        for scheme in player.face_up_schemes.items:
            if "Ongoing" not in _names(scheme.type.supertypes) and not _is_waiting(state, scheme):
                yield "704.6e", scheme
    for plane in state.current_plane.items:
        if "Phenomenon" in _names(plane.type.types) and not _is_waiting(state, plane):
            yield "704.6f", plane
    for spell in state.stack.items:
        if not _is_waiting(state, spell):
            yield "405.1", spell


def _is_waiting(state, source):
    return any(item.source is source for item in (*state.stack_items, *state.waiting_triggers))


def _last_chapter(saga):
    numerals = [each for line in saga.text.lines for each in line.partition(" — ")[0].split(", ") if each in CHAPTERS]
    return max((CHAPTERS.index(each) + 1 for each in numerals), default=0)


def _can_hold(twin, worn, host):
    if host is None or host is worn or "Creature" in worn.types:
        return False
    if any("This effect doesn't remove" in line for line in worn.card.text.lines):
        return True
    shields = {f"Protection from {colour.name}" for colour in _present(twin, worn.card, "colours")}
    return shields.isdisjoint(_names(_present(twin, host.card, "keywords")))


def _enchants_legally(twin, aura, host):
    """An Aura whose `Enchant` line is not read is the table's to look after."""
    text = aura.card.text
    line = next((line for line in text.lines if line.startswith("Enchant ") and line not in text.unread), None)
    if line is None:
        return True
    if re.match(r"Enchant (player|opponent)", line):
        return aura.card.enchanted_player in twin.state.contenders
    if not _can_hold(twin, aura, host):
        return False
    plain = re.fullmatch(r"Enchant (\w+(?: or \w+)?)( you control| an opponent controls)?(?: \(.*\))?", line)
    if not plain:
        return True
    is_own = host.card.controller is aura.card.controller
    words = {"Permanent", *host.types, *host.subtypes}
    sorts = plain[1].split(" or ")
    # A subtype is written with a capital, and a changeling has every creature type (rule 702.73a).
    is_changeling = "Creature" in host.types and "Changeling" in _names(_present(twin, host.card, "keywords"))
    is_of_the_sort = any(sort.capitalize() in words or (is_changeling and sort.istitle()) for sort in sorts)
    return is_of_the_sort and (not plain[2] or is_own == (plain[2] == " you control"))


# ---------------------------------------------------------------- Nothing remembered wrongly


def _contents(value):
    """A modifier may make its things anew each time."""
    return [vars(each) if type(each) is Thing else each for each in value] if type(value) is tuple else value


def check_kept_values(g, twin):
    """While what is lent is unknown nothing kept is used, since finding it again drops what has gone stale."""
    if g.lent is None:
        return 0
    require(g.lent == lent_to_game(twin), "kept values", "the modifiers and triggers in force are out of date")
    checked = 0
    for name, values in g.kept.items():
        for subject, kept in values.items():
            if kept.base is STALE:
                continue
            checked, result = checked + 1, kept.value
            if isinstance(name, str):
                fresh = modified(twin, name, subject, (), kept.base, False, True)
            else:
                fresh = twin.code[name](twin, *(subject[1:] if type(subject) is tuple else (subject,)))
            if fresh != result and _contents(fresh) != _contents(result):
                detail = f"{as_text(subject)}'s {name} is kept as {as_text(result)}, and is {as_text(fresh)}"
                raise Broken("kept values", detail)
    return checked
