"""A simulated meeting as it comes off the cards: four cameras and a recorder, none in sync."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np
import soxr
from scipy.io import wavfile

from shotcaller.arrays import Floats
from shotcaller.errors import InputError
from shotcaller.media import encode
from shotcaller.media.colour import BT601, Colour
from shotcaller.outputs import replacing
from shotcaller.progress import Progress, reported
from shotcaller.rendering.video import check_video_target
from shotcaller.samples.meeting_picture import SIZE, Guest, draw_room
from shotcaller.samples.meeting_sound import SAMPLE_RATE, babble, heard

SECONDS, RATE = 40, 25
GUESTS = [
    Guest("ana", skin=(226, 176, 140), hair=(70, 42, 28), shirt=(60, 140, 200)),
    Guest("ben", skin=(150, 102, 72), hair=(28, 24, 24), shirt=(222, 150, 40)),
    Guest("cleo", skin=(240, 200, 172), hair=(176, 96, 44), shirt=(40, 160, 124)),
]
PITCHES_HZ, GAINS_DB = (205, 110, 170), (0, 9, -6)
TURNS = [
    *((0, 1.0, 8.5), (1, 4.0, 4.4), (1, 9.0, 16.0), (2, 12.5, 12.9)),
    *((0, 16.4, 18.0), (2, 18.2, 19.8), (1, 20.0, 21.6), (0, 21.8, 23.4), (1, 23.6, 25.2)),
    *((2, 25.6, 34.0), (0, 30.0, 30.4), (0, 34.5, 39.0)),
]
"""A guest, and when they start and stop. The shortest are "mm-hm"s."""
CAMERAS = {"ana": (0, -1.3), "ben": (1, 2.52), "cleo": (2, -0.44), "wide": (None, -2.0)}
"""Who each shows, and when it starts."""


def write_meeting(folder: Path, progress: Progress) -> list[Path]:
    random = np.random.default_rng(3)
    voices = np.zeros((len(GUESTS), SECONDS * SAMPLE_RATE), np.float32)
    for talker, start, end in TURNS:
        words = babble(end - start, PITCHES_HZ[talker], random)
        voices[talker, round(start * SAMPLE_RATE) :][: len(words)] = words
    channels = [
        heard(list(voices), np.where(np.arange(len(GUESTS)) == guest, 0, -12).tolist(), random)
        * 10 ** (gain_db / 20)
        for guest, gain_db in enumerate(GAINS_DB)
    ]
    paths = [_write_recorder(folder / "recorder.wav", np.stack(channels, axis=1))]
    mouths = voices.reshape(len(GUESTS), SECONDS * RATE, -1).std(axis=2)
    mouths /= mouths.max()
    for name, (guest, start) in reported(
        CAMERAS.items(), len(CAMERAS), "Filming a meeting", progress
    ):
        levels_db = [-4 if index == guest else -10 for index in range(len(GUESTS))]
        sound = heard(list(voices), levels_db, random, noise_db=-34)
        paths.append(folder / f"cam_{name}.mp4")
        _write_camera(paths[-1], guest, start, mouths, sound)
    return paths


def _write_recorder(path: Path, channels: Floats) -> Path:
    samples = np.round(np.clip(channels, -1, 1) * 32767).astype(np.int16)
    with replacing(path) as draft:
        wavfile.write(draft, SAMPLE_RATE, samples)
        if path.exists() and path.stat().st_size != draft.stat().st_size:
            raise InputError(f"{path}: exists and is not the demo's own, so it is left alone")
    return path


def _write_camera(
    path: Path, guest: int | None, start: float, mouths: Floats, sound: Floats
) -> None:
    check_video_target(path, [])
    first = round(start * SAMPLE_RATE)
    sound = np.pad(sound[max(first, 0) :], (max(-first, 0), 0))
    loud = soxr.resample(sound, SAMPLE_RATE, encode.SAMPLE_RATE)
    blocks: Iterator[Floats] = iter(np.array_split(np.stack([loud, loud], axis=1), 2 * SECONDS))
    frames = (
        draw_room(GUESTS, mouths[:, max(frame, 0)], frame / RATE, guest)
        for frame in range(round(start * RATE), SECONDS * RATE)
    )
    with replacing(path) as draft:
        encode.write_video(
            draft,
            frames,
            size=SIZE,
            rate=Fraction(RATE),
            colour=Colour(matrix=BT601),
            encoding=encode.Encoding("ultrafast", 23),
            sound=blocks,
        )
