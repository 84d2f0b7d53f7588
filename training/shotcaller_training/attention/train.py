"""Training the two attention networks, and writing their weights and graphs."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors import torch as safetensors
from torch import Tensor, nn

from shotcaller.multicam.attend.joint.cues import cold_state, make_cues
from shotcaller.multicam.attend.joint.scores import model_name
from shotcaller.progress import Progress, reported, silent
from shotcaller.timeline.cast import SCREENS
from shotcaller_training.attention.batches import batches
from shotcaller_training.attention.labels import UNLABELLED
from shotcaller_training.attention.meetings import Meeting
from shotcaller_training.attention.network import AttentionNetwork
from shotcaller_training.folders import model_folder
from shotcaller_training.graphs import write_graph

SHIPPED_WEIGHTS = Path(__file__).parent / "weights"
LEARNING_RATE, FINE_TUNING_RATE = 7e-3, 1e-3
IMITATING_RATE, IMITATING_WINDOWS = 3e-3, 8
WEIGHT_DECAY = 0.1
GAZE_WEIGHT = 5.0
WARM_SHARE = 0.7
Loss = Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]


def mean_absolute_error(
    logits: Tensor, _gaze_logits: Tensor, labels: Tensor, _gaze: Tensor
) -> Tensor:
    """The paper's loss."""
    return ((logits.sigmoid() - labels.nan_to_num()).abs() * ~labels.isnan()).mean()


def full_loss(logits: Tensor, gaze_logits: Tensor, labels: Tensor, gaze: Tensor) -> Tensor:
    """MAE alone is least at the median label, which is nearly always 0. Cross-entropies make the
    scores probabilities, rank the targets, and teach each person's own gaze where it is known."""
    known, wanted = ~labels.isnan(), labels.nan_to_num()
    each = nn.functional.binary_cross_entropy_with_logits(logits, wanted, known.float())
    shares = wanted / wanted.sum(-1, keepdim=True).clamp(min=1)
    ranking = -(shares * logits.log_softmax(-1)).sum(-1).mean()
    looked_at = torch.where(gaze < 0, logits.shape[-1], gaze)
    misses = -gaze_logits.log_softmax(-1).gather(-1, looked_at[..., None])[..., 0]
    own_gaze = (misses * (gaze != UNLABELLED)).mean()
    error = mean_absolute_error(logits, gaze_logits, labels, gaze)
    return error + 2 * each + ranking + GAZE_WEIGHT * own_gaze


LOSSES: dict[str, Loss] = {"full": full_loss, "mae": mean_absolute_error}


def fit(
    meetings: Sequence[Meeting],
    *,
    online: bool,
    steps: int,
    windows: int,
    seed: int = 0,
    start_from: Path | None = None,
    rate: float | None = None,
    loss: Loss = full_loss,
    progress: Progress = silent,
) -> AttentionNetwork:
    """`start_from` is a folder of weights to fine-tune. Runs on a GPU if there is one."""
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    name, network = model_name(online=online), AttentionNetwork(online=online)
    if start_from:
        network.load_state_dict(safetensors.load_file(start_from / f"{name}.safetensors"))
    network.to(device)
    rate = rate or (FINE_TUNING_RATE if start_from else LEARNING_RATE)
    optimiser = torch.optim.Adam(
        network.parameters(),
        rate,
        weight_decay=WEIGHT_DECAY,
        decoupled_weight_decay=True,
        fused=True,
    )
    warm_up = max(steps // 20, 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1 - step / steps)
    )
    supply = islice(batches(meetings, windows, np.random.default_rng(seed), online=online), steps)
    left_over: dict[torch.Size, Tensor] = {}
    for batch in reported(supply, steps, f"Training {name}", progress):
        inputs = {key: tensor.to(device) for key, tensor in batch.items()}
        labels, gaze = inputs.pop("labels"), inputs.pop("gaze")
        # A window is far shorter than a meeting. Most start from the state in which another ended,
        # or the network would learn to let its memory grow without limit.
        warm = torch.rand(len(labels), 1, 1, 1, 1, device=device) < WARM_SHARE
        for key in ("pair_state", "target_state"):
            inputs[key] = warm * left_over.get(inputs[key].shape, inputs[key])
        logits, gaze_logits, *states = network.logits(**inputs)
        left_over |= {state.shape: state.detach() for state in states}
        optimiser.zero_grad()
        torch.autograd.backward(loss(logits, gaze_logits, labels, gaze))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    # Rounded now, so that the stored half-precision weights are exactly those of the graph.
    return network.cpu().half().float().eval()


def save(network: AttentionNetwork, folder: Path) -> None:
    """Its weights, for fine-tuning, and its graph, for the backend."""
    name = model_name(online=network.online)
    weights = {key: tensor.half() for key, tensor in network.state_dict().items()}
    (folder / f"{name}.safetensors").write_bytes(safetensors.save(weights))
    cues = make_cues(np.zeros((8, 3)), None, None, SCREENS, online=network.online)
    example = {key: cue[None] for key, cue in cues.inputs(0, 8).items()} | cold_state(3)
    state_axes = {"pair_state": {1: "people", 2: "targets"}, "target_state": {1: "targets"}}
    write_graph(
        network,
        folder / f"{name}.onnx",
        inputs={key: torch.tensor(array) for key, array in example.items()},
        outputs=["scores", *(f"next_{key}" for key in state_axes)],
        free_axes={
            "people": {1: "moments", 2: "people"},
            "pairs": {1: "moments", 2: "people", 3: "targets"},
            "exists": {1: "targets"},
            "scores": {1: "moments", 2: "targets"},
            **state_axes,
            **{f"next_{key}": axes for key, axes in state_axes.items()},
        },
    )


def imitate(
    meetings: Sequence[Meeting],
    folder: Path,
    online: bool,
    steps: int,
    seed: int,
    progress: Progress,
) -> None:
    """Move a shipped network from where a room looks to what an editor shows."""
    network = fit(
        meetings,
        online=online,
        steps=steps,
        windows=IMITATING_WINDOWS,
        seed=seed,
        start_from=SHIPPED_WEIGHTS,
        rate=IMITATING_RATE,
        progress=progress,
    )
    save(network, folder)


def train_attention(
    meetings: Sequence[Meeting],
    output: Path,
    *,
    steps: int,
    windows: int,
    seed: int = 0,
    start_from: Path | None = None,
    modes: Sequence[bool] = (False, True),
    loss: Loss = full_loss,
    progress: Progress = silent,
) -> None:
    """Write a network to `output` for each of `modes`: whether it is online."""
    with model_folder(output, "attention") as scratch:
        for online in modes:
            network = fit(
                meetings,
                online=online,
                steps=steps,
                windows=windows,
                seed=seed,
                start_from=start_from,
                loss=loss,
                progress=progress,
            )
            save(network, scratch)
