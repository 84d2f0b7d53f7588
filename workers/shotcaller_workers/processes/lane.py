"""A process that runs tasks from some queues, one at a time. Its supervisor starts it.

It needs no orderly end: whenever it dies, the supervisor hands its task back.
"""

import os
import resource
import signal
import sys
import threading
import time
from importlib import import_module

from django.conf import settings

from shotcaller_web.startup import start_django

POLL_SECONDS = 0.1
UNWOKEN_POLL_SECONDS = 2
MOST_PEAK_BYTES = 2 * 2**30
MOST_TASKS = 500
"""After so many, or a peak above the line, a fresh process gives all of the memory back."""


class Lane:
    def __init__(self, name: str, queues: list[str]) -> None:
        self.name, self.queues, self._tasks_run = name, queues, 0
        self._busy = threading.Lock()

    def drain(self) -> bool:
        """Run tasks until none is ready. False: a service is away."""
        from shotcaller_workers.processes.chores import surviving
        from shotcaller_workers.runner import run_next

        with self._busy:
            while ran := surviving(lambda: run_next(self.queues, self.name, _die)):
                self._tasks_run += 1
                if self._tasks_run >= MOST_TASKS or _peak_bytes() > MOST_PEAK_BYTES:
                    os._exit(0)
        return ran is not None

    def poll(self, seconds: float) -> None:
        while True:
            time.sleep(seconds if self.drain() else 1)


def main(name: str, *queues: str) -> None:
    threading.Thread(target=_die_with_the_supervisor, daemon=True).start()
    start_django()
    prepares = queues == ("prepare",)
    # Loaded now, so that the first job does not wait for it.
    import_module(f"shotcaller_workers.stages.{'ingesting' if prepares else 'planning'}")
    if prepares and settings.LOW_PRIORITY:
        os.nice(10)  # An edit comes before the previews of its footage.
    lane = Lane(name, list(queues))
    if settings.REDIS_URL:
        from shotcaller_workers.processes.consumer import consume

        # After Redis restarts, a Celery consumer can stay up and never hear another message.
        threading.Thread(target=lane.poll, args=(UNWOKEN_POLL_SECONDS,), daemon=True).start()
        consume(settings.REDIS_URL, name, lane.queues, lane.drain)
    else:
        lane.poll(POLL_SECONDS)


def _peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def _die_with_the_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    _die()


def _die() -> None:
    """With any FFmpeg that it has started."""
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(*sys.argv[1:])
