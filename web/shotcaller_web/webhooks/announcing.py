"""Writing announcements, in the transaction that ends the job. `delivering` sends them."""

import json
from collections.abc import Mapping
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from shotcaller_web.jobs.models import Job
from shotcaller_web.refusals import RefusalError
from shotcaller_web.webhooks.addresses import checked_url
from shotcaller_web.webhooks.delivering import new_signing_secret
from shotcaller_web.webhooks.models import Delivery, Webhook

MOST_WEBHOOKS = 10


def add_webhook(team_id: UUID, url: str) -> Webhook:
    checked_url(url)
    if Webhook.objects.filter(team_id=team_id).count() >= MOST_WEBHOOKS:
        raise RefusalError(f"A team has at most {MOST_WEBHOOKS} webhooks.")
    return Webhook.objects.create(team_id=team_id, url=url, secret=new_signing_secret())


def ping(webhook: Webhook) -> Delivery:
    """One waits at a time, so that pings cannot flood a host."""
    unsent = webhook.deliveries.filter(event="ping", attempts=0).first()
    return unsent or _queue(webhook, "ping", {})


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
        _queue(webhook, f"job.{job.state}", data, job)


def _queue(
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
