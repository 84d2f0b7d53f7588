"""What it costs to run the models on Triton rather than in-process, and whether the plans agree.

python -m benchmarks.triton_overhead CLIP_360
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np

import shotcaller
from shotcaller_inference import settings, store
from shotcaller_inference.in_process import InProcessBackend
from shotcaller_inference.triton.client import TritonBackend
from shotcaller_inference.triton.configs import trial_inputs
from shotcaller_inference.triton.connection import Connection
from tests.support.services import Triton


def clocked(action, *arguments, **options):
    start = time.perf_counter()
    result = action(*arguments, **options)
    return time.perf_counter() - start, result


def calls_a_second(backend, model, inputs, callers, calls=2000):
    with ThreadPoolExecutor(callers) as threads:
        seconds, _ = clocked(list, threads.map(lambda _: backend.run(model, inputs), range(calls)))
    return calls / seconds


def pilot_from_cold(clip, backend):
    with tempfile.TemporaryDirectory() as os.environ["SHOTCALLER_CACHE"]:
        return clocked(shotcaller.pilot, clip, backend=backend)


def main(clip):
    os.environ["SHOTCALLER_MODELS"] = str(settings.models_folder())
    with Triton() as triton:
        local, remote = InProcessBackend(), TritonBackend(Connection(triton.url))
        for model in store.model_names():
            inputs, repeats = trial_inputs(remote.config(model)), 50
            if model == "detector":
                inputs, repeats = {"images": np.zeros((1, 384, 1024, 3), np.uint8)}, 9
            here, there = (
                1000 * median(clocked(backend.run, model, inputs)[0] for _ in range(repeats))
                for backend in (local, remote)
            )
            print(f"{model}: {here:.2f} ms in-process, {there:.2f} ms on Triton")
        inputs = trial_inputs(remote.config("pilot_regressor"))
        for callers in 1, 16:
            rate = calls_a_second(remote, "pilot_regressor", inputs, callers)
            print(f"pilot_regressor on Triton, {callers} at once: {rate:.0f} calls a second")
        pilot_from_cold(clip, local)
        (here, expected), (there, plan) = (pilot_from_cold(clip, each) for each in (local, remote))
        print(f"pilot, no render: {here:.1f} s in-process, {there:.1f} s on Triton")
        print(f"same plan: {plan == expected}")


if __name__ == "__main__":
    main(sys.argv[1])
