"""Frame rates, which are exact fractions."""

from fractions import Fraction

STANDARD_RATES = sorted(
    [Fraction(rate) for rate in (24, 25, 30, 48, 50, 60, 90, 100, 120, 200, 240)]
    + [Fraction(rate * 1000, 1001) for rate in (24, 30, 48, 60, 120, 240)]
)
HIGHEST_RATE = STANDARD_RATES[-1]
NEAREST = 0.499
"""A time shows the last frame to start within this many frames after it: halfway, the earlier."""


def timeline_rate(measured: Fraction, variable: bool = False) -> Fraction:
    """The rate to edit footage at: a phone's 29.99 becomes 30, and a steady 15 stays 15."""
    nearest = min(STANDARD_RATES, key=lambda rate: abs(rate / measured - 1))
    if abs(nearest / measured - 1) < 0.02 or measured > HIGHEST_RATE:
        return nearest
    if variable:
        return next(rate for rate in STANDARD_RATES if rate >= measured and rate.denominator == 1)
    return max(measured.limit_denominator(1001), Fraction(1))


def frame_at(seconds: float, rate: Fraction) -> int:
    """The frame whose start is nearest to a time."""
    return int(seconds * rate + 0.5) if seconds >= 0 else -frame_at(-seconds, rate)
