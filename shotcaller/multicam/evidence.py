"""What the director heard and saw, for a person to look at."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Bytes, Floats
from shotcaller.multicam.attend.speech.levels import feed_listening
from shotcaller.multicam.job import CutJob
from shotcaller.multicam.observe import listening
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.steps import STEP_RATE, own_span
from shotcaller.timeline.cast import SCREENS, Feed
from shotcaller.timeline.plan import Style

LEVEL_RATE = 50


@dataclass(frozen=True)
class Lane:
    """Of a person or a screen. Values run from 0 to 255."""

    name: str
    attention: Bytes
    """At `STEP_RATE`, as is `speech`."""
    speech: Bytes
    level: Bytes
    """At `LEVEL_RATE`. Like `speech`, it is empty for a screen."""


def lanes_of(job: CutJob, style: Style) -> list[Lane]:
    cast, conversation = job.recording.cast, job.conversation(style)
    attention, nothing = _bytes(conversation.attention.T), np.zeros(0, np.uint8)
    lanes = [
        Lane(
            person.name,
            scores,
            _bytes(speech),
            _level(job.recording, person.microphone or cast.mixed),
        )
        for person, scores, speech in zip(
            cast.people, attention, conversation.speech.T, strict=False
        )
    ]
    screens = zip(SCREENS, attention[len(cast.people) :], strict=True)
    return lanes + [
        Lane(name, scores, nothing, nothing) for name, scores in screens if scores.any()
    ]


def _level(recording: Recording, feeds: list[Feed]) -> Bytes:
    """The square root of the amplitude, so that quiet speech shows beside loud."""
    level = np.zeros(recording.step_count * LEVEL_RATE // STEP_RATE, np.float32)
    for feed in reversed(feeds):
        source = next(source for source in recording.sources if source.id == feed.source)
        heard, channel = feed_listening(recording.footage[source.id], feed)
        seconds = (np.arange(len(level)) / LEVEL_RATE - source.offset) * source.speed
        covered = slice(*seconds.searchsorted(own_span(source)))
        first = np.round(seconds[covered] * listening.RATE).astype(int)
        loudest = np.maximum(*(heard.level[channel].take(first + k, mode="clip") for k in (0, 1)))
        level[covered] = (listening.POWER**0.25)[loudest]
    return _bytes(level / max(float(np.percentile(level[::5], 99.8)), 1e-2))


def _bytes(shares: Floats | Bools) -> Bytes:
    return np.ascontiguousarray(255 * np.asarray(shares, float).clip(0, 1) + 0.5, np.uint8)
