"""The two recurrent networks of Deep 360 Pilot (Hu et al., 2017)."""

import torch
from torch import Tensor, nn

from shotcaller.piloting.attend.features import (
    MOTION_FEATURES,
    OBJECT_FEATURES,
    REGRESSOR_STATE,
    SELECTOR_STATE,
)
from shotcaller.piloting.observe.objects import APPEARANCE_FEATURES

WIDTH = SELECTOR_STATE // 2
ABSENT = -1e4


class Selector(nn.Module):
    """Equation 10, with one set of weights for all objects, so their order cannot matter.

    A first layer remembers each object by itself; a second sees it beside the others.
    """

    def __init__(self) -> None:
        super().__init__()
        self.encode = nn.Linear(OBJECT_FEATURES, WIDTH)
        # Simulated objects have no looks, so this stays at zero until real labels teach it.
        self.looks = nn.Linear(APPEARANCE_FEATURES, WIDTH, bias=False)
        nn.init.zeros_(self.looks.weight)
        self.alone = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.rivals = nn.Linear(WIDTH, WIDTH)
        self.together = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.score = nn.Linear(2 * WIDTH, 1)
        self.nobody = nn.Parameter(torch.zeros(1))

    def logits(
        self, objects: Tensor, appearance: Tensor | None, state: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Inputs are by batch, tick and slot. The last of the logits is for "nobody"."""
        present = objects[..., :1]
        encoded = self.encode(objects) + (0 if appearance is None else self.looks(appearance))
        first, first_state = self._run(self.alone, encoded.relu() * present, state[..., :WIDTH])
        strongest = ((first + 1) * present).amax(dim=2, keepdim=True)
        compared = (first + self.rivals(strongest)).relu() * present
        second, second_state = self._run(self.together, compared, state[..., WIDTH:])
        scores = 3 * self.score(torch.cat([first, second], -1)) + ABSENT * (1 - present)
        logits = torch.cat([scores[..., 0], torch.zeros_like(scores[:, :, 0]) + self.nobody], -1)
        return logits, torch.cat([first_state, second_state], -1)

    def forward(self, objects: Tensor, appearance: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        logits, state = self.logits(objects, appearance, state)
        return logits.softmax(-1), state

    @staticmethod
    def _run(layer: nn.GRU, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        batch, ticks, slots, _ = inputs.shape
        lanes = inputs.transpose(1, 2).reshape(batch * slots, ticks, WIDTH)
        outputs, state = layer(lanes, state.reshape(1, batch * slots, WIDTH).contiguous())
        outputs = outputs.reshape(batch, slots, ticks, WIDTH).transpose(1, 2)
        return outputs, state.reshape(batch, slots, WIDTH)


class Regressor(nn.Module):
    """Equation 11. Its output corrects a damped spring, so it is stable from the first step."""

    def __init__(self) -> None:
        super().__init__()
        self.cell = nn.GRUCell(MOTION_FEATURES + 4, REGRESSOR_STATE - 2)
        self.correction = nn.Linear(REGRESSOR_STATE - 2, 4)
        nn.init.zeros_(self.correction.weight)
        nn.init.zeros_(self.correction.bias)

    def forward(self, offset: Tensor, motion: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The steering for one tick, in degrees. The state ends with the steering before it."""
        memory, velocity = state[:, :-2], state[:, -2:]
        inputs = torch.cat([offset / 5, velocity, motion], -1)
        memory = self.cell(inputs.sign() * inputs.abs().log1p(), memory)
        gains = (1.5 * self.correction(memory).tanh()).exp()
        # Scaling, rather than adding, keeps a view that is on a still subject at rest.
        pull, match = 0.025 * offset, 0.18 * (motion[:, -2:] - velocity)
        steering = velocity + gains[:, :2] * pull + gains[:, 2:] * match
        return steering, torch.cat([memory, steering], -1)


class Agent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.selector, self.regressor = Selector(), Regressor()
