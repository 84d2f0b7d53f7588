"""What more workers gain, and what many jobs do to their memory, through a real server.

python benchmarks/worker_speed.py scaling|memory [--seconds N] [--size WxH] [--workers N] [--jobs N]
"""

import argparse
import sys
import time
from contextlib import ExitStack

import psutil
from doors import empty_cache, finished, served
from sphere_inputs import loop, looped

from tests.support.server import Server
from tests.support.services import Postgres, Redis, Service, wait_until

WIDTH = 960


def scaling(given, clip):
    """Celery, Redis and PostgreSQL. The proxy is made before the clock starts."""
    short = looped(clip, 1, clip.with_name("short.mp4"))
    with Postgres() as database, Redis() as broker, ExitStack() as workers:
        services = database.environment | broker.environment
        server = workers.enter_context(Server(services))
        api = server.sign_up()
        for core in range(given.workers):
            worker = ["taskset", "-c", core, sys.executable, "-m", "shotcaller", "worker"]
            workers.enter_context(Service([*worker, "--data", server.data], services))
        footage = api.upload(api.post("projects/", name="Long")["id"], clip)
        for _ in range(given.workers):
            served(api, "pilot", [short], size=given.size)
        wait_until(lambda: api.get(f"footage/{footage}/")["proxy_url"], "the proxy")
        start = time.perf_counter()
        finished(api, kind="pilot", footage=[footage], options={"size": given.size})
        print(f"{given.workers} one-core worker(s): {time.perf_counter() - start:.1f} s")


def memory(given, clip):
    with Server() as server:
        api = server.sign_up()
        for count in range(1, given.jobs + 1):
            served(api, "pilot", [clip], size=given.size)
            if count % (given.jobs // 5) == 0:
                family = psutil.Process(server.process.pid).children(recursive=True)
                sizes = [f"{child.memory_info().rss / 2**20:.0f}" for child in family]
                print(f"After {count} jobs, the supervisor and its lanes: {', '.join(sizes)} MB")


if __name__ == "__main__":
    cases = {"scaling": scaling, "memory": memory}
    parser = argparse.ArgumentParser()
    parser.add_argument("case", choices=cases)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--size", default="640x360")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--jobs", type=int, default=100)
    given = parser.parse_args()
    with empty_cache() as scratch:
        cases[given.case](given, looped(loop(WIDTH), given.seconds, scratch / "clip.mp4"))
