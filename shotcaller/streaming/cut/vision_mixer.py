"""Choosing a camera at each step, from the last minute or two of a conversation."""

from dataclasses import replace

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.multicam.attend.conversation import STEPS_PER_MOMENT, Conversation
from shotcaller.multicam.attend.joint.cues import (
    LATELY_MOMENTS,
    MOMENTS_PER_STEP,
    cold_state,
    make_cues,
)
from shotcaller.multicam.attend.joint.scores import model_name
from shotcaller.multicam.direct.cues import cues_of
from shotcaller.multicam.direct.director import RULES
from shotcaller.multicam.direct.reasons import Explainer
from shotcaller.multicam.direct.solver import Switcher
from shotcaller.multicam.direct.styles import taste_of
from shotcaller.multicam.direct.worth import cut_costs, worth_by_step
from shotcaller.multicam.steps import STEP_RATE, steps
from shotcaller.timeline.cast import SCREENS, Cast
from shotcaller.timeline.plan import Style
from shotcaller_inference.backend import Backend

STEPS_PER_RUN = MOMENTS_PER_STEP * STEPS_PER_MOMENT
REMEMBERED_STEPS = 4 * LATELY_MOMENTS * STEPS_PER_MOMENT
"""At least. The past is dropped this much at a time, since reactions are timed from its start."""


class VisionMixer:
    def __init__(self, cast: Cast, style: Style, backend: Backend) -> None:
        self._cast, self._taste, self._backend = (
            cast,
            replace(taste_of(style), prompt=True),
            backend,
        )
        self._switcher = Switcher(cut_costs(cast, self._taste), self._taste)
        people = len(cast.people)
        self._speech = np.zeros((2 * REMEMBERED_STEPS, people), bool)
        self._attention = np.zeros((len(self._speech), people + len(SCREENS)), np.float32)
        self._loudest, self._count = np.zeros(len(self._speech), int), 0
        self._state = cold_state(people)
        self._log = bytearray()
        """A byte a step for each person's speech and each target's attention."""
        self.hear(np.zeros(people, bool), 0)

    def hear(self, speaking: Bools, loudest: int) -> None:
        if self._count == len(self._speech):
            for history in (self._speech, self._attention, self._loudest):
                history[:REMEMBERED_STEPS] = history[REMEMBERED_STEPS:]
            self._count = REMEMBERED_STEPS
        step, self._count = self._count, self._count + 1
        self._speech[step], self._loudest[step] = speaking, loudest
        if step % STEPS_PER_RUN == 0:
            self._attention[step : step + STEPS_PER_RUN] = self._attend()
        self._log += (255 * np.append(speaking, self._attention[step])).astype(np.uint8).tobytes()
        speech, taste = self._speech[: self._count], self._taste
        attention, loudness = self._attention[: self._count], self._loudest[: self._count]
        conversation = Conversation(speech, speech, attention, np.zeros_like(speech), loudness)
        cues = cues_of(conversation, np.zeros(len(SCREENS), bool), taste, online=True)
        if taste.rule:
            worth = RULES[taste.rule](self._cast, conversation)
        else:
            worth = worth_by_step(self._cast, cues, taste)
        self._explainer = Explainer(self._cast, cues, worth, taste)

    def choose(self, seconds: float, available: Bools) -> int:
        worth = self._explainer.worth[-1]
        if self._taste.rule:
            return int(np.where(available, worth, -np.inf).argmax())
        end = seconds + 1 / STEP_RATE
        return self._switcher.choose(seconds, end, worth / STEP_RATE, available, available)

    def explain(self, camera: int, seconds: float, available: Bools) -> tuple[str, float]:
        """The reason for showing a camera through the last seconds, and the confidence."""
        during, explainer = slice(-max(steps(seconds), 1), None), self._explainer
        reason = explainer.reason(camera, during, available)
        return reason, explainer.confidence(camera, during, available)

    def conversation(self, step_count: int) -> Conversation:
        """The whole of it, cut or padded to a length, for the overview."""
        people = len(self._cast.people)
        rows = np.array(self._log).reshape(-1, 2 * people + len(SCREENS))[1 : step_count + 1]
        rows = np.pad(rows, ((0, step_count - len(rows)), (0, 0)))
        speech, attention = rows[:, :people] > 0, rows[:, people:] / np.float32(255)
        return Conversation(speech, speech, attention, np.zeros_like(speech), speech.argmax(axis=1))

    def _attend(self) -> Floats:
        """The scores of the steps until the network is next run."""
        speech = self._speech[: self._count : STEPS_PER_MOMENT].astype(np.float32)
        cues = make_cues(speech, None, None, (), online=True)
        latest = cues.inputs(len(speech) - MOMENTS_PER_STEP, len(speech))
        inputs = {name: cue[None] for name, cue in latest.items()}
        result = self._backend.run(model_name(online=True), inputs | self._state)
        self._state = {name: result[f"next_{name}"] for name in self._state}
        return np.repeat(result["scores"][0], STEPS_PER_MOMENT, axis=0)
