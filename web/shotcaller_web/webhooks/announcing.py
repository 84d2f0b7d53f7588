"""Writing announcements, in the transaction that ends the job. `delivering` sends them."""

import json
from collections.abc import Mapping

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from shotcaller_web.jobs.models import Job
from shotcaller_web.webhooks.models import Delivery, Webhook


def announce(job: Job) -> None:
    for webhook in Webhook.objects.filter(team_id=job.team_id):
        data = {
            "job": job.id,
            "kind": job.kind,
            "state": job.state,
            "error": job.error,
            "project": job.project_id,
            "footage": list(job.footage.values_list("id", flat=True)),
            "edit": job.edit_id,
            "version": job.version.number if job.version else None,
        }
        queue_delivery(webhook, f"job.{job.state}", data, job)


def queue_delivery(
    webhook: Webhook, event: str, data: Mapping[str, object], job: Job | None = None
) -> Delivery:
    body = {"type": event, "timestamp": timezone.now(), "data": data}
    return Delivery.objects.create(
        team_id=webhook.team_id,
        webhook=webhook,
        job=job,
        event=event,
        body=json.dumps(body, cls=DjangoJSONEncoder),
    )
