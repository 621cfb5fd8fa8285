"""`summary` and `graph`."""

from pathlib import Path

from support import run, run_json, write

RULES = Path(__file__).parent / "rules"
MACHINE = """
start at Town

phase Town:
  action Fight:
    run "Brawl [1] | x"
  action Retire:
    end the game

phase "Brawl [1] | x":
  action Flee:
    finish
"""


def test_a_summary_does_not_depend_on_place_or_layout(tmp_path):
    moved = write(
        tmp_path / "harbour.rules", (RULES / "harbour.rules").read_text("utf-8").replace("\n\n", "\n\n\n// a note\n")
    )
    assert run("summary", moved).stdout == run("summary", RULES / "harbour.rules").stdout != ""


def test_a_changed_number_changes_one_line(tmp_path):
    edited = write(tmp_path / "harbour.rules", (RULES / "harbour.rules").read_text("utf-8").replace("by +3", "by +4"))
    old, new = (run("summary", path).stdout.splitlines() for path in (RULES / "harbour.rules", edited))
    changed = [(one.strip(), other.strip()) for one, other in zip(old, new, strict=True) if one != other]
    assert changed == [("Your vigour is 3 higher.", "Your vigour is 4 higher.")]


def test_the_summary_of_a_pack_has_what_it_adds_changes_and_removes():
    sections = run_json("summary", RULES / "seals.rules")["sections"]
    assert [entry["name"] for entry in sections["entries"]] == [
        "folk Mink",
        "gift Sharp Teeth",
        "knack Cunning",
    ]
    assert sections["settings"][0]["name"] == "purse = 12"
    assert sections["removed"][0]["name"] == "knack Spiked Hull"
    assert "folk Heron" in run("summary", RULES / "seals.rules", "--full").stdout


def test_mermaid_has_every_way_and_keeps_names_as_text(tmp_path):
    lines = [line.strip() for line in run("graph", write(tmp_path / "m.rules", MACHINE)).stdout.splitlines()]
    assert 'p2["Brawl #91;1#93; #124; x"]' in lines
    assert {"start --> p1", 'p1 -.->|"Fight"| p2', 'p1 -->|"Retire"| over', 'p2 -->|"Flee"| back'} <= set(lines)


def test_the_extension_chooses_dot(tmp_path):
    rules = write(tmp_path / "m.rules", 'ruleset The "Big" One:\n  version: 1\n' + MACHINE)
    run("graph", rules, "-o", tmp_path / "m.dot")
    assert (tmp_path / "m.dot").read_text("utf-8").startswith('digraph "The \\"Big\\" One" {')
    assert run("graph", rules, "-o", tmp_path / "m.png").exit_code == 2


def test_a_graph_never_overwrites_rules(tmp_path):
    rules = write(tmp_path / "m.rules", MACHINE)
    assert run("graph", rules, "-o", rules, "--format", "dot").exit_code == 1
    assert "phase Town" in rules.read_text("utf-8")


def test_rules_without_phases_have_no_graph(tmp_path):
    result = run("graph", write(tmp_path / "t.rules", "let two = 2"))
    assert result.exit_code == 1 and "no phases" in result.stderr
