"""Final Cut 7 XML, for Premiere and Resolve: a track for each angle, disabled where not shown."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from xml.etree.ElementTree import Element

from shotcaller.exporting.clips import Clip
from shotcaller.exporting.locations import file_url
from shotcaller.exporting.model import Lane, Timeline
from shotcaller.exporting.reels import Reel
from shotcaller.exporting.xml_tree import document, element, leaves
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.timeline.timecode import Timecode, timebase

LOUDEST_GAIN = 3.98109
"""The format's limit, +12 dB."""
PIXEL_ASPECTS = {
    "square": Fraction(1),
    "NTSC-601": Fraction(10, 11),
    "PAL-601": Fraction(59, 54),
    "HD-(1440x1080)": Fraction(4, 3),
    "HD-(1280x1080)": Fraction(3, 2),
}


def fcp7_xml(timeline: Timeline) -> str:
    tracks = _Tracks(timeline)
    video = element(
        "video",
        element("format", _picture(timeline.size, timeline.rate, Fraction(1))),
        *(tracks.picture(angle, number) for number, angle in enumerate(timeline.angles, 1)),
    )
    audio = element("audio", *leaves(numOutputChannels=2), element("format", _sound(SAMPLE_RATE)))
    channels = [(lane, channel) for lane in timeline.sounds for channel in lane.channels]
    audio.extend([tracks.sound(*pair, number) for number, pair in enumerate(channels, 1)])
    tracks.link()
    sequence = element(
        "sequence",
        *leaves(name=timeline.title, duration=timeline.frame_count),
        _rate(timeline.rate),
        _timecode(timeline.start),
        element("media", video, audio),
        id="sequence-1",
    )
    return document(element("xmeml", sequence, version=4))


class _Tracks:
    """Gives out ids, describes each file at its first use, and links what belongs together."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._rate = _rate(timeline.rate)
        self._lengths = {reel: reel.frame_count(timeline.rate) for reel in timeline.reels}
        self._fits = {reel: _fit(reel, timeline.size) for reel in timeline.reels}
        self._described: set[Reel] = set()
        self._together: dict[object, list[tuple[Element, Element]]] = defaultdict(list)

    def picture(self, angle: Lane, number: int) -> Element:
        items: list[Element] = []
        for cut in self._timeline.cuts:
            shown = cut.angle is angle
            for clip in angle.during(cut):
                item = self._item(clip, "video", number, len(items) + 1, shown)
                item.extend(self._fits[clip.reel])
                if shown and cut.reason:
                    item.append(element("comments", *leaves(clipcommenta=cut.reason)))
                items.append(item)
        return _track(items)

    def sound(self, lane: Lane, channel: int, number: int) -> Element:
        items = []
        for index, clip in enumerate(self._timeline.heard(lane), 1):
            item = self._item(clip, "audio", number, index, True)
            item.append(element("sourcetrack", *leaves(mediatype="audio", trackindex=channel + 1)))
            item.extend(_level(clip))
            items.append(item)
        track = _track(items)
        if len(lane.channels) == 2:
            track.extend(leaves(outputchannelindex=lane.channels.index(channel) + 1))
        return track

    def link(self) -> None:
        for group in self._together.values():
            for item, _ in group if len(group) > 1 else []:
                item.extend(link for _, link in group)

    def _item(self, clip: Clip, kind: str, track: int, index: int, enabled: bool) -> Element:
        """Premiere and Resolve read in and out at the sequence's rate, whatever the file's is."""
        reel, name = clip.reel, f"clipitem-{kind}-{track}-{index}"
        item = element(
            "clipitem",
            *leaves(name=reel.file_name, enabled=enabled, duration=self._lengths[reel]),
            self._rate,
            *leaves(start=clip.record, end=clip.record + clip.length),
            *leaves(**{"in": clip.source_in}, out=clip.source_in + clip.length),
            element("file", *(() if reel in self._described else _file(reel)), id=f"f-{reel.name}"),
            id=name,
        )
        self._described.add(reel)
        if enabled:
            where = leaves(linkclipref=name, mediatype=kind, trackindex=track, clipindex=index)
            key = reel, clip.record, clip.length, clip.source_in
            self._together[key].append((item, element("link", *where)))
        return item


def _track(items: Iterable[Element]) -> Element:
    return element("track", *items, *leaves(enabled=True, locked=False))


def _rate(rate: Fraction) -> Element:
    return element("rate", *leaves(timebase=timebase(rate), ntsc=rate.denominator == 1001))


def _timecode(start: Timecode) -> Element:
    counting = "DF" if start.drop_frame else "NDF"
    values = leaves(string=start, frame=start.frame, displayformat=counting)
    return element("timecode", _rate(start.rate), *values)


def _picture(size: tuple[int, int], rate: Fraction, pixel_aspect: Fraction) -> Element:
    shape = min(PIXEL_ASPECTS, key=lambda name: abs(PIXEL_ASPECTS[name] - pixel_aspect))
    values = leaves(width=size[0], height=size[1], pixelaspectratio=shape)
    return element("samplecharacteristics", _rate(rate), *values)


def _sound(sample_rate: int) -> Element:
    return element("samplecharacteristics", *leaves(depth=16, samplerate=sample_rate))


def _file(reel: Reel) -> list[Element]:
    media = element("media")
    if picture := reel.media.video:
        size = picture.width, picture.height
        media.append(element("video", _picture(size, picture.rate, picture.pixel_aspect)))
    if reel.media.sounds:
        sound = _sound(reel.media.sounds[0].sample_rate)
        media.append(element("audio", sound, *leaves(channelcount=reel.channel_count)))
    timecode = _timecode(reel.timecode)
    timecode.append(element("reel", *leaves(name=reel.name)))
    return [
        *leaves(name=reel.file_name, pathurl=file_url(reel.location, "localhost")),
        _rate(reel.rate),
        *leaves(duration=reel.frame_count(reel.rate)),
        timecode,
        media,
    ]


def _fit(reel: Reel, size: tuple[int, int]) -> list[Element]:
    """Without a scale, Premiere shows a picture of another size pixel for pixel."""
    if (picture := reel.media.video) is None:
        return []
    percent = round(100 * min(size[0] / picture.aspect, size[1]) / picture.height, 3)
    scale = leaves(parameterid="scale", name="Scale", valuemin=0, valuemax=1000, value=percent)
    return [] if percent == 100 else [_filter("Basic Motion", "basic", "motion", "video", scale)]


def _level(clip: Clip) -> list[Element]:
    keys = [(frame, round(min(10 ** (db / 20), LOUDEST_GAIN), 5)) for frame, db in clip.levels]
    if keys == [(0, 1)]:
        return []
    level = leaves(
        parameterid="level", name="Level", valuemin=0, valuemax=LOUDEST_GAIN, value=keys[0][1]
    )
    for frame, gain in keys if len(keys) > 1 else []:
        level.append(element("keyframe", *leaves(when=clip.source_in + frame, value=gain)))
    return [_filter("Audio Levels", "audiolevels", "audiolevels", "audio", level)]


def _filter(name: str, effect_id: str, kind: str, medium: str, parameter: list[Element]) -> Element:
    heading = leaves(
        name=name, effectid=effect_id, effectcategory=kind, effecttype=kind, mediatype=medium
    )
    return element("filter", element("effect", *heading, element("parameter", *parameter)))
