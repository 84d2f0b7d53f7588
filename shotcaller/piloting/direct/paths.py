"""From what there is to frame at each tick of a take, to the view in each of its frames.

Every step is local, so a correction changes nothing far from it.
"""

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from shotcaller.arrays import Floats, Ints, runs
from shotcaller.geometry import lens, sphere
from shotcaller.geometry.smoothing import Operator, smooth
from shotcaller.piloting.direct.framing import STEEPEST_PITCH, Framing, yaw_leverage
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND

PAN = Operator(moving=45, brisk=0.12, accelerating=120, jerking=600)
TILT = Operator(moving=60, brisk=0.15, accelerating=200, jerking=1000)
ZOOM = Operator(moving=200, brisk=100, accelerating=50_000, jerking=100_000)
HANDOVER_TICKS = 6
HANDOVER_DEGREES_PER_TICK = 4
STILL_DEGREES_PER_TICK = 0.004
SHORTEST_HOLD_TICKS = 5


def solve_path(directions: Floats, sizes: Floats, handovers: Ints, framing: Framing) -> Floats:
    """Yaw, pitch and fov at each tick. `sizes` are NaN where there is no subject."""
    count, weights = len(directions), np.ones(len(directions))
    steps = sphere.offsets(sphere.facing(directions[:-1]), directions[1:])
    # A handover is a step in the target, which is to be eased across rather than hit.
    for tick in handovers:
        apart = float(np.hypot(*steps[tick - 1]))
        if apart > 2:
            reach = max(HANDOVER_TICKS, round(apart / HANDOVER_DEGREES_PER_TICK / 2))
            weights[max(tick - reach, 0) : tick + reach] = 0.05 * (HANDOVER_TICKS / reach) ** 4
            steps[tick - 1] = 0
    steps = np.vstack([steps, steps[-1:] if count > 1 else [[0, 0]]])
    velocity = TICKS_PER_SECOND * gaussian_filter1d(steps, 5, axis=0)

    empty, sizes = np.isnan(sizes[:, 0]), np.nan_to_num(sizes)
    wanted = np.where(empty, framing.calm_fov, framing.fov(sizes, np.hypot(*velocity.T)))
    wanted = maximum_filter1d(wanted, TICKS_PER_SECOND)
    nearby = 20 * TICKS_PER_SECOND
    fov = smooth(wanted, np.ones(count), np.full(count, 20), ZOOM)
    fov = fov.clip(minimum_filter1d(wanted, nearby), maximum_filter1d(wanted, nearby))

    aim = framing.aim(directions, sizes[:, 1], fov, velocity[:, 0])
    yaw, pitch = sphere.angles(sphere.unit(gaussian_filter1d(aim, 1, axis=0, mode="nearest")))
    leverage, tall = yaw_leverage(pitch), lens.scaled_fov(fov, 1 / framing.aspect)
    room = (np.column_stack([fov, tall]) - sizes).clip(min=0) / 2
    tolerance = np.maximum(0.5 * room, 0.08 * fov[:, None]) / weights[:, None]
    yaw = smooth(np.unwrap(yaw, period=360), weights * leverage**2, tolerance[:, 0] / leverage, PAN)
    pitch = smooth(pitch, weights, tolerance[:, 1], TILT).clip(-STEEPEST_PITCH, STEEPEST_PITCH)
    return np.column_stack([_settled(values) for values in (yaw, pitch, fov)])


def per_frame(path: Floats, tick_frames: Ints, frames: range) -> Floats:
    if len(path) < 4:
        return np.tile(path[0], (len(frames), 1))
    # Ticks fall on whole frames, so are uneven at some rates, while the solver takes them as even.
    padded = np.pad(tick_frames.astype(float), 8, "reflect", reflect_type="odd")
    even, wanted = gaussian_filter1d(padded, 2)[8:-8], np.array(frames)
    before = (even.searchsorted(wanted) - 1).clip(0, len(path) - 2)
    holding = path[before] == path[before + 1]
    return np.where(holding, path[before], make_interp_spline(even, path, k=3)(wanted))


def _settled(values: Floats) -> Floats:
    """The solver leaves a creep of a few pixels a minute in a hold; make it exact."""
    still = np.abs(np.diff(values)) < STILL_DEGREES_PER_TICK
    holds = [
        slice(start, end + 1)
        for start, end in runs(still)
        if still[start] and end - start >= min(SHORTEST_HOLD_TICKS, len(still))
    ]
    levels = np.full(len(values), np.nan)
    for hold in holds:
        levels[hold] = values[hold].mean()
    if not holds:
        return values
    # What that shifts is made up in the first second of each move.
    held, ticks = ~np.isnan(levels), np.arange(len(values))
    known = held | ~maximum_filter1d(held, 2 * TICKS_PER_SECOND)
    shifts = np.interp(ticks, ticks[known], np.nan_to_num(levels - values)[known])
    return np.where(held, levels, values + shifts)
