"""`export`, and a job's folder, with real files."""

import json
import shutil
from fractions import Fraction

import pytest
from PIL import Image

import shotcaller
from shotcaller.media.probe import probe
from shotcaller.progress import silent
from shotcaller.rendering.video import footage_of
from shotcaller.verbs.deliver import deliver
from tests.exporting.readers import read, tree
from tests.exporting.shoots import SUFFIXES
from tests.support import programs

PICTURE = "-f", "lavfi", "-i", "color=s=64x32:r=25:d=2"
VIEW = [{"frame": 0, "yaw": 10, "pitch": 0, "fov": 70}]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Three mono sound tracks, and a minute of picture."""
    path = tmp_path_factory.mktemp("clip") / "cam_a.mov"
    programs.ffmpeg(
        *("-f", "lavfi", "-i", "color=s=64x32:r=25:d=60", "-f", "lavfi", "-i", "sine=d=60:r=8000"),
        *("-map", 0, "-map", 1, "-map", 1, "-map", 1, "-c:a", "pcm_s16le", "-preset", "ultrafast"),
        *("-timecode", "07:12:33:10", path),
    )
    return path


@pytest.fixture
def write_plan(tmp_path, clip):
    def write(shots=({"start": 50, "end": 75},), name="cam_a.mov"):
        shutil.copy(clip, tmp_path / name)
        plan = {
            "version": 1,
            "rate": "25/1",
            "sources": [{"id": "ana", "path": name, "offset": 1.0, "drift_ppm": 145.0}],
            "shots": [{"source": "ana", **shot} for shot in shots],
        }
        (tmp_path / "plan.json").write_text(json.dumps(plan))
        return tmp_path / "plan.json"

    return write


def fill(plan_path, folder, render=False):
    plan = shotcaller.load_plan(plan_path).model_copy(update={"size": (32, 16)})
    overview = Image.new("RGB", (2, 2)).copy
    deliver(plan, footage_of(plan), folder, overview=overview, render=render, progress=silent)
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_minimal_plan_exports_by_its_suffix_in_any_case(write_plan, tmp_path, suffix):
    output = shotcaller.export(write_plan(), tmp_path / "new" / f"cut{suffix.upper()}")
    assert read(output.read_text(), suffix).picture == [("cam_a.mov", 0, 25, 648835 + 25)]


def test_the_command_takes_a_windows_root(write_plan, tmp_path):
    programs.shotcaller("export", write_plan(), "-o", tmp_path / "a.xml", "--media-root", "D:\\x")
    file = tree((tmp_path / "a.xml").read_text()).find(".//file")
    assert file.findtext("pathurl") == "file://localhost/D%3A/x/cam_a.mov"
    assert file.findtext(".//channelcount") == "3"


def test_a_relative_root_starts_at_the_working_folder(write_plan, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = shotcaller.export(write_plan(), "a.edl", media_root="copy").read_text()
    assert f"{tmp_path}/copy/cam_a.mov" in text


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("stream.mkv", ["-metadata:s:v", "timecode=07:12:33:10"]),
        ("container.mxf", ["-timecode", "07:12:33:10"]),
        ("track.mp4", ["-timecode", "07:12:33:10"]),
    ],
)
def test_timecode_is_found_wherever_the_file_keeps_it(tmp_path, name, options):
    programs.ffmpeg(*PICTURE, *options, tmp_path / name)
    assert probe(tmp_path / name).timecode == "07:12:33:10"


def test_a_broadcast_wav_gives_its_time_reference(tmp_path):
    reference = "-write_bext", 1, "-metadata", "time_reference=1728000001"
    programs.ffmpeg("-f", "lavfi", "-i", "sine=d=1:r=48000", *reference, tmp_path / "a.wav")
    assert probe(tmp_path / "a.wav").time_reference_seconds == 36000 + Fraction(1, 48000)


def test_a_phones_uneven_rate_becomes_a_standard_one(tmp_path):
    programs.ffmpeg("-f", "lavfi", "-i", "color=s=64x32:r=29.99:d=2", tmp_path / "phone.mp4")
    sources = [{"id": "a", "path": tmp_path / "phone.mp4"}]
    plan = shotcaller.Plan(rate=25, sources=sources, shots=[{"source": "a", "start": 0, "end": 9}])
    root = tree(shotcaller.export(plan, tmp_path / "a.fcpxml").read_text())
    assert root.xpath("//format/@frameDuration") == ["1/25s", "1/30s"]


def test_a_pilots_plan_gives_its_path_and_refers_to_the_render_beside_it(
    write_plan, tmp_path, caplog
):
    plan = write_plan([{"start": 50, "end": 52, "view": VIEW}])
    rows = shotcaller.export(plan, tmp_path / "out/path.csv").read_text().splitlines()
    assert rows[1:] == [f"{n},{n / 25:.6f},10.000,0.000,0.000,70.000" for n in range(2)]
    text = shotcaller.export(plan, tmp_path / "out/a.edl").read_text()
    assert f"{tmp_path}/video.mp4" in text
    assert "not made yet" in caplog.text


@pytest.mark.parametrize(
    ("name", "cause"), [("a.aaf", "must end in .edl"), ("a.csv", "no camera path")]
)
def test_an_impossible_export_is_refused(write_plan, tmp_path, name, cause):
    with pytest.raises(shotcaller.InputError, match=f"{name}: .*{cause}"):
        shotcaller.export(write_plan(), tmp_path / name)
    assert not (tmp_path / name).exists()


def test_footage_is_never_overwritten_whatever_its_name(write_plan, tmp_path, clip):
    plan = write_plan(name="edit.xml")
    with pytest.raises(shotcaller.InputError, match=r"edit\.xml: .*left alone"):
        shotcaller.export(plan, tmp_path / "edit.xml")
    with pytest.raises(shotcaller.InputError, match=r"edit\.xml: .*left alone"):
        fill(plan, tmp_path)
    assert (tmp_path / "edit.xml").read_bytes() == clip.read_bytes()


def test_a_shorter_edl_replaces_all_the_parts_of_a_longer_one(write_plan, tmp_path):
    many = [{"start": frame, "end": frame + 1} for frame in range(50, 1250)]
    output = shotcaller.export(write_plan(many), tmp_path / "out/a.edl")
    assert {path.name for path in output.parent.iterdir()} == {"a.edl", "a.part02.edl"}
    shotcaller.export(write_plan(), output)
    assert list(output.parent.iterdir()) == [output]


def test_a_job_writes_every_format_and_removes_what_an_earlier_one_left(write_plan, tmp_path):
    folder = tmp_path / "job"
    usual = {"plan.json", "overview.png", *(f"edit{suffix}" for suffix in SUFFIXES)}
    many = [{"start": frame, "end": frame + 1, "view": VIEW} for frame in range(50, 560)]
    assert fill(write_plan(many), folder) == usual | {"path.csv", "edit.part02.edl"}
    assert f"{folder}/video.mp4" in (folder / "edit.edl").read_text()
    (folder / "mine.part02.edl").write_text("TITLE: mine")
    assert fill(write_plan(), folder) == usual | {"mine.part02.edl"}


def test_a_timeline_describes_its_render_truly(write_plan, tmp_path):
    crop = [{"frame": 0, "x": 0.5, "y": 0.5, "width": 0.5}]
    fill(write_plan([{"start": 50, "end": 60, "crop": crop}]), tmp_path / "job", render=True)
    video, sound = programs.streams(tmp_path / "job/video.mp4")
    file = tree((tmp_path / "job/edit.xml").read_text()).find(".//file")
    stated = [int(file.findtext(f".//{tag}")) for tag in ("duration", "width", "channelcount")]
    assert stated == [int(video["nb_frames"]), video["width"], sound["channels"]]
