"""Rows for tests that run Django in their own process. Import the fixtures into a conftest."""

import shutil
from pathlib import Path

import pytest
from django.core.cache import cache

from shotcaller_web.accounts.models import Membership, Role, Team, User
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.projects.models import Project

PASSWORD = "a long enough password"


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path / "data"
    files = {**settings.STORAGES["default"], "OPTIONS": {"location": tmp_path / "data" / "files"}}
    settings.STORAGES = {**settings.STORAGES, "default": files}
    settings.DATA_FOLDER.mkdir()
    cache.clear()
    return settings.DATA_FOLDER


def make_member(team, role=Role.OWNER, email=None):
    user = User(email=email or f"{role}@{team.name.lower()}.example", name=role.title())
    user.set_password(PASSWORD)
    user.save()
    return Membership.objects.create(team=team, user=user, role=role)


def make_project(team_name="Studio"):
    return Project.objects.create(team=Team.objects.create(name=team_name), name="Pilot episode")


def make_footage(project, file, name=None):
    """A copy of a file, as it is just after its upload, but with no job yet."""
    size = Path(file).stat().st_size
    footage = Footage.objects.create(
        team=project.team,
        project=project,
        path=name or Path(file).name,
        size=size,
        received=size,
        state=Footage.State.CHECKING,
    )
    store().put(footage.original, Path(shutil.copy(file, f"{file}.{footage.id}")))
    return footage
