"""What `pilot`, `cut` and `replan` all do once they have a director."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from shotcaller.timeline.plan import Plan
from shotcaller.verbs.arguments import PathLike
from shotcaller.verbs.trained import remember

if TYPE_CHECKING:
    from shotcaller.multicam.job import CutJob
    from shotcaller.piloting.job import PilotJob


def finish(
    job: "CutJob | PilotJob",
    solve: Callable[[], Plan],
    output: PathLike | None,
    *,
    trained: Path | None,
    render: bool,
    earlier_folder: Path | None = None,
    angles: bool = False,
) -> Plan:
    """The plan that `solve` gives, with its results written to the folder `output`, if any."""
    if output is None:
        return solve()

    # The exporters take a while to load, and a plan alone has no use for them.
    from shotcaller.verbs.deliver import check_folder, deliver

    folder, footage, filmed = Path(output), job.recording.footage, None
    check_folder(folder, [source.path for source in job.recording.sources], render=render)
    plan = solve()
    remember(trained, plan)
    if angles and plan.angles:
        from shotcaller.verbs.angles import as_filmed

        filmed = as_filmed(plan, footage, folder, job.progress)
    deliver(
        plan,
        footage,
        folder,
        overview=lambda: job.overview(plan),
        render=render,
        progress=job.progress,
        earlier_folder=earlier_folder,
        filmed=filmed,
    )
    return plan
