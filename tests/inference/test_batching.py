import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from shotcaller_inference import store
from shotcaller_inference.batching import Batcher
from shotcaller_inference.graphs import open_graph
from tests.support.services import wait_until


def test_what_is_asked_meanwhile_runs_in_batches_of_one_shape_and_each_gets_its_own_answer():
    shapes, free = [], threading.Event()

    def doubled(inputs):
        shapes.append(inputs["x"].shape)
        free.wait()
        return {"y": 2 * inputs["x"]}

    batcher = Batcher(doubled)
    asked = [np.full((1, 3 if n <= 9 else 5), n) for n in range(14)]
    with ThreadPoolExecutor(len(asked)) as callers:
        answers = [callers.submit(batcher, {"x": asked[0]})]
        wait_until(lambda: shapes, "the first call")
        answers += [callers.submit(batcher, {"x": x}) for x in asked[1:]]
        wait_until(lambda: len(batcher._waiting) == 13, "the others")
        free.set()
    assert sorted(shapes) == [(1, 3), (1, 3), (4, 5), (8, 3)]
    assert all((a.result()["y"] == 2 * x).all() for a, x in zip(answers, asked, strict=True))


def test_a_failure_reaches_its_caller_and_the_next_call_works():
    batcher = Batcher(lambda inputs: {"y": inputs["x"]})
    with pytest.raises(KeyError):
        batcher({"z": np.ones((1, 2))})
    assert batcher({"x": np.ones((1, 2))})["y"].tolist() == [[1, 1]]


def test_the_gpus_graph_finds_in_a_batch_what_the_cpus_finds_alone(data):
    _, frame = cv2.VideoCapture(data / "sphere/labelled/classroom.mp4").read()
    image = cv2.resize(frame[..., ::-1], (512, 256))[None, 64:224]
    batch = np.concatenate([np.zeros_like(image), image])
    half = open_graph("detector", store.detector(for_gpu=True))({"images": batch})
    small = open_graph("detector", store.detector(for_gpu=False))({"images": image})
    surest = small["scores"][0].max(axis=-1).argmax()
    assert half["scores"][1, surest].argmax() == small["scores"][0, surest].argmax()
    assert half["scores"][1, surest].max() > 0.8 > half["scores"][0].max()
    assert half["boxes"][1, surest] == pytest.approx(small["boxes"][0, surest], abs=0.02)
