"""What an NVIDIA GPU gives, and whether its results are the CPU's.

python benchmarks/gpu.py CLIP [--random-weights FOLDER]

CLIP is a 4K 360° video. With `--random-weights`, the detector is the same network, untrained, for
a machine that cannot fetch the real one; `SHOTCALLER_DETECTOR=FOLDER` then runs whole jobs with it.
"""

import argparse
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import xxhash

from shotcaller.media.encode import Encoding
from shotcaller.media.frames import FrameReader, planes
from shotcaller.media.hardware import hardware_decoder
from shotcaller.media.probe import probe
from shotcaller.piloting.observe.detector import PANORAMA_WIDTH, USUAL_ROWS
from shotcaller_inference import store
from shotcaller_inference.graphs import open_graph
from shotcaller_inference.in_process import InProcessBackend, uses_cuda

DECODED_FRAMES = 300
SUREST_BOXES = 2


def write_random_detector(folder):
    import torch
    from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

    torch.manual_seed(0)
    backbone = ResNetConfig(out_features=["stage4"])
    network = DetrForObjectDetection(DetrConfig(backbone_config=backbone, num_labels=91))
    for name, tensor in network.state_dict().items():
        # Trained residual branches are small. Left as they are, these would overflow 16 bits.
        if name.endswith("layer.2.normalization.weight"):
            tensor.fill_(0.2)
    network.save_pretrained(folder)
    levels = {"image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225]}
    (folder / "preprocessor_config.json").write_text(json.dumps(levels))


def panoramas(media, count):
    size = {"width": PANORAMA_WIDTH, "height": PANORAMA_WIDTH // 2, "format": "rgb24"}
    with FrameReader(media) as reader:
        return [reader.at(second).to_ndarray(**size)[None] for second in range(count)]


def agreement(backend, images):
    def answers(run, threads=1):
        with ThreadPoolExecutor(threads) as pool:
            results = list(pool.map(lambda image: run({"images": image}), images))
        return {name: np.concatenate([each[name] for each in results]) for name in results[0]}

    ours = answers(lambda inputs: backend.run("detector", inputs), len(images))
    for name, for_gpu in (("the same graph", True), ("the 8-bit graph", False)):
        theirs = answers(open_graph("detector", store.detector(for_gpu=for_gpu)))
        sureness = theirs["scores"].max(axis=-1)
        surest = sureness >= np.sort(sureness)[:, [-SUREST_BOXES]]
        degrees = np.abs(ours["boxes"] - theirs["boxes"])[surest] * [360, 180, 360, 180]
        scores = np.abs(ours["scores"] - theirs["scores"])[surest].max()
        print(
            f"Against {name} on the CPU: boxes differ by {degrees.mean():.3f}° "
            f"({degrees.max():.2f}° at most), and scores by {scores:.4f} at most"
        )


def throughput(backend, image, callers, seconds=3):
    def calls(until):
        count = 0
        while time.perf_counter() < until or count < 3:
            backend.run("detector", {"images": image})
            count += 1
        return count

    with ThreadPoolExecutor(callers) as pool:
        for _ in range(2):  # The first round prepares each size of batch.
            start = time.perf_counter()
            count = sum(pool.map(calls, [start + seconds] * callers))
    rate = count / (time.perf_counter() - start)
    print(f"{image.shape[2]}x{image.shape[1]}, {callers} caller(s): {rate:.0f} panoramas a second")


def decoding(media, device):
    os.environ["SHOTCALLER_DEVICE"] = device
    name, whole = "NVDEC" if hardware_decoder(media) else "Software", xxhash.xxh3_64()
    start, cpu = time.perf_counter(), time.process_time()
    with FrameReader(media) as reader:
        for frame in range(DECODED_FRAMES):
            picture = reader.at(float(frame / media.picture.rate))
            for plane in planes(picture) if frame % 10 == 0 else ():
                whole.update(plane.tobytes())
    rate = DECODED_FRAMES / (time.perf_counter() - start)
    cost = 1000 * (time.process_time() - cpu) / DECODED_FRAMES
    print(f"{name}: {rate:.0f} frames a second, {cost:.1f} ms of CPU each, {whole.hexdigest()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("clip", type=Path)
    parser.add_argument("--random-weights", type=Path)
    given = parser.parse_args()
    if given.random_weights:
        if not given.random_weights.exists():
            write_random_detector(given.random_weights)
        os.environ["SHOTCALLER_DETECTOR"] = str(given.random_weights)
    clip, models = probe(given.clip), InProcessBackend()
    print(f"The detector runs on {'CUDA' if uses_cuda() else 'the CPU'}")
    print(f"1080p is encoded by {Encoding().fastest((1920, 1080)).codec}")
    for choice in ("cpu", "auto"):
        decoding(clip, choice)
    seen = panoramas(clip, 9)
    agreement(models, seen)
    for picture, threads in (
        (seen[0][:, USUAL_ROWS], 1),
        (seen[0][:, USUAL_ROWS], 16),
        (seen[0], 16),
    ):
        throughput(models, picture, threads)
