"""What a second of each camera is worth, and what a cut costs. The speaker's close-up is 1."""

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.multicam.direct.cues import Cues
from shotcaller.multicam.direct.styles import Taste
from shotcaller.timeline.cast import SCREENS, Cast

OFF_SCREEN = -1.5
"""The worth of a shot that lacks the person who holds the floor."""
EMPTY_SEAT = 0.0
ATTENTION_WEIGHT = 0.15
REACTION = 4.0
IDLE_SCREEN_THRESHOLD = 0.25
"""While nobody holds the floor, showing the slides hides nobody."""
SCREEN_SLOPE = 8.0
SCREEN_BEST = 2.0
JUMP_CUT_COST = 3.0
SMALLEST_TURN_DEGREES = 30.0


def shown(cast: Cast) -> Bools:
    """Cameras by people and then screens."""
    targets = [*cast.names, *SCREENS]
    return np.array([[name in camera.shows for name in targets] for camera in cast.cameras])


def worth_by_step(cast: Cast, cues: Cues, taste: Taste) -> Floats:
    """Steps by cameras."""
    people = len(cast.people)
    idle = 1 - cues.claim.sum(axis=1)
    worth = np.zeros((len(idle), len(cast.cameras)))
    for index, (camera, sees) in enumerate(zip(cast.cameras, shown(cast), strict=True)):
        faces, screens = sees[:people], sees[people:]
        count = int(faces.sum())
        group = camera.wide or count > 1
        closeness = _closeness(max(count, 3) if camera.wide else count, taste)
        value = np.where(cues.away & (not camera.wide), EMPTY_SEAT, closeness)
        own = (cues.claim * np.where(faces, value, OFF_SCREEN)).sum(axis=1)
        if count:
            own += idle * (0.1 + 0.5 * taste.wide) * (count / people if group else 0)
            own += ATTENTION_WEIGHT * closeness * cues.attention[:, :people][:, faces].max(axis=1)
            own -= 0.5 * (cues.away[:, faces].all(axis=1) & (not camera.wide))
        if count and not group:
            own[cues.reaction[:, faces][:, 0]] = REACTION
        if screens.any():
            looking = cues.attention[:, people:][:, screens].max(axis=1)
            held = cues.floor.any(axis=1)
            threshold = np.where(held, cues.screen_threshold, IDLE_SCREEN_THRESHOLD)
            pull = np.clip(1 - idle + SCREEN_SLOPE * (looking - threshold), OFF_SCREEN, SCREEN_BEST)
            own = np.maximum(own, pull) if count else pull
        worth[:, index] = own
    if taste.imitation:
        worth += taste.imitation * (_imitated(cast, cues) - worth)
    return worth


def _imitated(cast: Cast, cues: Cues) -> Floats:
    """Attention is here each target's chance of being on screen, so solve for each camera's.

    Cameras that show the same targets each get the whole of their joint chance.
    """
    kinds, cameras = np.unique(shown(cast), axis=0, return_inverse=True)
    # The last column says that some camera is always on.
    sees = np.column_stack([kinds, np.ones(len(kinds))])
    on_screen = np.column_stack([cues.attention, np.ones(len(cues.attention))])
    chances = (on_screen @ np.linalg.pinv(sees)).clip(0, 1)[:, cameras]
    return np.asarray(OFF_SCREEN + (1 - OFF_SCREEN) * chances)


def _closeness(people: int, taste: Taste) -> float:
    """The worth of the speaker among so many people."""
    group = 0.3 + 0.95 * taste.wide
    return (
        1.0
        if people == 1
        else group + max(1 - group, 0) * 0.7 / max(people, 2) ** 1.3 + 0.02 / max(people, 1)
    )


def cut_costs(cast: Cast, taste: Taste) -> Floats:
    """From each camera to each. A cut that barely changes the picture is a jump cut."""
    costs = np.full((len(cast.cameras),) * 2, taste.cut_cost)
    seats = {person.name: complex(*person.seat) for person in cast.people if person.seat}
    for row, column in np.ndindex(costs.shape):
        one, other = cast.cameras[row], cast.cameras[column]
        if set(one.shows) != set(other.shows):
            continue
        turn, subjects = 0.0, [seats[name] for name in one.shows if name in seats]
        if one.position and other.position and subjects:
            views = [complex(*camera.position or ()) - np.mean(subjects) for camera in (one, other)]
            turn = float(abs(np.angle(views[0] * views[1].conjugate(), deg=True)))
        costs[row, column] += JUMP_CUT_COST * (turn < SMALLEST_TURN_DEGREES)
    return costs
