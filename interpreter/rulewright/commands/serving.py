"""`serve`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.game_options import GameOptions, game_options
from rulewright.commands.options import packs_option, settings_option
from rulewright.compiler.loading import Chosen
from rulewright.terminal.output import say

if TYPE_CHECKING:
    from rulewright.web.lobby import Lobby


@click.command("serve")
@click.argument("rules", required=False)
@packs_option
@settings_option
@game_options
@click.option("--port", type=click.IntRange(0, 65535), default=8737, help="0 takes any free one. [8737]")
@click.option("--lan", is_flag=True, help="Let phones on this network join, by a code with a secret in it.")
@click.option("--address", metavar="ADDRESS", help="For --lan: which of this machine's addresses to use.")
@click.option("--new-secret", is_flag=True, help="For --lan: shut out the devices that joined before.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@click.option(
    "--api",
    metavar="ADDRESS",
    default="https://api.scryfall.com",
    envvar="RULEWRIGHT_SCRYFALL",
    help="Where the start page's button gets card data.",
)
def serve(
    rules: str | None,
    packs: tuple[str, ...],
    settings: dict[str, str],
    save: Path | None,
    players: int | None,
    decks: tuple[str, ...],
    seed: int | None,
    own_dice: bool,
    upgrade: bool,
    port: int,
    lan: bool,
    address: str | None,
    new_secret: bool,
    no_open: bool,
    api: str,
) -> None:
    """Open the table in a browser. With no RULES, open the start page. RULES may also be a save."""
    from rulewright.web import network
    from rulewright.web.app import Server
    from rulewright.web.lobby import Lobby

    if not lan and (address or new_secret):
        raise click.UsageError("--address and --new-secret go with --lan.")
    if rules is None and save is not None and not save.exists():
        raise click.UsageError(f"There is no save at {save}. To start one, name the RULES too.")
    if (
        rules is None
        and save is None
        and (settings or decks or players is not None or seed is not None or own_dice or upgrade)
    ):
        raise click.UsageError("--set, --deck, --players, --seed, --own-dice and --upgrade need RULES.")
    lobby = Lobby(api)
    for pack in packs:
        lobby.workspace.add_rules(pack)
    shared = network.lan_address(network.interfaces(), address) if lan else network.LOOPBACK
    secret = network.kept_secret(new_secret) if lan else None
    sockets = [network.listening(network.LOOPBACK, port)]
    port = sockets[0].getsockname()[1]
    if shared != network.LOOPBACK:
        sockets.append(network.listening(shared, port))
    if rules or save:
        chosen = Chosen(rules, packs, settings) if rules else Chosen(str(save), (), settings)
        _lay_table(lobby, GameOptions.of(chosen.with_decks(decks), save, players, seed, own_dice, upgrade))

    key = f"?key={secret}" if secret else ""
    own_address = f"http://{network.LOOPBACK}:{port}/{key}"
    say(f"The table is at {own_address}", bold=True)
    if lan:
        lobby.invitation = f"http://{shared}:{port}/{key}"
        _invite(lobby.invitation)
    say("Every answer is saved as it is given. Press Ctrl+C to stop.", dim=True)
    if sys.stdout.isatty() and not no_open:
        click.launch(own_address)
    for warning in Server(lobby, sockets, secret).serve_until_stopped():
        say(warning, err=True)


def _lay_table(lobby: Lobby, wanted: GameOptions) -> None:
    from rulewright.saves.places import new_save
    from rulewright.saves.planning import account_of_upgrade
    from rulewright.web.lobby import part
    from rulewright.web.table import Table

    wanted.check_upgrade()
    if wanted.rules and wanted.is_new:
        name = lobby.workspace.add_rules(wanted.rules.name)
        if wanted.save is None and not wanted.rules.decks and wanted.rules.load().rules.start is None:
            lobby.front_page = f"/rules/{part(name)}"
            return
        table = Table(wanted.start(wanted.save or new_save(name)))
    else:
        session = wanted.resume()
        try:
            wanted.take_up_rules(session)
            notes = session.upgrade()
        except BaseException:
            session.close()
            raise
        for line in filter(None, [session.upgrade_delay] if notes is None else account_of_upgrade(notes)):
            say(line, err=True)
        table = Table.resumed(session)
    game = lobby.saves.add(table.path)
    lobby.tables[game], lobby.front_page = table, f"/table/{part(game)}"
    say(f"Saving to {table.path}.", dim=True)


def _invite(address: str) -> None:
    import segno

    segno.make(address).terminal(sys.stdout, compact=True, border=2)
    say(f"Phones on this network can scan that, or open {address}", bold=True)
    say("Whoever has that address can play, so show it only to your table.")
