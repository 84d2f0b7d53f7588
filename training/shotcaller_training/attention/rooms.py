"""Simulated rooms, and the simulated head pose of people who look about in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry.sphere import wrap
from shotcaller.multicam.observe.heads.tracks import RATE_HZ
from shotcaller.multicam.setup.seating import Seating
from shotcaller.timeline.cast import Position
from shotcaller_training.attention.labels import ELSEWHERE, TABLE
from shotcaller_training.attention.meetings import Meeting

LEAST_MEASURED_MOMENTS = 50


@dataclass(frozen=True)
class Poses:
    """People by gaze (the targets, then `ELSEWHERE` and `TABLE`): head pose, in degrees."""

    mean: Floats
    """By yaw and pitch."""
    scatter: Floats
    """By 2 by 2: a square root of the covariance."""


def random_seating(people: Sequence[str], random: Generator) -> Seating:
    """Two sides of a table, a round one, or a panel's arc; filmed from near or far."""
    count, layout = len(people), random.choice(["sides", "round", "arc"], p=[0.45, 0.3, 0.25])
    order = random.permutation(count)
    if layout == "sides":
        along = (order // 2 - (count - 2) / 4) * random.uniform(0.7, 1.2)
        seats = random.uniform(0.6, 1.1) * (-1.0) ** order + 1j * along
    else:
        sweep = 2 * np.pi * random.uniform(*((0.7, 1) if layout == "round" else (0.15, 0.5)))
        radius = max(0.8, random.uniform(0.7, 1.1) * count / sweep)
        seats = -1j * radius * np.exp(1j * sweep * ((order + 0.5) / count - 0.5))

    def jitter(metres: float) -> Floats:
        return np.asarray(random.normal(0, metres, (count, 2)) @ [1, 1j])

    seats = seats + jitter(0.1)
    if layout == "arc" and random.random() < 0.6:
        cameras = seats.mean() + 4j + jitter(0.8)
    else:
        cameras = -random.uniform(0, 1.5) * seats + jitter(0.3)
    wall = np.abs(seats).max() + random.uniform(1, 2.5)
    bearing = np.pi / 2 + random.normal(0, 0.3) + (random.random() < 0.25) * random.uniform(0, 6.3)
    slides = wall * np.exp(1j * bearing)
    whiteboard = slides * np.exp(1j * random.choice([-1, 1]) * random.uniform(0.3, 1.5))
    return Seating(
        dict(zip(people, map(_position, seats), strict=True)),
        dict(zip(people, map(_position, cameras), strict=True)),
        _position(slides),
        _position(whiteboard),
    )


def _position(point: complex) -> Position:
    return point.real, point.imag


def random_poses(seating: Seating, people: Sequence[str], random: Generator) -> Poses:
    """What the geometry gives, with the habits of each person and the errors of a pose model."""
    count = len(people)
    ahead = np.nanmean(seating.head_yaws_degrees(people, head_share=0), axis=1, keepdims=True)
    turns = wrap(seating.head_yaws_degrees(people, head_share=1) - ahead)
    yaws = np.pad(np.nan_to_num(turns), ((0, 0), (0, 2))) * random.uniform(0.35, 0.8, (count, 1))
    yaws += ahead + random.normal(0, 7, (count, 1)) + random.normal(0, 5, yaws.shape)
    raised, lowered = random.uniform(1, 10, 2), -random.uniform(5, 18, 2)
    pitches = np.concatenate([np.zeros(count), raised, lowered]) + random.normal(0, 2, yaws.shape)
    pitches += random.normal(2, 7, (count, 1))
    noise = (
        random.uniform(0.3, 1.2) * np.array([20, 10]) * random.lognormal(0, 0.25, (*yaws.shape, 2))
    )
    noise[:, ELSEWHERE] += (12, 5)
    noise[:, TABLE] += (5, 3)
    return Poses(np.stack([yaws, pitches], axis=-1), noise[..., None] * np.eye(2))


def measured_poses(meetings: Sequence[Meeting]) -> Poses:
    """The poses in meetings that were held in one room, with their people in the same order."""
    gaze = np.concatenate([m.gaze for m in meetings if m.gaze is not None])
    heads = np.concatenate([m.heads for m in meetings if m.gaze is not None])
    count, kinds = gaze.shape[1], meetings[0].labels.shape[1] + 2
    mean, scatter = np.zeros((count, kinds, 2)), np.zeros((count, kinds, 2, 2))
    for person in range(count):
        seen = ~np.isnan(heads[:, person, 0])
        for target in range(ELSEWHERE, kinds - 2):
            chosen = seen & (gaze[:, person] == target)
            angles = heads[chosen if chosen.sum() >= LEAST_MEASURED_MOMENTS else seen, person]
            mean[person, target] = angles.mean(0)
            scatter[person, target] = np.linalg.cholesky(np.cov(angles.T) + np.eye(2))
    return Poses(mean, scatter)


def varied(poses: Poses, random: Generator) -> Poses:
    """The same room with other people in it."""
    shifts = random.normal(0, (6, 4), (len(poses.mean), 1, 2))
    mean = poses.mean * random.uniform(0.8, 1.2) + shifts + random.normal(0, 2, poses.mean.shape)
    return replace(poses, mean=mean, scatter=poses.scatter * random.uniform(0.6, 1.2))


def simulate_heads(gaze: Ints, poses: Poses, random: Generator, *, vary_timing: bool) -> Floats:
    """Moments by people by yaw and pitch. Heads swing round as gaze shifts, and errors linger."""
    lead, inertia, error_seconds = 1, 0.42, 1.8
    if vary_timing:
        lead, inertia = int(random.integers(-1, 2)), random.uniform(0.1, 0.6)
        error_seconds = random.uniform(0.5, 4)
    people = np.arange(gaze.shape[1])
    looked_at = np.roll(np.maximum(gaze, ELSEWHERE), -lead, axis=0)
    memory = np.exp(-1 / RATE_HZ / error_seconds)
    white = random.standard_normal((*gaze.shape, 2))
    errors = lfilter([np.sqrt(1 - memory**2)], [1, -memory], white, axis=0)
    aims = lfilter([1 - inertia], [1, -inertia], poses.mean[people, looked_at], axis=0)
    heads = aims + np.einsum("tpij,tpj->tpi", poses.scatter[people, looked_at], errors)
    heads += random.normal(0, random.uniform(0.3, 3 if vary_timing else 1), heads.shape)
    return wrap(heads).astype(np.float32)
