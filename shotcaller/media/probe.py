"""What a file holds. Its second 0 is its first picture, or its first sound if it has no picture."""

import math
import re
import struct
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream

from shotcaller.arrays import Floats
from shotcaller.cache import stamp
from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.media.boxes import is_mesh, track_descriptions
from shotcaller.media.colour import Colour
from shotcaller.media.containers import opened
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS
from shotcaller.timeline.rates import frame_at, timeline_rate

LARGEST_SIDE = 16384
TRUNCATION_TOLERANCE_SECONDS = 1.0


@dataclass(frozen=True)
class Picture:
    stream: int
    width: int
    """Of the upright picture, as is `height`."""
    height: int
    pixel_aspect: Fraction
    rate: Fraction
    colour: Colour
    deep: bool
    """More than 8 bits a sample."""
    rotation: int
    """Degrees anticlockwise that make the stored picture upright."""
    interlaced: bool
    spherical_tag: int | None
    """FFmpeg's AVSphericalProjection."""
    stereo_tag: int | None
    """FFmpeg's AVStereo3DType."""
    pose: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The yaw, pitch and roll by which a player turns the sphere."""
    mirrored: bool = False
    """The stored picture is to be flipped top to bottom, before it is turned by `rotation`."""
    cube_padding: int = 0
    mesh: bool = False
    twin_stream: int | None = None
    """A second video track of the same size, in which some cameras put half of the sphere."""

    @property
    def turn(self) -> Floats:
        return sphere.orientation(*self.pose)

    @property
    def aspect(self) -> float:
        return float(self.width * self.pixel_aspect / self.height)


@dataclass(frozen=True)
class SoundStream:
    stream: int
    channels: int
    sample_rate: int
    layout: str
    ambisonic: bool = False
    """The file says so."""


@dataclass(frozen=True)
class Media:
    path: Path
    start_seconds: float
    """The timestamp of the file's second 0."""
    duration: float
    video: Picture | None
    sounds: tuple[SoundStream, ...]
    tags: dict[str, str]
    """The metadata of the container and its streams, with lower-case keys."""
    timecode: str | None = None
    """The label of the first frame, as the file gives it; `Timecode.parse` reads it."""
    time_reference_seconds: Fraction | None = None
    """How long after midnight a broadcast WAV starts."""

    @property
    def picture(self) -> Picture:
        if self.video is None:
            raise InputError(f"{self.path}: has sound but no video")
        return self.video

    def frame_count(self, rate: Fraction | None = None) -> int:
        """The frames that its picture fills, at its own rate unless given another."""
        return max(frame_at(self.duration, rate or self.picture.rate), 1)


def probe(path: Path) -> Media:
    """Probing decodes a frame, so the answer is kept for as long as the file is untouched."""
    return _probe(path, stamp(path) if path.is_file() else None)


@lru_cache(maxsize=256)
def _probe(path: Path, _stamp: str | None) -> Media:
    with opened(path) as container:
        videos = [
            s for s in container.streams.video if not s.disposition & Disposition.attached_pic
        ]
        audios = [s for s in container.streams.audio if s.codec_context is not None]
        if not videos and not audios:
            raise InputError(f"{path}: holds no video or sound")
        main = max(videos, key=lambda s: _pixel_count(path, s)) if videos else audios[0]
        first = next(container.decode(main), None)
        if not isinstance(first, av.VideoFrame | av.AudioFrame):
            raise InputError(f"{path}: truncated or damaged; nothing in it can be decoded")
        start = first.time or 0.0
        duration = _end_seconds(path, container, main) - start
        if duration > LONGEST_RECORDING_SECONDS:
            raise InputError(f"{path}: longer than the limit of 24 hours")
        tags = {
            key.lower(): value
            for holder in (*container.streams, container)
            for key, value in holder.metadata.items()
        }
        boxes = dict(enumerate(track_descriptions(path) if "mov" in container.format.name else []))
        sounds = tuple(_sound(stream, boxes.get(stream.index, b"")) for stream in audios)
        video = None
        if isinstance(main, av.VideoStream) and isinstance(first, av.VideoFrame):
            size = main.width, main.height
            twins = (s.index for s in videos if s is not main and (s.width, s.height) == size)
            video = replace(
                _picture(main, first, _rate(container, main)),
                mesh=is_mesh(boxes.get(main.index, b"")),
                twin_stream=next(twins, None),
            )
            duration = max(duration, float(1 / video.rate))
        reference = None if video else _time_reference_seconds(tags, sounds[0])
        timecode = _timecode(container, main)
        return Media(path, start, duration, video, sounds, tags, timecode, reference)


def _sound(stream: av.AudioStream, description: bytes) -> SoundStream:
    ambisonic = stream.layout.name.startswith("ambisonic") or b"SA3D" in description
    return SoundStream(stream.index, stream.channels, stream.rate, stream.layout.name, ambisonic)


def _timecode(container: InputContainer, main: Stream) -> str | None:
    """Cameras put it on the picture, on a data track or on the container."""
    labels = (
        value
        for holder in (main, *container.streams, container)
        for key, value in holder.metadata.items()
        if key.lower() == "timecode"
    )
    return next(labels, None)


def _time_reference_seconds(tags: dict[str, str], sound: SoundStream) -> Fraction | None:
    samples = tags.get("time_reference", "")
    if not re.fullmatch(r"[0-9]{1,20}", samples) or not sound.sample_rate:
        return None
    return Fraction(int(samples), sound.sample_rate) % (24 * 3600)


def _pixel_count(path: Path, stream: av.VideoStream) -> int:
    if stream.codec_context is None:
        raise InputError(f"{path}: FFmpeg has no decoder for its video")
    if max(stream.width, stream.height) > LARGEST_SIDE:
        raise InputError(f"{path}: larger than the limit of {LARGEST_SIDE} pixels a side")
    return stream.width * stream.height


def _picture(stream: av.VideoStream, frame: av.VideoFrame, rate: Fraction) -> Picture:
    a, b, _, c, d = _numbers(frame, "DISPLAYMATRIX", 5) or (0, 0, 0, 0, 0)
    rotation = round(math.degrees(math.atan2(-b, a)) / 90) * 90 % 360
    pixel_aspect = stream.sample_aspect_ratio or Fraction(1)
    sideways = rotation in (90, 270)
    # AVSphericalMapping: the projection, a pose in 16.16 degrees, four bounds, and the padding.
    tag, yaw, pitch, roll, *_, padding = _numbers(frame, "SPHERICAL", 9) or (None, 0, 0, 0, 0)
    return Picture(
        stream=stream.index,
        width=frame.height if sideways else frame.width,
        height=frame.width if sideways else frame.height,
        pixel_aspect=1 / pixel_aspect if sideways else pixel_aspect,
        rate=rate,
        colour=Colour.of(frame),
        deep=frame.format.components[0].bits > 8,
        rotation=rotation,
        mirrored=a * d < b * c,
        interlaced=bool(frame.interlaced_frame),
        spherical_tag=tag,
        stereo_tag=next(iter(_numbers(frame, "STEREO3D", 1)), None),
        pose=(yaw / 65536, pitch / 65536, roll / 65536),
        cube_padding=padding,
    )


def _numbers(frame: av.VideoFrame, side_data: str, count: int) -> tuple[Any, ...]:
    data = frame.side_data.get(side_data)
    return () if data is None else struct.unpack_from(f"{count}i", bytes(data))


def _rate(container: InputContainer, stream: av.VideoStream) -> Fraction:
    """Headers give a variable rate as an average or a guess, so the timestamps are asked too."""
    stated = stream.average_rate or stream.guessed_rate or Fraction(30)
    container.seek(0)
    packets = zip(range(300), container.demux(stream), strict=False)
    # The last few may lack neighbours that come later in decoding order.
    steps = np.diff(sorted(packet.pts for _, packet in packets if packet.pts is not None))[:-8]
    if len(steps) < 8 or not stream.time_base or (usual := int(np.median(steps))) == 0:
        return timeline_rate(stated)
    opening = 1 / (usual * stream.time_base)
    if abs(opening / stated - 1) < 0.05:
        return timeline_rate(stated)
    # Interlaced video may time each field, so the frame rate is half of what it seems.
    if (stream.codec_context.field_order or 0) > 1:
        return timeline_rate(min(opening, stated))
    return timeline_rate(max(opening, stated), variable=True)


def _end_seconds(path: Path, container: InputContainer, stream: Stream) -> float:
    """When the stream ends. A file that stops short of what it promises is refused."""
    truncated = InputError(f"{path}: truncated; the file stops before its stated end")
    index = stream.index_entries
    if len(index) and index[-1].pos + index[-1].size > path.stat().st_size:
        raise truncated
    time_base = float(stream.time_base or 1)
    if stream.duration and "mov" in container.format.name:
        return ((stream.start_time or 0) + stream.duration) * time_base
    stated = (container.duration or 0) / av.time_base
    ends: dict[int, float] = {}
    for margin in (10, stated):
        container.seek((container.start_time or 0) + int(max(stated - margin, 0) * av.time_base))
        for packet in container.demux():
            if (start := packet.pts if packet.pts is not None else packet.dts) is not None:
                end = float((start + (packet.duration or 0)) * packet.time_base)
                ends[packet.stream.index] = max(end, ends.get(packet.stream.index, end))
        if stream.index in ends:
            break
    if stream.index not in ends or max(ends.values()) < stated - TRUNCATION_TOLERANCE_SECONDS:
        raise truncated
    return ends[stream.index]
