"""Ending a task: publishing what it made, and starting what comes after it."""

from collections import Counter

from django.db import transaction

from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.jobs.dispatch import wake_worker
from shotcaller_web.jobs.lifecycle import succeed
from shotcaller_web.jobs.models import Job, Task
from shotcaller_workers.leases import held, show_progress
from shotcaller_workers.outcomes import Outcome

MOST_WOKEN = 64
"""A woken worker goes on until its queues are empty, so it takes no message for each task."""


@transaction.atomic
def finish(task: Task, outcome: Outcome, progress: float) -> bool:
    """False, with nothing changed, unless this attempt still holds the task."""
    job = task.job
    lock_team(job.team_id)
    # The tasks that it adds take over the part of its weight that it has not reported as done.
    weight = 0 if outcome.found_done else task.weight * (progress if outcome.then else 1)
    done = {"result": outcome.result, "weight": weight, "progress": 1}
    if not held(task).update(state=Task.State.DONE, **done):
        return False
    if outcome.publish:
        outcome.publish()
    _add_tasks(task, outcome)
    unfinished = job.tasks.exclude(state=Task.State.DONE)
    first = unfinished.order_by("step", "id").first()
    if first is None:
        return succeed(job)
    due = unfinished.filter(step=first.step, state=Task.State.WAITING)
    for later in due.order_by("id")[:MOST_WOKEN]:
        wake_worker(later)
    if due.update(state=Task.State.READY):
        Job.objects.filter(id=job.id).update(stage=first.label)
    show_progress(job)
    return True


def _add_tasks(task: Task, outcome: Outcome) -> None:
    if not outcome.then:
        return
    pieces = Counter(task.job.tasks.values_list("stage", flat=True))
    added = []
    for step, group in enumerate(outcome.then, task.step + 1):
        for one in group:
            added.append(
                Task(
                    job=task.job,
                    stage=one.stage,
                    piece=pieces[one.stage],
                    step=step,
                    queue=one.queue,
                    label=one.label,
                    weight=one.seconds,
                    arguments=one.arguments,
                    urgent=one.urgent,
                )
            )
            pieces[one.stage] += 1
    Task.objects.bulk_create(added)
