import os
from pathlib import Path

import pytest
from hypothesis import settings

from shotcaller_inference.settings import models_folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _empty_cache(tmp_path_factory):
    """Models are shared with the user's own cache; observations are never."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOTCALLER_MODELS", str(models_folder()))
        patch.setenv("SHOTCALLER_CACHE", str(tmp_path_factory.mktemp("cache")))
        # Or the tests that run beside a worker would leave it next to no processor time.
        patch.setenv("SHOTCALLER_LOW_PRIORITY", "false")
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real footage and labels, which is not part of the project."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("SHOTCALLER_TEST_DATA", default))
    if not folder.is_dir():
        pytest.skip(f"no real footage at {folder}; set SHOTCALLER_TEST_DATA")
    return folder
