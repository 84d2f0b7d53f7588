"""What the cameras see of each person, on the recording's clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.media.probe import Media
from shotcaller.multicam.heads.observe import observe_heads
from shotcaller.multicam.heads.tracks import RATE_HZ, HeadTracks
from shotcaller.multicam.packets import MOVEMENT_RATE, scan_packets
from shotcaller.multicam.steps import on_clock
from shotcaller.progress import Progress
from shotcaller.timeline.cast import MOST_PEOPLE, Camera, Cast
from shotcaller.timeline.plan import Source
from shotcaller_inference.backend import Backend

LEAST_FACE_SHARE = 0.5
"""Of the largest face's height. A smaller one is in the background."""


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
    progress: Progress

    def faces(self, pieces: Sequence[Source], most_people: int = MOST_PEOPLE) -> Faces:
        """Those of one camera. A piece with another number of faces than the longest has none."""
        seen = []
        for piece in sorted(pieces, key=lambda piece: -(piece.duration or 0)):
            tracks = observe_heads(self.footage[piece.id], self.backend, self.progress, most_people)
            seen.append((piece, tracks, _foreground(tracks)))
        faces = no_faces(self.steps, len(seen[0][2]))
        for piece, tracks, chosen in seen:
            if len(chosen) == faces.count:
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
        for camera in (
            dict.fromkeys(c.name for c in head_cameras(cast).values()) if cast.heads else ()
        ):
            shown = next(c for c in cast.cameras if c.name == camera)
            pieces = [source for source in sources if source.camera == camera]
            # A guessed camera was searched for everyone already, and that result is in the cache.
            faces = self.faces(
                pieces, len(shown.people) if shown.evidence == "given" else MOST_PEOPLE
            )
            for face, name in enumerate(shown.people if faces.count == len(shown.people) else []):
                if head_cameras(cast)[name] is shown:
                    person = cast.names.index(name)
                    found.angles_degrees[:, person] = faces.angles_degrees[:, face]
                    found.mouth[:, person] = faces.mouth[:, face]
        return found


def head_cameras(cast: Cast) -> dict[str, Camera]:
    """By person, the closest camera in which their place is known."""
    ordered = sorted((c for c in cast.cameras if not c.wide), key=lambda c: len(c.people))
    return {name: camera for camera in reversed(ordered) for name in camera.people}


def _foreground(tracks: HeadTracks) -> list[int]:
    heights = [np.nanmedian(box[:, 3] - box[:, 1]) for box in tracks.box.swapaxes(0, 1)]
    return [
        face for face, height in enumerate(heights) if height >= LEAST_FACE_SHARE * max(heights)
    ]
