"""An hour's cut: how long it takes to plan and to correct, and how well it is synchronised.

python benchmarks/cut_hour.py
"""

import statistics
import time

import numpy as np
from doors import apart, command, empty_cache, timed
from inputs import made_once
from meeting_inputs import AAC, long_meeting

import shotcaller
from shotcaller.timeline.pins import Take
from tests.support import meetings
from tests.support.programs import ffmpeg

HOUR = 3600
CLOCKS = {"A": (-12.345, 200), "B": (47.9, -200), "C": (3.21, 60)}
"""When each camera starts, and its drift."""


def make_hour(folder):
    meeting = long_meeting("ABC", HOUR)
    for person, clock in CLOCKS.items():
        low = meetings.write_sound(folder / "low.wav", meeting.microphone(person))
        ffmpeg("-i", low, "-ar", 48000, "-c:a", "pcm_s24le", folder / f"mic_{person}.wav")
        sound = meetings.clocked(meeting.room(person), *clock)
        meetings.write_camera(folder / f"cam_{person}.mp4", sound, *AAC)
        low.unlink()


def hour(folder, output):
    flags = [f"--closeup={person}={folder}/cam_{person}.mp4" for person in CLOCKS]
    flags += [f"--mic={person}={folder}/mic_{person}.wav" for person in CLOCKS]
    seconds, peak = command("cut", *flags, "--no-heads", "--no-render", "-o", output)
    print(f"An hour, 3 microphones and 3 cameras, sync included: {seconds:.1f} s, {peak:.0f} MB")
    inputs = [part for path in sorted(folder.glob("[cm]*")) for part in ("-i", path)]
    maps = [part for index in range(6) for part in ("-map", f"{index}:a")]
    print(
        f"FFmpeg decoding that sound: {timed('ffmpeg', *inputs, *maps, '-f', 'null', '-')[0]:.1f} s"
    )
    plan = shotcaller.load_plan(output)
    for person, (offset, drift) in CLOCKS.items():
        source = plan.source(f"cam_{person}")
        errors = [
            source.recording_seconds(own) - offset - own / (1 + drift / 1e6)
            for own in (0, source.duration)
        ]
        print(f"{drift:+} ppm: out by {1000 * errors[0]:+.1f} and {1000 * errors[1]:+.1f} ms")
    times, reaches = [], []
    for frame in np.linspace(0.05, 0.95, 20) * plan.frame_count:
        pin = Take(start=int(frame), end=int(frame) + 100, camera="ABC"[int(frame) % 3])
        start = time.perf_counter()
        pinned = shotcaller.replan(plan, pins=[pin])
        times.append(time.perf_counter() - start)
        cuts = [{(shot.start, shot.source) for shot in each.shots} for each in (plan, pinned)]
        moved = [max(pin.start - at, at - pin.end) for at, _ in cuts[0] ^ cuts[1]]
        reaches.append(float(max([0, *moved]) / plan.rate))
    print(
        f"Replanning after a pin: {statistics.median(times):.2f} s ({max(times):.2f} at most); the "
        f"furthest cut that moves is {statistics.median(reaches):.0f} s away ({max(reaches):.0f})"
    )
    seconds, _ = command("replan", output, "--pin=camera=600-610:A", "--no-render", "-o", output)
    print(f"The replan command, with its timelines and overview: {seconds:.1f} s")


if __name__ == "__main__":
    with empty_cache() as scratch:
        hour(apart(made_once, "hour", make_hour), scratch / "output")
