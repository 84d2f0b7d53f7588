"""The whole job, as users run it."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import shotcaller
from shotcaller.geometry import sphere
from shotcaller.timeline.keyframes import programme_path
from shotcaller.timeline.plan_file import load_plan
from tests.support import programs
from tests.support.programs import ffmpeg, pictures, samples, streams, write_pictures
from tests.support.spheres import film, misses, scene

ONLOOKER = (20, -10, 55)


def skater(seconds):
    return 150 + 20 * seconds, -8, 26


@pytest.fixture(scope="module")
def frames():
    return scene(3, skater, still=[ONLOOKER])


@pytest.fixture(scope="module")
def clip(frames, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pilot")
    silent = write_pictures(folder / "silent.mp4", frames, "-crf", 0, rate=15)
    tone = "-f", "lavfi", "-i", "sine=440:48000:d=3"
    ffmpeg("-i", silent, *tone, "-c:v", "copy", "-c:a", "pcm_s16le", folder / "it's: a [run].mov")
    return folder / "it's: a [run].mov"


@pytest.fixture(scope="module")
def out(clip):
    result = programs.shotcaller("pilot", clip, "-o", clip.parent / "out", "--size", "320x180")
    assert "Watching" in result.stderr and "Follows a person" in result.stdout
    return clip.parent / "out"


def test_it_follows_the_one_who_moves_across_the_seam_in_one_shot(out):
    plan = load_plan(out)
    assert len(plan.shots) == 1 and plan.shots[0].confidence > 0.6
    assert misses(programme_path(plan), skater).max() < 6
    assert set(plan.models) == {"detector", "pilot_selector"}


def test_the_video_shows_the_skater_with_the_sound_and_the_path_matches(out):
    middles = pictures(out / "video.mp4", "rgb24")[:, 40:130, 120:200].astype(int)
    assert len(middles) == 45
    assert ((middles[..., 0] - middles[..., 1] > 100).sum(axis=(1, 2)) > 50).all()
    assert len(samples(out / "video.mp4")) / 48000 == pytest.approx(3, abs=0.03)
    table = np.genfromtxt(out / "path.csv", delimiter=",", names=True)
    assert table.dtype.names == ("frame", "time", "yaw", "pitch", "roll", "fov")
    assert table["yaw"] == pytest.approx(programme_path(load_plan(out))[:, 0], abs=0.001)
    assert not table["roll"].any()
    assert np.asarray(Image.open(out / "overview.png")).std() > 20


def test_rendering_its_path_gives_the_same_video(clip, out, tmp_path):
    options = "--path", out / "path.csv", "--size", "320x180"
    programs.shotcaller("render", clip, *options, "-o", tmp_path / "again.mp4")
    again, first = pictures(tmp_path / "again.mp4"), pictures(out / "video.mp4")
    assert np.abs(again.astype(float) - first).mean() < 1.5


def test_replanning_with_a_pin_and_another_shape(out, tmp_path):
    options = "--pin", "follow=1:22,-5", "--pin", "remove=2-2.4", "--size", "90x160"
    programs.shotcaller("replan", out, "-o", tmp_path, *options)
    plan = load_plan(tmp_path)
    assert plan.ranges == [(0, 30), (36, 45)] and plan.shots[1].start == 15
    assert np.abs(programme_path(plan)[15:, 0] - 20).max() < 3
    video = streams(tmp_path / "video.mp4")[0]
    assert (video["width"], video["height"], video["nb_frames"]) == (90, 160, "39")


def test_a_copy_is_directed_from_the_cache_without_torch(clip, out, tmp_path):
    copy = shutil.copy(clip, tmp_path / "copy.mov")
    program = (
        f"import sys, shotcaller; shotcaller.pilot({str(copy)!r}, fov=60);"
        "print({'torch', 'django', 'shotcaller.piloting.observe.observer'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_online_never_uses_a_later_frame(clip, frames, tmp_path):
    changed = frames.copy()
    changed[23:] = scene(3, lambda t: (-90 - 30 * t, 0, 40), heading=lambda t: 20 * t)[23:]
    other = write_pictures(tmp_path / "other.mp4", changed[:40], "-crf", 0, rate=15)
    first, second = (programme_path(shotcaller.pilot(path, online=True)) for path in (clip, other))
    assert np.array_equal(first[:23], second[:23])
    assert not np.array_equal(first[23:40], second[23:])
    assert np.median(misses(first, skater)[15:]) < 6


def test_chapters_given_out_of_order_make_one_path_and_one_sound(clip, out, tmp_path):
    chapters = [tmp_path / f"{name}.mov" for name in ("b", "c", "a")]
    for index, chapter in enumerate(chapters):
        ffmpeg("-i", clip, "-ss", index, "-t", 1, "-crf", 0, "-c:a", "pcm_s16le", chapter)
    plan = shotcaller.pilot([chapters[i] for i in (2, 0, 1)], tmp_path / "out", size="320x180")
    assert [source.path for source in plan.sources] == chapters
    assert programme_path(plan) == pytest.approx(programme_path(load_plan(out)), abs=0.01)
    joined, whole = samples(tmp_path / "out/video.mp4"), samples(out / "video.mp4")
    assert np.abs(joined - whole).max() < 0.02

    late = plan.sources[2].model_copy(update={"offset": 3600.0})
    with pytest.raises(
        shotcaller.InputError, match=r"no chapter has a picture from 2\.0 to 3600\.0 s"
    ):
        shotcaller.replan(plan.model_copy(update={"sources": [*plan.sources[:2], late]}))


def test_the_cameras_yaw_shake_is_taken_out(tmp_path):
    def heading(seconds):
        return 4 * np.sin(9 * seconds)

    clip = film(tmp_path / "a.mp4", 2, lambda _: (60, -8, 30), heading=heading)
    path = programme_path(shotcaller.pilot(clip))
    assert np.ptp(path[:, 0] - heading(np.arange(30) / 15)) < 0.7 and not path[:, 2].any()


def test_a_scene_cut_is_a_cut(frames, tmp_path):
    second = scene(1, lambda t: (-60 + 10 * t, 8, 30), seed=4)[:, ::-1, ::-1]
    clip = write_pictures(tmp_path / "a.mp4", np.concatenate([frames[:16], second]), rate=15)
    assert [shot.start for shot in shotcaller.pilot(clip).shots] == [0, 16]


def test_follow_keeps_to_a_real_person_who_is_not_the_most_salient(data):
    labels = np.loadtxt(data / "sphere/labelled/classroom.csv", delimiter=",", skiprows=1)
    plan = shotcaller.pilot(data / "sphere/labelled/classroom.mp4", follow=[(0, *labels[0, 1:3])])
    path = programme_path(plan)[labels[:, 0].astype(int)]
    apart = sphere.separation(sphere.direction(*path[:, :2].T), sphere.direction(*labels[:, 1:3].T))
    assert len(plan.shots) == 1 and apart.mean() < 7 and apart.max() < 20
