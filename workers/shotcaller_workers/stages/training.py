"""Training a team's model. Torch is loaded in a child process, and never in the lane."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid5

from django.db.models import Max

from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.recording import open_recording, reopen_recording
from shotcaller.progress import Progress
from shotcaller.timeline.plan import Plan
from shotcaller_annotation.labels.accepted import meeting_labels, sphere_labels
from shotcaller_inference.backend import default_backend
from shotcaller_training.teaching.report import Report
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.edits.plans import localised, stored_plan
from shotcaller_web.footage.models import Footage
from shotcaller_web.jobs.models import Task
from shotcaller_web.jobs.options import TrainOptions
from shotcaller_web.learning.material import Material, material_of
from shotcaller_web.learning.models import TrainedModel
from shotcaller_workers.drafts import publish_file, store_draft
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.stages import costs
from shotcaller_workers.work import Work

if TYPE_CHECKING:
    from shotcaller_training.teaching.conversations import MeetingLesson
    from shotcaller_training.teaching.spheres import SphereLesson

TRAINING_SECONDS = 120
PARTS = {
    "Training": (0.05, 0.6),
    "Finding the pace": (0.6, 0.75),
    "Scoring": (0.75, 0.95),
    "Drawing the learning curve": (0.95, 1.0),
}
"""Of the last task, the share in which each stage of the course falls."""


def start(work: Work) -> Outcome:
    """Labelled footage may never have been watched. Any worker can take a minute of it."""
    watching = [
        Next(
            "watch_labelled",
            Task.Queue.OBSERVE,
            "Watching",
            costs.WATCHING_A_SECOND * len(frames) / job.recording.rate,
            {"footage": str(footage.id), "piece": piece},
        )
        for footage in _material(work).spheres
        for job in [_pilot_job(work, footage)]
        for piece, frames in enumerate(job.pieces)
    ]
    training = [Next("train", Task.Queue.OBSERVE, "Training and scoring", TRAINING_SECONDS)]
    return Outcome(then=[watching, training] if watching else [training])


def watch(work: Work) -> Outcome:
    (footage,) = (item for item in work.footage if str(item.id) == work.arguments["footage"])
    _pilot_job(work, footage).observe_piece(work.arguments["piece"], work.report)
    return Outcome(found_done=not work.shelf.has_grown)


def train(work: Work) -> Outcome:
    from shotcaller_training.teaching.attention import AttentionSubject
    from shotcaller_training.teaching.course import teach
    from shotcaller_training.teaching.pilot import PilotSubject

    def progress(stage: str, share: float) -> None:
        first, last = PARTS.get(stage, (0, 0))
        work.report(first + share * (last - first))

    job, options, folder = work.job, work.options(TrainOptions), work.scratch / "model"
    current, settings = work.model_folder(options.kind), (default_backend(), options.steps)
    if options.kind == "pilot":
        spheres = list(_sphere_lessons(work))
        report = teach(PilotSubject(*settings), spheres, folder, current=current, progress=progress)
    else:
        subject, meetings = AttentionSubject(*settings), list(_meeting_lessons(work, progress))
        report = teach(subject, meetings, folder, current=current, progress=progress)
    model = TrainedModel(
        id=uuid5(job.id, "model"),
        team_id=job.team_id,
        kind=options.kind,
        name=job.name,
        job=job,
        compared_with=work.models.get(options.kind),
        created_by_id=job.created_by_id,
    )
    archive = store_draft(job, Path(shutil.make_archive(str(folder), "zip", folder)), model.folder)
    return Outcome(publish=lambda: _publish(model, report, archive))


def _publish(model: TrainedModel, report: Report, archive: str) -> None:
    """The team is locked by now, so no other model takes the same number."""
    others = TrainedModel.objects.filter(team_id=model.team_id, kind=model.kind)
    model.number = others.aggregate(last=Max("number", default=0))["last"] + 1
    model.versions, model.report = report.versions, report.model_dump(mode="json")
    model.archive = publish_file(archive)
    model.save()


def _material(work: Work) -> Material:
    """As it is now, less whatever needs footage that the job was not given."""
    found, given = material_of(work.job.project, work.options(TrainOptions)), set(work.footage)

    def fits(edit: Edit) -> bool:
        return set(edit.footage.all()) <= given

    return Material(
        [footage for footage in found.spheres if footage in given],
        [edit for edit in found.meetings if fits(edit)],
        [edit for edit in found.pinned if fits(edit)],
        [edl for edl in found.edls if fits(edl.edit)],
    )


def _pilot_job(work: Work, footage: Footage) -> PilotJob:
    recording = open_recording([work.paths[footage]], footage.projection)
    return PilotJob(recording, default_backend(), lambda *_: work.report(0))


def _local_plan(work: Work, version: Version | None) -> Plan:
    assert version
    project = version.edit.project_id
    own = {footage: path for footage, path in work.paths.items() if footage.project_id == project}
    return localised(stored_plan(version), own)


def _domain(work: Work) -> dict[str, str]:
    return {"domain__iexact": domain} if (domain := work.options(TrainOptions).domain) else {}


def _sphere_lessons(work: Work) -> Iterator["SphereLesson"]:
    from shotcaller_training.pilot.labels import Labels
    from shotcaller_training.teaching.spheres import SphereLesson, pinned_lesson

    material = _material(work)
    for one in sphere_labels(work.job.team_id, footage__in=material.spheres, **_domain(work)):
        job = _pilot_job(work, one.footage)
        # Decoders differ by one on how many frames a file has.
        labels = Labels(one.frames.clip(max=job.recording.frame_count - 1), one.directions)
        yield SphereLesson(one.footage.path, job, labels, one.empty_frames)
    for edit in material.pinned:
        plan = _local_plan(work, edit.latest)
        job = PilotJob(reopen_recording(plan), default_backend(), lambda *_: work.report(0))
        yield pinned_lesson(f"{edit.name}, pins", job, plan.pins)


def _meeting_lessons(work: Work, progress: Progress) -> Iterator["MeetingLesson"]:
    from shotcaller_training.teaching import conversations
    from shotcaller_training.teaching.cmx import parse_edl
    from shotcaller_training.teaching.conforming import Stretch

    def heard(plan: Plan) -> conversations.Heard:
        return conversations.Heard.of(plan, default_backend(), progress)

    material = _material(work)
    for edl in material.edls:
        recording, events = heard(_local_plan(work, edl.edit.latest)), parse_edl(edl.text, edl.name)
        yield conversations.edited_lesson(edl.name, recording, [(edl.name, events)])
    wanted = {"version__edit__in": material.meetings, **_domain(work)}
    for one in meeting_labels(work.job.team_id, **wanted):
        rate = float((plan := _local_plan(work, one.version)).rate)
        stretches = [Stretch(start / rate, end / rate, name) for start, end, name in one.stretches]
        name, of_targets = f"{one.version.edit.name}, labels", one.chooses == "target"
        yield conversations.lesson_of(
            name, heard(plan), stretches, of_targets=of_targets, paced=False
        )
    for edit in material.pinned:
        plan = _local_plan(work, edit.latest)
        yield conversations.pinned_lesson(f"{edit.name}, pins", heard(plan), plan)
