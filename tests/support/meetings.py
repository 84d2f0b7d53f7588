"""Simulated meetings: real or scripted turns, voiced by real readers, heard in a simulated room."""

import csv
from dataclasses import dataclass
from functools import cache

import av
import numpy as np
import soxr
from scipy import signal
from scipy.io import wavfile

from shotcaller.samples.meeting_sound import SAMPLE_RATE, SPEECH_LEVEL, babble, heard
from shotcaller.timeline.angles import camera_of
from tests.support.programs import ffmpeg

SCORING_RATE = 25
COLOURS = ["red", "green", "blue", "yellow", "magenta", "cyan", "orange", "white", "gray", "navy"]


def real_turns(data, name, start=0.0, seconds=None, kind="turns"):
    """Rows of person, start and end (and, for gaze, target), counted from `start`."""
    with (data / "meetings" / kind / f"{name}.csv").open() as file:
        rows = [
            (row[0], float(row[1]) - start, float(row[2]) - start, *row[3:])
            for row in list(csv.reader(file))[1:]
        ]
    last = seconds or max(row[2] for row in rows)
    return [
        (who, max(a, 0), min(b, last), *rest) for who, a, b, *rest in rows if b > 0 and a < last
    ]


@cache
def readers(data):
    """Each reader's recordings end to end, less the silence at their ends."""
    voices = []
    for folder in sorted(
        path for path in (data / "meetings" / "voices").iterdir() if path.is_dir()
    ):
        parts = []
        for path in sorted(folder.glob("*.flac")):
            with av.open(path) as file:
                samples = np.hstack([frame.to_ndarray()[0] for frame in file.decode()]) / 32768
            loud = np.flatnonzero(np.abs(samples) > 0.1 * np.abs(samples).max())
            parts.append(samples[loud[0] : loud[-1]] * (SPEECH_LEVEL / samples.std()))
        voices.append(np.concatenate(parts))
    return voices


@dataclass
class Meeting:
    people: list[str]
    turns: list[tuple[str, float, float]]
    seconds: float
    voices: list[np.ndarray]
    random: np.random.Generator

    def microphone(self, person, bleed_db=None, gain_db=None):
        """By default the bleed is from -20 to -8 dB, and the gain within 10 dB."""
        levels = self.random.uniform(-20, -8, len(self.people))
        if bleed_db is not None:
            levels[:] = bleed_db
        levels[self.people.index(person)] = 0
        gain_db = self.random.uniform(-10, 10) if gain_db is None else gain_db
        return heard(self.voices, levels, self.random) * np.float32(10 ** (gain_db / 20))

    def room(self, near=None):
        """What a camera hears: everyone from afar, and perhaps one person 6 dB better."""
        levels = [-4 if person == near else -10 for person in self.people]
        return heard(self.voices, levels, self.random, noise_db=-32)

    def add(self, person, second, sound):
        start = round(second * SAMPLE_RATE)
        self.voices[self.people.index(person)][start : start + len(sound)] += sound

    def floor(self):
        """At `SCORING_RATE`, who speaks alone in a turn of 2 s or more, or -1."""
        talking, long = np.zeros((2, len(self.people), round(self.seconds * SCORING_RATE)), bool)
        for who, start, end in self.turns:
            part = slice(round(start * SCORING_RATE), round(end * SCORING_RATE))
            talking[self.people.index(who), part] = True
            long[self.people.index(who), part] |= end - start >= 2
        return np.where((talking.sum(axis=0) == 1) & long.any(axis=0), long.argmax(axis=0), -1)


def simulate(turns, data=None, *, seconds=None, people=None, seed=0):
    """Without `data` the voices are made up."""
    random = np.random.default_rng(seed)
    people = people or sorted({who for who, _, _ in turns})
    seconds = seconds or max(end for _, _, end in turns) + 1
    voices = [np.zeros(round(seconds * SAMPLE_RATE), np.float32) for _ in people]
    order, read = random.permutation(6), [0] * len(people)
    for who, start, end in turns:
        index = people.index(who)
        part = voices[index][round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
        if data is None:
            part[:] = babble(len(part) / SAMPLE_RATE, 100 + 25 * index, random)
        else:
            reading = readers(data)[order[index % 6]]
            first = read[index] + index // 6 * len(reading) // 2
            part[:] = reading.take(np.arange(first, first + len(part)), mode="wrap")
            read[index] += len(part)
    return Meeting(people, turns, seconds, voices, random)


def clocked(sound, offset=0.0, drift_ppm=0.0, seconds=None):
    """As recorded by a device that starts at `offset` and whose clock runs fast by `drift_ppm`."""
    start = round(offset * SAMPLE_RATE)
    sound = np.concatenate([np.zeros(max(-start, 0), np.float32), sound[max(start, 0) :]])
    if drift_ppm:
        sound = soxr.resample(sound, SAMPLE_RATE, SAMPLE_RATE * (1 + drift_ppm / 1e6))
    return sound[: None if seconds is None else round(seconds * SAMPLE_RATE)]


def write_sound(path, *channels):
    samples = np.clip(np.stack(channels, axis=1), -1, 1)
    wavfile.write(path, SAMPLE_RATE, np.round(samples * 32767).astype(np.int16))
    return path


def write_camera(path, sound=None, *options, seconds=None, colour="gray", size="64x36", rate=25):
    """A camera whose picture is one colour."""
    seconds = seconds or len(sound) / SAMPLE_RATE
    inputs = ["-f", "lavfi", "-i", f"color={colour}:s={size}:r={rate}:d={seconds}"]
    if sound is not None:
        inputs += ["-f", "f32le", "-ar", SAMPLE_RATE, "-i", "-", "-c:a", "pcm_s16le"]
    stdin = None if sound is None else sound.astype(np.float32).tobytes()
    ffmpeg(*inputs, "-preset", "ultrafast", "-threads", 1, *options, path, stdin=stdin)
    return path


def on_screen(plan, seconds):
    """The camera at each moment of the recording, at `SCORING_RATE`."""
    names = np.full(round(seconds * SCORING_RATE), "", object)
    for shot in plan.shots:
        start, end = (round(frame / plan.rate * SCORING_RATE) for frame in (shot.start, shot.end))
        names[start:end] = camera_of(plan, shot)
    return names


def score(plan, meeting, counted=None):
    """Shares of the time that someone holds the floor, and the rhythm."""
    floor, shown = meeting.floor(), on_screen(plan, meeting.seconds)
    held = (floor >= 0) if counted is None else (floor >= 0) & counted
    shows = {camera.name: camera.shows for camera in plan.cast.cameras} | {"": []}
    pairs = [
        (meeting.people[who], shows[name])
        for who, name in zip(floor[held], shown[held], strict=True)
    ]
    lengths = [float((shot.end - shot.start) / plan.rate) for shot in plan.shots]
    return {
        "off_screen": float(np.mean([who not in seen for who, seen in pairs])),
        "close_up": float(np.mean([[who] == seen for who, seen in pairs])),
        "cuts_a_minute": (len(lengths) - 1) / sum(lengths) * 60,
        "shortest": min(lengths),
    }


def noises(random):
    """Loud sounds that are not speech, each of 2 to 3 s."""
    seconds = np.arange(3 * SAMPLE_RATE) / SAMPLE_RATE
    hiss = random.standard_normal(len(seconds))

    def band(sound, low, high):
        return signal.sosfilt(
            signal.butter(2, [low, high], "band", fs=SAMPLE_RATE, output="sos"), sound
        )

    def beats(period, decay):
        return np.exp(-(seconds % period) / decay) * np.minimum(seconds % period / (decay / 5), 1)

    buzz = signal.sawtooth(2 * np.pi * np.cumsum(290 - 25 * seconds) / SAMPLE_RATE)
    sounds = {
        "cough": band(hiss, 200, 3000) * beats(0.5, 0.12) * (seconds < 2),
        "laugh": band(buzz + 0.2 * hiss, 600, 1500) * beats(0.21, 0.06) * (seconds < 2.5),
        "typing": band(hiss, 1000, 6000) * beats(0.13, 0.008),
        "handling": band(hiss, 20, 250) * beats(0.7, 0.3),
    }
    return {name: 2 * SPEECH_LEVEL * sound / sound.std() for name, sound in sounds.items()}
