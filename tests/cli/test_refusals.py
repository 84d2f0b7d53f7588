"""Bad input gets status 2 and one line that names the file and the cause, and leaves nothing."""

import signal
import subprocess
import sys

import pytest

from tests.support.programs import ffmpeg, shotcaller, write_pictures
from tests.support.spheres import scene


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("refusals")
    good = write_pictures(folder / "good.mp4", scene(0.2, width=320).repeat(40, axis=0), "-g", 5)
    ffmpeg("-f", "lavfi", "-i", "testsrc2=320x180:d=0.3", folder / "flat.mp4")
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.3", folder / "sound.wav")
    for name, options in {"indexed.mp4": ("-movflags", "faststart"), "cut.mkv": ()}.items():
        ffmpeg("-i", good, "-c", "copy", *options, folder / name)
        (folder / name).write_bytes((folder / name).read_bytes()[: good.stat().st_size // 2])
    (folder / "unindexed.mp4").write_bytes(good.read_bytes()[:20_000])
    (folder / "empty.mp4").touch()
    (folder / "notes.mp4").write_text("not a video\n" * 50)
    (folder / "list.mp4").write_text("ffconcat version 1.0\nfile good.mp4\n")
    (folder / "path.csv").write_text("frame,yaw,pitch\n0,0,0\n")
    return folder


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("flat.mp4", "not a 360° video"),
        ("sound.wav", "no video"),
        ("indexed.mp4", "truncated"),
        ("unindexed.mp4", "truncated"),
        ("cut.mkv", "truncated"),
        ("empty.mp4", "empty"),
        ("notes.mp4", "not a video"),
        ("list.mp4", "not a video"),
        ("absent.mp4", "no such file"),
    ],
)
def test_footage_that_cannot_be_used(files, tmp_path, name, cause):
    error = shotcaller("pilot", files / name, "-o", tmp_path / "out", status=2).stderr
    assert error.count("\n") == 1 and name in error and cause in error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "option", [("--size", "big"), ("--size", "0x0"), ("--fov", 200), ("--follow", "99:0,0")]
)
def test_an_option_that_cannot_be_used(files, tmp_path, option):
    error = shotcaller(
        "pilot", files / "good.mp4", "-o", tmp_path / "out", *option, status=2
    ).stderr
    assert error.count("\n") == 1 and option[0][2:] in error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("target", ["good.mp4", "flat.mp4"])
def test_footage_is_never_overwritten(files, target):
    before = (files / target).read_bytes()
    shotcaller("render", "good.mp4", "--path", "path.csv", "-o", target, status=2, cwd=files)
    assert (files / target).read_bytes() == before


def test_a_render_that_is_stopped_leaves_nothing(files, tmp_path):
    arguments = "render", "good.mp4", "--path", "path.csv", "--size", "3840x2160"
    command = [sys.executable, "-m", "shotcaller", *arguments, "-o", tmp_path / "out.mp4"]
    with subprocess.Popen(command, cwd=files, stderr=subprocess.PIPE, text=True) as process:
        assert "Rendering" in process.stderr.readline()
        process.send_signal(signal.SIGTERM)
    assert process.returncode and not list(tmp_path.iterdir())
