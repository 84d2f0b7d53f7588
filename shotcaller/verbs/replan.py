"""`replan`: solve an edit again with other pins, another style or another shape."""

from collections.abc import Sequence

from shotcaller.errors import InputError
from shotcaller.progress import Progress, silent
from shotcaller.timeline.pins import Pin, as_pins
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
    added = as_pins(pins, plan.rate)
    # A pin that is given again moves to the end, where it wins over those that it overlaps.
    every_pin = list(dict.fromkeys([*(pin for pin in plan.pins if pin not in added), *added]))
    if plan.job == "cut":
        from shotcaller.verbs.cut import replan_cut as solve
    elif plan.job != "pilot":
        raise InputError(f"{name}: not made by a director, so there is nothing to solve again")
    else:
        from shotcaller.verbs.pilot import replan_pilot as solve
    return solve(
        plan,
        output,
        pins=every_pin,
        style=style,
        size=as_size(size, plan.size),
        render=render,
        progress=progress,
        backend=backend or default_backend(),
    )
