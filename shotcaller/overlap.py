"""Running the stages of a stream at the same time, with a bounded number of items in flight."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import repeat
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def mapped(
    function: Callable[[T], R], items: Iterable[T], threads: int, depth: int = 2
) -> Generator[R, None, None]:
    """`map` on other threads, in order, with `depth` results kept ready."""
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) >= threads + depth:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def ahead(items: Iterable[T], depth: int = 3) -> Generator[T, None, None]:
    """The same items, produced on another thread up to `depth` before they are asked for."""
    boxed = ((item,) for item in items)
    for box in mapped(lambda _: next(boxed, None), repeat(None), threads=1, depth=depth):
        if box is None:
            return
        yield box[0]
