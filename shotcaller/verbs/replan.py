"""`replan`: solve an edit again with other pins, another style or another shape."""

from collections.abc import Sequence

from shotcaller.errors import InputError
from shotcaller.progress import Progress, silent
from shotcaller.timeline.pins import Pin, parse_pin
from shotcaller.timeline.plan import Plan
from shotcaller.verbs.arguments import PathLike, SizeLike, as_plan, as_size
from shotcaller_inference.backend import Backend, default_backend


def replan(
    plan: Plan | PathLike,
    output: PathLike | None = None,
    *,
    pins: Sequence[Pin | str] = (),
    style: str | None = None,
    size: SizeLike = None,
    render: bool = True,
    progress: Progress = silent,
    backend: Backend | None = None,
) -> Plan:
    """Add `pins` to a plan's own, and direct it again from the cached observations."""
    name = "the plan" if isinstance(plan, Plan) else str(plan)
    plan = as_plan(plan)
    if plan.job != "pilot":
        raise InputError(f"{name}: not made by a director, so there is nothing to solve again")
    from shotcaller.verbs.pilot import replan_pilot

    added = [parse_pin(pin, plan.rate) if isinstance(pin, str) else pin for pin in pins]
    return replan_pilot(
        plan,
        output,
        pins=list(dict.fromkeys([*plan.pins, *added])),
        style=style,
        size=as_size(size, plan.size),
        render=render,
        progress=progress,
        backend=backend or default_backend(),
    )
