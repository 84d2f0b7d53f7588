"""An install from a git URL builds the wheel, and that wheel alone must run the job."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support.programs import streams
from tests.support.spheres import film

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def test_an_install_from_git_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    author = "-c", "user.name=Test", "-c", "user.email=test@example.com"
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *command, cwd=source)
    pip = sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", site
    run(*pip, f"git+{source.as_uri()}")
    shutil.rmtree(source)
    # With -S the libraries are still found, but not the link that leads to the checkout.
    paths = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    clip = film(tmp_path / "clip.mp4", 0.6, lambda seconds: (30 * seconds, -8, 30))
    job = site / "bin/shotcaller", "pilot", clip, "-o", "out", "--size", "160x90", "--online"
    run(sys.executable, "-S", *job, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths})
    assert streams(tmp_path / "out/video.mp4")[0]["nb_frames"] == "9"
