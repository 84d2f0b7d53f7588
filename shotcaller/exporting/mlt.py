"""What Shotcut's and Kdenlive's MLT XML share: the 360° footage, and the path as keyframes.

Each shot is a clip under bigsh0t's `eq_to_rect`, whose yaw, pitch, roll and horizontal field of
view are in degrees, and have the same signs and order as ours.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.exporting.locations import locations
from shotcaller.exporting.markup import element, escaped
from shotcaller.exporting.sparse_keys import sparse_rows, within_dials
from shotcaller.geometry import sphere
from shotcaller.media.probe import Media
from shotcaller.rendering.fit import check_fit
from shotcaller.timeline.fields import LARGEST_OUTPUT_SIDE
from shotcaller.timeline.keyframes import programme_path
from shotcaller.timeline.plan import Plan, Shot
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


class Project:
    def __init__(self, plan: Plan, footage: Mapping[str, Media], media_root: str | None) -> None:
        check_fit(plan, footage)
        self._plan, self._footage = plan, footage
        self._places = locations([footage[source.id].path for source in plan.sources], media_root)
        self.shown = {
            name: plan.source(name) for name in dict.fromkeys(s.source for s in plan.shots)
        }
        self.lengths = {n: max(frame_at(footage[n].duration, plan.rate), 1) for n in self.shown}
        self._facts = {name: self._facts_of(name) for name in self.shown}

    def profile(self) -> str:
        """As large as the footage, since MLT scales the sphere to it before the filter."""
        plan, shape = self._plan, Fraction(*self._plan.size)
        widest = max(self._footage[name].picture.width for name in self.shown)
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

    def producer(self, name: str, identity: str, *more: str) -> str:
        return element(
            "producer", self._facts[name], *more, id=identity, out=self.lengths[name] - 1
        )

    def bounds(self, shot: Shot) -> dict[str, int]:
        seconds = self.shown[shot.source].seconds_at(shot.start, self._plan.rate)
        first = max(frame_at(seconds, self._plan.rate), 0)
        return {"in": first, "out": first + shot.end - shot.start - 1}

    def filters(self, editor: str, *, from_source: bool) -> Iterator[list[str]]:
        """For each shot, the properties of each filter. Keyframes count from the start of the shot
        or of its source. `editor` is the property by which that program knows its effects."""
        known_as = FILTER if editor == "kdenlive_id" else FILTER.removeprefix("frei0r.")
        head = properties({"mlt_service": FILTER, editor: known_as})
        tail = properties({"fisheye": 0, "interpolation": 1})
        crops = {name: self._left_eye(name, editor) for name in self.shown}
        for shot, keys in zip(self._plan.shots, self._keyframes(), strict=True):
            start = self.bounds(shot)["in"] if from_source else 0
            dials = {
                dial: ";".join([f"{start + frame}={view[index]:.3f}" for frame, view in keys])
                for index, dial in enumerate(("yaw", "pitch", "roll", "fov"))
            }
            yield [*crops[shot.source], f"{head}\n{properties(dials)}\n{tail}"]

    def _keyframes(self) -> Iterator[list[tuple[int, list[float]]]]:
        edges = [0, *accumulate(shot.end - shot.start for shot in self._plan.shots)]
        path = self._path(edges)
        rows = sparse_rows(path, fixed=[*edges[:-1], *(edge - 1 for edge in edges[1:])])
        views, places = path[rows].tolist(), np.searchsorted(rows, edges).tolist()
        for start, (first, last) in zip(edges, pairwise(places), strict=False):
            last = first + 1 if last - first == 2 and views[first] == views[first + 1] else last
            yield [(rows[index] - start, views[index]) for index in range(first, last)]

    def _path(self, edges: list[int]) -> Floats:
        """As the filter takes it: the editors ignore a file's pose, and their dials have ends."""
        path = programme_path(self._plan)
        for shot, (start, end) in zip(self._plan.shots, pairwise(edges), strict=True):
            if any((picture := self._footage[shot.source].picture).pose):
                path[start:end] = sphere.turned_path(picture.turn.T, path[start:end])
        for column, limit in ((0, 360), (2, 180)):
            seams = np.setdiff1d(np.flatnonzero(np.abs(np.diff(path[:, column])) > 180) + 1, edges)
            for index in np.unique(np.searchsorted(edges, seams)):
                rows = slice(edges[index - 1], edges[index])
                path[rows, column] = within_dials(path[rows, column], limit)
        return path

    def _facts_of(self, name: str) -> str:
        media, (across, down) = self._footage[name], EYES[self.shown[name].projection]
        picture = media.picture
        # Stretched to the project's shape: black bars would become part of the sphere.
        stretch = Fraction(*self._plan.size) * picture.height * across / (picture.width * down)
        facts = {
            "length": self.lengths[name],
            "resource": self._places[media.path].as_posix(),
            "mlt_service": "avformat",
            "force_aspect_ratio": f"{float(stretch):.8f}",
        }
        return properties(facts)

    def _left_eye(self, name: str, editor: str) -> list[str]:
        picture, (across, down) = self._footage[name].picture, EYES[self.shown[name].projection]
        crop = {
            "mlt_service": "crop",
            editor: "crop",
            "right": picture.width - picture.width // across,
            "bottom": picture.height - picture.height // down,
        }
        return [] if across == down else [properties(crop)]


def black(identity: str, last: int) -> str:
    facts = {"length": last + 1, "resource": "black", "mlt_service": "color", "set.test_audio": 0}
    return element("producer", properties(facts), id=identity, out=last)


def properties(values: Mapping[str, object]) -> str:
    return "\n".join([f'<property name="{k}">{escaped(v)}</property>' for k, v in values.items()])
