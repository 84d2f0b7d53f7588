"""A multi-camera job: observe once, then plan as often as wanted."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from PIL.Image import Image

from shotcaller.multicam.attend.conversation import Conversation, conversation_of, model_versions
from shotcaller.multicam.direct.director import direct
from shotcaller.multicam.direct.doubts import doubts_of
from shotcaller.multicam.direct.mixing import mix_for
from shotcaller.multicam.direct.virtual.angles import angles_for
from shotcaller.multicam.overview import draw_overview
from shotcaller.multicam.recording import Recording
from shotcaller.progress import Progress
from shotcaller.timeline.angles import through
from shotcaller.timeline.pins import Pin, Remove
from shotcaller.timeline.plan import Plan, Style
from shotcaller_inference.backend import Backend

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class CutJob:
    recording: Recording
    backend: Backend
    progress: Progress

    def conversation(self, style: Style) -> Conversation:
        return conversation_of(self.recording, self.backend, self.progress, online=style.online)

    def plan(self, style: Style, size: tuple[int, int], pins: Sequence[Pin]) -> Plan:
        recording, conversation = self.recording, self.conversation(style)
        angles = angles_for(recording, size, self.backend, online=style.online)
        shots = direct(recording, conversation, style, pins)
        if angles:
            owners = {source.id: source.camera or "" for source in recording.sources}
            shots = [through(s, angles.get(s.camera or owners[s.source], [])) for s in shots]
        plan = Plan(
            job="cut",
            rate=recording.rate,
            size=size,
            sources=recording.sources,
            shots=shots,
            sound=mix_for(recording, conversation.voiced),
            cast=recording.cast,
            angles=angles or None,
            pins=list(pins),
            style=style,
            models=model_versions(recording.cast, self.backend, online=style.online),
        )
        lost_seconds = float((recording.frame_count - plan.frame_count) / plan.rate)
        if lost_seconds > 0.1 and not any(isinstance(pin, Remove) for pin in pins):
            logger.warning(f"No camera has a picture for {lost_seconds:.1f} s, which are left out.")
        return plan.model_copy(update={"doubts": doubts_of(recording, conversation, plan)})

    def plan_again(self, wanted: Plan, earlier: Plan) -> Plan:
        """With the pins and settings of `wanted`. Distant shots come out the same by themselves."""
        return self.plan(wanted.style, wanted.size, wanted.pins)

    def overview(self, plan: Plan) -> Image:
        return draw_overview(plan, self.recording, self.conversation(plan.style))
