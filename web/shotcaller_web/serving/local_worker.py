"""Keeping the local worker alive for as long as the server is."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from django.conf import settings

WORKER = (sys.executable, "-P", "-m", "shotcaller", "worker")
GRACE_SECONDS = 10
LONGEST_PAUSE_SECONDS = 30
NICENESS = 5
"""So that pages stay quick while a render takes every core."""

logger = logging.getLogger(__name__)


def keep_a_worker(stopping: threading.Event) -> None:
    pause = 0.5
    while not stopping.is_set():
        started = time.monotonic()
        status = _run(stopping)
        if time.monotonic() - started > LONGEST_PAUSE_SECONDS:
            pause = 0.5
        if not stopping.is_set():
            logger.error(f"The worker ended with status {status}. It restarts in {pause:g} s.")
            stopping.wait(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


def _run(stopping: threading.Event) -> int:
    """The worker watches its input, which closes even if the server is killed."""
    variables = os.environ | {"SHOTCALLER_SUPERVISED": "1"}
    with subprocess.Popen(WORKER, stdin=subprocess.PIPE, env=variables, process_group=0) as worker:
        with suppress(ProcessLookupError):
            niceness = os.getpriority(os.PRIO_PROCESS, 0) + NICENESS * settings.LOW_PRIORITY
            os.setpriority(os.PRIO_PGRP, worker.pid, niceness)
        while worker.poll() is None and not stopping.wait(0.5):
            pass
        _signal_group(worker.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            worker.wait(GRACE_SECONDS)
        _signal_group(worker.pid, signal.SIGKILL)
        return worker.wait()


def _signal_group(leader: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, number)
