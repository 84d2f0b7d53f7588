"""`path.csv`: the view in each frame of the programme."""

from pathlib import Path

import numpy as np

from shotcaller.timeline.fields import NARROWEST_FOV, WIDEST_FOV
from shotcaller.timeline.keyframes import programme_path, view_keys
from shotcaller.timeline.plan import Plan, ViewKey
from shotcaller.timeline.tables import read_table

DEFAULT_FOV = 75.0
ROW = "%d,%.6f,%.3f,%.3f,%.3f,%.3f\n"
BATCH_ROWS = 10_000


def path_csv(plan: Plan) -> str:
    path, parts = programme_path(plan), ["frame,time,yaw,pitch,roll,fov\n"]
    for first in range(0, len(path), BATCH_ROWS):
        views = path[first : first + BATCH_ROWS]
        frames = first + np.arange(len(views))
        values = np.c_[frames, frames / float(plan.rate), views].ravel().tolist()
        parts.append((ROW * len(views) % tuple(values)).replace("nan", ""))
    return "".join(parts)


def read_path(path: Path) -> tuple[list[ViewKey], int]:
    """The keyframes in a file, and its last frame. `time` is ignored: `frame` is exact."""
    table = read_table(path, required=["frame", "yaw", "pitch"])
    frames = table.frames()
    columns = np.broadcast_arrays(
        table.numbers("yaw", -1e6, 1e6),
        table.numbers("pitch", -90, 90),
        table.numbers("roll", -1e6, 1e6) if "roll" in table.columns else 0.0,
        table.numbers("fov", NARROWEST_FOV, WIDEST_FOV) if "fov" in table.columns else DEFAULT_FOV,
    )
    order = np.argsort(frames)
    return view_keys(np.stack(columns, -1)[order], frames[order]), int(frames.max())
