"""What is chosen is checked anywhere. On a machine with an NVIDIA GPU, so is what it makes."""

import pytest

from shotcaller.media import encode
from shotcaller.media.encode import Encoding
from shotcaller.media.frames import FrameReader
from shotcaller.media.hardware import NVENC, hardware_decoder
from shotcaller.media.probe import probe
from tests.support.programs import ffmpeg

HD = 1920, 1080


def test_a_large_picture_is_the_same_whichever_decoder_is_chosen(tmp_path, monkeypatch):
    source = "-f", "lavfi", "-i", "testsrc2=s=2560x1280:r=10:d=0.3"
    ffmpeg(*source, "-preset", "ultrafast", tmp_path / "a.mp4")
    media, seen = probe(tmp_path / "a.mp4"), []
    for device in ("auto", "cpu"):
        monkeypatch.setenv("SHOTCALLER_DEVICE", device)
        with FrameReader(media) as reader:
            seen.append(reader.at(0.2).to_ndarray())
    assert (seen[0] == seen[1]).all()
    assert hardware_decoder(media) is None and Encoding().fastest(HD) == Encoding()


@pytest.mark.parametrize(
    ("encoding", "codec"),
    [(Encoding(), NVENC), (Encoding(crf=0), "libx264"), (Encoding("slow"), "libx264")],
)
def test_the_gpu_encodes_unless_the_best_quality_is_asked_for(monkeypatch, encoding, codec):
    monkeypatch.setattr(encode, "nvenc_takes", lambda *_: True)
    assert encoding.fastest(HD).codec == codec
