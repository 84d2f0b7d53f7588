import json
import re
import shutil

import numpy as np
import pytest

from shotcaller import InputError
from shotcaller_training.attention.evaluate import evaluate_attention
from shotcaller_training.attention.labels import (
    DECAY_SECONDS,
    TABLE,
    UNLABELLED,
    Shot,
    joint_attention,
    shot_labels,
)
from shotcaller_training.attention.meetings import read_meetings
from tests.support.labelled_meetings import write_meeting, write_rows
from tests.support.programs import shotcaller


@pytest.fixture
def folder(tmp_path):
    return write_meeting(tmp_path / "meetings", "Board1a", ["Ana", "Ben", "Zoë"], turns=5)


def rewrite(path, change):
    path.write_bytes(change(path.read_text()).encode())


def test_joint_attention_needs_two_lookers_and_no_tie():
    gaze = np.array([[1, 0, 1, 5], [5, 5, 0, 0], [1, 2, 3, 4], [TABLE] * 4, [UNLABELLED] * 4])
    labels = joint_attention(gaze)
    assert np.argwhere(labels == 1).tolist() == [[0, 1]]
    assert np.isnan(labels).all(1).tolist() == [False] * 4 + [True]


def test_an_editors_labels_decay_on_both_sides_of_a_shot_and_skip_what_was_removed():
    labels = shot_labels(
        [Shot(0, 10, [0]), Shot(10, 20, [1, 2]), Shot(20, 30, [0]), Shot(35, 40, [0])], 4
    )
    fade = np.exp(-np.arange(1, 11) / 5 / DECAY_SECONDS)
    np.testing.assert_allclose(labels[:30, 1], [*fade[::-1], *[1] * 10, *fade], 1e-6)
    np.testing.assert_array_equal(labels[:, 1], labels[:, 2])
    assert np.isnan(labels[30:35]).all()
    assert not labels[:30, 3].any()


def test_the_command_scores_meetings_of_any_size_with_or_without_pose(folder):
    write_meeting(folder, "panel", list("ABCDEF"))
    write_meeting(folder, "pair", ["host", "guest"])
    (folder / "pose" / "pair.csv").unlink()
    report = json.loads(shotcaller("evaluate", "attention", folder, "--json").stdout)
    assert list(report["accuracy"]) == ["model", "speaker", "focal_points"]
    moments = {name: row["moments"] for name, row in report["meetings"].items()}
    assert moments == {"Board1a": 200, "pair": 80, "panel": 400}
    panel = report["meetings"]["panel"]["accuracy"]
    assert panel["model"] > 0.7
    assert panel["speaker"] == 0.8


def test_gaze_is_only_the_label(folder):
    """The model cannot be right both about where people look and about the opposite."""
    right = evaluate_attention(folder)["accuracy"]["model"]
    rewrite(
        folder / "gaze" / "Board1a.csv",
        lambda text: re.sub(r"(?m),(Ana|Ben|Zoë)$", ",slides", text),
    )
    assert right > 0.7 > 0.4 > evaluate_attention(folder)["accuracy"]["model"]


def test_the_online_model_scores_well_on_the_group_that_it_never_saw(data):
    accuracy = evaluate_attention(data / "meetings", group="IS1003", online=True)["accuracy"]
    assert accuracy["model"] >= 0.8 > 2 * max(accuracy["speaker"], accuracy["focal_points"])


SAVED_AS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "a BOM, a title and CRLF": lambda text: f"\ufeffExport,,\n{text},,\n".replace("\n", "\r\n"),
    "capitals": str.upper,
    "accents apart, in some rows": lambda text: text.replace("ë", "e\u0308", 1),
    "columns and rows reversed": lambda text: "\n".join(
        ",".join(line.split(",")[::-1]) for line in [text.split("\n")[0], *text.split("\n")[:0:-1]]
    ),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_spreadsheets_save_them_score_the_same(folder, way):
    expected = evaluate_attention(folder)["accuracy"]
    for path in list(folder.rglob("*.csv")):
        rewrite(path, SAVED_AS[way])
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7\xff")
    (folder / "pose" / "Board1a.csv").rename(folder / "pose" / "BOARD1A.CSV")
    assert evaluate_attention(folder)["accuracy"] == expected


def test_pose_may_have_gaps_and_another_rate(folder):
    path = folder / "pose" / "Board1a.csv"
    path.unlink()
    rows = [("Ana", frame / 25, frame, 0) for frame in range(12)]
    write_rows(path, "person,time,yaw,pitch", [*rows, ("Ben", 0, "", ""), ("Ben", 0.2, "NaN", 3)])
    heads = read_meetings(folder)[0].heads
    assert heads[:3, 0, 0].tolist() == [0, 5, 10]
    assert np.isnan(heads[3:]).all()
    assert np.isnan(heads[:, 1:]).all()


def test_a_plan_is_an_editors_cut(folder):
    shutil.rmtree(folder / "gaze")
    write_rows(folder / "cameras.csv", "", [("Board1a", on, "side") for on in ("Ben", "slides")])
    sources = [{"id": name, "path": "a.mov"} for name in ("cam Ana", "side")]
    shots = [
        {"source": "cam Ana", "start": 0, "end": 50},
        {"source": "side", "start": 50, "end": 100},
    ]
    (folder / "cuts").mkdir()
    plan = {"version": 1, "rate": "25", "sources": sources, "shots": shots}
    (folder / "cuts" / "Board1a.json").write_text(json.dumps(plan))
    (meeting,) = read_meetings(folder)
    assert (meeting.labels == 1).tolist() == [[1, 0, 0, 0, 0]] * 10 + [[0, 1, 0, 0, 1]] * 10
    assert meeting.screens == ("slides",)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("gaze/Board1a.csv", "slides", "window", r"line 6: target 'window' is not one of"),
        ("turns/Board1a.csv", "Ben", "Bob", r"turns.Board1a.csv, line 3: person 'Bob'"),
        ("turns/Board1a.csv", ",16", ",1e9", r"start '1e9' is not a number from 0 to 86400"),
        ("pose/Board1a.csv", "yaw", "pan", r"no header row with the columns person, time, yaw"),
        ("cameras.csv", "Board1a", "other", r"cameras.csv must list 1 to 16 people for Board1a"),
    ],
)
def test_a_fault_is_named_with_its_place(folder, file, old, new, message):
    rewrite(folder / file, lambda text: text.replace(old, new))
    with pytest.raises(InputError, match=message):
        evaluate_attention(folder)


def test_what_is_missing_is_named(folder):
    with pytest.raises(InputError, match="no group 'x'; there are board1"):
        evaluate_attention(folder, group="x")
    with pytest.raises(InputError, match="no meeting is left"):
        read_meetings(folder, leave_out="Board1")
    with pytest.raises(InputError, match=r"there is no attention\.onnx"):
        evaluate_attention(folder, folder)
    with pytest.raises(InputError, match="no labels"):
        evaluate_attention(folder / "turns")
    rewrite(folder / "gaze" / "Board1a.csv", lambda text: re.sub(r"(?m)^(Ana|Ben).*\n", "", text))
    with pytest.raises(InputError, match="at no moment do two people look"):
        evaluate_attention(folder)
