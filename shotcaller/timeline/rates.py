"""Frame rates, which are exact fractions."""

import math
from fractions import Fraction

NTSC = Fraction(1000, 1001)
STANDARD_RATES = sorted(
    [Fraction(rate) for rate in (24, 25, 30, 48, 50, 60, 90, 100, 120, 200, 240)]
    + [rate * NTSC for rate in (24, 30, 48, 60, 120, 240)]
)
HIGHEST_RATE = STANDARD_RATES[-1]
TOLERANCE = 0.02
"""The share by which a measured rate may differ from the one that it is taken for."""
NEAREST = 0.499
"""A time shows the last frame to start within this many frames after it: halfway, the earlier."""


def is_editable(rate: Fraction) -> bool:
    """Timecode, and so most editing programs, know only whole rates and their NTSC twins."""
    return rate in (round(rate), round(rate) * NTSC)


def timeline_rate(measured: Fraction, variable: bool = False) -> Fraction:
    """The rate to edit footage at: a phone's 29.99 becomes 30, 15 stays 15, and 12.5 becomes 25."""
    nearest = min(STANDARD_RATES, key=lambda rate: abs(rate / measured - 1))
    if abs(nearest / measured - 1) < TOLERANCE or measured > HIGHEST_RATE:
        return nearest
    for wanted in () if variable else (max(measured, Fraction(1)), 2 * measured):
        rate = min(Fraction(round(wanted)), round(wanted) * NTSC, key=lambda r: abs(r - wanted))
        if abs(rate / wanted - 1) < TOLERANCE and 1 <= rate <= HIGHEST_RATE:
            return rate
    return next(rate for rate in STANDARD_RATES if rate >= measured and rate.denominator == 1)


def frame_at(seconds: float, rate: Fraction) -> int:
    """The frame whose start is nearest to a time."""
    frames = seconds * (rate.numerator / rate.denominator)
    return int(frames + math.copysign(0.5, frames))
