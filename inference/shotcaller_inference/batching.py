"""Running several callers' requests through a graph as one batch."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from shotcaller_inference.backend import Tensors

Graph = Callable[[Tensors], Tensors]
BATCH_SIZES = (8, 4, 1)
"""Few, since a GPU prepares for each."""


def run_together(graph: Graph, batch: Sequence[Tensors]) -> list[Tensors]:
    """The requests' shapes must agree but for the first axis."""
    stacked = {name: np.concatenate([inputs[name] for inputs in batch]) for name in batch[0]}
    ends = np.cumsum([len(next(iter(inputs.values()))) for inputs in batch])
    parts = {name: np.split(array, ends[:-1]) for name, array in graph(stacked).items()}
    return [dict(zip(parts, own, strict=True)) for own in zip(*parts.values(), strict=True)]


class Batcher:
    """A batch is whatever other threads asked for during the last one, so nobody waits for one."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._runner = graph, ThreadPoolExecutor(1)
        self._waiting: dict[Future[Tensors], Tensors] = {}

    def __call__(self, inputs: Tensors) -> Tensors:
        answer: Future[Tensors] = Future()
        self._waiting[answer] = inputs
        self._runner.submit(self._run_with_others, answer)
        return answer.result()

    def _run_with_others(self, first: Future[Tensors]) -> None:
        if first.done():
            return
        waiting = self._waiting.copy()
        shapes = {answer: [t.shape for t in inputs.values()] for answer, inputs in waiting.items()}
        alike = [first, *(a for a in waiting if a is not first and shapes[a] == shapes[first])]
        batch = alike[: next(size for size in BATCH_SIZES if size <= len(alike))]
        try:
            results = run_together(self._graph, [self._waiting.pop(answer) for answer in batch])
        except Exception as error:
            for answer in batch:
                answer.set_exception(error)
        else:
            for answer, result in zip(batch, results, strict=True):
                answer.set_result(result)
