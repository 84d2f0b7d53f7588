"""`pilot`: a 360° video becomes an ordinary one that follows the action."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.recording import open_recording, reopen_recording
from shotcaller.progress import Progress, silent
from shotcaller.timeline.pins import Pin, parse_pin
from shotcaller.timeline.plan import Plan, Style
from shotcaller.verbs.arguments import PathLike, SizeLike, as_paths, as_size
from shotcaller.verbs.deliver import check_folder, deliver
from shotcaller_inference.backend import Backend, default_backend


def pilot(
    clips: PathLike | Sequence[PathLike],
    output: PathLike | None = None,
    *,
    follow: Sequence[str | tuple[float, float, float]] = (),
    online: bool = False,
    size: SizeLike = None,
    fov: float | None = None,
    projection: str | None = None,
    render: bool = True,
    progress: Progress = silent,
    backend: Backend | None = None,
) -> Plan:
    """Direct a clip, or a recording's chapters, and write the results to the folder `output`.

    Each of `follow` is seconds, yaw and pitch: whoever is there is followed from then on.
    """
    try:
        style, frame_size = Style(online=online, fov=fov), as_size(size)
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
    recording = open_recording(as_paths(clips), projection)
    texts = [at if isinstance(at, str) else "{:f}:{:f},{:f}".format(*at) for at in follow]
    pins = [parse_pin(f"follow={text}", recording.rate) for text in texts]
    job = PilotJob(recording, backend or default_backend(), progress)
    return _finish(job, lambda: job.plan(style, frame_size, pins), output, render)


def replan_pilot(
    plan: Plan,
    output: PathLike | None,
    *,
    pins: list[Pin],
    style: str | None,
    size: tuple[int, int],
    render: bool,
    progress: Progress,
    backend: Backend,
) -> Plan:
    job = PilotJob(reopen_recording(plan), backend, progress)
    chosen = plan.style.model_copy(update={"name": style or plan.style.name})
    return _finish(job, lambda: job.plan(chosen, size, pins, plan), output, render)


def _finish(
    job: PilotJob, solve: Callable[[], Plan], output: PathLike | None, render: bool
) -> Plan:
    if output is None:
        return solve()
    check_folder(Path(output), [source.path for source in job.recording.sources], render=render)
    plan = solve()
    deliver(
        plan,
        job.recording.footage,
        Path(output),
        overview=lambda: job.overview(plan),
        render=render,
        progress=job.progress,
    )
    return plan
