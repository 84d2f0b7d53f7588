"""How a house style, which is an attention model and a pace, is taught and scored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from shotcaller.multicam.attend.conversation import Conversation, attention_by_step
from shotcaller.multicam.direct.styles import STYLES
from shotcaller.progress import Progress, reported
from shotcaller.timeline.plan import Style
from shotcaller.verbs.trained import HOUSE_NAME, backend_with, house_of
from shotcaller_inference.backend import Backend
from shotcaller_training.teaching.conversations import MeetingLesson
from shotcaller_training.teaching.course import Scores
from shotcaller_training.teaching.fitting import fit_apart
from shotcaller_training.teaching.pace import chosen_cameras, fit_house, measured
from shotcaller_training.teaching.splitting import first, seconds_of

MEASURES = {
    "agreement": "Agreement",
    "cuts_a_minute": "Cuts a minute",
    "group_shots": "Group shots",
}
STEPS = 200
LONGEST_PACE_SECONDS = 2 * 3600
"""Of labels. Each setting that is tried cuts them all, and more would tell no more."""


@dataclass(frozen=True)
class AttentionSubject:
    backend: Backend
    steps: int | None = None
    seed: int = 0

    @property
    def kind(self) -> Literal["attention"]:
        return "attention"

    @property
    def measures(self) -> dict[str, str]:
        return MEASURES

    def fit(self, classes: Mapping[Path, list[MeetingLesson]], progress: Progress) -> None:
        wanted = [*((folder, False) for folder in classes), (list(classes)[-1], True)]
        orders = [
            {
                "meetings": [lesson.meeting for lesson in classes[folder]],
                "folder": folder,
                "online": online,
                "steps": self.steps or STEPS,
                "seed": self.seed,
            }
            for folder, online in wanted
        ]
        fit_apart("shotcaller_training.attention.train:imitate", orders, progress)
        stage = "Finding the pace"
        for index, folder in enumerate(reported(classes, len(classes), stage, progress)):
            lessons = sorted(classes[folder], key=lambda lesson: not lesson.paced)
            lessons = first(lessons, LONGEST_PACE_SECONDS / seconds_of(lessons))
            heard = [(lesson, self._heard(lesson, folder)) for lesson in lessons]
            house = fit_house(heard, partial(progress, stage, index / len(classes)))
            (folder / HOUSE_NAME).write_text(house.model_dump_json(indent=1))

    def score(self, lesson: MeetingLesson, model: Path | None, *, online: bool = False) -> Scores:
        style = Style(online=online, house=house_of(model))
        return measured(lesson, chosen_cameras(lesson, self._heard(lesson, model, online), style))

    def comparisons(self, lesson: MeetingLesson) -> dict[tuple[str, str], Scores]:
        heard = lesson.heard.conversation
        return {
            (name, f"Style {name}"): measured(
                lesson, chosen_cameras(lesson, heard, Style(name=name))
            )
            for name in STYLES
            if name != Style().name
        } | {("labels", "The labels themselves"): measured(lesson, lesson.cameras)}

    def notes(self, lessons: list[MeetingLesson]) -> list[str]:
        paced = any(lesson.paced for lesson in lessons)
        return [] if paced else ["There is no editor's EDL, so the pace stays the default's."]

    def _heard(
        self, lesson: MeetingLesson, model: Path | None, online: bool = False
    ) -> Conversation:
        heard, backend = lesson.heard, backend_with(model, "cut", self.backend)
        speech, cast = heard.conversation.speech, heard.recording.cast
        attention = attention_by_step(cast, speech, heard.faces, backend, online=online)
        return replace(heard.conversation, attention=attention)
