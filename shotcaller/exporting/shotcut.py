"""A Shotcut project, which gives each clip a producer of its own that holds the filters."""

from collections.abc import Mapping

from shotcaller.exporting.markup import document, element
from shotcaller.exporting.mlt import Project, black, properties
from shotcaller.media.probe import Media
from shotcaller.timeline.plan import Plan


def shotcut_project(plan: Plan, footage: Mapping[str, Media], media_root: str | None) -> str:
    project, clips, entries = Project(plan, footage, media_root), [], []
    filters = project.filters("shotcut:filter", from_source=False)
    for number, (shot, own) in enumerate(zip(plan.shots, filters, strict=True), 1):
        bounds, note = project.bounds(shot), properties({"shotcut:comment": shot.reason})
        effects = (element("filter", each, **bounds) for each in own)
        clips.append(project.producer(shot.source, f"shot{number}", note, *effects))
        entries.append(element("entry", producer=f"shot{number}", **bounds))
    last = plan.frame_count - 1
    return document(
        "mlt",
        project.profile(),
        black("black", last),
        element("playlist", element("entry", producer="black", out=last), id="background"),
        *clips,
        element(
            "playlist",
            properties({"shotcut:video": 1, "shotcut:name": "V1"}),
            *entries,
            id="shots",
        ),
        element(
            "tractor",
            properties({"shotcut": 1, "shotcut:projectAudioChannels": 2}),
            element("track", producer="background"),
            element("track", producer="shots"),
            id="programme",
            out=last,
        ),
        LC_NUMERIC="C",
        title="Shotcaller",
    )
