"""The addresses under `/api/v1/`."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from shotcaller_web.api import (
    downloads,
    edits,
    footage,
    jobs,
    media,
    people,
    projects,
    teams,
    tokens,
    uploads,
    webhooks,
)

router = SimpleRouter(use_regex_path=False)
router.register("jobs", jobs.Jobs)
router.register("edits", edits.Edits)
router.register("footage", footage.Files)
router.register("projects", projects.Projects)
router.register("teams", teams.Teams)
router.register("members", teams.Members)
router.register("invitations", teams.Invitations)
router.register("tokens", tokens.Tokens)
router.register("webhooks", webhooks.Webhooks)

app_name = "api"
urlpatterns = [
    path("edits/<uuid:id>/plan.<suffix>", downloads.PlanFile.as_view()),
    path("edits/<uuid:id>/versions/", edits.Versions.as_view({"get": "list", "post": "create"})),
    path("edits/<uuid:id>/versions/<int:number>/", edits.Versions.as_view({"get": "retrieve"})),
    path("edits/<uuid:id>/versions/<int:number>/plan.<suffix>", downloads.PlanFile.as_view()),
    path("media/<uuid:id>/<file>", media.Media.as_view()),
    path("uploads/", uploads.Uploads.as_view()),
    path("uploads/<uuid:id>/", uploads.Upload.as_view()),
    path("me/", people.Me.as_view()),
    path("setup/", people.Setup.as_view()),
    path("join/", people.Join.as_view()),
    *router.urls,
]
