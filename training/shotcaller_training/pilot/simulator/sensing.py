"""What the observer would make of an actor: late, noisy, sometimes nameless, sometimes not at all.

The rates follow the real observer's on real clips: it misses people under about 8° tall and many
crouching athletes, and a walker's box shows a third of its pace as articulation.
"""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter
from scipy.special import expit

from shotcaller.arrays import Bools, Floats
from shotcaller.geometry import sphere
from shotcaller.piloting.observe.objects import FLOW_BINS, OBJECT, TICKS_PER_SECOND, Kind
from shotcaller.piloting.observe.observations import Objects
from shotcaller_training.pilot.simulator.actors import TICKS, Actor, log_uniform, wandering

_TICKS = np.arange(TICKS)


def sense(random: Generator, actor: Actor, shake_degrees: float) -> tuple[Objects, Floats]:
    """A row for each tick, `attended` where it is tracked; and its yaw and pitch without a wrap."""
    rows = np.zeros(TICKS, OBJECT)
    extent = np.maximum(actor.size.max(axis=1), 3)
    truth = np.column_stack([actor.yaw, actor.pitch])
    velocity = np.gradient(truth, axis=0) * TICKS_PER_SECOND
    velocity[:, 0] *= np.cos(np.radians(actor.pitch))
    _move(random, rows, actor, velocity.clip(-200, 200), shake_degrees)

    knack = (
        random.choice([0.0, 0.3, 0.7, 0.97], p=[0.06, 0.1, 0.14, 0.7])
        if actor.role.appeal > 1.8
        else random.choice([0.4, 0.97], p=[0.2, 0.8])
    )
    lively = (rows["pace"] + 2 * rows["articulation"]) / extent > 0.15
    looked = (_TICKS % TICKS_PER_SECOND == 0) | (
        lively & (random.random(TICKS) < random.uniform(0, 0.2))
    )
    least = 4 if actor.role.kind == Kind.GEAR else 7
    hidden = wandering(random, 0.5)[:, 0] > 1.9
    there = (actor.present > 0) & ~hidden
    detected = looked & there & (random.random(TICKS) < knack * expit((extent - least) / 2))
    detected &= actor.role.kind != Kind.MOVER
    noticed = random.uniform(0.1, 0.5) if actor.parallax.any() else random.uniform(0.5, 1)
    moved = there & lively & (extent > 3.5) & (random.random(TICKS) < noticed) & (_TICKS > 0)

    named = np.maximum.accumulate(detected)
    unseen = _since(detected | moved) / TICKS_PER_SECOND
    rows["attended"] = np.where(named, unseen < 3.2, (np.cumsum(moved) >= 3) & (unseen < 1.5))
    rows["kind"], rows["unseen"] = (
        np.where(named, actor.role.kind, Kind.MOVER),
        np.minimum(unseen, 9),
    )
    sure = 1 - random.uniform(0, 0.35) * (0.1 if knack > 0.9 and not actor.role.brief else 1)
    fading = np.exp(-0.03 * (_since(detected) - 12).clip(min=0))
    rows["confidence"] = np.where(
        named, 0.4 + (sure - 0.4) * fading, 0.6 - 0.3 * 0.95 ** np.cumsum(moved)
    )
    if actor.geared:
        rows["gear"] = random.uniform(0.5, 1) * (
            wandering(random, 1.0)[:, 0] > random.uniform(-1.5, 1.5)
        )

    # Between sightings a track drifts, and one whose object has gone stays where it was.
    drift = (0.03 + 0.05 * ~named[:, None]) * extent[:, None] * wandering(random, 0.25, 2)
    drift *= (0.3 + np.minimum(rows["pace"] / extent, 1))[:, None]
    place = (truth + drift)[np.maximum(_TICKS - _since(there), 0)]
    for name in ("velocity", "pace", "articulation", "change", "flow"):
        rows[name][~there] = 0
    rows["direction"] = sphere.direction(*place.T)
    partial = np.where(named[:, None], 1, random.uniform(0.5, 1.2, 2))
    rows["size"] = actor.size * partial * np.exp(0.07 * wandering(random, 0.7, 2))
    return rows, place


def _move(random: Generator, rows: Objects, actor: Actor, velocity: Floats, shake: float) -> None:
    extent = np.maximum(actor.size.max(axis=1), 3)
    parts = actor.limbs * extent * np.exp(0.5 * wandering(random, 0.2)[:, 0])
    # Shake and parallax leave a trace of motion on things that have none.
    stray = random.uniform(0.03, 0.25) * actor.parallax + 0.3 * shake * random.random()
    error = (0.8 * parts + stray + 0.15 * actor.pace)[:, None] * random.standard_normal((TICKS, 2))
    measured = velocity + error
    rows["velocity"] = lfilter([0.6], [1, -0.4], measured, axis=0)
    rows["pace"] = np.hypot(
        actor.pace * random.uniform(0.5 if actor.role.keeps_up else 0.9, 1) + error[:, 0],
        error[:, 1],
    )
    spill = random.uniform(0.1, 0.45) * np.minimum(actor.pace, 2 * extent) + stray
    articulation = (parts + spill) * np.exp(0.25 * random.standard_normal(TICKS))
    rows["articulation"] = articulation
    stir = (np.hypot(*measured.T) + 3 * articulation + 0.3 * actor.parallax) / extent
    grain = log_uniform(random, 0, 0.03) * random.random(TICKS)
    rows["change"] = random.uniform(0.25, 0.95) * (1 - np.exp(-1.3 * stir)) + grain

    bins = np.arange(FLOW_BINS) * 2 * np.pi / FLOW_BINS
    along = np.exp(5 * np.cos(bins - np.arctan2(measured[:, 1], measured[:, 0])[:, None]))
    speed = np.minimum(np.hypot(*measured.T), 2 * extent) * random.uniform(0.4, 1)
    scatter = gaussian_filter1d(random.exponential(size=along.shape) ** 3, 0.6, axis=1, mode="wrap")
    rows["flow"] = sum(
        amount[:, None] * shape / shape.sum(axis=1, keepdims=True)
        for amount, shape in ((speed, along), (0.6 * articulation, scatter))
    )
    if not actor.parallax.any():
        for name in ("velocity", "pace", "articulation", "flow"):
            rows[name][rows["change"] < 0.015] = 0


def _since(happened: Bools) -> Floats:
    """Ticks since it last did; many, if it has not yet."""
    return np.asarray(_TICKS - np.maximum.accumulate(np.where(happened, _TICKS, -999)))
