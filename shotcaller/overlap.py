"""Work on several threads: the stages of a stream, with few items in flight, or whole tasks."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from itertools import repeat
from threading import Event
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
Report = Callable[[float], None]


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


def together(
    task: Callable[[int, Report], R], weights: Sequence[float], threads: int, report: Report
) -> list[R]:
    """`task` for each index of `weights`, which is given a function to tell its own share done.

    The whole is reported from the caller's thread. An error there, or in a task, stops the rest.
    """
    done, stopped = [0.0] * len(weights), Event()

    def run(index: int) -> R:
        def own_report(share: float) -> None:
            if stopped.is_set():
                raise CancelledError
            done[index] = share * weights[index]

        result = task(index, own_report)
        done[index] = weights[index]
        return result

    with ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(run, index) for index in range(len(weights))]
        waiting = set(futures)
        try:
            while waiting:
                finished, waiting = wait(waiting, 0.2, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                report(sum(done) / sum(weights))
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]
