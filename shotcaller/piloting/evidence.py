"""What the pilot saw, for a person to look at. One piece of the observations is held at a time."""

import numpy as np

from shotcaller.geometry import sphere
from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.observe.objects import Kind
from shotcaller.piloting.observe.observations import Objects

BOX = np.dtype(
    [
        ("frame", "<i4"),
        ("track", "<i4"),  # Unique in the recording, though an object gets a new one each minute.
        ("kind", "u1"),
        *((name, "<f4") for name in ("yaw", "pitch", "width", "height")),
    ]
)
TRACKS_IN_A_PIECE = 100_000
STALE_SECONDS = 1.1
MOST_TRACE_TICKS = 2400
MOST_TRACED = 8


def boxes_in(job: PilotJob, piece: int) -> Objects:
    """Rows of `BOX` in order of frame, on the sphere as a player shows it."""
    observations = job.observe_piece(piece, lambda _: None)
    objects = observations.objects[observations.objects["unseen"] < STALE_SECONDS]
    boxes = np.zeros(len(objects), BOX)
    boxes["frame"], boxes["kind"] = observations.tick_frames[objects["tick"]], objects["kind"]
    boxes["track"] = objects["track"] + piece * TRACKS_IN_A_PIECE
    level = job.recording.levelling(boxes["frame"].astype(int))
    directions = sphere.turned_back(level, objects["direction"].astype(float))
    boxes["yaw"], boxes["pitch"] = sphere.angles(directions)
    boxes["width"], boxes["height"] = objects["size"].T
    return boxes[boxes["frame"] >= (job.pieces[piece - 1].stop if piece else 0)]


def traces_of(job: PilotJob) -> Objects:
    """The largest subjects throughout the recording, thinned so that its length hardly matters."""
    stride = max(job.recording.frame_count // MOST_TRACE_TICKS, 1)
    parts = []
    for piece in range(len(job.pieces)):
        boxes = boxes_in(job, piece)
        frames = np.unique(boxes["frame"])
        boxes = boxes[np.isin(boxes["frame"], frames[np.unique(frames // stride, True)[1]])]
        prominence = boxes["height"] * np.where(boxes["kind"] == Kind.MOVER, 0.3, 1)
        boxes = boxes[np.lexsort((-prominence, boxes["frame"]))]
        ranks = np.arange(len(boxes)) - boxes["frame"].searchsorted(boxes["frame"])
        parts.append(boxes[ranks < MOST_TRACED])
    return np.concatenate(parts)
