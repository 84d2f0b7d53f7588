"""Teaching the shipped selector a team's own subjects, from real observations and their looks.

The labels say outright which object is right, so the loss is its likelihood rather than the policy
gradient's estimate. The regressor is left alone: a pointer's tremor is not a way to steer.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import save_file
from torch import Tensor, nn

from shotcaller.arrays import Floats
from shotcaller.piloting.attend.features import OBJECT_FEATURES, SELECTOR_STATE, object_features
from shotcaller.piloting.attend.selector import attended_ages
from shotcaller.piloting.observe.objects import (
    APPEARANCE_FEATURES,
    POOLED_FEATURES,
    TRACKED_OBJECTS,
)
from shotcaller.progress import Progress, reported
from shotcaller_training.pilot.networks import ABSENT, Selector
from shotcaller_training.pilot.train import WEIGHTS_NAME, load_agent, write_selector
from shotcaller_training.teaching.spheres import Example

WINDOWS, WINDOW_TICKS = 16, 60
LOOKS_RATE, REST_RATE = 1e-2, 1e-3
LOOKS_DECAY = 0.1
LOOKS_NOISE = 0.3
"""In standard deviations, for each object in each window: another light, another day."""
POOLED_DAMPING = 3.0
"""The detector's features are many and know the background too, so they must earn their weight."""
DOUBT = 0.03
"""The share of each label that is spread over all choices, so that confidence keeps a meaning."""


def fine_tune(
    examples: Sequence[Example], folder: Path, steps: int, seed: int, progress: Progress
) -> None:
    torch.manual_seed(seed)
    agent = load_agent()
    if examples:
        _fit(agent.selector, examples, steps, np.random.default_rng(seed), progress)
    save_file(agent.state_dict(), folder / WEIGHTS_NAME)
    write_selector(agent.selector, folder)


def _fit(
    selector: Selector,
    examples: Sequence[Example],
    steps: int,
    random: Generator,
    progress: Progress,
) -> None:
    mean, spread = (torch.from_numpy(values) for values in _usual_looks(examples))
    rest = [value for name, value in selector.named_parameters() if name != "looks.weight"]
    optimiser = torch.optim.AdamW([selector.looks.weight], weight_decay=LOOKS_DECAY)
    optimiser.add_param_group({"params": rest, "weight_decay": 0})
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [LOOKS_RATE, REST_RATE], steps + 20, pct_start=0.1
    )
    lengths = np.array([len(example.ticks) for example in examples])
    for _ in reported(range(steps), steps, "Training", progress):
        picks = random.choice(len(examples), WINDOWS, p=lengths / lengths.sum())
        objects, looks, right = _batch([examples[pick] for pick in picks], random)
        looks = (looks - mean) / spread + LOOKS_NOISE * torch.randn_like(looks[:, :1])
        state = objects.new_zeros(WINDOWS, objects.shape[2], SELECTOR_STATE)
        optimiser.zero_grad()
        torch.autograd.backward(_loss(selector.logits(objects, looks, state)[0], right))
        nn.utils.clip_grad_norm_(selector.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    # The graph is given looks as they were observed, so the scaling moves into the weights.
    with torch.no_grad():
        selector.looks.weight.div_(spread)
        selector.encode.bias.sub_(selector.looks.weight @ mean)


def _loss(logits: Tensor, right: Tensor) -> Tensor:
    known, possible = right.any(-1), logits > ABSENT / 2
    chances = logits.log_softmax(-1)
    hit = chances.masked_fill(~right, ABSENT).logsumexp(-1)
    anything = (chances * possible).sum(-1) / possible.sum(-1)
    return -((1 - DOUBT) * hit + DOUBT * anything)[known].mean()


def _usual_looks(examples: Sequence[Example]) -> tuple[Floats, Floats]:
    looks = np.concatenate([e.observations.appearances for e in examples], dtype=np.float32)
    # The colours share one scale, or a hue that never varied here would count for everything.
    pooled, colours = np.split(looks.var(axis=0), [POOLED_FEATURES])
    spreads = [POOLED_DAMPING * np.sqrt(pooled.mean()), np.sqrt(colours.mean())]
    spread = np.repeat(spreads, [len(pooled), len(colours)]).clip(min=0.05)
    return looks.mean(axis=0), spread.astype(np.float32)


def _batch(examples: Sequence[Example], random: Generator) -> tuple[Tensor, Tensor, Tensor]:
    """A window of each, played forward or back. The last of the right choices is "nobody"."""
    shape = len(examples), WINDOW_TICKS, TRACKED_OBJECTS
    objects = np.zeros((*shape, OBJECT_FEATURES), np.float32)
    looks = np.zeros((*shape, APPEARANCE_FEATURES), np.float32)
    right, nobody = np.zeros(shape, bool), np.zeros((*shape[:2], 1), bool)
    used = 1
    for index, example in enumerate(examples):
        seen, step = example.observations, int(random.choice([1, -1]))
        ticks = _window(example, random)
        rows = np.arange(*seen.objects["tick"].searchsorted([ticks.start, ticks.stop]))
        rows = rows[seen.objects["attended"][rows]]
        here, ticks = seen.objects[rows], ticks[::step]
        slots, lanes = np.unique(here["slot"], return_inverse=True)
        place = index, np.abs(here["tick"] - ticks[0]), lanes
        objects[place] = object_features(here, attended_ages(here, step), seen.travel[here["tick"]])
        looks[place], right[place] = seen.appearances[here["appearance"]], example.right[rows]
        nobody[index, : len(ticks), 0] = example.nobody[ticks]
        used = max(used, len(slots))
    return (
        torch.from_numpy(objects[:, :, :used]),
        torch.from_numpy(looks[:, :, :used]),
        torch.from_numpy(np.concatenate([right[:, :, :used], nobody], -1)),
    )


def _window(example: Example, random: Generator) -> range:
    """Round a labelled tick, and within its scene."""
    tick = int(random.choice(example.ticks))
    scene = next(scene for scene in example.observations.scenes if tick in scene)
    start = tick - scene.start - int(random.integers(WINDOW_TICKS))
    start = max(min(start, len(scene) - WINDOW_TICKS), 0)
    return scene[start : start + WINDOW_TICKS]
