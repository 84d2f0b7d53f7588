"""The paper's agent: select, then steer, one tick at a time and from the past alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere
from shotcaller.piloting.attend.features import MOTION_FEATURES, motion_features
from shotcaller.piloting.attend.regressor import Regressor
from shotcaller.piloting.direct import stage as reasons
from shotcaller.piloting.direct.framing import STEEPEST_PITCH, Framing, yaw_leverage
from shotcaller.piloting.direct.stage import Stage, Take
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND
from shotcaller.timeline.pins import Cut, Follow
from shotcaller_inference.backend import Backend

SHORTEST_TAKE_TICKS = TICKS_PER_SECOND
SETTLED_TICKS = 3 * TICKS_PER_SECOND
# The lead in attention, summed over ticks, that a rival needs. It is less until a scene settles.
OPENING_LEAD, SETTLED_LEAD = 1.0, 5.0
ZOOM_PER_TICK = 0.02
HOLD_DEGREES_PER_TICK = 0.03


class _Selection:
    """The selector's favourite, held until a rival has been ahead for long enough."""

    def __init__(self) -> None:
        self._track: int | None = None
        self._lead = 0.0
        self._pin: Follow | None = None
        self._pin_ticks = 0
        self.pinned = False

    def held(self, stage: Stage) -> Floats | None:
        """Where a pin points, while nothing has turned up there."""
        return None if self._pin is None else stage.pin_direction(self._pin)

    def pin(self, pin: Follow) -> None:
        self._pin, self._track = pin, None
        self._pin_ticks = round(reasons.PINNED_DIRECTION_SECONDS * TICKS_PER_SECOND)

    def row(self, stage: Stage, tick: int, *, settled: bool) -> int | None:
        rows = stage.rows(range(tick, tick + 1))
        if self._pin is not None:
            found, self._pin_ticks = stage.pinned_row(self._pin, rows), self._pin_ticks - 1
            if found is not None or not self._pin_ticks:
                self._pin, self.pinned = None, found is not None
                self._track = None if found is None else int(stage.objects["track"][found])
            return found
        mine = rows[stage.objects["track"][rows] == self._track]
        current = int(mine[0]) if len(mine) else None
        self.pinned &= current is not None
        if self.pinned or not len(rows):
            return current
        best = int(rows[stage.attention.objects[rows].argmax()])
        incumbent = (
            stage.attention.nobody[tick] / 2
            if current is None
            else stage.attention.objects[current]
        )
        self._lead = max(self._lead + stage.attention.objects[best] - incumbent - 0.1, 0)
        needed = (
            0
            if current is None and not settled
            else SETTLED_LEAD
            if settled and current is not None
            else OPENING_LEAD
        )
        if best != current and self._lead > needed:
            self._track, self._lead, current = int(stage.objects["track"][best]), 0.0, best
        return current


@dataclass(frozen=True)
class Move:
    """What one tick decides."""

    cuts: bool
    path: list[Floats]
    """Yaw, pitch and fov in the steady frame, for each frame until the next tick."""
    row: int | None
    """The subject, among the stage's objects."""
    sureness: float
    pin_reason: str | None


@dataclass
class _Shot:
    """The take being made."""

    start_tick: int
    view: Floats
    regressor: Regressor
    velocity: Floats = field(default_factory=lambda: np.zeros(3))
    """Degrees of yaw, pitch and fov a tick."""


class Operator:
    """The camera operator of one scene. Each step reads nothing of its stage but that tick."""

    def __init__(self, framing: Framing, backend: Backend) -> None:
        self._framing, self._backend = framing, backend
        self._selection, self._age = _Selection(), -1
        self._shot: _Shot | None = None

    def step(
        self, stage: Stage, tick: int, frames: int, pin: Follow | None = None, *, cut: bool = False
    ) -> Move:
        framing, selection, shot = self._framing, self._selection, self._shot
        self._age += 1
        if pin:
            selection.pin(pin)
        row = selection.row(stage, tick, settled=self._age > SETTLED_TICKS)
        held = selection.held(stage)
        wanted = _wanted(stage, framing, row, held)
        if shot is None:
            calm = [*sphere.angles(stage.calm_direction(range(tick, tick + 1))), framing.calm_fov]
            shot = self._new_shot(np.array(calm) if wanted is None else wanted)
        elif cut or (_is_far(shot.view, wanted, framing) and stage.may_cut(tick)):
            if pin or cut or self._age - shot.start_tick >= SHORTEST_TAKE_TICKS:
                shot = self._new_shot(shot.view if wanted is None else wanted)
            else:
                wanted = None  # Too soon to cut, and too far to pan.
        cuts, self._shot = shot is not self._shot, shot
        path = _steer(stage, shot, frames, row, wanted)
        if selection.pinned:
            return Move(cuts, path, row, 1, reasons.PINNED_SUBJECT)
        sureness = 0.3 if row is None else float(stage.attention.objects[row])
        return Move(cuts, path, row, sureness, None if held is None else reasons.PINNED_DIRECTION)

    def _new_shot(self, view: Floats) -> _Shot:
        return _Shot(self._age, view, Regressor(self._backend))


def direct(stage: Stage, framing: Framing, backend: Backend) -> Iterator[Take]:
    pins, cuts = stage.pins_by_tick(Follow), stage.pins_by_tick(Cut)
    for scene in stage.observations.scenes:
        operator, moves = Operator(framing, backend), list[Move]()
        for tick in scene:
            frames = len(stage.frames_of(range(tick, tick + 1)))
            move = operator.step(stage, tick, frames, pins.get(tick), cut=tick in cuts)
            if move.cuts and moves:
                yield _take(stage, moves, tick)
                moves = []
            moves.append(move)
        yield _take(stage, moves, scene.stop)


def _wanted(stage: Stage, framing: Framing, row: int | None, held: Floats | None) -> Floats | None:
    """The yaw, pitch and fov that would frame the subject as it is now."""
    if row is None:
        return None if held is None else np.array([*sphere.angles(held), framing.calm_fov])
    rows: Ints = np.array([row])
    size, velocity = (stage.objects[name][rows].astype(float) for name in ("size", "velocity"))
    fov = framing.fov(size, np.hypot(*velocity.T))
    yaw, pitch = sphere.angles(framing.aim(stage.directions[rows], size[:, 1], fov, np.zeros(1)))
    return np.concatenate([yaw, pitch, fov])


def _is_far(view: Floats, wanted: Floats | None, framing: Framing) -> bool:
    if wanted is None:
        return False
    apart = sphere.separation(sphere.direction(*view[:2]), sphere.direction(*wanted[:2]))
    return bool(apart > framing.longest_pan)


def _offset(view: Floats, wanted: Floats) -> Floats:
    """Degrees right and up to go."""
    across = sphere.wrap(wanted[0] - view[0]) * yaw_leverage(wanted[1:2])[0]
    return np.array([across, np.clip(wanted[1], -STEEPEST_PITCH, STEEPEST_PITCH) - view[1]])


def _steer(
    stage: Stage, shot: _Shot, frames: int, row: int | None, wanted: Floats | None
) -> list[Floats]:
    """Decide this tick's movement, and ease into it over the frames until the next."""
    velocity = shot.velocity * 0.6
    if wanted is not None:
        motion = np.zeros(MOTION_FEATURES) if row is None else motion_features(stage.objects[row])
        steering = shot.regressor.steer(_offset(shot.view, wanted), motion)
        steering[0] /= max(np.cos(np.radians(shot.view[1])), 0.5)
        error = wanted[2] - shot.view[2]
        zoom = ZOOM_PER_TICK * np.sign(error) * max(abs(error) - 0.08 * shot.view[2], 0)
        velocity = np.array([*steering, 0.8 * shot.velocity[2] + 0.2 * zoom])
    velocity *= np.interp(
        np.abs(velocity), [HOLD_DEGREES_PER_TICK, 3 * HOLD_DEGREES_PER_TICK], [0, 1]
    )
    frames_per_tick, path = stage.rate / TICKS_PER_SECOND, []
    for frame in range(frames):
        shot.view[1] = np.clip(shot.view[1], -STEEPEST_PITCH, STEEPEST_PITCH)
        path.append(shot.view)
        ease = min((frame + 1) / frames_per_tick, 1)
        shot.view = (
            shot.view + (shot.velocity + ease * (velocity - shot.velocity)) / frames_per_tick
        )
    shot.velocity = velocity
    return path


def _take(stage: Stage, moves: list[Move], end_tick: int) -> Take:
    rows = [move.row for move in moves if move.row is not None]
    reason = next((move.pin_reason for move in reversed(moves) if move.pin_reason), None) or (
        stage.describe(np.array(rows)) if len(rows) > 0.2 * len(moves) else reasons.NO_SUBJECT
    )
    frames = stage.frames_of(range(end_tick - len(moves), end_tick))
    path = np.array([view for move in moves for view in move.path])
    return Take(frames, path, reason, float(np.mean([move.sureness for move in moves])))
