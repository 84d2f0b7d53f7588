"""The engine's warnings, such as that a file was left out, kept on the job for its user."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from django.db import transaction

from shotcaller_web.files.paths import without_server_paths
from shotcaller_web.jobs.models import Job

MOST_NOTICES = 50


@contextmanager
def keeping_notices(job: Job) -> Iterator[None]:
    """Round one task, in a process that runs no other meanwhile."""
    engine, heard = logging.getLogger("shotcaller"), BufferingHandler(capacity=2**31)
    heard.setLevel(logging.WARNING)
    engine.addHandler(heard)
    try:
        yield
    finally:
        engine.removeHandler(heard)
    if texts := [without_server_paths(record.getMessage()) for record in heard.buffer]:
        with transaction.atomic():
            row = Job.objects.filter(id=job.id, run=job.run)
            for earlier in row.select_for_update(no_key=True).values_list("notices", flat=True):
                row.update(notices=list(dict.fromkeys(earlier + texts))[:MOST_NOTICES])
