"""Every stage, by name. A module is loaded when first used, so a lane holds only what it runs."""

from collections.abc import Callable
from pkgutil import resolve_name

from shotcaller_web.jobs.models import Job, Task
from shotcaller_workers.outcomes import Outcome
from shotcaller_workers.work import Work

Stage = Callable[[Work], Outcome]

FIRST_STAGES: dict[str, str] = {
    Job.Kind.INGEST: "ingesting:check",
    Job.Kind.PROPOSE: "proposing:start",
    Job.Kind.PILOT: "planning:start",
    Job.Kind.CUT: "planning:start",
    Job.Kind.REPLAN: "planning:start_again",
    Job.Kind.CORRECT: "correcting:start",
    Job.Kind.RENDER: "rendering:start",
    Job.Kind.ANGLES: "angles:start",
    Job.Kind.TRAIN: "training:start",
    Job.Kind.CAMPAIGN: "campaigns:start",
}
STAGES = {
    "checksum": "ingesting:checksum",
    "filmstrip": "ingesting:filmstrip",
    "proxy": "ingesting:proxy",
    "watch": "observing:watch",
    "study": "observing:study",
    "propose": "proposing:propose",
    "plan": "planning:plan",
    "correct": "correcting:correct",
    "draw": "rendering:draw",
    "join": "rendering:join",
    "film": "angles:film",
    "watch_labelled": "training:watch",
    "train": "training:train",
    "split": "campaigns:split",
    "clip": "campaigns:clip",
}


def stage_of(task: Task) -> Stage:
    name = FIRST_STAGES[task.job.kind] if task.stage == Task.FIRST_STAGE else STAGES[task.stage]
    stage: Stage = resolve_name(f"shotcaller_workers.stages.{name}")
    return stage
