"""Jobs on tiny clips, while a stack's workers are killed and its services restarted."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle

import av
import requests

from tests.support import spheres
from tests.support.meetings import simulate, write_camera
from tests.support.server import Client
from tests.support.services import wait_until

FAULTS = (
    ("worker", "kill"),
    ("triton", "kill"),
    ("redis", "kill"),
    ("postgres", "kill"),
    ("worker", "kill"),
    ("triton", "stop"),
    ("redis", "stop"),
    ("postgres", "stop"),
)
AWAY_SECONDS = 1
STALL_SECONDS = 240
OPTIONS = {"pilot": {"size": "160x90"}, "cut": {"synced": True}}


def tiny_footage(folder):
    """By kind of job: 1 s of a simulated 360° skater, and 6 s of two simulated speakers."""
    meeting = simulate([("Ana", 0.2, 2.8), ("Ben", 3.2, 5.8)], seconds=6)
    return {
        "pilot": [
            spheres.film(folder / "skater_360.mp4", 1, lambda t: (30 * t, -10, 40), width=512)
        ],
        "cut": [
            write_camera(folder / f"{name}.mov", meeting.microphone(name, -15, 0), colour=colour)
            for name, colour in zip(meeting.people, ("red", "blue"), strict=True)
        ],
    }


class PatientClient(Client):
    """It asks again while the server says that its database is away."""

    def send(self, method, path, **options):
        def answered():
            with suppress(requests.ConnectionError):
                url = path if "://" in path else self.api + path
                answer = self.http.request(method, url, **options)
                return [answer] if answer.status_code != 503 else None

        (answer,) = wait_until(answered, f"an answer to {method} {path}", every=0.3)
        assert answer.ok, f"{method} {path}: {answer.status_code} {answer.text}"
        return answer

    def every(self, path, **query):
        page = self.get(path, limit=200, **query)
        return page["results"] + (self.every(page["next"]) if page["next"] else [])

    def order(self, name, kind, footage):
        body = {"kind": kind, "name": name, "footage": footage, "options": OPTIONS[kind]}
        return self.send("POST", "jobs/", json=body, headers={"Idempotency-Key": name}).json()

    def outcome(self, edit, scratch):
        """The plan's shots and the number of frames that the video decodes to."""
        downloads = edit["latest"]["downloads"]
        scratch.write_bytes(self.send("GET", downloads["mp4"]).content)
        with av.open(scratch) as video:
            frames = sum(1 for _ in video.decode(video=0))
        shots = self.get(downloads["json"])["shots"]
        return shots, frames


@dataclass
class Tally:
    results: int = 0
    lost: list[str] = field(default_factory=list)
    twice: list[str] = field(default_factory=list)
    unlike_a_calm_run: list[str] = field(default_factory=list)


def run_in_upheaval(stack, token, footage, expected, jobs, faults):
    """Each job has a project and uploads of its own, so none finds its work already cached.

    The faults are spread over the jobs, and each waits until a job is running. `expected` is the
    outcome of each kind of job when nothing goes wrong.
    """
    api, clerk = PatientClient(stack.url, token), PatientClient(stack.url, token)
    kinds = {f"Job {number}": kind for number, kind in zip(range(jobs), cycle(footage))}
    uploads = {}
    for name, kind in kinds.items():
        project = api.post("projects/", name=name)["id"]
        uploads[name] = [api.upload(project, file) for file in footage[kind]]

    def states():
        return Counter(job["state"] for job in api.every("jobs/") if job["name"] in kinds)

    def wait_for(count):
        deadline = time.monotonic() + STALL_SECONDS
        while (now := states())["succeeded"] + now["failed"] < count:
            assert time.monotonic() < deadline, f"stalled at {now}{stack.worker_problems()}"
            time.sleep(0.5)

    def order(names):
        for name in names:
            clerk.order(name, kinds[name], uploads[name])

    workers, made = cycle(stack["worker"]), Counter()
    with ThreadPoolExecutor(1) as thread:
        for index, (service, ending) in zip(range(faults), cycle(FAULTS)):
            share = list(kinds)[jobs * index // faults : jobs * (index + 1) // faults]
            ordering = thread.submit(order, share)
            wait_until(lambda: states()["running"], "a job to run", every=0.2)
            victim = next(workers) if service == "worker" else stack[service][0]
            getattr(victim, ending)()
            made[service] += 1
            time.sleep(AWAY_SECONDS)
            victim.start()
            ordering.result()
            # The next fault overlaps the recovery from this one, but not from all before it.
            wait_for(jobs * index // faults)
    wait_for(jobs)
    return _tally(api, kinds, expected, stack.folder / "video.mp4"), made


def _tally(api, kinds, expected, scratch):
    jobs, edits, tally = api.every("jobs/"), api.every("edits/"), Tally()
    for name, kind in kinds.items():
        own_jobs = [job for job in jobs if job["name"] == name]
        own_edits = [edit for edit in edits if edit["name"] == name]
        if len(own_jobs) > 1 or sum(edit["latest"]["number"] for edit in own_edits) > 1:
            tally.twice.append(name)
        elif own_jobs[0]["state"] != "succeeded" or not own_edits:
            tally.lost.append(f"{name}: {own_jobs[0]['state']} {own_jobs[0]['error']}")
        elif (outcome := api.outcome(own_edits[0], scratch)) != expected[kind]:
            tally.unlike_a_calm_run.append(f"{name}: {outcome}, not {expected[kind]}")
        else:
            tally.results += 1
    return tally


def run_calmly(stack, token, footage):
    """One job of each kind, from upload to download. Gives their outcomes."""
    api = PatientClient(stack.url, token)
    project, ordered, outcomes = api.post("projects/", name="Calm")["id"], {}, {}
    for kind, files in footage.items():
        ordered[kind] = api.order(f"Calm {kind}", kind, [api.upload(project, f) for f in files])
    for kind, job in ordered.items():
        job = api.wait(job)
        assert job["state"] == "succeeded", job["error"] + stack.worker_problems()
        outcomes[kind] = api.outcome(api.get(f"edits/{job['edit']}/"), stack.folder / "video.mp4")
    return outcomes
