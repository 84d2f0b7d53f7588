"""The pilot's speed and memory as whole commands with an empty cache, beside FFmpeg's.

python benchmarks/pilot_speed.py render|analysis|memory [--width N] [--seconds N] [--hevc]

The input is a real dancer circling over a real panorama, with grain, at a camera's bit rate.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from inputs import DATA, made_once
from pilot_clips import RATE, Scene, composite
from timing import command, timed

from shotcaller.geometry import lens
from shotcaller_inference.settings import models_folder
from tests.support.programs import ffmpeg

LOOP_SECONDS = 10
SCENE = Scene(
    "outdoor_3", [0, 110, 180, 270, 360], [-8, -4, -8], [26], ((-70, -12, 50),), 0, 60, LOOP_SECONDS
)
FOV = 80


def source(width, hevc):
    def make_small(folder):
        composite(DATA, SCENE, folder / "clip.mp4")

    def make(folder):
        small = made_once("pilot-small", make_small) / "clip.mp4"
        codec = ("libx265", "-pix_fmt", "yuv420p10le") if hevc else ("libx264",)
        grain = "-vf", f"scale={width}:{width // 2},noise=c0s=4:c0f=t"
        rate = "-b:v", f"{round(60 * width / 3840)}M", "-g", RATE, "-bf", 2, "-preset", "superfast"
        sound = "-f", "lavfi", "-i", f"anoisesrc=d={LOOP_SECONDS}:a=0.1"
        ffmpeg("-i", small, *sound, *grain, "-c:v", *codec, *rate, "-ac", 2, folder / "clip.mp4")

    return made_once(f"pilot-{width}{'-hevc' * hevc}", make) / "clip.mp4"


def render(clip, seconds, scratch):
    frames = np.arange(seconds * RATE)
    yaws, pitches = (frames * 0.7 + 330) % 360 - 180, 10 * np.sin(frames / 40)
    rows = "".join(
        f"{f},{y:.3f},{p:.3f},{FOV}\n" for f, y, p in zip(frames, yaws, pitches, strict=True)
    )
    (scratch / "path.csv").write_text("frame,yaw,pitch,fov\n" + rows)
    (scratch / "commands").write_text(
        "".join(
            f"{max(frame - 0.5, 0) / RATE:.4f} v360 yaw {yaw:.3f}, v360 pitch {pitch:.3f};\n"
            for frame, yaw, pitch in zip(frames, yaws, pitches, strict=True)
        )
    )
    tall = lens.scaled_fov(FOV, 9 / 16)
    for interpolation in ("linear", "cubic"):
        options = (
            "--path",
            "path.csv",
            "--interpolation",
            interpolation,
            "-o",
            f"{interpolation}.mp4",
        )
        ours, peak = command("render", clip, *options, cwd=scratch)
        v360 = f"v360=e:flat:{interpolation}:h_fov={FOV}:v_fov={tall}:w=1920:h=1080:reset_rot=1"

        def theirs(filters, length):
            encoder = "-preset", "veryfast", "-crf", 18, "-t", length, "-y", "theirs.mp4"
            return timed("ffmpeg", "-i", clip, "-vf", filters, *encoder, cwd=scratch)[0]

        fixed = theirs(v360, seconds)
        # The time of a moving v360 is the same for every frame, and far too long for all of them.
        short, longer = (theirs(f"sendcmd=f=commands,{v360}", length) for length in (0.2, 1.2))
        moving = short + (longer - short) * (seconds - 0.2)
        print(
            f"{interpolation}: {ours:.1f} s, {peak:.0f} MB; v360 fixed {fixed:.1f} s "
            f"({ours / fixed:.2f}× its time); v360 with sendcmd {moving:.0f} s, from 1.2 s of it "
            f"({moving / ours:.1f}× as fast)"
        )


def analysis(clip, seconds, scratch):
    decode, _ = timed("ffmpeg", "-i", clip, "-an", "-f", "null", "-")
    ours, peak = command("pilot", clip, "--no-render", "-o", scratch / "out")
    print(f"{ours:.1f} s, {peak:.0f} MB; bare decode {decode:.1f} s ({ours / decode:.2f}×)")
    again, _ = command(
        "replan", scratch / "out", "--pin=follow=1:-70,-12", "--no-render", "-o", scratch / "out"
    )
    print(f"The replan command, with its timelines and overview: {again:.2f} s")


def memory(clip, seconds, scratch):
    ours, peak = command("pilot", clip, "-o", scratch / "out")
    print(f"The whole job on {seconds} s: {ours:.1f} s, {peak:.0f} MB")


CASES = {case.__name__: case for case in (render, analysis, memory)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("case", choices=[*CASES, "prepare"])
    parser.add_argument("--width", type=int, default=3840)
    parser.add_argument("--seconds", type=int, default=LOOP_SECONDS)
    parser.add_argument("--hevc", action="store_true")
    given = parser.parse_args()
    if given.case == "prepare":
        sys.exit(not source(given.width, given.hevc))
    # In a process of its own, since a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, __file__, "prepare", *sys.argv[2:]], check=True)
    with tempfile.TemporaryDirectory() as name:
        scratch, loop = Path(name), source(given.width, given.hevc)
        os.environ |= {"SHOTCALLER_MODELS": str(models_folder()), "SHOTCALLER_CACHE": name}
        ffmpeg(
            "-stream_loop", -1, "-i", loop, "-t", given.seconds, "-c", "copy", scratch / "clip.mp4"
        )
        CASES[given.case](scratch / "clip.mp4", given.seconds, scratch)
