"""`train attention` and `evaluate attention`."""

import json
from pathlib import Path
from typing import Annotated, Literal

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
    leave_out: Annotated[
        str | None, Option(metavar="GROUP", help="Keep this group's meetings for scoring.")
    ] = None,
    only: Annotated[
        Literal["offline", "online"] | None, Option(help="Train one of the two networks.")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="Batches to learn from.  [default: 2000; 200 to fine-tune]")
    ] = None,
    windows: Annotated[int, Option(min=1, max=1024, help="Stretches of 30 s in each batch.")] = 16,
    loss: Annotated[Literal["full", "mae"], Option(help="`mae` is the paper's alone.")] = "full",
    seed: Annotated[int, Option(min=0, max=2**32)] = 0,
) -> None:
    """Train the joint-attention model on labelled gaze, or on an editor's cuts."""
    from shotcaller.cli.display import shown_progress
    from shotcaller_training.attention.meetings import read_meetings
    from shotcaller_training.attention.train import LOSSES, SHIPPED_WEIGHTS, train_attention

    with shown_progress() as progress:
        train_attention(
            read_meetings(folder, leave_out=leave_out),
            output,
            steps=steps or (200 if fine_tune else 2000),
            windows=windows,
            loss=LOSSES[loss],
            seed=seed,
            start_from=SHIPPED_WEIGHTS if fine_tune else None,
            modes=[only == "online"] if only else [False, True],
            progress=progress,
        )
    echo(f"Written to {output}. To use them, copy its .onnx files into the models folder.")


def evaluate(
    folder: Folder,
    as_json: options.Json = False,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="Score a model that `train attention` wrote.")
    ] = None,
    group: Annotated[
        str | None, Option("--group", metavar="GROUP", help="Score this group's meetings alone.")
    ] = None,
    online: Annotated[
        bool, Option("--online", help="Score the model that never looks ahead.")
    ] = False,
) -> None:
    """Score how often the model, the speaker and the focal points name the joint attention."""
    from shotcaller.cli.display import show_table, shown_progress
    from shotcaller_training.attention.evaluate import evaluate_attention

    with shown_progress() as progress:
        report = evaluate_attention(folder, model, group=group, online=online, progress=progress)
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
