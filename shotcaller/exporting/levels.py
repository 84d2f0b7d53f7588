"""A sound track's volume through the recording, as keyframes that an editor can move."""

from bisect import bisect_left, bisect_right
from fractions import Fraction

from shotcaller.rendering.mix import DUCK_FADE_SECONDS
from shotcaller.timeline.plan import Track
from shotcaller.timeline.rates import frame_at

LOUDEST_DB = 12.0
"""The highest gain that the XML formats can hold."""
Keyframe = tuple[int, float]
"""A frame and the gain there, in decibels."""


class Levels:
    def __init__(self, track: Track, mix_gain_db: float, rate: Fraction) -> None:
        full = track.gain_db + mix_gain_db
        idle = full if track.active is None else full + track.idle_db
        fade = max(frame_at(DUCK_FADE_SECONDS, rate), 1)
        keys: list[Keyframe] = []
        for start, end in sorted(span for span in track.active or [] if span[0] < span[1]):
            if keys and start - fade <= keys[-1][0]:
                end = max(end, keys[-2][0])
                del keys[-2:]
            else:
                keys += [(start - fade, idle), (start, full)]
            keys += [(end, full), (end + fade, idle)]
        self._keys = keys or [(0, idle)]
        self._frames = [frame for frame, _ in self._keys]

    def between(self, start: int, end: int) -> list[Keyframe]:
        """Keyframes counted from `start`. There is only one if the level holds."""
        inside = self._keys[bisect_right(self._frames, start) : bisect_left(self._frames, end)]
        keys = [(start, self._at(start)), *inside, (end, self._at(end))]
        steady = len({gain for _, gain in keys}) == 1
        return [(frame - start, gain) for frame, gain in (keys[:1] if steady else keys)]

    def _at(self, frame: int) -> float:
        index = bisect_right(self._frames, frame)
        if index in (0, len(self._keys)):
            return self._keys[0][1]
        (before, first), (after, second) = self._keys[index - 1 : index + 1]
        return first + (second - first) * (frame - before) / (after - before)
