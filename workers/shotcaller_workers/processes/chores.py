"""What a supervisor does between tasks. Each chore is safe on any number of workers at once."""

import logging
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.db import connection

from shotcaller_web.webhooks.delivering import deliver_due
from shotcaller_workers import leases
from shotcaller_workers.disk import tidy_disk
from shotcaller_workers.drafts import discard_ended_drafts
from shotcaller_workers.failures import absent_service

ALIVE_FILE = Path(tempfile.gettempdir(), "shotcaller-worker-alive")
"""Touched after each sweep, for a container's health check."""

logger = logging.getLogger(__name__)


def sweep() -> None:
    """Requeue the tasks of lost workers."""
    leases.recover(leases.lapsed())
    with suppress(OSError):
        ALIVE_FILE.touch()


def tidy() -> None:
    tidy_disk()
    discard_ended_drafts()


def start_chores(stopping: threading.Event) -> None:
    """Each has a thread, so that a slow webhook or bucket holds up nothing else."""
    for chore, seconds in ((sweep, 2), (deliver_due, 1), (tidy, 5)):
        threading.Thread(target=_repeat, args=(chore, seconds, stopping), daemon=True).start()


def surviving(action: Callable[[], object]) -> object:
    """A worker outlives any failure of its services. The result is None after one."""
    try:
        return action()
    except Exception as error:
        service = absent_service(error)
        logger.warning(
            f"Waiting for {service}: {error}" if service else error, exc_info=not service
        )
        connection.close()
        return None


def _repeat(chore: Callable[[], object], seconds: float, stopping: threading.Event) -> None:
    while not stopping.is_set():
        if not surviving(chore):
            stopping.wait(seconds)
