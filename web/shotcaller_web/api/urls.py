"""The addresses under `/api/v1/`."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from shotcaller_web.api import (
    downloads,
    edits,
    edls,
    footage,
    jobs,
    learning,
    links,
    media,
    opinions,
    people,
    projects,
    review,
    teams,
    tokens,
    uploads,
    webhooks,
)

router = SimpleRouter(use_regex_path=False)
router.register("jobs", jobs.Jobs)
router.register("edits", edits.Edits)
router.register("comments", opinions.Comments)
router.register("links", links.Links)
router.register("footage", footage.FootageFiles)
router.register("projects", projects.Projects)
router.register("models", learning.Models)
router.register("edls", edls.Edls)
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
    path("edits/<uuid:id>/versions/<int:number>/room/", review.RoomView.as_view()),
    path("edits/<uuid:id>/versions/<int:number>/evidence/", review.EvidenceView.as_view()),
    path("edits/<uuid:id>/versions/<int:number>/approval/", opinions.ApprovalView.as_view()),
    path("edits/<uuid:id>/corrections/", review.Corrections.as_view()),
    path("edits/<uuid:id>/activity/", opinions.Activity.as_view()),
    path("projects/<uuid:id>/models/", learning.ProjectModels.as_view()),
    path("projects/<uuid:id>/models/rollback/", learning.Rollback.as_view()),
    path("media/<uuid:id>/<file>", media.Media.as_view()),
    path("uploads/", uploads.Uploads.as_view()),
    path("uploads/<uuid:id>/", uploads.Upload.as_view()),
    path("me/", people.Me.as_view()),
    path("setup/", people.Setup.as_view()),
    path("join/", people.Join.as_view()),
    *router.urls,
]
