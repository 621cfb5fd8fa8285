"""How long it takes to judge a 60-card deck, start-up included.

    python benchmarks/deck.py

Needs imported cards that include Magic 2011.
"""

import sys
import tempfile
from pathlib import Path

from measuring import compile_package, cost_of, summary

from rulewright.cards import NO_CARD_DATA, CardIndex
from rulewright.support.folders import data_folder

CHARACTER = """extends planeswalker

character Runner:
  race: Orochi
  options: Green Magic, Evocation
  attributes: Green Magic 5, Leadership 4, Beast Mastery 5, Sorcery 3
  sets: M11, ZEN, WWK
"""


def sample_list() -> str:
    """Two copies each of 19 green commons, and 22 Forests."""
    index = CardIndex.open()
    if index is None:
        sys.exit(NO_CARD_DATA)
    with index:
        names = [
            card.name
            for card in index.cards_in_sets(["M11"])
            if card.colours == ("G",)
            and any((each.set_code, each.rarity) == ("M11", "common") for each in card.printings)
        ][:19]
    if len(names) < 19:
        sys.exit("The imported cards lack Magic 2011. Import it, or run `rulewright cards update`.")
    return "".join(f"2 {name}\n" for name in names) + "22 Forest\n"


def main() -> None:
    compile_package()
    with tempfile.TemporaryDirectory() as folder:
        rules, listed = Path(folder, "runner.rules"), Path(folder, "runner.txt")
        rules.write_text(CHARACTER, encoding="utf-8")
        listed.write_text(sample_list(), encoding="utf-8")
        arguments = ["deck", str(listed), "--rules", str(rules)]
        # The first run fills the caches.
        _, *costs = (cost_of(arguments, data_folder(), "60 main. Not legal for Runner") for _ in range(8))
    print(summary(costs, 0.7))


if __name__ == "__main__":
    main()
