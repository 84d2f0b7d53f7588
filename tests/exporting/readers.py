"""Each format read back, by code that shares nothing with its writer, into the same plain form."""

from collections import defaultdict
from fractions import Fraction
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

import opentimelineio as otio
from lxml import etree


class Played(NamedTuple):
    """In frames of the timeline. `record` counts from its start, `source` includes timecode."""

    file: str
    record: float
    length: float
    source: float


class Edit(NamedTuple):
    picture: list[Played]
    sound: list[list[Played]]


def read(text, suffix, rate=25):
    if suffix == ".fcpxml":
        return _read_fcpxml(text, Fraction(rate))
    rate, picture, sound = float(Fraction(rate)), [], []
    timeline = otio_timeline(text, suffix, rate)
    # The EDL adapter puts each track's first record timecode into its range, negated.
    first = -timeline.video_tracks()[0].source_range.start_time if suffix == ".edl" else None
    for track in timeline.tracks:
        clips = []
        done = 0 if first is None else (-track.source_range.start_time - first).value
        for item in track:
            length = round(item.duration().value_rescaled_to(rate), 3)
            disabled = item.metadata.get("fcp_xml", {}).get("enabled") == "FALSE"
            if isinstance(item, otio.schema.Clip) and item.enabled and not disabled:
                source = round(item.source_range.start_time.value_rescaled_to(rate), 3)
                clips.append(Played(item.name, done, length, source))
            done += length
        if track.kind == otio.schema.TrackKind.Video:
            picture += clips
        else:
            sound.append(clips)
    return Edit(sorted(picture, key=lambda clip: clip.record), sound)


def otio_timeline(text, suffix, rate=25):
    if suffix == ".edl":
        return otio.adapters.read_from_string(text, "cmx_3600", rate=rate)
    adapter = {".xml": "fcp_xml", ".fcpxml": "fcpx_xml", ".otio": "otio_json"}[suffix]
    return otio.adapters.read_from_string(text, adapter)


def tree(text):
    return etree.fromstring(text.encode())


def seconds(node, name):
    return Fraction(node.get(name, "0s").removesuffix("s"))


def _read_fcpxml(text, rate):
    """OpenTimelineIO's adapter skips multicam clips. This is checked on Final Cut's own export."""
    root, picture, sound = tree(text), [], defaultdict(list)
    resources = {node.get("id"): node for node in root.find("resources")}
    sequence = root.find(".//project/sequence")

    def played(clip, start, end, record):
        url = resources[clip.get("ref")].find("media-rep").get("src")
        source = seconds(clip, "start") + start - seconds(clip, "offset")
        times = record - seconds(sequence, "tcStart"), end - start, source
        name = PurePosixPath(unquote(url)).name
        return Played(name, *(round(float(time * rate), 3) for time in times))

    for item in sequence.find("spine"):
        offset, start, length = (seconds(item, name) for name in ("offset", "start", "duration"))
        if item.tag == "asset-clip":
            picture.append(played(item, offset, offset + length, offset))
            if resources[item.get("ref")].get("hasAudio"):
                sound[""].append(picture[-1])
        for use in item.iterfind("mc-source"):
            name = use.get("angleID")
            angle = resources[item.get("ref")].find(f"multicam/mc-angle[@angleID='{name}']")
            for clip in angle.iterfind("asset-clip"):
                first = max(start, seconds(clip, "offset"))
                last = min(start + length, seconds(clip, "offset") + seconds(clip, "duration"))
                if first < last:
                    lane = sound[name] if use.get("srcEnable") == "audio" else picture
                    lane.append(played(clip, first, last, offset + first - start))
    return Edit(picture, list(sound.values()))


def by_frame(clips):
    """The file and the source time at each frame of the programme."""
    return {
        round(clip.record) + step: (clip.file, round(clip.source + step, 3))
        for clip in clips
        for step in range(round(clip.length))
    }
