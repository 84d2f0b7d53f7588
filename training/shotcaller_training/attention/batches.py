"""An endless supply of training batches, cut from freshly simulated meetings."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from shotcaller.multicam.attend.joint.cues import Cues, cold_state, lead_moments, make_cues
from shotcaller_training.attention.labels import UNLABELLED
from shotcaller_training.attention.meetings import Meeting
from shotcaller_training.attention.simulate import Simulator

WINDOW_MOMENTS = 150
POOL_MEETINGS = 40
OTHER_COUNTS = (2, 2, 3, 3, 5, 6, 7, 10)
RECAST_SHARE = 0.25


def batches(
    meetings: Sequence[Meeting], windows: int, random: Generator, *, online: bool
) -> Iterator[dict[str, Tensor]]:
    """The network's inputs, with `labels` and `gaze`. All of a batch has one number of people.

    Simulating a meeting costs as much as a step, so each is drawn from for a while.
    """
    simulator = Simulator(meetings, random)
    lengths = np.array([len(meeting.speech) for meeting in meetings])
    pools: dict[int, deque[tuple[Meeting, Cues]]] = defaultdict(lambda: deque(maxlen=POOL_MEETINGS))
    while True:
        source = meetings[random.choice(len(meetings), p=lengths / lengths.sum())]
        count = len(source.people)
        if source.gaze is not None and random.random() < RECAST_SHARE:
            count = int(random.choice(OTHER_COUNTS))
        made = simulator.variant(source, count)
        seated = made.seating.head_yaws_degrees(made.people) if made.seating else None
        pool = pools[count]
        pool.append((made, make_cues(made.speech, made.heads, seated, made.screens, online=online)))
        # The cost of a window grows with the square of the people in it.
        size = max(windows * 24 // max(count * (count + 2), 24), 1)
        picks = [_window(*pool[i], random, online) for i in random.integers(len(pool), size=size)]
        batch = {name: np.stack([pick[name] for pick in picks]) for name in picks[0]}
        yield {
            name: torch.from_numpy(array)
            for name, array in (batch | cold_state(count, size)).items()
        }


def _window(meeting: Meeting, cues: Cues, random: Generator, online: bool) -> dict[str, np.ndarray]:
    length = len(meeting.speech)
    start = int(random.integers(max(length - WINDOW_MOMENTS, 0) + 1))
    if meeting.gaze is None:
        # A team's labels may cover a minute of an hour.
        middle = random.choice(np.flatnonzero(~np.isnan(meeting.labels[:, 0])))
        start = max(min(int(middle) - WINDOW_MOMENTS // 2, length - WINDOW_MOMENTS), 0)
    at = np.arange(start, start + WINDOW_MOMENTS).clip(max=length - 1)
    gaze = (
        np.full(meeting.speech[at].shape, UNLABELLED) if meeting.gaze is None else meeting.gaze[at]
    )
    first = start - lead_moments(online=online)
    return {
        **cues.inputs(first, first + WINDOW_MOMENTS),
        "labels": meeting.labels[at],
        "gaze": gaze,
    }
