"""The cut's speed, sync and memory, as whole commands with an empty cache, on simulated shoots.

python benchmarks/cut_speed.py hour|heads|render|memory [--prepare]
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from inputs import DATA, made_once
from timing import command, timed

import shotcaller
from shotcaller.multicam.attend.conversation import attention_by_step
from shotcaller.multicam.attend.faces import no_faces
from shotcaller.multicam.steps import STEP_RATE
from shotcaller.timeline.pins import Take
from shotcaller_inference.backend import default_backend
from shotcaller_inference.settings import models_folder
from tests.support import meetings
from tests.support.programs import ffmpeg
from tests.support.talking_heads import film

HOUR = 3600
CLOCKS = {"A": (-12.345, 200), "B": (47.9, -200), "C": (3.21, 60)}
"""When each camera starts, and its drift."""
HD_SECONDS = 60
AAC = "-c:a", "aac", "-aac_coder", "fast", "-ar", 48000, "-ac", 2, "-b:a", "128k"


def long_meeting(people, seconds):
    """Real turns end to end, handed round so that everyone has some."""
    turns, done = [], 0.0
    for index, path in enumerate(sorted((DATA / "meetings" / "turns").glob("ES*[bc].csv"))):
        for who, start, end in meetings.real_turns(DATA, path.stem, 0, seconds - done):
            person = people[(ord(who) - ord("A") + 3 * index) % len(people)]
            turns.append((person, done + start, done + end))
        if (done := max(end for _, _, end in turns) + 1) >= seconds - 5:
            break
    return meetings.simulate(turns, DATA, seconds=seconds, people=list(people))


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


def make_hd(folder):
    """Real faces enlarged to 1080p, with grain and a camera's bit rate."""
    meeting = meetings.simulate(
        meetings.real_turns(DATA, "IS1008b", 900, HD_SECONDS), DATA, people=list("ABCD"),
        seconds=HD_SECONDS,
    )  # fmt: skip
    look = "-vf", "scale=1350:1080,pad=1920:1080:285:0:gray,noise=c0s=5:c0f=t"
    encoding = "-preset", "superfast", "-b:v", "16M", "-g", 25, "-bf", 2, "-threads", 0, *AAC
    for person in meeting.people:
        meetings.write_sound(folder / f"mic_{person}.wav", meeting.microphone(person))
        path = folder / f"cam_{person}.mp4"
        film(path, DATA, meeting, [person], meeting.room(person), *look, *encoding, height=288)
        ffmpeg("-i", path, "-c", "copy", folder / f"side_{person}.mov")


def hd_flags(folder):
    flags = [f"--closeup={person}={folder}/cam_{person}.mp4" for person in "ABCD"]
    return flags + [f"--mic={person}={folder}/mic_{person}.wav" for person in "ABCD"]


def heads(folder, output):
    cameras = sorted(folder.glob("cam_*"))
    decode = sum(timed("ffmpeg", "-i", path, "-f", "null", "-")[0] for path in cameras)
    seconds, peak = command("cut", *hd_flags(folder), "--no-render", "-o", output)
    print(f"4 cameras of {HD_SECONDS} s at 1080p: FFmpeg decodes them in {decode:.1f} s")
    print(f"Planning with head pose: {seconds:.1f} s, {seconds / decode:.2f}×, {peak:.0f} MB")


def render(folder, output):
    """Pins make a cut every 4 s, through all the cameras."""
    sides = [f"--camera={person}={folder}/side_{person}.mov" for person in "ABCD"]
    names = [*"ABCD", *(f"side_{person}" for person in "ABCD")]
    pins = [f"--pin=camera={at}-{at + 4.1:.1f}:{names[at // 4 % 8]}" for at in range(1, 54, 4)]
    command("cut", *hd_flags(folder), *sides, *pins, "--no-heads", "--no-render", "-o", output)
    same = "-preset", "veryfast", "-crf", 18, "-b:a", "192k", output / "transcode.mp4"
    transcode, _ = timed("ffmpeg", "-i", folder / "cam_A.mp4", *same)
    seconds, peak = command("render", output, "-o", output / "video.mp4")
    print(f"{HD_SECONDS} s at 1080p: FFmpeg transcodes one camera in {transcode:.1f} s")
    print(f"Rendering 8 cameras: {seconds:.1f} s, {seconds / transcode:.2f}×, {peak:.0f} MB")


def make_long(folder):
    """Bleed without echo keeps this quick to make."""
    meeting = long_meeting("ABCDEFGH", 3 * HOUR)
    room = sum(meeting.voices)
    room += 1e-3 * meeting.random.standard_normal(len(room), np.float32)
    blank = meetings.write_camera(folder / "blank.mp4", seconds=60)
    for index, (person, voice) in enumerate(zip(meeting.people, meeting.voices, strict=True)):
        meetings.write_sound(folder / f"mic_{person}.wav", voice + np.float32(0.2) * room)
        sound = meetings.write_sound(folder / "own.wav", meetings.clocked(room, 7.3 * index))
        picture = "-stream_loop", 3 * 60 - 2, "-i", blank
        ffmpeg(*picture, "-i", sound, "-c", "copy", folder / f"cam_{person}.mov")
        sound.unlink()


def memory(folder, output):
    flags = [f"--closeup={person}={folder}/cam_{person}.mov" for person in "ABCDEFGH"]
    flags += [f"--mic={person}={folder}/mic_{person}.wav" for person in "ABCDEFGH"]
    seconds, peak = command("cut", *flags, "--no-heads", "--no-render", "-o", output)
    print(f"Planning 3 hours of 8 cameras and 8 microphones: {seconds:.0f} s, {peak:.0f} MB")
    cast, random = shotcaller.load_plan(output).cast, np.random.default_rng(0)
    faces = no_faces(3 * HOUR * STEP_RATE, 8)
    faces.angles_degrees[:] = random.normal(0, 20, faces.angles_degrees.shape)
    speech = random.random(faces.mouth.shape) < 0.1
    attention_by_step(cast, speech, faces, default_backend(), online=False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Attention for as many heads, with random poses: {peak:.0f} MB")


CASES = {
    "hour": (hour, make_hour),
    "heads": (heads, make_hd),
    "render": (render, make_hd),
    "memory": (memory, make_long),
}

if __name__ == "__main__":
    measure, make = CASES[sys.argv[1]]
    if "--prepare" in sys.argv:
        made_once(make.__name__, make)
        sys.exit()
    # In a process of its own, since a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, *sys.argv, "--prepare"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"SHOTCALLER_MODELS": str(models_folder()), "SHOTCALLER_CACHE": scratch}
        measure(made_once(make.__name__, make), Path(scratch) / "output")
