"""The same steps for either model: split, learn from more and more, score, and report."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Generic, Literal, Protocol

import numpy as np

from shotcaller.progress import Progress, reported, silent
from shotcaller.verbs.trained import house_of, versions_of
from shotcaller_training.folders import REPORT_NAME, model_folder
from shotcaller_training.teaching.report import (
    CURRENT,
    NEW,
    SHIPPED,
    TITLES,
    CurvePoint,
    Report,
    ScoredVideo,
    Standing,
    Video,
    load_report,
)
from shotcaller_training.teaching.splitting import L, Lesson, Split, first, seconds_of, split

CURVE_SHARES = (0.25, 0.5)
"""Of the labels that are learned from, besides none and all."""
FEW_VIDEOS = 3
Scores = dict[str, float]


class Subject(Protocol, Generic[L]):
    """What differs between the pilot and attention. A model is a folder, or None if shipped."""

    @property
    def kind(self) -> Literal["pilot", "attention"]: ...

    @property
    def measures(self) -> dict[str, str]: ...

    def fit(self, classes: Mapping[Path, list[L]], progress: Progress) -> None:
        """Write a model into each folder from its lessons. The last is the one that is kept."""

    def score(self, lesson: L, model: Path | None, *, online: bool = False) -> Scores: ...

    def comparisons(self, lesson: L) -> dict[tuple[str, str], Scores]:
        """By method and its title."""

    def notes(self, lessons: list[L]) -> list[str]: ...


def teach(
    subject: Subject[L],
    lessons: Sequence[L],
    output: Path,
    *,
    current: Path | None = None,
    progress: Progress = silent,
) -> Report:
    """Write a model and its report to `output`. It starts from the shipped weights, not from
    `current`, which may have learned from the videos that are now held out."""
    seen = _learned_by(current)
    parts = split(lessons, seen)
    with model_folder(output, subject.kind) as model, tempfile.TemporaryDirectory() as scratch:
        classes = {Path(scratch, str(n)): first(parts.taught, n) for n in (*CURVE_SHARES, 1)}
        classes = {folder: some for folder, some in classes.items() if some}
        subject.fit(classes, progress)
        *lesser, new = classes
        models = {NEW: new, CURRENT: current} | ({SHIPPED: None} if current else {})
        found = score_all(subject, parts.held_out, models, progress)
        measure = next(iter(subject.measures))

        def point(seconds: float, scores: list[Scores]) -> CurvePoint:
            return CurvePoint(seconds=seconds, score=_mean(parts.held_out, scores)[measure])

        def of(method: str) -> list[Scores]:
            return found[method, TITLES[method]]

        curve = [point(0, of(SHIPPED if current else CURRENT))]
        for folder in reported(lesser, len(lesser), "Drawing the learning curve", progress):
            scores = [subject.score(lesson, folder) for lesson in parts.held_out]
            curve.append(point(seconds_of(classes[folder]), scores))
        report = Report(
            kind=subject.kind,
            measures=subject.measures,
            standings=standings(parts.held_out, found),
            curve=[*curve, point(seconds_of(parts.taught), of(NEW))],
            split=parts.by,
            learned_from=[_video(lesson) for lesson in parts.taught],
            held_out=[
                ScoredVideo(**dict(_video(lesson)), new=now[measure], current=before[measure])
                for lesson, now, before in zip(parts.held_out, of(NEW), of(CURRENT), strict=True)
            ],
            notes=[*_doubts(parts, seen), *subject.notes([*parts.taught, *parts.held_out])],
            versions=versions_of(new),
            house=house_of(new),
        )
        shutil.copytree(new, model, dirs_exist_ok=True)
        (model / REPORT_NAME).write_text(report.model_dump_json(indent=1), encoding="utf-8")
    return report


def score_all(
    subject: Subject[L], lessons: Sequence[L], models: Mapping[str, Path | None], progress: Progress
) -> dict[tuple[str, str], list[Scores]]:
    """By method and title, for each lesson. The first of `models` is also scored online."""
    found: dict[tuple[str, str], list[Scores]] = {}
    leader = next(iter(models))
    for lesson in reported(lessons, len(lessons), "Scoring", progress):
        each = {(key, TITLES[key]): subject.score(lesson, model) for key, model in models.items()}
        online = subject.score(lesson, models[leader], online=True)
        each["online", f"{TITLES[leader]}, online"] = online
        for method, scores in (each | subject.comparisons(lesson)).items():
            found.setdefault(method, []).append(scores)
    return found


def standings(
    lessons: Sequence[Lesson], found: Mapping[tuple[str, str], list[Scores]]
) -> list[Standing]:
    return [
        Standing(method=method, title=title, scores=_mean(lessons, scores))
        for (method, title), scores in found.items()
    ]


def _mean(lessons: Sequence[Lesson], scores: list[Scores]) -> Scores:
    """Each labelled second counts the same."""
    weights = [lesson.seconds for lesson in lessons]
    return {
        key: round(float(np.average([each[key] for each in scores], weights=weights)), 4)
        for key in scores[0]
    }


def _video(lesson: Lesson) -> Video:
    return Video(name=lesson.name, seconds=lesson.seconds, fingerprints=sorted(lesson.fingerprints))


def _learned_by(model: Path | None) -> frozenset[str]:
    if model is None or not (model / REPORT_NAME).exists():
        return frozenset()
    return frozenset(f for video in load_report(model).learned_from for f in video.fingerprints)


def _doubts(parts: Split[L], seen: frozenset[str]) -> list[str]:
    doubts = []
    if parts.by == "time":
        doubts.append(
            "There is only one video, so its last fifth was held out. The people and the place "
            "are the same, so the new model is likely to do worse on another video."
        )
    elif len({lesson.fingerprints for lesson in parts.held_out}) < FEW_VIDEOS:
        doubts.append(
            f"Fewer than {FEW_VIDEOS} videos were held out, so a small difference may be chance."
        )
    if parts.by == "video" and any(lesson.fingerprints & seen for lesson in parts.held_out):
        doubts.append("The current model learned from a held-out video, which flatters it.")
    return doubts
