"""What every director's doubtful moments have in common."""

from collections.abc import Iterable

from shotcaller.timeline.plan import MOST_DOUBTS, Doubt


def sureness(lost_seconds: float) -> float:
    """From how much more the best alternative offered, in seconds of the ideal picture.

    It is a half for a tie. It ranks moments, and is no probability.
    """
    return round(0.5 / (1 + float(lost_seconds) / 3), 3)


def least_sure(doubts: Iterable[Doubt]) -> list[Doubt]:
    return sorted(doubts, key=lambda doubt: (doubt.confidence, doubt.start))[:MOST_DOUBTS]
