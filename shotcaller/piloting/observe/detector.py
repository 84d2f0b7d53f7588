"""Asking the detector about the whole sphere, or about one undistorted view of it."""

from collections.abc import Iterator

import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry import lens, sphere
from shotcaller.piloting.observe.objects import Kind, Sighting, shared_area
from shotcaller.piloting.observe.snapshot import Snapshot
from shotcaller_inference.backend import Backend

PANORAMA_WIDTH = 1024
VIEW_SIDE = 224
# From pitch 56 down to -79. Leaving out the sky saves a quarter of the detector's time.
USUAL_ROWS = slice(96, 480)
LEAST_SCORE = 0.65
SMALLEST_DEGREES, WIDEST_DEGREES = 4, 130
NAMES = {
    Kind.PERSON: "person",
    Kind.GEAR: "skateboard,surfboard,snowboard,skis,sports ball,frisbee,kite,"
    "bicycle,motorcycle,motorbike",
    Kind.ANIMAL: "bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe",
    Kind.VEHICLE: "car,bus,truck,boat,train,airplane,aeroplane",
}
KINDS = {name: kind for kind, names in NAMES.items() for name in names.split(",")}


class Detector:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        labels = backend.describe("detector").labels
        self._kinds = np.array([KINDS.get(label.lower(), Kind.MOVER) for label in labels])

    def whole(self, snapshot: Snapshot, known: list[Sighting], *, sky: bool) -> list[Sighting]:
        """Everything in the panorama, with its edge put clear of what is `known` to be there."""
        rows = slice(0, PANORAMA_WIDTH // 2) if sky else USUAL_ROWS
        image = snapshot.panorama_rgb(PANORAMA_WIDTH)[rows]
        edge = _emptiest_yaw(known)
        found = self._in_panorama(snapshot, image, rows.start, edge)
        if any(s.size[1] > 15 and _clearance(np.array([edge]), [s])[0] < 2 for s in found):
            found = self._in_panorama(snapshot, image, rows.start, _emptiest_yaw(known + found))
        return found

    def close(self, snapshot: Snapshot, direction: Floats, fov: float) -> list[Sighting]:
        """What lies wholly inside one view."""
        yaw, pitch = map(float, sphere.angles(direction))
        view, found = sphere.orientation(yaw, pitch), []
        for box, kind, score, pooled in self._boxes(snapshot.view_rgb(yaw, pitch, fov, VIEW_SIDE)):
            centre, half = (2 * box[:2] - 1) * [1, -1], box[2:]
            # Shown an enlarged blur, the detector sees boards and birds in it.
            sure = score > (0.8 if kind == Kind.PERSON else 0.93) and half.max() > 0.12
            if sure and (np.abs(centre) + half).max() < 0.97:
                sides = centre + np.array([[-1, 0], [0, -1], [1, 0], [0, 1]]) * half
                edges = lens.rays(view, fov, 1, sides)
                size = sphere.separation(edges[:2], edges[2:])
                found.append(
                    _sighting(snapshot, sphere.unit(edges.sum(axis=0)), size, kind, score, pooled)
                )
        return _distinct(found)

    def _in_panorama(
        self, snapshot: Snapshot, image: Pixels, top_row: int, edge_yaw: float
    ) -> list[Sighting]:
        shift, step, found = (
            round((edge_yaw / 360 + 0.5) * PANORAMA_WIDTH),
            360 / PANORAMA_WIDTH,
            [],
        )
        for box, kind, score, pooled in self._boxes(np.roll(image, -shift, axis=1)):
            x, y, width, height = box * np.tile(image.shape[1::-1], 2) * step
            yaw, pitch = x + shift * step - 180, 90 - top_row * step - y
            size = np.array([width * np.cos(np.radians(pitch)), height])
            # Wide and low is the stretched hand or mount under the camera, unless a body is on it.
            fits = max(width, height) < (300 if kind == Kind.PERSON and pitch > -40 else 200)
            if (
                fits
                and max(width, height) > SMALLEST_DEGREES
                and (width < 3 * height or abs(pitch) < 50)
            ):
                size[0] = min(size[0], WIDEST_DEGREES)
                found.append(
                    _sighting(snapshot, sphere.direction(yaw, pitch), size, kind, score, pooled)
                )
        return _distinct(found)

    def _boxes(self, image: Pixels) -> Iterator[tuple[Floats, Kind, float, Floats]]:
        result = self._backend.run("detector", {"images": np.ascontiguousarray(image)[None]})
        scores, best = result["scores"][0].max(axis=-1), result["scores"][0].argmax(axis=-1)
        for query in np.argsort(-scores):
            if scores[query] >= LEAST_SCORE and (kind := Kind(self._kinds[best[query]])):
                box, pooled = result["boxes"][0, query], result["appearance"][0, query]
                yield box.astype(float), kind, float(scores[query]), pooled


def _sighting(
    snapshot: Snapshot, direction: Floats, size: Floats, kind: Kind, score: float, pooled: Floats
) -> Sighting:
    colours = snapshot.colours(sphere.facing(direction), size)
    return Sighting(
        direction, np.maximum(size, 0.5), kind, score, np.concatenate([pooled, colours])
    )


def _distinct(found: list[Sighting]) -> list[Sighting]:
    """Drop a box that repeats a surer one of its kind, or is a part of it."""
    if len(found) < 2:
        return found
    directions, sizes = np.array([s.direction for s in found]), np.array([s.size for s in found])
    common, areas = shared_area(directions, sizes, directions, sizes), sizes.prod(axis=1)
    smaller, larger = np.minimum.outer(areas, areas), np.maximum.outer(areas, areas)
    repeats = (common > 0.6 * larger) | ((common > 0.9 * smaller) & (smaller > 0.35 * larger))
    kept: list[int] = []
    for index, sighting in enumerate(found):
        if not any(repeats[other, index] and found[other].kind == sighting.kind for other in kept):
            kept.append(index)
    return [found[index] for index in kept]


def _emptiest_yaw(sightings: list[Sighting]) -> float:
    yaws = np.arange(-180.0, 180, 5)
    return (
        float(yaws[np.minimum(_clearance(yaws, sightings), 45).argmax()]) if sightings else -180.0
    )


def _clearance(yaws: Floats, sightings: list[Sighting]) -> Floats:
    """Degrees of yaw to the nearest box, negative inside one."""
    centres, pitches = sphere.angles(np.array([s.direction for s in sightings]))
    half = np.array([s.size[0] for s in sightings]) / 2 / np.cos(np.radians(pitches)).clip(0.3)
    return np.asarray((np.abs(sphere.wrap(yaws[:, None] - centres)) - half).min(axis=1))
