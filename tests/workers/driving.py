"""Running a worker's tasks by hand, in the test's own process."""

from shotcaller.timeline.plan import Plan
from shotcaller_web.edits.versions import create_edit
from shotcaller_web.files.storage import store
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Task
from shotcaller_workers.runner import run_next
from tests.support.numbered import HEIGHT, WIDTH
from tests.support.studio import make_footage

EDITING = [Task.Queue.QUICK, Task.Queue.OBSERVE, Task.Queue.RENDER]


def drain(queues=EDITING):
    while run_next(queues, "test"):
        pass


def ended(job, queues=EDITING):
    drain(queues)
    job.refresh_from_db()
    return job


def uploaded(project, file, queues=(Task.Queue.QUICK,)):
    footage = make_footage(project, file)
    ended(create_job(project, "ingest", [footage]), queues)
    footage.refresh_from_db()
    return footage


def plan_json(name, *ranges, size=(WIDTH, HEIGHT)):
    shots = [{"source": "a", "start": start, "end": end} for start, end in ranges]
    return {"rate": "30", "size": size, "sources": [{"id": "a", "path": name}], "shots": shots}


def plan_of(footage, *ranges):
    return Plan.model_validate(plan_json(footage.path, *ranges))


def render_job(footage, *ranges):
    version = create_edit(footage.project, "Edit", plan_of(footage, *ranges), None)
    return create_job(footage.project, "render", base=version)


def stored(key):
    return store().local_path(key, None)
