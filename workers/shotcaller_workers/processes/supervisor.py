"""`shotcaller worker`: it keeps its lanes alive, and does the chores."""

import logging
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress

from shotcaller_web.jobs.models import Task
from shotcaller_workers import leases
from shotcaller_workers.processes.chores import start_chores, surviving

SLOW_QUEUES = (Task.Queue.OBSERVE, Task.Queue.RENDER)
SHORTEST_LIFE_SECONDS = 2
"""A lane that cannot start is not started more often than this."""

logger = logging.getLogger(__name__)


class LaneProcess:
    def __init__(self, queues: list[str]) -> None:
        self.queues, self.born = queues, time.monotonic()
        self.name = f"{queues[0]}-{secrets.token_hex(4)}@{socket.gethostname()}"
        command = [sys.executable, "-P", "-m", f"{__package__}.lane", self.name, *queues]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)

    def end(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def recover(self) -> None:
        leases.recover(leases.running().filter(worker=self.name))

    def hand_back(self) -> None:
        for task in leases.running().filter(worker=self.name):
            leases.give_back(task)


def lanes_for(queues: Collection[str], slots: int) -> list[list[str]]:
    """Quick work and previews each have a lane, so they never wait behind a render."""
    own = [[queue.value] for queue in Task.Queue if queue in queues and queue not in SLOW_QUEUES]
    slow = [queue.value for queue in SLOW_QUEUES if queue in queues]
    return own + [slow] * (slots if slow else 0)


def supervise(queues: Collection[str], slots: int, stopping: threading.Event) -> None:
    lanes = [LaneProcess(served) for served in lanes_for(queues, slots)]
    logger.info("The worker has started.", extra={"lanes": [lane.name for lane in lanes]})
    start_chores(stopping)
    try:
        while not stopping.wait(0.2):
            for index, lane in enumerate(lanes):
                aged = time.monotonic() - lane.born > SHORTEST_LIFE_SECONDS
                if aged and (status := lane.process.poll()) is not None:
                    logger.log(
                        logging.WARNING if status else logging.INFO,
                        f"{lane.name} ended with status {status}, and is replaced.",
                    )
                    lane.end()
                    surviving(lane.recover)
                    lanes[index] = LaneProcess(lane.queues)
    finally:
        stopping.set()
        for lane in lanes:
            lane.end()
        for lane in lanes:
            surviving(lane.hand_back)
