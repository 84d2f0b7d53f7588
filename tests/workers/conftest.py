import pytest

from tests.support.numbered import write_numbered
from tests.support.programs import ffmpeg
from tests.support.studio import data_folder, make_project  # noqa: F401


@pytest.fixture
def project(transactional_db):
    """With real commits, since a task's heartbeat has a connection of its own."""
    return make_project()


@pytest.fixture(scope="session")
def numbered(tmp_path_factory):
    """Five pieces long, with sound."""
    folder = tmp_path_factory.mktemp("numbered")
    silent = write_numbered(folder / "silent.mp4", range(1200), "-g", 30)
    tone = "-f", "lavfi", "-i", "sine=440:d=40:r=8000"
    ffmpeg("-i", silent, *tone, "-c:v", "copy", "-c:a", "pcm_s16le", folder / "take.mov")
    return folder / "take.mov"
