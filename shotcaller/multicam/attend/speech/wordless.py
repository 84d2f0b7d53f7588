"""Telling a short turn from a laugh or a hum, which have a voice's pitch and no words."""

from collections.abc import Mapping, Sequence

import numpy as np

from shotcaller.arrays import Bools
from shotcaller.media.probe import Media
from shotcaller.multicam.attend.speech.floor import floor_holders
from shotcaller.multicam.attend.speech.voice_detector import (
    SAMPLE_RATE,
    VOICE_RATE_HZ,
    voice_probability,
)
from shotcaller.multicam.observe.listening import excerpt
from shotcaller.multicam.series import spans
from shotcaller.multicam.steps import STEP_RATE, extent, steps
from shotcaller.overlap import mapped
from shotcaller.timeline.cast import Feed
from shotcaller.timeline.plan import Source
from shotcaller_inference.backend import Backend
from shotcaller_inference.settings import core_count

LONGEST_SECONDS = 5.0
"""Only turns up to this long are doubted, so the model hears a small part of the recording."""
WORDLESS_SHARE = 0.3
"""Of a turn's sound, the most that the model takes for speech in a laugh."""
TRUSTED_SHARE = 0.75
"""Unless it takes this much of the usual turn for speech, these voices are strange to the model."""
LONG_TURNS_SAMPLED = 8
MODEL_LEVEL = 0.05

Turn = tuple[int, int, int]
"""A person, and the steps at which their turn starts and ends."""


def without_wordless(
    speech: Bools,
    microphones: Sequence[Sequence[Feed]],
    sources: Sequence[Source],
    footage: Mapping[str, Media],
    backend: Backend,
) -> Bools:
    """Steps by people, like `speech`."""
    by_id = {source.id: source for source in sources}

    def speech_share(turn: Turn) -> float:
        person, start, end = turn
        second, length = start / STEP_RATE, min((end - start) / STEP_RATE, LONGEST_SECONDS)
        for feed in microphones[person]:
            first, last = extent(source := by_id[feed.source])
            if first - 0.1 <= second and second + length <= last + 0.1:
                channels = () if feed.channel is None else [feed.channel]
                own, count = (second - source.offset) * source.speed, round(length * SAMPLE_RATE)
                (samples,) = excerpt(footage[feed.source], channels, own, count, SAMPLE_RATE)
                levelled = np.clip(samples * MODEL_LEVEL / (samples.std() + 1e-9), -1, 1)
                heard = voice_probability(levelled, backend) > 0.5
                moments = (np.arange(len(heard)) * STEP_RATE / VOICE_RATE_HZ).astype(int)
                return float(heard[speech[start:end, person].take(moments, mode="clip")].mean())
        return 1.0

    floor = floor_holders(speech).T
    turns = [(person, *span) for person, holds in enumerate(floor) for span in spans(holds)]
    short = [turn for turn in turns if turn[2] - turn[1] <= steps(LONGEST_SECONDS)]
    if not short:
        return speech
    sampled = sorted(set(turns) - set(short), key=lambda turn: turn[1:])[:LONG_TURNS_SAMPLED]
    shares = list(mapped(speech_share, short + sampled, min(core_count(), 8)))
    kept = speech.copy()
    lengths = [end - start for _, start, end in short + sampled]
    if np.median(np.repeat(shares, lengths)) >= TRUSTED_SHARE:
        for (person, start, end), share in zip(short, shares, strict=False):
            kept[start:end, person] &= share > WORDLESS_SHARE
    return kept
