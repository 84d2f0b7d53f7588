"""Suggesting the kind of job that some footage calls for, and who is who in a conversation."""

from shotcaller.verbs import cut
from shotcaller_web.jobs.models import Job, Task
from shotcaller_web.jobs.options import FootagePart, Suggestion
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.stages.observing import room_of, studying_tasks
from shotcaller_workers.work import Work


def start(work: Work) -> Outcome:
    if all(footage.is_panorama for footage in work.footage):
        count = len(work.footage)
        reason = "It is a 360° video." if count == 1 else f"All {count} files are 360° videos."
        return _suggested(work, Suggestion(kind="pilot", reason=reason))
    studies = studying_tasks(work)
    seconds = sum(task.seconds for task in studies) / 10
    casting = Next("propose", Task.Queue.OBSERVE, "Working out who is who", seconds, urgent=True)
    return Outcome(then=[studies, [casting]])


def propose(work: Work) -> Outcome:
    proposal = cut.propose(room_of(work), progress=lambda *_: work.report(0), backend=work.backend)
    ids = {path: footage.id for footage, path in work.paths.items()}
    parts = [FootagePart(**part.model_dump() | {"file": ids[part.file]}) for part in proposal.parts]
    cameras = sum(bool(footage.projection) for footage in work.footage)
    people = len({name for part in parts for name in part.people})
    reason = (
        f"{cameras} {'camera' if cameras == 1 else 'cameras'} on a conversation, "
        f"with {people} {'person' if people == 1 else 'people'} found."
    )
    return _suggested(work, Suggestion(kind="cut", reason=reason, parts=parts))


def _suggested(work: Work, suggestion: Suggestion) -> Outcome:
    row = Job.objects.filter(id=work.job.id)
    return Outcome(publish=lambda: row.update(result=suggestion.model_dump(mode="json")))
