"""Simulated cameras on real faces, from the GRID corpus, whose lips move during their turns."""

from functools import cache

import av
import numpy as np

from shotcaller.samples.meeting_sound import SAMPLE_RATE
from tests.support.meetings import write_sound
from tests.support.programs import ffmpeg

GRID_RATE = 25
SPEAKING, RESTING = (25, 48), (60, 74)
"""The frames of every clip in which its reader does and does not speak."""


@cache
def portraits(data, face, height):
    """Planes of every frame of one face, 5:4."""
    path = sorted((data / "meetings" / "faces").iterdir())[face % 6]
    with av.open(path) as file:
        frames = [f.reformat(height * 5 // 8 * 2, height, "yuv444p") for f in file.decode(video=0)]
    return np.stack([frame.to_ndarray() for frame in frames])


def pose_at(meeting, person, times):
    """Which of their portraits a person shows at each of these seconds."""
    speaks = np.zeros(len(times), bool)
    for who, first, last in meeting.turns:
        speaks |= (who == person) & (times >= first) & (times < last)
    low, high = np.where(speaks[:, None], SPEAKING, RESTING).T
    played = np.round((times - times[0]) * GRID_RATE).astype(int)
    return low + np.abs(played % (2 * (high - low)) - (high - low))


def film(path, data, meeting, people, sound=None, *options, start=0.0, seconds=None, height=144):
    """`people` side by side, from the meeting's second `start`. `sound` starts there too."""
    times = start + np.arange(round((seconds or meeting.seconds - start) * GRID_RATE)) / GRID_RATE
    columns = [
        portraits(data, meeting.people.index(person), height)[pose_at(meeting, person, times)]
        for person in people
    ]
    frames = np.concatenate(columns, axis=3)
    size = f"{frames.shape[3]}x{height}"
    inputs = ["-f", "rawvideo", "-pix_fmt", "yuv444p", "-s", size, "-r", GRID_RATE, "-i", "-"]
    if sound is not None:
        track = write_sound(
            path.with_suffix(".part"), sound[: len(times) * SAMPLE_RATE // GRID_RATE]
        )
        inputs += ["-i", track]
    encoding = "-pix_fmt", "yuv420p", "-preset", "ultrafast", "-threads", 1
    ffmpeg(*inputs, *encoding, *options, path, stdin=frames.tobytes())
    path.with_suffix(".part").unlink(missing_ok=True)
    return path
