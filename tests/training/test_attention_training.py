from itertools import islice

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from shotcaller.multicam.attend.joint.cues import cold_state, make_cues
from shotcaller.multicam.attend.joint.scores import model_name
from shotcaller_inference.backend import default_backend
from shotcaller_training.attention.batches import batches
from shotcaller_training.attention.evaluate import evaluate_attention
from shotcaller_training.attention.meetings import read_meetings
from shotcaller_training.attention.network import AttentionNetwork
from shotcaller_training.attention.simulate import in_another_room
from shotcaller_training.attention.train import SHIPPED_WEIGHTS, train_attention
from tests.support.labelled_meetings import (
    conversation,
    write_meeting,
    write_rows,
    write_speaker_cut,
)
from tests.support.programs import shotcaller


@pytest.mark.parametrize("online", [False, True])
def test_the_shipped_graphs_are_the_shipped_weights(online):
    name, network = model_name(online=online), AttentionNetwork(online=online).eval()
    network.load_state_dict(load_file(SHIPPED_WEIGHTS / f"{name}.safetensors"))
    speech, heads, _ = conversation(list("ABCDE"), 2)
    cues = make_cues(speech, heads, None, ["slides"], online=online).inputs(0, 80)
    inputs = {key: np.stack([cue, cue]) for key, cue in cues.items()} | cold_state(5, 2)
    with torch.no_grad():
        expected = network(**{key: torch.tensor(array) for key, array in inputs.items()})[0]
    np.testing.assert_allclose(default_backend().run(name, inputs)["scores"], expected, atol=1e-4)
    assert (network.lstm.num_layers, network.lstm.hidden_size) == (3, 100)


def test_training_on_gaze_learns_from_scratch(tmp_path):
    write_meeting(tmp_path, "one", list("ABCD"), turns=20)
    train_attention(read_meetings(tmp_path), tmp_path / "model", steps=40, windows=2, modes=[True])
    assert evaluate_attention(tmp_path, tmp_path / "model", online=True)["accuracy"]["model"] > 0.6


def test_fine_tuning_takes_on_an_editors_taste(tmp_path):
    """This editor has a camera on the slides, but stays on the speaker when all look at them."""
    for name, turns in (("taught", 20), ("unseen", 15)):
        write_meeting(tmp_path, name, list("ABCD"), turns, gaze=False)
        write_rows(tmp_path / "cameras.csv", "", [(name, "slides", "screen")])
        write_speaker_cut(tmp_path, name)
    options = "--fine-tune", "--leave-out", "unseen", "--only", "offline", "--steps", 30
    shotcaller("train", "attention", tmp_path, *options, "--windows", 2, "-o", tmp_path / "model")
    before, after = (
        evaluate_attention(tmp_path, model, group="unseen")["accuracy"]["model"]
        for model in (None, tmp_path / "model")
    )
    assert after > 0.92 > 0.87 > before


@pytest.mark.parametrize("count", [2, 3, 7])
def test_a_meeting_is_recast_for_any_number_of_people(tmp_path, count):
    (meeting,) = read_meetings(write_meeting(tmp_path, "one", list("ABCD")))
    made = in_another_room(meeting, count, np.random.default_rng(count))
    assert made.heads.shape == (400, count, 2)
    assert not (made.gaze == np.arange(count)).any()
    attended, moments = made.labels.argmax(1), np.flatnonzero(made.labels[:, :count].any(1))
    assert made.speech[moments, attended[moments]].mean() > 0.8


def test_batches_are_sound_whatever_the_meetings_lack(tmp_path):
    for name, people, turns in (("alone", "A", 2), ("pair", "AB", 1), ("blind", "ABC", 3)):
        write_meeting(tmp_path, name, list(people), turns)
    (tmp_path / "pose" / "blind.csv").unlink()
    supply = batches(read_meetings(tmp_path), 2, np.random.default_rng(0), online=True)
    counts = set()
    for batch in islice(supply, 150):
        assert batch["people"].isfinite().all()
        assert batch["pairs"].isfinite().all()
        assert not (batch["gaze"] == torch.arange(batch["gaze"].shape[2])).any()
        assert not (batch["labels"].nan_to_num() * (1 - batch["exists"][:, None])).any()
        counts.add(batch["people"].shape[2])
    assert counts >= {1, 2, 3, 5}
