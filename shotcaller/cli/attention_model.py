"""`train attention` and `evaluate attention`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from shotcaller.cli import options

Folder = Annotated[
    Path,
    Argument(metavar="DIR", help="Holds turns/, pose/, cameras.csv, and gaze/ or cuts/ as labels."),
]


def train(
    folder: Folder,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the weights and graphs.")
    ] = Path("attention-model"),
    fine_tune: Annotated[
        bool, Option("--fine-tune", help="Start from the shipped weights.")
    ] = False,
    steps: Annotated[int, Option(min=1, help="Batches to learn from.")] = 3000,
    windows: Annotated[int, Option(min=1, max=1024, help="Stretches of 40 s in each batch.")] = 16,
    seed: Annotated[int, Option(min=0, max=2**32)] = 0,
) -> None:
    """Train the joint-attention model on labelled gaze, or on an editor's cuts."""
    from shotcaller.cli.display import shown_progress
    from shotcaller_training.attention.meetings import read_meetings
    from shotcaller_training.attention.train import SHIPPED_WEIGHTS, train_attention

    with shown_progress() as progress:
        train_attention(
            read_meetings(folder),
            output,
            steps=steps,
            windows=windows,
            seed=seed,
            start_from=SHIPPED_WEIGHTS if fine_tune else None,
            progress=progress,
        )
    echo(f"Written to {output}. To use them, copy its .onnx files into the models folder.")


def evaluate(
    folder: Folder,
    as_json: options.Json = False,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="Score a model that `train attention` wrote.")
    ] = None,
    online: Annotated[
        bool, Option("--online", help="Score the model that never looks ahead.")
    ] = False,
) -> None:
    """Score how often the model, the speaker and the focal points name the joint attention."""
    from shotcaller.cli.display import show_table, shown_progress
    from shotcaller_training.attention.evaluate import evaluate_attention

    with shown_progress() as progress:
        report = evaluate_attention(folder, model, online=online, progress=progress)
    if as_json:
        echo(json.dumps(report, indent=1))
        return
    rows = [*report["meetings"].items(), ("All", report)]
    show_table(
        ("Meeting", "Moments", "Model", "Speaker", "Focal points"),
        [
            (name, str(row["moments"]), *(f"{share:.3f}" for share in row["accuracy"].values()))
            for name, row in rows
        ],
    )
