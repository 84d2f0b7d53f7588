"""`render`: a plan, or a 360° clip and a camera path, to a video."""

from pathlib import Path

import numpy as np

from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.geometry.resampling import kernels_loading
from shotcaller.media.encode import Encoding
from shotcaller.outputs import replacing
from shotcaller.piloting.recording import open_recording
from shotcaller.progress import Progress, silent
from shotcaller.rendering.video import check_video_target, footage_of, render_video
from shotcaller.timeline.keyframes import view_keys, view_path
from shotcaller.timeline.path_csv import read_path
from shotcaller.timeline.plan import Level, Plan, Shot
from shotcaller.verbs.arguments import LevelLike, PathLike, SizeLike, as_level, as_plan, as_size


def render(
    plan: Plan | PathLike,
    output: PathLike,
    *,
    path: PathLike | None = None,
    size: SizeLike = None,
    interpolation: str = "cubic",
    preset: str = Encoding.preset,
    crf: int = Encoding.crf,
    projection: str | None = None,
    level: LevelLike = None,
    progress: Progress = silent,
) -> Path:
    """Render a plan to `output`. With `path`, a CSV of views, `plan` names a 360° clip instead.

    With `level` too, the path is one on the levelled sphere.
    """
    target, encoding = Path(output), Encoding(preset, crf)
    if path is None and (level or projection):
        raise InputError("a level or a projection goes with a clip and a path; a plan has its own")
    if path is None:
        plan = as_plan(plan)
    elif isinstance(plan, Plan):
        raise InputError("a camera path goes with a clip, not with a plan")
    else:
        plan = _plan_along(Path(plan), Path(path), projection, as_level(level))
    plan = plan.model_copy(update={"size": as_size(size, plan.size)})
    check_video_target(target, [source.path for source in plan.sources])
    footage = footage_of(plan)
    with replacing(target) as draft:
        render_video(plan, footage, draft, progress, interpolation, encoding)
    return target


def _plan_along(clip: Path, path: Path, projection: str | None, level: Level | None) -> Plan:
    """The programme runs from the path's first row to its last. One row alone is a fixed view."""
    keys, last = read_path(path)
    with kernels_loading():
        recording = open_recording([clip], projection, level, trust_shape=True)
    if last >= recording.frame_count + 2:
        raise InputError(
            f"{path}: reaches frame {last}, but {clip} has {recording.frame_count} frames"
        )
    start, end = (0, recording.frame_count) if last == keys[0].frame else (keys[0].frame, last + 1)
    end = min(end, recording.frame_count)
    (source,) = recording.sources
    start = min(start, end - 1)
    if level:
        frames = np.arange(start, end)
        back = recording.levelling(frames).swapaxes(1, 2)
        keys = view_keys(sphere.turned_path(back, view_path(keys, start, end)), frames)
    shot = Shot(source=source.id, start=start, end=end, view=keys)
    return Plan(rate=recording.rate, sources=[source], shots=[shot], sound=recording.mix)
