"""Final Cut 7 XML, for Premiere and Resolve: a track for each angle, disabled where not shown."""

from collections import defaultdict
from fractions import Fraction

from shotcaller.exporting.clips import Clip
from shotcaller.exporting.locations import file_url
from shotcaller.exporting.markup import document, element, leaves
from shotcaller.exporting.model import Lane, Timeline
from shotcaller.exporting.reels import Reel
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.timeline.timecode import Timecode, timebase

LOUDEST_GAIN = 3.98109
"""+12 dB, as Premiere writes it."""
MOST_LINKED = 65
"""A picture and 64 channels. Each of a group names all the others."""
PIXEL_ASPECTS = {
    "square": Fraction(1),
    "NTSC-601": Fraction(10, 11),
    "PAL-601": Fraction(59, 54),
    "HD-(1440x1080)": Fraction(4, 3),
    "HD-(1280x1080)": Fraction(3, 2),
}
Item = tuple[str, tuple[str, ...], list[str]]
"""A clip's id, its elements, and the links that it shares with those cut along with it."""


def fcp7_xml(timeline: Timeline) -> str:
    tracks = _Tracks(timeline)
    pictures = [tracks.picture(angle, number) for number, angle in enumerate(timeline.angles, 1)]
    channels = [(lane, channel) for lane in timeline.sounds for channel in lane.channels]
    sounds = [tracks.sound(*pair, number) for number, pair in enumerate(channels, 1)]
    video = element(
        "video",
        element("format", _picture(timeline.size, timeline.rate, Fraction(1))),
        *map(_track, pictures),
    )
    audio = element(
        "audio",
        leaves(numOutputChannels=2),
        element("format", _sound(SAMPLE_RATE)),
        *(_track(items, _side(*pair)) for items, pair in zip(sounds, channels, strict=True)),
    )
    sequence = element(
        "sequence",
        leaves(name=timeline.title, duration=timeline.frame_count),
        _rate(timeline.rate),
        _timecode(timeline.start),
        element("media", video, audio),
        id="sequence-1",
    )
    return document("xmeml", sequence, version=4)


class _Tracks:
    """Gives out ids, describes each file at its first use, and links what belongs together."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._rate = _rate(timeline.rate)
        self._heads = {
            (reel, enabled): leaves(
                name=reel.file_name, enabled=enabled, duration=reel.frame_count(timeline.rate)
            )
            for reel in timeline.reels
            for enabled in (False, True)
        }
        self._fits = {reel: _fit(reel, timeline.size) for reel in timeline.reels}
        self._undescribed = set(timeline.reels)
        self._links: dict[object, list[str]] = defaultdict(list)

    def picture(self, angle: Lane, number: int) -> list[Item]:
        items: list[Item] = []
        for cut in self._timeline.cuts:
            shown = cut.angle is angle
            note = (
                element("comments", leaves(clipcommenta=cut.reason)) if shown and cut.reason else ""
            )
            for clip in angle.during(cut):
                place = "video", number, len(items) + 1
                items.append(self._item(clip, place, shown, self._fits[clip.reel], note))
        return items

    def sound(self, lane: Lane, channel: int, number: int) -> list[Item]:
        source = element("sourcetrack", leaves(mediatype="audio", trackindex=channel + 1))
        return [
            self._item(clip, ("audio", number, index), True, source, _level(clip))
            for index, clip in enumerate(self._timeline.heard(lane), 1)
        ]

    def _item(self, clip: Clip, place: tuple[str, int, int], enabled: bool, *more: str) -> Item:
        """Premiere and Resolve read in and out at the sequence's rate, whatever the file's is.

        Most of a document comes from here, so what needs no escaping is spelt out, for speed.
        """
        (kind, track, index), (_, _, length, source_in, record), reel = place, clip, clip.reel
        name, file = f"clipitem-{kind}-{track}-{index}", f'<file id="f-{reel.name}"/>'
        if reel in self._undescribed:
            self._undescribed.remove(reel)
            file = element("file", *_file(reel), id=f"f-{reel.name}")
        times = (
            f"<start>{record}</start>\n<end>{record + length}</end>\n"
            f"<in>{source_in}</in>\n<out>{source_in + length}</out>"
        )
        links = self._links[reel, record, length, source_in] if enabled else []
        links.append(
            f"<link><linkclipref>{name}</linkclipref><mediatype>{kind}</mediatype>"
            f"<trackindex>{track}</trackindex><clipindex>{index}</clipindex></link>"
        )
        return name, (self._heads[reel, enabled], self._rate, times, file, *more), links


def _track(items: list[Item], *more: str) -> str:
    written = (
        element("clipitem", *parts, *(links if 1 < len(links) <= MOST_LINKED else ()), id=name)
        for name, parts, links in items
    )
    return element("track", *written, leaves(enabled=True, locked=False), *more)


def _side(lane: Lane, channel: int) -> str:
    is_pair = len(lane.channels) == 2
    return leaves(outputchannelindex=lane.channels.index(channel) + 1) if is_pair else ""


def _rate(rate: Fraction) -> str:
    return element("rate", leaves(timebase=timebase(rate), ntsc=rate.denominator > 1))


def _timecode(start: Timecode, *more: str) -> str:
    counting = "DF" if start.drop_frame else "NDF"
    values = leaves(string=start, frame=start.frame, displayformat=counting)
    return element("timecode", _rate(start.rate), values, *more)


def _picture(size: tuple[int, int], rate: Fraction, pixel_aspect: Fraction) -> str:
    shape = min(PIXEL_ASPECTS, key=lambda name: abs(PIXEL_ASPECTS[name] - pixel_aspect))
    values = leaves(width=size[0], height=size[1], pixelaspectratio=shape)
    return element("samplecharacteristics", _rate(rate), values)


def _sound(sample_rate: int) -> str:
    return element("samplecharacteristics", leaves(depth=16, samplerate=sample_rate))


def _file(reel: Reel) -> list[str]:
    video = audio = ""
    if picture := reel.media.video:
        size = picture.width, picture.height
        video = element("video", _picture(size, picture.rate, picture.pixel_aspect))
    if reel.media.sounds:
        sound = _sound(reel.media.sounds[0].sample_rate)
        audio = element("audio", sound, leaves(channelcount=reel.channel_count))
    return [
        leaves(name=reel.file_name, pathurl=file_url(reel.location, "localhost")),
        _rate(reel.rate),
        leaves(duration=reel.frame_count(reel.rate)),
        _timecode(reel.timecode, element("reel", leaves(name=reel.name))),
        element("media", video, audio),
    ]


def _fit(reel: Reel, size: tuple[int, int]) -> str:
    """Without a scale, Premiere shows a picture of another size pixel for pixel."""
    if (picture := reel.media.video) is None:
        return ""
    percent = round(100 * min(size[0] / picture.aspect, size[1]) / picture.height, 3)
    scale = leaves(parameterid="scale", name="Scale", valuemin=0, valuemax=1000, value=percent)
    return "" if percent == 100 else _filter("Basic Motion", "basic", "motion", "video", scale)


def _level(clip: Clip) -> str:
    keys = [(frame, round(10 ** (db / 20), 5)) for frame, db in clip.levels]
    if keys == [(0, 1)]:
        return ""
    level = leaves(
        parameterid="level", name="Level", valuemin=0, valuemax=LOUDEST_GAIN, value=keys[0][1]
    )
    moves = (
        f"<keyframe><when>{clip.source_in + frame}</when><value>{gain}</value></keyframe>"
        for frame, gain in (keys if len(keys) > 1 else [])
    )
    return _filter("Audio Levels", "audiolevels", "audiolevels", "audio", level, *moves)


def _filter(name: str, effect_id: str, kind: str, medium: str, *parameter: str) -> str:
    heading = leaves(
        name=name, effectid=effect_id, effectcategory=kind, effecttype=kind, mediatype=medium
    )
    return element("filter", element("effect", heading, element("parameter", *parameter)))
