"""MLT XML for Shotcut and Kdenlive: the 360° footage itself, with the camera path as keyframes.

Each shot is a clip under bigsh0t's `eq_to_rect`, whose yaw, pitch, roll and horizontal field of
view are in degrees, and have the same signs and order as ours.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from xml.etree.ElementTree import Element

from shotcaller.exporting.locations import locations
from shotcaller.exporting.sparse_keys import sparse_rows, within_dials
from shotcaller.exporting.text import one_line
from shotcaller.exporting.xml_tree import document, element
from shotcaller.geometry import sphere
from shotcaller.media.probe import Media
from shotcaller.rendering.fit import check_fit
from shotcaller.timeline.fields import LARGEST_OUTPUT_SIDE
from shotcaller.timeline.keyframes import view_path
from shotcaller.timeline.plan import Plan, Shot, Source
from shotcaller.timeline.rates import frame_at

FILTER = "frei0r.bigsh0t_eq_to_rect"
EYES = {None: (1, 1), "equirectangular": (1, 1), "top-bottom": (1, 2), "side-by-side": (2, 1)}
"""The projections that the filter can be given, and how many eyes they have across and down."""


def why_no_mlt(plan: Plan) -> str | None:
    if any(not shot.view or shot.panes or shot.area for shot in plan.shots):
        return "MLT is written for an edit whose every shot is one 360° view"
    for name in dict.fromkeys(shot.source for shot in plan.shots):
        if (source := plan.source(name)).projection not in EYES:
            return (
                f"Kdenlive and Shotcut reframe equirectangular video, and {source.path.name} is "
                f"{source.projection}; direct an equirectangular export of it instead"
            )
    return None


@dataclass(frozen=True)
class _Project:
    plan: Plan
    footage: Mapping[str, Media]
    media_root: str | None

    @property
    def shown(self) -> list[Source]:
        return [self.plan.source(name) for name in dict.fromkeys(s.source for s in self.plan.shots)]

    def profile(self) -> Element:
        """As large as the footage, since MLT scales the sphere to it before the filter."""
        plan, shape = self.plan, Fraction(*self.plan.size)
        widest = max(self.footage[source.id].picture.width for source in self.shown)
        scale = max(min(widest, LARGEST_OUTPUT_SIDE) / max(plan.size), 1)
        width, height = (2 * round(side * scale / 2) for side in plan.size)
        return element(
            "profile",
            description="Shotcaller",
            width=width,
            height=height,
            progressive=1,
            sample_aspect_num=1,
            sample_aspect_den=1,
            display_aspect_num=shape.numerator,
            display_aspect_den=shape.denominator,
            frame_rate_num=plan.rate.numerator,
            frame_rate_den=plan.rate.denominator,
            colorspace=709,
        )

    def producer(self, source: Source, identity: str, more: Mapping[str, object]) -> Element:
        media, (across, down) = self.footage[source.id], EYES[source.projection]
        paths = [self.footage[each.id].path for each in self.plan.sources]
        picture, length = media.picture, max(frame_at(media.duration, self.plan.rate), 1)
        # Stretched to the project's shape: black bars would become part of the sphere.
        stretch = Fraction(*self.plan.size) * picture.height * across / (picture.width * down)
        facts = {
            "length": length,
            "resource": one_line(locations(paths, self.media_root)[media.path].as_posix()),
            "mlt_service": "avformat",
            "force_aspect_ratio": f"{float(stretch):.8f}",
        }
        return element("producer", *_properties(facts | dict(more)), id=identity, out=length - 1)

    def bounds(self, shot: Shot) -> dict[str, int]:
        seconds = self.plan.source(shot.source).seconds_at(shot.start, self.plan.rate)
        first = max(frame_at(seconds, self.plan.rate), 0)
        return {"in": first, "out": first + shot.end - shot.start - 1}

    def filters(self, shot: Shot, start: int, editor: str) -> list[Element]:
        """Keyframes count from `start`. `editor` is the property by which it knows its effects."""
        picture = self.footage[shot.source].picture
        path = sphere.turned_path(picture.turn.T, view_path(shot.view, shot.start, shot.end))
        path[:, 0], path[:, 2] = within_dials(path[:, 0], 360), within_dials(path[:, 2], 180)
        rows = sparse_rows(path)
        keys = {
            name: ";".join(f"{start + row}={column[row]:.3f}" for row in rows)
            for name, column in zip(("yaw", "pitch", "roll", "fov"), path.T, strict=True)
        }
        known_as = FILTER if editor == "kdenlive_id" else FILTER.removeprefix("frei0r.")
        view = {"mlt_service": FILTER, editor: known_as, **keys, "fisheye": 0, "interpolation": 1}
        across, down = EYES[self.plan.source(shot.source).projection]
        left_eye = {
            "mlt_service": "crop",
            editor: "crop",
            "right": picture.width - picture.width // across,
            "bottom": picture.height - picture.height // down,
        }
        return [element("filter", *_properties(f)) for f in [left_eye] * (across != down) + [view]]


def shotcut_project(plan: Plan, footage: Mapping[str, Media], media_root: str | None) -> str:
    """Shotcut gives each clip a producer of its own, which holds the filters."""
    project, clips, entries = _checked(plan, footage, media_root), [], []
    for number, shot in enumerate(plan.shots, 1):
        notes = {"shotcut:comment": one_line(shot.reason)}
        clip = project.producer(plan.source(shot.source), f"shot{number}", notes)
        for effect in project.filters(shot, 0, "shotcut:filter"):
            effect.attrib |= {name: str(frame) for name, frame in project.bounds(shot).items()}
            clip.append(effect)
        clips.append(clip)
        entries.append(element("entry", producer=f"shot{number}", **project.bounds(shot)))
    last = plan.frame_count - 1
    return document(
        element(
            "mlt",
            project.profile(),
            _black("black", last),
            element("playlist", element("entry", producer="black", out=last), id="background"),
            *clips,
            element(
                "playlist",
                *_properties({"shotcut:video": 1, "shotcut:name": "V1"}),
                *entries,
                id="shots",
            ),
            element(
                "tractor",
                *_properties({"shotcut": 1, "shotcut:projectAudioChannels": 2}),
                element("track", producer="background"),
                element("track", producer="shots"),
                id="programme",
                out=last,
            ),
            LC_NUMERIC="C",
            title="Shotcaller",
        )
    )


def kdenlive_project(plan: Plan, footage: Mapping[str, Media], media_root: str | None) -> str:
    """Kdenlive keeps its footage in a bin, and its filters on the clips of a track."""
    project, last = _checked(plan, footage, media_root), plan.frame_count - 1
    numbers = {source.id: number for number, source in enumerate(project.shown, 2)}
    clips = [
        project.producer(source, f"clip{numbers[source.id]}", {"kdenlive:id": numbers[source.id]})
        for source in project.shown
    ]
    settings = {
        "kdenlive:docproperties.version": "1.04",
        "kdenlive:docproperties.decimalPoint": ".",
        "kdenlive:docproperties.audioChannels": 2,
        "xml_retain": 1,
    }
    in_bin = [element("entry", producer=clip.get("id"), out=clip.get("out")) for clip in clips]
    tracks: list[Element] = []
    for kind, hidden in (("sound", "video"), ("picture", "audio")):
        is_sound, entries = kind == "sound", []
        for shot in plan.shots:
            bounds, number = project.bounds(shot), numbers[shot.source]
            if is_sound and not footage[shot.source].sounds:
                entries.append(element("blank", length=shot.end - shot.start))
                continue
            effects = [] if is_sound else project.filters(shot, bounds["in"], "kdenlive_id")
            identity = _properties({"kdenlive:id": number})
            entries.append(
                element("entry", *identity, *effects, producer=f"clip{number}", **bounds)
            )
        marks = {"kdenlive:audio_track": 1} if is_sound else {}
        tracks += [
            element("playlist", *_properties(marks), *entries, id=f"{kind}0"),
            element("playlist", *_properties(marks), id=f"{kind}1"),
            element(
                "tractor",
                *_properties(marks),
                *(element("track", producer=f"{kind}{side}", hide=hidden) for side in (0, 1)),
                id=kind,
                out=last,
            ),
        ]
    stack = [element("track", producer=name) for name in ("black_track", "sound", "picture")]
    return document(
        element(
            "mlt",
            project.profile(),
            *clips,
            element("playlist", *_properties(settings), *in_bin, id="main_bin"),
            _black("black_track", last),
            *tracks,
            element("tractor", *stack, id="programme", out=last),
            LC_NUMERIC="C",
            producer="main_bin",
        )
    )


def _checked(plan: Plan, footage: Mapping[str, Media], media_root: str | None) -> _Project:
    check_fit(plan, footage)
    return _Project(plan, footage, media_root)


def _black(identity: str, last: int) -> Element:
    facts = {"length": last + 1, "resource": "black", "mlt_service": "color", "set.test_audio": 0}
    return element("producer", *_properties(facts), id=identity, out=last)


def _properties(values: Mapping[str, object]) -> list[Element]:
    nodes = [element("property", name=name) for name in values]
    for node, value in zip(nodes, values.values(), strict=True):
        node.text = str(value)
    return nodes
