"""Decklists for a seed: made up from all the real cards, or taken from real lists."""

import random
from collections import defaultdict

from rulewright.cards.index.lookup import CardIndex
from rulewright.model.types import Things
from rulewright.support.problems import NOWHERE

BASICS = {"W": "Plains", "U": "Island", "B": "Swamp", "R": "Mountain", "G": "Forest"}
# How often each sort of spell is drawn. Those with state-based actions of their own are drawn more than their share.
SORTS = {
    **{"Creature": 30, "Instant": 12, "Sorcery": 10, "Artifact": 6, "Enchantment": 6, "Aura": 9, "Equipment": 5},
    **{"Legendary": 6, "Planeswalker": 4, "Several faces": 4, "Vehicle": 2, "Saga": 2, "Battle": 1, "World": 1},
    **{"Class": 1, "Tribal": 1},
}
SPELLS, COPIES, BASIC_LANDS, OTHER_LANDS = 8, 3, 14, 2
# A card is drawn again if it is not read whole, or is dear. The last try stands, so some of both are played.
TRIES, DEAR = 8, 5
# One game in so many is between real lists.
REAL_LISTS_EVERY = 8


class Decks:
    def __init__(self, program, folder):
        self._program = program
        self._listing = program.context.listing_of(Things(frozenset([program.rules.kinds["card"]])))
        self._cards, self._suited = defaultdict(list), {}
        with CardIndex.open() as index:
            for card in sorted(index.all_cards(), key=lambda card: card.name):
                if "vintage" in card.legalities:
                    for sort in _sorts_of(card):
                        self._cards[sort].append((card.name, frozenset(card.colour_identity), card.mana_value))
        self._lists = defaultdict(list)
        for path in sorted(folder.rglob("*.txt")):
            self._lists[path.relative_to(folder).parts[0]].append(path.read_text(encoding="utf-8"))

    def for_game(self, seed):
        chooser = random.Random(f"decks {seed}")
        players = chooser.choice((2, 2, 2, 2, 3, 3, 4))
        if seed % REAL_LISTS_EVERY:
            return [self._made_up(chooser) for _ in range(players)]
        first, others = chooser.choice(
            [
                ("cmd", "cmd"),
                ("archenemy", "cmd"),
                ("archenemy", "intro"),
                ("planechase", "planechase"),
                ("duel", "duel"),
            ]
        )
        return [self._real(chooser, others if seat else first) for seat in range(players)]

    def _real(self, chooser, folder):
        """Some of the lists are newer than the card data."""
        for text in chooser.sample(self._lists[folder], len(self._lists[folder])):
            problems, places = [], [NOWHERE] * (text.count("\n") + 1)
            self._program.entries.listings(text, self._listing, places, problems.append)
            if not any(problem.severity == "error" for problem in problems):
                return text
        raise LookupError(f"no list in {folder} has only known cards")

    def _made_up(self, chooser):
        colours = chooser.sample(sorted(BASICS), chooser.choice((1, 1, 2)))
        lines = [f"{BASIC_LANDS // len(colours)} {BASICS[colour]}" for colour in colours]
        lines.append(f"{OTHER_LANDS} {self._card(chooser, 'Land', colours)}")
        sorts = [sort for sort in SORTS if self._cards[sort]]
        for sort in chooser.choices(sorts, [SORTS[sort] for sort in sorts], k=SPELLS):
            lines.append(f"{COPIES} {self._card(chooser, sort, colours)}")
        return "\n".join(lines)

    def _card(self, chooser, sort, colours):
        if (key := (sort, frozenset(colours))) not in self._suited:
            self._suited[key] = [card for card in self._cards[sort] if card[1] <= key[1]] or self._cards[sort]
        for name, _, mana_value in chooser.choices(self._suited[key], k=TRIES):
            if (mana_value < DEAR or chooser.random() < 1 / 2) and self._is_read_whole(name):
                break
        return name

    def _is_read_whole(self, name):
        card = self._program.entries.find(self._program.rules.kinds["card"], name)
        return not any(face.text.unread for face in (card, *card.faces))


def _sorts_of(card):
    front = card.faces[0]
    if "Land" in front.types:
        return ["Land"]
    words = (*front.supertypes, *front.types, *front.subtypes, *["Several faces"] * (len(card.faces) > 1))
    return [word for word in words if word in SORTS]
