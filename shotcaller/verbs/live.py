"""`live`: directing streams as they arrive."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import get_args

from shotcaller.errors import InputError
from shotcaller.media.encode import Encoding
from shotcaller.multicam.direct.styles import adjusted
from shotcaller.multicam.setup.flags import Named
from shotcaller.progress import silent
from shotcaller.streaming.addresses import Address
from shotcaller.streaming.clock import Clock
from shotcaller.streaming.cut.crew import crew_of
from shotcaller.streaming.cut.director import LiveCut
from shotcaller.streaming.inputs.connections import SCHEMES
from shotcaller.streaming.inputs.file import FileInput
from shotcaller.streaming.inputs.input import Input
from shotcaller.streaming.inputs.stream import StreamInput
from shotcaller.streaming.journal import Decision, Journal
from shotcaller.streaming.outputs.destinations import check_destination
from shotcaller.streaming.outputs.outlet import Outlet
from shotcaller.streaming.pilot.director import LivePilot
from shotcaller.streaming.pilot.spotter import Spotter
from shotcaller.streaming.show import Director, Show, await_inputs
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS
from shotcaller.timeline.plan import Plan, Projection, SphereProjection, Style
from shotcaller.timeline.plan_file import FILE_NAME
from shotcaller.verbs.arguments import LevelLike, PathLike, SizeLike, as_level, as_size
from shotcaller.verbs.deliver import check_folder, deliver
from shotcaller.verbs.trained import as_model, backend_with, housed, remember
from shotcaller_inference.backend import Backend

DEFAULT_SIZE = (1280, 720)
PLAYLIST_NAME, DECISIONS_NAME, RECORDINGS_NAME = "live.m3u8", "decisions.jsonl", "recordings"
LONGEST_SHOW_SECONDS = LONGEST_RECORDING_SECONDS - 600
"""Recordings start before the show and end after it, and must stay within their own limit."""


def live(
    sphere: PathLike | None,
    output: PathLike,
    *,
    closeups: Named = (),
    cameras: Named = (),
    wide: PathLike | Sequence[PathLike] = (),
    mics: Named = (),
    to: PathLike | Sequence[PathLike] = (),
    size: SizeLike = None,
    style: str | None = None,
    fov: float | None = None,
    projection: str | None = None,
    level: LevelLike = None,
    model: PathLike | None = None,
    preset: str = "superfast",
    crf: int = 23,
    seconds: float | None = None,
    wait: float = 30.0,
    on_decision: Callable[[Decision], None] | None = None,
    stop: threading.Event | None = None,
    backend: Backend | None = None,
) -> Plan:
    """Pilot the 360° input `sphere`, or, with None, cut between cameras, until the inputs end.

    An input is a URL, a file or a pipe. The programme goes `to` URLs, files or a pipe, and by
    default to HLS in the folder `output`, which also gets the decisions, the recordings and the
    plan. The show also ends after `seconds`, when `stop` is set, on KeyboardInterrupt, and when
    every camera has been gone for `wait` seconds.
    """
    folder, clock, stopped = Path(output).absolute(), Clock(), (stop or threading.Event()).is_set
    if (sphere is None) != bool(closeups or cameras or wide or mics):
        raise InputError(
            "give either one 360° input, or cameras with --closeup, --camera or --wide"
        )
    if not (wait > 0 and (seconds is None or seconds > 0)):
        raise InputError("seconds and wait must be more than 0")
    if style and sphere is not None:
        raise InputError(f"style {style!r}: the pilot has only the default style")
    if sphere is None and (fov or projection or level):
        raise InputError("fov, projection and level are for a 360° input")
    frame_size, encoding = as_size(size, DEFAULT_SIZE), Encoding(preset, crf)
    trained, layout, tilt = as_model(model), _projection(projection), as_level(level)
    chosen = adjusted(Style(online=True), name=style, fov=fov)
    chosen = housed(chosen, trained) if sphere is None else chosen
    destinations = [
        Address(text) for text in dict.fromkeys(_texts(to) or _texts(folder / PLAYLIST_NAME))
    ]
    _check_outputs(folder, destinations)
    backend = backend_with(trained, "cut" if sphere is None else "pilot", backend)
    inputs: dict[Address, Input] = {}
    with ExitStack() as running:

        def opened(name: str, text: str) -> Input:
            if (address := Address(text)) not in inputs:
                address.check_scheme(SCHEMES)
                each: Input = (
                    FileInput(name, address)
                    if address.is_file
                    else StreamInput(name, address, clock, folder / RECORDINGS_NAME)
                )
                inputs[address] = running.enter_context(closing(each))
            return inputs[address]

        def connect() -> None:
            for each in inputs.values():
                each.start()
            await_inputs(list(inputs.values()), wait, stopped)

        director: Director
        if sphere is None:
            crew = crew_of(closeups, cameras, _texts(wide), mics, opened)
            connect()
            director = LiveCut(crew, chosen, frame_size, backend)
        else:
            camera = opened("sphere", os.fspath(sphere))
            spotter = running.enter_context(closing(Spotter(backend)))
            connect()
            director = LivePilot(camera, chosen, frame_size, layout, tilt, spotter, backend)
        folder.mkdir(parents=True, exist_ok=True)
        lines = running.enter_context((folder / DECISIONS_NAME).open("x", encoding="utf-8"))
        journal = Journal(lines, director.rate, on_decision)
        outlet = Outlet(destinations, frame_size, director.rate, director.colour, encoding, clock)
        show = Show(list(inputs.values()), director, frame_size, outlet, journal, clock)
        try:
            journal.note("start", 0, rate=str(director.rate), to=[*map(str, destinations)])
            with closing(outlet), suppress(KeyboardInterrupt):
                show.run(min(seconds or LONGEST_SHOW_SECONDS, LONGEST_SHOW_SECONDS), wait, stopped)
            show.report("end")
        finally:
            # Whatever ended the show, what was decided until then is worth keeping.
            running.close()
            plan = _delivered(show, folder) if show.frame else None
    if plan is None:
        raise InputError("the show ended before its first frame, so there is no plan")
    remember(trained, plan)
    return plan


def _delivered(show: Show, folder: Path) -> Plan:
    footage = {each: each.footage() for each in show.inputs}
    plan = show.director.plan(footage, show.frame)
    media = {source.id: media for pieces in footage.values() for source, media in pieces}
    overview = partial(show.director.overview, plan, media)
    deliver(plan, media, folder, overview=overview, render=False, progress=silent)
    return plan


def _texts(values: PathLike | Sequence[PathLike]) -> list[str]:
    return [os.fspath(v) for v in ([values] if isinstance(values, str | os.PathLike) else values)]


def _projection(name: str | None) -> Projection | None:
    known: dict[str, Projection] = {each: each for each in get_args(SphereProjection)}
    if name is not None and name not in known:
        raise InputError(f"projection {name!r}: use one of {', '.join(known)}")
    return known.get(name or "")


def _check_outputs(folder: Path, destinations: Sequence[Address]) -> None:
    """A show cannot be made again, so none is written over another."""
    if folder.is_file():
        raise InputError(f"{folder}: a file, not a folder")
    if any((folder / name).exists() for name in (FILE_NAME, DECISIONS_NAME)):
        raise InputError(f"{folder}: holds an earlier edit; give a new folder for each show")
    check_folder(folder, [], render=False)
    for address in destinations:
        check_destination(address)
