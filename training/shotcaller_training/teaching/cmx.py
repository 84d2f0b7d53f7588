"""Reading the picture events of a CMX 3600 edit decision list, as editing programs write it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.exporting.reels import GENERATED_REELS
from shotcaller.timeline.text_files import read_text

LARGEST_BYTES = 4 * 2**20
MOST_EVENTS = 20_000
Clock = tuple[int, int, int, int]
"""Hours, minutes, seconds and frames."""

_CLOCK = re.compile(r"([01]\d|2[0-3])[:;.,]([0-5]\d)[:;.,]([0-5]\d)[:;.,](\d{2,3})", re.ASCII)
_EVENT = re.compile(
    r"\d{1,6} (?P<reel>.{1,200}?) (?P<track>[A-Z][A-Z\d/]{0,7}) "
    r"(?P<change>C|D|W\d{1,3}|K ?[BO]?)(?: \(F\))?(?: \d{1,4})?(?P<times>(?: \S{11,12}){4})",
    re.ASCII | re.IGNORECASE,
)
_NAME = re.compile(
    r"(?:\* ?)?(FROM CLIP NAME|FROM CLIP|FROM FILE|SOURCE FILE|TO CLIP NAME) ?: ?(.+)",
    re.IGNORECASE,
)


@dataclass
class Event:
    line: int
    reel: str
    source_in: Clock
    source_out: Clock
    record_in: Clock
    drop_frame: bool
    """How its source is counted."""
    names: list[str] = field(default_factory=list)
    """Whatever its comments call its clip: a name, a file or a path."""
    retimed: bool = False


def read_edl(path: Path) -> list[Event]:
    """Older programs write their system's own code page, whose letters `conform` does without."""
    return parse_edl(read_text(path, LARGEST_BYTES, errors="replace"), str(path))


def parse_edl(text: str, name: str) -> list[Event]:
    """The footage that is shown, in the programme's order. A dissolve or a wipe counts as a cut at
    its start. Sound, black, keyed titles and clips at another speed are left out."""
    if len(text) > LARGEST_BYTES:
        raise InputError(f"{name}: larger than the limit of {LARGEST_BYTES >> 20} MiB for an EDL")
    events, drop_frame = list[Event](), False
    # The lines of one event number, with None for those that show no footage.
    group, group_number = list[Event | None](), ""
    for number, written in enumerate(re.split(r"\r\n?|\n", text.lstrip("\ufeff")), 1):
        line = " ".join(written.replace("\x1a", "").split())
        word = line.partition(" ")[0].upper()
        if word.startswith("FCM"):
            drop_frame = "NON" not in line.upper()
        elif word.isdecimal():
            group = group if word == group_number else []
            group_number = word
            group.append(event := _event(line, number, drop_frame, name))
            if event:
                events.append(event)
            if len(events) > MOST_EVENTS:
                raise InputError(f"{name}: more than the limit of {MOST_EVENTS:,} events")
        elif word == "M2":
            _retime(group[-2:], line)
        elif group and (found := _NAME.fullmatch(line)):
            _name(group, found[1].upper(), found[2])
    shown = [event for event in events if event.source_in != event.source_out and not event.retimed]
    if not shown:
        raise InputError(
            f"{name}: holds no picture events; export a CMX 3600 EDL of the video track"
        )
    return sorted(shown, key=lambda event: event.record_in)


def _event(line: str, number: int, drop_frame: bool, name: str) -> Event | None:
    found = _EVENT.fullmatch(line)
    labels = found["times"].split() if found else []
    clocks = [match for label in labels if (match := _CLOCK.fullmatch(label))]
    if not found or len(clocks) < 4:
        raise InputError(
            f"{name}: line {number} is not an event: a number, a reel, a track, C, D, W or K, and "
            "four timecodes"
        )
    track, change = found["track"].upper(), found["change"].upper().replace(" ", "")
    is_picture = "V" in track or track == "B"
    if not is_picture or change in ("K", "KO") or found["reel"].upper() in GENERATED_REELS:
        return None
    source_in, source_out, record_in, _ = (
        (int(clock[1]), int(clock[2]), int(clock[3]), int(clock[4])) for clock in clocks
    )
    return Event(
        number, found["reel"], source_in, source_out, record_in, drop_frame or ";" in labels[0]
    )


def _name(group: list[Event | None], label: str, name: str) -> None:
    """In a dissolve, FROM is the clip that is left, and all else speaks of the one that follows."""
    if event := group[0 if label.startswith("FROM") else -1]:
        event.names.append(name)


def _retime(group: list[Event | None], line: str) -> None:
    for event in group:
        if event and f" {event.reel.upper()} " in line.upper():
            event.retimed = True
