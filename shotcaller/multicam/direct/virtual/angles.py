"""What each virtual camera shows throughout, and real ones when they are cropped to be upright."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.errors import InputError
from shotcaller.exporting.sparse_keys import sparse_rows
from shotcaller.media.spheres import layout_of
from shotcaller.multicam.attend.people import FLAT_FOV, Presence, nearest, people_in
from shotcaller.multicam.direct.virtual.following import aim
from shotcaller.multicam.direct.virtual.framing import Optics, Subject, as_crop, as_view, framed
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.setup.spheres import is_sphere
from shotcaller.timeline.cast import SCREENS, Camera, Spot
from shotcaller.timeline.plan import Area, CropKey, Pane, Source, ViewKey
from shotcaller_inference.backend import Backend

LEAST_SOURCE_ROWS = 200
UPRIGHT_SHARE = 0.7
"""An output this much narrower than a camera, and no wider than square, gets a crop of it."""
KEY_TOLERANCE_DEGREES = 0.04


def angles_for(
    recording: Recording, size: tuple[int, int], backend: Backend, *, online: bool
) -> dict[str, list[Pane]]:
    """By camera. One that is shown as it was filmed is left out."""
    crew = _Crew(recording, size[0] / size[1], backend, online)
    angles = {camera.name: crew.panes(camera) for camera in recording.cast.cameras}
    return {name: panes for name, panes in angles.items() if panes}


@dataclass(eq=False)
class _Crew:
    recording: Recording
    aspect: float
    backend: Backend
    online: bool

    def __post_init__(self) -> None:
        self.people, self.at = cache(self._people), cache(self._at)

    def panes(self, camera: Camera) -> list[Pane]:
        if not (pieces := self.recording.pieces(camera.name)):
            return []
        subjects = self._virtual(camera) if camera.within else self._upright(camera, pieces)
        return [pane for piece in pieces if subjects for pane in self._on(piece, camera, subjects)]

    def _virtual(self, camera: Camera) -> list[Subject]:
        if camera.spot and len(camera.shows) < 2:
            return [self.at(camera.filmed_by, camera.spot, bool(camera.people))]
        spots = self.recording.cast.spots
        if not (names := [name for name in camera.shows if name in spots]):
            raise InputError(f"the camera {camera.name!r} shows nobody whose place is known")
        names = _after_widest_gap({name: spots[name].yaw for name in names})
        return [self.at(camera.filmed_by, spots[name], name not in SCREENS) for name in names]

    def _upright(self, camera: Camera, pieces: Sequence[Source]) -> list[Subject]:
        """Nobody, unless the camera is on known people, and all of them are found."""
        narrowest = min(self.recording.footage[piece.id].picture.aspect for piece in pieces)
        on_people = self.recording.cast.heads and not camera.wide and camera.people == camera.shows
        if not on_people or self.aspect > min(UPRIGHT_SHARE * narrowest, 1):
            return []
        found = sorted(self.people(camera.name), key=_prominence)[-len(camera.shows) :]
        found.sort(key=lambda person: person.spot.yaw)
        return [*map(self._following, found)] if len(found) == len(camera.shows) else []

    def _people(self, camera: str) -> list[Presence]:
        recording = self.recording
        pieces = [source for source in recording.sources if source.camera == camera]
        screens = recording.cast.screens_within(camera)
        return people_in(pieces, recording.footage, recording.step_count, self.backend, screens)

    def _at(self, camera: str, spot: Spot, is_face: bool) -> Subject:
        if is_face and (person := nearest(self.people(camera), spot)):
            return self._following(Presence(person.rows, spot))
        return _still(spot, self.recording.step_count, is_face=is_face)

    def _following(self, person: Presence) -> Subject:
        @cache
        def path(tight: bool) -> Floats:
            return aim(person, tight=tight, online=self.online)[:, [0, 1, 2, 2]]

        return Subject(path)

    def _on(self, piece: Source, camera: Camera, subjects: list[Subject]) -> Iterator[Pane]:
        media = self.recording.footage[piece.id]
        if is_sphere(piece):
            layout = layout_of(media, piece.projection or "flat", piece.lenses)
            optics = Optics(None, LEAST_SOURCE_ROWS / layout.pixels_per_degree)
        else:
            share = min(LEAST_SOURCE_ROWS / media.picture.height, 1)
            share = share if camera.within and not camera.wide else 1
            optics = Optics(media.picture.aspect, share * FLAT_FOV / media.picture.aspect)
        for area, path in framed(subjects, self.aspect, optics):
            yield self._pane(piece, area, path, optics.flat_aspect)

    def _pane(self, piece: Source, area: Area | None, path: Floats, flat: float | None) -> Pane:
        rows = sparse_rows(path, KEY_TOLERANCE_DEGREES)
        keys = dict(zip(self.recording.frames_at(np.array(rows)).tolist(), path[rows], strict=True))
        if flat:
            crop = [CropKey(frame=frame, **as_crop(row, flat)) for frame, row in keys.items()]
            return Pane(source=piece.id, crop=crop, area=area)
        view = [ViewKey(frame=frame, **as_view(row)) for frame, row in keys.items()]
        return Pane(source=piece.id, view=view, area=area)


def _still(spot: Spot, steps: int, *, is_face: bool) -> Subject:
    path = np.broadcast_to([spot.yaw, spot.pitch, spot.width, spot.height], (steps, 4))
    return Subject(lambda _: path, is_face)


def _prominence(person: Presence) -> float:
    return float(person.spot.height * person.seen.mean() ** 0.5)


def _after_widest_gap(yaws: dict[str, float]) -> list[str]:
    """From left to right, as they are seen from the emptiest side of the table."""
    names = sorted(yaws, key=yaws.__getitem__)
    ordered = [yaws[name] for name in names]
    first = int(np.diff(ordered, prepend=ordered[-1] - 360).argmax())
    return names[first:] + names[:first]
