"""What an annotator sends for a piece."""

from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt

from shotcaller.errors import InputError
from shotcaller.timeline.fields import Record
from shotcaller_annotation.models import Campaign, Piece
from shotcaller_web.documents import checked

Direction = tuple[Annotated[float, Field(ge=-180, le=180)], Annotated[float, Field(ge=-90, le=90)]]


class Answer(Record):
    marks: list[Direction | StrictInt | Literal["nothing"] | None] = []
    """For each frame: `[yaw, pitch]`, the number of a tracked object or of a choice, or `nothing`.
    In a draft, `null` is a frame that is not yet marked."""
    speeds: list[Annotated[float, Field(ge=0, le=2)]] = []
    """For each frame, how fast the video played as it was marked. Empty: it stood still."""
    prefers: Literal["first", "second", "neither"] | None = None
    """In a preference study, which of the clips as they were shown."""


def checked_answer(document: object, piece: Piece, *, whole: bool) -> dict[str, Any]:
    """The form in which it is stored. A draft need not be `whole`."""
    answer = checked(Answer, document, "answer")
    task = piece.campaign.task
    if task == Campaign.Task.PREFERENCE:
        if whole and answer.prefers is None:
            raise InputError("answer: say which clip is preferred")
        return {"prefers": answer.prefers}
    count = piece.frame_count
    if len(answer.marks) != count or len(answer.speeds) not in (0, count):
        raise InputError(f"answer: give a mark and a speed for each of the {count} frames")
    on_a_sphere = task == Campaign.Task.SALIENT
    numbers = range(len(piece.boxes if on_a_sphere else piece.source.choices))
    for frame, mark in enumerate(answer.marks):
        if mark is None and whole:
            raise InputError(f"answer: frame {frame} has no mark")
        is_unknown = isinstance(mark, int) and mark not in numbers
        if is_unknown or (isinstance(mark, tuple) and not on_a_sphere):
            raise InputError(f"answer: the mark of frame {frame} names nothing in this piece")
    marks = [[round(a, 2) for a in m] if isinstance(m, tuple) else m for m in answer.marks]
    return {"marks": marks, "speeds": answer.speeds or [0] * count}
