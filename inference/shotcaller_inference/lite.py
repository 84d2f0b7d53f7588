"""Running a LiteRT picture model from any number of threads."""

from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from shotcaller_inference.backend import Tensors


class LiteGraph:
    """Takes one picture of bytes, as `images`, and gives every output without its axes of one."""

    def __init__(self, path: Path, pixel_range: tuple[float, float]) -> None:
        self._content = path.read_bytes()
        low, high = pixel_range
        self._low, self._step = np.float32(low), np.float32((high - low) / 255)
        # An interpreter holds its tensors, so each call in progress needs one to itself.
        self._idle: SimpleQueue[_Interpreter] = SimpleQueue()

    def __call__(self, inputs: Tensors) -> Tensors:
        try:
            interpreter = self._idle.get_nowait()
        except Empty:
            interpreter = _Interpreter(self._content)
        outputs = interpreter.run(inputs["images"][None] * self._step + self._low)
        self._idle.put(interpreter)
        return outputs


class _Interpreter:
    def __init__(self, content: bytes) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self._lite: Any = Interpreter(model_content=content, num_threads=1)
        self._lite.allocate_tensors()
        self._input = self._lite.get_input_details()[0]["index"]
        self._outputs = {entry["name"]: entry["index"] for entry in self._lite.get_output_details()}

    def run(self, pixels: Any) -> Tensors:
        self._lite.set_tensor(self._input, pixels)
        self._lite.invoke()
        return {
            name: np.atleast_1d(self._lite.get_tensor(index).squeeze())
            for name, index in self._outputs.items()
        }
