"""A checksum that ties an answer to its question.

Triton's Python backend gives up on a model's process that stalls for a second, as on a busy
machine. When the process wakes, its late answer goes to the next request, which may be anyone's.
"""

import zlib

import numpy as np

from shotcaller_inference.backend import Tensors

SEAL = "seal"


def seal_of(inputs: Tensors, outputs: Tensors) -> int:
    checksum = 0
    for tensors in inputs, outputs:
        for name in sorted(tensors):
            checksum = zlib.crc32(np.ascontiguousarray(tensors[name]).data, checksum)
    return checksum


def sealed(inputs: Tensors, outputs: Tensors) -> Tensors:
    batch = len(next(iter(inputs.values())))
    return {**outputs, SEAL: np.full((batch, 1), seal_of(inputs, outputs), np.uint32)}
