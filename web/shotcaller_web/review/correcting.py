"""Applying a change to whichever version is the latest, so that nobody's work is overwritten."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from uuid import UUID
from weakref import WeakValueDictionary

from shotcaller.errors import InputError
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.plan_file import outline_of
from shotcaller.timeline.undoing import reverted
from shotcaller.verbs.corrections import corrected, described
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.edits.plans import delocalised, stored_plan
from shotcaller_web.edits.versions import add_version, latest_of
from shotcaller_web.footage.quota import check_room
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Job
from shotcaller_web.jobs.options import Change
from shotcaller_web.refusals import RefusalError
from shotcaller_web.review.observations import NeedsWorkerError, director

LONGEST_PILOT_SECONDS = 20 * 60
"""A longer 360° recording's objects and path would not fit in the web process's memory."""
MOST_PLAN_CHARACTERS = 4_000_000

Solver = Callable[[Plan, Plan], Plan]
"""From a stored plan with the wanted pins and settings, and the earlier plan, to a solved one."""

_queues = WeakValueDictionary[UUID, threading.Lock]()
_newest: dict[str, Plan] = {}
"""By digest, the last plan that was saved. The next correction starts from it, with no parsing."""


@dataclass(frozen=True)
class Outcome:
    base: Version
    plan: Plan | None
    """None: nothing changed."""
    note: str

    def save(self, user_id: UUID | None) -> Version | None:
        """Refused if `base` is no longer the latest version."""
        if self.plan is None:
            return None
        return add_version(self.base.edit, self.plan, user_id, self.note[:200], self.base.number)


def correct(edit: Edit, change: Change, user_id: UUID) -> Version | Job | None:
    """The new version, or the job that will make it. None: nothing changed."""
    check_room(edit.team_id)
    with _queues.setdefault(edit.id, threading.Lock()):
        base = latest_of(edit)
        try:
            _check_light(base)
            outcome = applied(base, change, partial(_solved_here, edit), _newest.get(base.digest))
            version = outcome.save(user_id)
        except (NeedsWorkerError, RefusalError):
            options = change.model_dump(mode="json")
            return create_job(
                edit.project, Job.Kind.CORRECT, base=base, options=options, user_id=user_id
            )
        if version and outcome.plan:
            _newest.clear()
            _newest[version.digest] = outcome.plan
        return version


def applied(base: Version, change: Change, solve: Solver, parsed: Plan | None = None) -> Outcome:
    if change.restore:
        return _restored(
            base, _numbered(base, change.restore), f"Restored version {change.restore}"
        )
    if change.undo:
        after, before = _numbered(base, change.undo), _numbered(base, change.undo - 1)
        undid = after.note.removeprefix("Undid: ")
        note = (
            f"Undid: {undid.removeprefix('Redid: ')}" if undid == after.note else f"Redid: {undid}"
        )
        if after.digest == base.digest:
            return _restored(base, before, note)
        plan = parsed or stored_plan(base)
        wanted = reverted(plan, outline_of(before.plan), outline_of(after.plan))
    else:
        plan = parsed or stored_plan(base)
        wanted, note = corrected(plan, change), described(change, plan.rate)
    solved = solve(wanted, plan)
    return Outcome(base, None if solved == plan else solved, note)


def _restored(base: Version, old: Version, note: str) -> Outcome:
    return Outcome(base, None if old.digest == base.digest else stored_plan(old), note)


def _numbered(base: Version, number: int) -> Version:
    if (version := base.edit.versions.filter(number=number).first()) is None:
        raise InputError(f"the edit has no version {number}")
    return version


def _check_light(version: Version) -> None:
    if len(version.plan) > MOST_PLAN_CHARACTERS:
        raise NeedsWorkerError
    if version.edit.kind == Edit.Kind.PILOT:
        lengths = (source.duration or 0 for source in outline_of(version.plan).sources)
        if sum(lengths) > LONGEST_PILOT_SECONDS:
            raise NeedsWorkerError


def _solved_here(edit: Edit, wanted: Plan, earlier: Plan) -> Plan:
    with director(edit.project, wanted) as (job, paths):
        return delocalised(job.plan_again(wanted, earlier), paths)
