"""The frames at which a cut may fall, and which cameras may be shown between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Ints
from shotcaller.errors import InputError
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.setup.names import folded
from shotcaller.timeline.pins import Moment, Pin, Remove, Span, Take, check_within


@dataclass(frozen=True)
class Slots:
    edges: Ints
    """Frames. Slot `i` runs from edge `i` to the next."""
    allowed: Bools
    """Slots by cameras. A slot that allows none is not in the programme."""
    pinned: Bools


def slots_of(recording: Recording, cut_frames: Ints, pins: Sequence[Pin]) -> Slots:
    """Besides at `cut_frames`, a cut can fall exactly where a picture or a pin starts or ends."""
    for pin in pins:
        if isinstance(pin, Moment):
            raise InputError(f"a {pin.kind} pin is for a 360° edit; here, use camera or remove")
    count, cameras = recording.frame_count, recording.cast.cameras
    check_within(pins, count, recording.rate)
    covered = [[recording.frames_of(p) for p in recording.pieces(c.name)] for c in cameras]
    exact = [
        edge for ranges in covered for frames in ranges for edge in (frames.start, frames.stop)
    ]
    exact += [edge for pin in pins if isinstance(pin, Span) for edge in (pin.start, pin.end)]
    edges = np.unique(np.clip([0, count, *exact, *cut_frames.tolist()], 0, count))

    def between(start: int, end: int) -> slice:
        return slice(*np.searchsorted(edges[:-1], [start, end]))

    allowed = np.zeros((len(edges) - 1, len(cameras)), bool)
    for camera, ranges in enumerate(covered):
        for frames in ranges:
            allowed[between(frames.start, frames.stop), camera] = True
    taken = np.full(len(allowed), -1)
    for pin in pins:
        if isinstance(pin, Take):
            taken[between(pin.start, pin.end)] = camera_index(recording, pin.camera)
        elif isinstance(pin, Remove):
            allowed[between(pin.start, pin.end)] = False
    if not allowed.any():
        raise InputError("the pins remove the whole recording")
    pinned = (taken >= 0) & allowed.any(axis=1)
    allowed[pinned] &= np.arange(len(cameras)) == taken[pinned, None]
    for slot in np.flatnonzero(pinned & ~allowed.any(axis=1))[:1]:
        name, second = cameras[taken[slot]].name, float(int(edges[slot]) / recording.rate)
        raise InputError(
            f"the camera {name!r} is pinned at {second:.2f} s, where it has no picture"
        )
    return Slots(edges, allowed, pinned)


def camera_index(recording: Recording, name: str) -> int:
    """A camera goes by its own name, or by the id of one of its sources."""
    names = [camera.name for camera in recording.cast.cameras]
    aliases = {folded(s.id): s.camera for s in recording.sources if s.camera in names}
    aliases |= {folded(known): known for known in names}
    if (found := name if name in names else aliases.get(folded(name))) is None:
        raise InputError(f"there is no camera {name!r}; use one of {', '.join(names)}")
    return names.index(found)
