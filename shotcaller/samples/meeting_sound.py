"""Simulated meeting sound: made-up voices, and what microphones in a room hear of any voices."""

from collections.abc import Sequence

import numpy as np
from scipy import signal

from shotcaller.arrays import Floats

SAMPLE_RATE = 16_000
SPEECH_LEVEL = 0.03
"""The root mean square of a voice at its own microphone, before that microphone's gain."""
VOWEL_FORMANTS_HZ = [(730, 1090), (530, 1840), (300, 2200), (570, 840), (330, 900), (660, 1700)]


def babble(seconds: float, pitch_hz: float, random: np.random.Generator) -> Floats:
    """Wordless syllables: a buzz through the resonances of vowels, with a hiss before some."""
    syllables: list[Floats] = []
    remaining = length = round(seconds * SAMPLE_RATE)
    while remaining > 0:
        count = round(random.uniform(0.12, 0.3) * SAMPLE_RATE)
        first, last = random.uniform(0.88, 1.15, 2)
        pitch = pitch_hz * np.linspace(first, last, count)
        sound = signal.sawtooth(2 * np.pi * np.cumsum(pitch) / SAMPLE_RATE)
        formants = (*VOWEL_FORMANTS_HZ[random.integers(len(VOWEL_FORMANTS_HZ))], 2600)
        vowel = sum(
            signal.lfilter(*signal.iirpeak(hertz, 6, fs=SAMPLE_RATE), sound) for hertz in formants
        ) + 0.1 * np.asarray(sound)
        vowel *= signal.windows.tukey(count, 0.4) * random.uniform(0.5, 1.3) / vowel.std()
        hiss = np.diff(random.normal(0, 0.08, random.integers(2, 1200)))
        syllables += [hiss * (random.random() < 0.5), vowel]
        remaining -= len(hiss) + count
    return np.asarray(SPEECH_LEVEL * np.concatenate([[], *syllables])[:length], np.float32)


def heard(
    voices: Sequence[Floats],
    levels_db: Sequence[float],
    random: np.random.Generator,
    *,
    noise_db: float = -42.0,
) -> Floats:
    """One microphone's sound. A voice at 0 dB is close; the others arrive late, with echo."""
    noise = SPEECH_LEVEL * 10 ** (noise_db / 20)
    sound = noise * random.standard_normal(len(voices[0]), np.float32)
    for voice, level_db in zip(voices, levels_db, strict=True):
        response = _room_response(level_db, random)
        sound += signal.oaconvolve(voice, response)[: len(sound)]
    return sound


def _room_response(level_db: float, random: np.random.Generator) -> Floats:
    seconds = np.arange(round(0.3 * SAMPLE_RATE)) / SAMPLE_RATE
    delay = 0.0 if level_db >= 0 else random.uniform(0.002, 0.007)
    echo = random.standard_normal(len(seconds)) * 10 ** (-3 * seconds / 0.45)
    echo *= seconds > delay + 0.004
    response: Floats = echo / np.linalg.norm(echo) * (0.08 if level_db >= 0 else 0.7)
    response[round(delay * SAMPLE_RATE)] = 1 if level_db >= 0 else 0.7
    return (response * 10 ** (level_db / 20)).astype(np.float32)
