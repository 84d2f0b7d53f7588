"""Cutting as the sound arrives, and the ways in and out."""

from contextlib import ExitStack

import numpy as np
import pytest

import shotcaller
from shotcaller.errors import InputError
from shotcaller.streaming.addresses import Address
from shotcaller.streaming.inputs.connections import Arrival, opening_of
from shotcaller.streaming.parcels import Parcel
from tests.support import programs
from tests.support.meetings import simulate, write_camera, write_sound
from tests.support.programs import ffmpeg, pictures, samples, streams
from tests.support.services import free_port
from tests.support.shows import OnAir, rtsp_camera, running, sending

SIZE = "64x36"
TURNS = [("Ana", 0.5, 3.5), ("Ben", 4.0, 7.0)]


@pytest.fixture(scope="module")
def shoot(tmp_path_factory):
    folder, meeting = tmp_path_factory.mktemp("shoot"), simulate(TURNS, seconds=7)
    heard = [meeting.microphone(name, -14, gain) for name, gain in (("Ana", 0), ("Ben", -6))]
    write_sound(folder / "desk.wav", *heard)
    for name, colour, sound in zip(("Ana", "Ben"), ("black", "white"), heard, strict=True):
        raw = write_camera(folder / f"{name}.mov", sound, "-g", 10, colour=colour)
        ffmpeg("-i", raw, "-c:v", "copy", "-ar", 48000, folder / f"{name}.mp4")
    return folder


def test_the_cut_follows_a_new_speaker_and_its_plan_is_an_ordinary_one(shoot, tmp_path):
    closeups = {name: shoot / f"{name}.mp4" for name in ("Ana", "Ben")}
    mics = [f"Ana={shoot}/desk.wav:1", f"ben={shoot}/desk.wav#2"]
    show = tmp_path / "show.mkv"
    plan = shotcaller.live(None, tmp_path, closeups=closeups, mics=mics, size=SIZE, to=show)

    assert [shot.reason for shot in plan.shots] == ["Ana holds the floor", "Ben holds the floor"]
    cut = plan.shots[1].start
    assert 4.0 < cut / 25 <= 5.0
    assert np.flatnonzero(pictures(show).mean(axis=(1, 2)) > 128).tolist() == [*range(cut, 175)]
    sound = samples(show)
    assert len(sound) / 48000 == pytest.approx(7, abs=0.1) and sound[5 * 48000 :].std() > 0.01
    again = shotcaller.replan(tmp_path / "plan.json", tmp_path / "again", render=False)
    assert again.shots[-1].start == pytest.approx(cut, abs=12)


def test_a_camera_that_drops_is_cut_away_from(shoot, tmp_path):
    urls = {name: f"tcp://127.0.0.1:{free_port()}" for name in ("Ana", "Ben")}
    with ExitStack() as stack:
        senders = {
            name: stack.enter_context(sending(shoot / f"{name}.mp4", f"{url}?listen=1"))
            for name, url in urls.items()
        }
        with OnAir(None, tmp_path, closeups=urls, size=SIZE, style="speaker") as show:
            show.until("shot", camera="Ben")
            senders["Ben"].kill()
            senders["Ben"].wait()
            show.lose("Ben")
            show.play("Ana")
    assert show.plan.source(show.plan.shots[-1].source).camera == "Ana"
    shotcaller.render(tmp_path / "plan.json", tmp_path / "again.mp4")


def test_a_sender_whose_clock_is_slow_is_placed_again(shoot, tmp_path):
    url = f"tcp://127.0.0.1:{free_port()}"
    with (
        sending(shoot / "Ana.mp4", f"{url}?listen=1", pace=0.9),
        OnAir(None, tmp_path, closeups={"Ana": url}, size=SIZE) as show,
    ):
        show.play("Ana")
        before = set(tmp_path.glob("recordings/*"))
        show.wait(lambda: set(tmp_path.glob("recordings/*")) - before, "another piece")
        show.play("Ana")
    assert len({shot.source for shot in show.plan.shots}) > 1


def test_srt_in_and_out_and_no_secret_is_kept(shoot, tmp_path, caplog):
    source, target = (f"srt://127.0.0.1:{free_port()}?passphrase=swordfish-42" for _ in range(2))
    received, folder = tmp_path / "received.ts", tmp_path / "show"
    receiver = "ffmpeg", "-nostdin", "-v", "quiet", "-i", f"{target}&mode=listener", "-c", "copy"
    with (
        running(*receiver, "-t", 1, received) as receiving,
        sending(shoot / "Ana.mp4", f"{source}&mode=listener"),
        OnAir(None, folder, closeups={"Ana": source}, size=SIZE, to=target) as show,
    ):
        show.wait(lambda: receiving.poll() is not None, "a second of the programme")
        show.play("Ana")
    assert [stream["codec_name"] for stream in streams(received)] == ["h264", "aac"]
    assert len(pictures(received))
    kept = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert b"swordfish" not in kept + caplog.text.encode()


def test_rtsp_comes_in_while_one_destination_is_down(shoot, tmp_path):
    url, nobody = f"rtsp://127.0.0.1:{free_port()}/cam", f"tcp://127.0.0.1:{free_port()}"
    to = [nobody, tmp_path / "show.ts"]
    with (
        sending(shoot / "Ana.mp4", url, "-rtsp_transport", "tcp", form="rtsp", retry=True),
        OnAir(None, tmp_path, closeups={"Ana": f"{url}?listen"}, size=SIZE, to=to) as show,
    ):
        show.play("Ana", 2)
    assert show.plan.frame_count and samples(to[1]).any()
    assert len(streams(show.plan.sources[0].path)) == 2


def test_an_rtsp_camera_is_joined_midway(shoot, tmp_path):
    with rtsp_camera(shoot / "Ben.mp4") as place:
        closeups = {"Ben": f"rtsp://ben:swordfish@{place}/cam"}
        with OnAir(None, tmp_path, closeups=closeups, size=SIZE, to=tmp_path / "show.ts") as show:
            show.play("Ben")
    assert show.plan.frame_count and pictures(tmp_path / "show.ts")[-1].mean() > 200
    assert not any(b"swordfish" in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


def test_a_stream_that_never_comes_is_named_without_its_password(tmp_path):
    place = f"127.0.0.1:{free_port()}"
    arguments = "--closeup", f"Ana=rtsp://ana:swordfish@{place}/key", "--wait", 0.3
    result = programs.shotcaller("live", *arguments, "-o", tmp_path / "show", status=2)
    assert f"rtsp://{place}: no stream" in result.stderr and "swordfish" not in result.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://me:secret@cam:554/1",
        "rtsp://me:x@secret@cam/1",
        "rtsp://me:secret/x@cam/1",
        "rtmp://host/app/secret",
        "srt://host:9?passphrase=x@secret",
    ],
)
def test_no_part_of_a_url_that_can_be_secret_is_shown(url):
    assert "secret" not in f"{Address(url)} {Address(url)!r}"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"closeups": ["rtsp://a:secret@127.0.0.1/?x=1"]}, "write NAME=INPUT$"),
        ({"closeups": ["Ana=ftp://127.0.0.1/"]}, "use a file, a pipe, or one of"),
        ({"closeups": ["Ana=desk.wav"]}, "it has no video"),
        ({"wide": "Ana.mp4"}, "name the people"),
        ({"cameras": ["Ana,Ben=Ana.mp4"]}, "neither a microphone nor a close-up"),
        ({"wide": "Ana.mp4", "mics": ["Ana=desk.wav:3"]}, "no sound channel 3"),
        ({"wide": "Ana.mp4", "mics": ["Ana=desk.wav", "Ben=desk.wav"]}, "give each a channel"),
        ({"closeups": ["Ana=Ana.mp4"], "to": "Ben.mp4"}, "may be footage"),
        ({}, "give either"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(
    shoot, tmp_path, monkeypatch, options, message
):
    monkeypatch.chdir(shoot)
    with pytest.raises(InputError, match=message):
        shotcaller.live(None, tmp_path, **options)
    assert not any(tmp_path.iterdir())


def test_one_show_is_never_written_over_another(shoot, tmp_path):
    (tmp_path / "decisions.jsonl").touch()
    with pytest.raises(InputError, match="earlier edit"):
        shotcaller.live(None, tmp_path, closeups={"Ana": shoot / "Ana.mp4"})


def test_what_was_buffered_before_connecting_does_not_delay_the_show():
    def arrival(frame):
        seconds = frame / 25
        parcel = Parcel(None, False, seconds, seconds, 0.04)
        return Arrival(parcel, True, 100 + max(seconds, 2) - seconds)

    assert opening_of(map(arrival, range(500)))[1] == pytest.approx(100)
