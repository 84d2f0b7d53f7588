"""What the director saw and heard, as packed columns that a page can draw at once."""

from base64 import b64encode
from typing import TYPE_CHECKING, Annotated, Any

from numpy.typing import NDArray
from pydantic import Field

from shotcaller.timeline.fields import Record
from shotcaller.timeline.plan import Style
from shotcaller.timeline.plan_file import outline_of
from shotcaller_web.edits.models import Version
from shotcaller_web.review.observations import NeedsWorkerError, director

if TYPE_CHECKING:
    from shotcaller.multicam.job import CutJob
    from shotcaller.piloting.job import PilotJob

Packed = Annotated[str, Field(json_schema_extra={"contentEncoding": "base64"})]


class Lane(Record):
    """Of a person or a screen. Each value is a byte."""

    name: str
    level: Packed
    speech: Packed
    attention: Packed


class Boxes(Record):
    """Columns of little-endian numbers, in order of frame. Angles are 32-bit floats."""

    start: int
    end: int
    """With `start`, the frames that these are of."""
    frame: Packed
    """32-bit, as is `track`."""
    track: Packed
    kind: Packed
    """A byte: 0 something that moves, 1 a person, 2 gear, 3 an animal, 4 a vehicle."""
    yaw: Packed
    pitch: Packed
    width: Packed
    height: Packed


class Evidence(Record):
    available: bool = True
    """False where nothing was observed, or it has been deleted. Any correction observes again."""
    frame_count: int = 0
    """Of the whole recording."""
    level_rate: int = 0
    step_rate: int = 0
    """Values a second of speech and of attention."""
    lanes: list[Lane] = []
    boxes: Boxes | None = None


def evidence_of(version: Version, frame: int | None = None) -> Evidence:
    """With a frame, a 360° edit's boxes in that minute. Without, the main ones throughout."""
    from shotcaller.piloting.job import PilotJob

    plan = outline_of(version.plan)
    if not (plan.job == "pilot" or (plan.job and plan.cast)):
        return Evidence(available=False)
    try:
        with director(version.edit.project, plan) as (job, _):
            return _seen(job, frame) if isinstance(job, PilotJob) else _heard(job, plan.style)
    except NeedsWorkerError:
        return Evidence(available=False)


def _seen(job: "PilotJob", frame: int | None) -> Evidence:
    from shotcaller.piloting.evidence import boxes_in, traces_of

    count = job.recording.frame_count
    if frame is None:
        start, end, rows = 0, count, traces_of(job)
    else:
        edges = [0, *(piece.stop for piece in job.pieces)]
        piece = sum(edge <= frame for edge in edges[1:-1])
        start, end, rows = edges[piece], edges[piece + 1], boxes_in(job, piece)
    columns = {name: _packed(rows[name]) for name in rows.dtype.names or ()}
    return Evidence(frame_count=count, boxes=Boxes(start=start, end=end, **columns))


def _heard(job: "CutJob", style: Style) -> Evidence:
    from shotcaller.multicam.evidence import LEVEL_RATE, lanes_of
    from shotcaller.multicam.steps import STEP_RATE

    lanes = [
        Lane(
            name=lane.name,
            level=_packed(lane.level),
            speech=_packed(lane.speech),
            attention=_packed(lane.attention),
        )
        for lane in lanes_of(job, style)
    ]
    count = job.recording.frame_count
    return Evidence(frame_count=count, level_rate=LEVEL_RATE, step_rate=STEP_RATE, lanes=lanes)


def _packed(values: NDArray[Any]) -> str:
    return b64encode(values.tobytes()).decode()
