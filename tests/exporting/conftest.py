import pytest

from shotcaller.timeline.plan import Mix
from tests.exporting.shoots import camera, microphone, shoot


@pytest.fixture(scope="session")
def panel():
    """Mixed sizes and rates, a camera in two pieces, and sound of every width."""
    tracks = [
        {"source": "lapel", "gain_db": 6, "active": [(50, 100), (101, 150)], "idle_db": -20},
        {"source": "wide"},
        {"source": "close", "channels": [2]},
    ]
    return shoot(
        [("wide", 0, 100, {"reason": "Opening"}), ("close", 100, 160), ("side2", 200, 250)],
        sound=Mix(tracks=tracks, gain_db=-2),
        wide=camera("wide.mov", 60, channels=[2], timecode="07:12:33:10"),
        close=(camera("close.mov", 30, 50, (1280, 720), channels=[1, 1, 1]), {"offset": -1.0}),
        side1=(camera("side1.mov", 2), {"camera": "side"}),
        side2=(camera("side2.mov", 20), {"camera": "side", "offset": 5.0}),
        lapel=(microphone("lapel.wav", 70), {"offset": -0.5125}),
    )
