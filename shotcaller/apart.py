"""Calling a function in a process of its own.

`multiprocessing` would run a library user's script again, unless it guards against that.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import TypeVar, cast

from shotcaller.errors import InputError
from shotcaller.progress import Progress

R = TypeVar("R")


def apart(function: Callable[..., R], *arguments: object, progress: Progress | None = None) -> R:
    """`function` must be importable. With `progress`, it is given one as its last argument.

    An `InputError` in it is raised here, and any other failure as a `ChildProcessError`.
    """
    command = [sys.executable, "-Pm", __name__]
    # Several of these run at once, and BLAS threads that wait by spinning would take their cores.
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryFile() as call, tempfile.TemporaryFile() as errors:
        pickle.dump((function, arguments, progress is not None), call)
        call.seek(0)
        with subprocess.Popen(
            command, stdin=call, stdout=subprocess.PIPE, stderr=errors, env=variables
        ) as child:
            try:
                while child.stdout and child.stdout.peek(1):  # type: ignore[attr-defined]
                    kind, value = pickle.load(child.stdout)
                    if kind == "result":
                        return cast(R, value)
                    if kind == "error":
                        raise value
                    if progress:
                        progress(*value)
            except BaseException:
                child.kill()
                raise
        errors.seek(0)
        lines = errors.read().decode(errors="replace").strip().splitlines()
    raise ChildProcessError(lines[-1] if lines else "it was killed")


def _answer() -> None:
    # Whatever a library prints must not fall among the messages.
    with os.fdopen(os.dup(1), "wb") as parent:
        os.dup2(2, 1)

        def send(kind: str, value: object) -> None:
            pickle.dump((kind, value), parent)
            parent.flush()

        function, arguments, reports = pickle.load(sys.stdin.buffer)
        progress = [lambda *news: send("progress", news)] if reports else []
        try:
            send("result", function(*arguments, *progress))
        except InputError as error:
            send("error", error)


if __name__ == "__main__":
    _answer()
