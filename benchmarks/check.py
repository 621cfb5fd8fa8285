"""How long `check` takes on a small pack over Planeswalker, with the base cached and not.

Run it from the checkout: .venv/bin/python benchmarks/check.py
"""

import tempfile
from pathlib import Path

from measuring import Cost, compile_package, cost_of, summary

PACK = """\
extends planeswalker

race Selkie:
  options: Blue Magic +2, Enchanting +2, and Beast Mastery +2
  ability: Slip the Skin

ability Slip the Skin:
  text: Creatures you control get +0/+1.

trait Sea Legs:
  cost: {cost} points
  modify life by +1

change starting_points to 56

remove trait Spell Infusion
"""


def cost_to_check(folder: Path, home: Path, edit: int) -> Cost:
    pack = folder / "selkies.rules"
    # The pack itself is new each time, as it is after an edit.
    pack.write_text(PACK.format(cost=edit + 1), encoding="utf-8")
    return cost_of(["check", str(pack)], home, "no errors")


def main() -> None:
    compile_package()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cold = [cost_to_check(folder, folder / f"home{n}", n) for n in range(5)]
        warm = [cost_to_check(folder, folder / "home0", n + 5) for n in range(9)]
    print(f"nothing cached: {summary(cold, 3)}")
    print(f"base cached:    {summary(warm, 0.5)}")


if __name__ == "__main__":
    main()
