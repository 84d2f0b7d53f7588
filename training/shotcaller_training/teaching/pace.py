"""Finding the director's settings that come nearest to an editor's cut."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from shotcaller.arrays import Ints, runs
from shotcaller.multicam.attend.conversation import Conversation
from shotcaller.multicam.direct.director import direct
from shotcaller.multicam.direct.styles import Taste
from shotcaller.multicam.steps import STEP_RATE, steps
from shotcaller.timeline.angles import camera_of
from shotcaller.timeline.plan import House, Plan, Style
from shotcaller_training.teaching.conversations import UNKNOWN, MeetingLesson

IMITATIONS = (0.0, 0.5, 0.8, 1.0)
CHOICES: dict[str, Sequence[float | None]] = {
    "cut_cost": (0.2, 0.4, 0.8, 1.6, 3.2),
    "wide": (0.0, 0.3, 0.5, 0.7, 0.9),
    "reaction_every": (None, 18.0, 50.0, 90.0),
}
FEWEST_SHOTS = 10
"""From which to tell the shortest and the longest."""
PACE_WEIGHT = 0.1
"""Cutting e times too often is as bad as a wrong camera for this share of the time."""


def chosen_cameras(lesson: MeetingLesson, conversation: Conversation, style: Style) -> Ints:
    """What the director shows at each step."""
    recording = lesson.heard.recording
    shots = direct(recording, conversation, style, [])
    plan = Plan(rate=recording.rate, sources=recording.sources, shots=shots, cast=recording.cast)
    numbers = {camera.name: index for index, camera in enumerate(recording.cast.cameras)}
    cameras, rate = np.full(recording.step_count, UNKNOWN), float(recording.rate)
    for shot in shots:
        during = slice(steps(shot.start / rate), steps(shot.end / rate))
        cameras[during] = numbers[camera_of(plan, shot) or ""]
    return cameras


def measured(lesson: MeetingLesson, cameras: Ints) -> dict[str, float]:
    """Over the labelled time alone."""
    known = lesson.cameras != UNKNOWN
    groups = [c.wide or len(c.people) > 1 for c in lesson.heard.recording.cast.cameras]
    cuts = (np.diff(cameras) != 0) & known[1:] & known[:-1]
    return {
        "agreement": float((cameras == lesson.cameras)[known].mean()),
        "cuts_a_minute": float(60 * cuts.sum() / lesson.seconds),
        "group_shots": float(np.array([*groups, False])[cameras[known]].mean()),
    }


def fit_house(
    lessons: Sequence[tuple[MeetingLesson, Conversation]], tick: Callable[[], object]
) -> House:
    """One setting at a time, from the rules alone and from the model alone.

    Without an editor's cut the pace stays the default's, and only the trust in the model is set.
    """
    lengths = [
        (end - start) / STEP_RATE
        for lesson, _ in lessons
        for start, end in runs(lesson.cameras)
        if lesson.paced and UNKNOWN not in lesson.cameras[max(start - 1, 0) : end + 1]
    ]

    @cache
    def cost(house: House) -> float:
        tick()
        costs = [_cost(lesson, heard, house) for lesson, heard in lessons]
        return float(np.average(costs, weights=[lesson.seconds for lesson, _ in lessons]))

    def best(house: House, name: str, values: Sequence[float | None]) -> House:
        return min([house, *(house.model_copy(update={name: v}) for v in values)], key=cost)

    usual = Taste()
    house = House(
        shortest_shot=usual.shortest_seconds,
        longest_shot=usual.longest_seconds,
        wide=usual.wide,
        cut_cost=usual.cut_cost,
        reaction_every=usual.reaction_every_seconds,
        imitation=0,
    )
    if len(lengths) >= FEWEST_SHOTS:
        # A few flash frames or one long hold are not the pace.
        shortest, longest = np.percentile(lengths, [3, 99]).clip([0.4, 4], [20, 300]).round(1)
        limits = {"shortest_shot": shortest, "longest_shot": max(1.5 * longest, 2 * shortest)}
        house = House.model_validate(dict(house) | limits)
        for name, values in CHOICES.items():
            house = best(house, name, values)
        house = best(best(house, "imitation", IMITATIONS), "cut_cost", CHOICES["cut_cost"])
    return best(house, "imitation", IMITATIONS)


def _cost(lesson: MeetingLesson, conversation: Conversation, house: House) -> float:
    ours = measured(lesson, chosen_cameras(lesson, conversation, Style(house=house)))
    theirs = measured(lesson, lesson.cameras)
    mismatch = np.log((ours["cuts_a_minute"] + 0.5) / (theirs["cuts_a_minute"] + 0.5))
    return float(1 - ours["agreement"] + PACE_WEIGHT * lesson.paced * abs(mismatch))
