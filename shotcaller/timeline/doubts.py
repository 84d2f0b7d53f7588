"""The moments of an edit that a reviewer should look at."""

from collections.abc import Iterable

from shotcaller.timeline.fields import Reason, Share
from shotcaller.timeline.pins import Pin, Span

MOST_DOUBTS = 500


class Doubt(Span):
    """A moment that a reviewer should look at."""

    confidence: Share
    reason: Reason
    fix: Pin | None = None
    """The pin that would show the best alternative."""


def sureness(lost_seconds: float) -> float:
    """From how much more the best alternative offered, in seconds of the ideal picture.

    It is a half for a tie. It ranks moments, and is no probability.
    """
    return round(0.5 / (1 + float(lost_seconds) / 3), 3)


def least_sure(doubts: Iterable[Doubt]) -> list[Doubt]:
    return sorted(doubts, key=lambda doubt: (doubt.confidence, doubt.start))[:MOST_DOUBTS]
