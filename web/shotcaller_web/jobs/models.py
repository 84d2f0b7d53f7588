"""A job is what a user asks for. Its tasks are the short pieces of work that workers claim."""

from django.db import models
from django.db.models.signals import post_delete
from django.utils import timezone

from shotcaller_web.accounts.models import Team
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.files.discarding import discard_folder_of
from shotcaller_web.footage.models import Footage
from shotcaller_web.projects.models import ProjectRow

LEAST_PROGRESS_FOR_AN_ESTIMATE = 0.03


class Job(ProjectRow):
    class Kind(models.TextChoices):
        INGEST = "ingest"
        PROPOSE = "propose"
        PILOT = "pilot"
        CUT = "cut"
        REPLAN = "replan"
        CORRECT = "correct"
        RENDER = "render"
        ANGLES = "angles"
        CAMPAIGN = "campaign"
        TRAIN = "train"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=16, choices=Kind)
    name = models.CharField(max_length=200, help_text="An edit that it makes is named the same.")
    options = models.JSONField(default=dict)
    footage = models.ManyToManyField(Footage, related_name="jobs")
    edit = models.ForeignKey(Edit, models.CASCADE, null=True, related_name="jobs")
    base = models.ForeignKey(
        Version, models.CASCADE, null=True, related_name="+", help_text="What it starts from."
    )
    version = models.ForeignKey(
        Version, models.CASCADE, null=True, related_name="+", help_text="What it made or rendered."
    )
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    stage = models.CharField(max_length=100, blank=True, help_text="What it is doing, in words.")
    progress = models.FloatField(default=0, help_text="Of the whole job, from 0 to 1.")
    error = models.TextField(blank=True)
    notices = models.JSONField(default=list)
    result = models.JSONField(null=True)
    run = models.PositiveIntegerField(default=1, help_text="One more for each retry.")
    idempotency_key = models.CharField(max_length=255, blank=True)
    request_digest = models.CharField(max_length=64, blank=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta(ProjectRow.Meta):
        indexes = [*ProjectRow.Meta.indexes, models.Index(fields=["state"])]
        constraints = [
            models.UniqueConstraint(
                fields=["team", "idempotency_key"],
                condition=~models.Q(idempotency_key=""),
                name="one_job_a_key",
            )
        ]

    @property
    def seconds_left(self) -> float | None:
        running = self.state == Job.State.RUNNING
        if not running or not self.started_at or self.progress < LEAST_PROGRESS_FOR_AN_ESTIMATE:
            return None
        spent = (timezone.now() - self.started_at).total_seconds()
        return round(spent * max(1 / self.progress - 1, 0), 1)


class Task(models.Model):
    """Claimed by one conditional update, which counts the attempt and takes a lease."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        RUNNING = "running"
        DONE = "done"

    class Queue(models.TextChoices):
        QUICK = "quick"
        PREPARE = "prepare"
        OBSERVE = "observe"
        RENDER = "render"

    FIRST_STAGE = "start"

    job = models.ForeignKey(Job, models.CASCADE, related_name="tasks")
    stage = models.CharField(max_length=32)
    piece = models.PositiveIntegerField(default=0)
    step = models.PositiveIntegerField(default=0, help_text="It waits for all earlier steps.")
    queue = models.CharField(max_length=16, choices=Queue, default=Queue.QUICK)
    arguments = models.JSONField(default=dict)
    result = models.JSONField(null=True)
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    label = models.CharField(max_length=100, default="Starting", help_text="The job's `stage`.")
    urgent = models.BooleanField(default=False, help_text="It goes before its team's other tasks.")
    attempt = models.PositiveIntegerField(default=0, help_text="Only the latest may publish.")
    losses = models.PositiveIntegerField(default=0, help_text="Attempts whose worker died.")
    delays = models.PositiveIntegerField(default=0, help_text="Attempts that found a service away.")
    worker = models.CharField(max_length=200, blank=True)
    available_at = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(null=True)
    weight = models.FloatField(default=1, help_text="Roughly its seconds of work.")
    progress = models.FloatField(default=0)

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "available_at"])]
        constraints = [
            models.UniqueConstraint(fields=["job", "stage", "piece"], name="one_task_a_piece")
        ]

    def __str__(self) -> str:
        return f"{self.stage} {self.piece} of job {self.job_id}"


class Turn(models.Model):
    """When a team was last served from a queue. The one that has waited longest goes next."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    queue = models.CharField(max_length=16, choices=Task.Queue)
    taken_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "queue"], name="one_turn_a_queue")]


class Draft(models.Model):
    """A stored folder that goes when its job's run ends, unless it has been published by then."""

    folder = models.CharField(max_length=500, unique=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="drafts")
    run = models.PositiveIntegerField()


post_delete.connect(discard_folder_of, Job)
