"""`demo`."""

from pathlib import Path

from typer import echo

import shotcaller
from shotcaller.cli import options
from shotcaller.cli.cut import show_cast


def demo(output: options.Folder = Path("demo"), no_render: options.NoRender = False) -> None:
    """Generate sample footage and direct it."""
    from shotcaller.cli.display import show_plan, shown_progress
    from shotcaller.samples.meeting import write_meeting
    from shotcaller.samples.skatepark import write_skatepark

    clip = output / "skatepark_360.mp4"
    with shown_progress() as progress:
        write_skatepark(clip, progress)
        plan = shotcaller.pilot(
            clip, output / "pilot", size="1280x720", render=not no_render, progress=progress
        )
    echo(f"Generated {clip}")
    show_plan(plan, output / "pilot")
    with shown_progress() as progress:
        files = write_meeting(output / "meeting", progress)
        plan = shotcaller.cut(files, output / "cut", render=not no_render, progress=progress)
    echo(f"Generated {output / 'meeting'}")
    show_cast(plan)
    show_plan(plan, output / "cut")
