"""The cameras of a multi-camera edit, as pictures."""

from shotcaller.timeline.plan import Pane, Plan, Shot


def camera_of(plan: Plan, shot: Shot) -> str | None:
    """The name by which a pin asks for this shot's picture."""
    return plan.source(shot.source).camera if plan.cast else None


def panes_of(plan: Plan, camera: str) -> list[Pane]:
    """What a camera shows. At any frame, only the panes whose source is running are drawn."""
    return [Pane(source=source.id) for source in plan.sources if source.camera == camera]
