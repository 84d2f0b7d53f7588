"""Finding pieces in earlier renders, and joining them without encoding anything again.

A render lists its pieces in a tag of its own, so it is its own cache and there is no other to
keep within bounds.
"""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.container import OutputContainer
from av.stream import Stream

from shotcaller.errors import InputError
from shotcaller.media.containers import opened
from shotcaller.media.encode import created
from shotcaller.progress import Progress, reported
from shotcaller.rendering.pieces import Piece

Packet: TypeAlias = "av.Packet[Any]"
TAG = "shotcaller_pieces"
REORDERED_FRAMES = 2
"""How far x264's decoding order can run ahead of the picture."""


@dataclass(frozen=True)
class Place:
    """Where an encoded piece lies. A piece of picture begins with a keyframe and stands alone."""

    path: Path
    frames: range = range(0)


def contents_tag(pieces: Sequence[Piece], sound: str | None) -> dict[str, str]:
    listed = [f"{piece.key}:{piece.count}" for piece in pieces] + ([sound] if sound else [])
    return {TAG: " ".join(listed)}


def places_in(files: Iterable[Path]) -> dict[str, Place]:
    """By key. A file that is absent, damaged or not as it was written offers nothing."""
    places: dict[str, Place] = {}
    for path in files:
        with suppress(InputError):
            places |= _places(path)
    return places


def join(
    path: Path,
    pictures: Sequence[Place],
    sound: Place | None,
    *,
    rate: Fraction,
    tags: dict[str, str],
    progress: Progress,
) -> None:
    with created(path, tags) as output:
        video = _stream_like(output, pictures[0].path, "video")
        video.time_base = 1 / rate
        count = sum(len(place.frames) for place in pictures)
        tracks = [reported(_picture_packets(pictures, video, rate), count, "Joining", progress)]
        if sound:
            tracks.append(_sound_packets(sound.path, _stream_like(output, sound.path, "audio")))
        for packet in heapq.merge(*tracks, key=lambda p: (p.dts or 0) * float(p.time_base)):
            output.mux(packet)


def _places(path: Path) -> dict[str, Place]:
    with opened(path) as container:
        listed = re.findall(r"(\w+)(?::([1-9]\d{0,8}))?", container.metadata.get(TAG, ""))
        counts = [(key, int(count)) for key, count in listed if count]
        edges = [0, *accumulate(count for _, count in counts)]
        index = container.streams.video[0].index_entries if container.streams.video else ()
        ends = (s.index_entries[-1] for s in container.streams if len(s.index_entries))
        if (
            len(index) != edges[-1]
            or not all(index[start].is_keyframe for start in edges[:-1])
            or any(last.pos + last.size > path.stat().st_size for last in ends)
        ):
            return {}
        places = {
            key: Place(path) for key, count in listed if not count and container.streams.audio
        }
    spans = zip(counts, pairwise(edges), strict=True)
    return places | {key: Place(path, range(*span)) for (key, _), span in spans}


def _stream_like(output: OutputContainer, path: Path, kind: str) -> Stream:
    with opened(path) as container:
        stream: Stream = output.add_stream_from_template(getattr(container.streams, kind)[0])
    return stream


def _picture_packets(places: Sequence[Place], target: Stream, rate: Fraction) -> Iterator[Packet]:
    written = 0
    for place in _merged(places):
        shift = written - place.frames.start
        for packet in _packets_at(place, rate):
            shown = round((packet.pts or 0) * packet.time_base * rate) + shift
            packet.stream, packet.time_base = target, 1 / rate
            packet.pts, packet.dts, packet.duration = shown, written - REORDERED_FRAMES, 1
            written += 1
            yield packet


def _merged(places: Sequence[Place]) -> list[Place]:
    merged = [places[0]]
    for place in places[1:]:
        last = merged[-1]
        if (last.path, last.frames.stop) == (place.path, place.frames.start):
            merged[-1] = Place(place.path, range(last.frames.start, place.frames.stop))
        else:
            merged.append(place)
    return merged


def _packets_at(place: Place, rate: Fraction) -> Iterator[Packet]:
    with opened(place.path) as container:
        stream = container.streams.video[0]
        first = stream.index_entries[place.frames.start].pos
        early = max(place.frames.start - 1, 0) / rate
        container.seek(int(early / (stream.time_base or 1)), stream=stream)
        wanted = (p for p in container.demux(stream) if p.pos is not None and p.pos >= first)
        yield from islice(wanted, len(place.frames))


def _sound_packets(path: Path, target: Stream) -> Iterator[Packet]:
    with opened(path) as container:
        packets: Iterator[Packet] = container.demux(audio=0)
        for packet in packets:
            if packet.size:
                packet.stream = target
                yield packet
