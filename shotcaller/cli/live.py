"""`live`."""

import json
import signal
import threading
from typing import Annotated, Any

from typer import Argument, BadParameter, Option, echo

import shotcaller
from shotcaller.cli import options
from shotcaller.cli.cut import Texts

NEWS = {
    "start": "On air; Ctrl-C ends the show",
    "shot": "{reason}",
    "lost": "{input} has stopped",
    "back": "{input} is back",
    "end": "Off air; {skipped} frames were left out to keep pace",
}


def live(
    output: options.Folder,
    sphere: Annotated[
        Texts, Argument(metavar="[INPUT]", help="A 360° stream to pilot: a URL, a file or -.")
    ] = None,
    closeup: Annotated[Texts, Option(metavar="NAME=INPUT", help="A person's own camera.")] = None,
    camera: Annotated[
        Texts, Option(metavar="NAME,NAME=INPUT", help="A camera on these people.")
    ] = None,
    wide: Annotated[Texts, Option(metavar="INPUT", help="A camera that shows everyone.")] = None,
    mic: Annotated[
        Texts,
        Option(
            metavar="NAME=INPUT", help="In place of the close-up's sound; INPUT#2 is channel 2."
        ),
    ] = None,
    to: Annotated[
        Texts,
        Option(metavar="WHERE", help="A URL, a file or -; repeatable.  [default: DIR/live.m3u8]"),
    ] = None,
    size: options.Size = None,
    style: options.StyleName = None,
    fov: Annotated[float | None, Option(metavar="DEG", help="A fixed field of view.")] = None,
    projection: options.Projection = None,
    level: options.Level = None,
    model: options.Model = None,
    preset: Annotated[str, Option(metavar="NAME", help="x264's speed preset.")] = "superfast",
    crf: Annotated[int, Option(metavar="N", help="x264's quality; lower is better.")] = 23,
    seconds: Annotated[float | None, Option(metavar="N", help="End after this long.")] = None,
    wait: Annotated[
        float, Option(metavar="SECONDS", help="How long to wait for inputs to come, or come back.")
    ] = 30,
    as_json: Annotated[bool, Option("--json", help="Print each decision as JSON.")] = False,
) -> None:
    """Pilot a 360° stream, or cut between cameras, as the video arrives."""
    from shotcaller.cli.display import shown_progress

    if len(sphere or ()) > 1:
        raise BadParameter("give one 360° input, or name each camera with --closeup or --wide")
    if as_json and "-" in (to or ()):
        raise BadParameter("--json and --to - cannot share standard output")
    stop = threading.Event()

    def end(number: int, _: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)

    def tell(decision: dict[str, Any]) -> None:
        if as_json:
            echo(json.dumps(decision))
        elif news := NEWS.get(decision["event"]):
            echo(f"{decision['time']:7.1f} s  {news.format_map(decision)}", err=True)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, end)
    with shown_progress():
        plan = shotcaller.live(
            sphere[0] if sphere else None,
            output,
            closeups=closeup or (),
            cameras=camera or (),
            wide=wide or (),
            mics=mic or (),
            to=to or (),
            size=size,
            style=style,
            fov=fov,
            projection=projection,
            level=level,
            model=model,
            preset=preset,
            crf=crf,
            seconds=seconds,
            wait=wait,
            on_decision=tell,
            stop=stop,
        )
    echo(f"The plan, {float(plan.frame_count / plan.rate):.1f} s, is in {output}", err=True)
