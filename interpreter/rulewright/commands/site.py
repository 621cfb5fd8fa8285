"""`site`."""

from __future__ import annotations

from pathlib import Path

import click

from rulewright.terminal.output import say


@click.command("site")
@click.argument("packs", metavar="[PACK]...", nargs=-1)
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    required=True,
    type=click.Path(path_type=Path),
    help="Where to put it.",
)
@click.option(
    "--api",
    metavar="ADDRESS",
    default="https://api.scryfall.com",
    envvar="RULEWRIGHT_SCRYFALL",
    help="Where its visitors look cards up, once they agree to.",
)
def site(packs: tuple[str, ...], output: Path, api: str) -> None:
    """Build the whole product as static files for any web host, with each PACK on its start page. This needs Node."""
    from rulewright.site.building import build_site

    built = build_site(packs, output, api, lambda doing: say(f"{doing}…", dim=True))
    say(f"Wrote {output}. Put it on any host that has HTTPS.", bold=True)
    at_first, for_printing = (f"{size / 1e6:.1f} MB" for size in built)
    say(f"A first visit downloads {at_first}, and a first PDF {for_printing} more.")
    say(f'To try it here: python -m http.server --bind 127.0.0.1 --directory "{output}"')
