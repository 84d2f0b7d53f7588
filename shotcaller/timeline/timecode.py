"""SMPTE timecode: a label for each frame of a day, in drop-frame or non-drop counting."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

_LABEL = re.compile(r"([01]\d|2[0-3])[:;]([0-5]\d)[:;]([0-5]\d)([:;.,])(\d{2,3})", re.ASCII)
_DIGITS = [f"{number:02}" for number in range(1000)]


def timebase(rate: Fraction) -> int:
    """The frames that a labelled second holds: 30 at 29.97."""
    return round(rate.numerator / rate.denominator)


def can_drop_frames(rate: Fraction) -> bool:
    """Only 29.97 and its multiples have a drop-frame count; 23.976 has none."""
    return rate.denominator == 1001 and rate.numerator % 30_000 == 0


def _skipped_a_minute(rate: Fraction, drop_frame: bool) -> int:
    """The labels left out at the start of each minute, bar every tenth."""
    return timebase(rate) // 15 if drop_frame else 0


@dataclass(frozen=True)
class Timecode:
    frame: int
    """Counted from midnight."""
    rate: Fraction
    drop_frame: bool = False

    def __post_init__(self) -> None:
        if self.drop_frame and not can_drop_frames(self.rate):
            raise ValueError(f"there is no drop-frame timecode at {self.rate} frames a second")

    @classmethod
    def parse(cls, label: str, rate: Fraction) -> Self | None:
        """None if the text is no timecode at this rate. `;` before the frames means drop-frame."""
        match = _LABEL.fullmatch(label.strip())
        if not match or int(match[5]) >= timebase(rate):
            return None
        fields = int(match[1]), int(match[2]), int(match[3]), int(match[5])
        return cls.of(fields, rate, match[4] != ":" and can_drop_frames(rate))

    @classmethod
    def of(cls, fields: tuple[int, int, int, int], rate: Fraction, drop_frame: bool) -> Self:
        """From hours, minutes, seconds and frames. A skipped label means the next real one."""
        hours, minutes, seconds, frames = fields
        minutes += 60 * hours
        skipped = _skipped_a_minute(rate, drop_frame)
        within = max(seconds * timebase(rate) + frames, skipped if minutes % 10 else 0)
        before = minutes * 60 * timebase(rate) - skipped * (minutes - minutes // 10)
        return cls(before + within, rate, drop_frame)

    @property
    def fields(self) -> tuple[int, int, int, int]:
        """Hours, minutes, seconds and frames. The count starts again at midnight."""
        return self._fields(self.frame)

    def label(self, later: int = 0) -> str:
        """Of this frame, or of one some frames later."""
        hours, minutes, seconds, frames = self._fields(self.frame + later)
        mark = ";" if self.drop_frame else ":"
        return f"{_DIGITS[hours]}:{_DIGITS[minutes]}:{_DIGITS[seconds]}{mark}{_DIGITS[frames]}"

    @cached_property
    def _counting(self) -> tuple[int, int]:
        return timebase(self.rate), _skipped_a_minute(self.rate, self.drop_frame)

    def _fields(self, frame: int) -> tuple[int, int, int, int]:
        base, skipped = self._counting
        if skipped:
            tens, within = divmod(frame, 600 * base - 9 * skipped)
            frame += skipped * (9 * tens + max(within - skipped, 0) // (60 * base - skipped))
        seconds, frames = divmod(frame, base)
        return seconds // 3600 % 24, seconds // 60 % 60, seconds % 60, frames

    @property
    def seconds(self) -> Fraction:
        """The real time since midnight, which a non-drop label at 29.97 lags by 3.6 s an hour."""
        return self.frame / self.rate

    def relabelled(self, rate: Fraction) -> "Timecode":
        """The same reading of the clock at another rate: 10:00:00:24 at 50 is 10:00:00:12 at 25."""
        *clock, frames = self.fields
        fields = clock[0], clock[1], clock[2], frames * timebase(rate) // timebase(self.rate)
        return Timecode.of(fields, rate, self.drop_frame and can_drop_frames(rate))

    def __add__(self, frames: int) -> "Timecode":
        return Timecode(self.frame + frames, self.rate, self.drop_frame)

    def __str__(self) -> str:
        return self.label()
