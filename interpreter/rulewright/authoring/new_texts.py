"""The starting files that are the same whatever the ruleset. `$title` is `$name` as it is declared."""

from string import Template

PACK = Template("""\
ruleset $title:
  > Say in a sentence what this pack adds.
  version: 1.0
  // author: Your Name

# $name

> A line that starts with > is printed in the book, and one that starts with # is a heading.
""")

VARIANT = Template("""\
// A whole game, small enough to read at once. Change it a line at a time.
// To build on another ruleset, begin with extends and its name; `rulewright list` names them.

ruleset $title:
  > Say in a sentence what this game is.
  version: 1.0
  players: 2 to 4
  // author: Your Name

# How to play

// A line that starts with > is printed in the book. Braces quote a value, so that it is written once.
> On your turn, explore or rest. Resting scores {rest_points} point, and exploring scores what you
> find among the {Discoveries}. The first player to reach {goal} points wins.

// A group can change a setting without editing the rules: --set goal=30
setting goal = 20
  > The points that win the game.

let rest_points = 1

table Discoveries:
  | d6  | result       | points |
  | 1-2 | Empty halls  | 0      |
  | 3-5 | A lost purse | 2      |
  | 6   | A relic      | 5      |

// Each example is a test: `rulewright test` runs them all.
example "A lucky start":
  > The first player explores and rolls a 6. The relic scores 5 points.
  given dice 6
  play Explore
  expect players[1].score is 5

// What follows is machinery, which the book leaves out.
backstage

each player has:
  score = 0

the game has:
  active: player = first(players)

start at Turn

// A phase offers its actions until one of them leaves it.
phase Turn:
  prompt: {active}, your turn
  show "{player}": player.score for each player in players

  action Explore by active:
    let found = roll Discoveries
    add sum(found.points) to active.score
    go to End of Turn

  action Rest by active:
    add rest_points to active.score
    go to End of Turn

phase End of Turn:
  if active.score >= goal:
    end the game won by active
  set active to after(active, players)
  go to Turn

// How the program plays, under `rulewright play --auto`.
strategy Steady:
  1. Rest if active.score + rest_points >= goal
  2. Explore
""")

# What the language itself declares, and no ruleset needs to.
BUILT_IN = {
    "table": Template("""\
// With dice as its first heading a table is rolled; with a word there, it is looked up.
// Every number that the dice can show needs one row. Add as many columns as you like.
table $title:
  > Say here when this table is used.
  | d6  | result                    |
  | 1-3 | Something common          |
  | 4-5 | Something uncommon        |
  | 6   | {d4} of something unusual |
"""),
    "ruling": Template("""\
// A ruling is prose alone. The book prints it in a box.
ruling $title:
  > Say what was unclear, and how it is played.
"""),
    "board": Template("""\
board $title:
  > Say here what this board stands for.
  // Columns by rows. Its spaces are named from a1.
  size: 6 by 6
  // Write sides, or diagonals if corners touch too.
  adjacent: sides
  // Whether things can stand between two spaces.
  borders: no
"""),
    "rule": Template("""\
// The words in quotes are shown when the condition under them does not hold.
rule $title "there are {count(players)} players, and the most is 8":
  count(players) <= 8
"""),
    "strategy": Template("""\
// The first line that applies picks the action. Name an action and a condition: 1. Rest if life < 5
strategy $title:
  > Say here how this player thinks.
  1. held actions
"""),
}
