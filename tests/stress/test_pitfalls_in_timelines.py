"""Faults that users of similar tools report, from real files through to the timeline."""

import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

import shotcaller
from shotcaller.media.probe import probe
from shotcaller.timeline.plan import Plan
from tests.exporting.readers import tree
from tests.exporting.shoots import camera, shoot
from tests.support.programs import ffmpeg, streams

TONE = "-f", "lavfi", "-i", "sine=d=1:r=8000"


def picture(rate, seconds=1):
    return "-f", "lavfi", "-i", f"color=s=64x32:r={rate}:d={seconds}"


def plan_of(rate, *paths, **more):
    """Five frames of each file that has a picture."""
    sources = [{"id": path.stem, "path": path} for path in paths]
    seen = [path.stem for path in paths if probe(path).video]
    shots = [{"source": name, "start": 5 * n, "end": 5 * n + 5} for n, name in enumerate(seen)]
    return Plan(rate=rate, sources=sources, shots=shots, **more)


def times(edl):
    return [line.split()[4:] for line in edl.splitlines() if line[:3].isdigit()]


def test_source_times_include_a_files_timecode_and_record_times_do_not(tmp_path):
    ffmpeg(*picture(25), "-timecode", "07:12:33:10", tmp_path / "a.mov")
    edl = shotcaller.export(plan_of(25, tmp_path / "a.mov"), tmp_path / "a.edl").read_text()
    assert times(edl) == [["07:12:33:10", "07:12:33:15", "01:00:00:00", "01:00:00:05"]]


def test_a_cut_at_frame_86400_of_film_rate_is_an_hour_in():
    rate = "24000/1001"
    edit = shoot([("a", 0, 86400), ("a", 86400, 86401)], rate, a=camera("a.mov", 4000, rate))
    assert times(edit.text(".edl"))[1] == [
        "01:00:00:00",
        "01:00:00:01",
        "02:00:00:00",
        "02:00:00:01",
    ]


def test_files_at_59_94_each_keep_their_way_of_counting(tmp_path):
    rate, labels = "60000/1001", {"whole.mov": "01:00:00:00", "dropped.mov": "01:00:00;00"}
    for name, label in labels.items():
        ffmpeg(*picture(rate), "-timecode", label, tmp_path / name)
    plan = plan_of(rate, *(tmp_path / name for name in labels))
    edl, xml, fcpxml = (
        shotcaller.export(plan, tmp_path / f"a.{end}").read_text()
        for end in ("edl", "xml", "fcpxml")
    )
    assert [event[0] for event in times(edl)] == ["01:00:00:00", "01:00:00;05"]
    assert tree(xml).xpath("//file/timecode/displayformat/text()") == ["NDF", "DF"]
    assert tree(xml).xpath("//file/timecode/frame/text()") == ["216000", "215784"]
    assert tree(fcpxml).xpath("//asset-clip/@tcFormat") == ["NDF", "DF"]


@pytest.mark.parametrize(
    ("stamps", "timebase"), [("N/29.99+0.003*sin(N*N)", "30"), ("N/12.5", "25")]
)
def test_a_cut_of_footage_at_an_odd_rate_has_a_standard_one(tmp_path, stamps, timebase):
    timed = "-vf", f"settb=1/90000,setpts='({stamps})/TB'", "-enc_time_base", "1:90000"
    sound = "-f", "lavfi", "-i", "sine=d=5:r=8000"
    ffmpeg(*picture(30, 2), *sound, *timed, "-vsync", "passthrough", tmp_path / "phone.mp4")
    assert not streams(tmp_path / "phone.mp4")[0]["avg_frame_rate"].endswith(("/1", "/1001"))
    plan = shotcaller.cut(closeups={"Ana": tmp_path / "phone.mp4"}, heads=False)
    xml = tree(shotcaller.export(plan, tmp_path / "a.xml").read_text())
    assert set(xml.xpath("//timebase/text()")) == {timebase}
    assert plan.rate * 1001 in (1000 * int(timebase), 1001 * int(timebase))


def test_moved_footage_relinks_with_its_true_channels(tmp_path):
    (shot := tmp_path / "shot").mkdir()
    files = [shot / name for name in ("stéréo & co.mp4", "three tracks.mov", "Zoë 100%.wav")]
    ffmpeg(*picture(25), *TONE, "-ac", 2, files[0])
    ffmpeg(*picture(25), *TONE, "-map", 0, *("-map", 1) * 3, "-c:a", "pcm_s16le", files[1])
    ffmpeg(*TONE, files[2])
    root = shutil.copytree(shot, tmp_path / "R&D à deux")
    plan = plan_of(25, *files)
    for name, urls, channels in (
        ("a.xml", "//pathurl/text()", "//file//channelcount/text()"),
        ("a.fcpxml", "//media-rep/@src", "//asset/@audioChannels"),
    ):
        xml = tree(shotcaller.export(plan, tmp_path / name, media_root=root).read_text())
        found = [Path(unquote(urlsplit(url).path)) for url in xml.xpath(urls)]
        assert found == [root / file.name for file in files] and all(map(Path.is_file, found))
        assert xml.xpath(channels) == ["2", "3", "1"]
