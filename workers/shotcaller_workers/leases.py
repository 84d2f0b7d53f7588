"""Taking a task, holding it, and giving it back. Each is one conditional update."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, Max, QuerySet, Sum
from django.db.models.functions import Coalesce, Greatest, Now
from django.utils import timezone

from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.jobs.dispatch import wake_worker
from shotcaller_web.jobs.lifecycle import fail
from shotcaller_web.jobs.models import Job, Task, Turn

MOST_LOSSES = 5
LOST = (
    f"A worker stopped {MOST_LOSSES} times on the same part of this job. It may have run out of "
    "memory, or the footage may be damaged."
)


def ready(queues: Sequence[str]) -> QuerySet[Task]:
    # SQLite's clock counts whole milliseconds, so a task made in this one would not yet be due.
    due = Now() + timedelta(milliseconds=2)
    return Task.objects.filter(state=Task.State.READY, queue__in=queues, available_at__lte=due)


def running() -> QuerySet[Task]:
    return Task.objects.filter(state=Task.State.RUNNING)


def held(task: Task) -> QuerySet[Task]:
    """The task's row, for as long as this attempt is the one that counts."""
    return running().filter(id=task.id, job_id=task.job_id, attempt=task.attempt)


def claim(queues: Sequence[str], worker: str) -> Task | None:
    while (team_id := _next_team(queues)) is not None:
        with transaction.atomic():
            lock_team(team_id)
            waiting = ready(queues).filter(job__team_id=team_id).select_related("job")
            task = waiting.order_by("-urgent", "job__created_at", "id").first()
            if task and _take(task, worker):
                return task
    return None


def renew(task: Task, progress: float) -> bool:
    """False: the job has ended, or the task has gone to another worker."""
    if not held(task).update(leased_until=Now() + settings.LEASE, progress=progress):
        return False
    show_progress(task.job)
    return True


def show_progress(job: Job) -> None:
    sums = job.tasks.aggregate(done=Sum(F("weight") * F("progress")), whole=Sum("weight"))
    if sums["whole"]:
        _unfinished(job).update(
            progress=Greatest("progress", min(sums["done"] / sums["whole"], 0.99))
        )


@transaction.atomic
def give_back(task: Task, pause: timedelta = timedelta()) -> None:
    """For another attempt, with the counts of losses and delays that `task` now has."""
    lock_team(task.job.team_id)
    counts = {"losses": task.losses, "delays": task.delays}
    if held(task).update(state=Task.State.READY, available_at=Now() + pause, **counts):
        wake_worker(task)


@transaction.atomic
def give_up(task: Task, message: str) -> None:
    lock_team(task.job.team_id)
    if held(task).exists():
        fail(task.job, message)


def recover(lost: QuerySet[Task]) -> None:
    """The tasks of workers that died or froze. One that kills every worker fails its job."""
    for task in lost.select_related("job"):
        with transaction.atomic():
            lock_team(task.job.team_id)
            if not lost.filter(id=task.id).exists():
                continue  # Its worker has renewed the lease meanwhile.
            task.losses += 1
            if task.losses < MOST_LOSSES:
                give_back(task)
            else:
                give_up(task, LOST)


def lapsed() -> QuerySet[Task]:
    return running().filter(leased_until__lt=Now())


def _next_team(queues: Sequence[str]) -> UUID | None:
    """Of the teams with work, the one with the fewest workers, and then the longest wait."""
    teams = list(ready(queues).values_list("job__team_id", flat=True).distinct())
    if len(teams) < 2:
        return teams[0] if teams else None
    busy = running().filter(queue__in=queues).values_list("job__team_id").annotate(Count("id"))
    turns = Turn.objects.filter(queue__in=queues, team_id__in=teams).values_list("team_id")
    workers = dict(busy)
    served = {team: at.timestamp() for team, at in turns.annotate(Max("taken_at"))}
    return min(teams, key=lambda team: (workers.get(team, 0), served.get(team, 0)))


def _take(task: Task, worker: str) -> bool:
    job = task.job
    started = Coalesce("started_at", Now())
    _unfinished(job).update(state=Job.State.RUNNING, stage=task.label, started_at=started)
    unclaimed = Task.objects.filter(id=task.id, state=Task.State.READY, attempt=task.attempt)
    task.attempt += 1
    lease = {"worker": worker, "attempt": task.attempt, "leased_until": Now() + settings.LEASE}
    if not unclaimed.update(state=Task.State.RUNNING, progress=0, **lease):
        return False
    turn = {"taken_at": timezone.now()}
    Turn.objects.update_or_create(turn, team_id=job.team_id, queue=task.queue)
    return True


def _unfinished(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, run=job.run, state__in=Job.UNFINISHED)
