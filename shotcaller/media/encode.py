"""Writing H.264 video with AAC sound."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType

from shotcaller.arrays import Floats
from shotcaller.errors import InputError
from shotcaller.media.colour import Colour
from shotcaller.media.hardware import NVENC, nvenc_takes

SAMPLE_RATE = 48_000
SIGNATURE = "Made by Shotcaller"
"""Marks a file as ours, and so as safe to replace."""
SUFFIXES = (".mp4", ".mov", ".mkv")
PRESETS = (
    *("ultrafast", "superfast", "veryfast", "faster", "fast"),
    *("medium", "slow", "slower", "veryslow"),
)


@dataclass(frozen=True)
class Encoding:
    preset: str = "veryfast"
    crf: int = 18
    codec: str = "libx264"

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise InputError(f"preset {self.preset!r}: use one of {', '.join(PRESETS)}")
        if not 0 <= self.crf <= 51:
            raise InputError(f"crf {self.crf}: use 0 (lossless) to 51")

    @property
    def options(self) -> dict[str, str]:
        if self.codec != NVENC:
            return {"preset": self.preset, "crf": str(self.crf), "forced-idr": "1"}
        effort = min(PRESETS.index(self.preset) + 2, 7)
        quality = {"preset": f"p{effort}", "rc": "vbr", "cq": str(self.crf), "b": "0"}
        # Its own ceiling on the rate is too low for this quality. Two B-frames can be joined.
        structure = {"profile": "high", "g": "250", "bf": "2", "forced-idr": "1"}
        return quality | {"maxrate": "200M", "bufsize": "200M"} | structure

    def fastest(self, size: tuple[int, int]) -> "Encoding":
        """On the GPU where it can be. Lossless video and the slow presets are x264's alone."""
        quick = self.crf > 0 and PRESETS.index(self.preset) <= PRESETS.index("medium")
        on_gpu = replace(self, codec=NVENC)
        return on_gpu if quick and nvenc_takes(size, on_gpu.options) else self


def created(path: Path, tags: Mapping[str, str]) -> OutputContainer:
    """A new file that is signed as ours, and that a browser can play as it arrives."""
    flags = {"movflags": "+faststart+use_metadata_tags"}
    container = av.open(
        f"file:{path}", "w", container_options={} if path.suffix.lower() == ".mkv" else flags
    )
    container.metadata.update(tags, comment=SIGNATURE)
    return container


def add_picture(
    container: OutputContainer,
    size: tuple[int, int],
    rate: Fraction,
    colour: Colour,
    encoding: Encoding,
    tuning: Mapping[str, str],
) -> av.VideoStream:
    video = container.add_stream(encoding.codec, rate, options={**encoding.options, **tuning})
    assert isinstance(video, av.VideoStream)
    video.width, video.height, video.pix_fmt = *size, "yuv420p"
    colour.tag(video.codec_context)
    return video


def add_sound(container: OutputContainer) -> av.AudioStream:
    audio = container.add_stream("aac", SAMPLE_RATE, layout="stereo")
    audio.bit_rate, audio.options = 192_000, {"aac_coder": "fast"}
    return audio


def sound_frame(block: Floats, first_sample: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block.T, np.float32), "fltp", "stereo")
    frame.rate, frame.pts = SAMPLE_RATE, first_sample
    return frame


def write_video(
    path: Path,
    frames: Iterable[av.VideoFrame],
    *,
    size: tuple[int, int],
    rate: Fraction,
    colour: Colour,
    encoding: Encoding,
    sound: Iterator[Floats] | None = None,
    keyframes: Container[int] = (),
    tags: Mapping[str, str] | None = None,
) -> None:
    """`sound` is stereo blocks at `SAMPLE_RATE`. It is encoded in one run, so cuts cannot click.

    No frame refers to one on the other side of any of `keyframes`.
    """
    with created(path, tags or {}) as container:
        video = add_picture(container, size, rate, colour, encoding, {})
        video.thread_type = "FRAME"
        audio = None if sound is None else add_sound(container)
        samples_written = 0

        def write_sound(until_seconds: float) -> None:
            nonlocal samples_written
            while audio and sound and samples_written < until_seconds * SAMPLE_RATE:
                if (block := next(sound, None)) is None:
                    return
                container.mux(audio.encode(sound_frame(block, samples_written)))
                samples_written += len(block)

        for index, frame in enumerate(frames):
            frame.pts, frame.time_base = index, 1 / rate
            frame.pict_type = PictureType.I if index in keyframes else PictureType.NONE
            colour.tag(frame)
            container.mux(video.encode(frame))
            write_sound(float(index / rate))
        write_sound(np.inf)
        container.mux(video.encode(None) + (audio.encode(None) if audio else []))
