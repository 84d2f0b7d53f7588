"""Telling Celery's workers that a task is ready. The local worker needs no telling."""

import ssl
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

from shotcaller_web.jobs.models import Task

if TYPE_CHECKING:
    from celery import Celery

CELERY_TASK = "shotcaller.work"


def wake_worker(task: Task) -> None:
    """A lost message costs only time: an idle lane also looks for tasks by itself."""
    if url := settings.REDIS_URL:
        transaction.on_commit(
            lambda: _sender(url).send_task(
                CELERY_TASK, [str(task.job_id)], queue=task.queue, retry=False, ignore_result=True
            ),
            robust=True,
        )


def celery_app(url: str) -> "Celery":
    from celery import Celery

    app = Celery("shotcaller", broker=url, fixups=[], set_as_current=False)
    if url.startswith("rediss://"):
        # Left alone, Celery would take any certificate. Options in the URL replace these.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    return app


@cache
def _sender(url: str) -> "Celery":
    sender = celery_app(url)
    sender.conf.broker_transport_options = {
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 2,
    }
    return sender
