"""`/metrics`, for Prometheus. Jobs are counted in the database, which covers all workers."""

import shutil
from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Min, Model, QuerySet, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from shotcaller_web.footage.models import Footage
from shotcaller_web.jobs.models import Job, Task
from shotcaller_web.webhooks.models import Delivery

REQUEST_SECONDS = Histogram(
    "shotcaller_request_seconds", "The time to begin an answer.", ["method", "route", "status"]
)


class _Stored(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield _counted("jobs", Job.objects.all(), "kind", "state")
        yield _counted("tasks", Task.objects.all(), "queue", "state")
        yield _counted("footage", Footage.objects.all(), "state")
        yield _counted("webhook_deliveries", Delivery.objects.all(), "state")
        now, queued = timezone.now(), Job.objects.filter(state=Job.State.QUEUED)
        oldest = queued.aggregate(at=Min("created_at"))["at"] or now
        stored = Footage.objects.aggregate(size=Sum("received"))["size"] or 0
        free = shutil.disk_usage(settings.DATA_FOLDER).free
        for name, meaning, value in (
            ("queued_seconds", "The age of the oldest queued job.", (now - oldest).total_seconds()),
            ("footage_bytes", "Uploaded footage.", stored),
            ("free_disk_bytes", "Left on the data folder's disk.", free),
        ):
            yield GaugeMetricFamily(f"shotcaller_{name}", meaning, value)


def _counted(name: str, rows: QuerySet[Model], *labels: str) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"shotcaller_{name}", f"By {' and '.join(labels)}.", labels=labels)
    for *values, count in rows.values_list(*labels).annotate(count=Count("id")):
        family.add_metric(values, count)
    return family


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    """They span all teams, so they are for the first user and the bearer of the metrics token."""
    given, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    has_token = token and constant_time_compare(given, f"Bearer {token}")
    if not has_token and not getattr(request.user, "is_admin", False):
        raise Http404
    return HttpResponse(generate_latest(REGISTRY) + generate_latest(_Stored()), CONTENT_TYPE_LATEST)
