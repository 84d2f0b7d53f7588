"""Jobs while workers are killed and Redis, Triton and PostgreSQL restart, on the Compose stack.

python -m benchmarks.restarts [--jobs N] [--faults N] [--no-s3]
"""

import json
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import typer

from tests.support.compose import Stack
from tests.support.services import S3
from tests.support.upheaval import Tally, run_calmly, run_in_upheaval, tiny_footage


def endings(stack):
    """How each attempt at a task ended, and how many were not the first, by the workers' logs."""
    counts = Counter()
    for line in (line for worker in stack["worker"] for line in worker.log.splitlines()):
        if line.startswith("{") and "seconds" in (entry := json.loads(line)):
            counts[entry["message"].rpartition(": ")[2]] += 1
            counts["not a first attempt"] += entry["attempt"] > 1
    return counts


def main(jobs: int = 100, faults: int = 32, s3: bool = True):
    with ExitStack() as held:
        scratch = held.enter_context(tempfile.TemporaryDirectory())
        bucket = (held.enter_context(S3()).environment, "s3") if s3 else ()
        stack = held.enter_context(Stack(Path(scratch), *bucket))
        footage, token = tiny_footage(Path(scratch)), stack.sign_up().token
        expected, start = run_calmly(stack, token, footage), time.monotonic()
        tally, made = run_in_upheaval(stack, token, footage, expected, jobs, faults)
        print(f"{tally}\nfaults: {dict(made)}\ntasks: {dict(endings(stack))}")
        print(f"{time.monotonic() - start:.0f} s")
        if tally != Tally(results=jobs):
            sys.exit(stack.worker_problems())


if __name__ == "__main__":
    typer.run(main)
