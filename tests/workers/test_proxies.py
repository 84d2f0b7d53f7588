import subprocess

import cv2
import numpy as np
import pytest

from shotcaller.errors import InputError
from shotcaller.media.frames import FrameReader, planes
from shotcaller.media.probe import probe
from shotcaller.timeline.rates import frame_at
from shotcaller_workers.previews.filmstrips import FILMSTRIP_FRAMES, write_filmstrip
from shotcaller_workers.previews.proxies import write_proxy
from tests.support.numbered import numbers_in, numbers_of, write_numbered
from tests.support.programs import ffmpeg, pictures, samples, streams, write_pictures


def proxy_of(path, report=lambda share: None):
    media = probe(path)
    target = path.with_name("proxy.mp4" if media.video else "proxy.m4a")
    write_proxy(media, target, report)
    return target


def timed(expression):
    stamps = f"settb=1/90000,setpts='({expression})/TB'"
    return "-vf", stamps, "-vsync", "passthrough", "-enc_time_base", "1:90000"


@pytest.mark.parametrize(
    ("name", "rate", "options"),
    [
        ("ntsc.mp4", "30000/1001", ("-bf", 3)),
        ("late.mp4", 30, ("-output_ts_offset", 0.066)),
        ("late.ts", 25, ("-bf", 2, "-output_ts_offset", 3600)),
        ("sixty, then fifteen.mp4", 60, timed("if(lt(N,60),N/60,1+(N-60)/15)")),
        ("thirty, then sixty.mp4", 30, timed("if(lt(N,70),N/30,70/30+(N-70)/60)")),
        ("it's: a [phone].mkv", 30, timed("N/30+0.016*sin(N*N)")),
        ("dropout.mov", 30, timed("N/30+0.7*gte(N,40)")),
    ],
)
def test_proxy_frame_n_is_the_frame_that_the_renderer_takes(tmp_path, name, rate, options):
    media = probe(write_numbered(tmp_path / name, range(90), *options, rate=rate))
    rate = media.picture.rate
    with FrameReader(media) as reader:
        frames = [reader.at(float(n / rate)) for n in range(frame_at(media.duration, rate))]

    proxy = proxy_of(media.path)
    assert numbers_in(proxy) == numbers_of([planes(frame)[0] for frame in frames])
    video = streams(proxy)[0]
    assert video["avg_frame_rate"] == f"{rate.numerator}/{rate.denominator}"
    assert video["start_pts"] == 0


@pytest.mark.parametrize(("picture_starts", "beep_at"), [(0, 1.25), (0.5, 0.75)])
def test_the_sound_stays_with_the_picture(tmp_path, picture_starts, beep_at):
    silent = write_numbered(tmp_path / "silent.mp4", range(60))
    beep = "-itsoffset", 0.25, "-f", "lavfi", "-i", "aevalsrc='gte(t,1)*sin(3000*t)':d=3"
    kept = "-c:v", "copy", "-c:a", "pcm_s16le"
    ffmpeg("-itsoffset", picture_starts, "-i", silent, *beep, *kept, tmp_path / "both.mkv")
    sound = samples(proxy_of(tmp_path / "both.mkv"))
    assert np.argmax(np.abs(sound) > 0.3) / 48000 == pytest.approx(beep_at, abs=0.005)
    assert len(sound) / 48000 == pytest.approx(2, abs=0.05)


def test_every_track_of_a_recorder_can_be_heard(tmp_path):
    last_of_six = "aevalsrc='0|0|0|0|0|0|sin(3000*t)':d=1"
    ffmpeg("-f", "lavfi", "-i", last_of_six, tmp_path / "recorder.wav")
    assert samples(proxy_of(tmp_path / "recorder.wav")).std() > 0.05


def test_a_large_picture_is_made_small_and_quick_to_seek(tmp_path):
    source = "-f", "lavfi", "-i", "color=gray:s=1440x1080:r=10:d=1.5,setsar=4/3"
    ffmpeg(*source, "-pix_fmt", "yuv422p10le", "-preset", "ultrafast", tmp_path / "hdv.mov")
    proxy = proxy_of(tmp_path / "hdv.mov")
    video, content = streams(proxy)[0], proxy.read_bytes()
    wanted = {"width": 960, "height": 540, "pix_fmt": "yuv420p", "sample_aspect_ratio": "1:1"}
    assert wanted.items() <= video.items() and video["has_b_frames"] == 0
    assert content.index(b"moov") < content.index(b"mdat")
    flags = "-show_entries", "packet=flags", "-of", "csv=p=0"
    assert subprocess.check_output(["ffprobe", "-v", "error", *flags, proxy]).count(b"K") == 3


def test_a_rotated_picture_is_upright_and_carries_no_rotation(tmp_path):
    corner = np.zeros((5, 54, 96))
    corner[:, :20, :20] = 255
    level = write_pictures(tmp_path / "level.mp4", corner)
    ffmpeg("-i", level, "-c", "copy", "-metadata:s:v", "rotate=90", tmp_path / "phone.mp4")
    with FrameReader(probe(tmp_path / "phone.mp4")) as reader:
        upright = planes(reader.at(0))[0] > 125

    proxy = proxy_of(tmp_path / "phone.mp4")
    assert not any(data.get("rotation") for data in streams(proxy)[0].get("side_data_list", []))
    assert upright.shape == (96, 54)
    assert (upright != (pictures(proxy)[0] > 125)).mean() < 0.02


def test_interlaced_fields_leave_no_comb(tmp_path):
    bars = np.zeros((20, 64, 96))
    for field, image in enumerate(bars):
        image[:, 4 * field :][:, :12] = 255
    woven = "-vf", "tinterlace=interleave_top,setfield=tff", "-flags", "+ildct+ilme"
    proxy = proxy_of(write_pictures(tmp_path / "fields.mp4", bars, *woven, rate=50))
    assert streams(proxy)[0]["field_order"] == "progressive"
    assert np.abs(np.diff(pictures(proxy)[3:7].astype(int), axis=1)).mean() < 3


@pytest.mark.parametrize(
    ("conversion", "tolerance"),
    [
        ("m=bt709:p=bt709:t=bt709:r=pc,format=yuv420p", 4),
        ("m=170m:p=bt709:t=bt709,format=yuv420p", 6),
        ("m=2020_ncl:p=2020:t=arib-std-b67:npl=203,format=yuv420p10le", 30),
        ("m=2020_ncl:p=2020:t=smpte2084:npl=203,format=yuv420p10le", 30),
    ],
    ids=["full range", "BT.601", "HLG", "PQ"],
)
def test_colours_come_out_as_bt709(tmp_path, conversion, tolerance):
    colours = np.array([[0, 0, 0], [120, 120, 120], [170, 60, 50], [50, 150, 80], [235, 235, 235]])
    frames = np.broadcast_to(colours.repeat(16, axis=0), (2, 32, 80, 3))
    plain = write_pictures(tmp_path / "plain.mp4", frames)
    converted = f"zscale=min=bt709:pin=bt709:tin=bt709:rin=tv:{conversion}"
    ffmpeg("-i", plain, "-vf", converted, "-crf", 4, tmp_path / "camera.mp4")
    assert probe(tmp_path / "camera.mp4").picture.colour != probe(plain).picture.colour

    proxy = proxy_of(tmp_path / "camera.mp4")
    tags = [streams(proxy)[0][f"color_{tag}"] for tag in ("space", "transfer", "range")]
    assert tags == ["bt709", "bt709", "tv"]
    assert np.abs(pictures(proxy, "rgb24")[0, 16, 8::16] - colours).max() <= tolerance


@pytest.mark.parametrize("count", [240, 1])
def test_a_filmstrip_is_evenly_spaced(tmp_path, count):
    proxy = proxy_of(write_numbered(tmp_path / "take.mp4", range(count)))
    write_filmstrip(probe(proxy), tmp_path / "strip.jpg")
    tiles = np.hsplit(cv2.imread(tmp_path / "strip.jpg", cv2.IMREAD_GRAYSCALE), FILMSTRIP_FRAMES)
    middles = (np.arange(FILMSTRIP_FRAMES) + 0.5) / FILMSTRIP_FRAMES * count
    assert np.abs(numbers_of(tiles) - middles).max() <= 1.5


def test_ffmpeg_itself_refuses_a_playlist(tmp_path):
    media = probe(write_numbered(tmp_path / "upload.mp4", range(5)))
    write_numbered(tmp_path / "other.mp4", range(5))
    media.path.write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(InputError, match=r"^upload\.mp4: FFmpeg could not make a preview"):
        write_proxy(media, tmp_path / "proxy.mp4", print)


def test_a_full_disk_is_not_blamed_on_the_footage(tmp_path):
    (tmp_path / "proxy.mp4").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        proxy_of(write_numbered(tmp_path / "take.mp4", range(5)))
