import hashlib
import os

import numpy as np
import pytest

import shotcaller
from shotcaller.piloting.observe import observer, pieces
from shotcaller.rendering.video import Render
from shotcaller_inference.settings import cache_folder
from shotcaller_web.edits.models import Edit
from shotcaller_web.edits.plans import stored_plan
from shotcaller_web.edits.versions import add_version
from shotcaller_web.files.storage import store
from shotcaller_web.footage.deleting import delete_footage
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Task
from shotcaller_workers.processes.chores import tidy
from shotcaller_workers.runner import run_next
from shotcaller_workers.stages import planning
from tests.support import meetings
from tests.support.numbered import numbers_in, numbers_of
from tests.support.programs import pictures, samples, streams
from tests.support.spheres import film
from tests.support.studio import make_footage, make_project
from tests.workers.driving import EDITING, drain, ended, plan_of, render_job, stored, uploaded


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "skate.mp4"
    return film(path, 2, lambda now: (20 * now, -10, 40), width=480, rate=10)


@pytest.fixture(scope="module")
def shoot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shoot")
    meeting = meetings.simulate([("Ana", 1, 6), ("Ben", 7, 12), ("Ana", 13, 18)])
    for name, colour in (("Ana", "red"), ("Ben", "blue")):
        meetings.write_camera(folder / f"{name}.mov", meeting.room(name), colour=colour, rate=10)
        meetings.write_sound(folder / f"{name}.wav", meeting.microphone(name))
    return sorted(folder.iterdir())


@pytest.fixture
def drawn(monkeypatch):
    """For each encoding, its frames and whether it had the sound."""
    calls, draw = [], Render.draw

    def counted(self, path, pieces, sound, progress):
        calls.append((sum(piece.count for piece in pieces), sound))
        draw(self, path, pieces, sound, progress)

    monkeypatch.setattr(Render, "draw", counted)
    return calls


def test_new_footage_is_usable_before_its_previews_are_made(project, numbered):
    footage = uploaded(project, numbered)
    assert (footage.state, footage.projection, footage.proxy) == ("ready", "flat", "")

    drain([Task.Queue.PREPARE])
    footage.refresh_from_db()
    assert footage.sha256 == hashlib.sha256(numbered.read_bytes()).hexdigest()
    assert footage.made_bytes == store().size(footage.proxy) + store().size(footage.filmstrip)
    assert streams(stored(footage.filmstrip))[0]["width"] == 96 * footage.filmstrip_frames
    assert footage.jobs.get().state == "succeeded"


def test_the_filmstrip_does_not_wait_for_the_proxy(project, numbered):
    footage = uploaded(project, numbered)
    tiles = np.hsplit(pictures(stored(footage.filmstrip))[0], footage.filmstrip_frames)
    assert not footage.proxy
    assert numbers_of(tiles) == [120, 420, 720, 1020]


def test_a_render_is_shared_out_and_a_corrected_one_reuses_it(project, numbered, drawn):
    job, shown = render_job(footage := uploaded(project, numbered), (0, 1200)), []
    while run_next(EDITING, "test"):
        job.refresh_from_db()
        shown.append(job.progress)
    assert shown == sorted(shown) and len(set(shown)) > 6 and shown[-1] == 1
    assert len(drawn) > 4 and np.sum(drawn, axis=0).tolist() == [1200, 1]
    assert numbers_in(video := stored(job.version.video)) == list(range(1200))
    assert job.version.video_bytes == video.stat().st_size
    assert samples(video).std() > 0.01
    assert store().keys(job.folder) == []

    drawn.clear()
    corrected = add_version(job.edit, plan_of(footage, (0, 600), (630, 1200)), None)
    again = ended(create_job(project, "render", base=corrected))
    assert numbers_in(stored(again.version.video)) == [*range(600), *range(630, 1200)]
    assert drawn == [(220, True)]


def test_rendering_a_version_again_replaces_its_video(project, numbered):
    first = ended(render_job(uploaded(project, numbered), (0, 40))).version
    store().delete(first.video)
    second = ended(create_job(project, "render", base=first)).version
    assert numbers_in(stored(second.video)) == list(range(40))
    assert len(store().keys(first.edit.folder)) == 2


def test_a_pilot_job_gives_the_librarys_plan_and_keeps_its_observations_private(
    project, clip, monkeypatch
):
    monkeypatch.setattr(pieces, "PIECE_SECONDS", 1)
    monkeypatch.setattr(pieces, "LEAD_IN_SECONDS", 0.5)
    footage, machine_wide = uploaded(project, clip), set(cache_folder().rglob("*"))
    assert ended(create_job(project, "propose", [footage])).result["kind"] == "pilot"
    job = ended(create_job(project, "pilot", [footage], options={"size": "160x90"}))

    assert (job.state, job.edit.name, job.edit.latest) == ("succeeded", "skate", job.version)
    assert streams(stored(job.version.video))[0]["nb_frames"] == "20"
    assert store().exists(job.version.overview)
    assert len(store().keys(f"{footage.folder}/cache/observations")) == 2
    assert set(cache_folder().rglob("*")) == machine_wide
    assert stored_plan(job.version).shots == shotcaller.pilot(clip, size="160x90").shots

    monkeypatch.setattr(observer, "observe", lambda *_: 1 / 0)
    options = {"pins": ["remove=0.5-1"], "render": False}
    again = ended(create_job(project, "replan", base=job.version, options=options), ["quick"])
    assert (again.version.number, again.version.duration, again.version.video) == (2, 1.5, "")

    elsewhere = make_project("Rivals")
    assert ended(create_job(elsewhere, "pilot", [uploaded(elsewhere, clip)])).state == "failed"
    delete_footage(footage)
    assert store().keys(project.folder) == []


def test_a_conversation_is_proposed_corrected_cut_and_solved_again(
    project, shoot, monkeypatch, tmp_path
):
    files = [uploaded(project, path) for path in shoot]
    suggestion = ended(create_job(project, "propose", files)).result
    names = {str(footage.id): footage.name for footage in files}
    found = {(names[p["file"]], p["role"], *p["people"]) for p in suggestion["parts"]}
    assert suggestion["kind"] == "cut"
    assert {("Ana.mov", "camera", "Ana"), ("Ben.wav", "microphone", "Ben")} < found

    for part in suggestion["parts"]:
        if part["role"] == "camera":
            part["people"] = ["Ben" if part["people"] == ["Ana"] else "Ana"]
    options = {"parts": suggestion["parts"], "heads": False}
    stray = uploaded(project, meetings.write_camera(tmp_path / "stray.mp4", seconds=2))
    job = ended(create_job(project, "cut", [*files, stray], options=options))
    assert job.notices[0].startswith("stray.mp4: cannot be synced")
    plan = stored_plan(job.version)
    showing = next(shot for shot in plan.shots if shot.start <= 100 < shot.end)
    assert plan.source(showing.source).path.name == "Ana.mov"
    assert store().exists(job.version.video)

    # With nothing in the cache it is no longer quick work, and leaves that queue.
    monkeypatch.setattr(planning, "LONGEST_QUICK_SECONDS", -1)
    for folder in (project.cache_folder, *(f"{footage.folder}/cache" for footage in files)):
        store().remove_folder(folder)
    again = create_job(project, "replan", base=job.version, options={"pins": ["remove=3-5"]})
    assert ended(again, ["quick"]).state == "running"
    assert ended(again).version.duration == pytest.approx(job.version.duration - 2)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lambda whole: whole[: len(whole) // 2], "take.mov: truncated"),
        (lambda whole: b"Dear editor,\n" * 99, "take.mov: not a video or sound file"),
        (lambda whole: b"ffconcat version 1.0\nfile take.mov\n", "take.mov: not a video"),
    ],
    ids=["cut off", "text", "a playlist"],
)
def test_a_bad_upload_fails_with_the_jobs_that_wait_for_it(
    project, numbered, tmp_path, content, words
):
    (bad := tmp_path / "take.mov").write_bytes(content(numbered.read_bytes()))
    footage = make_footage(project, bad)
    create_job(project, "ingest", [footage])
    waiting = ended(create_job(project, "pilot", [footage]))
    footage.refresh_from_db()
    assert footage.state == waiting.state == "failed"
    assert footage.error.startswith(words) and waiting.error == footage.error


def test_damage_in_the_middle_of_a_file_fails_that_job_alone(project, numbered, data_folder):
    sound, damaged = (
        uploaded(project, path) for path in (numbered, numbered.parent / "silent.mp4")
    )
    with stored(damaged.original).open("r+b") as file:
        file.seek(damaged.size // 2)
        file.write(b"\xff" * (damaged.size // 8))
    bad, good = render_job(damaged, (0, 1200)), render_job(sound, (0, 30))

    assert ended(bad).error.startswith("silent.mp4: truncated or damaged near")
    assert ended(good).state == "succeeded"
    assert store().keys(bad.folder) == store().keys(bad.edit.folder) == []


def test_flat_footage_fails_a_pilot_job_with_the_reason(project, numbered):
    job = ended(create_job(project, "pilot", [uploaded(project, numbered)]))
    assert job.error.startswith("take.mov: not a 360° video")
    assert not Edit.objects.exists()


def test_a_workers_disk_keeps_only_what_is_in_use(project, numbered, data_folder):
    kept, idle, deleted = (uploaded(make_project(name), numbered) for name in "ABC")
    copies = data_folder / "work" / "copies"
    os.utime(copies / str(idle.id), (0, 0))
    delete_footage(deleted)
    (left_by_a_killed_worker := data_folder / "work" / "scratch" / "7-1").mkdir()
    tidy()
    assert [folder.name for folder in copies.iterdir()] == [str(kept.id)]
    assert not left_by_a_killed_worker.exists()
