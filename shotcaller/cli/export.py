"""`export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

import shotcaller
from shotcaller.cli import options


def export(
    plan: Annotated[Path, Argument(metavar="PLAN", help="A plan.json, or the folder that has it.")],
    output: options.File,
    media_root: Annotated[
        str | None,
        Option(metavar="DIR", help="The folder that holds the footage on the editor's machine."),
    ] = None,
    angles: options.Angles = False,
) -> None:
    """Write an edit as .edl, .xml, .fcpxml or .otio, or its path as .mlt, .kdenlive or .csv."""
    from shotcaller.cli.display import shown_progress

    with shown_progress() as progress:
        shotcaller.export(plan, output, media_root=media_root, angles=angles, progress=progress)
    echo(f"Written to {output}")
