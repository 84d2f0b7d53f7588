"""FCPXML 1.10, for Final Cut Pro: the whole recording as a multicam clip, cut on the storyline."""

from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from shotcaller.exporting.clips import Clip
from shotcaller.exporting.locations import file_url
from shotcaller.exporting.model import Cut, Lane, Timeline
from shotcaller.exporting.reels import Reel
from shotcaller.exporting.xml_tree import document, element, leaves
from shotcaller.timeline.timecode import Timecode

VERSION = "1.10"
CONFORMABLE_RATES = ("23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60")
QUIETEST_DB, LOUDEST_DB = -96.0, 12.0
FORMAT_ID, MULTICAM_ID = "format", "multicam"


def fcpxml(timeline: Timeline) -> str:
    resources = element("resources", _format(FORMAT_ID, timeline.size, timeline.rate))
    for reel in timeline.reels:
        resources.extend(_asset(reel))
    if timeline.is_render:
        spine = [
            _asset_clip(clip, timeline.start.frame + clip.record, *_note(cut))
            for cut, clip in timeline.shown()
        ]
    else:
        lanes = [*timeline.angles, *timeline.sounds]
        angle_ids = {lane: f"angle-{number}" for number, lane in enumerate(lanes, 1)}
        resources.append(_multicam(timeline, angle_ids))
        spine = [_multicam_clip(timeline, cut, angle_ids) for cut in timeline.cuts]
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
    return document(element("fcpxml", resources, element("library", event), version=VERSION))


def _time(count: int, rate: Fraction) -> str:
    return f"{count * rate.denominator}/{rate.numerator}s" if count else "0s"


def _counting(timecode: Timecode) -> str:
    return "DF" if timecode.drop_frame else "NDF"


def _note(cut: Cut) -> list[Element]:
    return leaves(note=cut.reason) if cut.reason else []


def _format(format_id: str, size: tuple[int, int], rate: Fraction) -> Element:
    width, height = size
    return element("format", id=format_id, frameDuration=_time(1, rate), width=width, height=height)


def _origin(reel: Reel) -> Fraction:
    """The second of its timecode at which a file starts; for a broadcast WAV, to the sample."""
    return reel.media.time_reference_seconds or reel.timecode.seconds


def _grid(reel: Reel) -> Fraction:
    return reel.rate if reel.media.video else Fraction(reel.media.sounds[0].sample_rate)


def _asset(reel: Reel) -> Iterator[Element]:
    grid = _grid(reel)
    facts: dict[str, object] = {}
    if picture := reel.media.video:
        own = _format(f"format-{reel.name}", (picture.width, picture.height), picture.rate)
        if picture.pixel_aspect != 1:
            own.set("paspH", str(picture.pixel_aspect.numerator))
            own.set("paspV", str(picture.pixel_aspect.denominator))
        yield own
        facts |= {"hasVideo": 1, "videoSources": 1, "format": own.attrib["id"]}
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


def _asset_clip(clip: Clip, offset: int, *children: Element) -> Element:
    reel, rate = clip.reel, clip.placement.rate
    node = element(
        "asset-clip",
        *children,
        ref=f"asset-{reel.name}",
        name=reel.file_name,
        offset=_time(offset, rate),
        start=_time(_start(clip, _grid(reel)), _grid(reel)),
        duration=_time(clip.length, rate),
    )
    if reel.media.video:
        node.attrib |= {"format": f"format-{reel.name}", "tcFormat": _counting(reel.timecode)}
    if reel.rate != rate:
        # Left alone, Final Cut plays a close rate frame for frame, 25 as 24, and loses sync.
        label = f"{float(reel.rate):.4g}"
        known = {"srcFrameRate": label} if label in CONFORMABLE_RATES else {}
        node.append(element("conform-rate", scaleEnabled=0, **known))
    return node


def _start(clip: Clip, grid: Fraction) -> int:
    return round(_origin(clip.reel) * grid) + clip.source_in_at(grid)


def _sound_clip(clip: Clip, channels: tuple[int, ...]) -> Element:
    reel, node = clip.reel, _asset_clip(clip, clip.start)
    samples = Fraction(reel.media.sounds[0].sample_rate)
    start = _start(clip, samples)
    node.attrib |= {"start": _time(start, samples), "srcEnable": "audio", "audioRole": "dialogue"}
    gains = [(at, f"{min(max(db, QUIETEST_DB), LOUDEST_DB):.2f}dB") for at, db in clip.levels]
    volume = element("adjust-volume", amount=gains[0][1])
    if len(gains) > 1:
        step = samples / clip.placement.rate
        keys = (
            element("keyframe", time=_time(start + round(at * step), samples), value=gain)
            for at, gain in gains
        )
        volume.append(element("param", element("keyframeAnimation", *keys), name="amount"))
    node.append(volume)
    if unused := [channel for channel in range(reel.channel_count) if channel not in channels]:
        taken = ", ".join(str(channel + 1) for channel in channels)
        node.append(element("audio-channel-source", srcCh=taken, role="dialogue"))
        node.extend([element("audio-channel-source", srcCh=c + 1, active=0) for c in unused])
    return node


def _multicam(timeline: Timeline, angle_ids: dict[Lane, str]) -> Element:
    multicam = element(
        "multicam", format=FORMAT_ID, tcStart="0s", tcFormat=_counting(timeline.start)
    )
    for lane, angle_id in angle_ids.items():
        angle, done = element("mc-angle", name=lane.name, angleID=angle_id), 0
        for clip in lane.clips:
            if clip.start > done:
                offset, length = (
                    _time(count, timeline.rate) for count in (done, clip.start - done)
                )
                angle.append(element("gap", name="Gap", offset=offset, duration=length))
            angle.append(
                _sound_clip(clip, lane.channels) if lane.channels else _asset_clip(clip, clip.start)
            )
            done = clip.end
        multicam.append(angle)
    return element("media", multicam, id=MULTICAM_ID, name=f"{timeline.title} angles")


def _multicam_clip(timeline: Timeline, cut: Cut, angle_ids: dict[Lane, str]) -> Element:
    return element(
        "mc-clip",
        *_note(cut),
        element("mc-source", angleID=angle_ids[cut.angle], srcEnable="video"),
        *(element("mc-source", angleID=angle_ids[s], srcEnable="audio") for s in timeline.sounds),
        ref=MULTICAM_ID,
        name=cut.angle.name,
        offset=_time(timeline.start.frame + cut.record, timeline.rate),
        start=_time(cut.start, timeline.rate),
        duration=_time(cut.end - cut.start, timeline.rate),
    )
