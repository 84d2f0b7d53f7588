"""The moments at which another camera had as good a claim as the one that is shown."""

import numpy as np

from shotcaller.arrays import Bools
from shotcaller.multicam.conversation import Conversation
from shotcaller.multicam.direct.cues import cues_of
from shotcaller.multicam.direct.styles import taste_of
from shotcaller.multicam.direct.worth import shown, worth_by_step
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.steps import STEP_RATE, bridged, spans, steps
from shotcaller.timeline.angles import camera_of
from shotcaller.timeline.doubts import least_sure, sureness
from shotcaller.timeline.pins import Take
from shotcaller.timeline.plan import Doubt, Plan

CLOSE_CALL = 0.05
"""A rival whose worth comes this close to that of the camera on air is in contention."""
GREATEST_LOSS = 2.0
SHORTEST_SECONDS = 0.7


def doubts_of(recording: Recording, conversation: Conversation, plan: Plan) -> list[Doubt]:
    cast, taste, count = recording.cast, taste_of(plan.style), recording.step_count
    sees, names = shown(cast), [camera.name for camera in cast.cameras]
    screens = sees[:, len(cast.people) :].any(axis=0)
    cues = cues_of(conversation, screens, taste, online=plan.style.online)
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
    loss = (rivals.max(axis=1) - worth[chosen] + CLOSE_CALL).clip(0, GREATEST_LOSS)
    found = []
    for index in range(len(names)):
        mine = on_air == index
        for start, end in spans(bridged(mine & (loss > 0), steps(0.5)) & mine):
            means = (
                rivals[start:end].mean(axis=0) if end - start >= steps(SHORTEST_SECONDS) else None
            )
            if means is None or np.isinf(means.max()):
                continue
            first, last, rival = (
                round(start / per_frame),
                round(end / per_frame),
                int(means.argmax()),
            )
            talking = cues.floor[start:end].mean(axis=0) > 0.4
            found.append(
                Doubt(
                    start=first,
                    end=last,
                    confidence=sureness(loss[start:end].sum() / STEP_RATE),
                    reason=_reason(cast.names, talking, sees[index], names[rival]),
                    fix=Take(start=first, end=last, camera=names[rival]),
                )
            )
    return least_sure(found)


def _reason(people: list[str], talking: Bools, seen: Bools, rival: str) -> str:
    talkers = [people[person] for person in np.flatnonzero(talking)]
    unseen = [people[person] for person in np.flatnonzero(talking & ~seen[: len(people)])]
    if len(talkers) > 1:
        return f"{', '.join(talkers[:-1])} and {talkers[-1]} speak at once"
    if unseen:
        return f"{unseen[0]} speaks off screen"
    return f"The camera {rival} would do as well" if talkers else "Nobody holds the floor"
