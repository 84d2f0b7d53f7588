"""The comparisons that score each tracked box, and look straight at the best one."""

from functools import cache

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere
from shotcaller.piloting.attend.features import motion_features
from shotcaller.piloting.direct.stage import Stage
from shotcaller.piloting.observe.objects import Kind
from shotcaller_training.pilot.evaluation.metrics import PAPER_ASPECT, PAPER_FOV, Result
from shotcaller_training.pilot.simulator.scenes import Scene, simulate

CUT_DEGREES = 30.0
"""A longer leap between ticks counts as a cut, and so is left out of MVD as the pilot's are."""
SUBJECT_REACH_DEGREES = 8.0


def best_box(stage: Stage, worth: Floats) -> Result:
    """`worth` has a value for each row of the objects. With none in sight, the view stays."""
    ticks, objects = stage.observations.tick_frames, stage.objects
    order = np.lexsort((worth, objects["attended"], objects["tick"]))
    best = order[np.diff(objects["tick"][order], append=-1) != 0]
    if not len(best):
        return through(stage, ticks[:1], sphere.direction([0], [0]))
    latest = objects["tick"][best].searchsorted(np.arange(len(ticks)), side="right") - 1
    return through(stage, ticks, stage.directions[best[latest.clip(min=0)]], CUT_DEGREES)


def through(
    stage: Stage, key_frames: Floats | Ints, keys: Floats, cut_degrees: float = 180
) -> Result:
    """The paper's view, moved evenly through directions of the steady frame."""
    frames = np.arange(len(stage.observations.turns))
    position = np.interp(frames, key_frames, np.arange(len(keys)))
    before, after = np.floor(position).astype(int), np.ceil(position).astype(int)
    leaps = np.append(sphere.separation(keys[:-1], keys[1:]) > cut_degrees, False)
    share = ((position - before) * ~leaps[before])[:, None]
    angles = sphere.angles(keys[before] * (1 - share) + keys[after] * share)
    path = stage.steady.to_camera(frames, np.column_stack([*angles, frames * 0 + PAPER_FOV]))
    return Result(path, PAPER_ASPECT, key_frames[1:][leaps[:-1]].astype(int))


def largest_person(stage: Stage) -> Floats:
    areas = stage.objects["size"].astype(float).prod(axis=1)
    return np.asarray(areas + 1e6 * (stage.objects["kind"] == Kind.PERSON))


def likeliest_motion(stage: Stage) -> Floats:
    """A gradient-boosting classifier on the flow histogram, the median flow and their size."""
    if not len(stage.objects):
        return np.zeros(0)
    features = _with_saliency(motion_features(stage.objects))
    return np.asarray(_motion_classifier().decision_function(features))


@cache
def training_scenes() -> list[Scene]:
    """The paper trains its comparisons on what it trains the pilot on, and so do we."""
    random = np.random.default_rng(1)
    return [simulate(random) for _ in range(300)]


@cache
def _motion_classifier() -> HistGradientBoostingClassifier:
    features, chosen = [], []
    for scene in training_scenes():
        present = (scene.objects[..., 0] > 0) & scene.has_subject[:, None]
        present[1::2] = False
        places, view = (
            sphere.direction(*at.T).swapaxes(0, -2) for at in (scene.places, scene.view)
        )
        features.append(scene.motion[present])
        chosen.append((sphere.separation(places, view[:, None]) < SUBJECT_REACH_DEGREES)[present])
    classifier = HistGradientBoostingClassifier(max_iter=60, random_state=0)
    return classifier.fit(_with_saliency(np.concatenate(features)), np.concatenate(chosen))


def _with_saliency(motion: Floats) -> Floats:
    motion = motion.astype(float)
    return np.column_stack([motion, motion[:, :-2].sum(axis=1), np.hypot(*motion[:, -2:].T)])
