"""`train pilot` and `evaluate pilot`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from shotcaller.cli import options
from shotcaller.errors import InputError


def train(
    labelled: Annotated[
        list[Path] | None,
        Argument(
            metavar="[DIR]...",
            help="Clips, each with a label CSV of its name; or a plan with follow or view pins.",
        ),
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the weights and graphs.")
    ] = Path("pilot-model"),
    current: options.Current = None,
    steps: Annotated[
        int | None, Option(min=1, help="Batches to learn from.  [default: to suit the labels]")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32)] = 0,
) -> None:
    """Teach the pilot your own subjects. With no DIR, train it afresh on simulated scenes."""
    from shotcaller.cli.display import show_table, shown_progress

    if labelled:
        from shotcaller.cli.teaching import teach_and_show
        from shotcaller_inference.backend import default_backend
        from shotcaller_training.teaching.pilot import PilotSubject
        from shotcaller_training.teaching.spheres import lessons_in

        subject = PilotSubject(default_backend(), steps, seed)
        teach_and_show(subject, partial(lessons_in, labelled, subject.backend), output, current)
        return
    if current:
        raise InputError("--current needs labelled clips to score on")

    from shotcaller_training.pilot.train import train_pilot

    with shown_progress() as progress:
        scores = train_pilot(output, steps=steps or 1200, seed=seed, progress=progress)
    show_table(("On unseen simulated scenes", ""), [(k, f"{v:.3f}") for k, v in scores.items()])
    echo(f"Written to {output}. To use it, give `--model {output}`.")


def evaluate(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Clips, each with a label CSV of its name.")
    ],
    as_json: options.Json = False,
    model: options.Model = None,
) -> None:
    """Score the pilot and the paper's comparisons on labelled 360° clips."""
    from shotcaller.cli.display import show_table, shown_progress
    from shotcaller.verbs.trained import backend_with
    from shotcaller_training.pilot.evaluation.report import evaluate_pilot, tables

    with shown_progress() as progress:
        report = evaluate_pilot(folder, progress, backend_with(model, "pilot"))
    if as_json:
        echo(json.dumps(report, indent=1))
        return
    for header, rows in tables(report):
        show_table(header, rows)
