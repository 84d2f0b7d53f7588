"""The moments at which another camera had as good a claim as the one that is shown."""

import numpy as np

from shotcaller.arrays import Bools
from shotcaller.multicam.attend.conversation import Conversation
from shotcaller.multicam.direct.cues import cues_of
from shotcaller.multicam.direct.styles import taste_of
from shotcaller.multicam.direct.worth import shown, worth_by_step
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.series import bridged, spans
from shotcaller.multicam.steps import STEP_RATE, steps
from shotcaller.timeline.angles import camera_of
from shotcaller.timeline.doubts import least_sure, sureness
from shotcaller.timeline.pins import Take
from shotcaller.timeline.plan import Doubt, Plan

CLOSE_CALL = 0.05
"""A rival whose worth comes this close to that of the camera on air is in contention."""
GREATEST_LOSS = 2.0
SILENCE_WEIGHT = 0.25
"""While nobody holds the floor, hardly any camera is wrong."""
SHORTEST_SECONDS = 0.7
LEAST_LOSS_SECONDS = 0.4


def doubts_of(recording: Recording, conversation: Conversation, plan: Plan) -> list[Doubt]:
    cast, taste, count = recording.cast, taste_of(plan.style), recording.step_count
    sees, names = shown(cast), [camera.name for camera in cast.cameras]
    cues = cues_of(conversation, cast, taste, online=plan.style.online)
    worth, per_frame = worth_by_step(cast, cues, taste), float(STEP_RATE / plan.rate)

    def during(start: int, end: int) -> slice:
        """The whole steps between two frames."""
        return slice(int(np.ceil(start * per_frame)), int(end * per_frame))

    rivals, on_air = np.full(worth.shape, -np.inf), np.full(count, -1)
    for index, name in enumerate(names):
        for frames in map(recording.frames_of, recording.pieces(name)):
            running = during(frames.start + 1, frames.stop - 1)
            rivals[running, index] = worth[running, index]
    for shot in plan.shots:
        on_air[during(shot.start, shot.end)] = names.index(camera_of(plan, shot) or "")
    for pin in plan.pins:
        if isinstance(pin, Take):
            on_air[during(pin.start, pin.end)] = -1
    chosen = np.arange(count), on_air
    rivals[chosen] = -np.inf
    gains = (rivals - worth[chosen][:, None] + CLOSE_CALL).clip(-GREATEST_LOSS, GREATEST_LOSS)
    gains[~cues.floor.any(axis=1)] *= SILENCE_WEIGHT
    gains[np.isinf(rivals)] = -np.inf
    found = []
    for index in range(len(names)):
        mine = on_air == index
        for start, end in spans(bridged(mine & (gains.max(axis=1) > 0), steps(0.5)) & mine):
            # In a quick exchange each close-up is better by turns, yet none is better throughout.
            seconds = gains[start:end].sum(axis=0) / STEP_RATE
            if end - start < steps(SHORTEST_SECONDS) or seconds.max() < LEAST_LOSS_SECONDS:
                continue
            first, last, rival = round(start / per_frame), round(end / per_frame), seconds.argmax()
            found.append(
                Doubt(
                    start=first,
                    end=last,
                    confidence=sureness(seconds.max()),
                    reason=_reason(cast.names, cues.floor[start:end], sees[index]),
                    fix=Take(start=first, end=last, camera=names[rival]),
                )
            )
    return least_sure(found)


def _reason(people: list[str], floor: Bools, seen: Bools) -> str:
    talking = floor.mean(axis=0) > 0.3
    talkers = [people[person] for person in np.flatnonzero(talking)]
    unseen = [people[person] for person in np.flatnonzero(talking & ~seen[: len(people)])]
    if unseen:
        return f"{unseen[0]} speaks off screen"
    if len(talkers) > 1:
        return f"{', '.join(talkers[:-1])} and {talkers[-1]} share the floor"
    return f"{talkers[0]} could be seen better" if talkers else "Nobody holds the floor"
