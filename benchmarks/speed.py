"""Every feature through the library, the CLI and the server, beside its peer and its floor.

python benchmarks/speed.py [INPUT[:SECONDS]...] [--only MEASURE,...] [--interpolation linear]

With no input it runs them all, at every length, which takes many hours on two cores. Each figure
is one run with an empty cache. Inputs are simulated, and are made when first needed.
"""

import argparse
import json
import math
import time
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import doors
import peers
from doors import apart, command, empty_cache

from tests.support.server import Server

RATE = 30
SPHERES = {
    f"{name}{'-hevc' * hevc}": (width, hevc)
    for name, width in {"1080p": 1920, "4k": 3840, "5.7k": 5760, "8k": 7680}.items()
    for hevc in (False, True)
}
SHOOTS = {"2-cameras": 2, "8-cameras": 8}
LENGTHS = 10, 60, 600
THREE_HOURS = 3 * 3600
SHORTEST_CORRECTED_SECONDS = 60
JOB_MEASURES = "analysis", "corrections", "job", "library", "server"


def show(name, seconds, megabytes=None):
    print(
        f"  {name:<44}{seconds:9.2f} s" + (f"{megabytes:7.0f} MB" if megabytes else ""), flush=True
    )


@dataclass
class Bench:
    """Each measure is a method. `small` is the same kind of input, to warm a program up with."""

    files: list[Path]
    small: list[Path]
    seconds: int
    scratch: Path
    interpolation: str

    def decode(self):
        show("floor: decoding", peers.decoding(*self.files))

    def analysis(self):
        job = self.verb, *self.files, *self.flags, "--no-render"
        show("analysis, CLI", *command(*job, "-o", self.scratch / "steps"))

    def corrections(self):
        """Of the edit that `analysis` made."""
        if self.seconds >= SHORTEST_CORRECTED_SECONDS:
            out = self.scratch / "steps"
            show("first render, CLI", *command("render", out, "-o", out / "video.mp4"))
            pin = self.pin(json.loads((out / "plan.json").read_bytes()))
            show("one correction and its render, CLI", *self._replan(out, pin))
            removal = f"remove={self.seconds / 4}-{self.seconds / 4 + 2}"
            show("a removed range and its render, CLI", *self._replan(out, removal))

    def job(self):
        with empty_cache():
            video = (out := self.scratch / "job") / "video.mp4"
            show("whole job, CLI", *command(self.verb, *self.files, "-o", out))
        show("floor: encoding its result", peers.encoding(video, self.scratch))

    def library(self):
        with empty_cache() as out:
            calls = (self.small, out / "small"), (self.files, out / "job")
            show("whole job, library", doors.library(self.verb, *calls))

    def server(self):
        with empty_cache(), Server() as server:
            doors.served(api := server.sign_up(), self.verb, self.small)
            job, edit, everything = doors.served(api, self.verb, self.files)
            show("whole job, server, to the download", edit)
            show("whole job, server, with every proxy", everything)
            if self.seconds >= SHORTEST_CORRECTED_SECONDS:
                pin = self.pin(api.get(f"edits/{job['edit']}/plan.json"))
                start = time.perf_counter()
                doors.finished(api, kind="replan", edit=job["edit"], options={"pins": [pin]})
                show("one correction and its render, server", time.perf_counter() - start)

    def _replan(self, out, pin):
        return command("replan", out, f"--pin={pin}", "-o", out)


class Sphere(Bench):
    verb, flags = "pilot", ()
    measures = "decode", "render", "fixed", "sendcmd", *JOB_MEASURES

    def pin(self, _plan):
        return f"view={self.seconds / 2}:100,-10"

    @property
    def views(self):
        """A view that never rests."""
        frames = range(self.seconds * RATE)
        return [((0.7 * frame + 330) % 360 - 180, 10 * math.sin(frame / 40)) for frame in frames]

    def render(self):
        rows = (f"{n},{y:.3f},{p:.3f},{peers.FOV}\n" for n, (y, p) in enumerate(self.views))
        (path := self.scratch / "path.csv").write_text("frame,yaw,pitch,fov\n" + "".join(rows))
        video, how = self.scratch / "moving.mp4", f"--interpolation={self.interpolation}"
        show("moving view, CLI", *command("render", *self.files, "--path", path, how, "-o", video))
        show("floor: encoding that view", peers.encoding(video, self.scratch))
        if self.seconds == LENGTHS[0]:
            call, options = (*self.files, video), {"interpolation": self.interpolation}
            show("moving view, library", doors.library("render", call, call, path=path, **options))

    def fixed(self):
        show("peer: v360, fixed", peers.fixed_view(*self.files, self.interpolation, self.scratch))

    def sendcmd(self):
        seconds = peers.moving_view(*self.files, self.interpolation, self.scratch, self.views, RATE)
        show("peer: v360 with sendcmd", seconds)


class Shoot(Bench):
    verb = "cut"

    @property
    def measures(self):
        return ("analysis",) if self.seconds >= THREE_HOURS else ("decode", *JOB_MEASURES)

    @property
    def flags(self):
        return ["--no-heads"] * (self.seconds >= THREE_HOURS)

    def pin(self, plan):
        """Three seconds in the middle go to a camera that did not have them."""
        middle = self.seconds / 2
        frame = middle * Fraction(plan["rate"])
        shown = next(shot["source"] for shot in plan["shots"] if shot["end"] > frame)
        others = (s["camera"] for s in plan["sources"] if "camera" in s and s["id"] != shown)
        return f"camera={middle}-{middle + 3}:{next(others)}"


def made(name, seconds, scratch):
    """The files of an input, and those of a small one."""
    from meeting_inputs import shoot
    from sphere_inputs import loop, looped

    if name in SHOOTS:
        return shoot(SHOOTS[name], seconds), shoot(2, 20)
    clip = looped(loop(*SPHERES[name]), seconds, scratch / "clip.mp4")
    return [clip], [looped(loop(960), 1, scratch / "small.mp4")]


def run(name, seconds, only, interpolation):
    print(f"{name}, {seconds} s", flush=True)
    with empty_cache() as scratch:
        kind = Shoot if name in SHOOTS else Sphere
        bench = kind(*apart(made, name, seconds, scratch), seconds, scratch, interpolation)
        for measure in bench.measures:
            if not only or measure in only:
                getattr(bench, measure)()


if __name__ == "__main__":
    everything = [f"{name}:{seconds}" for seconds in LENGTHS for name in SPHERES]
    everything += [f"{name}:{seconds}" for seconds in (60, 600, THREE_HOURS) for name in SHOOTS]
    parser = argparse.ArgumentParser(epilog=f"Inputs: {', '.join([*SPHERES, *SHOOTS])}")
    parser.add_argument("inputs", nargs="*", default=everything, metavar="INPUT[:SECONDS]")
    parser.add_argument(
        "--only", type=lambda text: text.split(","), help=", ".join(Sphere.measures)
    )
    parser.add_argument("--interpolation", default="cubic")
    given = parser.parse_args()
    show("shotcaller --help", command("--help")[0])
    for each in given.inputs:
        name, _, seconds = each.partition(":")
        run(name, int(seconds or LENGTHS[0]), given.only, given.interpolation)
