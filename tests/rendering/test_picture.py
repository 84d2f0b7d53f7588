"""Footage as cameras really write it: other ranges, depths, rates, rotations and fields."""

import numpy as np
import pytest

import shotcaller
from shotcaller.media.probe import probe
from shotcaller.timeline.plan import Plan, Shot, Source
from tests.support.programs import ffmpeg, pictures, samples, streams, write_pictures

BARS = np.array([(200, 40, 40), (40, 200, 40), (40, 40, 200), (0, 0, 0), (255, 255, 255)])
HLG = "-color_primaries", "bt2020", "-color_trc", "arib-std-b67", "-colorspace", "bt2020nc"


def render(*clips, size=(160, 90), frames=None):
    """The clips, one after another."""
    rate = probe(clips[0]).picture.rate
    count = frames or round(probe(clips[0]).duration * rate)
    plan = Plan(
        rate=rate,
        size=size,
        sources=[
            Source(id=str(i), path=c, offset=float(i * count / rate)) for i, c in enumerate(clips)
        ],
        shots=[
            Shot(source=str(i), start=i * count, end=(i + 1) * count) for i in range(len(clips))
        ],
    )
    return shotcaller.render(plan, clips[0].with_name("out.mp4"), crf=0, preset="ultrafast")


def bars(path, matrix="bt709", tag="bt709", levels="tv", pixels="yuv420p", codec="libx264"):
    scale = f"scale=out_color_matrix={matrix}:out_range={levels}"
    options = "-vf", scale, "-colorspace", tag, "-color_range", levels, "-pix_fmt", pixels
    image = np.tile(np.repeat(BARS, 32, axis=0), (3, 90, 1, 1)).astype(np.uint8)
    source = "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "160x90", "-i", "-"
    ffmpeg(*source, *options, "-c:v", codec, "-q:v", 2, path, stdin=image.tobytes())
    return path


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"matrix": "bt601", "tag": "smpte170m"},
        {"levels": "pc", "pixels": "yuvj420p"},
        {"pixels": "yuv422p10le"},
        {"pixels": "yuv420p10le", "codec": "libx265"},
    ],
)
def test_colours_black_and_white_stay_true(tmp_path, saved):
    video = render(bars(tmp_path / "a.mov", **saved), bars(tmp_path / "b.mov"))
    assert streams(video)[0]["color_range"] == "tv"
    assert np.abs(pictures(video, "rgb24")[:, 45, 16::32] - BARS).max() <= 6


@pytest.mark.parametrize("with_sdr", [False, True])
def test_hlg_is_tone_mapped_and_tagged_as_what_it_has_become(tmp_path, with_sdr):
    ramp = np.tile(np.linspace(0, 255, 160), (3, 90, 1))
    hlg = write_pictures(tmp_path / "hlg.mp4", ramp, "-pix_fmt", "yuv420p10le", *HLG, rate=25)
    video = render(hlg, *([bars(tmp_path / "sdr.mov")] if with_sdr else []))
    tags = streams(video)[0]
    assert (tags["color_transfer"], tags["color_primaries"]) == ("bt709", "bt709")
    mapped = pictures(video)[0, 45].astype(int)
    assert mapped[0] < 6 and mapped[-1] > 240 and np.diff(mapped[::8]).min() >= 0
    assert 160 < mapped[120] < 235 and np.abs(mapped - ramp[0, 0]).max() > 10


def test_a_rotated_clip_comes_out_upright(tmp_path):
    turned = tmp_path / "turned.mov"
    ffmpeg("-i", bars(tmp_path / "a.mov"), "-c", "copy", "-metadata:s:v", "rotate=90", turned)
    expected = ffmpeg("-i", turned, "-frames", 1, "-f", "rawvideo", "-pix_fmt", "gray", "-")
    video = render(turned, size=(90, 160))
    difference = pictures(video)[0].ravel() - np.frombuffer(expected, np.uint8).astype(float)
    assert np.abs(difference).mean() < 2 and "side_data_list" not in streams(video)[0]


def test_interlaced_movement_has_no_combs(tmp_path):
    fields = np.zeros((16, 96, 160))
    for index, field in enumerate(fields):
        field[:, 8 * index :][:, :24] = 200
    weave = "-vf", "interlace=lowpass=0", "-flags", "+ildct+ilme"
    clip = write_pictures(tmp_path / "fields.mp4", fields, *weave, rate=50)

    def combing(path):
        return np.abs(np.diff(pictures(path)[2:-2].astype(float), axis=1)).mean()

    assert combing(render(clip, size=(160, 96))) < 0.1 * combing(clip)


def test_picture_and_sound_stay_together_when_the_rate_drops(tmp_path):
    flash = "color=black:64x36:60:d=4,drawbox=c=white:t=fill:enable='gte(t,3.2)'"
    thinned = "select='lt(t,2)+not(mod(n,4))'"
    beep = "aevalsrc='0.5*sin(6283*t)*gte(t,3.2)':s=44100:d=4"
    clip = tmp_path / "variable.mp4"
    ffmpeg(
        "-f", "lavfi", "-i", f"{flash},{thinned}", "-f", "lavfi", "-i", beep, "-vsync", "vfr", clip
    )
    video = render(clip, size=(64, 36))
    rate = probe(video).picture.rate
    assert rate == 60
    assert np.argmax(pictures(video).mean(axis=(1, 2)) > 128) / rate == pytest.approx(
        3.2, abs=0.017
    )
    assert np.argmax(np.abs(samples(video)) > 0.1) / 48000 == pytest.approx(3.2, abs=0.003)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_a_shot_shows_exactly_its_frames_whatever_the_first_timestamp(tmp_path, suffix):
    numbered = np.kron(20 * np.array(np.divmod(np.arange(120), 12)).T[:, None], np.ones((36, 32)))
    late = "-output_ts_offset", 0.066, "-preset", "fast", "-g", 25, "-crf", 1
    clip = write_pictures(tmp_path / f"numbered{suffix}", numbered, *late, rate="30000/1001")
    shots = [Shot(source="a", start=s, end=e) for s, e in ((0, 3), (61, 64), (117, 120))]
    plan = Plan(rate="30000/1001", size=(64, 36), sources=[Source(id="a", path=clip)], shots=shots)
    shown = pictures(shotcaller.render(plan, tmp_path / "out.mp4", crf=0))[:, 18, 16::32]
    assert (np.round(shown / 20) @ [12, 1]).tolist() == [0, 1, 2, 61, 62, 63, 117, 118, 119]
