"""`cut`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

import shotcaller
from shotcaller.cli import options

if TYPE_CHECKING:
    from shotcaller.timeline.plan import Plan

Texts = list[str] | None
Paths = list[Path] | None
PARTS = {
    "camera": "camera on {}",
    "wide": "wide camera",
    "sphere": "360° camera on {}",
    "crop": "wide camera, cropped to {}",
    "slides": "slides",
    "whiteboard": "whiteboard",
    "microphone": "{}'s microphone",
    "mixed": "everyone's sound",
}
HOW = {
    "given": "given",
    "lips": "guessed from lip movement",
    "movement": "guessed from movement",
    "name": "guessed from the name",
    "sound": "guessed from the sound",
    "faces": "guessed from the faces",
    "order": "guessed from the order alone",
    "default": "assumed; nothing tells",
}


def cut(
    output: options.Folder,
    files: Annotated[
        Paths, Argument(metavar="[FILE]...", help="Cameras and microphones, to be told apart.")
    ] = None,
    closeup: Annotated[Texts, Option(metavar="NAME=FILE", help="A person's own camera.")] = None,
    mic: Annotated[
        Texts,
        Option(
            metavar="NAME=FILE",
            help="A person's microphone; FILE:2 is channel 2; everyone=FILE is a mix.",
        ),
    ] = None,
    wide: Annotated[Paths, Option(metavar="FILE", help="A camera that shows everyone.")] = None,
    camera: Annotated[
        Texts, Option(metavar="NAME,NAME=FILE", help="A camera on these people, left to right.")
    ] = None,
    slides: Annotated[Paths, Option(metavar="FILE", help="The slides or a screen feed.")] = None,
    sphere: Annotated[
        Paths, Option(metavar="FILE", help="A 360° camera on the table, to cut cameras from.")
    ] = None,
    crop: Annotated[
        Paths, Option(metavar="FILE", help="A sharp wide shot, to cut close-ups from.")
    ] = None,
    people: Annotated[
        str | None, Option(metavar="NAME,NAME", help="The faces in either, from left to right.")
    ] = None,
    mark: Annotated[
        Texts, Option(metavar="NAME=X,Y,W,H", help="Where the whiteboard or slides are in either.")
    ] = None,
    projection: Annotated[
        str | None, Option(metavar="NAME", help="How the sphere is held, if not recognised.")
    ] = None,
    room: Annotated[Path | None, Option(metavar="room.toml", help="The set-up, as a file.")] = None,
    seating: Annotated[str | None, Option(metavar="NAME", help="A room preset: ami.")] = None,
    synced: Annotated[bool, Option("--synced", help="All the files start together.")] = False,
    offset: Annotated[
        Texts, Option(metavar="FILE=SECONDS", help="When a file starts, after the microphones.")
    ] = None,
    trim: Annotated[
        Texts, Option(metavar="FILE=SECONDS", help="Play a synced file this much later.")
    ] = None,
    style: Annotated[
        str | None, Option(metavar="NAME", help="default, calm, lively, speaker, paper or loudest.")
    ] = None,
    shortest_shot: Annotated[float | None, Option(metavar="SECONDS")] = None,
    longest_shot: Annotated[float | None, Option(metavar="SECONDS")] = None,
    wide_amount: Annotated[
        float | None, Option(metavar="0..1", help="How much to favour group shots.")
    ] = None,
    pin: Annotated[
        Texts, Option(metavar="KIND=VALUE", help="camera=4-9.5:NAME or remove=4-9.5.")
    ] = None,
    online: options.Online = False,
    no_heads: Annotated[
        bool, Option("--no-heads", help="Plan from the sound alone, which is quicker.")
    ] = False,
    size: options.Size = None,
    model: options.Model = None,
    angles: options.Angles = False,
    no_render: options.NoRender = False,
) -> None:
    """Turn several cameras and microphones into one edit of a conversation."""
    from shotcaller.cli.display import show_plan, shown_progress

    with shown_progress() as progress:
        plan = shotcaller.cut(
            files or (),
            output,
            closeups=closeup or (),
            mics=mic or (),
            cameras=camera or (),
            wide=wide or (),
            slides=slides or (),
            sphere=sphere or (),
            crop=crop or (),
            people=people or (),
            marks=mark or (),
            projection=projection,
            room=room,
            seating=seating,
            synced=synced,
            offsets=offset or (),
            trims=trim or (),
            style=style,
            shortest_shot=shortest_shot,
            longest_shot=longest_shot,
            wide_amount=wide_amount,
            pins=pin or (),
            online=online,
            heads=not no_heads,
            size=size,
            model=model,
            render=not no_render,
            angles=angles,
            progress=progress,
        )
    show_cast(plan)
    show_plan(plan, output)


def show_cast(plan: "Plan") -> None:
    """Each file's part, how that is known, and where the file lies in the recording."""
    from shotcaller.cli.display import show_table
    from shotcaller.multicam.setup.proposal import proposal_of

    if plan.cast is None:
        return
    parts = proposal_of(plan.cast, plan.sources).parts
    shared = {part.file for part in parts if (part.channel or 1) > 1}
    show_table(
        ["File", "Part", "How known", "Starts", "Drift", "Placed by"],
        [
            [
                part.file.name
                + (f":{part.channel}" if part.channel and part.file in shared else ""),
                PARTS[part.role].format(", ".join(part.people)),
                HOW[part.evidence] if part.role != "mixed" else "",
                *(f"{part.offset:z.3f} s", f"{part.drift_ppm:+z.0f} ppm", part.placed_by or ""),
            ]
            for part in parts
        ],
    )
    if any(part.evidence != "given" for part in parts if part.role != "mixed"):
        flags = "--people" if plan.cast.spots else "--closeup, --camera, --wide, --slides"
        echo(f"To correct a guess, use {flags}, --mic or --room.")
