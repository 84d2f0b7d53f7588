"""CMX 3600. The file carries no rate, so every timecode in it counts at the timeline's."""

from collections.abc import Iterator
from typing import NamedTuple

from shotcaller.exporting.clips import Clip
from shotcaller.exporting.model import Timeline
from shotcaller.exporting.text import one_line

MOST_EVENTS = 999
TITLE_LENGTH = 70


class _Event(NamedTuple):
    channels: str
    clip: Clip
    remarks: list[str]


def edl_parts(timeline: Timeline) -> list[str]:
    """As many lists as the events need. Each keeps its place in the programme's record time."""
    events = sorted([*_pictures(timeline), *_sounds(timeline)], key=lambda event: event.clip.record)
    parts = [events[first : first + MOST_EVENTS] for first in range(0, len(events), MOST_EVENTS)]
    texts = []
    for number, part in enumerate(parts, 1):
        ending = f" {number} of {len(parts)}" if len(parts) > 1 else ""
        title = timeline.title[: TITLE_LENGTH - len(ending)] + ending
        texts.append("\n".join([f"TITLE: {title}", *_lines(timeline, part), ""]))
    return texts


def _pictures(timeline: Timeline) -> Iterator[_Event]:
    foreign = {reel for reel in timeline.reels if reel.rate != timeline.rate}
    for cut, clip in timeline.shown():
        remarks = [f"* COMMENT: {cut.reason}"] if cut.reason.strip() else []
        if clip.reel in foreign:
            rate = clip.reel.rate
            first = clip.reel.timecode + max(clip.placement.file_frame(clip.start, rate), 0)
            remarks.append(f"* SOURCE IN AT {float(rate):.5g} FPS: {first}")
        yield _Event("V", clip, remarks)


def _sounds(timeline: Timeline) -> Iterator[_Event]:
    track = 1
    for lane in timeline.sounds:
        is_first_pair = track == 1 and len(lane.channels) == 2
        for channels in [lane.channels] if is_first_pair else [(c,) for c in lane.channels]:
            name = "AA" if is_first_pair else "A" if track == 1 else f"A{track}"
            # An event names the track that it fills, but has no column for the channel it takes.
            remark = "* SOURCE CHANNELS: " + " ".join(str(channel + 1) for channel in channels)
            yield from (_Event(name, clip, [remark]) for clip in timeline.heard(lane))
            track += len(channels)


def _lines(timeline: Timeline, events: list[_Event]) -> Iterator[str]:
    """The first FCM is the record side's. Later ones say how the sources after them count."""
    starts = {reel: reel.timecode.relabelled(timeline.rate) for reel in timeline.reels}
    names = {
        reel: f"* FROM CLIP NAME: {reel.file_name}\n* FROM CLIP: {one_line(str(reel.location))}"
        for reel in timeline.reels
    }
    record, drop_frame = timeline.start, timeline.start.drop_frame
    yield _mode(drop_frame)
    for number, (channels, clip, remarks) in enumerate(events, 1):
        source = starts[reel := clip.reel]
        yield ""
        if source.drop_frame != drop_frame:
            drop_frame = source.drop_frame
            yield _mode(drop_frame)
        yield (
            f"{number:03}  {reel.name:8} {channels:4}  C        "
            f"{source.label(clip.source_in)} {source.label(clip.source_in + clip.length)} "
            f"{record.label(clip.record)} {record.label(clip.record + clip.length)}"
        )
        yield names[reel]
        yield from remarks


def _mode(drop_frame: bool) -> str:
    return "FCM: DROP FRAME" if drop_frame else "FCM: NON-DROP FRAME"
