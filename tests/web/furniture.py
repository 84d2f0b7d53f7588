"""Clients, and rows whose footage is only described."""

import tempfile
from pathlib import Path

from rest_framework.test import APIClient

from shotcaller.timeline.plan import Plan
from shotcaller_web.accounts.tokens import create_token
from shotcaller_web.edits.versions import create_edit
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import stored_form
from tests.exporting.shoots import camera

API = "/api/v1"
BYTES = bytes(range(256)) * 4
CHUNK = "application/offset+octet-stream"


def by_token(member, role=None):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(member, 'tests', role)[1]}")
    return client


def by_session(member, **options):
    client = APIClient(**options)
    client.force_login(member.user, "django.contrib.auth.backends.ModelBackend")
    return client


def put(key, content=BYTES):
    with tempfile.NamedTemporaryFile(delete=False) as file:
        file.write(content)
    store().put(key, Path(file.name))
    return key


def described_footage(project, path="cam.mov", projection="flat", seconds=7200):
    footage = Footage(team=project.team, project=project, path=path, projection=projection)
    footage.size = footage.received = len(BYTES)
    footage.state, footage.probed = "ready", stored_form(camera(path, seconds, channels=(2,)))
    footage.proxy = put(f"{footage.folder}/proxy.mp4")
    footage.filmstrip = put(f"{footage.folder}/filmstrip.jpg")
    put(footage.original)
    footage.save()
    return footage


def plan_of(*footage, shots=2, **more):
    """As a client would send it. The cameras take turns, two seconds each."""
    return {
        "job": "cut",
        "rate": "25/1",
        "sources": [{"id": f"s{n}", "path": item.path} for n, item in enumerate(footage)],
        "shots": [
            {"source": f"s{n % len(footage)}", "start": 50 * n, "end": 50 * n + 50}
            for n in range(shots)
        ],
        **more,
    }


def make_edit(*footage, name="Episode", **more):
    plan = Plan.model_validate(plan_of(*footage, **more))
    version = create_edit(footage[0].project, name, plan, None)
    version.video, version.video_bytes = put(f"{version.edit.folder}/video.mp4"), len(BYTES)
    version.overview = put(f"{version.edit.folder}/overview.png")
    version.save()
    return version.edit


def begin(client, project, size=1024, name="clip.mp4"):
    query = {"project": project.id, "filename": name}
    return client.post(f"{API}/uploads/", query_params=query, HTTP_UPLOAD_LENGTH=str(size))


def send(client, url, content, offset=0, **headers):
    return client.patch(url, content, content_type=CHUNK, HTTP_UPLOAD_OFFSET=str(offset), **headers)


def upload(client, project, name="clip.mp4"):
    begun = begin(client, project, name=name)
    assert send(client, begun["Location"], BYTES).status_code == 204
    return Footage.objects.get(id=begun.json()["id"])


def refusal(response):
    """The status and the message of an answer in the one shape of errors."""
    error = response.json()["error"]
    assert error.keys() == {"code", "message", "fields"}
    return response.status_code, error["message"]


def body(response):
    return response.getvalue()
