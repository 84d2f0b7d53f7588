"""OpenTimelineIO: the cut on one video track, and a track for each microphone.

The JSON is what the library writes, in a fifth of the time that building its objects takes.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from pydantic_core import to_json

from shotcaller.exporting.clips import Clip
from shotcaller.exporting.locations import file_url
from shotcaller.exporting.model import Timeline
from shotcaller.exporting.reels import Reel

Node = dict[str, object]


def otio_json(timeline: Timeline) -> str:
    rate, references = float(timeline.rate), {reel: _references(reel) for reel in timeline.reels}

    def track(name: str, kind: str, clips: Iterable[tuple[Clip, Node]]) -> Node:
        children = list(_children(clips, references, rate, is_sound=kind == "Audio"))
        return _item("Track.1", name, children=children, kind=kind)

    shown: Iterator[tuple[Clip, Node]] = (
        (clip, {"camera": cut.angle.name, "reason": cut.reason}) for cut, clip in timeline.shown()
    )
    tracks = [track("Picture", "Video", shown)]
    for lane in timeline.sounds:
        notes: Node = {"channels": [channel + 1 for channel in lane.channels]}
        tracks.append(track(lane.name, "Audio", ((clip, notes) for clip in timeline.heard(lane))))
    facts = {"drop_frame": timeline.start.drop_frame, "size": timeline.size}
    document = {
        "OTIO_SCHEMA": "Timeline.1",
        "metadata": {"shotcaller": facts},
        "name": timeline.title,
        "global_start_time": _time(timeline.start.frame, rate),
        "tracks": _item("Stack.1", "tracks", children=tracks),
    }
    return to_json(document, indent=1).decode() + "\n"


def _children(
    clips: Iterable[tuple[Clip, Node]], references: dict[Reel, Node], rate: float, is_sound: bool
) -> Iterator[Node]:
    """Source times include the file's timecode, and count at the file's own rate."""
    done = 0
    for clip, notes in clips:
        if clip.record > done:
            gap = _range(_time(0, rate), _time(clip.record - done, rate))
            yield _item("Gap.1", "", source_range=gap)
        reel, done = clip.reel, clip.record + clip.length
        own_rate = reel.rate.numerator / reel.rate.denominator
        # Sound is not tied to a picture's frames, whose rounding would add to that of the drift.
        frames = clip.source_in * (own_rate / rate) if is_sound else clip.source_in_at(reel.rate)
        start = _time(reel.timecode.frame + frames, own_rate)
        yield _item(
            "Clip.2",
            reel.file_name,
            metadata={"cmx_3600": {"reel": reel.name}, "shotcaller": notes},
            source_range=_range(start, _time(clip.length, rate)),
            media_references=references[reel],
            active_media_reference_key="DEFAULT_MEDIA",
        )


def _references(reel: Reel) -> Node:
    whole = (
        _time(count, reel.rate) for count in (reel.timecode.frame, reel.frame_count(reel.rate))
    )
    file = {
        "OTIO_SCHEMA": "ExternalReference.1",
        "metadata": {},
        "name": "",
        "available_range": _range(*whole),
        "available_image_bounds": None,
        "target_url": file_url(reel.location),
    }
    return {"DEFAULT_MEDIA": file}


def _item(schema: str, name: str, **fields: object) -> Node:
    return {
        "OTIO_SCHEMA": schema,
        "metadata": {},
        "name": name,
        "source_range": None,
        "effects": (),
        "markers": (),
        "enabled": True,
        "color": None,
        **fields,
    }


def _range(start: Node, duration: Node) -> Node:
    return {"OTIO_SCHEMA": "TimeRange.1", "duration": duration, "start_time": start}


def _time(frames: float, rate: float | Fraction) -> Node:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": float(rate), "value": float(frames)}
