"""Running one task, the same way under the local worker and under Celery."""

import logging
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TypeVar

from django.db import connection

from shotcaller.cache import using
from shotcaller.errors import InputError
from shotcaller_web.jobs.models import Task
from shotcaller_web.jobs.notices import keeping_notices
from shotcaller_web.outages import DATABASE_AWAY, is_full_disk
from shotcaller_workers import leases
from shotcaller_workers.disk import check_space, scratch_folder
from shotcaller_workers.drafts import discard_ended_drafts
from shotcaller_workers.failures import absent_service, explanation
from shotcaller_workers.finishing import finish
from shotcaller_workers.stages.table import stage_of
from shotcaller_workers.work import Work

BEAT_SECONDS = 0.5
GRACE_SECONDS = 3
"""For a stage to notice that it should stop."""
MOST_DELAYS = 20
DATABASE_PATIENCE_SECONDS = 120

T = TypeVar("T")
logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The job was cancelled or deleted, or the task went to another worker."""


def run_next(
    queues: Sequence[str], worker: str, abandon: Callable[[], object] = lambda: None
) -> bool:
    """False: no task was ready. `abandon` is called if a stage that should stop does not."""
    if (task := leases.claim(queues, worker)) is None:
        return False
    began = time.monotonic()
    try:
        ending = _attempt(task, abandon)
    except LeaseLostError:
        ending = "stopped"
    except Exception as error:
        ending = _after_error(task, error)
    seconds = round(time.monotonic() - began, 3)
    logger.info(f"{task}: {ending}", extra=_about(task) | {"seconds": seconds})
    if task.job.finished_at:
        discard_ended_drafts()
    return True


def _attempt(task: Task, abandon: Callable[[], object]) -> str:
    check_space()
    scratch = scratch_folder(task)
    try:
        work = Work(task, scratch)
        with _heartbeat(work, abandon), using(work.shelf), keeping_notices(task.job):
            outcome = stage_of(task)(work)
        return "done" if _patiently(lambda: finish(task, outcome, work.done)) else "stopped"
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _after_error(task: Task, error: Exception) -> str:
    if not _patiently(leases.held(task).exists):
        return "stopped"
    service = absent_service(error)
    if service and task.delays < MOST_DELAYS:
        logger.warning(f"{task}: waits for {service}: {error}", extra=_about(task))
        task.delays += 1
        pause = timedelta(seconds=min(2 ** (task.delays - 1), 60))
        _patiently(lambda: leases.give_back(task, pause))
        return "put off"
    if not isinstance(error, InputError):
        logger.error(f"{task}: {error}", exc_info=error, extra=_about(task))
    message = f"The worker could not reach {service}." if service else explanation(error)
    _patiently(lambda: leases.give_up(task, message))
    return "failed"


@contextmanager
def _heartbeat(work: Work, abandon: Callable[[], object]) -> Iterator[None]:
    over = threading.Event()

    def beat() -> None:
        while not work.interruption and not over.wait(BEAT_SECONDS):
            try:
                if not leases.renew(work.task, work.done):
                    work.interruption = LeaseLostError()
                check_space()
            except DATABASE_AWAY:
                connection.close()
            except OSError as error:
                work.interruption = error
        connection.close()
        if isinstance(work.interruption, LeaseLostError) and not over.wait(GRACE_SECONDS):
            abandon()

    thread = threading.Thread(target=beat, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join(BEAT_SECONDS)


def _patiently(change: Callable[[], T]) -> T:
    """Finished work is worth more than the wait for a database that is restarting."""
    deadline = time.monotonic() + DATABASE_PATIENCE_SECONDS
    while True:
        try:
            return change()
        except DATABASE_AWAY as error:
            if is_full_disk(error) or time.monotonic() > deadline:
                raise
            with suppress(*DATABASE_AWAY):
                connection.close()
            time.sleep(BEAT_SECONDS)


def _about(task: Task) -> dict[str, object]:
    return {"job": str(task.job_id), "stage": task.stage, "attempt": task.attempt}
