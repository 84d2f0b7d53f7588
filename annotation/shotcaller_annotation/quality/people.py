"""An annotator's agreement and standing, from the scores of their answers."""

from collections.abc import Sequence

import numpy as np

from shotcaller_annotation.models import Annotator, Assignment, Campaign
from shotcaller_annotation.quality.lag import likeliest_lag

PASS_MARKS: dict[str, float] = {
    Campaign.Task.SALIENT: 0.6,
    # Careful people differ more on whom to show than on where a skater is.
    Campaign.Task.ATTENTION: 0.5,
    Campaign.Task.PREFERENCE: 0,
}
GOLD_WEIGHT = 2
LEAST_EVIDENCE = 2.5
"""In whole pieces. Anyone can slip once."""
LEAST_GOLD = 2


def time_again(annotator: Annotator) -> bool:
    """Estimate their reaction lag anew. True: it has changed."""
    lag = likeliest_lag(filter(None, annotator.assignments.values_list("lag_costs", flat=True)))
    if has_changed := lag != annotator.lag_seconds:
        annotator.lag_seconds = lag
        annotator.save(update_fields=["lag_seconds"])
    return has_changed


def assess(annotator: Annotator, task: str) -> bool:
    """True: their answers have come to count, or ceased to.

    The qualifying piece is left out, since everyone tries hard on that one.
    """
    scored = annotator.assignments.filter(score__isnull=False)
    rows = list(scored.values_list("purpose", "score", "evidence"))
    gold = [(score, GOLD_WEIGHT) for purpose, score, _ in rows if purpose == "gold"]
    work = [(score, share) for purpose, score, share in rows if purpose == Assignment.Purpose.LABEL]
    annotator.agreement, annotator.gold_score = _mean(gold + work), _mean(gold)
    evidence, counted = sum(weight for _, weight in gold + work), annotator.counts
    tests = [
        (annotator.agreement, evidence >= LEAST_EVIDENCE),
        (annotator.gold_score, len(gold) >= LEAST_GOLD),
    ]
    if annotator.standing != Annotator.Standing.UNQUALIFIED:
        fails = any(is_sure and (score or 0) < PASS_MARKS[task] for score, is_sure in tests)
        annotator.standing = Annotator.Standing.CARELESS if fails else Annotator.Standing.GOOD
    annotator.save(update_fields=["agreement", "gold_score", "standing"])
    return annotator.counts != counted


def _mean(scores: Sequence[tuple[float | None, float]]) -> float | None:
    if not scores:
        return None
    values, weights = np.array(scores, float).T
    return float(np.average(values, weights=weights))
