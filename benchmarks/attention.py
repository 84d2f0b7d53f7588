"""The attention model on groups that it was not trained on, and head pose on real pictures.

python benchmarks/attention.py groups MODELS   (trains each network that MODELS lacks: use a GPU)
python benchmarks/attention.py editor|scale|frames|clips
"""

import os
import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from inputs import DATA

from shotcaller.media.probe import probe
from shotcaller.multicam.attend.joint.scores import attention_scores
from shotcaller.multicam.observe.heads.observer import observe_heads
from shotcaller_inference.backend import default_backend
from shotcaller_inference.in_process import InProcessBackend
from shotcaller_inference.settings import models_folder
from shotcaller_training.attention.evaluate import evaluate_attention, hits, score
from shotcaller_training.attention.meetings import group_of, read_meetings
from shotcaller_training.attention.simulate import degraded, in_another_room, without
from tests.support.closeups import closeup_frames, heads_in
from tests.support.labelled_meetings import write_speaker_cut
from tests.support.programs import ffmpeg, shotcaller

MEETINGS = DATA / "meetings"
TRAINING = "--steps", 3600, "--windows", 80


def one_head_missing(meeting, random):
    heads = meeting.heads.copy()
    heads[:, random.integers(len(meeting.people))] = np.nan
    return replace(meeting, heads=heads)


def elsewhere(count):
    return lambda meeting, random: replace(in_another_room(meeting, count, random), seating=None)


CONDITIONS = {
    "fixed pose": lambda meeting, _: meeting,
    "seating inferred": lambda meeting, _: replace(meeting, seating=None),
    "one head missing": one_head_missing,
    "no heads": lambda meeting, _: replace(meeting, heads=meeting.heads * np.nan),
    "one person left out": lambda meeting, random: without(meeting, random.integers(4)),
    "faults as in training": degraded,
    "another room, seating given": lambda meeting, random: in_another_room(meeting, 4, random),
    **{f"another room, {count} people": elsewhere(count) for count in (2, 3, 4, 6, 10)},
}


def groups(models):
    meetings, backends = read_meetings(MEETINGS), {}
    for group in sorted({group_of(meeting.name).upper() for meeting in meetings}):
        folder = Path(models) / group
        if not (folder / "attention.onnx").exists():
            options = "--leave-out", group, "--only", "offline", "-o", folder
            shotcaller("train", "attention", MEETINGS, *options, *TRAINING)
        backends[group] = InProcessBackend(folder)
        report = evaluate_attention(MEETINGS, folder, group=group)
        print(group, report["moments"], report["accuracy"])
    for name, change in CONDITIONS.items():
        random = np.random.default_rng(1)
        found = [hits(change(m, random), backends[group_of(m.name).upper()]) for m in meetings]
        print(name, score(found), flush=True)


def editor():
    """A simulated editor, unlike AMI's rooms, never leaves the speaker."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, model = Path(scratch), Path(scratch) / "model"
        for name in ("turns", "pose", "cameras.csv"):
            (folder / name).symlink_to(MEETINGS / name)
        for name in ("IS1008a", "IS1008b", "IS1001b"):
            write_speaker_cut(folder, name)
        options = "--fine-tune", "--leave-out", "IS1001", "--only", "offline", "-o", model
        start = time.perf_counter()
        shotcaller("train", "attention", folder, *options)
        print(f"Fine-tuning took {time.perf_counter() - start:.0f} s")
        for name, own in (("shipped", None), ("fine-tuned", model)):
            print(name, evaluate_attention(folder, own, group="IS1001")["accuracy"]["model"])


def scale():
    random = np.random.default_rng(0)
    for hours, count, online in ((1, 3, False), (3, 10, False), (3, 10, True)):
        speech = random.random((hours * 18000, count), np.float32)
        heads = 30 * random.standard_normal((*speech.shape, 2), np.float32)
        people, start = [*map(str, range(count))], time.perf_counter()
        attention_scores(people, speech, heads, None, default_backend(), online=online)
        seconds, peak = time.perf_counter() - start, resource.getrusage(0).ru_maxrss / 1024
        print(f"{hours} h, {count} people, online {online}: {seconds:.1f} s, {peak:.0f} MB")


def frames():
    """No true angles exist, but a mirrored picture must give the opposite yaw."""
    pictures = [picture for strip in closeup_frames(DATA).values() for picture in strip]
    pairs = [(heads_in(picture), heads_in(picture[:, ::-1])) for picture in pictures]
    print(f"A head in {sum(bool(heads) for heads, _ in pairs)} of {len(pictures)} frames")
    yaws = np.array(
        [(a[0].yaw_degrees, b[0].yaw_degrees) for a, b in pairs if len(a) == len(b) == 1]
    )
    apart, turned = np.abs(yaws.sum(1)), yaws[np.abs(yaws[:, 0]) > 22.5]
    print(f"Mirrored, {len(yaws)} yaws differ by {np.percentile(apart, [50, 90]).round(1)}°")
    print(f"{(turned.prod(1) < 0).sum()} of {len(turned)} turned heads change side")


def clips(*paths):
    for path in map(Path, paths or sorted(DATA.glob("people/group_*"))):
        times = []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as cache:
                os.environ |= {"SHOTCALLER_MODELS": str(models_folder()), "SHOTCALLER_CACHE": cache}
                start = time.perf_counter()
                ffmpeg("-i", path, "-an", "-f", "null", "-")
                middle = time.perf_counter()
                tracks = observe_heads(probe(path), default_backend())
                times.append((middle - start, time.perf_counter() - middle))
        decode, heads = np.median(times, axis=0)
        print(f"{path.name}: decode {decode:.2f} s, heads {heads:.2f} s, {heads / decode:.2f}×")
        print("  seen", tracks.present.mean(0).round(2), "yaw", np.nanmedian(tracks.yaw_degrees, 0))


if __name__ == "__main__":
    {case.__name__: case for case in (groups, editor, scale, frames, clips)}[sys.argv[1]](
        *sys.argv[2:]
    )
