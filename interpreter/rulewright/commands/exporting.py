"""`export`."""

from pathlib import Path

import click

from rulewright.commands.options import json_option
from rulewright.terminal.output import say, say_json


@click.command("export")
@click.argument("save", type=click.Path(path_type=Path))
@click.option("-o", "--output", metavar="FILE|FOLDER", help="Where to write. The default is this folder.")
@click.option("--for", "only", metavar="NAME", help="Write this one's sheet alone.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@json_option
def export(save: Path, output: str | None, only: str | None, force: bool, as_json: bool) -> None:
    """Write each character in a save as a rules file, to keep, print or take to another game."""
    from rulewright.saves.exporting import export_sheets

    sheets, files, warnings = export_sheets(save, output, only, force)
    if as_json:
        written = [{"name": name, "file": str(path)} for path, name in sheets.items()]
        say_json({"sheets": written, "files": list(map(str, files)), "warnings": warnings})
        return
    for path in files:
        say(f"Wrote {path}." if path in sheets else f"Wrote {path}, which the sheets build on.")
    for warning in warnings:
        say(f"Warning: {warning}", err=True)
