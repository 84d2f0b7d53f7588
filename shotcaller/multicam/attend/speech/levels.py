"""Microphones side by side on the recording's clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Bytes, Floats
from shotcaller.media.probe import Media
from shotcaller.media.sound import channel_count, check_channels
from shotcaller.multicam.observe.listening import POWER, RATE, Listening, listen
from shotcaller.multicam.steps import STEP_RATE, own_seconds
from shotcaller.timeline.cast import Feed
from shotcaller.timeline.plan import Source

SILENCE_DB = -120.0
VOICED = 0.27
"""The periodicity from which a step has a voice's pitch. Noise and clicks stay below 0.2."""


@dataclass(frozen=True)
class Levels:
    """Each array is steps by microphones."""

    decibels: Floats
    voicing: Floats
    loudness: Floats
    """The K-weighted mean square."""
    present: Bools

    def __getitem__(self, index: slice | tuple[slice, list[int]]) -> "Levels":
        return Levels(
            self.decibels[index], self.voicing[index], self.loudness[index], self.present[index]
        )

    @property
    def noise_decibels(self) -> Floats:
        """Each microphone's level in the pauses."""
        heard = [
            column[present] for column, present in zip(self.decibels.T, self.present.T, strict=True)
        ]
        return np.array([np.percentile(part, 4) if len(part) else SILENCE_DB for part in heard])


def feed_listening(media: Media, feed: Feed) -> tuple[Listening, int]:
    """The file's measurements, and which of their channels is the feed."""
    check_channels(media, [feed.channel or 0])
    separate = feed.channel is not None and channel_count(media) > 1
    return listen(media, separate=separate), feed.channel or 0


def levels_of(
    microphones: Sequence[Sequence[Feed]],
    sources: Sequence[Source],
    footage: Mapping[str, Media],
    count: int,
) -> Levels:
    """Where a microphone's feeds overlap, the earlier in its list is used."""
    by_id = {source.id: source for source in sources}
    power, voicing, loudness = np.zeros((3, count, len(microphones)), np.float32)
    present = np.zeros(power.shape, bool)
    for column, feeds in enumerate(microphones):
        for feed in feeds:
            source = by_id[feed.source]
            heard, channel = feed_listening(footage[feed.source], feed)
            new = own_seconds(source, count)[1] & ~present[:, column]
            level = POWER[heard.level[channel]]
            power[new, column] = _by_step(level, source, count)[new]
            voicing[new, column] = _by_step(level * heard.voicing[channel], source, count)[new]
            loudness[new, column] = _by_step(POWER[heard.loudness[channel]], source, count)[new]
            present[:, column] |= new
    power = np.maximum(power, 10 ** (SILENCE_DB / 10))
    return Levels(10 * np.log10(power), voicing / power / 255, loudness, present)


def _by_step(values: Floats | Bytes, source: Source, count: int) -> Floats:
    """The mean of a file's sound measurements in each step, and 0 where it has none."""
    seconds, covered = own_seconds(source, count)
    width = RATE // STEP_RATE
    first = np.round(seconds[covered] * RATE - width / 2).astype(int)
    means = np.zeros(count, np.float32)
    means[covered] = values.take(first[:, None] + np.arange(width), mode="clip").mean(axis=1)
    return means
