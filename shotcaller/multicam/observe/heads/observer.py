"""Observing the heads in a camera's file."""

import math
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from shotcaller.cache import cached, fingerprint
from shotcaller.media.frames import FrameReader
from shotcaller.media.probe import Media
from shotcaller.multicam.observe.heads import detector as faces
from shotcaller.multicam.observe.heads import landmarks
from shotcaller.multicam.observe.heads.crops import Canvas
from shotcaller.multicam.observe.heads.follow import HeadFollower
from shotcaller.multicam.observe.heads.head import Head
from shotcaller.multicam.observe.heads.orientation import point_visibility
from shotcaller.multicam.observe.heads.tracks import RATE_HZ, HeadTracks
from shotcaller.progress import Progress, silent
from shotcaller_inference.backend import Backend

__all__ = ["MODELS", "RATE_HZ", "HeadTracks", "observe_heads"]

MODELS = (faces.MODEL, landmarks.FACE_MODEL, landmarks.BODY_MODEL)
REVISION = 2
"""Raise this when a change to the code changes the tracks."""
IDLE_STEP_MOMENTS = 2 * RATE_HZ
LEAST_PRESENCE = 0.1
"""Against the person who is seen most. Below it, a face is a passer-by or a mistake."""
ROW_LENGTH = 18


def observe_heads(media: Media, backend: Backend, progress: Progress = silent) -> HeadTracks:
    """The heads in a camera's file, at `RATE_HZ` on its own clock; no people if it has no face."""
    versions = [backend.describe(model).version for model in MODELS]
    sightings = partial(_sightings, media, backend)
    tracks = cached(
        HeadTracks,
        (fingerprint(media.path), versions, REVISION),
        lambda: tracks_of(media, sightings, media.picture.aspect, progress),
    )
    progress(f"Watching {media.path.name}", 1)
    return tracks


def tracks_of(
    media: Media,
    sightings: Callable[[int], Iterator[tuple[int, list[Head | None]]]],
    aspect: float,
    progress: Progress,
    least_presence: float = LEAST_PRESENCE,
) -> HeadTracks:
    """`sightings` is given the number of moments, and yields each that it looks at."""
    count = math.ceil(media.duration * RATE_HZ)
    logs: list[_Log] = []
    for moment, heads in sightings(count):
        progress(f"Watching {media.path.name}", moment / count)
        logs += [_Log() for _ in heads[len(logs) :]]
        for log, head in zip(logs, heads, strict=True):
            if head:
                log.add(moment, head)
    return _tracks(logs, count, aspect, least_presence)


def _sightings(
    media: Media, backend: Backend, count: int
) -> Iterator[tuple[int, list[Head | None]]]:
    follower = HeadFollower(media.picture.aspect, backend)
    with FrameReader(media, rough=True) as reader:
        moment = 0
        while moment < count:
            seconds = moment / RATE_HZ
            frame = reader.near(seconds) if follower.is_idle(seconds) else reader.at(seconds)
            yield moment, follower.step(Canvas(frame, media.picture), seconds)
            moment += IDLE_STEP_MOMENTS if follower.is_idle(seconds) else 1


@dataclass
class _Log:
    """One person's sightings, packed, since hours of them are held at once."""

    moments: list[int] = field(default_factory=list)
    rows: "array[float]" = field(default_factory=lambda: array("f"))
    last: Head | None = None

    def add(self, moment: int, head: Head) -> None:
        mouth = math.nan
        before = self.last.lips if self.last and self.moments[-1] == moment - 1 else None
        if head.lips is not None and before is not None:
            mouth = 100 * float(np.abs(head.lips - before).mean())
        scalars = head.confidence, head.yaw_degrees, head.pitch_degrees, mouth
        self.rows.extend([*head.box, *head.points.ravel(), *scalars])
        self.moments.append(moment)
        self.last = head


def _tracks(logs: list[_Log], count: int, aspect: float, least_presence: float) -> HeadTracks:
    most = max((len(log.moments) for log in logs), default=0)
    kept = [log for log in logs if len(log.moments) >= max(least_presence * most, min(3, count))]
    kept.sort(key=lambda log: np.median(log.rows[::ROW_LENGTH]))
    rows = np.full((count, len(kept), ROW_LENGTH), np.nan, np.float32)
    for person, log in enumerate(kept):
        rows[log.moments, person] = np.reshape(log.rows, (-1, ROW_LENGTH))
    rows[..., :14:2] /= aspect
    confidence, yaw, pitch, mouth = np.moveaxis(rows[..., 14:], -1, 0)
    places = rows[..., 4:14].reshape(count, len(kept), 5, 2)
    in_picture = ((places >= 0) & (places <= 1)).all(-1)
    in_view = confidence[..., None] * point_visibility(yaw) * in_picture
    points = np.concatenate([places, in_view[..., None]], axis=-1)
    return HeadTracks(rows[..., :4], points, yaw, pitch, mouth)
