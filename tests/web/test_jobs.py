import logging
import socket
import ssl
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from shotcaller_web.jobs import creating, lifecycle
from shotcaller_web.jobs.dispatch import celery_app
from shotcaller_web.jobs.models import Job, Task
from shotcaller_web.jobs.notices import keeping_notices
from shotcaller_web.jobs.options import CutOptions
from shotcaller_web.projects.models import Project
from tests.exporting.shoots import camera
from tests.support.studio import make_project
from tests.web.furniture import API, begin, described_footage, make_edit, refusal, upload


def start(api, *footage, kind="cut", key="", **body):
    body = {"kind": kind, "footage": [item.id for item in footage], **body}
    return api.post(f"{API}/jobs/", body, headers={"Idempotency-Key": key})


def row(response):
    return Job.objects.get(id=response.json()["id"])


def test_a_new_job_is_a_row_with_one_task_ready(api, footage):
    job = start(api, footage, kind="pilot", options={"size": "9:16", "pins": ["follow=2:40,-5"]})
    assert (job.status_code, job.json()["state"], job.json()["name"]) == (201, "queued", "cam")
    assert list(Task.objects.values_list("stage", "state")) == [("start", "ready")]


def test_a_job_is_accepted_while_redis_is_away(api, footage, settings, committing):
    with socket.socket() as deaf, committing():
        deaf.bind(("127.0.0.1", 0))
        settings.REDIS_URL = f"redis://127.0.0.1:{deaf.getsockname()[1]}/0"
        assert start(api, footage).status_code == 201
    assert Task.objects.get().state == "ready"


def test_redis_over_tls_must_show_a_true_certificate():
    wanted = celery_app("rediss://redis.invalid").connection().ssl
    assert (wanted["ssl_cert_reqs"], wanted["ssl_check_hostname"]) == (ssl.CERT_REQUIRED, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stile": "calm"}, "stile: Extra inputs"),
        ({"style": "wild"}, "use one of default, calm"),
        ({"size": "1x1"}, "size '1x1'"),
        ({"pins": ["remove=9"]}, "write START-END"),
        ({"shortest_shot": 9, "longest_shot": 10}, "at least twice"),
        ({"seating": "circus"}, "seating: String should match"),
        ({"parts": [{"file": "/etc/passwd", "role": "wide"}]}, "valid UUID"),
        ({"parts": [{"file": str(uuid.UUID(int=1)), "role": "wide"}]}, "not among the job's"),
        ([1], "options"),
    ],
)
def test_wrong_options_are_refused_at_once(api, footage, options, message):
    status, said = refusal(start(api, footage, options=options))
    assert (status, Job.objects.count()) == (400, 0)
    assert message in said


def test_a_mistake_in_who_is_who_names_the_file(api, footage):
    options = {"parts": [{"file": footage.id, "role": "camera"}]}
    assert refusal(start(api, footage, options=options)) == (
        400,
        "cam.mov: say whose camera this is",
    )


def test_who_is_who_becomes_a_room_and_the_rest_is_guessed():
    ana, mic, spare, rest = ids = [uuid.uuid4() for _ in range(4)]
    paths = {each: Path(f"/shoot/{n}.mov") for n, each in enumerate(ids)}
    parts = [
        {"file": ana, "role": "camera", "people": ["Ana"]},
        {"file": mic, "role": "microphone", "people": ["Ana"], "channel": 2},
        {"file": spare, "role": "unused"},
    ]
    room = CutOptions(parts=parts, trims={ana: 0.03}, style="calm").as_room(paths)
    person = room.people["Ana"]
    assert (person.camera, person.microphone, person.channel) == ([paths[ana]], [paths[mic]], 2)
    assert (room.files, room.timing[paths[ana]].trim) == ([paths[rest]], 0.03)
    assert room.style.name == "calm"


def test_a_job_takes_whole_footage_of_one_project_and_of_no_other_team(api, project, footage):
    theirs = described_footage(make_project("Rivals"))
    elsewhere = described_footage(Project.objects.create(team=project.team, name="Other"))
    assert start(api, footage, theirs).status_code == 404
    assert start(api, footage, elsewhere).status_code == 400
    unfinished = project.footage_set.get(id=begin(api, project).json()["id"])
    assert refusal(start(api, unfinished)) == (409, "clip.mp4 is still being uploaded.")
    assert start(api, footage, kind="ingest").status_code == 400


def test_a_repeated_request_gives_the_same_job(api, footage):
    first, second = start(api, footage, key="a"), start(api, footage, key="a")
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json()["id"] == second.json()["id"]
    assert start(api, footage, key="a", name="Other").status_code == 409
    assert start(api, footage, key="b").status_code == 201


@pytest.mark.django_db(transaction=True)
def test_repeats_that_arrive_together_make_one_job(api, footage):
    together = threading.Barrier(4)

    def ask(_):
        together.wait()
        try:
            return start(api, footage, key="a").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(ask, range(4))) == [200, 200, 200, 201]
    assert Job.objects.count() == 1


def test_a_job_waits_until_all_its_footage_is_checked(api, project):
    files = [upload(api, project), upload(api, project)]
    task = row(start(api, *files)).tasks
    for footage, state in zip(files, ["waiting", "ready"], strict=True):
        lifecycle.accept_footage(footage, camera("clip.mp4"), "flat")
        assert task.get().state == state
    shown = api.get(f"{API}/footage/{files[0].id}/").json()
    assert [shown[key] for key in ("state", "rate", "width", "duration")] == [
        "ready",
        "25/1",
        1920,
        60,
    ]


def test_a_corrupt_file_fails_the_jobs_that_wait_for_it_and_names_no_server_path(
    api, project, data_folder
):
    footage = upload(api, project)
    ingest, job = Job.objects.get(), row(start(api, footage))
    lifecycle.fail(ingest, f"{data_folder}/files/{footage.original}: not a video or sound file")
    for address in (f"footage/{footage.id}", f"jobs/{job.id}"):
        shown = api.get(f"{API}/{address}/").json()
        assert (shown["state"], shown["error"]) == ("failed", "clip.mp4: not a video or sound file")
    assert api.post(f"{API}/jobs/{job.id}/retry/").status_code == 409
    assert api.post(f"{API}/jobs/{ingest.id}/retry/").status_code == 200
    assert api.post(f"{API}/jobs/{job.id}/retry/").json()["state"] == "queued"


def test_a_cancelled_job_publishes_nothing_even_after_a_retry(api, footage):
    held = row(start(api, footage))
    address = f"{API}/jobs/{held.id}/"
    assert api.delete(address).status_code == 409
    assert api.post(f"{address}retry/").status_code == 409
    assert api.post(f"{address}cancel/").json()["state"] == "cancelled"
    assert not Task.objects.exists()
    assert api.post(f"{address}retry/").json()["state"] == "queued"
    assert not lifecycle.succeed(held)
    assert lifecycle.succeed(Job.objects.get())
    assert refusal(api.post(f"{address}cancel/")) == (409, "The job has already succeeded.")


def test_time_left_follows_from_progress(api, footage):
    job = row(start(api, footage))
    Job.objects.update(
        state="running", progress=0.25, started_at=timezone.now() - timedelta(hours=1)
    )
    assert api.get(f"{API}/jobs/{job.id}/").json()["seconds_left"] == pytest.approx(3 * 3600, 0.1)


def test_any_version_can_be_rendered_and_a_directed_one_solved_again(api, edit, footage):
    for kind in ("render", "replan"):
        job = row(api.post(f"{API}/jobs/", {"kind": kind, "edit": edit.id, "version": 1}))
        assert (job.base, job.edit, job.footage.get()) == (edit.latest, edit, footage)
    assert (
        api.post(f"{API}/jobs/", {"kind": "render", "edit": edit.id, "version": 2}).status_code
        == 404
    )
    imported = make_edit(footage, job=None)
    assert api.post(f"{API}/jobs/", {"kind": "replan", "edit": imported.id}).status_code == 400


def test_a_team_cannot_queue_without_end_or_past_its_storage(api, footage, settings, monkeypatch):
    monkeypatch.setattr(creating, "MOST_UNFINISHED_JOBS", 1)
    assert [start(api, footage).status_code for _ in range(2)] == [201, 409]
    settings.TEAM_STORAGE_BYTES = footage.size - 1
    assert start(api, footage).status_code == 413


def test_the_engines_warnings_reach_the_user_once_and_without_server_paths(
    api, footage, data_folder
):
    job = row(start(api, footage))
    for _ in range(2):
        with keeping_notices(job):
            logging.getLogger("shotcaller.multicam").warning(
                f"{data_folder}/files/{footage.original}: left out"
            )
            logging.getLogger("shotcaller_workers").warning("for the operator")
    assert api.get(f"{API}/jobs/{job.id}/").json()["notices"] == ["cam.mov: left out"]
