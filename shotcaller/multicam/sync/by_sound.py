"""Placing files one after another against all the sound that is placed already."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from shotcaller.arrays import Bytes, Floats
from shotcaller.multicam.observe.listening import RATE
from shotcaller.multicam.sync.matching import Match, match
from shotcaller.multicam.sync.onsets import Line, along, onsets
from shotcaller.progress import Progress

LOST_TIME_SECONDS = 0.05


class _Room:
    """The sum of the placed files' onsets. It joins files that do not overlap each other."""

    def __init__(self) -> None:
        self.start = 0
        self.sound: Floats | None = None

    def add(self, own: Floats, matches: list[Match]) -> None:
        for piece in matches:
            first, last = round(piece.line.at(piece.start)), round(piece.line.at(piece.stop))
            if self.sound is None:
                self.start, self.sound = first, own[:0]
            before = max(self.start - first, 0)
            after = max(last - self.start - len(self.sound), 0)
            if before or after:
                self.sound = np.pad(self.sound, ((before, after), (0, 0)))
                self.start -= before
            speed = 1 / (1 + piece.line.slope)
            back = Line(-piece.line.shift * speed, speed - 1)
            self.sound[first - self.start : last - self.start] += along(own, back, first, last)

    def match(self, own: Floats) -> list[Match]:
        found = [] if self.sound is None else match(own, self.sound)
        return [replace(m, line=Line(m.line.shift + self.start, m.line.slope)) for m in found]


def place_by_sound(
    bands: Mapping[Path, Bytes], fixed: Mapping[Path, Line], progress: Progress
) -> dict[Path, list[Match]]:
    """The pieces of each file that matches, on the clock of `fixed` or else of the first result.

    Earlier files are preferred as the clock.
    """
    if fixed or not bands:
        return _grown(bands, fixed, progress)
    best: dict[Path, list[Match]] = {}
    tried: set[Path] = set()
    for path in bands:
        # The first file may itself be the stray one.
        if path not in tried and 2 * len(best) < len(bands):
            placed = _grown(
                {p: bands[p] for p in bands if p not in tried}, {path: Line(0)}, progress
            )
            tried |= placed.keys()
            best = max(best, placed, key=len)
    # A file that seems to step back in time holds what the clock's own file dropped.
    if fuller := next((path for path, pieces in best.items() if _steps_back(pieces)), None):
        best = max(_grown(bands, {fuller: Line(0)}, progress), best, key=len)
    return best


def _grown(
    bands: Mapping[Path, Bytes], fixed: Mapping[Path, Line], progress: Progress
) -> dict[Path, list[Match]]:
    room = _Room()
    placed = {path: [Match(line, 0, len(bands[path]))] for path, line in fixed.items()}
    for path, pieces in placed.items():
        room.add(onsets(bands[path]), pieces)
    tried_with: dict[Path, int] = {}
    while waiting := [p for p in bands if p not in placed and tried_with.get(p) != len(placed)]:
        for path in waiting:
            progress("Syncing", len(placed) / len(bands))
            tried_with[path], own = len(placed), onsets(bands[path])
            if pieces := room.match(own):
                placed[path] = pieces
                room.add(own, pieces)
    return placed


def _steps_back(pieces: list[Match]) -> bool:
    return any(
        earlier.line.at(later.start) - later.line.at(later.start) > LOST_TIME_SECONDS * RATE
        for earlier, later in pairwise(pieces)
    )
