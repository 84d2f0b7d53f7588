"""Running the selector network: how likely each object is to be the one that matters."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.piloting.attend.features import OBJECT_FEATURES, SELECTOR_STATE, object_features
from shotcaller.piloting.observe.objects import (
    APPEARANCE_FEATURES,
    TICKS_PER_SECOND,
    TRACKED_OBJECTS,
)
from shotcaller.piloting.observe.observations import Objects, Observations
from shotcaller_inference.backend import Backend

MODEL = "pilot_selector"
CHUNK_TICKS = 300


@dataclass(frozen=True)
class Attention:
    objects: Floats
    """A probability for each row of the observed objects."""
    nobody: Floats
    """For each tick, the probability that nothing is worth following."""


class Selector:
    """The network with its memory of one scene."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._state = np.zeros((1, TRACKED_OBJECTS, SELECTOR_STATE), np.float32)

    def choose(
        self, tick_count: int, places: tuple[Ints, Ints], features: Floats, looks: Floats
    ) -> tuple[Floats, Floats]:
        """The probability of each object, placed by tick and slot, and of nobody at each tick."""
        place, shape = (0, *places), (1, tick_count, TRACKED_OBJECTS)
        objects = np.zeros((*shape, OBJECT_FEATURES), np.float32)
        appearance = np.zeros((*shape, APPEARANCE_FEATURES), np.float32)
        objects[place], appearance[place] = features, looks
        inputs = {"objects": objects, "appearance": appearance, "state": self._state}
        result = self._backend.run(MODEL, inputs)
        self._state = result["next_state"]
        return result["choice"][place], result["choice"][0, :, -1]


def attend(observations: Observations, backend: Backend, *, online: bool) -> Attention:
    """Looking ahead is the same network run again from the end of each scene to its start."""
    passes = [_run(observations, backend, step) for step in ((1,) if online else (1, -1))]
    # Each pass is at its worst where it starts, and there the other has seen most.
    objects, nobody, trust = zip(*passes, strict=True)
    weights = np.array(trust) / np.sum(trust, axis=0)
    return Attention(
        objects=(np.array(objects) * weights[:, observations.objects["tick"]]).sum(axis=0),
        nobody=(np.array(nobody) * weights).sum(axis=0),
    )


def _run(observations: Observations, backend: Backend, step: int) -> tuple[Floats, Floats, Floats]:
    objects, tick_count = observations.objects, len(observations.tick_frames)
    ages = attended_ages(objects, step)
    chosen, nobody, trust = np.zeros(len(objects)), np.zeros(tick_count), np.zeros(tick_count)
    starts = np.searchsorted(objects["tick"], np.arange(tick_count + 1))
    for scene in observations.scenes:
        selector, order = Selector(backend), scene[::step]
        trust[order] = np.minimum(np.arange(1, len(order) + 1) / (2 * TICKS_PER_SECOND), 1)
        for done in range(0, len(order), CHUNK_TICKS):
            ticks = order[done : done + CHUNK_TICKS]
            rows = np.arange(starts[min(ticks)], starts[max(ticks) + 1])
            rows = rows[objects["attended"][rows]]
            here = objects[rows]
            chosen[rows], nobody[ticks] = selector.choose(
                len(ticks),
                (np.abs(here["tick"] - ticks[0]), here["slot"]),
                object_features(here, ages[rows], observations.travel[here["tick"]]),
                observations.appearances[here["appearance"]],
            )
    return chosen, nobody, trust


def attended_ages(objects: Objects, step: int) -> Floats:
    """Seconds for which each row's object has been attended without a break, going one way."""
    order: Ints = np.lexsort((step * objects["tick"], objects["track"], objects["attended"]))
    ticks, tracks = objects["tick"][order], objects["track"][order]
    fresh = (np.diff(ticks, prepend=-9) != step) | (np.diff(tracks, prepend=-1) != 0)
    position = np.arange(len(order))
    ages = np.empty(len(order))
    ages[order] = position - np.maximum.accumulate(np.where(fresh, position, 0))
    return ages / TICKS_PER_SECOND
