"""Which of a 360° file's channels to hear, and which of them turn with the view."""

import math
from contextlib import closing
from itertools import islice

import numpy as np

from shotcaller.media.probe import Media, SoundStream
from shotcaller.media.sound import read_sound
from shotcaller.timeline.plan import Track

LISTENED_SECONDS = 20


def tracks_of(source: str, media: Media) -> list[Track]:
    """A sound field wins over a stereo mix beside it, which would not follow the view."""
    first = 0
    for sound in media.sounds:
        if _is_field(media, sound, first):
            end = first + sound.channels
            field = Track(source=source, channels=[*range(first, first + 4)], ambisonic=True)
            has_head_locked = sound.channels - math.isqrt(sound.channels) ** 2 == 2
            return [field, *[Track(source=source, channels=[end - 2, end - 1])] * has_head_locked]
        first += sound.channels
    return [Track(source=source)] if media.sounds else []


def _is_field(media: Media, sound: SoundStream, first: int) -> bool:
    """Four channels on a 360° camera are a sound field, whatever layout the file claims."""
    if sound.channels == 6 and not sound.ambisonic:
        return _has_treble(media, first + 3)
    return sound.channels in (4, 9, 11, 16, 18) or (sound.ambisonic and sound.channels > 4)


def _has_treble(media: Media, channel: int) -> bool:
    """The fourth of six channels is the front of a sound field, but only the bass of true 5.1."""
    start, rate = max(media.duration - LISTENED_SECONDS, 0) / 2, 8000
    heard = read_sound(media, [channel], start_seconds=start, sample_rate=rate, block=rate)
    with closing(heard):
        seconds = np.array(list(islice(heard, LISTENED_SECONDS)))[..., 0]
    power = (np.abs(np.fft.rfft(seconds * np.hanning(rate))) ** 2).sum(0)
    return bool(power[300:].sum() > max(0.05 * power.sum(), 1.0))
