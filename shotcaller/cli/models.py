"""`models`."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option, echo


def models(
    triton: Annotated[
        Path | None, Option(metavar="FOLDER", help="Also write Triton's model repository here.")
    ] = None,
    gpu: Annotated[bool, Option("--gpu", help="That Triton has an NVIDIA GPU.")] = False,
) -> None:
    """Fetch and check every model, so that later jobs work offline or on Triton."""
    from shotcaller.cli.display import show_table, shown_progress
    from shotcaller_inference import settings, store

    if gpu and not triton:
        raise BadParameter("--gpu describes a Triton server, so it needs --triton FOLDER")
    with shown_progress():
        if triton:
            from shotcaller_inference.triton.repository import build_repository

            files = build_repository(triton, for_gpu=gpu)
        else:
            files = store.all_models() | {"detector on a GPU": store.detector(for_gpu=True)}
    rows = [(name, file.info.version, str(file.checked_path())) for name, file in files.items()]
    show_table(("Model", "Version", "File"), rows)
    if triton:
        echo(f"Triton's model repository for a {'GPU' if gpu else 'CPU'} is in {triton}.")
    else:
        folder = settings.models_folder()
        echo(f"To work offline, copy {folder} and set SHOTCALLER_MODELS to the copy.")
