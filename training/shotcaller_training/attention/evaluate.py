"""How often the model, and the two things it must beat, name the joint attention."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

import numpy as np

from shotcaller.arrays import Bools, Ints
from shotcaller.errors import InputError
from shotcaller.multicam.attend.joint.focal_points import focal_point_matrix, focal_point_scores
from shotcaller.multicam.attend.joint.habits import infer_habits
from shotcaller.multicam.attend.joint.scores import attention_scores, model_name
from shotcaller.multicam.observe.heads.orientation import orientation_confidence, point_visibility
from shotcaller.progress import Progress, reported, silent
from shotcaller.timeline.cast import SCREENS
from shotcaller_inference.backend import Backend, default_backend
from shotcaller_inference.in_process import InProcessBackend
from shotcaller_training.attention.labels import latest_speaker
from shotcaller_training.attention.meetings import Meeting, read_meetings

METHODS = ("model", "speaker", "focal_points")


class Score(TypedDict):
    accuracy: dict[str, float]
    """For each of `METHODS`, the share of the moments in which it names the joint attention."""
    moments: int


class Report(Score):
    meetings: dict[str, Score]


def evaluate_attention(
    folder: Path,
    model: Path | None = None,
    *,
    group: str | None = None,
    online: bool = False,
    progress: Progress = silent,
) -> Report:
    """`model` is a folder that training wrote. Without it, the model that editing would use."""
    graph = f"{model_name(online=online)}.onnx"
    if model and not (model / graph).is_file():
        raise InputError(f"{model}: there is no {graph} here")
    backend = InProcessBackend(model) if model else default_backend()
    meetings = read_meetings(folder, group=group)
    found = {
        meeting.name: hits(meeting, backend, online=online)
        for meeting in reported(meetings, len(meetings), "Scoring", progress)
    }
    found = {name: rows for name, rows in found.items() if len(rows)}
    if not found:
        raise InputError(f"{folder}: at no moment do two people look at the same target")
    each = {name: score([rows]) for name, rows in found.items()}
    return {**score(list(found.values())), "meetings": each}


def score(found: Sequence[Bools]) -> Score:
    """Every moment counts once, so a long meeting counts for more."""
    rows = np.concatenate(found)
    shares = rows.mean(0).round(4).tolist()
    return {"accuracy": dict(zip(METHODS, shares, strict=True)), "moments": len(rows)}


def hits(meeting: Meeting, backend: Backend, *, online: bool = False) -> Bools:
    """By `METHODS`, for each moment that has a joint attention or in which an editor showed it."""
    judged = np.flatnonzero((meeting.labels == 1).any(1))
    named = np.stack(_named_targets(meeting, backend, online), axis=1)
    return np.asarray(meeting.labels[judged[:, None], named[judged]] == 1)


def _named_targets(meeting: Meeting, backend: Backend, online: bool) -> list[Ints]:
    people, speech, heads, seating = meeting.people, meeting.speech, meeting.heads, meeting.seating
    scores = attention_scores(
        people, speech, heads, seating, backend, online=online, screens=meeting.screens
    )
    if seating:
        yaws = seating.head_yaws_degrees(people)
    else:
        habits = infer_habits(speech, heads, online=False)
        yaws = (habits.rest_degrees[..., :1] + habits.turn_degrees)[0]
        np.fill_diagonal(yaws, np.nan)
        # One direction is inferred for both screens, so it is given to the commoner: the last.
        yaws[:, len(people) :][:, [name not in meeting.screens[-1:] for name in SCREENS]] = np.nan
    orientations = orientation_confidence(point_visibility(heads[..., 0]))
    focal_points = focal_point_scores(orientations, focal_point_matrix(yaws))
    return [scores.argmax(1), latest_speaker(speech), focal_points.argmax(1)]
