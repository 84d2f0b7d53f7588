"""Render the MLT and Kdenlive exports with `melt`, and measure where their views point.

    python -m benchmarks.mlt_render [CASE...]

Needs `melt`, and bigsh0t's `eq_to_rect` among its frei0r plug-ins. In the footage, each pixel's
colour is its direction, and one frame in the middle of the second shot is black.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import shotcaller
from shotcaller.geometry import sphere
from shotcaller.timeline.plan import Plan, Shot, Source, ViewKey
from tests.support.cameras import tagged
from tests.support.programs import pictures, write_pictures
from tests.support.spheres import compass, read_compass

VIEWS = {3: (150, 0, 0, 70), 12: (-150, 30, 20, 100), 20: (-60, -40, -30, 60), 29: (0, 10, 0, 90)}
CASES = {
    "equirectangular": ("equirectangular", (480, 270), (0, 0, 0)),
    "9:16, with a pose": ("equirectangular", (270, 480), (30, 10, -15)),
    "top-bottom": ("top-bottom", (480, 270), (0, 0, 0)),
    "side-by-side": ("side-by-side", (480, 270), (0, 0, 0)),
}


def plan_of(folder, projection, size, pose):
    frames = np.array([compass(240 if projection == "side-by-side" else 480)] * 30)
    frames[25] = 0
    if axis := {"top-bottom": 1, "side-by-side": 2}.get(projection):
        frames = np.concatenate([frames, 255 - frames], axis)
    clip = tagged(write_pictures(folder / "a & b.mp4", frames, rate="30000/1001"), pose=pose)
    keys = [ViewKey(frame=n, yaw=y, pitch=p, roll=r, fov=f) for n, (y, p, r, f) in VIEWS.items()]
    shots = [Shot(source="a", start=a, end=b, view=keys) for a, b in ((3, 13), (20, 30))]
    source = Source(id="a", path=clip, projection=projection)
    return Plan(rate="30000/1001", size=size, sources=[source], shots=shots)


def main():
    for name, case in CASES.items():
        if name not in (sys.argv[1:] or CASES):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            plan = plan_of(folder, *case)
            ours = pictures(shotcaller.render(plan, folder / "ours.mp4", crf=0), "rgb24")
            for suffix in (".mlt", ".kdenlive"):
                project = shotcaller.export(plan, folder / f"edit{suffix}")
                melted = folder / f"melted{suffix}.mp4"
                coding = f"avformat:{melted}", "vcodec=libx264", "preset=ultrafast", "crf=4", "an=1"
                subprocess.run(
                    ["melt", "-silent", project, "-consumer", *coding],
                    check=True,
                    capture_output=True,
                )
                theirs = pictures(melted, "rgb24")
                dark = [np.flatnonzero(v.max(axis=(1, 2, 3)) < 30).tolist() for v in (ours, theirs)]
                errors = sphere.separation(*(read_compass(v[:, ::4, ::4]) for v in (ours, theirs)))
                worst = np.delete(errors.mean(axis=(1, 2)), dark[0]).max()
                print(f"{name}, {suffix}: worst frame {worst:.2f}°; black at {dark[0]}, {dark[1]}")


if __name__ == "__main__":
    main()
