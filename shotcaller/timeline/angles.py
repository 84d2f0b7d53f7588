"""The cameras of a multi-camera edit, as pictures."""

from collections.abc import Sequence

from shotcaller.timeline.plan import Pane, Plan, Shot


def camera_of(plan: Plan, shot: Shot) -> str | None:
    """The name by which a pin asks for this shot's picture."""
    return (shot.camera or plan.source(shot.source).camera) if plan.cast else None


def panes_of(plan: Plan, camera: str) -> list[Pane]:
    """What a camera shows. At any frame, only the panes whose source is running are drawn."""
    if plan.angles and camera in plan.angles:
        return plan.angles[camera]
    return [Pane(source=source.id) for source in plan.sources if source.camera == camera]


def through(shot: Shot, angle: Sequence[Pane]) -> Shot:
    """The shot as a camera's panes show it, with only the keyframes that it needs."""
    panes = [pane.during(shot.start, shot.end) for pane in angle if pane.source == shot.source]
    return shot.model_copy(update={**dict(panes[0]), "panes": panes[1:]}) if panes else shot
