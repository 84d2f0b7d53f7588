"""What `train pilot DIR`, `train attention --edl` and `evaluate attention --edl` share."""

import json
from collections.abc import Callable
from pathlib import Path

from typer import echo

from shotcaller.cli.display import show_table, shown_progress
from shotcaller.errors import InputError
from shotcaller.progress import Progress
from shotcaller.verbs.trained import backend_with
from shotcaller_training.folders import model_folder
from shotcaller_training.teaching.course import Subject, score_all, standings, teach
from shotcaller_training.teaching.report import CURRENT, NEW, SHIPPED, standings_table
from shotcaller_training.teaching.splitting import L


def teach_and_show(
    subject: Subject[L], gather: Callable[[Progress], list[L]], output: Path, current: Path | None
) -> None:
    _check(subject, current)
    if current and current.resolve() == output.resolve():
        raise InputError(f"{output}: holds the current model, which may prove better; give another")
    # Entered first, so that a folder that cannot be written is refused before the slow work.
    with model_folder(output, subject.kind) as draft, shown_progress() as progress:
        report = teach(subject, gather(progress), draft, current=current, progress=progress)
    for header, rows in report.tables():
        show_table(header, rows)
    for note in report.notes:
        echo(note)
    if report.score(NEW) <= report.score(CURRENT):
        echo("The new model is no better than the current one on the held-out labels.")
    echo(f"Written to {output}. To use it, give `--model {output}`.")


def score_and_show(
    subject: Subject[L], gather: Callable[[Progress], list[L]], model: Path | None, *, as_json: bool
) -> None:
    _check(subject, model)
    with shown_progress() as progress:
        if not (lessons := [lesson for lesson in gather(progress) if lesson.seconds]):
            raise InputError("there are no labels to score on")
        models: dict[str, Path | None] = {NEW: model} if model else {}
        rows = standings(lessons, score_all(subject, lessons, models | {SHIPPED: None}, progress))
    if as_json:
        echo(json.dumps({row.method: row.scores for row in rows}, indent=1))
    else:
        show_table(*standings_table(subject.measures, rows))


def _check(subject: Subject[L], model: Path | None) -> None:
    backend_with(model, "pilot" if subject.kind == "pilot" else "cut")
