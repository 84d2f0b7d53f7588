"""Fitting networks in a process of its own, so that a worker is not left holding torch."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Any

from shotcaller.apart import apart
from shotcaller.progress import Progress
from shotcaller_inference.errors import ModelError

STAGE = "Training"
Orders = Sequence[Mapping[str, Any]]


def fit_apart(function: str, orders: Orders, progress: Progress) -> None:
    """Call `module:function` with each order's keywords, and with `progress`."""
    progress(STAGE, 0)
    try:
        apart(_fit, function, orders, progress=progress)
    except ChildProcessError as error:
        raise ModelError(f"training stopped: {error}") from error


def _fit(function: str, orders: Orders, progress: Progress) -> None:
    import torch

    # These networks are too small for a second thread to repay its waiting.
    torch.set_num_threads(1)
    for index, order in enumerate(orders):

        def report(_: str, share: float, done: int = index) -> None:
            progress(STAGE, (done + share) / len(orders))

        order["folder"].mkdir(exist_ok=True)
        resolve_name(function)(**order, progress=report)
