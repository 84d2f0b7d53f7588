"""`python -m shotcaller_training.detector.export NAME FOLDER` writes a detector's graphs."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from torch import Tensor, nn

from shotcaller.piloting.observe.objects import POOLED_FEATURES
from shotcaller_inference.errors import ModelError
from shotcaller_inference.store import CPU_GRAPH, GPU_GRAPH, MANIFEST, sha256
from shotcaller_training.detector import checkpoint
from shotcaller_training.detector.quantise import halve, quantise
from shotcaller_training.graphs import write_graph


class Detector(nn.Module):
    """Bytes in; for each query its class scores, its box and the backbone's features in it."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.network = checkpoint.load(folder)
        processor = json.loads((folder / "preprocessor_config.json").read_bytes())
        normalised = processor.get("do_normalize", True)
        self.mean = 255 * torch.tensor(processor["image_mean"] if normalised else 0.0)
        self.deviation = 255 * torch.tensor(processor["image_std"] if normalised else 1.0)
        self.network.model.backbone.register_forward_hook(self._keep_features)

    def _keep_features(self, _module: nn.Module, _inputs: Any, stages: Any) -> None:
        self.features: Tensor = stages[-1][0]

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        pixels = ((images.float() - self.mean) / self.deviation).permute(0, 3, 1, 2)
        result = self.network(pixel_values=pixels)
        has_empty_class = int(result.logits.shape[-1]) > len(self.network.config.id2label)
        scores = result.logits.softmax(-1)[..., :-1] if has_empty_class else result.logits.sigmoid()
        boxes = result.pred_boxes
        if self.network.config.model_type == "detr":
            boxes = boxes - self._small_picture_bias()
        return scores, boxes, self._pooled(boxes)

    def _small_picture_bias(self) -> Tensor:
        """DETR numbers its cells from 1, which moves boxes right and down when there are few.

        It learned to allow for that at about 28 cells a side. The quarter is measured.
        """
        _, _, rows, columns = self.features.shape
        across, down = (0.25 * (torch.ones(1) / cells - 1 / 28) for cells in (columns, rows))
        return torch.cat([across, down, torch.zeros(2)])

    def _pooled(self, boxes: Tensor) -> Tensor:
        """The last convolution's mean over each box, shortened by a fixed random projection."""
        _, channels, rows, columns = self.features.shape
        down = _coverage(boxes[..., 1], boxes[..., 3], rows)
        across = _coverage(boxes[..., 0], boxes[..., 2], columns)
        weights = (down[..., :, None] * across[..., None, :]).flatten(2)
        projection = np.random.default_rng(0).standard_normal((int(channels), POOLED_FEATURES))
        cells = self.features.flatten(2).transpose(1, 2) @ torch.tensor(projection).float()
        return nn.functional.normalize(weights @ cells, dim=-1)


def _coverage(centre: Tensor, extent: Tensor, cells: int) -> Tensor:
    starts = torch.arange(cells) / cells
    low, high = (centre - extent / 2)[..., None], (centre + extent / 2)[..., None]
    return (torch.minimum(high, starts + 1.0 / cells) - torch.maximum(low, starts)).clamp(min=0)


def export(name: str, folder: Path) -> None:
    detector = Detector(checkpoint.fetch(name)).eval()
    folder.mkdir()
    full, for_gpu, for_cpu = (folder / name for name in ("float32.onnx", GPU_GRAPH, CPU_GRAPH))
    write_graph(
        detector,
        full,
        inputs={"images": torch.zeros(1, 256, 320, 3, dtype=torch.uint8)},
        outputs=["scores", "boxes", "appearance"],
        free_axes={"images": {1: "height", 2: "width"}},
    )
    _check_at_another_size(detector, full)
    halve(full, for_gpu)
    quantise(full, for_cpu)
    full.unlink()
    labels = detector.network.config.id2label
    manifest = {
        "name": Path(name).resolve().name if Path(name).is_dir() else name,
        "labels": [labels[index] for index in range(len(labels))],
        "sha256": {graph.name: sha256(graph) for graph in (for_gpu, for_cpu)},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def _check_at_another_size(detector: Detector, graph: Path) -> None:
    """Tracing can freeze the example's size into a graph, which would then give wrong boxes."""
    images = np.random.default_rng(0).integers(0, 256, (2, 288, 384, 3), np.uint8)
    with torch.no_grad():
        expected = detector(torch.from_numpy(images))[1].numpy()
    (boxes,) = onnxruntime.InferenceSession(graph).run(["boxes"], {"images": images})
    if not np.allclose(np.sort(boxes, axis=1), np.sort(expected, axis=1), atol=0.01):
        raise ModelError("its exported graph disagrees with the original at another picture size.")


if __name__ == "__main__":
    try:
        export(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        # The caller shows this one line; the libraries' messages run to several.
        sys.exit(" ".join(f"{type(error).__name__}: {error}".split()))
