from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support import meetings

TURNS = [
    *(("Ana", 1, 9), ("Ben", 4, 4.4), ("Ben", 9.5, 17), ("Cleo", 17.5, 25), ("Ana", 21, 21.4)),
    *(("Ana", 25.5, 31), ("Cleo", 31.5, 36), ("Ben", 36.5, 43)),
]


class Shoot(SimpleNamespace):
    @property
    def meeting(self):
        """With a random source of its own, so that no test's sounds depend on earlier tests."""
        return replace(self.filmed, random=np.random.default_rng(1))


@pytest.fixture(scope="session")
def shoot(tmp_path_factory):
    """Three people with made-up voices. Each camera is one colour, and starts on its own."""
    folder, meeting = tmp_path_factory.mktemp("shoot"), meetings.simulate(TURNS)
    starts = {"Ana": -1.5, "Ben": 2.2, "Cleo": -0.6, "wide": -2.0}
    cameras = {
        name: meetings.write_camera(
            folder / f"cam_{name.lower()}.mov",
            meetings.clocked(meeting.room(name), start),
            colour=colour,
        )
        for (name, start), colour in zip(starts.items(), meetings.COLOURS, strict=False)
    }
    sounds = {name: meeting.microphone(name) for name in meeting.people}
    mics = {n: meetings.write_sound(folder / f"mic_{n.lower()}.wav", s) for n, s in sounds.items()}
    wide = cameras.pop("wide")
    return Shoot(
        folder=folder,
        filmed=meeting,
        starts=starts,
        closeups=cameras,
        wide=wide,
        mics=mics,
        recorder=meetings.write_sound(folder / "ZOOM0001.WAV", *sounds.values()),
        given={"closeups": cameras, "mics": mics, "wide": wide, "heads": False},
    )
