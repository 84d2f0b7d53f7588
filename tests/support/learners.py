"""Rows for tests of a team's models, with no training behind them."""

from django.utils import timezone

from shotcaller_training.teaching.report import Report
from shotcaller_web.learning.models import TrainedModel
from tests.web.furniture import described_footage, make_edit, put

EDL = """TITLE: Talk
001  AX V C 00:00:00:00 00:00:04:00 01:00:00:00 01:00:04:00
* FROM CLIP NAME: ana.mov
002  AX V C 00:00:04:00 00:00:09:00 01:00:04:00 01:00:09:00
* FROM CLIP NAME: ben.mov
"""


def described_model(team, kind="pilot", *, name="Skaters", promoted=False):
    scores = {"new": 0.9, "current": 0.4}
    report = Report(
        kind=kind,
        measures={"mo": "MO"},
        standings=[{"method": m, "title": m, "scores": {"mo": s}} for m, s in scores.items()],
        curve=[{"seconds": 0, "score": 0.4}, {"seconds": 60, "score": 0.9}],
        split="video",
        **{key: [] for key in ("learned_from", "held_out", "notes")},
        versions={},
    )
    number = TrainedModel.objects.filter(team=team, kind=kind).count() + 1
    model = TrainedModel(team=team, kind=kind, number=number, name=name, report=report.model_dump())
    model.versions = {"pilot_selector" if kind == "pilot" else "attention": f"v{number}"}
    model.archive = put(f"{model.folder}/model.zip")
    model.promoted_at = timezone.now() if promoted else None
    model.save()
    return model


def two_camera_edit(project, name="Talk", **more):
    names = ["ana", "ben"]
    footage = [described_footage(project, f"talk/{person}.mov") for person in names]
    cast = {
        "people": [{"name": person} for person in names],
        "cameras": [{"name": person, "shows": [person]} for person in names],
    }
    sources = [{"id": f"s{n}", "path": f.path, "camera": names[n]} for n, f in enumerate(footage)]
    return make_edit(*footage, name=name, cast=cast, sources=sources, **more)
