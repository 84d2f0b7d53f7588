"""Timing a job as a user would run it: as a command, as a library call, or through a server."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from unittest import mock

import inputs  # noqa: F401 - It puts the tests' support on the path.

import shotcaller
from shotcaller_inference.settings import models_folder
from tests.support.services import wait_until

PATIENCE_SECONDS = 24 * 3600


def timed(*command, **options):
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen([*map(str, command)], **quiet, **options)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def command(*arguments, **options):
    return timed(sys.executable, "-m", "shotcaller", *arguments, **options)


@contextmanager
def empty_cache():
    """Gives a scratch folder. The models stay where they are."""
    with tempfile.TemporaryDirectory() as name:
        folders = {"SHOTCALLER_MODELS": str(models_folder()), "SHOTCALLER_CACHE": name}
        with mock.patch.dict(os.environ, folders):
            yield Path(name)


def apart(function, *arguments):
    """In a process of its own, since a command's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def library(verb, warming, arguments, **options):
    """Seconds for a call, in a program that has already made one with the arguments `warming`."""
    return apart(_second_call, verb, warming, arguments, options)


def _second_call(verb, warming, arguments, options):
    getattr(shotcaller, verb)(*warming, **options)
    start = time.perf_counter()
    getattr(shotcaller, verb)(*arguments, **options)
    return time.perf_counter() - start


def finished(api, **request):
    """Runs a job on a server, and downloads its video."""
    made = api.post("jobs/", **request)
    wait_until(
        lambda: api.get(f"jobs/{made['id']}/")["finished_at"], "a job", PATIENCE_SECONDS, 0.2
    )
    job = api.get(f"jobs/{made['id']}/")
    assert job["state"] == "succeeded", job
    if video := api.get(f"edits/{job['edit']}/")["latest"]["video_url"]:
        for _ in api.send("GET", video, stream=True).iter_content(2**20):
            pass
    return job


def served(api, kind, files, **options):
    """The job, and the seconds from the end of the upload to its download, and to every proxy."""
    project = api.post("projects/", name="Benchmark")["id"]
    footage = [api.upload(project, file) for file in files]
    start = time.perf_counter()
    job = finished(api, kind=kind, footage=footage, options=options)
    edit = time.perf_counter() - start
    for each in footage:
        wait_until(
            lambda at=each: api.get(f"footage/{at}/")["proxy_url"], "a proxy", PATIENCE_SECONDS
        )
    return job, edit, time.perf_counter() - start
