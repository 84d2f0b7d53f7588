"""Who is in a simulated scene and how they move, on flat ground, in metres."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from shotcaller.arrays import Floats
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND, Kind

TICKS = 100
Range = tuple[float, float]


@dataclass(frozen=True)
class Role:
    kind: Kind
    appeal: float
    """How much a viewer wants to watch it while it is active, against others of its size."""
    speed: Range = (0.0, 0.0)
    limbs: Range = (0.0, 0.0)
    """How fast its parts move against each other, in its own heights a second."""
    distance: Range = (2.0, 14.0)
    tall: Range = (1.5, 1.9)
    shape: Range = (0.25, 0.5)
    """Width over height."""
    active_share: float = 0.85
    idle_appeal: float = 0.45
    turning: float = 0.4
    """Radians a second."""
    geared: float = 0.0
    """The chance that it has a board, bike or ball."""
    keeps_up: bool = False
    """It travels with the camera."""
    brief: bool = False
    sway: Range = (0.0, 0.0)
    """How far the wind swings it to and fro, in its own heights."""


ATHLETE = Role(
    Kind.PERSON,
    3.6,
    (2, 8),
    (0.03, 0.25),
    (3, 18),
    shape=(0.3, 0.9),
    geared=0.55,
    idle_appeal=1.3,
    turning=0.7,
)
PLAYER = replace(ATHLETE, appeal=3.2, speed=(1, 4), limbs=(0.06, 0.25), geared=0.3, turning=2.0)
DANCER = Role(
    Kind.PERSON, 3.0, (0, 0.6), (0.05, 0.3), (2, 9), shape=(0.3, 0.8), idle_appeal=1.3, turning=3.0
)
WALKER = Role(Kind.PERSON, 1.7, (0.4, 1.6), (0.01, 0.07), (2, 20), active_share=0.8, geared=0.02)
BYSTANDER = Role(
    Kind.PERSON,
    0.6,
    (0.05, 0.45),
    (0.005, 0.035),
    (0.9, 16),
    active_share=0.3,
    idle_appeal=0.42,
    geared=0.05,
    turning=3.0,
)
SITTER = replace(
    BYSTANDER,
    speed=(0, 0.1),
    distance=(0.6, 7),
    tall=(0.7, 1.3),
    shape=(0.45, 1.0),
    active_share=0.6,
    appeal=0.7,
)
POSTER = Role(Kind.PERSON, 0.22, distance=(1.5, 12), tall=(1, 3), idle_appeal=0.22)
HOLDER = Role(
    Kind.PERSON,
    1.6,
    (0, 0.1),
    (0.01, 0.08),
    (0.25, 1.2),
    shape=(0.35, 1.6),
    idle_appeal=1.5,
    keeps_up=True,
    turning=3.0,
)
RIDER = replace(
    HOLDER, appeal=3.6, idle_appeal=3.0, distance=(0.8, 2.2), limbs=(0.04, 0.2), geared=0.9
)
COMPANION = replace(
    ATHLETE, speed=(0.2, 1.5), distance=(2, 7), keeps_up=True, idle_appeal=3.0, geared=0.75
)
PASSER_BY = replace(WALKER, appeal=1.0, limbs=(0.02, 0.2), distance=(2.5, 12), active_share=0.95)
"""Someone on foot near a camera that is carried along. Parallax makes them look lively."""
ANIMAL = Role(
    Kind.ANIMAL, 1.9, (0.1, 3), (0.05, 0.3), (0.8, 8), (0.3, 1.2), (0.8, 2), 0.7, 0.35, 1.0
)
TRAFFIC = Role(
    Kind.VEHICLE, 1.5, (1.5, 12), (0, 0.01), (5, 30), (1.4, 3), (1.2, 3), 0.95, 0.1, 0.05
)
PARKED = replace(
    TRAFFIC, speed=(0, 0), limbs=(0, 0), appeal=0.02, idle_appeal=0.02, distance=(3, 30)
)
UNKNOWN = replace(
    ANIMAL,
    kind=Kind.MOVER,
    appeal=1.7,
    speed=(0.4, 6),
    tall=(0.4, 2),
    shape=(0.4, 1.8),
    distance=(1.5, 12),
    active_share=0.9,
)
FLICKER = Role(
    Kind.MOVER,
    0.02,
    (0, 0.15),
    (0.01, 0.15),
    (2, 15),
    (0.3, 2),
    (0.5, 3),
    0.7,
    0.02,
    6.0,
    brief=True,
)
SCENERY = replace(
    FLICKER, speed=(0, 8), limbs=(0.05, 0.5), tall=(0.5, 8), active_share=0.95, turning=0.5
)
"""What a travelling camera passes, where its parallax is taken for movement."""
SWAYING = replace(
    FLICKER, speed=(0, 0), limbs=(0.05, 0.4), shape=(0.3, 2), sway=(0.03, 0.4), brief=False
)
"""Grass, leaves and flags, which move all the time and get nowhere."""
PHANTOM = replace(PARKED, distance=(1, 15), tall=(0.2, 1.5), shape=(0.3, 2.5), brief=True)


@dataclass(frozen=True)
class Actor:
    """The truth about one thing, at each tick, as seen from the camera."""

    role: Role
    yaw: Floats
    pitch: Floats
    size: Floats
    pace: Floats
    """Its own speed across the line of sight, in degrees a second."""
    parallax: Floats
    """How fast the ground beside it slides by, likewise."""
    limbs: Floats
    appeal: Floats
    present: Floats
    geared: bool


def wandering(random: Generator, seconds: float, columns: int = 1) -> Floats:
    """Smooth noise of about unit size that changes over about this long."""
    sigma = seconds * TICKS_PER_SECOND
    noise = gaussian_filter1d(random.standard_normal((TICKS + 60, columns)), sigma, axis=0)
    return np.asarray(noise[30:-30] * np.sqrt(3.5 * sigma))


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low + 0.003), np.log(high + 0.003))) - 0.003)


def act(
    random: Generator,
    role: Role,
    camera_height: float,
    camera_speed: float,
    near: Floats | None = None,
) -> Actor:
    """`near` is a place to be at half-way through, for those who play together."""
    threshold = np.quantile(random.standard_normal(200), 1 - role.active_share)
    active = gaussian_filter1d(1.0 * (wandering(random, 1.2)[:, 0] > threshold), 3)
    speed = random.uniform(*role.speed) * active * np.exp(0.2 * wandering(random, 0.6)[:, 0])
    heading = (
        random.uniform(0, 7) + np.cumsum(role.turning * wandering(random, 0.6)) / TICKS_PER_SECOND
    )
    own = speed[:, None] * np.column_stack([np.sin(heading), np.cos(heading)])
    tall = random.uniform(*role.tall)
    if role.sway[1]:
        swing = (
            tall * log_uniform(random, *role.sway) * wandering(random, random.uniform(0.1, 0.5), 2)
        )
        own = np.gradient(swing, axis=0) * TICKS_PER_SECOND
    camera = np.array([0, camera_speed])
    place = np.cumsum(own - camera * (not role.keeps_up), axis=0) / TICKS_PER_SECOND
    bearing, distance = random.uniform(0, 7), log_uniform(random, *role.distance)
    start = distance * np.array([np.sin(bearing), np.cos(bearing)]) if near is None else near
    place += start - place[random.integers(20, TICKS - 20)]
    away = np.maximum(np.hypot(*place.T), 0.6 * role.distance[0])

    floor = -camera_height
    if role.kind == Kind.MOVER and random.random() < 0.4:
        floor += random.uniform(0, 4)
    if role.appeal > 3 and random.random() < 0.4:
        floor = floor + 0.8 * wandering(random, 0.3)[:, 0].clip(min=0) * active
    top, bottom = (np.degrees(np.arctan2(level, away)) for level in (floor + tall, floor))
    wide = np.degrees(
        2 * np.arctan(tall * random.uniform(*role.shape) / 2 / np.hypot(away, floor + tall / 2))
    )
    across = np.column_stack([place[:, 1], -place[:, 0]]) / away[:, None] ** 2
    geared = bool(random.random() < role.geared)
    appeal = role.idle_appeal + active * (role.appeal - role.idle_appeal)
    present = np.ones(TICKS)
    if role.brief or random.random() < 0.2:
        first, length = (
            random.integers(-20, TICKS),
            random.integers(5, 50) * (1 if role.brief else 3),
        )
        present = 1.0 * (np.abs(np.arange(TICKS) - first) < length)
    return Actor(
        role=role,
        yaw=np.degrees(np.unwrap(np.arctan2(*place.T))),
        pitch=(top + bottom) / 2,
        size=np.column_stack(
            [wide, np.maximum(top - bottom, 0.6 * wide if camera_height > 2 else 0)]
        ),
        pace=np.degrees(np.abs(((own + camera * role.keeps_up) * across).sum(axis=1))),
        parallax=np.degrees(camera_speed * np.hypot(across[:, 1], 0.4 / away)),
        limbs=log_uniform(random, *role.limbs) * (0.15 + 0.85 * active),
        appeal=appeal * (1.2 if geared else 1) * np.exp(0.15 * random.standard_normal()),
        present=present,
        geared=geared,
    )


def shadow_of(random: Generator, actor: Actor) -> Actor:
    """A flat shape that moves with its owner, and that nobody wants to watch."""
    height = actor.size[:, 1]
    return replace(
        actor,
        role=replace(FLICKER, brief=False),
        yaw=actor.yaw + random.uniform(-1.1, 1.1) * height,
        pitch=(actor.pitch - height * random.uniform(0.3, 0.7)).clip(min=-80),
        size=np.outer(height, [random.uniform(0.2, 0.8), random.uniform(0.05, 0.25)]),
        limbs=actor.limbs + 0.3 * actor.pace / np.maximum(height, 5) + 0.05,
        appeal=np.zeros(TICKS),
        geared=False,
    )


def gear_of(random: Generator, actor: Actor) -> Actor:
    height = actor.size[:, 1]
    return replace(
        actor,
        role=replace(actor.role, kind=Kind.GEAR),
        pitch=(actor.pitch - height * random.uniform(0.1, 0.5)).clip(min=-85),
        size=np.outer(height, [random.uniform(0.15, 0.8), random.uniform(0.1, 0.55)]),
        appeal=0.3 * actor.appeal,
        geared=False,
    )
