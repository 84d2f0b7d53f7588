"""The addresses that annotation adds under `/api/v1/`."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from shotcaller_annotation.api import annotators, campaigns, crowd, labels, pieces
from shotcaller_web.edits.models import Edit

router = SimpleRouter(use_regex_path=False)
router.register("campaigns", campaigns.Campaigns)
router.register("annotators", annotators.Annotators)
router.register("pieces", pieces.Pieces)

app_name = "annotation"
urlpatterns = [
    path("crowd/join/", crowd.Enrol.as_view()),
    path("crowd/next/", crowd.Next.as_view()),
    path("crowd/assignments/<uuid:id>/", crowd.Work.as_view()),
    path("crowd/assignments/<uuid:id>/clips/<int:number>", crowd.Clip.as_view()),
    path("pieces/<uuid:id>/clips/<int:number>", pieces.Pieces.as_view({"get": "clip"})),
    path("teams/<uuid:id>/campaigns/", campaigns.OpenCampaigns.as_view()),
    path("projects/<uuid:id>/labels/", labels.ProjectLabels.as_view()),
    path("footage/<uuid:id>/labels/", labels.Labels.as_view()),
    path("footage/<uuid:id>/labels.<suffix>", labels.LabelFile.as_view()),
    path("edits/<uuid:id>/labels/", labels.Labels.as_view(holder=Edit)),
    path("edits/<uuid:id>/labels.<suffix>", labels.LabelFile.as_view(holder=Edit)),
    *router.urls,
]
