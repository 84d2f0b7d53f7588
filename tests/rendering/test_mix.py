from fractions import Fraction

import numpy as np
import pytest
from scipy.io import wavfile

import shotcaller
from shotcaller.rendering.mix import mix_of, programme_sound
from shotcaller.rendering.video import footage_of
from shotcaller.timeline.plan import Mix, Plan, Shot, Source, Track
from tests.support.programs import pictures, samples, write_pictures

RATE = 48_000


def wav(path, *channels):
    wavfile.write(path, RATE, np.stack(channels, axis=1).astype(np.float32))
    return path


def sine(seconds, hertz=440):
    return 0.25 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def mixed(sources, tracks, ranges=((0, 100),)):
    shots = [Shot(source=sources[0].id, start=start, end=end) for start, end in ranges]
    plan = Plan(rate=25, sources=sources, shots=shots, sound=Mix(tracks=tracks))
    footage = footage_of(plan)
    return np.concatenate(list(programme_sound(plan, footage, mix_of(plan, footage))))[:, 0]


def level(sound, second):
    return sound[round(second * RATE) :][:4800].std() / sine(1).std()


def test_a_sine_under_100_cuts_has_no_click_and_the_last_flash_meets_its_beep(tmp_path):
    rate, frames = Fraction(30000, 1001), np.zeros((505, 16, 16))
    frames[500:] = 255
    flash = float(500 / rate)
    sound = sine(17)
    sound[round(flash * RATE) :] *= 3
    camera = write_pictures(tmp_path / "camera.mp4", frames, rate=rate)
    sources = [Source(id=name, path=camera) for name in "ab"]
    sources.append(Source(id="mic", path=wav(tmp_path / "mic.wav", sound)))
    shots = [Shot(source="ab"[n % 2], start=5 * n, end=5 * n + 5) for n in range(101)]
    video = tmp_path / "video.mp4"
    shotcaller.render(Plan(rate=rate, size=(16, 16), sources=sources, shots=shots), video)
    heard = samples(video, 2)[:, 0]
    steady = slice(RATE // 10, round((flash - 0.1) * RATE))
    assert np.abs(heard[steady] - sound[steady]).max() < 0.02
    assert np.argmax(pictures(video)[:, 8, 8] > 128) == 500
    assert np.argmax(np.abs(heard) > 0.4) / RATE == pytest.approx(flash, abs=0.002)


def test_a_drifting_source_is_heard_on_the_recordings_clock(tmp_path):
    click = np.zeros(6 * RATE)
    click[5 * RATE] = 1
    source = Source(id="a", path=wav(tmp_path / "a.wav", click), offset=-1.5, drift_ppm=2000)
    heard = mixed([source], [Track(source="a")])
    assert len(heard) == 4 * RATE
    assert heard.argmax() == pytest.approx((5 / 1.002 - 1.5) * RATE, abs=1)


def test_an_idle_track_is_ducked_without_a_click(tmp_path):
    source = Source(id="a", path=wav(tmp_path / "a.wav", 0 * sine(4), sine(4)))
    heard = mixed([source], [Track(source="a", channels=[1], active=[(25, 50)], idle_db=-20)])
    assert [level(heard, s) for s in (0.5, 1, 1.9, 3)] == pytest.approx([0.1, 1, 1, 0.1], rel=0.01)
    assert np.abs(np.diff(heard)).max() < 1.02 * np.abs(np.diff(sine(1))).max()


def test_each_piece_of_a_broken_file_is_heard_only_within_its_span(tmp_path):
    path = wav(tmp_path / "a.wav", sine(3))
    pieces = [
        Source(id="a", path=path, span=(0, 1.2)),
        Source(id="b", path=path, span=(1.2, 3), offset=1),
    ]
    heard = mixed(pieces, [Track(source="a"), Track(source="b")])
    assert [level(heard, s) for s in (1.05, 1.25, 2.05, 2.25)] == pytest.approx(
        [1, 0, 0, 1], abs=0.01
    )


def test_a_removed_range_is_spliced_without_a_click(tmp_path):
    source = Source(id="a", path=wav(tmp_path / "a.wav", sine(4, 333)))
    heard = mixed([source], [Track(source="a")], [(0, 26), (61, 100)])
    assert len(heard) == 65 * RATE // 25
    assert np.abs(np.diff(heard)).max() < 1.1 * np.abs(np.diff(sine(1, 333))).max()
