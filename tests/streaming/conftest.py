import pytest

from shotcaller.streaming import show
from shotcaller.streaming.inputs import connections
from tests.support.services import PATIENCE_SECONDS


@pytest.fixture(autouse=True)
def _patient_shows(monkeypatch):
    """A sender that a busy machine holds up is not given up for dead, since it listens only once.
    And a show says often where it is, so that tests can wait on that."""
    monkeypatch.setattr(connections, "OPEN_SECONDS", PATIENCE_SECONDS)
    monkeypatch.setattr(connections, "SILENT_SECONDS", PATIENCE_SECONDS)
    monkeypatch.setattr(show, "STATUS_SECONDS", 0.25)
