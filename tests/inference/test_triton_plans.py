"""Both jobs give the same plan on a real Triton server as in this process."""

import pytest

import shotcaller
from shotcaller_inference.in_process import InProcessBackend
from shotcaller_inference.triton.client import TritonBackend
from shotcaller_inference.triton.connection import Connection
from tests.support.meetings import simulate
from tests.support.services import Triton
from tests.support.talking_heads import film


class Noted(TritonBackend):
    def __init__(self, connection):
        super().__init__(connection)
        self.models = set()

    def run(self, model, inputs):
        self.models.add(model)
        return super().run(model, inputs)


@pytest.fixture(scope="module")
def triton():
    with Triton() as server:
        yield server


@pytest.fixture
def both_ways(triton, tmp_path, monkeypatch):
    """Each from an empty cache, or the second would repeat the first's observations."""

    def run(job):
        plans, remote = [], Noted(Connection(triton.url))
        for backend in InProcessBackend(), remote:
            monkeypatch.setenv("SHOTCALLER_CACHE", str(tmp_path / type(backend).__name__))
            plans.append(job(backend))
        return *plans, remote.models

    return run


def test_the_pilot_follows_the_same_path(both_ways, data):
    clip = data / "sphere" / "clips" / "walking_boy.mp4"
    here, there, models = both_ways(lambda backend: shotcaller.pilot(clip, backend=backend))
    assert {"detector", "pilot_selector"} <= models
    assert there == here


def test_the_cut_chooses_the_same_shots(both_ways, data, tmp_path):
    meeting = simulate([("Ana", 0.3, 4.5), ("Ben", 5, 9.5)], data, seconds=10)
    closeups = {
        name: film(tmp_path / f"{name}.mov", data, meeting, [name], meeting.microphone(name))
        for name in meeting.people
    }
    here, there, models = both_ways(
        lambda backend: shotcaller.cut(closeups=closeups, synced=True, backend=backend)
    )
    assert {"face_detector", "face_landmarks", "attention"} <= models
    assert len(here.shots) > 1
    assert there == here
