"""The corrections that the web process cannot make: they need footage, a model or much memory."""

from functools import partial

from shotcaller.cache import using
from shotcaller.progress import Progress
from shotcaller.timeline.plan import Plan
from shotcaller.verbs.replan import job_of
from shotcaller_web.edits.models import Edit
from shotcaller_web.edits.plans import delocalised, localised
from shotcaller_web.edits.versions import latest_of
from shotcaller_web.jobs.models import Job, Task
from shotcaller_web.jobs.options import Change
from shotcaller_web.review.correcting import applied
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.stages.planning import NotQuickError, while_quick
from shotcaller_workers.work import Work


def start(work: Work) -> Outcome:
    try:
        return _corrected(work, while_quick(work))
    except NotQuickError:
        return Outcome(
            then=[[Next("correct", Task.Queue.OBSERVE, "Observing again", 60, urgent=True)]]
        )


def correct(work: Work) -> Outcome:
    return _corrected(work, work.progress)


def _corrected(work: Work, progress: Progress) -> Outcome:
    edit, change = work.job.edit, work.options(Change)
    assert edit
    first = applied(latest_of(edit), change, partial(_solved, work, progress))

    def publish() -> None:
        Edit.objects.select_for_update(no_key=True).get(id=edit.id)
        outcome, latest = first, latest_of(edit)
        if latest.number != first.base.number:
            # Someone else got in first. The slow part is cached now, so this takes a moment.
            with using(work.shelf):
                outcome = applied(latest, change, partial(_solved, work, work.progress))
        Job.objects.filter(id=work.job.id).update(version=outcome.save(work.job.created_by_id))

    return Outcome(publish=publish)


def _solved(work: Work, progress: Progress, wanted: Plan, earlier: Plan) -> Plan:
    local = localised(wanted, work.places)
    job = job_of(local, work.backend, progress, work.media(local))
    return delocalised(job.plan_again(local, earlier), work.places)
