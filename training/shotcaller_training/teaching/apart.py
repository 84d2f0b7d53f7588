"""Fitting networks in a process of its own, so that a worker is not left holding torch."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from shotcaller.progress import Progress
from shotcaller_inference.errors import ModelError

STAGE = "Training"
MARK = "done "


def fit_apart(function: str, orders: Sequence[Mapping[str, object]], progress: Progress) -> None:
    """Call `module:function` with each order's keywords, and with `progress`."""
    progress(STAGE, 0)
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        pickle.dump(orders, given)
        given.seek(0)
        command = [sys.executable, "-Pm", __name__, function]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=given, stdout=pipe, stderr=errors, text=True) as child:
            try:
                for line in child.stdout or ():
                    if line.startswith(MARK):
                        progress(STAGE, float(line.removeprefix(MARK)))
            except BaseException:
                child.kill()
                raise
        if child.returncode:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").strip().splitlines()
            raise ModelError(f"training stopped: {lines[-1] if lines else 'it was killed'}")


def _tell(index: int, count: int, _stage: str, share: float) -> None:
    print(f"{MARK}{(index + share) / count}", flush=True)


def _main(function: str) -> None:
    import torch

    # These networks are too small for a second thread to repay its waiting.
    torch.set_num_threads(1)
    orders = pickle.load(sys.stdin.buffer)
    for index, order in enumerate(orders):
        Path(order["folder"]).mkdir(exist_ok=True)
        resolve_name(function)(**order, progress=partial(_tell, index, len(orders)))


if __name__ == "__main__":
    _main(sys.argv[1])
