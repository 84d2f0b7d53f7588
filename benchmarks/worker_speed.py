"""The workers' speed and memory, through a real server, on the pilot's simulated footage.

python benchmarks/worker_speed.py scaling|overhead|correction|pieces|memory [--width N]
    [--seconds N] [--size WxH] [--workers N] [--jobs N]
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from unittest import mock

import psutil
from pilot_clips import RATE
from pilot_speed import source
from timing import command

from shotcaller.progress import silent
from shotcaller.rendering import pieces as piecing
from shotcaller.rendering.video import Render, footage_of
from shotcaller.timeline.plan import Plan, Shot, Source, ViewKey
from shotcaller.verbs.arguments import as_size
from shotcaller_inference.settings import models_folder
from tests.support.programs import ffmpeg
from tests.support.server import Server
from tests.support.services import Postgres, Redis, Service, wait_until


def looped(given, path, seconds):
    loop = source(given.width, hevc=False)
    ffmpeg("-stream_loop", -1, "-i", loop, "-t", seconds, "-c", "copy", path)
    return path


def succeeded(api, **request):
    job = api.wait(api.post("jobs/", **request))
    assert job["state"] == "succeeded", job
    return job


def piloted(api, clip, size):
    """Seconds from the end of the upload to the end of the download, and to the proxy."""
    footage = api.upload(api.post("projects/", name="Benchmark")["id"], clip)
    start = time.perf_counter()
    job = succeeded(api, kind="pilot", footage=[footage], options={"size": size})
    api.send("GET", api.get(f"edits/{job['edit']}/")["latest"]["video_url"])
    edit = time.perf_counter() - start
    wait_until(lambda: api.get(f"footage/{footage}/")["proxy_url"], "the proxy")
    return edit, time.perf_counter() - start


def scaling(given, clip, scratch):
    """Celery, Redis and PostgreSQL. The proxy is made before the clock starts."""
    short = looped(given, scratch / "short.mp4", 1)
    with Postgres() as database, Redis() as broker, ExitStack() as workers:
        services = database.environment | broker.environment
        server = workers.enter_context(Server(services))
        api = server.sign_up()
        for core in range(given.workers):
            worker = ["taskset", "-c", core, sys.executable, "-m", "shotcaller", "worker"]
            workers.enter_context(Service([*worker, "--data", server.data], services))
        footage = api.upload(api.post("projects/", name="Long")["id"], clip)
        for _ in range(given.workers):
            piloted(api, short, given.size)
        wait_until(lambda: api.get(f"footage/{footage}/")["proxy_url"], "the proxy")
        start = time.perf_counter()
        succeeded(api, kind="pilot", footage=[footage], options={"size": given.size})
        print(f"{given.workers} one-core worker(s): {time.perf_counter() - start:.1f} s")


def overhead(given, clip, scratch):
    """The server has already run one job, as it has for all but its first."""
    alone, _ = command("pilot", clip, "--size", given.size, "-o", scratch / "out")
    with Server() as server:
        api = server.sign_up()
        piloted(api, looped(given, scratch / "short.mp4", 1), given.size)
        edit, both = piloted(api, clip, given.size)
    print(f"The CLI: {alone:.1f} s. The server: the edit in {edit:.1f} s ({edit / alone:.2f}×)")
    print(f"and the proxy too in {both:.1f} s ({both / alone:.2f}×)")


def panning(given, clip, *ranges, nudge=0):
    """A view that never rests. `nudge` tilts it for 5 s in the middle."""
    middle = given.seconds * RATE // 2
    keys = [
        ViewKey(
            frame=f, yaw=f * 0.7 % 360 - 180, pitch=nudge * (0 <= f - middle < 5 * RATE), fov=80
        )
        for f in range(given.seconds * RATE)
    ]
    shots = [Shot(source="a", start=a, end=b, view=keys[a:b]) for a, b in ranges]
    sources = [Source(id="a", path=clip, projection="equirectangular")]
    return Plan(rate=Fraction(RATE), size=as_size(given.size), sources=sources, shots=shots)


def rendered(plan, video, *earlier):
    start = time.perf_counter()
    Render(plan, footage_of(plan)).write(video, silent, earlier)
    return time.perf_counter() - start


def correction(given, clip, scratch):
    end, video = given.seconds * RATE, scratch / "first.mp4"
    first = rendered(panning(given, clip, (0, end)), video)
    print(f"The first render: {first:.1f} s")
    corrections = {
        "another view for 5 s": panning(given, clip, (0, end), nudge=10),
        "3 s removed": panning(given, clip, (0, end // 2), (end // 2 + 3 * RATE, end)),
    }
    for name, plan in corrections.items():
        again = rendered(plan, scratch / "again.mp4", video)
        print(f"With {name}: {again:.1f} s ({first / again:.1f}× as fast)")


def pieces(given, clip, scratch):
    """One pass with and without pieces, and a join of pieces that are already drawn."""
    plan = panning(given, clip, (7, given.seconds * RATE))
    for name, frames in (("whole", 10**9), ("pieces", piecing.PIECE_FRAMES)) * 3:
        with mock.patch.object(piecing, "PIECE_FRAMES", frames):
            seconds = rendered(plan, video := scratch / f"{name}.mp4")
            print(f"{name}: {seconds:.2f} s, {video.stat().st_size} bytes")
    print(f"joining: {rendered(plan, scratch / 'joined.mp4', video):.2f} s")


def memory(given, clip, scratch):
    with Server() as server:
        api = server.sign_up()
        for count in range(1, given.jobs + 1):
            piloted(api, clip, given.size)
            if count % (given.jobs // 5) == 0:
                family = psutil.Process(server.process.pid).children(recursive=True)
                sizes = [f"{child.memory_info().rss / 2**20:.0f}" for child in family]
                print(f"After {count} jobs, the supervisor and its lanes: {', '.join(sizes)} MB")


CASES = {case.__name__: case for case in (scaling, overhead, correction, pieces, memory)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--width", type=int, default=3840)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--jobs", type=int, default=100)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ |= {"SHOTCALLER_MODELS": str(models_folder()), "SHOTCALLER_CACHE": name}
        clip = looped(given, Path(name, "clip.mp4"), given.seconds)
        CASES[given.case](given, clip, Path(name))
