"""Piloting as the frames arrive."""

import json
import signal
import subprocess
import sys
import threading
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import shotcaller
from shotcaller.geometry import sphere
from shotcaller.piloting.observe.objects import Kind, Sighting
from shotcaller.piloting.observe.ticks import Tick, next_tick_frame
from shotcaller.piloting.observe.track import Track
from shotcaller.streaming.pilot import spotter
from shotcaller.timeline.keyframes import programme_path
from shotcaller_inference.backend import ModelInfo, default_backend
from tests.support.programs import ffmpeg, pictures, samples, streams
from tests.support.services import free_port, wait_until
from tests.support.shows import OnAir, running, sending
from tests.support.spheres import film, misses

SIZE = "160x90"


def skater(seconds):
    return 140 + 20 * seconds, -8, 26


class StuckDetector:
    """It loads, and then does not answer until it is let go."""

    def __init__(self):
        self.calls, self.let_go = 0, threading.Event()

    def describe(self, model):
        return (
            ModelInfo("1", ("person",))
            if model == "detector"
            else default_backend().describe(model)
        )

    def run(self, model, inputs):
        if model != "detector":
            return default_backend().run(model, inputs)
        self.calls += 1
        if self.calls > 1:
            self.let_go.wait()
        return {"scores": np.zeros((1, 1, 1))}


@pytest.fixture
def stuck():
    yield (backend := StuckDetector())
    backend.let_go.set()


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    silent, tone = film(folder / "silent.mp4", 4, skater), "sine=440:48000:d=4"
    coding = "-preset", "veryfast", "-g", 8, "-crf", 16
    ffmpeg("-i", silent, "-f", "lavfi", "-i", tone, *coding, folder / "park.mp4")
    return folder / "park.mp4"


def test_a_detector_that_never_answers_costs_no_frame(clip, stuck, tmp_path):
    folder, decisions = tmp_path / "100% live", []
    to = [folder / "show.mp4", folder / "live.m3u8"]
    plan = shotcaller.live(
        clip, folder, size=SIZE, to=to, backend=stuck, on_decision=decisions.append
    )

    assert stuck.calls == 2
    assert np.median(misses(programme_path(plan), skater)[25:]) < 15
    shown = pictures(to[0]).astype(float)
    assert len(shown) == plan.frame_count == 60
    assert samples(to[1], channels=2).std() == pytest.approx(samples(clip).std(), rel=0.1)
    lines = (folder / "decisions.jsonl").read_text().splitlines()
    assert [json.loads(line) for line in lines] == decisions
    assert [d["frame"] for d in decisions if d["event"] == "shot"] == [s.start for s in plan.shots]
    assert (folder / "edit.edl").read_text().startswith("TITLE")
    shotcaller.render(folder / "plan.json", tmp_path / "again.mp4")
    assert np.abs(pictures(tmp_path / "again.mp4") - shown).mean() < 3


def test_a_dropped_stream_is_ridden_out_and_recorded_as_it_came(clip, stuck, tmp_path):
    url = f"tcp://127.0.0.1:{free_port()}"
    with OnAir(url, tmp_path, size=SIZE, to=tmp_path / "show.mkv", backend=stuck) as show:
        with sending(clip, f"{url}?listen=1"):
            show.play("sphere")
        show.lose("sphere")
        before = set(tmp_path.glob("recordings/*"))
        with sending(clip, f"{url}?listen=1"):
            show.play("sphere")
            last = show.decisions[-1]["time"] - 0.1

    first = show.plan.sources[0]
    assert show.plan.source(show.plan.shots[-1].source).path not in before and show.plan.pins
    assert len(samples(tmp_path / "show.mkv")) / 48000 >= last
    assert (pictures(first.path)[:5] == pictures(clip)[:5]).all()
    shotcaller.render(tmp_path / "plan.json", tmp_path / "again.mp4")


def test_a_pipe_that_comes_in_a_rush_is_played_from_its_start(clip, stuck, tmp_path):
    fifo = tmp_path / "pipe"
    subprocess.run(["mkfifo", fifo], check=True)
    ffmpeg("-i", clip, "-c", "copy", whole := tmp_path / "whole.ts")
    with running("cp", whole, fifo):
        plan = shotcaller.live(fifo, tmp_path, size=SIZE, to=tmp_path / "a.ts", backend=stuck)
    assert plan.ranges == [(0, 60)]
    assert np.median(misses(programme_path(plan), skater)[25:]) < 15


def test_ctrl_c_ends_the_show_with_a_plan(clip, tmp_path):
    command = sys.executable, "-m", "shotcaller", "live", "-", "-o", tmp_path, "--size", SIZE
    with (
        sending(clip, "pipe:1", stdout=subprocess.PIPE) as sender,
        running(*command, "--json", stdin=sender.stdout, stdout=subprocess.PIPE) as show,
    ):
        assert any(json.loads(line)["time"] > 1.5 for line in show.stdout)
        show.send_signal(signal.SIGINT)
        assert json.loads(show.stdout.readlines()[-1])["event"] == "end"
        assert show.wait() == 0
    assert shotcaller.load_plan(tmp_path / "plan.json").style.online
    assert "#EXT-X-ENDLIST" in (tmp_path / "live.m3u8").read_text()
    assert [s["codec_name"] for s in streams(tmp_path / "live.m3u8")] == ["h264", "aac"]


def test_a_late_box_lands_where_its_object_has_gone(stuck, monkeypatch):
    size, answer = np.array([10.0, 25]), threading.Event()
    boxes = [Sighting(sphere.direction(yaw, 0), size, Kind.PERSON) for yaw in (1, 90)]
    lookout = SimpleNamespace(look=lambda *_: answer.wait() and boxes)
    monkeypatch.setattr(spotter, "Lookout", lambda _: lookout)
    watching, runner, found = (
        spotter.Spotter(stuck),
        Track(0, sphere.direction(0, 0), size, Kind.PERSON),
        [],
    )

    def step(turn=0):
        tick = Tick(0, 0.1, None, False, sphere.orientation(turn, 0), np.zeros(3))
        found.extend(watching.step(tick, [runner]))
        return found

    assert not step() and not step(turn=5)
    runner.direction = sphere.direction(30, 0)
    answer.set()
    wait_until(step, "the boxes")
    watching.close()
    assert [sphere.angles(box.direction)[0] for box in found] == pytest.approx([31, 95], abs=0.1)


@pytest.mark.parametrize("rate", [Fraction(30000, 1001), Fraction(25), Fraction(15)])
def test_ticks_come_ten_times_a_second(rate):
    assert len({next_tick_frame(frame, rate) for frame in range(round(10 * rate))}) in (100, 101)
