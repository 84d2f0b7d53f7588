"""Where a team's finished jobs are announced, and each announcement."""

from django.db import models
from django.utils import timezone

from shotcaller_web.accounts.models import TeamRow
from shotcaller_web.jobs.models import Job


class Webhook(TeamRow):
    url = models.CharField(max_length=2000)
    secret = models.CharField(max_length=100, help_text="Kept as it is, because it signs.")


class Delivery(TeamRow):
    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="+")
    event = models.CharField(max_length=32)
    body = models.TextField()
    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=300, blank=True, help_text="Of the last attempt.")

    class Meta:
        indexes = [models.Index(fields=["state", "due_at"])]
