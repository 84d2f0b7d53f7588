"""`backup` and `restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, echo

from shotcaller.cli.serve import Data

if TYPE_CHECKING:
    from shotcaller_web.operations.manifest import Manifest


def backup(
    folder: Annotated[Path, Argument(help="A new or empty folder.")], data: Data = None
) -> None:
    """Copy the server's database and files as they are at one moment. It may keep running."""
    from shotcaller.cli.display import shown_progress
    from shotcaller_web.startup import start_django

    start_django(data)
    from shotcaller_web.operations.backup import back_up

    with shown_progress() as progress:
        manifest = back_up(folder, progress)
    echo(f"Backed up {_summary(manifest)} to {folder}")


def restore(
    folder: Annotated[Path, Argument(help="What `backup` wrote.")], data: Data = None
) -> None:
    """Fill a server that has no accounts yet from a backup, checking every file."""
    from shotcaller.cli.display import shown_progress
    from shotcaller_web.startup import start_django

    start_django(data)
    from shotcaller_web.operations.restore import restore

    with shown_progress() as progress:
        manifest = restore(folder, progress)
    echo(f"Restored {_summary(manifest)}, as they were at {manifest.made_at:%Y-%m-%d %H:%M} UTC")


def _summary(manifest: "Manifest") -> str:
    from rich.filesize import decimal

    size = decimal(sum(content.size for content in manifest.files.values()))
    return f"{manifest.rows:,} rows and {len(manifest.files):,} files ({size})"
