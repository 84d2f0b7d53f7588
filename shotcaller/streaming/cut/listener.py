"""The cut's causal hearing, one step at a time and in bounded memory: speech, and the mix."""

from dataclasses import astuple

import numpy as np
import soxr

from shotcaller.arrays import Bools, Floats
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.multicam.attend.speech.bleed import Calibration, calibrate
from shotcaller.multicam.attend.speech.levels import SILENCE_DB, Levels
from shotcaller.multicam.attend.speech.voices import RECALIBRATION_GROWTH, speaking_now
from shotcaller.multicam.direct.mixing import SHORTEST_DUCK_SECONDS, faders_for
from shotcaller.multicam.observe import listening
from shotcaller.multicam.steps import STEP_RATE, steps

REMEMBERED_SECONDS = 300
RECALIBRATION_SECONDS = 0.3, 2.0
REBALANCE_SECONDS = 2.0
IDLE_DB = -9.0
"""A microphone opens only once its talker has been heard, so it cannot be ducked far."""
GAIN_DB_PER_SECOND = 8.0
STEP_SAMPLES = listening.SAMPLE_RATE // STEP_RATE


class Listener:
    def __init__(self, count: int) -> None:
        self._resampler = soxr.ResampleStream(
            SAMPLE_RATE, listening.SAMPLE_RATE, count, quality="LQ"
        )
        self._waiting: Floats = np.zeros((0, count), np.float32)
        empty = np.zeros((0, count), np.float32)
        self._levels = Levels(empty, empty, empty, empty > 0)
        self._speech: Bools = empty > 0
        self._steps = self._recalibrate_at = 0
        self._calibration: Calibration | None = None
        self.gains_db: Floats = np.zeros(count)
        """What brings each microphone's talker to the programme's loudness."""
        self.opened: Bools = np.ones(count, bool)
        self._balance_db: Floats = np.zeros(count)
        self._faders: Floats = np.ones(count)

    def hear(self, samples: Floats, present: Bools) -> list[tuple[Bools, int]]:
        """For each step that these samples complete: who speaks, and which is loudest."""
        thinned = self._resampler.resample_chunk(np.ascontiguousarray(samples, np.float32))
        self._waiting, found = np.concatenate([self._waiting, thinned]), []
        while len(self._waiting) >= STEP_SAMPLES:
            found.append(self._step(self._waiting[:STEP_SAMPLES], present))
            self._waiting = self._waiting[STEP_SAMPLES:]
        return found

    def mix(self, samples: Floats) -> Floats:
        """All the microphones as one. Faders move through the block, so that they cannot click."""
        most = GAIN_DB_PER_SECOND * len(samples) / SAMPLE_RATE
        self._balance_db += np.clip(self.gains_db - self._balance_db, -most, most)
        wanted = 10 ** ((self._balance_db + IDLE_DB * ~self.opened) / 20)
        faders, self._faders = np.linspace(self._faders, wanted, len(samples)), wanted
        return np.asarray((samples * faders).sum(axis=1, keepdims=True))

    def _step(self, samples: Floats, present: Bools) -> tuple[Bools, int]:
        level, loudness, voicing = listening.measure(samples.T)
        decibels = 10 * np.log10(np.maximum(level, 10 ** (SILENCE_DB / 10)))
        # A muted input says nothing of the room's noise.
        row = decibels, voicing, loudness, present & (decibels > SILENCE_DB)
        kept = slice(-steps(REMEMBERED_SECONDS), None)
        self._levels = Levels(*map(_longer, astuple(self._levels[kept]), row))
        self._steps += 1
        if self._calibration is None or self._steps >= self._recalibrate_at:
            least, most = map(steps, RECALIBRATION_SECONDS)
            pause = np.clip(self._steps * (RECALIBRATION_GROWTH - 1), least, most)
            self._calibration, self._recalibrate_at = calibrate(self._levels), self._steps + pause
        speaking = speaking_now(self._levels, self._calibration)
        self._speech = _longer(self._speech[kept], speaking)
        lately = self._speech[-steps(SHORTEST_DUCK_SECONDS) :].any(axis=0)
        if lately.any():
            self.opened = np.asarray(lately)
        if self._steps % steps(REBALANCE_SECONDS) == 1 and self._speech.sum(0).max() >= steps(1):
            faders = faders_for(self._levels, self._speech)
            self.gains_db = faders.balance_db + faders.master_db
        return speaking, int(decibels.argmax())


def _longer(rows: np.ndarray, row: np.ndarray) -> np.ndarray:
    return np.concatenate([rows, row[None]])
