"""`train attention` and `evaluate attention`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, echo

from shotcaller.cli import options
from shotcaller.errors import InputError

if TYPE_CHECKING:
    from shotcaller.progress import Progress
    from shotcaller_training.teaching.conversations import MeetingLesson

Folder = Annotated[
    Path | None,
    Argument(
        metavar="[DIR]",
        help="Holds turns/, pose/, cameras.csv, and gaze/ or cuts/ as labels. With --edl, it is "
        "the footage: a plan of it, a room.toml, or a folder of the files.",
    ),
]
Edls = Annotated[
    list[str] | None,
    Option(
        metavar="FILE[=DIR]",
        help="An editor's CMX 3600 EDL, and its own footage if that is not DIR or beside it.",
    ),
]
NoHeads = Annotated[bool, Option("--no-heads", help="With --edl, use the sound alone.")]


def train(
    folder: Folder = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the weights and graphs.")
    ] = Path("attention-model"),
    edl: Edls = None,
    current: options.Current = None,
    no_heads: NoHeads = False,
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
    """Train the joint-attention model on labelled gaze, or learn a house style from EDLs."""
    from shotcaller.cli.display import shown_progress

    if edl:
        from shotcaller.cli.teaching import teach_and_show
        from shotcaller_inference.backend import default_backend
        from shotcaller_training.teaching.attention import AttentionSubject

        if leave_out or only or loss != "full":
            raise InputError("--leave-out, --only and --loss do not go with --edl")
        subject = AttentionSubject(default_backend(), steps, seed)
        teach_and_show(subject, partial(_lessons, edl, folder, no_heads), output, current)
        return
    if folder is None or current:
        raise InputError("give a folder of labelled meetings, or --edl, which --current needs")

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
    echo(f"Written to {output}. To use it, give `--model {output}`.")


def evaluate(
    folder: Folder = None,
    edl: Edls = None,
    no_heads: NoHeads = False,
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

    if edl:
        from shotcaller.cli.teaching import score_and_show
        from shotcaller_inference.backend import default_backend
        from shotcaller_training.teaching.attention import AttentionSubject

        if group or online:
            raise InputError("--group and --online do not go with --edl, which scores online too")
        subject = AttentionSubject(default_backend())
        score_and_show(subject, partial(_lessons, edl, folder, no_heads), model, as_json=as_json)
        return
    if folder is None:
        raise InputError("give a folder of labelled meetings, or --edl")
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


def _lessons(
    edls: list[str], footage: Path | None, no_heads: bool, progress: "Progress"
) -> "list[MeetingLesson]":
    from shotcaller_inference.backend import default_backend
    from shotcaller_training.teaching.conversations import lessons_from

    parts = [(text, "", "") if Path(text).is_file() else text.partition("=") for text in edls]
    cuts = [(Path(edl), Path(own or footage or Path(edl).parent)) for edl, _, own in parts]
    return lessons_from(cuts, default_backend(), progress, heads=not no_heads)
