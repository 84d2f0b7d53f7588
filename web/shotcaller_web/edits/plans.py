"""A plan's two forms: as it is stored and sent, and with paths that a worker can open.

In the stored form a source's path is the `path` of footage in the project, and nothing else.
"""

from collections.abc import Mapping
from pathlib import Path
from uuid import UUID

from shotcaller.errors import InputError
from shotcaller.media.probe import Media
from shotcaller.timeline.plan import Plan
from shotcaller_web.documents import checked
from shotcaller_web.edits.models import Version
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import media_of


def stored_plan(version: Version) -> Plan:
    return Plan.model_validate_json(version.plan)


def received_plan(document: object, project_id: UUID) -> Plan:
    """A client's plan, if it is valid and fits the project's footage."""
    from shotcaller.rendering.picture import Programme

    plan = checked(Plan, document, "plan")
    footage = footage_in(plan, project_id)
    viewed = {pane.source for shot in plan.shots for pane in shot.all_panes if pane.view}
    # Given the projection, the engine has no reason to open a file.
    sources = [
        source.model_copy(update={"projection": footage[source.id].projection or "flat"})
        if source.projection is None and source.id in viewed
        else source
        for source in plan.sources
    ]
    plan = plan.model_copy(update={"sources": sources})
    Programme(plan, media_in(footage))
    return plan


def footage_in(plan: Plan, project_id: UUID) -> dict[str, Footage]:
    """By source id, for a plan in the stored form."""
    paths = {str(source.path) for source in plan.sources}
    ready = Footage.objects.filter(project_id=project_id, state=Footage.State.READY, path__in=paths)
    known = {Path(footage.path): footage for footage in ready}
    for source in plan.sources:
        if source.path not in known:
            raise InputError(
                f"source {source.id!r}: its path must be that of ready footage in this project"
            )
    return {source.id: known[source.path] for source in plan.sources}


def media_in(footage: Mapping[str, Footage], folder: Path = Path()) -> dict[str, Media]:
    """By source id, as if the project's files lay in `folder`."""
    return {source: media_of(item, folder / item.path) for source, item in footage.items()}


def localised(plan: Plan, paths: Mapping[Footage, Path]) -> Plan:
    return _moved(plan, {Path(footage.path): path for footage, path in paths.items()})


def delocalised(plan: Plan, paths: Mapping[Footage, Path]) -> Plan:
    return _moved(plan, {path: Path(footage.path) for footage, path in paths.items()})


def _moved(plan: Plan, moves: Mapping[Path, Path]) -> Plan:
    sources = [source.model_copy(update={"path": moves[source.path]}) for source in plan.sources]
    return plan.model_copy(update={"sources": sources})
