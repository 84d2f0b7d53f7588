"""`train pilot` and `evaluate pilot`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from shotcaller.cli import options


def train(
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the weights and graphs.")
    ] = Path("pilot-model"),
    steps: Annotated[int, Option(min=1, help="Batches to learn from.")] = 1200,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Train the pilot's selector and regressor on simulated scenes."""
    from shotcaller.cli.display import show_table, shown_progress
    from shotcaller_training.pilot.train import train_pilot

    with shown_progress() as progress:
        scores = train_pilot(output, steps=steps, seed=seed, progress=progress)
    show_table(("On unseen simulated scenes", ""), [(k, f"{v:.3f}") for k, v in scores.items()])
    echo(f"Written to {output}. To use them, copy its .onnx files into the models folder.")


def evaluate(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Clips, each with a label CSV of its name.")
    ],
    as_json: options.Json = False,
) -> None:
    """Score the pilot and the paper's comparisons on labelled 360° clips."""
    from shotcaller.cli.display import show_table, shown_progress
    from shotcaller_training.pilot.evaluation.report import evaluate_pilot, tables

    with shown_progress() as progress:
        report = evaluate_pilot(folder, progress)
    if as_json:
        echo(json.dumps(report, indent=1))
        return
    for header, rows in tables(report):
        show_table(header, rows)
