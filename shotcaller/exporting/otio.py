"""OpenTimelineIO: the cut on one video track, and a track for each microphone."""

from collections.abc import Iterable, Mapping

from opentimelineio import core, schema
from opentimelineio.opentime import RationalTime, TimeRange

from shotcaller.exporting.clips import Clip
from shotcaller.exporting.locations import file_url
from shotcaller.exporting.model import Timeline

Notes = Mapping[str, object]


def otio_json(timeline: Timeline) -> str:
    rate = float(timeline.rate)
    shown = (
        (clip, {"camera": cut.angle.name, "reason": cut.reason}) for cut, clip in timeline.shown()
    )
    tracks = [_track("Picture", schema.TrackKind.Video, shown, rate)]
    for lane in timeline.sounds:
        channels = [channel + 1 for channel in lane.channels]
        heard = ((clip, {"channels": channels}) for clip in timeline.heard(lane))
        tracks.append(_track(lane.name, schema.TrackKind.Audio, heard, rate))
    result = schema.Timeline(
        name=timeline.title,
        tracks=tracks,
        global_start_time=RationalTime(timeline.start.frame, rate),
        metadata={
            "shotcaller": {"size": list(timeline.size), "drop_frame": timeline.start.drop_frame}
        },
    )
    return str(core.serialize_json_to_string(result, indent=2)) + "\n"


def _track(name: str, kind: str, clips: Iterable[tuple[Clip, Notes]], rate: float) -> object:
    track, done = schema.Track(name=name, kind=kind), 0
    for clip, notes in clips:
        if clip.record > done:
            track.append(schema.Gap(duration=RationalTime(clip.record - done, rate)))
        track.append(_clip(clip, notes, is_sound=kind == schema.TrackKind.Audio))
        done = clip.record + clip.length
    return track


def _clip(clip: Clip, notes: Notes, is_sound: bool) -> object:
    """Source times include the file's timecode, and count at the file's own rate."""
    reel, rate = clip.reel, clip.placement.rate
    first = RationalTime(reel.timecode.frame, float(reel.rate))
    whole = TimeRange(first, RationalTime(reel.frame_count(reel.rate), float(reel.rate)))
    # Sound is not tied to a picture's frames, whose rounding would add to that of the drift.
    frames = clip.source_in * reel.rate / rate if is_sound else clip.source_in_at(reel.rate)
    start = first + RationalTime(float(frames), float(reel.rate))
    return schema.Clip(
        name=reel.file_name,
        media_reference=schema.ExternalReference(file_url(reel.location), whole),
        source_range=TimeRange(start, RationalTime(clip.length, float(rate))),
        metadata={"cmx_3600": {"reel": reel.name}, "shotcaller": notes},
    )
