"""Which of two edits people prefer, and whether that could be chance."""

from collections import Counter
from dataclasses import dataclass

from shotcaller_annotation.models import Annotator, Assignment, Source


@dataclass(frozen=True)
class Comparison:
    name: str
    rival_name: str
    wins: int
    losses: int
    ties: int
    people: int

    @property
    def p_value(self) -> float:
        """The two-tailed binomial test of Deep 360 Pilot. Ties have no part in it."""
        # SciPy would slow the server's start, for a page that few open.
        from scipy.special import bdtr

        return min(2 * float(bdtr(min(self.wins, self.losses), self.wins + self.losses, 0.5)), 1)


def preferred(answer: Assignment) -> str:
    """`win` for the edit, `loss` for its rival, or `tie`, in whichever order they were shown."""
    prefers = (answer.answer or {})["prefers"]
    if prefers == "neither":
        return "tie"
    return "win" if (prefers == "first") != answer.swapped else "loss"


def comparison_of(source: Source) -> Comparison:
    done = Assignment.objects.filter(piece__source=source, state=Assignment.State.DONE)
    answers = list(done.exclude(annotator__verdict=Annotator.Verdict.BARRED))
    votes, people = Counter(map(preferred, answers)), {answer.annotator_id for answer in answers}
    tally = votes["win"], votes["loss"], votes["tie"]
    return Comparison(source.name, source.rival_name, *tally, len(people))
