"""`cut`: several cameras and microphones become one edit of a conversation."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from shotcaller.media.probe import probe
from shotcaller.multicam.direct.styles import adjusted
from shotcaller.multicam.job import CutJob
from shotcaller.multicam.opening import natural_size, observe_file, open_recording
from shotcaller.multicam.setup.flags import Flags, Marks, Named, Timed, with_flags
from shotcaller.multicam.setup.proposal import Proposal, proposal_of
from shotcaller.multicam.setup.room import Room, load_room
from shotcaller.progress import Progress, silent
from shotcaller.timeline.pins import Pin, as_pins
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.rates import HIGHEST_RATE
from shotcaller.verbs.arguments import PathLike, SizeLike, as_paths, as_size
from shotcaller.verbs.deliver import check_folder
from shotcaller.verbs.finish import finish
from shotcaller.verbs.trained import as_model, backend_with, housed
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
    chosen = adjusted(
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
    frame_size = as_size(size, natural_size(recording))
    solve = partial(job.plan, chosen, frame_size, as_pins(pins, recording.rate))
    return finish(job, solve, output, trained=trained, render=render, angles=angles)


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
    observe_file(room, media, backend or default_backend(), progress, heads=heads)


def _as_room(footage: Room | PathLike | Sequence[PathLike]) -> Room:
    if isinstance(footage, Room):
        return with_flags(footage, Flags())
    return with_flags(Room(), Flags(files=as_paths(footage)))
