"""A Kdenlive project, which keeps its footage in a bin and its filters on a track's clips."""

from collections.abc import Mapping

from shotcaller.exporting.markup import document, element
from shotcaller.exporting.mlt import Project, black, properties
from shotcaller.media.probe import Media
from shotcaller.timeline.plan import Plan


def kdenlive_project(plan: Plan, footage: Mapping[str, Media], media_root: str | None) -> str:
    project, last = Project(plan, footage, media_root), plan.frame_count - 1
    numbers = {name: number for number, name in enumerate(project.shown, 2)}
    ids = {name: f"clip{number}" for name, number in numbers.items()}
    labels = {name: properties({"kdenlive:id": number}) for name, number in numbers.items()}
    settings = {
        "kdenlive:docproperties.version": "1.04",
        "kdenlive:docproperties.decimalPoint": ".",
        "kdenlive:docproperties.audioChannels": 2,
        "xml_retain": 1,
    }
    in_bin = [element("entry", producer=ids[n], out=project.lengths[n] - 1) for n in ids]
    sounds, pictures = [], []
    for shot, own in zip(plan.shots, project.filters("kdenlive_id", from_source=True), strict=True):
        label, place = labels[shot.source], {"producer": ids[shot.source], **project.bounds(shot)}
        pictures.append(element("entry", label, *(element("filter", f) for f in own), **place))
        sounds.append(
            element("entry", label, **place)
            if footage[shot.source].sounds
            else element("blank", length=shot.end - shot.start)
        )
    stack = [element("track", producer=name) for name in ("black_track", "sound", "picture")]
    return document(
        "mlt",
        project.profile(),
        *(project.producer(name, ids[name], labels[name]) for name in ids),
        element("playlist", properties(settings), *in_bin, id="main_bin"),
        black("black_track", last),
        *_track("sound", "video", sounds, last),
        *_track("picture", "audio", pictures, last),
        element("tractor", *stack, id="programme", out=last),
        LC_NUMERIC="C",
        producer="main_bin",
    )


def _track(kind: str, hidden: str, entries: list[str], last: int) -> list[str]:
    marks = properties({"kdenlive:audio_track": 1} if kind == "sound" else {})
    sides = (element("track", producer=f"{kind}{side}", hide=hidden) for side in (0, 1))
    return [
        element("playlist", marks, *entries, id=f"{kind}0"),
        element("playlist", marks, id=f"{kind}1"),
        element("tractor", marks, *sides, id=kind, out=last),
    ]
