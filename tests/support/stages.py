"""A director's input with no footage behind it: exact tracks, and attention as the test says."""

import numpy as np
import pytest

from shotcaller.geometry import sphere
from shotcaller.piloting.attend.selector import Attention
from shotcaller.piloting.direct import look_ahead, online
from shotcaller.piloting.direct.candidates import find_candidates
from shotcaller.piloting.direct.framing import Framing
from shotcaller.piloting.direct.pinned_views import through_pinned_views
from shotcaller.piloting.direct.stage import Stage
from shotcaller.piloting.direct.steady import SteadyFrame
from shotcaller.piloting.observe.objects import APPEARANCE_FEATURES, OBJECT, Kind
from shotcaller.piloting.observe.observations import Observations
from shotcaller_inference.backend import default_backend

RATE = 30
both = pytest.mark.parametrize("causal", [False, True], ids=["look-ahead", "online"])


def person(yaw, pitch=0, height=30, attention=1.0):
    """Each is a number or a function of seconds."""
    return yaw, pitch, height, attention


def stage_of(seconds, *people, pins=(), jitter=0.0):
    times, random = np.arange(10 * seconds) / 10, np.random.default_rng(0)
    objects = np.zeros((len(times), len(people)), OBJECT)
    shares = np.zeros(objects.shape)
    for index, values in enumerate(people):
        yaw, pitch, height, shares[:, index] = (
            np.array([value(t) if callable(value) else value for t in times], float)
            for value in values
        )
        rows = objects[:, index]
        rows["tick"], rows["track"], rows["slot"] = np.arange(len(times)), index, index
        noise = jitter * random.standard_normal((2, len(times)))
        rows["direction"] = sphere.direction(yaw + noise[0], pitch + noise[1])
        rows["size"] = np.outer(height, [0.4, 1])
        rows["velocity"] = 10 * np.gradient([yaw, pitch], axis=1).T
        rows["velocity"][:, 0] *= np.cos(np.radians(pitch))
    objects["attended"], objects["kind"], objects["confidence"] = True, Kind.PERSON, 1
    observations = Observations(
        turns=np.zeros((seconds * RATE, 3)),
        scene_starts=np.array([0]),
        tick_frames=np.arange(len(times)) * 3,
        travel=np.zeros(len(times)),
        calm_yaw=np.full(len(times), 50.0),
        objects=objects.ravel(),
        appearances=np.zeros((1, APPEARANCE_FEATURES)),
        still_frames=np.zeros(0, int),
        stills=np.zeros(0, bytes),
    )
    attention = Attention(shares.ravel(), (1 - shares.sum(axis=1)).clip(min=0))
    steady = SteadyFrame.of(observations.turns, RATE, online=False)
    return Stage(observations, attention, steady, RATE, list(pins))


def takes_of(stage, causal=False, aspect=16 / 9, fov=None):
    framing = Framing(aspect, 16, fov)
    if causal:
        takes = online.direct(stage, framing, default_backend())
    else:
        takes = look_ahead.direct(stage, find_candidates(stage), framing)
    return list(through_pinned_views(stage, takes, framing))


def path_of(*arguments, **options):
    (take,) = takes_of(*arguments, **options)
    return take.path
