"""`/healthz`: whether this process can do its work."""

import logging

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from shotcaller_web.accounts.models import User
from shotcaller_web.files.storage import store

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """Redis is not asked: without it, jobs are still accepted, and wait."""
    checks = {"database": User.objects.exists, "storage": store().check}
    found = {}
    for name, check in checks.items():
        try:
            check()
            found[name] = "ok"
        except Exception as error:
            logger.warning(f"The {name} is failing: {error}")
            found[name] = "failing"
    is_well = "failing" not in found.values()
    body = {"status": "ok" if is_well else "failing", **found}
    return JsonResponse(body, status=200 if is_well else 503)
