"""The formats by their suffix, and the files that each one makes."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePath

from shotcaller.errors import InputError
from shotcaller.exporting.build import VIDEO_NAME, build_timeline
from shotcaller.exporting.edl import edl_parts
from shotcaller.exporting.fcp7 import fcp7_xml
from shotcaller.exporting.fcpxml import fcpxml
from shotcaller.exporting.kdenlive import kdenlive_project
from shotcaller.exporting.mlt import why_no_mlt
from shotcaller.exporting.model import Timeline
from shotcaller.exporting.otio import otio_json
from shotcaller.exporting.shotcut import shotcut_project
from shotcaller.media.probe import Media
from shotcaller.timeline.path_csv import path_csv
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.rates import is_editable
from shotcaller.timeline.tables import MOST_ROWS

_WRITERS: dict[str, Callable[[Timeline], list[str]]] = {
    ".edl": edl_parts,
    ".xml": lambda timeline: [fcp7_xml(timeline)],
    ".fcpxml": lambda timeline: [fcpxml(timeline)],
    ".otio": lambda timeline: [otio_json(timeline)],
}
TIMELINE_SUFFIXES = tuple(_WRITERS)
PATH_SUFFIX = ".csv"
_PROJECTS = {".mlt": shotcut_project, ".kdenlive": kdenlive_project}


def format_of(name: str | PurePath) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix not in (known := (*TIMELINE_SUFFIXES, *_PROJECTS, PATH_SUFFIX)):
        raise InputError(f"{name}: an export's name must end in {', '.join(known)}")
    return suffix


def exported(
    plan: Plan,
    footage: Mapping[str, Media],
    *names: str,
    media_root: str | None = None,
    render_path: Path = Path(VIDEO_NAME),
) -> dict[str, str]:
    """The text of each named file, in the format of its suffix. Nothing is read or written.

    An EDL of more than 999 events adds files: `edit.edl`, then `edit.part02.edl`.
    """
    files, timeline = {}, None
    for name in names:
        suffix = format_of(name)
        if reason := _why_not(suffix, plan):
            raise InputError(f"{name}: {reason}")
        if suffix == PATH_SUFFIX:
            files[name] = path_csv(plan)
            continue
        if suffix in _PROJECTS:
            files[name] = _PROJECTS[suffix](plan, footage, media_root)
            continue
        timeline = timeline or build_timeline(
            plan, footage, media_root=media_root, render_path=render_path
        )
        for number, text in enumerate(_WRITERS[suffix](timeline), 1):
            files[name if number == 1 else _part_name(name, f"{number:02}")] = text
    return files


def _why_not(suffix: str, plan: Plan) -> str | None:
    if suffix in (".edl", ".xml") and not is_editable(plan.rate):
        return f"its timecode cannot count {plan.rate} frames a second; use .fcpxml or .otio"
    if suffix in TIMELINE_SUFFIXES:
        return None
    if plan.frame_count >= MOST_ROWS:
        return f"a camera path holds fewer than {MOST_ROWS:,} frames"
    if suffix in _PROJECTS:
        return why_no_mlt(plan)
    has_views = any(shot.view for shot in plan.shots)
    return None if has_views else "the plan has no 360° views, and so no camera path"


def is_part_of(name: str, first: str) -> bool:
    """Whether a file's name is that of the EDL `first`'s second or later part."""
    number = re.search(r"\.part(\d{2,})\.edl$", name, re.IGNORECASE)
    return number is not None and name == _part_name(first, number[1])


def _part_name(first: str, number: str) -> str:
    path = PurePath(first)
    return f"{path.stem}.part{number}{path.suffix}"
