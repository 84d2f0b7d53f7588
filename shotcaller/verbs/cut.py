"""`cut`: several cameras and microphones become one edit of a conversation."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.media.probe import probe
from shotcaller.multicam.direct.styles import taste_of
from shotcaller.multicam.job import CutJob
from shotcaller.multicam.observe.heads.any import heads_of
from shotcaller.multicam.recording import open_recording
from shotcaller.multicam.setup.flags import Flags, Marks, Named, Timed, with_flags
from shotcaller.multicam.setup.footage import watched_files
from shotcaller.multicam.setup.proposal import Proposal, proposal_of
from shotcaller.multicam.setup.room import Room, load_room
from shotcaller.multicam.setup.spheres import projected, spheres_in, with_spheres
from shotcaller.multicam.sync.sources import study
from shotcaller.progress import Progress, silent
from shotcaller.timeline.pins import Pin, as_pins
from shotcaller.timeline.plan import Plan, Source, Style
from shotcaller.timeline.rates import HIGHEST_RATE
from shotcaller.verbs.angles import as_filmed
from shotcaller.verbs.arguments import PathLike, SizeLike, as_paths, as_size
from shotcaller.verbs.deliver import check_folder, deliver
from shotcaller.verbs.trained import as_model, backend_with, housed, remember
from shotcaller_inference.backend import Backend, default_backend


def cut(
    files: PathLike | Sequence[PathLike] = (),
    output: PathLike | None = None,
    *,
    closeups: Named = (),
    mics: Named = (),
    cameras: Named = (),
    wide: PathLike | Sequence[PathLike] = (),
    slides: PathLike | Sequence[PathLike] = (),
    sphere: PathLike | Sequence[PathLike] = (),
    crop: PathLike | Sequence[PathLike] = (),
    projection: str | None = None,
    people: Sequence[str] = (),
    marks: Marks = (),
    room: Room | PathLike | None = None,
    seating: str | None = None,
    synced: bool = False,
    offsets: Timed = (),
    trims: Timed = (),
    style: str | None = None,
    shortest_shot: float | None = None,
    longest_shot: float | None = None,
    wide_amount: float | None = None,
    pins: Sequence[Pin | str] = (),
    online: bool = False,
    heads: bool = True,
    size: SizeLike = None,
    model: PathLike | None = None,
    render: bool = True,
    angles: bool = False,
    progress: Progress = silent,
    backend: Backend | None = None,
) -> Plan:
    """Edit a conversation, and write the results to the folder `output`.

    The part of each of `files` is guessed; the plan's `cast` holds the guess. `closeups`, `mics`
    and `cameras` give files by person, as in `{"Ana": "a.mov"}` or `["Ana,Ben=two.mov"]`, and
    replace what `room` says. Without `heads`, no picture is analysed. `model` is a folder that
    `shotcaller train attention` wrote.

    Virtual cameras are cut from a 360° `sphere`, or from a flat shot to `crop`. `people` names its
    faces from left to right, and `marks` places its screens. With `angles`, each is rendered to a
    file, to which the timelines refer.
    """
    flags = Flags(
        files=as_paths(files),
        closeups=closeups,
        mics=mics,
        cameras=cameras,
        wide=as_paths(wide),
        slides=as_paths(slides),
        sphere=as_paths(sphere),
        crop=as_paths(crop),
        projection=projection,
        people=people,
        marks=marks,
        offsets=offsets,
        trims=trims,
        synced=synced,
        preset=seating,
    )
    given = room if isinstance(room, Room) else Room() if room is None else load_room(Path(room))
    setup = with_flags(given, flags)
    chosen = _adjusted(
        setup.style,
        name=style,
        online=online or None,
        shortest_shot=shortest_shot,
        longest_shot=longest_shot,
        wide=wide_amount,
    )
    # Mistakes in these should not wait for the slow work to end.
    as_size(size)
    as_pins(pins, HIGHEST_RATE)
    if output is not None:
        check_folder(Path(output), setup.all_files, render=render)
    trained = as_model(model)
    backend, chosen = backend_with(trained, "cut", backend), housed(chosen, trained)
    recording = open_recording(setup, backend, progress, heads=heads)
    job = CutJob(recording, backend, progress)
    plan = job.plan(chosen, as_size(size, recording.natural_size), as_pins(pins, recording.rate))
    if output is not None:
        remember(trained, plan)
        deliver(
            plan,
            recording.footage,
            Path(output),
            overview=lambda: job.overview(plan),
            render=render,
            progress=progress,
            filmed=as_filmed(plan, recording.footage, Path(output), progress)
            if angles and plan.angles
            else None,
        )
    return plan


def propose(
    footage: Room | PathLike | Sequence[PathLike],
    *,
    heads: bool = True,
    progress: Progress = silent,
    backend: Backend | None = None,
) -> Proposal:
    """Sync the files and guess their parts, for someone to confirm.

    Pass `as_room()` of the result, corrected or not, to `cut`, which finds the slow work cached.
    """
    room = _as_room(footage)
    recording = open_recording(room, backend or default_backend(), progress, heads=heads)
    return proposal_of(recording.cast, recording.sources, room.all_files)


def observe(
    footage: Room | PathLike | Sequence[PathLike],
    file: PathLike,
    *,
    heads: bool = True,
    progress: Progress = silent,
    backend: Backend | None = None,
) -> None:
    """Do one file's share of the slow work, and leave it in the cache for `propose` and `cut`."""
    room, media = _as_room(footage), probe(Path(file).absolute())
    files = {media.path: media}
    room = with_spheres(room, files)
    study(room, media)
    if heads and media.path in watched_files(room, files):
        source = projected(Source(id="file", path=media.path), spheres_in(room, files))
        heads_of(source, media, backend or default_backend(), progress)


def _as_room(footage: Room | PathLike | Sequence[PathLike]) -> Room:
    if isinstance(footage, Room):
        return with_flags(footage, Flags())
    return with_flags(Room(), Flags(files=as_paths(footage)))


def _adjusted(style: Style, **changes: str | float | None) -> Style:
    given = {key: value for key, value in changes.items() if value is not None}
    try:
        style = Style.model_validate(style.model_dump() | given)
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
    taste_of(style)
    return style
