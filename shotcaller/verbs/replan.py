"""`replan`: solve an edit again with other pins, another style, shape, cast or sync."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.media.probe import Media
from shotcaller.progress import Progress, silent
from shotcaller.timeline.plan import Plan
from shotcaller.verbs.arguments import PathLike, as_plan
from shotcaller.verbs.corrections import Correction, corrected
from shotcaller.verbs.finish import finish
from shotcaller.verbs.trained import as_model, backend_with, housed, maker_of
from shotcaller_inference.backend import Backend, default_backend

if TYPE_CHECKING:
    from shotcaller.multicam.job import CutJob
    from shotcaller.piloting.job import PilotJob


def replan(
    plan: Plan | PathLike,
    output: PathLike | None = None,
    *,
    model: PathLike | None = None,
    render: bool = True,
    progress: Progress = silent,
    backend: Backend | None = None,
    footage: Mapping[str, Media] | None = None,
    **changes: Any,
) -> Plan:
    """Correct a plan, and direct it again from the cached observations.

    `changes` are the fields of a `Correction`, such as `pins`, `unpin`, `style` and `size`.
    The model that made the plan is used again, unless `model` is another's folder or `shipped`.
    With `footage`, by source, no file is probed.
    """
    file = None if isinstance(plan, Plan) else Path(plan)
    plan = as_plan(plan)
    if plan.job is None:
        name = file or "the plan"
        raise InputError(f"{name}: not made by a director, so there is nothing to solve again")
    try:
        wanted = corrected(plan, Correction.model_validate(changes))
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
    backend = backend or default_backend()
    trained = as_model(model) if model else maker_of(plan, backend)
    if plan.job == "cut" and model:
        wanted = wanted.with_settings(style=housed(wanted.style, trained))
    job = job_of(wanted, backend_with(trained, plan.job, backend), progress, footage)
    earlier = file and (file if file.is_dir() else file.parent)
    solve = partial(job.plan_again, wanted, plan)
    return finish(job, solve, output, trained=trained, render=render, earlier_folder=earlier)


def job_of(
    plan: Plan, backend: Backend, progress: Progress, footage: Mapping[str, Media] | None = None
) -> "CutJob | PilotJob":
    """The director that made a plan. With `footage`, by source, no file is probed."""
    if plan.job == "pilot":
        from shotcaller.piloting import recording as panoramas
        from shotcaller.piloting.job import PilotJob

        return PilotJob(panoramas.reopen_recording(plan, footage), backend, progress)
    if plan.cast is None:
        raise InputError("the plan has no cast, so there is nothing to solve again")

    from shotcaller.multicam import recording as conversations
    from shotcaller.multicam.job import CutJob

    return CutJob(conversations.reopen_recording(plan, plan.cast, footage), backend, progress)
