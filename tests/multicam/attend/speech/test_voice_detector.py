import numpy as np

from shotcaller.multicam.attend.speech import voice_detector as voice
from shotcaller_inference.backend import default_backend
from tests.support.programs import ffmpeg


def test_a_voice_is_told_from_noise_as_loud(data, monkeypatch):
    monkeypatch.setattr(voice, "PIECE_HOPS", 100)
    path = min(path for path in (data / "meetings" / "voices").rglob("*") if path.is_file())
    speech = np.frombuffer(ffmpeg("-i", path, "-t", 8, "-ar", 16000, "-f", "f32le", "-"), "f4")
    noise = np.random.default_rng(0).normal(0, speech.std(), 64100)
    heard = voice.voice_probability(np.concatenate([noise, speech]), default_backend())
    assert len(heard) == np.ceil((len(noise) + len(speech)) / voice.HOP_SAMPLES)
    assert heard[:125].max() < 0.5
    assert (heard[126:] > 0.5).mean() > 0.5
