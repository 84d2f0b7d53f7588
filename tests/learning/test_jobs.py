"""A worker trains a team's model, and edits are made with it."""

import subprocess
import sys
import zipfile
from io import BytesIO

from tritonclient.grpc import InferenceServerClient as Client

from shotcaller_annotation.models import Label
from shotcaller_inference.triton.client import TritonBackend
from shotcaller_inference.triton.connection import Connection
from shotcaller_web.edits.plans import stored_plan
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Job
from tests.support import red_shirts
from tests.support.services import Triton
from tests.web.furniture import API
from tests.workers.driving import ended, uploaded


def done(job):
    assert (ended(job).state, job.error) == ("succeeded", "")
    return job


def trained(editor, project, kind):
    """The model, once promoted and chosen."""
    given = {"project": project.id, "options": {"kind": kind, "steps": 3}}
    job = done(Job.objects.get(id=editor.post(f"{API}/models/", given).json()["id"]))
    (listed,) = editor.get(f"{API}/models/?job={job.id}").json()["results"]
    model = editor.get(f"{API}/models/{listed['id']}/").json()
    editor.post(f"{API}/models/{model['id']}/promote/", {"receipt": model["receipt"]})
    editor.post(f"{API}/projects/{project.id}/models/", {"kind": kind, "model": model["id"]})
    return model


def plan_from(project, kind, footage=(), base=None, **options):
    job = create_job(project, kind, footage, base=base, options={"render": False, **options})
    return done(job).version


def test_accepted_labels_and_pins_teach_a_pilot(project, editor, skaters):
    labelled, pinned = (uploaded(project, clip) for clip in skaters[:2])
    marks = [*red_shirts.skaters(0, 3)[:25, 0, :2].tolist(), *["nothing"] * 5]
    scope = {"team": project.team, "project": project, "footage": labelled}
    Label.objects.create(start=0, frames=30, marks=marks, **scope)
    pin = "follow=1:{:.1f},{:.1f}".format(*red_shirts.skaters(1, 3)[10, 0])
    old = plan_from(project, "pilot", [pinned], pins=[pin])
    model = trained(editor, project, "pilot")
    videos = model["report"]["learned_from"] + model["report"]["held_out"]
    assert {video["name"] for video in videos} == {"clip000.mp4", "clip001, pins"}

    def selector(version):
        return stored_plan(version).models["pilot_selector"]

    new = plan_from(project, "pilot", [pinned])
    assert selector(new) == model["versions"]["pilot_selector"] != selector(old)
    assert selector(plan_from(project, "replan", base=old)) == selector(old)
    assert selector(plan_from(project, "replan", base=old, model="project")) == selector(new)
    editor.post(f"{API}/projects/{project.id}/models/rollback/", {"kind": "pilot"})
    assert selector(plan_from(project, "pilot", [pinned])) == selector(old)
    assert selector(plan_from(project, "replan", base=new)) == selector(new)
    archive = zipfile.ZipFile(
        BytesIO(editor.get(f"{API}/models/{model['id']}/download/").getvalue())
    )
    assert {"pilot_selector.onnx", "report.json"} <= set(archive.namelist())


def test_a_house_style_is_learned_and_loaded_into_a_running_triton(
    project, editor, talks, monkeypatch
):
    files = {name: uploaded(project, path) for name, path in talks[0].items()}
    parts = [{"file": str(files["wide"].id), "role": "wide"}] + [
        {"file": str(files[name].id), "role": role, "people": [name]}
        for name in ("ana", "ben")
        for role in ("camera", "microphone")
    ]
    setup = {"parts": parts, "synced": True, "heads": False}
    old = plan_from(project, "cut", [*files.values()], pins=["camera=2-5:wide"], **setup)
    text = talks[0]["wide"].with_name("cut.edl").read_text()
    editor.post(f"{API}/edls/", {"edit": old.edit_id, "name": "cut.edl", "text": text})
    scope = {"team": project.team, "project": project, "version": old, "chooses": "target"}
    Label.objects.create(start=0, frames=250, marks=[1] * 250, choices=["ana", "ben"], **scope)
    with Triton(models=["attention", "voice"]) as triton:
        model = trained(editor, project, "attention")
        assert len(model["report"]["learned_from"]) == 3
        connection = Connection(triton.url)
        monkeypatch.setattr(
            "shotcaller_workers.work.default_backend", lambda: TritonBackend(connection)
        )
        new = plan_from(project, "cut", [*files.values()], **setup)
        served = connection.call(Client.get_inference_statistics).model_stats
    (own,) = (each for each in served if each.name.startswith("own-attention-"))
    assert own.inference_count
    assert stored_plan(new).models["attention"] == model["versions"]["attention"] in own.name
    assert stored_plan(new).style.house.model_dump() == model["report"]["house"]
    # The review room solves it again with no model at hand.
    answer = editor.post(f"{API}/edits/{new.edit_id}/corrections/", {"pins": ["remove=1-2"]})
    assert answer.status_code == 201
    assert stored_plan(new.edit.versions.get(number=2)).style == stored_plan(new).style


def test_a_lane_that_trains_does_not_load_torch():
    modules = ", ".join(f"shotcaller_training.teaching.{name}" for name in ("pilot", "attention"))
    code = f"import sys, {modules}; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
