import pytest

from tests.support.cameras import textured
from tests.support.programs import write_pictures


@pytest.fixture(scope="session")
def panorama(tmp_path_factory):
    return write_pictures(tmp_path_factory.mktemp("sphere") / "sphere.mp4", [textured()] * 6)
