"""Real workers, under a real server."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import redis
from filelock import FileLock

from shotcaller_web.jobs.dispatch import CELERY_TASK, celery_app
from shotcaller_workers.disk import RESERVE_BYTES
from shotcaller_workers.failures import FULL_DISK
from tests.support.numbered import numbers_in
from tests.support.programs import shotcaller
from tests.support.server import Server
from tests.support.services import Redis, Service, wait_until
from tests.workers.driving import plan_json

ON_A_SMALL_DISK = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=1g none "$0" && exec "$@"']


class Studio:
    def __init__(self, server, footage):
        self.api, self.name = server.sign_up(), footage.name
        self.project = self.api.post("projects/", name="Film")["id"]
        self.footage = self.api.upload(self.project, footage)

    def ready(self):
        wait_until(lambda: self.api.get(f"footage/{self.footage}/")["proxy_url"], "the proxy")
        return self

    def render(self, frames, **options):
        plan = plan_json(self.name, (0, frames), **options)
        edit = self.api.post("edits/", project=self.project, name="Edit", plan=plan)
        return self.api.post("jobs/", kind="render", edit=edit["id"])

    def under_way(self, job):
        wait_until(lambda: self.api.get(f"jobs/{job['id']}/")["progress"] > 0, "some progress")
        return job

    def frames_of(self, job, folder):
        assert self.api.wait(job)["state"] == "succeeded"
        url = self.api.get(f"edits/{job['edit']}/")["latest"]["video_url"]
        (video := folder / "video.mp4").write_bytes(self.api.send("GET", url).content)
        return numbers_in(video)


def render_lane(server):
    def find():
        for child in psutil.Process(server.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):  # FFmpeg comes and goes.
                if child.cmdline()[-2:] == ["observe", "render"]:
                    return child
        return None

    return wait_until(find, "the lane")


def test_the_local_worker_outlives_a_lane_and_keeps_quick_work_moving(numbered, tmp_path):
    with Server({"SHOTCALLER_LEASE_SECONDS": "3600"}) as server:
        studio = Studio(server, numbered).ready()
        # It has had no task, so the only lock that it could hold is that of starting up.
        with FileLock(server.data / "lock"):
            (rendering := render_lane(server)).suspend()
        long = studio.render(1200, size=(3840, 2160))
        studio.footage = studio.api.upload(studio.project, numbered.with_name("silent.mp4"))
        studio.ready()
        rendering.resume()
        studio.under_way(long)
        assert studio.api.post(f"jobs/{long['id']}/cancel/")["state"] == "cancelled"

        job = studio.under_way(studio.render(1200))
        render_lane(server).kill()
        assert studio.frames_of(job, tmp_path) == list(range(1200))

        everyone = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        wait_until(
            lambda: not any(p.is_running() and p.status() != "zombie" for p in everyone),
            "the worker to follow the server",
        )


def test_under_celery_a_lost_or_repeated_message_loses_and_repeats_no_job(numbered, tmp_path):
    """A message comes again when its task outlasts Redis's visibility timeout."""
    with Redis() as broker, Server(broker.environment) as server:
        studio, sender = Studio(server, numbered), celery_app(broker.url)
        with redis.Redis.from_url(broker.url) as queues:
            assert queues.llen("quick") == 1
        broker.restart()
        command = [sys.executable, "-m", "shotcaller", "worker", "--data", server.data]
        variables = {"SHOTCALLER_LEASE_SECONDS": "3600", "SHOTCALLER_SLOTS": "2"}
        with Service(command, broker.environment | variables) as worker, sender:
            studio.ready()
            broker.kill()
            jobs = [studio.render(frames) for frames in (800, 10, 20, 30, 40, 50)]
            broker.start()
            for queue in ("quick", "render") * 3:
                sender.send_task(CELERY_TASK, [studio.under_way(jobs[0])["id"]], queue=queue)
            for job, frames in zip(jobs, (800, 10, 20, 30, 40, 50), strict=True):
                assert studio.frames_of(job, tmp_path) == list(range(frames))
            wait_until(lambda: worker.log.count('"stage": "join"') >= len(jobs), "the log")
            worker.stop()
            assert worker.log.count('"stage": "join"') == len(jobs)
            assert worker.process.returncode == 0


def test_a_full_disk_fails_the_job_and_harms_nothing_else(numbered, tmp_path):
    if subprocess.run([*ON_A_SMALL_DISK, tmp_path, "true"], check=False).returncode:
        pytest.skip("a small disk cannot be mounted here")
    server = Server(data=tmp_path / "data")
    server.command = [*ON_A_SMALL_DISK, tmp_path, *server.command]
    with server:
        studio = Studio(server, numbered).ready()
        earlier = studio.api.wait(studio.render(30))
        disk = Path(f"/proc/{server.process.pid}/root{tmp_path}")
        left = psutil.disk_usage(str(disk)).free
        subprocess.run(
            ["fallocate", "-l", str(left - RESERVE_BYTES // 2), disk / "other"], check=True
        )

        job = studio.render(60)
        assert studio.api.wait(job)["error"] == FULL_DISK
        assert studio.frames_of(earlier, tmp_path) == list(range(30))
        (disk / "other").unlink()
        assert studio.api.wait(studio.api.post(f"jobs/{job['id']}/retry/"))["state"] == "succeeded"


def test_an_unknown_queue_is_refused(tmp_path):
    refusal = shotcaller("worker", "--data", tmp_path, "--queues", "quick,slow", status=2)
    assert "queue 'slow': use quick, prepare, observe, render" in refusal.stderr
