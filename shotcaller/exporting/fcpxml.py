"""FCPXML 1.10, for Final Cut Pro: the whole recording as a multicam clip, cut on the storyline."""

from collections.abc import Iterator
from fractions import Fraction

from shotcaller.exporting.clips import Clip
from shotcaller.exporting.locations import file_url
from shotcaller.exporting.markup import document, element, leaves
from shotcaller.exporting.model import Cut, Lane, Timeline
from shotcaller.exporting.reels import Reel
from shotcaller.timeline.timecode import Timecode

VERSION = "1.10"
CONFORMABLE_RATES = ("23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60")
QUIETEST_DB = -96.0
FORMAT_ID, MULTICAM_ID = "format", "multicam"


def fcpxml(timeline: Timeline) -> str:
    resources = [_format(FORMAT_ID, timeline.size, timeline.rate)]
    resources += [part for reel in timeline.reels for part in _asset(reel)]
    if timeline.is_render:
        spine = [
            _picture_clip(clip, timeline.start.frame + clip.record, _note(cut))
            for cut, clip in timeline.shown()
        ]
    else:
        lanes = [*timeline.angles, *timeline.sounds]
        angle_ids = {lane: f"angle-{number}" for number, lane in enumerate(lanes, 1)}
        resources.append(_multicam(timeline, angle_ids))
        spine = list(_multicam_clips(timeline, angle_ids))
    sequence = element(
        "sequence",
        element("spine", *spine),
        format=FORMAT_ID,
        duration=_time(timeline.frame_count, timeline.rate),
        tcStart=_time(timeline.start.frame, timeline.rate),
        tcFormat=_counting(timeline.start),
        audioLayout="stereo",
        audioRate="48k",
    )
    event = element("event", element("project", sequence, name=timeline.title), name="Shotcaller")
    parts = element("resources", *resources), element("library", event)
    return document("fcpxml", *parts, version=VERSION)


def _time(count: int, rate: Fraction) -> str:
    return f"{count * rate.denominator}/{rate.numerator}s" if count else "0s"


def _counting(timecode: Timecode) -> str:
    return "DF" if timecode.drop_frame else "NDF"


def _note(cut: Cut) -> str:
    return leaves(note=cut.reason) if cut.reason else ""


def _format(name: str, size: tuple[int, int], rate: Fraction, **more: int) -> str:
    shape = {"width": size[0], "height": size[1], **more}
    return element("format", id=name, frameDuration=_time(1, rate), **shape)


def _origin(reel: Reel) -> Fraction:
    """The second of its timecode at which a file starts; for a broadcast WAV, to the sample."""
    return reel.media.time_reference_seconds or reel.timecode.seconds


def _grid(reel: Reel) -> Fraction:
    return reel.rate if reel.media.video else Fraction(reel.media.sounds[0].sample_rate)


def _asset(reel: Reel) -> Iterator[str]:
    grid = _grid(reel)
    facts: dict[str, object] = {}
    if picture := reel.media.video:
        own, (across, down) = f"format-{reel.name}", picture.pixel_aspect.as_integer_ratio()
        pixels = {} if across == down else {"paspH": across, "paspV": down}
        yield _format(own, (picture.width, picture.height), picture.rate, **pixels)
        facts |= {"hasVideo": 1, "videoSources": 1, "format": own}
    if sounds := reel.media.sounds:
        facts |= {"hasAudio": 1, "audioSources": len(sounds)}
        facts |= {"audioChannels": reel.channel_count, "audioRate": sounds[0].sample_rate}
    yield element(
        "asset",
        element("media-rep", kind="original-media", src=file_url(reel.location)),
        id=f"asset-{reel.name}",
        name=reel.file_name,
        start=_time(round(_origin(reel) * grid), grid),
        duration=_time(reel.frame_count(grid), grid),
        **facts,
    )


def _asset_clip(clip: Clip, offset: int, note: str, *children: str, **more: str) -> str:
    reel, rate, conform = clip.reel, clip.placement.rate, ""
    if reel.media.video:
        more |= {"format": f"format-{reel.name}", "tcFormat": _counting(reel.timecode)}
    if reel.rate != rate:
        # Left alone, Final Cut plays a close rate frame for frame, 25 as 24, and loses sync.
        label = f"{float(reel.rate):.4g}"
        known = {"srcFrameRate": label} if label in CONFORMABLE_RATES else {}
        conform = element("conform-rate", scaleEnabled=0, **known)
    return element(
        "asset-clip",
        note,
        conform,
        *children,
        ref=f"asset-{reel.name}",
        name=reel.file_name,
        offset=_time(offset, rate),
        duration=_time(clip.length, rate),
        **more,
    )


def _picture_clip(clip: Clip, offset: int, note: str = "") -> str:
    own = clip.reel.timecode
    start = _time(own.frame + clip.source_in_at(own.rate), own.rate)
    return _asset_clip(clip, offset, note, start=start)


def _sound_clip(clip: Clip, channels: tuple[int, ...]) -> str:
    reel = clip.reel
    samples = Fraction(reel.media.sounds[0].sample_rate)
    start = round(_origin(reel) * samples) + clip.source_in_at(samples)
    step = float(samples / clip.placement.rate)
    gains = [(start + round(at * step), f"{max(db, QUIETEST_DB):.2f}dB") for at, db in clip.levels]
    keys = (f'<keyframe time="{_time(at, samples)}" value="{gain}"/>' for at, gain in gains)
    moves = element("param", element("keyframeAnimation", *keys), name="amount")
    parts = [element("adjust-volume", moves if len(gains) > 1 else "", amount=gains[0][1])]
    if unused := [channel for channel in range(reel.channel_count) if channel not in channels]:
        taken = ", ".join(str(channel + 1) for channel in channels)
        parts.append(element("audio-channel-source", srcCh=taken, role="dialogue"))
        parts += [element("audio-channel-source", srcCh=c + 1, active=0) for c in unused]
    facts = {"start": _time(start, samples), "srcEnable": "audio", "audioRole": "dialogue"}
    return _asset_clip(clip, clip.start, "", *parts, **facts)


def _multicam(timeline: Timeline, angle_ids: dict[Lane, str]) -> str:
    angles = (
        element("mc-angle", *_angle(lane, timeline.rate), name=lane.name, angleID=angle_id)
        for lane, angle_id in angle_ids.items()
    )
    counting = _counting(timeline.start)
    multicam = element("multicam", *angles, format=FORMAT_ID, tcStart="0s", tcFormat=counting)
    return element("media", multicam, id=MULTICAM_ID, name=f"{timeline.title} angles")


def _angle(lane: Lane, rate: Fraction) -> Iterator[str]:
    done = 0
    for clip in lane.clips:
        if gap := clip.start - done:
            yield element("gap", name="Gap", offset=_time(done, rate), duration=_time(gap, rate))
        yield _sound_clip(clip, lane.channels) if lane.channels else _picture_clip(clip, clip.start)
        done = clip.end


def _multicam_clips(timeline: Timeline, angle_ids: dict[Lane, str]) -> Iterator[str]:
    sources = {
        lane: element("mc-source", angleID=name, srcEnable="audio" if lane.channels else "video")
        for lane, name in angle_ids.items()
    }
    sounds, rate = [sources[lane] for lane in timeline.sounds], timeline.rate
    for cut in timeline.cuts:
        yield element(
            "mc-clip",
            _note(cut),
            sources[cut.angle],
            *sounds,
            ref=MULTICAM_ID,
            name=cut.angle.name,
            offset=_time(timeline.start.frame + cut.record, rate),
            start=_time(cut.start, rate),
            duration=_time(cut.end - cut.start, rate),
        )
