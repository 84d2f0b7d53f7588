import errno
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from shotcaller.errors import InputError
from shotcaller_inference.errors import ModelError, ModelUnavailableError
from shotcaller_web.files.storage import store
from shotcaller_web.jobs.lifecycle import cancel, queue, retry
from shotcaller_web.jobs.models import Job, Task
from shotcaller_workers import leases, runner
from shotcaller_workers.drafts import publish_file, store_draft
from shotcaller_workers.finishing import finish
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.processes.chores import sweep, tidy
from tests.support.services import wait_until
from tests.support.studio import make_project
from tests.workers.driving import EDITING, ended

RENDER = Task.Queue.RENDER


def new_job(project):
    job = Job.objects.create(team=project.team, project=project, kind="render")
    queue(job)
    return job


def claim(queues=EDITING):
    return leases.claim(queues, "test")


def with_pieces(project, count, **options):
    job = new_job(project)
    pieces = [Next("draw", RENDER, "Rendering", 1, **options)] * count
    finish(claim(["quick"]), Outcome(then=[pieces, [Next("join", RENDER, "Joining", 1)]]), 0)
    return job


def lapse():
    Task.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    sweep()


@pytest.fixture
def stage(monkeypatch):
    """A decorator: the function takes the place of every stage."""
    monkeypatch.setattr(runner, "BEAT_SECONDS", 0.02)
    return lambda function: monkeypatch.setattr(runner, "stage_of", lambda _: function)


def test_workers_that_race_take_each_task_once(project):
    job = with_pieces(project, 24)

    def work(_):
        taken = []
        while task := claim():
            assert finish(task, Outcome(), 1)
            taken.append((task.stage, task.piece))
        connection.close()
        return taken

    with ThreadPoolExecutor(4) as pool:
        taken = [task for share in pool.map(work, range(4)) for task in share]
    assert sorted(taken) == [*(("draw", piece) for piece in range(24)), ("join", 0)]
    assert ended(job).state == "succeeded"


def test_a_step_waits_for_all_of_the_one_before(project):
    job = with_pieces(project, 2)
    first, second = claim(), claim()
    finish(first, Outcome(), 1)
    assert claim() is None
    leases.renew(second, 0.5)
    assert (ended(job).stage, job.progress) == ("Rendering", pytest.approx(0.5))
    finish(second, Outcome(), 1)
    assert claim().stage == "join"
    assert ended(job).stage == "Joining"


def test_work_found_in_the_cache_does_not_count_as_progress(project):
    job = with_pieces(project, 1)
    finish(claim(), Outcome(found_done=True), 1)
    job.refresh_from_db()
    assert job.progress == 0


def test_a_worker_that_froze_cannot_publish_when_it_wakes(project):
    job, published = new_job(project), []
    frozen = claim()
    sweep()
    assert claim() is None
    lapse()
    fresh = claim()

    assert not leases.renew(frozen, 0.9)
    assert not finish(frozen, Outcome(publish=lambda: published.append("frozen")), 1)
    leases.give_up(frozen, "too late")
    assert finish(fresh, Outcome(publish=lambda: published.append("fresh")), 1)
    assert not finish(fresh, Outcome(publish=lambda: published.append("again")), 1)
    assert (published, ended(job).state) == (["fresh"], "succeeded")


def test_a_lease_that_is_renewed_while_the_sweep_looks_is_kept(project):
    new_job(project)
    task = claim()
    Task.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    lost = leases.lapsed()
    assert list(lost) == [task]
    leases.renew(task, 0.1)
    leases.recover(lost)
    assert leases.held(task).exists()


def test_a_task_that_kills_every_worker_fails_its_job_which_can_be_retried(project):
    job = new_job(project)
    for _ in range(leases.MOST_LOSSES):
        before_the_retry = claim()
        lapse()
    assert (ended(job).state, job.error) == ("failed", leases.LOST)
    retry(job)
    fresh = claim()
    assert not finish(before_the_retry, Outcome(), 1)
    assert finish(fresh, Outcome(), 1)


def test_teams_take_turns_however_much_one_has_queued(project):
    others = [make_project(name) for name in ("Second", "Third")]
    for owner in (*[project] * 4, *others, *others):
        new_job(owner)
    served = []
    while task := claim():
        served.append(task.job.team_id)
        finish(task, Outcome(), 1)
    assert len(set(served[:3])) == len(set(served[3:6])) == 3


def test_the_team_with_fewer_workers_gets_the_next(project):
    with_pieces(project, 5)
    claim(), claim()
    late = with_pieces(make_project("Late"), 5)
    assert [claim().job, claim().job] == [late, late]


def test_a_teams_small_re_render_goes_before_its_long_job(project):
    with_pieces(project, 5)
    small = with_pieces(project, 1, urgent=True)
    assert claim().job == small


def test_cancelling_stops_a_stage_at_its_next_report_and_leaves_nothing(
    project, stage, data_folder
):
    job = new_job(project)

    @stage
    def endless(work):
        (file := work.scratch / "video.mp4").write_text("half")
        store_draft(work.job, file, f"{project.folder}/edit/new")
        cancel(job)
        wait_until(lambda: work.report(0.1), "the stage to be stopped", every=0.01)

    assert ended(job).state == "cancelled"
    tidy()
    assert store().keys("") == []
    assert not any((data_folder / "work" / "scratch").iterdir())


def test_a_stage_that_never_reports_is_abandoned(project, stage, monkeypatch):
    monkeypatch.setattr(runner, "GRACE_SECONDS", 0.01)
    job, abandoned = new_job(project), threading.Event()

    @stage
    def deaf(work):
        cancel(job)
        abandoned.wait(60)
        return Outcome()

    runner.run_next(EDITING, "test", abandoned.set)
    assert abandoned.is_set()


def test_only_the_files_of_the_attempt_that_published_are_kept(project, stage):
    job, keys = new_job(project), []

    @stage
    def twice(work):
        (file := work.scratch / "video.mp4").write_text("whole")
        keys.append(key := store_draft(work.job, file, f"{project.folder}/edit/new"))
        if work.task.attempt == 1:
            leases.give_back(work.task)
        tidy()
        assert store().exists(key)
        return Outcome(publish=lambda: publish_file(key))

    assert ended(job).state == "succeeded"
    assert len(keys) == 2
    assert store().keys("") == keys[1:]


def test_an_absent_model_server_puts_a_task_off_but_not_for_ever(project, stage):
    job = new_job(project)

    @stage
    def away(work):
        raise ModelUnavailableError("triton:8001 does not answer")

    for _ in range(runner.MOST_DELAYS):
        began = timezone.now()
        assert runner.run_next(EDITING, "test")
        assert Task.objects.get().available_at > began + timedelta(seconds=0.9)
        Task.objects.update(available_at=timezone.now() - timedelta(seconds=1))
    assert ended(job).error == "The worker could not reach the model server."


def wrapped_full_disk():
    error = InputError("/srv/data: cannot write a folder here")
    error.__cause__ = OSError(errno.ENOSPC, "No space left on device")
    return error


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device", "/srv/data/a.mp4"), "disk is full"),
        (wrapped_full_disk(), "disk is full"),
        (OSError(errno.EACCES, "Permission denied", "/srv/data"), "Permission denied"),
        (FileNotFoundError("/srv/data/a.mp4"), "is missing"),
        (ModelError("/srv/models: no graph"), "A model could not"),
        (MemoryError(), "out of memory"),
        (KeyError("/srv/data/a.mp4"), "a fault in Shotcaller"),
    ],
)
def test_a_failed_job_says_why_and_names_no_path(project, stage, error, words):
    job = new_job(project)

    @stage
    def broken(work):
        raise error

    assert ended(job).state == "failed"
    assert words in job.error
    assert "/srv" not in job.error
