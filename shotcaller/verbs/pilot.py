"""`pilot`: a 360° video becomes an ordinary one that follows the action."""

from collections.abc import Sequence
from functools import partial

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.geometry.resampling import kernels_loading
from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.recording import open_recording
from shotcaller.progress import Progress, silent
from shotcaller.timeline.pins import parse_pin
from shotcaller.timeline.plan import Plan, Style
from shotcaller.verbs.arguments import LevelLike, PathLike, SizeLike, as_level, as_paths, as_size
from shotcaller.verbs.finish import finish
from shotcaller.verbs.trained import as_model, backend_with
from shotcaller_inference.backend import Backend


def pilot(
    clips: PathLike | Sequence[PathLike],
    output: PathLike | None = None,
    *,
    follow: Sequence[str | tuple[float, float, float]] = (),
    online: bool = False,
    size: SizeLike = None,
    fov: float | None = None,
    projection: str | None = None,
    level: LevelLike = None,
    model: PathLike | None = None,
    render: bool = True,
    progress: Progress = silent,
    backend: Backend | None = None,
) -> Plan:
    """Direct a clip, or a recording's chapters, and write the results to the folder `output`.

    Each of `follow` is seconds, yaw and pitch: whoever is there is followed from then on.
    `level` is how far the camera was pitched up and rolled clockwise. `model` is a folder that
    `shotcaller train pilot` wrote.
    """
    try:
        style, frame_size = Style(online=online, fov=fov), as_size(size)
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
    with kernels_loading():
        recording = open_recording(as_paths(clips), projection, as_level(level))
    texts = [at if isinstance(at, str) else "{:f}:{:f},{:f}".format(*at) for at in follow]
    pins = [parse_pin(f"follow={text}", recording.rate) for text in texts]
    trained = as_model(model)
    job = PilotJob(recording, backend_with(trained, "pilot", backend), progress)
    solve = partial(job.plan, style, frame_size, pins)
    return finish(job, solve, output, trained=trained, render=render)
