"""Decoding sound: steady samples on the file's own clock, with silence where it has none."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby
from operator import itemgetter

import av
import numpy as np
import soxr

from shotcaller.arrays import Floats
from shotcaller.errors import InputError
from shotcaller.media.containers import opened
from shotcaller.media.probe import Media, SoundStream

# Containers round timestamps, so only a larger step than this is a real gap or overlap.
JITTER_SECONDS = 0.01
PREROLL_SECONDS = 0.5
BATCH_SECONDS = 1.0


def channel_count(media: Media) -> int:
    return sum(stream.channels for stream in media.sounds)


def check_channels(media: Media, channels: Sequence[int]) -> None:
    if (count := channel_count(media)) < (wanted := max(channels, default=0) + 1):
        raise InputError(f"{media.path}: has {count} sound channels, and {wanted} are needed")


def read_sound(
    media: Media,
    channels: Sequence[int],
    *,
    start_seconds: float,
    sample_rate: int,
    block: int,
    speed: float = 1.0,
    rough: bool = False,
) -> Generator[Floats, None, None]:
    """Endless blocks of `block` samples by channel, `speed` file seconds to each output second.

    Channels are counted through all the file's streams. None means the first stream in stereo, or
    folded into one if `rough`, which is for analysis and also resamples less finely.
    """
    check_channels(media, channels)
    places = [(stream, index) for stream in media.sounds for index in range(stream.channels)]
    picks = [places[channel] for channel in channels]
    picks = picks or [(media.sounds[0], side) for side in range(1 if rough else 2)]
    readers = {}
    for stream in {stream for stream, _ in picks}:
        used = [index for owner, index in picks if owner == stream]
        samples = _on_the_clock(media, stream, start_seconds, stream.channels if channels else 2)
        samples = map(_folded if rough and not channels else itemgetter((..., used)), samples)
        if (rate := stream.sample_rate * speed) != sample_rate:
            quality = "LQ" if rough else "HQ"
            resampler = soxr.ResampleStream(rate, sample_rate, len(used), quality=quality)
            samples = _resampled(samples, resampler, len(used))
        readers[stream] = _in_blocks(samples, block, len(used))
    while True:
        columns = {stream: iter(next(reader).T) for stream, reader in readers.items()}
        yield np.stack([next(columns[stream]) for stream, _ in picks], axis=1)


def _folded(stereo: Floats) -> Floats:
    return (stereo[:, :1] + stereo[:, 1:]) / 2


def _on_the_clock(media: Media, stream: SoundStream, start: float, width: int) -> Iterator[Floats]:
    rate = stream.sample_rate
    position, tolerance = round(start * rate), 0
    for seconds, samples in _decoded(media, stream, start, width):
        gap = 0 if seconds is None else round(seconds * rate) - position
        if gap < -tolerance:
            samples = samples[-gap:]
        elif gap > tolerance:
            position += gap
            for done in range(0, gap, rate):
                yield np.zeros((min(rate, gap - done), width), np.float32)
        if len(samples):
            position, tolerance = position + len(samples), round(JITTER_SECONDS * rate)
            yield samples


def _decoded(
    media: Media, stream: SoundStream, start: float, width: int
) -> Iterator[tuple[float | None, Floats]]:
    with opened(media.path, probed=True) as container:
        if start > PREROLL_SECONDS:
            container.seek(int((media.start_seconds + start - PREROLL_SECONDS) * av.time_base))
        track = container.streams[stream.stream]
        assert isinstance(track, av.AudioStream)
        # Joined recordings and broadcasts change their format on the way.
        for _, frames in groupby(_intact(container.demux(track)), _format_of):
            resampler = None
            for time, batch in _batches(frames):
                resampler = resampler or _resampler(batch, stream, width)
                for frame in resampler.resample(batch):
                    samples = frame.to_ndarray().reshape(frame.samples, -1)
                    seconds = None if time is None else time - media.start_seconds
                    yield seconds, np.broadcast_to(samples, (frame.samples, width))


def _intact(packets: Iterable["av.Packet[av.AudioStream]"]) -> Iterator[av.AudioFrame]:
    """A damaged packet leaves a gap, as it does in a player."""
    for packet in packets:
        with suppress(av.InvalidDataError):
            yield from packet.decode()


def _format_of(frame: av.AudioFrame) -> tuple[str, int, int]:
    return frame.format.name, frame.layout.nb_channels, frame.sample_rate


def _resampler(first: av.AudioFrame, stream: SoundStream, width: int) -> av.AudioResampler:
    """To `width` channels, or to one that fills them all."""
    remixed = first.layout.nb_channels not in (1, width)
    layout = ("stereo" if width == 2 else f"{width}c") if remixed else None
    # Left to itself, FFmpeg lets a mix of floating-point channels exceed full scale.
    options = {"rematrix_maxval": "1"} if remixed else None
    return av.AudioResampler("flt", layout, stream.sample_rate, options=options)


def _batches(frames: Iterable[av.AudioFrame]) -> Iterator[tuple[float | None, av.AudioFrame]]:
    """Frames that follow each other, joined: work on each small one costs more than decoding."""
    queue, start, seconds = av.AudioFifo(), None, 0.0
    for frame in frames:
        time, frame.pts = frame.time, None
        jumps = start is not None and time is not None and abs(time - start - seconds) > 0.002
        if (jumps or seconds >= BATCH_SECONDS) and (batch := queue.read()):
            yield start, _untimed(batch)
            seconds = 0.0
        if not seconds:
            start = time
        queue.write(frame)
        seconds += frame.samples / frame.sample_rate
    if batch := queue.read():
        yield start, _untimed(batch)


def _untimed(frame: av.AudioFrame) -> av.AudioFrame:
    frame.pts = None
    return frame


def _resampled(
    pieces: Iterable[Floats], resampler: soxr.ResampleStream, width: int
) -> Iterator[Floats]:
    for piece in pieces:
        yield resampler.resample_chunk(np.ascontiguousarray(piece))
    yield resampler.resample_chunk(np.zeros((0, width), np.float32), last=True)


def _in_blocks(pieces: Iterable[Floats], block: int, width: int) -> Iterator[Floats]:
    silence = iter(lambda: [np.zeros((block, width), np.float32)], None)
    held: list[Floats] = []
    count = 0
    for piece in chain(pieces, chain.from_iterable(silence)):
        held.append(piece)
        count += len(piece)
        if count >= block:
            joined = np.concatenate(held)
            whole = count - count % block
            yield from joined[:whole].reshape(-1, block, width)
            held, count = [joined[whole:]], count - whole
