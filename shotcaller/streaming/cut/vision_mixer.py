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
from shotcaller.multicam.attend.joint.scores import run_network
from shotcaller.multicam.direct.reading import Reading
from shotcaller.multicam.direct.solver import Switcher
from shotcaller.multicam.direct.styles import taste_of
from shotcaller.multicam.direct.worth import cut_costs
from shotcaller.multicam.steps import STEP_RATE, steps
from shotcaller.timeline.cast import SCREENS, Cast
from shotcaller.timeline.plan import Style
from shotcaller_inference.backend import Backend

STEPS_PER_RUN = MOMENTS_PER_STEP * STEPS_PER_MOMENT
REMEMBERED_STEPS = 4 * LATELY_MOMENTS * STEPS_PER_MOMENT
"""At least. The past is dropped this much at a time, since reactions are timed from its start."""


class VisionMixer:
    def __init__(self, cast: Cast, style: Style, backend: Backend) -> None:
        self._cast, self._backend = cast, backend
        self._taste = replace(taste_of(style), prompt=True)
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
        speech = self._speech[: self._count]
        attention, loudness = self._attention[: self._count], self._loudest[: self._count]
        conversation = Conversation(speech, speech, attention, np.zeros_like(speech), loudness)
        self._reading = Reading.of(conversation, self._cast, self._taste, online=True)

    def choose(self, seconds: float, available: Bools) -> int:
        worth = self._reading.worth[-1]
        if self._taste.rule:
            return int(np.where(available, worth, -np.inf).argmax())
        end = seconds + 1 / STEP_RATE
        return self._switcher.choose(seconds, end, worth / STEP_RATE, available, available)

    def explain(self, camera: int, seconds: float, available: Bools) -> tuple[str, float]:
        """The reason for showing a camera through the last seconds, and the confidence."""
        during, reading = slice(-max(steps(seconds), 1), None), self._reading
        reason = reading.reason(camera, during, available)
        return reason, reading.confidence(camera, during, available)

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
        scores, self._state = run_network(latest, self._state, self._backend, online=True)
        return np.repeat(scores, STEPS_PER_MOMENT, axis=0)
