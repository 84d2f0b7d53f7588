"""The labels that a team has accepted, from campaigns and from files, as models learn from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from shotcaller.arrays import Floats, Ints
from shotcaller_annotation.marks import NOTHING, Mark, directions_of, stretches_of
from shotcaller_annotation.models import Label
from shotcaller_web.edits.models import Version
from shotcaller_web.footage.models import Footage


@dataclass(frozen=True)
class SphereLabels:
    footage: Footage
    frames: Ints
    """Counted from the footage's first frame, in order."""
    directions: Floats
    """A unit vector for each, on the sphere as a player shows it."""
    empty_frames: Ints
    """Those in which people found nothing to look at."""


@dataclass(frozen=True)
class MeetingLabels:
    version: Version
    """Frames are on the recording's clock in this version's plan, and names are from its cast."""
    chooses: str
    """`camera`, or `target`: a person, `slides` or `whiteboard`."""
    stretches: list[tuple[int, int, str]]
    """The start, the end and the name of each, in order. There may be gaps."""


def sphere_labels(team_id: UUID, **filters: object) -> Iterator[SphereLabels]:
    """`filters` are fields of `Label`, such as `project`, `footage__in` or `domain__iexact`."""
    labels = Label.objects.filter(team_id=team_id, **filters)
    for footage in Footage.objects.filter(id__in=labels.values("footage")).order_by("created_at"):
        marks = merged(labels.filter(footage=footage))
        directions = directions_of(marks)
        frames = np.flatnonzero(~np.isnan(directions[:, 0]))
        empty = np.flatnonzero([mark == NOTHING for mark in marks])
        yield SphereLabels(footage, frames, directions[frames], empty)


def meeting_labels(team_id: UUID, **filters: object) -> Iterator[MeetingLabels]:
    labels = Label.objects.filter(team_id=team_id, version__isnull=False, **filters)
    kinds = labels.order_by("version__created_at", "chooses").values_list("version", "chooses")
    for version, chooses in dict.fromkeys(kinds):
        own = labels.filter(version=version, chooses=chooses)
        choices = own.values_list("choices", flat=True)[0]
        stretches = [
            (start, end, choices[mark])
            for start, end, mark in stretches_of(merged(own, choices))
            if isinstance(mark, int)
        ]
        yield MeetingLabels(Version.objects.get(id=version), chooses, stretches)


def merged(labels: QuerySet[Label], choices: Sequence[str] = ()) -> list[Mark]:
    """A mark for each frame, from 0 to the last that is labelled. Numbers are among `choices`."""
    marks: list[Mark] = []
    rows = labels.order_by("created_at").values_list("start", "marks", "choices")
    for start, later, names in rows.iterator(100):
        numbers = [choices.index(name) if name in choices else None for name in names]
        marks += [None] * (start + len(later) - len(marks))
        for frame, mark in enumerate(later, start):
            if mark is not None:
                marks[frame] = numbers[mark] if isinstance(mark, int) else mark
    return marks
