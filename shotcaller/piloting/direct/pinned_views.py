"""Bending finished takes through the views that a person has pinned.

Pins close together are keyframes, and the view goes straight from one to the next. Around them it
eases out of the director's path and back, or cuts if that path is too far away.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere
from shotcaller.piloting.direct.framing import Framing
from shotcaller.piloting.direct.stage import PINNED_DIRECTION_SECONDS, Stage, Take
from shotcaller.timeline.fields import NARROWEST_FOV, WIDEST_FOV
from shotcaller.timeline.pins import View

PINNED_VIEW = "Shows the pinned view"
LINKED_SECONDS = 8.0
# Under half of the above, so that separate runs of pins never meet.
SHORTEST_EASE_SECONDS, LONGEST_EASE_SECONDS = 1.5, 3.5
EASE_DEGREES_PER_SECOND = 12


def through_pinned_views(stage: Stage, takes: Iterable[Take], framing: Framing) -> Iterator[Take]:
    by_frame = {pin.frame: pin for pin in stage.pins if isinstance(pin, View)}
    frames = np.array(sorted(by_frame), int)
    for take in takes:
        inside = frames[(frames >= take.frames.start) & (frames < take.frames.stop)]
        if not len(inside):
            yield take
            continue
        path, start, done = take.path.copy(), take.frames.start, 0
        for run in np.split(
            inside, np.flatnonzero(np.diff(inside) > LINKED_SECONDS * stage.rate) + 1
        ):
            views = [_wanted(stage, by_frame[frame], path[frame - start]) for frame in run]
            if apart := _bend(path, run - start, np.array(views), stage.rate, framing):
                if apart.start > done:
                    yield _part(take, path, done, apart.start)
                yield replace(
                    _part(take, path, apart.start, apart.stop), reason=PINNED_VIEW, confidence=1
                )
                done = apart.stop
        if done < len(path):
            yield _part(take, path, done, len(path))


def _wanted(stage: Stage, pin: View, own: Floats) -> Floats:
    return np.array([*sphere.angles(stage.pin_direction(pin)), pin.fov or own[2]])


def _bend(path: Floats, at: Ints, views: Floats, rate: float, framing: Framing) -> range | None:
    """Change `path` in place. Where the pins need a shot of their own, return its frames."""
    views[:, 0] = np.unwrap(views[:, 0], period=360)
    first, last, own = int(at[0]), int(at[-1]), path.copy()
    ends = sphere.direction(*views[[0, -1], :2].T), sphere.direction(*own[[first, last], :2].T)
    far_before, far_after = sphere.separation(*ends) > framing.longest_pan
    path[first : last + 1] = _keyed(at, views)
    for end, step, far in ((first, -1, far_before), (last, 1, far_after)):
        if far or not 0 <= end + step < len(path):
            continue
        offset = path[end] - own[end]
        offset[0] = sphere.wrap(offset[0])
        seconds = np.abs(offset).max() / EASE_DEGREES_PER_SECOND
        length = round(rate * np.clip(seconds, SHORTEST_EASE_SECONDS, LONGEST_EASE_SECONDS))
        # A run of pins starts and ends at rest; a lone pin keeps the director's speed.
        slope = (own[end] - own[end + step]) * (len(at) > 1)
        fading = CubicHermiteSpline([0, length], [offset, 0 * offset], [slope, 0 * slope])
        frames = end + step * np.arange(1, length)
        frames = frames[(frames >= 0) & (frames < len(path))]
        path[frames] += fading(np.abs(frames - end))
    held = min(last + round(PINNED_DIRECTION_SECONDS * rate), len(path)) if far_after else last + 1
    path[last:held] = path[last]
    path[:, 1:] = path[:, 1:].clip([-90, NARROWEST_FOV], [90, WIDEST_FOV])
    return range(first, held) if far_before or far_after else None


def _keyed(at: Ints, views: Floats) -> Floats:
    """A curve through every view that never overshoots one, and is at rest at both ends."""
    frames = np.r_[at[0] - 1, at, at[-1] + 1]
    curve = PchipInterpolator(frames, np.vstack([views[:1], views, views[-1:]]))
    return np.asarray(curve(np.arange(at[0], at[-1] + 1)))


def _part(take: Take, path: Floats, start: int, end: int) -> Take:
    return replace(take, frames=take.frames[start:end], path=path[start:end])
