"""The paper's losses: regression with smoothness (equation 12), and the policy gradient (16)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from shotcaller.piloting.attend.features import REGRESSOR_STATE, SELECTOR_STATE
from shotcaller_training.pilot.networks import Regressor, Selector

REWARD_REACH_DEGREES = 40.9
"""η of appendix A: from the centre of a 65.5° view to its corner."""
SMOOTHNESS = 10.0
"""λ of equation 12."""
SAMPLES = 24
"""Q of equation 16."""
# Without it the policy grows certain of everything, and a shot's confidence would mean nothing.
ENTROPY_BONUS = 0.3
CUT_DEGREES = 45.0


@dataclass(frozen=True)
class Batch:
    """`simulator.scenes.Scene`, with a batch axis in front."""

    objects: Tensor
    motion: Tensor
    places: Tensor
    view: Tensor
    has_subject: Tensor


@dataclass(frozen=True)
class Outcome:
    loss: Tensor
    reward: float
    """Of the selector's first choice."""
    miss_degrees: float
    """Of the steered view, while the right object is selected."""
    acceleration: float
    """Degrees a tick, each tick."""


def offset(source: Tensor, target: Tensor) -> Tensor:
    """Degrees right and up from one yaw and pitch to another."""
    yaw, pitch = (target - source).unbind(-1)
    across = (torch.remainder(yaw + 180, 360) - 180) * target[..., 1].deg2rad().cos()
    return torch.stack([across, pitch], -1)


def reward(view: Tensor, wanted: Tensor) -> Tensor:
    """Appendix A: 1 on the mark, falling to 0 at the view's corner, and -1 beyond."""
    distance = torch.linalg.vector_norm(offset(view, wanted), dim=-1)
    return torch.where(distance <= REWARD_REACH_DEGREES, 1 - distance / REWARD_REACH_DEGREES, -1)


def steer(regressor: Regressor, places: Tensor, motion: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Follow a place through time, cutting when it leaps: the views, accelerations and cuts."""
    leaps = torch.linalg.vector_norm(offset(places[:, :-1], places[:, 1:]), dim=-1) > CUT_DEGREES
    cuts = torch.cat([torch.ones_like(leaps[:, :1]), leaps], 1)
    view, state = places[:, 0], places.new_zeros(len(places), REGRESSOR_STATE)
    views, accelerations = [], []
    for place, moving, cut in zip(
        places.unbind(1), motion.unbind(1), cuts[..., None].unbind(1), strict=True
    ):
        view, state = torch.where(cut, place, view), state * ~cut
        views.append(view)
        before = state[:, -2:]
        steering, state = regressor(offset(view, place), moving, state)
        accelerations.append(steering - before)
        # The engine eases into each tick's steering over that tick's three frames.
        view = view + (before + 2 * steering) / 3
    return torch.stack(views, 1), torch.stack(accelerations, 1), cuts


def joint_loss(selector: Selector, regressor: Regressor, batch: Batch) -> Outcome:
    count, ticks, slots, _ = batch.objects.shape
    state = batch.objects.new_zeros(count, slots, SELECTOR_STATE)
    log_policy = selector.logits(batch.objects, None, state)[0].log_softmax(-1)

    # l(i) is where the regressor would be had it been following object i. One step from the present
    # view, as in the paper, moves a smooth regressor too little to tell good objects from bad.
    with torch.no_grad():
        lanes = (values.transpose(1, 2).flatten(0, 1) for values in (batch.places, batch.motion))
        views = steer(regressor, *lanes)[0].reshape(count, slots, ticks, 2).transpose(1, 2)
        subject = batch.has_subject[..., None]
        rewards = torch.where(subject, reward(views, batch.view[:, :, None]), -1)
        rewards = torch.cat([rewards, torch.where(subject, -1.0, 1.0)], -1)
        drawn = torch.multinomial(log_policy.exp().flatten(0, 1), SAMPLES, replacement=True)
        drawn = drawn.reshape(count, ticks, SAMPLES)
        earned = rewards.gather(-1, drawn)
    advantage = earned - earned.mean(-1, keepdim=True)
    entropy = -(log_policy.exp() * log_policy).sum(-1).mean()
    selection_loss = -(advantage * log_policy.gather(-1, drawn)).mean() - ENTROPY_BONUS * entropy

    best = log_policy[..., :-1].argmax(-1)[..., None, None]
    places, motion = (
        values.gather(2, best.expand(-1, -1, 1, values.shape[-1]))[:, :, 0]
        for values in (batch.places, batch.motion)
    )
    path, accelerations, _ = steer(regressor, places, motion)
    # Steering cannot mend a wrong choice, so it learns only where the choice is right.
    right = batch.has_subject & (reward(places, batch.view) > 0.6)
    miss, jolt = (
        ((values**2).sum(-1).add(1e-4).sqrt() * right).sum() / right.sum().clamp(min=1)
        for values in (offset(path, batch.view), accelerations)
    )
    return Outcome(
        loss=selection_loss + (miss + SMOOTHNESS * jolt) / REWARD_REACH_DEGREES,
        reward=rewards.gather(-1, log_policy.argmax(-1, keepdim=True)).mean().item(),
        miss_degrees=miss.item(),
        acceleration=jolt.item(),
    )
