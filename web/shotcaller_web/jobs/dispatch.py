"""Telling Celery's workers that a task is ready. The local worker needs no telling."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

from shotcaller_web.jobs.models import Task

if TYPE_CHECKING:
    from celery import Celery

CELERY_TASK = "shotcaller.work"


def wake_worker(task: Task) -> None:
    """A lost message costs only time: the workers' sweep finds every ready task."""
    if url := settings.REDIS_URL:
        transaction.on_commit(
            lambda: _sender(url).send_task(
                CELERY_TASK, [str(task.job_id)], queue=task.queue, retry=False, ignore_result=True
            ),
            robust=True,
        )


@cache
def _sender(url: str) -> "Celery":
    from celery import Celery

    sender = Celery(broker=url, set_as_current=False)
    sender.conf.broker_transport_options = {
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 2,
    }
    return sender
