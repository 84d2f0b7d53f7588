"""Which labels are learned from, and which are kept back for the scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, Protocol, Self, TypeVar

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.cache import digest
from shotcaller.errors import InputError

HELD_OUT_SHARE = 0.2
LONGEST_GAP_SECONDS = 5.0
"""Between the two parts of a single video, since a moment looks like the one before it."""
LEAST_SECONDS = 1.0


class Lesson(Protocol):
    """One recording with its labels."""

    @property
    def name(self) -> str: ...

    @property
    def fingerprints(self) -> frozenset[str]:
        """Of its files."""

    @property
    def times(self) -> Floats:
        """The recording's second at each label, in order."""

    @property
    def seconds(self) -> float:
        """How much is labelled."""

    def within(self, start_seconds: float, end_seconds: float) -> Self:
        """The same recording, with the labels of this stretch alone."""


L = TypeVar("L", bound=Lesson)


@dataclass(frozen=True)
class Split(Generic[L]):
    taught: list[L]
    held_out: list[L]
    by: Literal["video", "time"]


def seconds_of(lessons: Sequence[Lesson]) -> float:
    return sum(lesson.seconds for lesson in lessons)


def split(lessons: Sequence[L], seen: frozenset[str] = frozenset()) -> Split[L]:
    """Videos are held out whole, in an order that their content fixes.

    Those with a file among `seen`, which the current model learned from, are held out last.
    """
    videos = _videos(_labelled(lessons))
    videos.sort(key=lambda video: (bool(_files(video) & seen), digest(sorted(_files(video)))))
    if not videos:
        raise InputError("there are no labels to learn from")
    found = _by_video(videos) if len(videos) > 1 else _by_time(videos[0])
    if seconds_of(found.taught) < LEAST_SECONDS or not found.held_out:
        raise InputError(
            f"{seconds_of(lessons):.1f} s of labels are too few to learn from some and score on "
            "the rest"
        )
    return found


def first(lessons: Sequence[L], share: float) -> list[L]:
    """This share of the labels, from as few videos as hold them."""
    wanted, kept = share * seconds_of(lessons), list[L]()
    for lesson in lessons:
        if wanted < lesson.seconds - 1e-6:
            last = lesson.times[int(wanted / lesson.seconds * len(lesson.times))]
            return _labelled([*kept, lesson.within(0, last)])
        kept.append(lesson)
        wanted = max(wanted - lesson.seconds, 0)
    return kept


def _by_video(videos: list[list[L]]) -> Split[L]:
    lengths, held = [seconds_of(video) for video in videos], list[int]()
    for index, length in enumerate(lengths):
        so_far = sum(lengths[i] for i in held)
        if so_far < HELD_OUT_SHARE * sum(lengths) - 1e-6 and so_far + length <= sum(lengths) / 2:
            held.append(index)
    taught = [one for index, video in enumerate(videos) if index not in held for one in video]
    return Split(taught, [one for index in held for one in videos[index]], "video")


def _by_time(video: list[L]) -> Split[L]:
    times = np.concatenate([lesson.times for lesson in video])
    boundary = float(np.quantile(times, 1 - HELD_OUT_SHARE))
    gap = min(LONGEST_GAP_SECONDS, float(np.ptp(times)) / 20)
    return Split(
        _labelled([lesson.within(0, boundary - gap) for lesson in video]),
        _labelled([lesson.within(boundary, np.inf) for lesson in video]),
        "time",
    )


def _videos(lessons: Sequence[L]) -> list[list[L]]:
    """Lessons that share a file, even under another name, are one video."""
    videos: list[list[L]] = []
    for lesson in lessons:
        same = [video for video in videos if _files(video) & lesson.fingerprints]
        videos = [video for video in videos if not _files(video) & lesson.fingerprints]
        videos.append([*(one for video in same for one in video), lesson])
    return videos


def _files(video: Sequence[Lesson]) -> frozenset[str]:
    return frozenset[str]().union(*(lesson.fingerprints for lesson in video))


def _labelled(lessons: Sequence[L]) -> list[L]:
    return [lesson for lesson in lessons if len(lesson.times) and lesson.seconds]
