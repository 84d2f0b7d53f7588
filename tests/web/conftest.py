import pytest
from rest_framework.test import APIClient

from tests.support.studio import data_folder, make_member, make_project  # noqa: F401
from tests.web.furniture import by_token, described_footage, make_edit


@pytest.fixture
def project(db):
    return make_project()


@pytest.fixture
def owner(project):
    return make_member(project.team)


@pytest.fixture
def api(owner):
    return by_token(owner)


@pytest.fixture
def nobody(db):
    return APIClient()


@pytest.fixture
def footage(project):
    return described_footage(project)


@pytest.fixture
def edit(footage):
    return make_edit(footage)


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    """Runs what waits for the commit, which a test's own transaction would hold back."""
    return lambda: django_capture_on_commit_callbacks(execute=True)
