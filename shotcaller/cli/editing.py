"""`pilot` and `render`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

import shotcaller
from shotcaller.cli import options


def pilot(
    clips: Annotated[
        list[Path], Argument(metavar="CLIP...", help="A 360° video, or its chapters.")
    ],
    output: options.Folder,
    follow: Annotated[
        list[str] | None,
        Option(metavar="SECONDS:YAW,PITCH", help="Follow whoever is there, from then on."),
    ] = None,
    online: options.Online = False,
    size: options.Size = None,
    fov: Annotated[
        float | None, Option(metavar="DEG", help="A fixed horizontal field of view, with no zoom.")
    ] = None,
    projection: options.Projection = None,
    level: options.Level = None,
    model: options.Model = None,
    no_render: options.NoRender = False,
) -> None:
    """Turn a 360° video into an ordinary one that follows the action."""
    from shotcaller.cli.display import show_plan, shown_progress

    with shown_progress() as progress:
        plan = shotcaller.pilot(
            clips,
            output,
            follow=follow or (),
            online=online,
            size=size,
            fov=fov,
            projection=projection,
            level=level,
            model=model,
            render=not no_render,
            progress=progress,
        )
    show_plan(plan, output)


def render(
    plan: Annotated[Path, Argument(metavar="PLAN", help="A plan.json; with --path, a 360° clip.")],
    output: options.File,
    path: Annotated[
        Path | None, Option(metavar="CSV", help="A camera path: frame, yaw, pitch, roll, fov.")
    ] = None,
    size: options.Size = None,
    interpolation: Annotated[str, Option(metavar="linear|cubic")] = "cubic",
    preset: Annotated[str, Option(metavar="NAME", help="x264's speed preset.")] = "veryfast",
    crf: Annotated[int, Option(metavar="N", help="x264's quality; lower is better.")] = 18,
    projection: options.Projection = None,
    level: options.Level = None,
) -> None:
    """Render a plan, or a 360° clip along a camera path."""
    from shotcaller.cli.display import shown_progress

    with shown_progress() as progress:
        shotcaller.render(
            plan,
            output,
            path=path,
            size=size,
            interpolation=interpolation,
            preset=preset,
            crf=crf,
            projection=projection,
            level=level,
            progress=progress,
        )
    echo(f"Written to {output}")
