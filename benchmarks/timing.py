"""Timing whole commands, as a user would."""

import os
import subprocess
import sys
import time


def timed(*command, **options):
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    quiet = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    process = subprocess.Popen([*map(str, command)], **quiet, **options)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def command(*arguments, **options):
    return timed(sys.executable, "-m", "shotcaller", *arguments, **options)
