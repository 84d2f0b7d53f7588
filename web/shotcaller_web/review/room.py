"""All that the page needs to play a version: its plan as it is stored, and where its media are."""

import json
from collections.abc import Callable

from pydantic import Field

from shotcaller.cache import digest
from shotcaller.timeline.angles import panes_of
from shotcaller.timeline.fields import Record
from shotcaller.timeline.plan import Mix, Pane, Plan
from shotcaller.timeline.plan_file import outline_of
from shotcaller_web.edits.models import Version
from shotcaller_web.edits.plans import footage_in, media_in
from shotcaller_web.footage.models import Footage


class Proxy(Record):
    url: str | None
    """Null until it has been made."""
    rate: float | None
    """Frames a second. Null: it is only sound."""
    duration: float
    channels: int
    """Of the original's first sound stream. Of more than two, the proxy holds a mono mix."""


class Stage(Record):
    number: int
    proxies: dict[str, Proxy]
    """By source."""
    angles: dict[str, list[Pane]]
    """By camera."""
    mix: Mix | None
    """Only for a plan that has no `sound` of its own."""
    evidence: str
    """Versions in which this is the same have the same evidence."""


class Room(Stage):
    plan: Plan = Field(description="As it is stored.")


def room_json(version: Version, address: Callable[[Footage], str]) -> str:
    """A `Room`. The shots are passed on unread, so a long edit costs hardly more than a short."""
    from shotcaller.rendering.mix import mix_of

    plan = outline_of(version.plan)
    footage = footage_in(plan, version.edit.project_id)
    media = media_in(footage)
    stage = Stage(
        number=version.number,
        proxies={
            source: Proxy(
                url=address(footage[source]) if footage[source].proxy else None,
                rate=float(probed.video.rate) if probed.video else None,
                duration=probed.duration,
                channels=probed.sounds[0].channels if probed.sounds else 0,
            )
            for source, probed in media.items()
        },
        angles={c.name: panes_of(plan, c.name) for c in plan.cast.cameras} if plan.cast else {},
        mix=None if plan.sound else mix_of(plan, media),
        evidence=digest(plan.sources, plan.cast, plan.models, plan.style.online),
    )
    return f'{json.dumps(stage.model_dump(mode="json"))[:-1]}, "plan": {version.plan}}}'
