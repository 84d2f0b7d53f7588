"""How a long job tells its caller where it is."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Progress = Callable[[str, float], None]
"""Called with a stage's name and the fraction of it that is done. Raising cancels the job."""

T = TypeVar("T")


def silent(stage: str, fraction: float) -> None:
    """Report nothing."""


def reported(items: Iterable[T], count: int, stage: str, progress: Progress) -> Iterator[T]:
    for index, item in enumerate(items):
        progress(stage, min(index / max(count, 1), 1))
        yield item
    progress(stage, 1)
