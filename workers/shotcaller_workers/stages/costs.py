"""Rough seconds of work on one core. Only their ratios matter: they weigh a job's progress."""

from collections.abc import Iterable

from shotcaller.media.probe import Media

DECODING_A_MEGAPIXEL = 0.003
DRAWING_A_MEGAPIXEL = 0.02
"""Of the output, with its encoding."""
WATCHING_A_SECOND = 0.5
FOLLOWING_HEADS_A_SECOND = 0.08
HEARING_A_SECOND = 0.01


def decoding(media: Media) -> float:
    """For each second of a file."""
    picture = media.video
    megapixels = picture.width * picture.height * picture.rate / 10**6 if picture else 0
    return float(megapixels) * DECODING_A_MEGAPIXEL


def rendering(cameras: Iterable[Media], size: tuple[int, int]) -> float:
    """For each second of the programme."""
    dearest = max(cameras, key=decoding)
    rate = float(dearest.video.rate) if dearest.video else 0
    return decoding(dearest) + size[0] * size[1] / 10**6 * rate * DRAWING_A_MEGAPIXEL
