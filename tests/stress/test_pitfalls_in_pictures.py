"""Faults that users of similar tools report, at each place where a picture is decoded."""

import numpy as np
import pytest

import shotcaller
from shotcaller.media.frames import FrameReader, planes
from shotcaller.media.probe import probe
from shotcaller.timeline.plan import Plan
from shotcaller_workers.previews.proxies import write_proxy
from tests.support.programs import ffmpeg, pictures, samples, streams, write_pictures

HLG = "-color_primaries", "bt2020", "-color_trc", "arib-std-b67", "-colorspace", "bt2020nc"
RAMP = np.tile(np.linspace(0, 255, 32).round().repeat(8), (3, 32, 1))


def render(*clips):
    """One after another, at the first one's size and rate."""
    first = probe(clips[0])
    rate, count = first.picture.rate, round(first.duration * first.picture.rate)
    starts = {clip: index * count for index, clip in enumerate(clips)}
    plan = Plan(
        rate=rate,
        size=(first.picture.width, first.picture.height),
        sources=[{"id": c.name, "path": c, "offset": float(at / rate)} for c, at in starts.items()],
        shots=[{"source": c.name, "start": at, "end": at + count} for c, at in starts.items()],
    )
    return shotcaller.render(plan, clips[0].with_name("out.mp4"), crf=0, preset="ultrafast")


def proxy(clip):
    write_proxy(probe(clip), clip.with_name("proxy.mp4"), lambda _: None)
    return clip.with_name("proxy.mp4")


def analysed(clip, seconds):
    """The brightness that the cut's observer is given, and the one that the pilot's is."""
    with FrameReader(probe(clip), rough=True) as rough, FrameReader(probe(clip)) as exact:
        return [planes(reader.at(seconds))[0].astype(float) for reader in (rough, exact)]


@pytest.mark.parametrize("slow", ["gte(t,10)", "lt(t,10)"])
def test_picture_and_sound_stay_together_through_10_s_at_60_and_10_s_at_15(tmp_path, slow):
    marks = "(between(t,3.999,4.5)+gte(t,18.999))"
    flashes = f"color=black:32x16:60:d=20,drawbox=c=white:t=fill:enable='{marks}'"
    thinned = f"select='not({slow})+not(mod(n,4))'"
    beeps = "-f", "lavfi", "-i", f"aevalsrc='0.5*sin(6283*t)*{marks}':s=8000:d=20"
    clip = tmp_path / "variable.mp4"
    ffmpeg("-f", "lavfi", "-i", f"{flashes},{thinned}", *beeps, "-vsync", "vfr", clip)
    for video in (render(clip), proxy(clip)):
        rate, lit = probe(video).picture.rate, pictures(video).mean(axis=(1, 2)) > 128
        loud = np.flatnonzero(np.abs(samples(video)) > 0.2) / 48000
        assert (np.flatnonzero(lit[1:] & ~lit[:-1]) + 1).tolist() == [4 * rate, 19 * rate]
        assert [loud[0], loud[loud > 10][0]] == pytest.approx([4, 19], abs=0.004)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
def test_a_full_range_ramp_keeps_its_black_and_white(tmp_path, pixels):
    full = "-vf", "scale=out_range=pc", "-color_range", "pc", "-pix_fmt", pixels, "-crf", 1
    clip = write_pictures(tmp_path / "ramp.mp4", RAMP, *full)
    assert streams(clip)[0]["color_range"] == "pc"
    for video in (render(clip), proxy(clip)):
        assert np.abs(pictures(video)[0, 16, 4::8] - RAMP[0, 0, 4::8]).max() <= 3


def test_an_sdr_camera_keeps_its_levels_when_cut_with_hlg(tmp_path):
    hlg = write_pictures(tmp_path / "hlg.mp4", RAMP, "-pix_fmt", "yuv420p10le", *HLG)
    video = render(hlg, write_pictures(tmp_path / "sdr.mp4", RAMP))
    tags = [streams(video)[0][f"color_{tag}"] for tag in ("space", "transfer", "primaries")]
    assert tags == ["bt709"] * 3
    assert np.abs(pictures(video)[3, 16, 4::8] - RAMP[0, 0, 4::8]).max() <= 3


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_picture_is_upright_in_analysis_proxy_and_render(tmp_path, degrees):
    corner = np.zeros((3, 32, 64))
    corner[:, :8, :24] = 255
    stored, clip = write_pictures(tmp_path / "stored.mp4", corner), tmp_path / "phone.mp4"
    ffmpeg("-i", stored, "-c", "copy", "-metadata:s:v", f"rotate={degrees}", clip)
    upright = np.rot90(corner[0], degrees // 90) > 128
    for seen in (*analysed(clip, 0), pictures(proxy(clip))[0], pictures(render(clip))[0]):
        assert np.array_equal(seen > 128, upright)


@pytest.mark.parametrize("first", ["tff", "bff"])
def test_interlaced_fields_are_clean_in_analysis_proxy_and_render(tmp_path, first):
    fields = np.zeros((20, 64, 192))
    for index, field in enumerate(fields):
        field[:, 8 * index :][:, :24] = 200
    woven = "-vf", f"interlace=lowpass=0:scan={first}", "-flags", "+ildct+ilme", "-bf", 2
    clip = write_pictures(tmp_path / "fields.mp4", fields, *woven, rate=50)

    def combing(image):
        return np.abs(np.diff(image.astype(float), axis=0)).mean()

    combed = combing(pictures(clip)[5])
    for seen in (*analysed(clip, 0.2), pictures(proxy(clip))[5], pictures(render(clip))[5]):
        assert combing(seen) < 0.1 * combed
