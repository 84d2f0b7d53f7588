"""Whole simulated scenes: a cast, a camera, and the view that a person would choose."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from shotcaller.arrays import Bools, Floats
from shotcaller.piloting.attend.features import (
    MOTION_FEATURES,
    OBJECT_FEATURES,
    motion_features,
    object_features,
)
from shotcaller.piloting.observe.objects import ATTENDED_OBJECTS, TICKS_PER_SECOND, Kind
from shotcaller_training.pilot.simulator import actors as cast
from shotcaller_training.pilot.simulator.actors import TICKS, Actor, Role, act, log_uniform
from shotcaller_training.pilot.simulator.sensing import sense

LEAST_INTEREST = 0.1
# A viewer stays with a subject through a pause, and judges it by what it goes on to do.
PATIENCE_SECONDS = 1.8
STILL_CAMERA_LEADS: dict[tuple[Role, ...], float] = {
    (cast.ATHLETE,): 4,
    (cast.ATHLETE, cast.ATHLETE): 1,
    (cast.PLAYER,) * 2: 1.5,
    (cast.PLAYER,) * 5: 1,
    (cast.DANCER,): 3,
    (cast.WALKER,): 4,
    (cast.SITTER,): 1.5,
    (cast.ANIMAL,): 1,
    (cast.TRAFFIC,): 1.5,
    (cast.UNKNOWN,): 1.5,
    (): 2.5,
}
MOVING_CAMERA_LEADS: dict[tuple[Role, ...], float] = {
    (cast.HOLDER,): 2,
    (cast.HOLDER, cast.PASSER_BY): 1.5,
    (cast.HOLDER, *[cast.PASSER_BY] * 4): 1.5,
    (cast.HOLDER, cast.COMPANION): 2,
    (cast.HOLDER, cast.ATHLETE): 1,
    (cast.RIDER,): 2,
    (cast.COMPANION,): 1.5,
    (): 1,
}
EXTRAS = {
    cast.BYSTANDER: 1.3,
    cast.SITTER: 0.4,
    cast.WALKER: 0.5,
    cast.POSTER: 0.5,
    cast.PARKED: 0.5,
    cast.TRAFFIC: 0.15,
    cast.FLICKER: 1.0,
    cast.SWAYING: 0.5,
    replace(cast.SWAYING, kind=Kind.ANIMAL, tall=(0.3, 1.2)): 0.15,
    cast.PHANTOM: 0.7,
}


@dataclass(frozen=True)
class Scene:
    """Arrays by tick, and then by slot."""

    objects: Floats
    motion: Floats
    places: Floats
    """Each object's yaw and pitch, as tracked."""
    view: Floats
    """The yaw and pitch to aim for."""
    has_subject: Bools


def simulate(random: Generator) -> Scene:
    moving = random.random() < 0.4
    speed = log_uniform(random, 0.5, 6) if moving else 0.0
    actors = _cast(random, log_uniform(random, 0.3, 2.6), speed)
    shake = log_uniform(random, 0.5, 8) * (moving or random.random() < 0.25)
    travel = speed * random.uniform(1, 7) * np.exp(0.3 * cast.wandering(random, 0.5)[:, 0])

    objects = np.zeros((TICKS, ATTENDED_OBJECTS, OBJECT_FEATURES), np.float16)
    motion = np.zeros((TICKS, ATTENDED_OBJECTS, MOTION_FEATURES), np.float16)
    places = np.zeros((TICKS, ATTENDED_OBJECTS, 2), np.float32)
    ticks = np.arange(TICKS)
    for actor in actors:
        rows, place = sense(random, actor, shake)
        tracked = rows["attended"]
        free = np.flatnonzero(~objects[tracked, :, 0].any(axis=0))
        if tracked.any() and len(free):
            # Now and then the tracker loses an identity, and the object starts afresh.
            fresh = ~np.r_[False, tracked[:-1]] | (random.random(TICKS) < 0.004)
            age = (ticks - np.maximum.accumulate(fresh * ticks)) / TICKS_PER_SECOND
            objects[tracked, free[0]] = object_features(rows, age, travel)[tracked]
            motion[tracked, free[0]] = motion_features(rows)[tracked]
            places[tracked, free[0]] = place[tracked]
    return Scene(objects, motion, places, *_deserved_view(actors))


def _cast(random: Generator, camera_height: float, camera_speed: float) -> list[Actor]:
    table = MOVING_CAMERA_LEADS if camera_speed else STILL_CAMERA_LEADS
    chances = np.array(list(table.values()))
    leads = list(table)[random.choice(len(table), p=chances / chances.sum())]
    court = random.normal(size=2) * 6
    actors = [
        act(
            random,
            role,
            camera_height,
            camera_speed,
            court + random.normal(size=2) if role is cast.PLAYER else None,
        )
        for role in leads
    ]
    bustle = random.choice([0.2, 1, 2.5], p=[0.3, 0.5, 0.2])
    for role, usual in EXTRAS.items():
        for _ in range(random.poisson(usual * bustle)):
            named = (
                replace(role, kind=Kind(int(random.integers(1, 5))))
                if role is cast.PHANTOM
                else role
            )
            actors.append(act(random, named, camera_height, camera_speed))
    for _ in range(random.poisson(random.choice([0.3, 3])) if camera_speed else 0):
        actors.append(act(random, cast.SCENERY, camera_height, camera_speed))
    sunny = random.random() < 0.3
    for actor in [actor for actor in actors if actor.role.kind == Kind.PERSON]:
        actors += [cast.shadow_of(random, actor)] if sunny and actor.limbs.any() else []
        actors += [cast.gear_of(random, actor)] if actor.geared else []
    return actors


def _deserved_view(actors: list[Actor]) -> tuple[Floats, Bools]:
    if not actors:
        return np.zeros((TICKS, 2), np.float32), np.zeros(TICKS, bool)
    extent = np.array([np.maximum(a.size[:, 1], 0.7 * a.size[:, 0]) for a in actors])
    prominence = (np.minimum(extent, 55) / 25) ** 0.6 * extent**2 / (extent**2 + 5**2)
    present = np.array([actor.present for actor in actors])
    interest = prominence * present * [actor.appeal for actor in actors]
    interest = gaussian_filter1d(interest, PATIENCE_SECONDS * TICKS_PER_SECOND, axis=1) * present
    places = np.array([np.column_stack([actor.yaw, actor.pitch]) for actor in actors], np.float32)
    return places[interest.argmax(axis=0), np.arange(TICKS)], interest.max(axis=0) > LEAST_INTEREST
