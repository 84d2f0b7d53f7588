"""Calling a function in a process of its own.

Decoding sound returns to Python for every 20 ms of it, so threads that do it mostly wait for each
other. `multiprocessing` would run a library user's script again, unless it guards against that.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar, cast

from shotcaller.errors import InputError

R = TypeVar("R")


def apart(function: Callable[..., R], *arguments: object) -> R:
    """`function` must be importable. An `InputError` in it is raised here."""
    call = pickle.dumps((function, arguments))
    command = [sys.executable, "-Pm", __name__]
    # Several of these run at once, and BLAS threads that wait by spinning would take their cores.
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    result = pickle.loads(subprocess.check_output(command, input=call, env=variables))
    if isinstance(result, InputError):
        raise result
    return cast(R, result)


if __name__ == "__main__":
    called, given = pickle.load(sys.stdin.buffer)
    try:
        outcome = called(*given)
    except InputError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)
