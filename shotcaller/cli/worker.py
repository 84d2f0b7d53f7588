"""The `worker` command."""

import os
import signal
import sys
import threading
from typing import Annotated

import typer

from shotcaller.cli.serve import Data

CORES_A_SLOT = 4


def worker(
    data: Data = None,
    queues: Annotated[
        str, typer.Option(envvar="SHOTCALLER_QUEUES", help="The queues to serve, with commas.")
    ] = "quick,prepare,observe,render",
    slots: Annotated[
        int | None,
        typer.Option(
            envvar="SHOTCALLER_SLOTS",
            min=1,
            max=256,
            help=f"Pieces observed or rendered at once. Default: one for {CORES_A_SLOT} cores.",
        ),
    ] = None,
) -> None:
    """Run a server's jobs: through Celery if SHOTCALLER_REDIS_URL is set, or else by polling."""
    # Before the slow imports, which a signal would otherwise break off anywhere.
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())

    from shotcaller.errors import InputError
    from shotcaller_inference.settings import core_count
    from shotcaller_web.startup import start_django

    start_django(data)
    from shotcaller_web.jobs.models import Task
    from shotcaller_workers.processes.supervisor import supervise

    served = {name.strip().lower() for name in queues.split(",")}
    for unknown in sorted(served - set(Task.Queue)):
        raise InputError(f"queue {unknown!r}: use {', '.join(Task.Queue)}")
    if os.environ.get("SHOTCALLER_SUPERVISED"):
        threading.Thread(target=_stop_with_the_server, args=[stopping], daemon=True).start()
    supervise(served, slots or max(core_count() // CORES_A_SLOT, 1), stopping)


def _stop_with_the_server(stopping: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    stopping.set()
