"""Telling a voice from other sounds, with Silero VAD."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from shotcaller.arrays import Floats
from shotcaller.overlap import mapped
from shotcaller_inference.backend import Backend
from shotcaller_inference.settings import core_count

MODEL = "voice"
SAMPLE_RATE = 16000
HOP_SAMPLES = 512
VOICE_RATE_HZ = SAMPLE_RATE / HOP_SAMPLES
CONTEXT_SAMPLES = 64
PIECE_HOPS = 1024
WARM_UP_HOPS = 32


def voice_probability(samples_16k: Floats, backend: Backend) -> Floats:
    """The probability of a voice in each `HOP_SAMPLES` (32 ms) of mono sound, from -1 to 1.

    No value depends on later sound. The model starts cold, so a caller that works in blocks should
    lead each with a second of the one before. Very quiet speech is missed: level the sound first.
    """
    hops = -(-len(samples_16k) // HOP_SAMPLES)
    cold = np.zeros((1, 1, 1, 128), np.float32)

    def piece(first: int) -> Floats:
        warm_up = min(first, WARM_UP_HOPS)
        start, end = (first - warm_up) * HOP_SAMPLES, min(first + PIECE_HOPS, hops) * HOP_SAMPLES
        sound = samples_16k[max(start - CONTEXT_SAMPLES, 0) : end]
        sound = np.pad(sound, (0 if start else CONTEXT_SAMPLES, max(end - len(samples_16k), 0)))
        windows = sliding_window_view(sound, CONTEXT_SAMPLES + HOP_SAMPLES)[::HOP_SAMPLES]
        inputs = {"input": windows[None].astype(np.float32), "h": cold, "c": cold}
        return np.asarray(backend.run(MODEL, inputs)["probability"][0, warm_up:])

    pieces = mapped(piece, range(0, hops, PIECE_HOPS), core_count())
    return np.concatenate([np.zeros(0, np.float32), *pieces])
