"""`python -m shotcaller_inference.triton.health HOST:PORT` fails unless Triton really answers.

Its own readiness is no proof: with the wrong NumPy it is ready, and every tensor is empty.
"""

import sys

import numpy as np

from shotcaller_inference import store
from shotcaller_inference.errors import ModelError
from shotcaller_inference.triton.client import TritonBackend
from shotcaller_inference.triton.configs import trial_inputs
from shotcaller_inference.triton.connection import Connection


def check(address: str) -> dict[str, str]:
    """Run each model once, and give its version."""
    backend = TritonBackend(Connection(address, timeout_seconds=20, patience_seconds=0))
    versions = {}
    for model in store.model_names():
        outputs = backend.run(model, trial_inputs(backend.config(model)))
        if not all(np.isfinite(array).all() for array in outputs.values()):
            raise ModelError(f"Triton at {address}: {model} gives values that are not numbers")
        versions[model] = backend.describe(model).version
    return versions


if __name__ == "__main__":
    try:
        check(sys.argv[1])
    except ModelError as error:
        sys.exit(str(error))
