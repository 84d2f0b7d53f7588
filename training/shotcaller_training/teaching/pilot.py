"""How the pilot is taught and scored."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from shotcaller.errors import InputError
from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND
from shotcaller.progress import Progress, silent
from shotcaller.timeline.plan import Style
from shotcaller.verbs.trained import backend_with
from shotcaller_inference.backend import Backend
from shotcaller_training.pilot.evaluation.report import METHODS, comparison_scores, piloted_scores
from shotcaller_training.teaching.course import Scores
from shotcaller_training.teaching.fitting import fit_apart
from shotcaller_training.teaching.spheres import SphereLesson
from shotcaller_training.teaching.splitting import seconds_of

MEASURES = {"mo": "MO", "iou": "IoU", "in_view": "In view", "mvd": "MVD"}
FEWEST_STEPS, MOST_STEPS = 200, 3000
STEPS_A_SECOND = 0.5
"""Of labels."""
LEAST_TRACKED_SHARE = 0.7


@dataclass(frozen=True)
class PilotSubject:
    backend: Backend
    steps: int | None = None
    seed: int = 0

    @property
    def kind(self) -> Literal["pilot"]:
        return "pilot"

    @property
    def measures(self) -> dict[str, str]:
        return MEASURES

    def fit(self, classes: Mapping[Path, list[SphereLesson]], progress: Progress) -> None:
        if not any(len(one.example.ticks) for lessons in classes.values() for one in lessons):
            raise InputError(
                "no label points at anything that is tracked; yaw is 0 at the centre of the "
                "panorama and grows to the right, and pitch grows upward"
            )
        orders = [
            {
                "examples": [lesson.example for lesson in lessons if len(lesson.example.ticks)],
                "folder": folder,
                "steps": self.steps or _steps(seconds_of(lessons)),
                "seed": self.seed,
            }
            for folder, lessons in classes.items()
        ]
        fit_apart("shotcaller_training.pilot.fine_tune:fine_tune", orders, progress)

    def score(self, lesson: SphereLesson, model: Path | None, *, online: bool = False) -> Scores:
        job = PilotJob(lesson.job.recording, backend_with(model, "pilot", self.backend), silent)
        return _measured(piloted_scores(job, lesson.labels, Style(online=online)))

    def comparisons(self, lesson: SphereLesson) -> dict[tuple[str, str], Scores]:
        found = comparison_scores(lesson.job, lesson.labels)
        return {(method, METHODS[method]): _measured(each) for method, each in found.items()}

    def notes(self, lessons: list[SphereLesson]) -> list[str]:
        useful = sum(len(one.example.ticks) - int(one.example.nobody.sum()) for one in lessons)
        share = useful / TICKS_PER_SECOND / seconds_of(lessons)
        note = (
            f"Only {share:.0%} of the labels point at something that is tracked. The model can "
            "choose only among tracked objects."
        )
        return [note] if share < LEAST_TRACKED_SHARE else []


def _steps(seconds: float) -> int:
    return min(max(round(STEPS_A_SECOND * seconds), FEWEST_STEPS), MOST_STEPS)


def _measured(scores: Scores) -> Scores:
    return {key: scores[key] for key in MEASURES}
