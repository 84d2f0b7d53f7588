"""`export`: a plan to a timeline for an editor, or to a camera path."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.exporting.build import VIDEO_NAME, refers_to_render
from shotcaller.exporting.formats import PATH_SUFFIX, TIMELINE_SUFFIXES, exported, format_of
from shotcaller.exporting.locations import is_relative
from shotcaller.exporting.targets import check_text_targets, remove_leftovers, write_texts
from shotcaller.media.panorama import recognise_panorama
from shotcaller.media.probe import Media
from shotcaller.outputs import staging
from shotcaller.progress import Progress, silent
from shotcaller.rendering.video import footage_of
from shotcaller.timeline.plan import Plan
from shotcaller.verbs.arguments import PathLike, as_plan

log = logging.getLogger(__name__)


def export(
    plan: Plan | PathLike,
    output: PathLike,
    *,
    media_root: PathLike | None = None,
    angles: bool = False,
    progress: Progress = silent,
) -> Path:
    """Write a plan as .edl, .xml, .fcpxml, .otio, .mlt, .kdenlive or .csv, by the end of `output`.

    `media_root` is the folder that holds the footage on the editor's machine. With `angles`, each
    virtual camera is rendered to a file beside the timeline, which refers to those files.
    """
    target = Path(output)
    suffix = format_of(target)
    if angles and suffix not in TIMELINE_SUFFIXES:
        raise InputError(f"{target}: only {', '.join(TIMELINE_SUFFIXES)} refer to camera files")
    home = target if isinstance(plan, Plan) else Path(plan)
    render_path = (home if home.is_dir() else home.parent) / VIDEO_NAME
    plan = as_plan(plan)
    root = None if media_root is None else os.fspath(media_root)
    if root and is_relative(root):
        root = os.path.normpath(Path(root).absolute())
    footage = {} if suffix == PATH_SUFFIX else footage_of(plan)
    if suffix not in (PATH_SUFFIX, *TIMELINE_SUFFIXES):
        plan = _with_projections(plan, footage)
    elif angles:
        from shotcaller.verbs.angles import as_filmed

        check_text_targets([target])
        plan = as_filmed(plan, footage, target.parent, progress)
        footage = footage_of(plan)
    files = exported(plan, footage, target.name, media_root=root, render_path=render_path)
    check_text_targets(target.with_name(name) for name in files)
    with staging(target.parent) as draft:
        write_texts(files, draft)
    remove_leftovers(target.parent, [target.name], files)
    if len(files) > 1:
        log.info("An EDL holds 999 events, so the edit is in parts: %s", ", ".join(files))
    if suffix in TIMELINE_SUFFIXES and refers_to_render(plan) and not render_path.exists():
        log.warning("%s: the timeline refers to this render, which is not made yet", render_path)
    return target


def _with_projections(plan: Plan, footage: Mapping[str, Media]) -> Plan:
    """A hand-written plan may leave them to be recognised."""
    viewed = {shot.source for shot in plan.shots if shot.view}
    sources = [
        s.model_copy(update={"projection": recognise_panorama(footage[s.id], trust_shape=True)})
        if s.id in viewed and not s.projection
        else s
        for s in plan.sources
    ]
    return plan.model_copy(update={"sources": sources})
