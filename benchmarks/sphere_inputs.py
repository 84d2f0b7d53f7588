"""Simulated 360° footage of any size and length: a real dancer circling over a real panorama."""

from inputs import DATA, made_once
from pilot_clips import RATE, Scene, composite

from tests.support.programs import ffmpeg

LOOP_SECONDS = 10
SCENE = Scene(
    "outdoor_12", [40, -30, -150, -240, -320], [-10, -3, -10], [30], ((110, -14, 45),), 0, 380, 10
)
MEGABITS = {960: 4, 1920: 16, 3840: 60, 5760: 100, 7680: 120}
"""By width, as cameras record H.264. HEVC takes two thirds of it."""


def loop(width, hevc=False):
    """Ten seconds that end where they began, with grain and sound."""

    def make(folder):
        small = made_once("sphere", lambda to: composite(DATA, SCENE, to / "clip.mp4"))
        codec = ("libx264", "-preset", "superfast")
        if hevc:
            codec = "libx265", "-preset", "ultrafast", "-pix_fmt", "yuv420p10le", "-tag:v", "hvc1"
        grain = "-vf", f"scale={width}:{width // 2},noise=c0s=4:c0f=t"
        rate = "-b:v", f"{MEGABITS[width] * (2 / 3 if hevc else 1):.1f}M", "-g", RATE, "-bf", 2
        sound = "-f", "lavfi", "-i", f"anoisesrc=d={LOOP_SECONDS}:a=0.1:seed=1", "-ac", 2
        ffmpeg("-i", small / "clip.mp4", *sound, *grain, "-c:v", *codec, *rate, folder / "clip.mp4")

    return made_once(f"sphere-{width}{'-hevc' * hevc}", make) / "clip.mp4"


def looped(clip, seconds, path):
    ffmpeg("-stream_loop", -1, "-i", clip, "-t", seconds, "-c", "copy", path)
    return path
