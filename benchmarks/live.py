"""Pace, memory and delay of `shotcaller live`, fed over loopback by senders on the same cores.

python benchmarks/live.py pilot|cut|speakers [--seconds 600]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack

import numpy as np
import psutil
import soxr
from inputs import DATA, made_once

from shotcaller.samples.meeting_sound import SAMPLE_RATE
from shotcaller.streaming.cut.listener import Listener
from shotcaller.streaming.cut.vision_mixer import VisionMixer
from shotcaller.timeline.cast import Camera, Cast, Person
from shotcaller.timeline.plan import Style
from shotcaller_inference.backend import default_backend
from tests.support.meetings import simulate, write_sound
from tests.support.programs import ffmpeg
from tests.support.services import free_port
from tests.support.shows import running, sending

PEOPLE = "Ana", "Ben", "Cleo", "Dev"
TURN_SECONDS, PAUSE_SECONDS, LOOP_SECONDS = 4.6, 0.4, 20
CAMERA = "-preset", "superfast", "-tune", "zerolatency", "-g", 30, "-pix_fmt", "yuv420p"
CLIP = DATA / "sphere" / "labelled" / "classroom.mp4"


def film_sphere(folder):
    picture = "-vf", "scale=1920:960,setsar=1,fps=30", "-b:v", "8M"
    ffmpeg("-i", CLIP, "-t", 14, *picture, *CAMERA, folder / "sphere.mp4")


def film_meeting(folder):
    """Real voices take turns, over real footage that costs a camera's worth to decode."""
    period = TURN_SECONDS + PAUSE_SECONDS
    turns = [(name, PAUSE_SECONDS + n * period, (n + 1) * period) for n, name in enumerate(PEOPLE)]
    meeting = simulate(turns, DATA, seconds=LOOP_SECONDS)
    picture = "-t", LOOP_SECONDS, "-vf", "scale=1280:720,fps=30", "-b:v", "3M", "-an"
    ffmpeg("-stream_loop", 1, "-i", CLIP, *picture, *CAMERA, folder / "picture.mp4")
    for name in PEOPLE:
        sound = write_sound(folder / f"{name}.wav", meeting.microphone(name))
        inputs = "-i", folder / "picture.mp4", "-i", sound
        ffmpeg(*inputs, "-c:v", "copy", "-ar", 48000, folder / f"{name}.mp4")


def measure(job, seconds):
    if job == "pilot":
        clips = {"": made_once("live-sphere", film_sphere) / "sphere.mp4"}
    else:
        clips = {name: made_once("live-meeting", film_meeting) / f"{name}.mp4" for name in PEOPLE}
    with ExitStack() as stack:
        folder, inputs = stack.enter_context(tempfile.TemporaryDirectory()), []
        for name, clip in clips.items():
            url = f"tcp://127.0.0.1:{free_port()}"
            stack.enter_context(sending(clip, f"{url}?listen=1", "-omit_video_pes_length", 0))
            inputs += ["--closeup", f"{name}={url}"] if name else [url]
        command = sys.executable, "-m", "shotcaller", "live", *inputs, "-o", folder, "--json"
        show = stack.enter_context(running(*command, "--seconds", seconds, stdout=subprocess.PIPE))
        process, rows, lost = psutil.Process(show.pid), [], 0
        for decision in map(json.loads, show.stdout):
            lost += decision["event"] == "lost"
            if decision["event"] in ("start", "status", "end"):
                used = {"cpu": sum(process.cpu_times()[:2]), "wall": time.monotonic()}
                rows.append(decision | used | {"megabytes": process.memory_info().rss / 2**20})
        assert show.wait() == 0
    first, *_, last = rows
    timed = [row for row in rows[1:] if row["worst_delay_ms"]]
    settled = timed[len(timed) // 10 :]
    print(f"{job}: {last['time']:.0f} s made in {last['wall'] - first['wall']:.1f} s")
    print(f"frames left out: {last['skipped']} of {last['frame']}; inputs lost: {lost}")
    cpu = last["cpu"] - first["cpu"]
    print(f"CPU: {1000 * cpu / last['frame']:.1f} ms a frame, {cpu / last['time']:.2f} cores")
    usual = np.median([row["delay_ms"] for row in timed])
    worst = [row["worst_delay_ms"] for row in timed]
    print(f"delay: median {usual:.0f} ms, most {max(worst)} ms")
    print(f"the worst delay of each 5 s: median {np.median(worst):.0f} ms")
    memory = [
        round(part[-1]["megabytes"]) for part in np.array_split(settled, min(len(settled), 6))
    ]
    print(f"memory, through the run: {memory} MB")


def speakers(seconds):
    """From each turn's first sound to its cut, in programme time, so that no clock is involved."""

    cameras = [Camera(name=name, shows=[name]) for name in PEOPLE]
    cast, everyone = (
        Cast(people=[Person(name=n) for n in PEOPLE], cameras=cameras),
        np.ones(4, bool),
    )
    random, turns, start, who = np.random.default_rng(1), [], 0.5, 0
    while (end := start + random.uniform(3, 8)) < seconds:
        turns.append((PEOPLE[who := (who + random.integers(1, 4)) % 4], start, end))
        start = end + random.uniform(0, 0.8)
    meeting = simulate(turns, DATA, seconds=seconds, people=list(PEOPLE))
    sound = soxr.resample(np.column_stack([*map(meeting.microphone, PEOPLE)]), SAMPLE_RATE, 48000)
    listener, mixer = Listener(4), VisionMixer(cast, Style(online=True), default_backend())
    shown = [0]
    for frame, block in enumerate(sound[: len(sound) // 1600 * 1600].reshape(-1, 1600, 4)):
        shown.append(shown[-1])
        for heard in listener.hear(block, everyone):
            mixer.hear(*heard)
            shown[-1] = mixer.choose(frame / 30, everyone)
    waits = []
    for name, start, end in turns[1:]:
        own = np.abs(
            meeting.voices[person := PEOPLE.index(name)][
                round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)
            ]
        )
        first = start + np.argmax(own > own.std()) / SAMPLE_RATE
        on = np.array(shown[1:][round(first * 30) : round(end * 30)]) == person
        waits.append(np.append(on, True).argmax() / 30)
    middle, high, most = np.percentile(waits, [50, 90, 100])
    within = np.mean(np.array(waits) <= 1)
    print(f"{len(waits)} turns: median {middle:.2f} s, 90% {high:.2f} s, most {most:.2f} s")
    print(f"within 1 s: {within:.0%}; cuts: {np.count_nonzero(np.diff(shown))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["pilot", "cut", "speakers"])
    parser.add_argument("--seconds", type=float, default=600)
    asked = parser.parse_args()
    if asked.job == "speakers":
        speakers(asked.seconds)
    else:
        measure(asked.job, asked.seconds)
