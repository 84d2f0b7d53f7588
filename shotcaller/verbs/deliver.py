"""Filling a job's folder. Its files are replaced as one set, or not at all."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PIL.Image import Image

from shotcaller.media.probe import Media
from shotcaller.outputs import staging
from shotcaller.progress import Progress
from shotcaller.rendering.video import check_video_target, is_our_render, render_video
from shotcaller.timeline.path_csv import path_csv
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.plan_file import FILE_NAME, plan_json

VIDEO_NAME = "video.mp4"


def check_folder(folder: Path, sources: Iterable[Path], *, render: bool) -> None:
    """Fail before the slow work if the results could not be written safely."""
    if render:
        check_video_target(folder / VIDEO_NAME, sources)


def deliver(
    plan: Plan,
    footage: Mapping[str, Media],
    folder: Path,
    *,
    overview: Callable[[], Image],
    render: bool,
    progress: Progress,
) -> None:
    video, sources = folder / VIDEO_NAME, [source.path for source in plan.sources]
    check_folder(folder, sources, render=render)
    with staging(folder) as draft:
        (draft / FILE_NAME).write_text(plan_json(plan), encoding="utf-8")
        if any(shot.view for shot in plan.shots):
            (draft / "path.csv").write_text(path_csv(plan), encoding="utf-8")
        overview().save(draft / "overview.png", compress_level=1)
        if render:
            render_video(plan, footage, draft / VIDEO_NAME, progress)
    if not render and is_our_render(video) and not any(map(video.samefile, sources)):
        video.unlink()  # It shows an earlier plan, and would be taken for this one.
