"""The commands, and how a failure reaches the user."""

import os
import signal
import sys
from typing import NoReturn

import typer

from shotcaller.cli import (
    attention_model,
    backup,
    cut,
    demo,
    doctor,
    editing,
    export,
    live,
    models,
    pilot_model,
    replan,
    serve,
    worker,
)

app = typer.Typer(
    name="shotcaller",
    help="An automatic video director for 360° and multi-camera footage.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
train = typer.Typer(help="Train one of Shotcaller's own models.", no_args_is_help=True)
evaluate = typer.Typer(help="Score a director against labels.", no_args_is_help=True)

for command in (
    serve.serve,
    worker.worker,
    editing.pilot,
    cut.cut,
    live.live,
    replan.replan,
    editing.render,
    export.export,
    demo.demo,
    doctor.doctor,
    models.models,
    backup.backup,
    backup.restore,
    serve.password,
):
    app.command()(command)
train.command("pilot")(pilot_model.train)
evaluate.command("pilot")(pilot_model.evaluate)
train.command("attention")(attention_model.train)
evaluate.command("attention")(attention_model.evaluate)
app.add_typer(train, name="train")
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    # Unwinding, rather than dying on the spot, is what removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Our matrices are small, and BLAS threads that wait by spinning take the decoders' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="shotcaller")
    except Exception as error:
        from shotcaller import InputError, ModelError

        if isinstance(error, InputError):
            _fail(error, 2)
        if isinstance(error, ModelError | OSError):
            _fail(error, 1)
        raise


def _fail(error: Exception, status: int) -> NoReturn:
    typer.echo(f"Error: {error}", err=True)
    sys.exit(status)
