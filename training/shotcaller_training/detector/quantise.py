"""A detector in fewer bits: 16 for a GPU, and 8, up to three times as fast, for a CPU."""

from pathlib import Path

import cv2
import numpy as np
import onnx
from onnxruntime import quantization
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.onnx_model import OnnxModel

from shotcaller.arrays import Bytes

BACKBONE_OPERATORS = ("Conv", "Add", "Relu", "MaxPool")


def halve(source: Path, target: Path) -> None:
    """What we add round the network stays in 32 bits, as do the inputs and the outputs."""
    model = onnx.load(source)
    ours = [node.name for node in model.graph.node if not node.name.startswith("/network/")]
    halved = convert_float_to_float16(model, keep_io_types=True, node_block_list=ours)
    OnnxModel.graph_topological_sort(halved.graph)
    onnx.save(halved, target)


def quantise(source: Path, target: Path) -> None:
    """The transformer stays in floating point: in 8 bits it moves boxes by degrees."""
    quantization.quant_pre_process(source, target, skip_symbolic_shape=True)
    nodes = [
        node.name
        for node in onnx.load(target).graph.node
        if "/backbone/model/" in node.name and node.op_type in BACKBONE_OPERATORS
    ]
    quantization.quantize_static(
        target,
        target,
        _Calibration(),
        nodes_to_quantize=nodes,
        per_channel=True,
        # 7-bit weights cannot overflow on processors that lack VNNI.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
    )


class _Calibration:
    def __init__(self) -> None:
        self._batches = ({"images": _dead_leaves(seed)[None]} for seed in range(8))

    def get_next(self) -> dict[str, Bytes] | None:
        return next(self._batches, None)


def _dead_leaves(seed: int) -> Bytes:
    """Overlapping shapes at all scales have a photograph's statistics, and need no data set."""
    random = np.random.default_rng(seed)
    image = np.zeros((256, 384, 3), np.uint8)
    for index in range(3000):
        radius = random.uniform(120**-2, 2.5**-2) ** -0.5 if index > 30 else random.uniform(60, 160)
        radius *= 1 + seed % 3
        colour = np.clip(random.uniform(0, 255) + random.normal(0, 12 * (seed % 4 + 1), 3), 0, 255)
        centre = int(random.integers(384)), int(random.integers(256))
        axes = int(radius * random.uniform(1, 4)), int(radius)
        angle = random.uniform(0, 180)
        cv2.ellipse(image, centre, axes, angle, 0, 360, colour.tolist(), -1, cv2.LINE_AA)
    return image
