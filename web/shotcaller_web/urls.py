"""Every address of the server."""

from django.urls import include, path

urlpatterns = [
    path("", include("shotcaller_web.pages.urls")),
]
