"""Laying options over a room. What an option says replaces what the room says."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.multicam.setup.names import EVERYONE, folded
from shotcaller.multicam.setup.room import Room
from shotcaller.timeline.cast import SCREENS, SLIDES

Named = Sequence[str] | Mapping[str, str | os.PathLike[str]]
"""`NAME=FILE` texts, or files by name."""
Timed = Sequence[str] | Mapping[Any, float]
"""`FILE=SECONDS` texts, or seconds by file."""
Marks = Sequence[str] | Mapping[str, Sequence[float]]
"""`whiteboard=X,Y,WIDTH,HEIGHT` texts, or those numbers by screen."""
MIXED_NAMES = (EVERYONE, "all", "mix", "mixed", "room")
"""A microphone of one of these holds everyone's voice."""


@dataclass(frozen=True)
class Flags:
    files: Sequence[Path] = ()
    closeups: Named = ()
    mics: Named = ()
    cameras: Named = ()
    wide: Sequence[Path] = ()
    slides: Sequence[Path] = ()
    sphere: Sequence[Path] = ()
    crop: Sequence[Path] = ()
    projection: str | None = None
    people: Sequence[str] = ()
    marks: Marks = ()
    offsets: Timed = ()
    trims: Timed = ()
    synced: bool = False
    preset: str | None = None


def with_flags(room: Room, flags: Flags) -> Room:
    closeups, cameras = _named("closeup", flags.closeups), _named("camera", flags.cameras)
    cameras += [([EVERYONE], path) for path in flags.wide]
    cameras += [([SLIDES], path) for path in flags.slides]
    claimed = {path.absolute() for _, path in [*closeups, *cameras]}
    claimed |= {path.absolute() for path in [*flags.sphere, *flags.crop]}
    people = {name: person.model_dump() for name, person in room.people.items()}
    kept = [camera.model_dump() for camera in room.cameras]
    for table, key in [*((p, "camera") for p in people.values()), *((c, "file") for c in kept)]:
        table[key] = [path for path in table[key] if path not in claimed]

    def assign(key: str, pairs: Iterable[tuple[list[str], Path, dict[str, int | None]]]) -> None:
        replaced = set()
        for names, path, extra in pairs:
            for name in names:
                name = next((known for known in people if folded(known) == folded(name)), name)
                person = people.setdefault(name, {})
                person |= {key: [*(person[key] if name in replaced else []), path], **extra}
                replaced.add(name)

    mics = _named("mic", flags.mics)
    mixed = [path for names, path in mics if folded(",".join(names)) in MIXED_NAMES]
    # Microphones come first, since people who share a file take its channels in their order.
    assign("microphone", (_with_channel(names, path) for names, path in mics if path not in mixed))
    assign("camera", ((names, path, {}) for names, path in closeups if len(names) == 1))
    cameras += [(names, path) for names, path in closeups if len(names) > 1]
    timing = {path: entry.model_dump() for path, entry in room.timing.items()}
    for key, values in (("offset", flags.offsets), ("trim", flags.trims)):
        for path, seconds in _timed(key, values):
            timing.setdefault(path.absolute(), {})[key] = seconds
    changes = {
        "people": people,
        "cameras": [c for c in kept if c["file"]] + [{"shows": n, "file": p} for n, p in cameras],
        "table": _table(room, flags),
        "mixed": mixed or room.mixed,
        "files": [*room.files, *flags.files],
        "timing": timing,
        "synced": room.synced or flags.synced,
        "preset": flags.preset or room.preset,
    }
    try:
        merged = Room.model_validate(room.model_dump() | changes)
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
    assigned = {*merged.picture_files, *merged.sound_files}
    return merged.model_copy(update={"files": [p for p in merged.all_files if p not in assigned]})


def _table(room: Room, flags: Flags) -> dict[str, Any]:
    table = room.table.model_dump()
    if flags.sphere or flags.crop:
        table |= {"sphere": [*flags.sphere], "crop": [*flags.crop]}
    names = flags.people.split(",") if isinstance(flags.people, str) else flags.people
    table["people"] = [name.strip() for name in names] or table["people"]
    table["projection"] = flags.projection or table["projection"]
    marks = flags.marks
    if not isinstance(marks, Mapping):
        marks = {k: v.split(",") for k, _, v in (t.partition("=") for t in _texts(marks))}  # type: ignore[misc]
    for name, numbers in marks.items():
        if folded(name) not in SCREENS or len(numbers) != 4:
            raise InputError(f"mark {name!r}: write whiteboard or slides, then =X,Y,WIDTH,HEIGHT")
        table[folded(name)] = numbers
    return table


def named(option: str, values: Named, what: str = "FILE") -> Iterator[tuple[list[str], str]]:
    """The names and the text of each. A URL is never quoted, since it may hold a password."""
    if isinstance(values, Mapping):
        pairs = [(name, os.fspath(text)) for name, text in values.items()]
    else:
        pairs = [text.partition("=")[::2] for text in _texts(values)]
    for label, text in pairs:
        names, given = [name.strip() for name in label.split(",")], f"{label}={text}".rstrip("=")
        if not text or not all(names) or "://" in label:
            quoted = "" if "://" in given else f" {given!r}"
            raise InputError(f"{option}{quoted}: write NAME={what}")
        yield names, os.fspath(Path(text).expanduser()) if text.startswith("~/") else text


def split_channel(text: str) -> tuple[str, int | None]:
    """`FILE:2` or `FILE#2`, as the file and its channel from 1. In a URL, `:2` is the port."""
    is_url = "://" in text
    found = re.fullmatch(rf"(.+)[#{'' if is_url else ':'}](\d{{1,4}})", text)
    if not found or (not is_url and Path(text).exists()):
        return text, None
    if not int(found[2]):
        raise InputError("a microphone's channels are counted from 1")
    return found[1], int(found[2])


def _named(option: str, values: Named) -> list[tuple[list[str], Path]]:
    return [(names, Path(text)) for names, text in named(option, values)]


def _with_channel(names: list[str], path: Path) -> tuple[list[str], Path, dict[str, int | None]]:
    file, channel = split_channel(str(path))
    return names, Path(file), {"channel": channel}


def _timed(option: str, values: Timed) -> Iterator[tuple[Path, float]]:
    if isinstance(values, Mapping):
        yield from ((Path(path), seconds) for path, seconds in values.items())
        return
    for text in _texts(values):
        if not (found := re.fullmatch(r"(.+)=\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*", text)):
            raise InputError(f"{option} {text!r}: write FILE=SECONDS")
        yield Path(found[1]), float(found[2])


def _texts(values: Sequence[str]) -> Sequence[str]:
    return [values] if isinstance(values, str) else values
