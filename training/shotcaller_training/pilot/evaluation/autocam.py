"""AutoCam (Su et al., 2016): score 198 fixed glimpses every 5 s, and join the best into a path.

Its classifier reads the pilot's object features, pooled over each glimpse, in place of C3D's.
"""

from functools import cache

import numpy as np
from sklearn.linear_model import LogisticRegression

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.piloting.attend.features import object_features
from shotcaller.piloting.direct.stage import Stage
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND
from shotcaller_training.pilot.evaluation.boxes import through, training_scenes
from shotcaller_training.pilot.evaluation.metrics import Result, overlap

PITCHES = (0, 10, -10, 20, -20, 30, -30, 45, -45, 75, -75)
GLIMPSE_ANGLES = np.array([(yaw, pitch) for yaw in range(-180, 180, 20) for pitch in PITCHES])
GLIMPSES = sphere.direction(*GLIMPSE_ANGLES.T)
GLIMPSE_TICKS = 5 * TICKS_PER_SECOND
LONGEST_STEP_DEGREES = 30
PROPOSALS = 20


def proposals(stage: Stage) -> list[Result]:
    """The best path to each of the best last glimpses, best first."""
    ticks, objects = stage.observations.tick_frames, stage.objects
    features = object_features(
        objects, np.full(len(objects), 2), stage.observations.travel[objects["tick"]]
    )
    steps = np.abs(sphere.wrap(GLIMPSE_ANGLES[:, None] - GLIMPSE_ANGLES[None])).max(axis=-1)
    forbidden = np.where(steps > LONGEST_STEP_DEGREES, -np.inf, 0)
    totals, trail, middles = np.zeros(len(GLIMPSES)), [], []
    for start in range(0, len(ticks), GLIMPSE_TICKS):
        window = range(len(ticks))[start : start + GLIMPSE_TICKS]
        rows = stage.rows(window)
        pooled = _pooled(stage.directions[rows], features[rows], len(window))
        trail.append((totals + forbidden).argmax(axis=1))
        totals = totals[trail[-1]] + _classifier().predict_proba(pooled)[:, 1]
        middles.append(ticks[window].mean())
    paths = [np.argsort(-totals, kind="stable")[:PROPOSALS]]
    for came_from in trail[:0:-1]:
        paths.append(came_from[paths[-1]])
    return [through(stage, np.array(middles), GLIMPSES[path]) for path in np.array(paths[::-1]).T]


@cache
def _classifier() -> LogisticRegression:
    pooled, wanted = [], []
    for scene in training_scenes():
        if scene.has_subject[:GLIMPSE_TICKS].all():
            present = scene.objects[:GLIMPSE_TICKS, :, 0] > 0
            places = sphere.direction(*scene.places[:GLIMPSE_TICKS][present].T)
            pooled.append(_pooled(places, scene.objects[:GLIMPSE_TICKS][present], GLIMPSE_TICKS))
            view = sphere.direction(*scene.view[:GLIMPSE_TICKS].T)
            matches = overlap(GLIMPSES[:, None], view[None]).mean(axis=1)
            wanted.append(matches > 0.85 * matches.max())
    return LogisticRegression(max_iter=300).fit(np.concatenate(pooled), np.concatenate(wanted))


def _pooled(directions: Floats, features: Floats, ticks: int) -> Floats:
    """For each glimpse, the features of what is near its centre and of what is in it at all."""
    apart = sphere.separation(GLIMPSES[:, None], directions[None])
    rings = [np.exp(-((apart / reach) ** 2)) for reach in (12, 30)]
    amounts = [ring.sum(axis=1, keepdims=True) / ticks for ring in rings]
    means = [r @ features / ticks / np.maximum(a, 1) for r, a in zip(rings, amounts, strict=True)]
    return np.hstack(means)
