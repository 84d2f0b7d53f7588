"""An installation on any database and storage, reached from processes of its own.

Run as a program, this fills one or prints all that it holds, by Django's own models.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.programs import shotcaller

FILES = {"Café; take 1.mp4": os.urandom(5_000_000), "empty.wav": b""}


class Installation:
    def __init__(self, folder, *services):
        self.folder = folder
        self.variables = os.environ | {"SHOTCALLER_DATA": str(folder)}
        for service in services:
            self.variables |= service.environment

    def command(self, *arguments, status=0):
        return shotcaller(*arguments, status=status, env=self.variables)

    def do(self, action):
        command = [sys.executable, "-m", __name__, action]
        root = Path(__file__).parents[2]
        done = subprocess.run(command, env=self.variables, cwd=root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


def start():
    from shotcaller_web.startup import migrate

    migrate()


def fill():
    start()
    from shotcaller.timeline.plan import Plan
    from shotcaller_web.accounts.tokens import create_token
    from shotcaller_web.edits.versions import create_edit
    from shotcaller_web.files.discarding import discard
    from shotcaller_web.footage.models import Footage
    from shotcaller_web.jobs.models import Job
    from tests.support.studio import make_footage, make_member, make_project

    project = make_project()
    member = make_member(project.team)
    create_token(member, 'line\nbreak, "quote" and 東京')
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in FILES.items():
            Path(scratch, name).write_bytes(content)
            footage = make_footage(project, Path(scratch, name))
    Footage.objects.update(state=Footage.State.READY)
    sources, shots = [{"id": "a", "path": footage.path}], [{"source": "a", "start": 0, "end": 9}]
    plan = Plan.model_validate({"version": 1, "rate": "25", "sources": sources, "shots": shots})
    version = create_edit(project, "First cut", plan, member.user_id)
    job = Job.objects.create(
        team=project.team,
        project=project,
        kind=Job.Kind.CUT,
        state=Job.State.SUCCEEDED,
        options={"nested": [1.5, None, "é"]},
        version=version,
    )
    job.footage.add(footage)
    discard("teams/gone")
    return contents()


def contents():
    from django.apps import apps
    from django.conf import settings

    from shotcaller_web.files.storage import store

    rows = {
        model._meta.label: sorted(map(repr, model._base_manager.values_list()))
        for model in apps.get_models(include_auto_created=True)
    }
    with tempfile.TemporaryDirectory() as copies:
        files = {
            key: hashlib.sha256(store().local_path(key, Path(copies)).read_bytes()).hexdigest()
            for key in store().keys("")
        }
    return {"rows": rows, "files": files, "secret": settings.SECRET_KEY}


def contents_then_use():
    """A new row fails if its table's counter was left at the start."""
    from shotcaller_web.files.discarding import discard

    found = contents()
    discard("teams/also-gone")
    return found


if __name__ == "__main__":
    from shotcaller_web.startup import start_django

    start_django()
    print(json.dumps(globals()[sys.argv[1]]()))
