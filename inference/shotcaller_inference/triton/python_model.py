"""What Triton's Python backend runs. It exists only inside Triton, which supplies its API."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

from shotcaller_inference import settings
from shotcaller_inference.backend import ModelInfo, Tensors
from shotcaller_inference.batching import run_together
from shotcaller_inference.graphs import open_graph
from shotcaller_inference.store import ModelFile
from shotcaller_inference.triton.seals import sealed
from shotcaller_inference.wheels import PACKED_MODELS

triton = import_module("triton_python_backend_utils")


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        config = json.loads(arguments["model_config"])
        facts = json.loads(config["parameters"]["shotcaller"]["string_value"])
        path = Path(arguments["model_repository"], arguments["model_version"], facts["file"])
        file = ModelFile(path, facts["sha256"], ModelInfo(facts["version"]), facts["large"])
        self._graph = open_graph(facts["model"], file)
        # Stacking pays only for our small networks, whose time goes in overhead.
        self._stacks = not file.large and facts["model"] not in PACKED_MODELS
        self._threads = ThreadPoolExecutor(settings.core_count())

    def execute(self, requests: list[Any]) -> list[Any]:
        """Triton batches requests only if their shapes agree, so they stack and fail together."""
        batch = [
            {each.name(): each.as_numpy() for each in request.inputs()} for request in requests
        ]
        try:
            results = self._run(batch)
        except Exception as error:
            failure = triton.TritonError(str(error), triton.TritonError.INVALID_ARG)
            return [triton.InferenceResponse(error=failure) for _ in requests]
        return [
            triton.InferenceResponse([triton.Tensor(*named) for named in answer.items()])
            for answer in map(sealed, batch, results)
        ]

    def _run(self, batch: list[dict[str, Any]]) -> list[Tensors]:
        if len(batch) == 1:
            return [self._graph(batch[0])]
        if not self._stacks:
            return list(self._threads.map(self._graph, batch))
        return run_together(self._graph, batch)
