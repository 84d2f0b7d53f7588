"""The render and the EDL, compared through frame numbers burned into the footage."""

from fractions import Fraction

import numpy as np
import pytest

import shotcaller
from tests.exporting.readers import by_frame, read
from tests.support.programs import ffmpeg, pictures, samples, write_pictures

BITS = np.arange(12)
CAMERA_STEP = 1024
"""A picture's bar code is its frame number, plus this for each camera before its own."""


def compared(folder, rate, cameras, shots):
    """For each frame: the camera and frame that the render shows, and the EDL's source time."""
    sources = []
    for number, (own_rate, timecode, clock) in enumerate(cameras):
        codes = number * CAMERA_STEP + np.arange(int(9 * Fraction(own_rate)))
        bars = (255 * (codes[:, None, None] >> BITS & 1)).repeat(32, 1).repeat(8, 2)
        path = write_pictures(folder / f"{number}.mov", bars, "-timecode", timecode, rate=own_rate)
        sources.append({"id": str(number), "path": path, **clock})
    shots = [{"source": str(number), "start": start, "end": end} for number, start, end in shots]
    plan = shotcaller.Plan(rate=rate, size=(96, 32), sources=sources, shots=shots)
    video = shotcaller.render(plan, folder / "video.mp4", preset="ultrafast")
    codes = (pictures(video)[:, 16, 4::8] > 128) @ (1 << BITS)
    listed = by_frame(
        read(shotcaller.export(plan, folder / "e.edl").read_text(), ".edl", rate).picture
    )
    assert list(listed) == list(range(plan.frame_count))
    shown = [(f"{code // CAMERA_STEP}.mov", code % CAMERA_STEP) for code in codes]
    return zip(shown, listed.values(), strict=True)


@pytest.mark.parametrize(
    ("rate", "label", "first"), [("25", "07:12:33:10", 648835), ("30000/1001", "00:00:58;00", 1740)]
)
def test_they_agree_frame_for_frame_with_offsets_and_drift(tmp_path, rate, label, first):
    # Drift far beyond any real clock's, so that frames slip inside these few seconds.
    clocks = [{}, {"offset": -0.713, "drift_ppm": 9000}, {"offset": 1.02, "drift_ppm": -9000}]
    shots = [(0, 0, 17), (1, 17, 110), (2, 110, 111), (0, 111, 120), (2, 131, 220)]
    cameras = [(rate, label, clock) for clock in clocks]
    pairs = list(compared(tmp_path, rate, cameras, shots))
    assert [shown for shown, _ in pairs] == [(file, frame - first) for _, (file, frame) in pairs]
    steps = np.diff([frame for (_, frame), _ in pairs])
    assert 0 in steps
    assert 2 in steps


def test_they_agree_frame_for_frame_at_mixed_rates(tmp_path):
    rates = ["25", "50", "30000/1001", "24"]
    cameras = [(rate, "00:00:00:00", {"offset": -0.2 * n}) for n, rate in enumerate(rates)]
    shots = [(0, 0, 20), (1, 20, 63), (2, 63, 121), (3, 130, 200)]
    for (file, frame), (listed_file, listed) in compared(tmp_path, "25", cameras, shots):
        assert file == listed_file
        assert abs(frame - listed / 25 * Fraction(rates[int(file[0])])) < 0.502


def test_a_mixed_rate_between_the_lists_frames_is_off_by_half_of_one_at_most(tmp_path):
    rates = ["50", "30000/1001"]
    cameras = [(rate, "00:00:00:00", {"offset": -0.333, "drift_ppm": 7000}) for rate in rates]
    pairs = compared(tmp_path, "25", cameras, [(0, 0, 100), (1, 100, 200)])
    for (file, frame), (listed_file, listed) in pairs:
        own_rate = Fraction(rates[int(file[0])])
        assert file == listed_file
        assert abs(frame - round(listed / 25 * own_rate)) <= 1


def test_a_drifting_microphone_is_heard_when_the_edl_says(tmp_path):
    beeps = "aevalsrc='sin(6000*t)*gte(mod(t,1),0.5)*lt(mod(t,1),0.55)':d=9:s=8000"
    ffmpeg("-f", "lavfi", "-i", beeps, tmp_path / "m.wav")
    write_pictures(tmp_path / "a.mov", np.zeros((200, 16, 16)), rate=25)
    sources = [
        {"id": "a", "path": tmp_path / "a.mov"},
        {"id": "m", "path": tmp_path / "m.wav", "offset": -0.213, "drift_ppm": 9000},
    ]
    shots = [{"source": "a", "start": 0, "end": 70}, {"source": "a", "start": 95, "end": 200}]
    plan = shotcaller.Plan(rate=25, size=(16, 16), sources=sources, shots=shots)
    loud = np.flatnonzero(abs(samples(shotcaller.render(plan, tmp_path / "v.mp4"))) > 0.3)
    heard = loud[np.diff(loud, prepend=-48_000) > 4800] / 48_000 * 25
    (clips,) = read(shotcaller.export(plan, tmp_path / "e.edl").read_text(), ".edl").sound
    listed = [
        clip.record + beep - clip.source
        for clip in clips
        for beep in np.arange(12.5, 225, 25)
        if 0 <= beep - clip.source < clip.length
    ]
    assert len(listed) == 7
    assert list(heard) == pytest.approx(listed, abs=0.51)
