"""`serve`."""

from __future__ import annotations

import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.common import Chosen, read_settings, say
from rulewright.commands.playing import mention_what_is_ignored

if TYPE_CHECKING:
    from rulewright.web.hall import Hall


@click.command("serve")
@click.argument("rules", required=False)
@click.option("--with", "packs", metavar="PACK", multiple=True, help="Lay a pack over the rules. Repeats.")
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=read_settings,
    help="Change a setting. Repeats.",
)
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Where to save. If it exists, play goes on from it.",
)
@click.option("--players", type=click.IntRange(0), help="How many start. By default, the fewest.")
@click.option("--seed", type=int, help="Make the dice fall the same way each time.")
@click.option("--own-dice", is_flag=True, help="Roll real dice, and type in what they show.")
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
    seed: int | None,
    own_dice: bool,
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
    from rulewright.web.hall import Hall

    if not lan and (address or new_secret):
        raise click.UsageError("--address and --new-secret go with --lan.")
    if rules is None and save is not None and not save.exists():
        raise click.UsageError(f"There is no save at {save}. To start one, name the RULES too.")
    if rules is None and save is None and (settings or players is not None or seed is not None or own_dice):
        raise click.UsageError("--set, --players, --seed and --own-dice need RULES.")
    hall = Hall(api)
    for pack in packs:
        hall.shelf.add_rules(pack)
    shared = network.lan_address(network.interfaces(), address) if lan else network.LOOPBACK
    secret = network.kept_secret(new_secret) if lan else None
    sockets = [network.listening(network.LOOPBACK, port)]
    port = sockets[0].getsockname()[1]
    if shared != network.LOOPBACK:
        sockets.append(network.listening(shared, port))
    if rules or save:
        _lay_table(hall, Chosen(rules or str(save), packs, settings), save, players, seed, own_dice)

    key = f"?key={secret}" if secret else ""
    own_address = f"http://{network.LOOPBACK}:{port}/{key}"
    say(f"The table is at {own_address}", bold=True)
    if lan:
        hall.invitation = f"http://{shared}:{port}/{key}"
        _invite(hall.invitation)
    say("Every answer is saved as it is given. Press Ctrl+C to stop.", dim=True)
    if sys.stdout.isatty() and not no_open:
        click.launch(own_address)
    Server(hall, sockets, secret).serve_until_stopped()


def _lay_table(
    hall: Hall, chosen: Chosen, save: Path | None, players: int | None, seed: int | None, own_dice: bool
) -> None:
    from rulewright.cards.catalogue import IndexCatalogue
    from rulewright.saves.save_file import is_save
    from rulewright.saves.session import Session
    from rulewright.web.hall import part
    from rulewright.web.table import Table

    names_save = is_save(Path(chosen.name)) or chosen.name == str(save)
    if names_save:
        save = Path(chosen.name)
    if save is not None and save.exists():
        table = Table.open(save, own_dice)
        mention_what_is_ignored(table.session, None if names_save else chosen, players, seed)
    else:
        name = hall.shelf.add_rules(chosen.name)
        if save is None and chosen.load().rules.start is None:
            hall.front_page = f"/rules/{part(name)}"
            return
        save, seed = save or hall.shelf.new_save(name), secrets.randbits(32) if seed is None else seed
        cards = IndexCatalogue()
        table = Table(Session.create(save, chosen.sources(), chosen.settings, cards, players, seed, own_dice))
        table.set_own_dice(own_dice)
    game = hall.shelf.add_save(save)
    hall.tables[game], hall.front_page = table, f"/table/{part(game)}"
    say(f"Saving to {save}.", dim=True)


def _invite(address: str) -> None:
    import segno

    segno.make(address).terminal(sys.stdout, compact=True, border=2)
    say(f"Phones on this network can scan that, or open {address}", bold=True)
    say("Whoever has that address can play, so show it only to your table.")
