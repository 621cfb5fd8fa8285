"""`serve` with `--upgrade` and `--deck`."""

from rulewright.web.app import Server
from support import run, write

RULES = """
ruleset Bouts:
  finish before upgrading: Bout
kind card
card Ox:
  > Strong.
kind given_deck:
  cards: deck of card
let blow = 1
the game has:
  dealt = 0
start at Camp
phase Camp:
  action Spar:
    run Bout
phase Bout:
  action Swing:
    add blow * sum(first(every given_deck).cards.count) to dealt
  action Yield:
    finish
"""


def serve_with(monkeypatch, play, *options):
    """Runs the command, with `play` in place of the devices."""

    def serve_until_stopped(server):
        (name,) = lobbies[0].tables
        play(lobbies[0], name)
        for each in sockets:
            each.close()
        return lobbies[0].close()

    lobbies, sockets = [], []
    monkeypatch.setattr(Server, "__init__", lambda _, lobby, own, secret: lobbies.append(lobby) or sockets.extend(own))
    monkeypatch.setattr(Server, "serve_until_stopped", serve_until_stopped)
    return run("serve", *options, "--port", 0).stderr


def test_an_upgrade_waits_at_the_table(site, tmp_path, monkeypatch):
    rules, save = write(tmp_path / "bouts.rules", RULES), tmp_path / "bouts.save"
    game = site.game("parlour")

    def sit_at(lobby, name):
        game.home = f"/table/{site.lobby.saves.add(save)}"
        site.lobby.tables[name] = lobby.tables[name]
        return lobby.tables[name]

    def begin(lobby, name):
        sit_at(lobby, name)
        game.do("answer", answer="Spar")

    def stop_early(lobby, name):
        sit_at(lobby, name)
        game.do("answer", answer="Swing")
        assert "The upgrade is waiting" in game.text()

    def finish(lobby, name):
        table = sit_at(lobby, name)
        table.reopen()
        for answer in ("Swing", "Yield"):
            game.do("answer", answer=answer)
        assert "The game moves to new rules." in game.text() and "waiting" not in game.words()
        for answer in ("Spar", "Swing"):
            game.do("answer", answer=answer)
        assert table.session.machine.state.dealt == 2 + 2 + 20
        site.lobby.tables.pop(name)

    serve_with(monkeypatch, begin, rules, "--save", save, "--deck", write(tmp_path / "oxen.txt", "2 Ox\n"))
    write(rules, RULES.replace("blow = 1", "blow = 10"))
    said = serve_with(monkeypatch, stop_early, rules, "--save", save, "--upgrade")
    assert "The upgrade is waiting" in said and "Give --upgrade again" in said
    assert "again" not in serve_with(monkeypatch, finish, rules, "--save", save, "--upgrade")
