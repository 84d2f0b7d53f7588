"""Training the selector and the regressor together on simulated scenes."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from shotcaller.piloting.attend import features
from shotcaller.piloting.attend.regressor import MODEL as REGRESSOR
from shotcaller.piloting.attend.selector import MODEL as SELECTOR
from shotcaller.piloting.observe.objects import APPEARANCE_FEATURES
from shotcaller.progress import Progress, reported, silent
from shotcaller_training.folders import model_folder
from shotcaller_training.graphs import write_graph
from shotcaller_training.pilot.networks import Agent, Regressor, Selector
from shotcaller_training.pilot.objective import Batch, joint_loss
from shotcaller_training.pilot.simulator.scenes import Scene, simulate

BATCH_SCENES = 32
MOST_BATCHES = 200
LEARNING_RATE = 6e-3
WEIGHTS_NAME = "pilot.safetensors"


def train_pilot(
    folder: Path, *, steps: int, seed: int = 0, progress: Progress = silent
) -> dict[str, float]:
    """Write the weights and their graphs, and return scores on scenes that were not trained on."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    count = min(steps, MOST_BATCHES)
    batches = _batches(random, count, progress)
    unseen = _batches(random, count // 15 + 1, silent)
    agent = Agent()
    selector, regressor = agent.selector, agent.regressor
    optimiser = torch.optim.AdamW(agent.parameters(), LEARNING_RATE, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, steps + 20, pct_start=0.1
    )
    for _ in reported(range(steps), steps, "Training", progress):
        optimiser.zero_grad()
        torch.autograd.backward(
            joint_loss(selector, regressor, _batch(batches[random.integers(count)])).loss
        )
        for network in (selector, regressor):
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        outcomes = [joint_loss(selector, regressor, _batch(scenes)) for scenes in unseen]
    with model_folder(folder, "pilot") as draft:
        save_file(agent.state_dict(), draft / WEIGHTS_NAME)
        write_graphs(selector, regressor, draft)
    names = ("reward", "miss_degrees", "acceleration")
    return {
        name: float(np.mean([getattr(outcome, name) for outcome in outcomes])) for name in names
    }


def load_agent(folder: Path = Path(__file__).parent) -> Agent:
    """By default, the shipped one."""
    agent = Agent()
    agent.load_state_dict(load_file(folder / WEIGHTS_NAME))
    return agent


def write_selector(selector: Selector, folder: Path) -> None:
    sequence, lanes = {1: "ticks", 2: "slots"}, {1: "slots"}
    write_graph(
        selector.eval(),
        folder / f"{SELECTOR}.onnx",
        inputs={
            "objects": torch.zeros(1, 3, 2, features.OBJECT_FEATURES),
            "appearance": torch.zeros(1, 3, 2, APPEARANCE_FEATURES),
            "state": torch.zeros(1, 2, features.SELECTOR_STATE),
        },
        outputs=["choice", "next_state"],
        free_axes={
            **dict.fromkeys(("objects", "appearance"), sequence),
            **dict.fromkeys(("state", "next_state"), lanes),
            "choice": {1: "ticks", 2: "choices"},
        },
    )


def write_graphs(selector: Selector, regressor: Regressor, folder: Path) -> None:
    write_selector(selector, folder)
    write_graph(
        regressor.eval(),
        folder / f"{REGRESSOR}.onnx",
        inputs={
            "offset": torch.zeros(1, 2),
            "motion": torch.zeros(1, features.MOTION_FEATURES),
            "state": torch.zeros(1, features.REGRESSOR_STATE),
        },
        outputs=["steering", "next_state"],
        free_axes={},
    )


def _batches(random: np.random.Generator, count: int, progress: Progress) -> list[list[Scene]]:
    """Scenes of a like crowd go together, so that little time is spent on empty slots."""
    total = count * BATCH_SCENES
    scenes = [simulate(random) for _ in reported(range(total), total, "Simulating", progress)]
    scenes.sort(key=lambda scene: _slots_used(scene) + random.normal(0, 0.7))
    return [scenes[start : start + BATCH_SCENES] for start in range(0, total, BATCH_SCENES)]


def _slots_used(scene: Scene) -> int:
    return int(scene.objects[..., 0].any(axis=0).sum())


def _batch(scenes: list[Scene]) -> Batch:
    slots = max(1, *map(_slots_used, scenes))
    objects, motion, places = (
        torch.from_numpy(np.stack([getattr(scene, name)[:, :slots] for scene in scenes])).float()
        for name in ("objects", "motion", "places")
    )
    view = torch.from_numpy(np.stack([scene.view for scene in scenes]))
    has_subject = torch.from_numpy(np.stack([scene.has_subject for scene in scenes]))
    return Batch(objects, motion, places, view, has_subject)
