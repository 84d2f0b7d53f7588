"""The director's reading of a conversation: what each camera is worth, and why."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from shotcaller.arrays import Bools, Floats
from shotcaller.multicam.attend.conversation import Conversation
from shotcaller.multicam.direct.cues import Cues, cues_of
from shotcaller.multicam.direct.rules import RULES
from shotcaller.multicam.direct.styles import Taste
from shotcaller.multicam.direct.worth import IDLE_SCREEN_THRESHOLD, worth_by_step
from shotcaller.timeline.cast import SCREENS, SLIDES, Camera, Cast

LEAST_TURN_SHARE = 0.12
"""Of a shot. Someone who holds the floor for less is not why it was chosen."""


@dataclass(frozen=True)
class Reading:
    cast: Cast
    cues: Cues
    worth: Floats
    """Steps by cameras. Under a fixed rule, only its order within a step has a meaning."""
    taste: Taste

    @classmethod
    def of(cls, conversation: Conversation, cast: Cast, taste: Taste, *, online: bool) -> Self:
        cues = cues_of(conversation, cast, taste, online=online)
        if taste.rule:
            return cls(cast, cues, RULES[taste.rule](cast, conversation), taste)
        return cls(cast, cues, worth_by_step(cast, cues, taste), taste)

    def reason(self, index: int, steps: slice, available: Bools) -> str:
        """`available` says which cameras have a picture throughout."""
        camera, names = self.cast.cameras[index], self.cast.names
        if self.taste.rule == "loudest":
            return "The loudest microphone"
        if SLIDES in camera.shows and self.cues.new_slide[steps].mean() > 0.5:
            return "A new slide"
        looking = dict(zip(SCREENS, self.cues.attention[steps, len(names) :].mean(0), strict=True))
        for screen in SCREENS:
            if screen in camera.shows and looking[screen] > IDLE_SCREEN_THRESHOLD:
                return f"The room turns to the {screen}"
        shares = self.cues.floor[steps].mean(axis=0)
        talkers = [names[i] for i in np.argsort(-shares) if shares[i] > LEAST_TURN_SHARE]
        if not talkers:
            return "Nobody holds the floor"
        if camera.shows == talkers[:1] or (len(camera.shows) == 1 and camera.shows[0] in talkers):
            return f"{camera.shows[0]} holds the floor"
        if len(talkers) > 1 and set(talkers) <= set(camera.shows):
            return f"{', '.join(talkers[:-1])} and {talkers[-1]} trade turns"
        return self._away_from(talkers[0], camera, steps, available)

    def _away_from(self, talker: str, camera: Camera, steps: slice, available: Bools) -> str:
        close_ups = [i for i, other in enumerate(self.cast.cameras) if other.shows == [talker]]
        if close_ups and not available[close_ups].any():
            return f"{talker} speaks, and their camera has no picture"
        if len(camera.shows) == 1 and camera.people:
            return f"{camera.people[0]} listens to {talker}"
        if self.cues.away[steps, self.cast.names.index(talker)].mean() > 0.5:
            return f"{talker} speaks away from their seat"
        return (
            f"A change of view while {talker} speaks" if close_ups else f"{talker} holds the floor"
        )

    def confidence(self, index: int, steps: slice, available: Bools) -> float:
        """A half where the next best camera was just as good."""
        means = self.worth[steps].mean(axis=0)
        rivals = means[available & (np.arange(len(means)) != index)]
        return round(float(expit(6 * (means[index] - rivals.max()))), 2) if len(rivals) else 1.0
