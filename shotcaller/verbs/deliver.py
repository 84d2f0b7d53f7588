"""Filling a job's folder. Its files are replaced as one set, or not at all."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PIL.Image import Image

from shotcaller.exporting.build import VIDEO_NAME
from shotcaller.exporting.formats import TIMELINE_SUFFIXES, exported
from shotcaller.exporting.targets import check_text_targets, remove_leftovers, write_texts
from shotcaller.media.probe import Media
from shotcaller.outputs import staging
from shotcaller.progress import Progress
from shotcaller.rendering.video import check_video_target, footage_of, is_our_render, render_video
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.plan_file import FILE_NAME, plan_json

TIMELINE_NAMES = tuple(f"edit{suffix}" for suffix in TIMELINE_SUFFIXES)
PATH_NAME = "path.csv"


def check_folder(folder: Path, sources: Iterable[Path], *, render: bool) -> None:
    """Fail before the slow work if the results could not be written safely."""
    check_text_targets(folder / name for name in (FILE_NAME, *TIMELINE_NAMES))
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
    earlier_folder: Path | None = None,
    filmed: Plan | None = None,
) -> None:
    """What the render in `folder` or in `earlier_folder` already shows is copied from it.

    The timelines are those of `filmed`, if given: the same edit, with its virtual cameras as files.
    """
    video, sources = folder / VIDEO_NAME, [source.path for source in plan.sources]
    check_folder(folder, sources, render=render)
    names = [*TIMELINE_NAMES, *([PATH_NAME] if any(shot.view for shot in plan.shots) else [])]
    texts = {FILE_NAME: plan_json(plan), **exported(plan, footage, *names, render_path=video)}
    if filmed:
        texts |= exported(filmed, footage_of(filmed), *TIMELINE_NAMES)
    check_text_targets(folder / name for name in texts)
    with staging(folder) as draft:
        write_texts(texts, draft)
        overview().save(draft / "overview.png", compress_level=1)
        if render:
            earlier = {video, (earlier_folder or folder) / VIDEO_NAME}
            render_video(plan, footage, draft / VIDEO_NAME, progress, earlier=sorted(earlier))
    remove_leftovers(folder, [*TIMELINE_NAMES, PATH_NAME], texts)
    if not render and is_our_render(video) and not any(map(video.samefile, sources)):
        video.unlink()  # It shows an earlier plan, and would be taken for this one.
