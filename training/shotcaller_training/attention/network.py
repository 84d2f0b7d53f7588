"""The paper's LSTM, made to take any number of people.

A small LSTM for each pair of a person and a target judges whether the one looks at the other. The
paper's three layers of 100 then run once for each target, on the votes that it gets. All pairs
share their weights, as do all targets, so neither the number of people nor their order matters.
"""

import torch
from torch import Tensor, nn

from shotcaller.multicam.attend.joint.cues import (
    MOMENTS_PER_STEP,
    PAIR_CUES,
    PAIR_UNITS,
    PERSON_CUES,
    TARGET_LAYERS,
    TARGET_UNITS,
)
from shotcaller.timeline.cast import SCREENS

IMPOSSIBLE = -30.0
"""A logit."""
KINDS = 1 + len(SCREENS)
MESSAGE_UNITS, SUMMARY_UNITS = 16, 48


def _in_steps(moments: Tensor) -> Tensor:
    """Batch, moments, …, features → steps, batch, …, the features of a step's moments."""
    parts = [moments[:, index::MOMENTS_PER_STEP] for index in range(MOMENTS_PER_STEP)]
    return torch.cat(parts, -1).transpose(0, 1)


def _in_moments(steps: Tensor) -> Tensor:
    """Steps, batch, …, one value for each moment of a step → batch, moments, …."""
    inner = range(2, steps.dim() - 1)
    return steps.permute(1, 0, steps.dim() - 1, *inner).flatten(1, 2)


class GazeNetwork(nn.Module):
    """For each person and target: the logit that the one looks at the other, and a message."""

    def __init__(self, *, online: bool) -> None:
        super().__init__()
        self.looker = nn.Linear(MOMENTS_PER_STEP * (PERSON_CUES + 1), PAIR_UNITS)
        self.looked_at = nn.Linear(MOMENTS_PER_STEP * (PERSON_CUES + KINDS), PAIR_UNITS)
        self.pair = nn.Linear(PAIR_CUES + 2 * MOMENTS_PER_STEP + 1, PAIR_UNITS)
        self.mix = nn.Linear(PAIR_UNITS, PAIR_UNITS)
        self.rivals = nn.Linear(PAIR_UNITS, PAIR_UNITS)
        self.crowd = nn.Linear(PAIR_UNITS, PAIR_UNITS)
        self.lstm = nn.LSTM(PAIR_UNITS, PAIR_UNITS, bidirectional=not online)
        self.dropout = nn.Dropout(0.1)
        self.message = nn.Linear(PAIR_UNITS * (2 if online else 3), MESSAGE_UNITS)
        self.logit = nn.Linear(MESSAGE_UNITS, 2 * MOMENTS_PER_STEP)

    def forward(
        self, lookers: Tensor, targets: Tensor, pairs: Tensor, exists: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Takes and gives steps by batch by people by targets. A last target is "none of them"."""
        people, places = (torch.arange(n, device=pairs.device) for n in pairs.shape[2:4])
        oneself = (people[:, None] == places).float()[..., None]
        possible = exists[:, None, :, None] * (1 - oneself)
        yaws = lookers[..., None, 2 :: PERSON_CUES + 1]
        misses = [(yaws - pairs[..., i : i + 1]).abs() * pairs[..., i + 1 : i + 2] for i in (0, 2)]
        pairs = torch.cat([pairs, *misses, possible.expand_as(pairs[..., :1])], -1)
        each = self.looker(lookers)[:, :, :, None] + self.looked_at(targets)[:, :, None]
        each = torch.relu(each + self.pair(pairs))
        share = possible / possible.sum(2, keepdim=True).clamp(min=1)
        rivals = self.rivals((share * each).sum(3, keepdim=True))
        crowd = self.crowd(each.mean(2, keepdim=True))
        series = torch.relu(self.mix(each) + rivals + crowd).flatten(1, 3)

        hidden, cell = state.flatten(0, 2).transpose(0, 1).contiguous().chunk(2)
        if self.lstm.bidirectional:
            hidden, cell = (torch.cat([part, torch.zeros_like(part)]) for part in (hidden, cell))
        memory, (hidden, cell) = self.lstm(series, (hidden, cell))
        memory = self.dropout(memory).reshape(*pairs.shape[:4], -1)
        messages = self.message(torch.cat([each, memory], -1))
        toward, away = self.logit(messages).chunk(2, -1)
        toward = toward * possible + IMPOSSIBLE * (1 - possible)
        logits = torch.cat([toward, (away * share).sum(3, keepdim=True)], 3)
        return logits, messages, torch.stack([hidden[0], cell[0]], 1).reshape(state.shape)


class AttentionNetwork(nn.Module):
    def __init__(self, *, online: bool, dropout: float = 0.2) -> None:
        """One that is not `online` also reads each pair's future."""
        super().__init__()
        self.online = online
        self.gaze = GazeNetwork(online=online)
        votes = MOMENTS_PER_STEP * (PERSON_CUES + KINDS + 6) + MESSAGE_UNITS + 1
        self.summary = nn.Linear(votes, SUMMARY_UNITS)
        self.rivals = nn.Linear(SUMMARY_UNITS, SUMMARY_UNITS)
        self.lstm = nn.LSTM(SUMMARY_UNITS, TARGET_UNITS, TARGET_LAYERS, dropout=dropout)
        self.dropout = nn.Dropout(dropout)
        self.verdict = nn.Linear(TARGET_UNITS + SUMMARY_UNITS, SUMMARY_UNITS)
        self.rival_verdicts = nn.Linear(SUMMARY_UNITS, SUMMARY_UNITS)
        self.logit = nn.Linear(SUMMARY_UNITS, MOMENTS_PER_STEP)

    def forward(
        self,
        people: Tensor,
        pairs: Tensor,
        exists: Tensor,
        pair_state: Tensor,
        target_state: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The exported graph: `Cues.inputs` and the state in; scores and the next state out."""
        logits, _, *state = self.logits(people, pairs, exists, pair_state, target_state)
        return logits.sigmoid() * exists[:, None], state[0], state[1]

    def logits(
        self,
        people: Tensor,
        pairs: Tensor,
        exists: Tensor,
        pair_state: Tensor,
        target_state: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Those of the joint attention and of each person's gaze, then the next state."""
        speech = people[..., :1]
        others_speech = (speech.sum(2, keepdim=True) - speech).clamp(max=1)
        lookers = _in_steps(torch.cat([people, others_speech], -1))
        targets = _in_steps(_targets(people))
        pairs = pairs[:, ::MOMENTS_PER_STEP].transpose(0, 1)
        gaze, messages, pair_state = self.gaze(lookers, targets, pairs, exists, pair_state)

        chances = gaze.softmax(3)[:, :, :, :-1]
        count = torch.ones_like(chances[..., :1]).sum(2)
        votes = chances.sum(2)
        tally = [
            votes / count.sqrt(),
            4 * votes / count,
            4 * chances.square().mean(2),
            chances.amax(2),
            (votes - votes.amax(2, keepdim=True)) / count.sqrt(),
            _in_steps(speech.amax(2, keepdim=True)).expand_as(votes),
        ]
        summary = self.summary(torch.cat([*tally, targets, messages.mean(2), 2 / count], -1))
        summary = _against_rivals(summary, exists, self.rivals)

        hidden, cell = target_state.flatten(0, 1).permute(1, 2, 0, 3).contiguous().unbind()
        memory, (hidden, cell) = self.lstm(summary.flatten(1, 2), (hidden, cell))
        memory = self.dropout(memory).reshape(*summary.shape[:3], TARGET_UNITS)
        verdict = self.verdict(torch.cat([memory, summary], -1))
        logits = self.logit(_against_rivals(verdict, exists, self.rival_verdicts))
        logits = logits + IMPOSSIBLE * (1 - exists[..., None])
        target_state = torch.stack([hidden, cell]).permute(2, 0, 1, 3).reshape(target_state.shape)
        return _in_moments(logits), _in_moments(gaze), pair_state, target_state


def _targets(people: Tensor) -> Tensor:
    """Each target's own cues, which a screen lacks, and its kind."""
    kinds = torch.eye(KINDS, device=people.device)
    ones = torch.ones_like(people[..., :1])
    screens = ones[:, :, :1] * torch.cat([kinds.new_zeros(KINDS, PERSON_CUES), kinds], 1)[1:]
    return torch.cat([torch.cat([people, ones * kinds[0]], -1), screens], 2)


def _against_rivals(features: Tensor, exists: Tensor, layer: nn.Module) -> Tensor:
    strongest = (torch.relu(features) * exists[..., None]).amax(2, keepdim=True)
    return torch.relu(features + layer(strongest))
