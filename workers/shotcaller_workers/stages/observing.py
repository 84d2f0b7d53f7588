"""The slow look at footage, in pieces that any worker can take. Each leaves a cache entry."""

import shutil
from contextlib import suppress
from pathlib import Path

from shotcaller.multicam.setup.room import Room
from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.recording import Recording, open_recording, reopen_recording
from shotcaller.verbs.cut import observe
from shotcaller_web.edits.plans import localised, stored_plan
from shotcaller_web.footage.probes import media_of
from shotcaller_web.jobs.models import Job, Task
from shotcaller_web.jobs.options import CutOptions, PilotOptions
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.previews.process import PreviewError
from shotcaller_workers.previews.spheres import SphereProxy
from shotcaller_workers.stages import costs
from shotcaller_workers.stages.ingesting import sphere_proxy
from shotcaller_workers.work import Work


def watching_tasks(work: Work) -> list[Next]:
    """One for each minute of a 360° recording."""
    job = pilot_job(work)
    cost = costs.WATCHING_A_SECOND + max(map(costs.decoding, job.recording.footage.values()))
    seconds = [cost * len(frames) / job.recording.rate for frames in job.pieces]
    return [Next("watch", Task.Queue.OBSERVE, "Watching", each) for each in seconds]


def studying_tasks(work: Work) -> list[Next]:
    """One for each file of a conversation, the longest first, so that workers end together."""
    tasks, heads = [], _cut_options(work).heads
    for footage in work.footage:
        media = media_of(footage, Path(footage.path))
        cost = costs.HEARING_A_SECOND
        if media.video and heads:
            cost += costs.FOLLOWING_HEADS_A_SECOND + costs.decoding(media) / 2
        task = Next(
            "study",
            Task.Queue.OBSERVE,
            "Listening and watching",
            cost * media.duration,
            {"footage": str(footage.id)},
            urgent=work.job.kind == Job.Kind.PROPOSE,
        )
        tasks.append(task)
    return sorted(tasks, key=lambda task: -task.seconds)


def watch(work: Work) -> Outcome:
    job, index = pilot_job(work), work.task.piece
    proxy = _unmade_proxy(work, job.recording)
    if proxy and proxy.wants(index) and shutil.which("ffmpeg"):
        # By then the piece is observed. The proxy's own task will meet the failure and report it.
        with suppress(PreviewError), proxy.part(index) as add:
            job.observe_piece(index, work.report, on_frame=add)
    else:
        job.observe_piece(index, work.report)
    return Outcome(found_done=not work.shelf.has_grown)


def study(work: Work) -> Outcome:
    (path,) = (path for f, path in work.paths.items() if str(f.id) == work.arguments["footage"])
    heads = _cut_options(work).heads
    observe(room_of(work), path, heads=heads, progress=work.progress, backend=work.backend)
    return Outcome(found_done=not work.shelf.has_grown)


def pilot_job(work: Work) -> PilotJob:
    return PilotJob(_recording(work), work.backend, lambda *_: work.report(0))


def room_of(work: Work) -> Room:
    return _cut_options(work).as_room({footage.id: path for footage, path in work.paths.items()})


def _unmade_proxy(work: Work, recording: Recording) -> SphereProxy | None:
    """Only if the recording's frames are those of the proxy: one file, read the same way."""
    footage, source = work.footage[0], recording.sources[0]
    alike = source.projection == footage.projection and not work.job.base
    return sphere_proxy(work, footage) if len(work.footage) == 1 and alike else None


def _cut_options(work: Work) -> CutOptions:
    return work.options(CutOptions) if work.job.kind == Job.Kind.CUT else CutOptions()


def _recording(work: Work) -> Recording:
    if work.job.base:
        return reopen_recording(localised(stored_plan(work.job.base), work.paths))
    # What was recognised on arrival is not looked for again in every piece.
    found = {footage.projection for footage in work.footage}
    known = found.pop() if len(found) == 1 and found.isdisjoint({"flat", ""}) else None
    chosen = work.options(PilotOptions)
    return open_recording([*work.paths.values()], chosen.projection or known, chosen.level)
