"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
File = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]
Size = Annotated[
    str | None, Option(metavar="WxH", help="The output's size, or a shape such as 9:16 or 1:1.")
]
Online = Annotated[bool, Option("--online", help="Decide each frame from the past alone.")]
Angles = Annotated[
    bool, Option("--angles", help="Render each virtual camera to a file, for the timelines to use.")
]
NoRender = Annotated[bool, Option("--no-render", help="Write everything but the video.")]
StyleName = Annotated[str | None, Option("--style", metavar="NAME", help="A named style.")]
Model = Annotated[
    Path | None, Option("--model", metavar="DIR", help="A model that `shotcaller train` wrote.")
]
Current = Annotated[
    Path | None,
    Option(metavar="DIR", help="The model to score the new one against.  [default: the shipped]"),
]
Json = Annotated[bool, Option("--json", help="Print JSON rather than a table.")]
Projection = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="If it is not recognised rightly: equirectangular, top-bottom, side-by-side, "
        "cubemap, cubemap-turned, eac, gopro-max or dual-fisheye.",
    ),
]
Level = Annotated[
    str | None,
    Option(
        metavar="PITCH,ROLL",
        help="Level the horizon: the degrees by which the camera was tilted up, and clockwise.",
    ),
]
