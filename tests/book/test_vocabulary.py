from support import run, write

FERRY = """
    setting fare = 2
      > The price of a crossing, which is {fare} unless you agree otherwise.

    let seats = 4

    period tide

    kind boat:
      > Anything that floats.
      // How many it carries | at most.
      berths: number
      leaky: yes or no = no
      is_large = berths > seats

    boat Heron:
      berths: 3

    each player has:
      coins = 5

    event (sailor: player) sinks

    // ------------------------ Money
    to charge (payer: player):
      subtract fare from payer.coins

    start at Quay

    // Where everybody waits.
    phase Quay:
      action Board(hull in every boat) by any player:
        charge actor
        end the game
    """


def test_it_lists_each_sort_of_word_with_what_is_said_of_it(tmp_path):
    lines = run("words", write(tmp_path / "ferry.rules", FERRY)).stdout.splitlines()
    expected = [
        "| `fare` | number | `2` | The price of a crossing, which is 2 unless you agree otherwise. |",
        "| `seats` | `4` |",
        "Anything that floats.",
        "| `berths` | number | must be given | How many it carries \\| at most. |",
        "| `leaky` | yes or no | `no` |  |",
        "| `is_large` |",
        "Entries: Heron.",
        "| `coins` | number | `5` |",
        "| `charge (payer: player)` |",
        "| `(sailor: player) sinks` |",
        "| `tide` |",
        "| Quay | `Board(hull in every boat) by any player` | Where everybody waits. |",
    ]
    assert [line for line in lines if line in expected] == expected


def test_a_base_is_named_and_is_listed_only_in_full(tmp_path):
    write(tmp_path / "ferry.rules", FERRY)
    pack = write(tmp_path / "storms.rules", "extends ferry\n\nchange fare to 3\n\nevent a storm breaks\n")
    own = run("words", pack).stdout
    assert "those of `ferry`" in own and "`a storm breaks`" in own and "### boat" not in own
    assert "| `fare` | number | `3` |" in own
    assert "### boat" in run("words", pack, "--full").stdout
