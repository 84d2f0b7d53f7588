"""`replan`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import shotcaller
from shotcaller.cli import options
from shotcaller.cli.cut import Texts
from shotcaller.errors import InputError


def _option(metavar: str, text: str, panel: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel=panel)


def replan(
    plan: Annotated[Path, Argument(metavar="PLAN", help="A plan.json, or the folder that has it.")],
    output: options.Folder,
    pin: Annotated[
        Texts, _option("KIND=VALUE", "Such as follow=2:90,0, camera=4-9:Ana or in=12.", "Pins")
    ] = None,
    unpin: Annotated[
        Texts, _option("WHICH", "A pin as it was typed, SECONDS, START-END or all.", "Pins")
    ] = None,
    style: options.StyleName = None,
    control: Annotated[
        Texts,
        Option(
            metavar="NAME=VALUE",
            help="Adjust the style: fov, shortest-shot, longest-shot or wide. No value resets it.",
        ),
    ] = None,
    shows: Annotated[Texts, _option("CAMERA=NAME,NAME", "Whom a camera shows.", "Meetings")] = None,
    mic: Annotated[
        Texts, _option("NAME=SOURCE[:CHANNEL]", "A person's microphone, by id.", "Meetings")
    ] = None,
    seat: Annotated[Texts, _option("NAME=X,Y", "A place, in metres.", "Meetings")] = None,
    rename: Annotated[Texts, _option("NAME=NEW", "A person's new name.", "Meetings")] = None,
    offset: Annotated[
        Texts, _option("SOURCE=SECONDS", "When a source starts, by its id.", "Meetings")
    ] = None,
    size: options.Size = None,
    model: Annotated[
        str | None,
        Option(metavar="DIR|shipped", help="Another model than the one that made the plan."),
    ] = None,
    no_render: options.NoRender = False,
) -> None:
    """Correct an edit, and solve it again."""
    from shotcaller.cli.display import show_plan, shown_progress

    with shown_progress() as progress:
        result = shotcaller.replan(
            plan,
            output,
            pins=pin or [],
            unpin=unpin or [],
            style=style,
            controls={k.replace("-", "_"): v or None for k, v in _pairs("--control", control)},
            shows={camera: _listed(names) for camera, names in _pairs("--shows", shows)},
            microphones={name: _feeds(feed) for name, feed in _pairs("--mic", mic)},
            seats={name: _listed(place) or None for name, place in _pairs("--seat", seat)},
            names=dict(_pairs("--rename", rename)),
            offsets=dict(_pairs("--offset", offset)),
            size=size,
            model=model,
            render=not no_render,
            progress=progress,
        )
    show_plan(result, output)


def _pairs(option: str, texts: Texts) -> list[tuple[str, str]]:
    parts = [text.partition("=") for text in texts or ()]
    for name, equals, _ in parts:
        if not equals:
            raise InputError(f"{option} {name!r}: write NAME=VALUE")
    return [(name.strip(), value.strip()) for name, _, value in parts]


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _feeds(text: str) -> list[dict[str, object]]:
    """Channels are typed from 1."""
    source, colon, channel = text.rpartition(":")
    if colon and channel.isdecimal():
        return [{"source": source, "channel": int(channel) - 1}]
    return [{"source": text}] if text else []
