"""`evaluate pilot`: every method on every labelled clip of a folder, on the same observations."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import numpy as np

from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.recording import open_recording
from shotcaller.progress import Progress, reported, silent
from shotcaller.timeline.keyframes import programme_path
from shotcaller.timeline.plan import DEFAULT_SIZE, Style
from shotcaller_inference.backend import Backend, default_backend
from shotcaller_training.pilot.evaluation import autocam, boxes, saliency
from shotcaller_training.pilot.evaluation.metrics import Result, scores
from shotcaller_training.pilot.labels import Labels, labelled_clips, read_labels

METHODS = {
    "default": "Shotcaller",
    "online": "Shotcaller --online",
    "no_regressor": "The agent without its regressor",
    "autocam": "AutoCam",
    "autocam_with_labels": "AutoCam, best of 20 by the labels",
    "motion": "Detector + motion",
    "bms": "Detector + BMS",
    "largest_person": "Largest person",
}
MEASURES = {"mo": "MO", "worst_mo": "Worst MO", "iou": "IoU", "mvd": "MVD", "in_view": "In view"}
Scores = dict[str, dict[str, float]]
"""By method, then by measure."""


class Report(TypedDict):
    mean: Scores
    folders: dict[str, Scores]
    clips: dict[str, Scores]


def evaluate_pilot(
    folder: Path, progress: Progress = silent, backend: Backend | None = None
) -> Report:
    """Each clip counts the same, whatever its length. Subfolders are also scored apart."""
    pairs = labelled_clips(folder)
    clips = {
        clip.relative_to(folder): _score_clip(clip, labels, backend or default_backend())
        for clip, labels in reported(pairs, len(pairs), "Scoring", progress)
    }
    return Report(
        mean=_mean(list(clips.values())),
        folders={
            parent.as_posix(): _mean(
                [each for clip, each in clips.items() if clip.parent == parent]
            )
            for parent in dict.fromkeys(clip.parent for clip in clips)
        },
        clips={clip.as_posix(): each for clip, each in clips.items()},
    )


def tables(report: Report) -> Iterator[tuple[list[str], list[list[str]]]]:
    """A header and rows for the MO of each clip, then for each folder's means."""
    by_clip = report["clips"].items()
    yield ["MO", *METHODS], [[clip, *(f"{s[m]['mo']:.2f}" for m in METHODS)] for clip, s in by_clip]
    for name, means in report["folders"].items():
        rows = [
            [title, *(f"{means[method][m]:.3f}" for m in MEASURES), f"{means[method]['cuts']:g}"]
            for method, title in METHODS.items()
        ]
        yield ["Method" if name == "." else name, *MEASURES.values(), "Cuts"], rows


def _score_clip(clip: Path, labels_path: Path, backend: Backend) -> Scores:
    recording = open_recording([clip])
    labels = read_labels(labels_path, recording.frame_count)
    job = PilotJob(recording, backend, silent)
    return {
        "default": piloted_scores(job, labels, Style()),
        "online": piloted_scores(job, labels, Style(online=True)),
        **comparison_scores(job, labels),
    }


def piloted_scores(job: PilotJob, labels: Labels, style: Style) -> dict[str, float]:
    plan, stage = job.plan(style, DEFAULT_SIZE, []), job.stage(Style(), [])
    cuts = np.array([shot.start for shot in plan.shots[1:]], int)
    result = Result(programme_path(plan), plan.size[0] / plan.size[1], cuts)
    return scores(result, labels, stage.steady, stage.rate)


def comparison_scores(job: PilotJob, labels: Labels) -> Scores:
    stage = job.stage(Style(), [])
    # These work on the level sphere, and labels are on the one that a player shows.
    level = np.einsum("nij,nj->ni", job.recording.levelling(labels.frames), labels.directions)

    def score(result: Result) -> dict[str, float]:
        return scores(result, Labels(labels.frames, level), stage.steady, stage.rate)

    glimpses = [score(result) for result in autocam.proposals(stage)]
    causal = job.stage(Style(online=True), []).attention.objects
    return {
        "no_regressor": score(boxes.best_box(stage, causal)),
        "autocam": glimpses[0],
        "autocam_with_labels": max(glimpses, key=lambda each: each["mo"]),
        "motion": score(boxes.best_box(stage, boxes.likeliest_motion(stage))),
        "bms": score(boxes.best_box(stage, saliency.box_saliency(stage, job.recording))),
        "largest_person": score(boxes.best_box(stage, boxes.largest_person(stage))),
    }


def _mean(clips: list[Scores]) -> Scores:
    """Cuts are totalled, and the rest averaged."""
    return {
        method: {
            **{name: float(np.mean([c[method][name] for c in clips])) for name in clips[0][method]},
            "worst_mo": min(clip[method]["mo"] for clip in clips),
            "cuts": sum(clip[method]["cuts"] for clip in clips),
        }
        for method in METHODS
    }
