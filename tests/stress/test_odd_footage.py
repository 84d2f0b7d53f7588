"""Files that FFmpeg's own program plays, and so must we."""

import struct

import numpy as np
import pytest

from tests.stress.test_pitfalls_in_pictures import render
from tests.support.programs import ffmpeg, pictures, samples, write_pictures

PICTURE = "-f", "lavfi", "-i", "color=s=32x16:r=25:d=1"


def tone(channels, rate=48000):
    return (
        "-f",
        "lavfi",
        "-i",
        f"aevalsrc='{'|'.join(['0.6*sin(2000*t)'] * channels)}':d=1:s={rate}",
    )


@pytest.mark.parametrize("later", [tone(1), tone(6), tone(2, 44100)], ids=["mono", "5.1", "44.1"])
def test_sound_may_change_its_format_within_a_file(tmp_path, later):
    stream = "-c:v", "libx264", "-c:a", "ac3", "-f", "mpegts", "-"
    parts = (
        ffmpeg(*PICTURE, *tone(2), *stream),
        ffmpeg(*PICTURE, *later, "-output_ts_offset", 1.1, *stream),
    )
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    heard = samples(render(tmp_path / "joined.ts"), 2)
    assert heard[12_000:36_000].std() > 0.2 and heard[64_000:88_000].std() > 0.2


def test_surround_sound_is_mixed_down_without_clipping(tmp_path):
    ffmpeg(*PICTURE, *tone(6), "-c:a", "pcm_s16le", tmp_path / "surround.mov")
    assert 0.3 < np.abs(samples(render(tmp_path / "surround.mov"), 2)).max() < 1


def test_a_damaged_packet_of_sound_is_a_moment_of_silence(tmp_path):
    ffmpeg(*PICTURE, *tone(2), "-bsf:a", "noise=amount='eq(n,20)'", tmp_path / "a.mp4")
    assert samples(render(tmp_path / "a.mp4"), 2)[30_000:45_000].std() > 0.2


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((-1, 0, 0, 0, 1), np.fliplr),
        ((1, 0, 0, 0, -1), np.flipud),
        ((0, 1, 0, 1, 0), np.transpose),
        ((0, 0, 0, 0, 0), np.copy),
    ],
)
def test_a_mirroring_or_empty_matrix_is_no_rotation(tmp_path, matrix, shown):
    corner = np.zeros((3, 32, 64))
    corner[:, :8, :24] = 255
    data = bytearray((clip := write_pictures(tmp_path / "selfie.mp4", corner)).read_bytes())
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, *(cell << 16 for cell in matrix))
    clip.write_bytes(data)
    assert np.array_equal(pictures(render(clip))[0] > 128, shown(corner[0]) > 128)
