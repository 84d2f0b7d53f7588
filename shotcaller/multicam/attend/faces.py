"""What the cameras see of each person, on the recording's clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.media.probe import Media
from shotcaller.multicam.attend.people import nearest, people_in
from shotcaller.multicam.observe.heads.observer import observe_heads
from shotcaller.multicam.observe.heads.tracks import RATE_HZ, HeadTracks
from shotcaller.multicam.observe.packets import MOVEMENT_RATE, scan_packets
from shotcaller.multicam.steps import on_clock
from shotcaller.timeline.cast import Camera, Cast
from shotcaller.timeline.plan import Source
from shotcaller_inference.backend import Backend

LEAST_FACE_SHARE = 0.5
"""Of the most prominent face. A lesser one is in the background, or passing by."""


@dataclass(frozen=True)
class Faces:
    """Steps by faces from left to right, and NaN where a face is not seen."""

    angles_degrees: Floats
    """By 2: yaw and pitch."""
    mouth: Floats

    @property
    def count(self) -> int:
        return int(self.mouth.shape[1])


def no_faces(steps: int, count: int) -> Faces:
    angles, mouth = (np.full((steps, count, *more), np.nan, np.float32) for more in ((2,), ()))
    return Faces(angles, mouth)


@dataclass(frozen=True)
class Watcher:
    footage: Mapping[str, Media]
    steps: int
    backend: Backend

    def faces(self, pieces: Sequence[Source], count: int | None = None) -> Faces:
        """Those of one camera: the `count` most prominent, or else as many as its longest file has
        in the foreground. A file with fewer gives none, since their places would be a guess."""
        # Every file is searched for everyone, so that one cached result serves whatever its part.
        seen = {
            piece.id: observe_heads(self.footage[piece.id], self.backend)
            for piece in sorted(pieces, key=lambda piece: -(piece.duration or 0))
        }
        if count is None:
            sizes = _prominence(next(iter(seen.values())))
            count = int((sizes >= LEAST_FACE_SHARE * sizes.max(initial=0)).sum())
        faces = no_faces(self.steps, count)
        for piece in pieces:
            if (tracks := seen[piece.id]).people_count >= count:
                chosen = np.sort(np.argsort(-_prominence(tracks))[:count])
                on_clock(tracks.angles_degrees[:, chosen], RATE_HZ, piece, faces.angles_degrees)
                on_clock(tracks.mouth[:, chosen], RATE_HZ, piece, faces.mouth)
        return faces

    def movement(self, pieces: Sequence[Source]) -> Floats:
        """How much one camera's picture changes at each step, on a logarithmic scale."""
        movement = np.full(self.steps, np.nan)
        for piece in pieces:
            on_clock(scan_packets(self.footage[piece.id]).movement, MOVEMENT_RATE, piece, movement)
        return movement

    def people(self, cast: Cast, sources: Sequence[Source]) -> Faces:
        """A face for each person of the cast, from the closest camera that has one."""
        found = no_faces(self.steps, len(cast.people))
        closest = head_cameras(cast) if cast.heads else {}
        virtual = {name: camera for name, camera in closest.items() if camera.within}
        for table in {camera.filmed_by for camera in virtual.values()}:
            pieces, screens = [s for s in sources if s.camera == table], cast.screens_within(table)
            seen = people_in(pieces, self.footage, self.steps, self.backend, screens)
            for name in (n for n, c in virtual.items() if c.within == table and n in cast.spots):
                if one := nearest(seen, cast.spots[name]):
                    found.angles_degrees[:, cast.names.index(name)] = one.angles_degrees
                    found.mouth[:, cast.names.index(name)] = one.mouth
        for camera in (c for c in cast.cameras if c in closest.values() and not c.within):
            pieces = [source for source in sources if source.camera == camera.name]
            faces = self.faces(pieces, len(camera.people))
            for face, name in enumerate(camera.people):
                if closest[name] is camera:
                    person = cast.names.index(name)
                    found.angles_degrees[:, person] = faces.angles_degrees[:, face]
                    found.mouth[:, person] = faces.mouth[:, face]
        return found


def head_cameras(cast: Cast) -> dict[str, Camera]:
    """By person, the closest camera in which their place is known."""
    ordered = sorted((c for c in cast.cameras if not c.wide), key=lambda c: len(c.people))
    return {name: camera for camera in reversed(ordered) for name in camera.people}


def _prominence(tracks: HeadTracks) -> Floats:
    """Each face's height, less for one that is seldom there."""
    heights = [np.nanmedian(box[:, 3] - box[:, 1]) for box in tracks.box.swapaxes(0, 1)]
    return np.asarray(heights * tracks.present.mean(axis=0) ** 0.5)
