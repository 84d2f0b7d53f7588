"""Reading an editor's EDL, and finding its events in the footage."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from shotcaller.errors import InputError
from shotcaller.timeline.plan import Source
from shotcaller_training.teaching import cmx
from shotcaller_training.teaching.cmx import parse_edl, read_edl
from shotcaller_training.teaching.conforming import conform
from tests.exporting.shoots import camera

PLAIN = """TITLE: Café
FCM: NON-DROP FRAME
001  AX V C 00:00:01:00 00:00:04:00 01:00:00:00 01:00:03:00
* FROM CLIP NAME: Zoë.mov
002  AX V C 00:00:04:00 00:00:09:12 01:00:03:00 01:00:08:12
* FROM CLIP NAME: ben.mov
"""


def placed(text, files=None, rate=25, **source):
    """`files` gives each camera's path and timecode."""
    files = files or {"Zoë": ("/shoot/Zoë.mov", None), "Ben": ("/shoot/ben.mov", None)}
    rate, footage = Fraction(rate), {}
    for name, (path, timecode) in files.items():
        media = camera(path, 7200)
        picture = replace(media.video, rate=rate)
        footage[name] = replace(media, path=Path(path), timecode=timecode, video=picture)
    sources = [Source(id=n, path=path, camera=n, **source) for n, (path, _) in files.items()]
    found = conform(parse_edl(text, "cut.edl"), sources, footage, rate, "cut.edl")
    return [(round(one.start, 2), round(one.end, 2), one.name) for one in found]


def event(start, end, clip=None, reel="AX"):
    comment = f"* FROM CLIP NAME: {clip}\n" if clip else ""
    return f"001 {reel} V C {start} {end} 01:00:00:00 01:00:01:00\n{comment}"


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("avid_example", 2, "take_1"),
        ("premiere_example", 2, "ZZ100_501.take_1.0001.exr"),
        ("resolve_simple", 2, "pingout_v2.mov"),
        ("screening_example", 9, "ZZ100_501 (LAY3)"),
    ],
)
def test_it_reads_what_editing_programs_write(data, name, count, first):
    events = read_edl(data / "timelines" / f"{name}.edl")
    assert (len(events), events[0].names[0]) == (count, first)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_way_that_it_was_saved_does_not_matter(tmp_path, encoding, ending):
    text = PLAIN.replace("\n", ending).replace("  ", "\t") + "\x1a"
    (tmp_path / "cut.edl").write_bytes(text.encode(encoding))
    assert read_edl(tmp_path / "cut.edl") == parse_edl(PLAIN, "")


def test_events_fall_where_their_source_was_synced():
    assert placed(PLAIN.lower(), offset=2) == [(3, 6, "Zoë"), (6, 11.48, "Ben")]


def test_a_dissolve_is_a_cut_and_sound_black_keys_and_slow_motion_are_left_out():
    text = """
    001 AX  B  C     00:00:00:00 00:00:02:00 01:00:00:00 01:00:02:00
    FROM CLIP NAME: ben.mov
    002 AX  V  C     00:00:02:00 00:00:02:00 01:00:02:00 01:00:02:00
    002 AX  V  D 012 00:00:02:00 00:00:05:00 01:00:02:00 01:00:05:00
    * FROM CLIP NAME: ben.mov
    * TO CLIP NAME: Zoë.mov
    003 AX  AA C     00:00:00:00 00:00:09:00 01:00:00:00 01:00:09:00
    * FROM CLIP NAME: ben.mov
    004 BL  V  C     00:00:00:00 00:00:01:00 01:00:05:00 01:00:06:00
    005 BEN V  K B   00:00:06:00 00:00:07:00 01:00:06:00 01:00:07:00
    005 GFX V  K 000 00:00:00:00 00:00:01:00 01:00:06:00 01:00:07:00
    006 BEN V  C     00:00:07:00 00:00:08:00 01:00:07:00 01:00:09:00
    M2  BEN    012.5 00:00:07:00
    """
    assert placed(text) == [(0, 2, "Ben"), (2, 5, "Zoë"), (6, 7, "Ben")]


@pytest.mark.parametrize(
    ("timecode", "rate", "start", "end", "seconds"),
    [
        ("10:00:00:00", 25, "10:00:02:00", "10:00:03:00", 2),
        ("23:59:59:00", 25, "00:00:01:00", "00:00:02:00", 2),
        ("10:00:00:00", 25, "00:00:02:00", "00:00:03:00", 2),
        ("10:00:00;00", "30000/1001", "11:00:00;00", "11:00:01;00", 3600),
        ("10:00:00:00", "30000/1001", "11:00:00:00", "11:00:01:00", 3603.6),
        (None, 25, "00:00:02:30", "00:00:03:49", 2.6),
    ],
)
def test_source_timecode_counts_as_the_file_does(timecode, rate, start, end, seconds):
    files = {"A": ("/a.mov", timecode)}
    assert placed(event(start, end, "A.MOV"), files, rate)[0][0] == seconds


def test_files_of_one_name_are_told_apart_by_path_or_refused():
    files = {"A": ("/left/C0001.MP4", None), "B": ("/right/C0001.MP4", None)}
    text = event("00:00:01:00", "00:00:02:00", "C0001.MP4")
    assert placed(text + "* FROM CLIP: D:\\Shoot\\Right\\C0001.MP4", files) == [(1, 2, "B")]
    with pytest.raises(InputError, match="line 1 could be"):
        placed(text, files)


def test_other_footage_is_left_out_with_a_notice(caplog):
    assert len(placed(PLAIN + event("00:00:00:00", "00:00:01:00", "titles.png"))) == 2
    assert "1 of 3 events are left out" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<xmeml/>", "holds no picture events"),
        (PLAIN.replace("01:00:03:00\n", "\n"), "line 3 is not an event"),
        (event("00:00:01:00", "00:00:02:00", "Multicam 1"), "flatten a multicam clip"),
        (event("07:00:00:00", "07:00:02:00", "ben.mov"), "line 1 lies outside ben.mov"),
        ("1 " + "A " * 500_000, "line 1 is not an event"),
        (" " * (cmx.LARGEST_BYTES + 1), "larger than the limit"),
        (event("00:00:01:00", "00:00:02:00") * (cmx.MOST_EVENTS + 1), "more than the limit"),
    ],
    ids=range(7),
)
def test_what_cannot_be_used_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"cut.edl: .*{cause}"):
        placed(text)
