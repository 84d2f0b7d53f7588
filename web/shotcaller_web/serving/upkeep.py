"""Removing what has expired. The web process does it, since partial uploads lie on its disk."""

import logging
import threading
from datetime import timedelta

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from shotcaller_web.accounts.models import Invitation
from shotcaller_web.files.discarding import remove_discarded
from shotcaller_web.footage.deleting import remove_abandoned_uploads
from shotcaller_web.webhooks.models import Delivery

EVERY_SECONDS = 300
DELIVERIES_KEPT = timedelta(days=30)

logger = logging.getLogger(__name__)


def tidy() -> None:
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Delivery.objects.filter(created_at__lt=now - DELIVERIES_KEPT).delete()
    remove_abandoned_uploads()
    remove_discarded()


def keep_tidy(stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            tidy()
        except Exception:
            logger.exception("Tidying failed, and will be tried again")
        connection.close()
        stopping.wait(EVERY_SECONDS)
