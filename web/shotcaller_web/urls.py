"""Every address of the server."""

from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, re_path
from django.views.decorators.csrf import csrf_exempt

from shotcaller_web.api.documentation import DocsView, SchemaView
from shotcaller_web.api.errors import no_such_address
from shotcaller_web.serving.health import health
from shotcaller_web.serving.hosts import bad_request
from shotcaller_web.serving.metrics import metrics

handler400 = bad_request
urlpatterns = [
    path("api/v1/", include("shotcaller_web.api.urls")),
    path("api/v1/", include("shotcaller_annotation.api.urls")),
    path("api/schema/", SchemaView.as_view(), name="schema"),
    path("api/docs/", DocsView.as_view(), name="api-docs"),
    re_path("^api/v1/", login_not_required(csrf_exempt(no_such_address))),
    path("healthz", health),
    path("metrics", metrics),
    path("", include("shotcaller_web.pages.urls")),
    path("", include("shotcaller_web.review.urls")),
    path("", include("shotcaller_annotation.pages")),
]
