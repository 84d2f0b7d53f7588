"""Input past a stated limit is refused, within the caps on memory and CPU time."""

import json
import os

import pytest

from shotcaller.errors import InputError
from shotcaller.timeline.gestures import pinned
from shotcaller.timeline.pins import MOST_PINS, Cut
from shotcaller.timeline.plan import Mix
from tests.exporting.shoots import camera, microphone, shoot
from tests.stress import readers
from tests.stress.caps import outcome

HEADER = "frame,yaw,pitch"
PLAN = '{"rate": 25, "sources": [{"id": "a", "path": "a.mp4"}], "shots": [%s]}'
VIEW = {"view": [{"frame": 0, "yaw": 0, "pitch": 0, "fov": 70}]}
EXCESSES = {
    "nested lists": (readers.plan, lambda: "[" * 10**6, "recursion limit"),
    "a million faults": (readers.plan, lambda: PLAN % ("{}," * 10**6 + "{}"), "shots.0.start"),
    "unknown keys": (
        readers.plan,
        lambda: json.dumps(dict.fromkeys(range(10**4))),
        "10,003 unknown",
    ),
    "nested arrays": (readers.room, lambda: "a = " + "[" * 10**5, "nested"),
    "a dotted key": (readers.room, lambda: 'a."\\"" .' * 50_000 + "a = 1", "nested"),
    "a long number": (readers.room, lambda: "a = " + "9" * 5000, "not valid TOML"),
    "people": (readers.room, lambda: "".join(f"[people.{n}]\n" for n in range(2000)), "limit"),
    "a tab for a backslash": (readers.room, lambda: 'files = "card\\take.mov"', "single quotes"),
    "rows": (readers.camera_path, lambda: HEADER + "\n0" * 6 * 10**6, "5,200,000 rows"),
    "cells": (readers.camera_path, lambda: HEADER + ",a" * 250 + "\n0" * 10**6, "cells"),
    "columns": (readers.camera_path, lambda: HEADER + ",a" * 300, "256 columns"),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_a_file_past_a_limit_is_refused(capped, tmp_path, name):
    read, text, cause = EXCESSES[name]
    (tmp_path / "file").write_text(text())
    kind, message = capped(outcome, read, tmp_path / "file")
    assert kind == "refused" and str(tmp_path / "file") in message and cause in message


@pytest.mark.parametrize("read", [readers.plan, readers.room, readers.camera_path, readers.edl])
def test_a_huge_file_is_refused_unread(capped, tmp_path, read):
    (tmp_path / "file").touch()
    os.truncate(tmp_path / "file", 2**32)
    kind, message = capped(outcome, read, tmp_path / "file")
    assert kind == "refused" and "larger than the limit" in message


@pytest.mark.parametrize(
    ("rate", "frames", "suffix", "cause"),
    [
        (240, 20_000_000, ".csv", "fewer than 5,200,000 frames"),
        (240, 20_000_000, ".mlt", "fewer than 5,200,000 frames"),
        ("25/2", 9, ".xml", "cannot count 25/2 frames"),
        ("25/2", 9, ".edl", "cannot count 25/2 frames"),
    ],
)
def test_an_export_that_its_format_cannot_hold_is_refused(rate, frames, suffix, cause):
    with pytest.raises(InputError, match=f"edit{suffix}: .*{cause}"):
        shoot([("a", 0, frames, VIEW)], rate, a=camera("a.mp4", 86_400)).text(suffix)


def test_a_small_plan_cannot_ask_for_millions_of_clips():
    drifting = microphone("m.wav", 86_400), {"drift_ppm": 10_000}
    mix = Mix(tracks=[{"source": "m"}] * 100)
    with pytest.raises(InputError, match="1,000,000 clips"):
        shoot([("a", 0, 9)], sound=mix, a=camera("a.mp4"), m=drifting).text(".otio")


def test_an_edit_holds_its_limit_of_pins_and_no_more():
    plan = shoot([("a", 0, 9)], a=camera("a.mp4")).plan
    pins = pinned(plan, [], *(Cut(frame=n % MOST_PINS) for n in range(3 * MOST_PINS)))
    assert len(pins) == MOST_PINS
    with pytest.raises(InputError, match="at most 10,000 pins"):
        pinned(plan, pins, Cut(frame=MOST_PINS))
