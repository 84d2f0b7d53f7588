"""An edit's virtual cameras as new footage, and the same edit as a cut between those files."""

from shotcaller.media.probe import probe
from shotcaller.verbs.angles import as_filmed
from shotcaller_web.edits.plans import delocalised, localised, stored_plan
from shotcaller_web.edits.versions import create_edit
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.names import free_path, safe_name
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.lifecycle import accept_footage
from shotcaller_web.jobs.models import Job, Task
from shotcaller_workers.drafts import publish_file, store_draft_as
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.work import Work


def start(work: Work) -> Outcome:
    return Outcome(then=[[Next("film", Task.Queue.RENDER, "Rendering the cameras", 1)]])


def film(work: Work) -> Outcome:
    job = work.job
    assert job.base
    plan = localised(stored_plan(job.base), work.paths)
    filmed = as_filmed(plan, work.media(plan), work.scratch, work.progress)
    files = sorted({source.path for source in filmed.sources} - set(work.paths.values()))
    cameras = {_row(job, path.name, path.stat().st_size): probe(path) for path in files}
    for footage, media in cameras.items():
        store_draft_as(job, media.path, footage.original)

    def publish() -> None:
        for footage, media in cameras.items():
            publish_file(footage.original)
            footage.path = free_path(job.project_id, footage.name)
            footage.save(force_insert=True)
            accept_footage(footage, media, "flat")
            create_job(job.project, Job.Kind.INGEST, [footage], user_id=job.created_by_id)
        paths = work.paths | {footage: media.path for footage, media in cameras.items()}
        name = f"{job.name[:180]}, as camera files"
        version = create_edit(job.project, name, delocalised(filmed, paths), job.created_by_id)
        Job.objects.filter(id=job.id).update(edit=version.edit_id, version=version)

    return Outcome(publish=publish)


def _row(job: Job, name: str, size: int) -> Footage:
    return Footage(
        team_id=job.team_id,
        project_id=job.project_id,
        created_by_id=job.created_by_id,
        path=safe_name(name),
        size=size,
        received=size,
    )
