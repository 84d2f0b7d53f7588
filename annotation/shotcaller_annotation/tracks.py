"""The objects that the pilot tracked in a piece, which an annotator can follow with one click.

Each is stored as `{"person": bool, "points": [[frame, yaw, pitch, width, height], ...]}`, with
frames counted from the piece's first. A mark names one by its place in the list.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.geometry import sphere
from shotcaller_annotation.marks import Mark, as_marks

SLACK_DEGREES = 2
"""A pointer this far outside a box is still on its object."""


class Tracks:
    def __init__(self, boxes: Sequence[dict[str, Any]], frame_count: int) -> None:
        frames = np.arange(frame_count)
        self.directions = np.zeros((len(boxes), frame_count, 3))
        self.sizes = np.zeros((len(boxes), frame_count, 2))
        self.alive = np.zeros((len(boxes), frame_count), bool)
        self.people = np.array([box["person"] for box in boxes], bool)
        for index, box in enumerate(boxes):
            at, yaw, pitch, width, height = np.array(box["points"]).T
            known = [*sphere.direction(yaw, pitch).T, width, height]
            between = np.stack([np.interp(frames, at, column) for column in known], -1)
            self.directions[index], self.sizes[index] = sphere.unit(between[:, :3]), between[:, 3:]
            self.alive[index] = (frames >= at[0]) & (frames <= at[-1])

    def resolved(self, marks: Sequence[Mark]) -> list[Mark]:
        """With each followed object replaced by its direction. In a meeting, nothing changes."""
        if not len(self.directions):
            return list(marks)
        followed = {mark for mark in marks if isinstance(mark, int)}
        paths = {track: as_marks(self.directions[track]) for track in followed}
        return [
            paths[mark][frame] if isinstance(mark, int) else mark
            for frame, mark in enumerate(marks)
        ]

    def people_under(self, directions: Floats) -> Bools:
        """Frames by people: whether the frame's direction is within that person's box."""
        offsets = sphere.offsets(sphere.facing(self.directions[self.people]), directions)
        inside = (np.abs(offsets) <= self.sizes[self.people] / 2 + SLACK_DEGREES).all(-1)
        return np.asarray(inside & self.alive[self.people]).T

    def degrees_to_nearest(self, directions: Floats) -> Floats:
        apart = np.where(self.alive, sphere.separation(self.directions, directions), 180)
        return np.asarray(apart.min(0, initial=180))
