import pytest

from tests.support.editors import write_talk
from tests.support.red_shirts import write_labelled_clip
from tests.support.studio import data_folder, make_member, make_project  # noqa: F401
from tests.web.furniture import by_session


@pytest.fixture
def project(transactional_db):
    """With real commits, since a task's heartbeat has a connection of its own."""
    return make_project()


@pytest.fixture
def editor(project):
    return by_session(make_member(project.team, "editor"))


@pytest.fixture(scope="session")
def skaters(tmp_path_factory):
    folder = tmp_path_factory.mktemp("skaters")
    return [write_labelled_clip(folder, seed, 3) for seed in range(6)]


@pytest.fixture(scope="session")
def talks(tmp_path_factory):
    return [write_talk(tmp_path_factory.mktemp("talk"), seed) for seed in range(2)]
