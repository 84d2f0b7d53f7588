"""Joint attention: a score for each person, the whiteboard and the slides."""

from collections.abc import Collection, Sequence

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.multicam.attend.joint.cues import cold_state, lead_moments, make_cues
from shotcaller.multicam.setup.seating import FIXTURES, Seating
from shotcaller_inference.backend import Backend

BLOCK_MOMENTS = 600
"""Two minutes: memory stays flat, and the network's tensors stay near the processor."""


def model_name(*, online: bool) -> str:
    return "attention_online" if online else "attention"


def attention_scores(
    people: Sequence[str],
    speech: Floats,
    heads: Floats | None,
    seating: Seating | None,
    backend: Backend,
    *,
    online: bool = False,
    fixtures: Collection[str] = FIXTURES,
) -> Floats:
    """Moments by targets: from 0 to 1, how likely each is to be what the room attends to.

    The targets are `people`, then the whiteboard, then the slides. Moments are at 5 Hz on the
    recording's clock. `speech` is moments by people, from 0 to 1. `heads` is moments by people by
    2: yaw and pitch as in `HeadTracks`, each person always from one camera, NaN where not seen.
    All scores are low while the room has no joint attention, as when everyone takes notes.

    `fixtures` says which the room has, whether or not `seating` places them; one that it lacks
    scores 0. Whatever `seating` does not place is inferred. With `online`, no score depends on a
    later moment.
    """
    scores = np.zeros((len(speech), len(people) + len(FIXTURES)), np.float32)
    if not people or not len(speech):
        return scores
    seated = seating.head_yaws_degrees(people) if seating else None
    cues = make_cues(speech, heads, seated, fixtures, online=online)
    lead, state = lead_moments(online=online), cold_state(len(people))
    for start in range(0, len(speech), BLOCK_MOMENTS):
        end = min(start + BLOCK_MOMENTS, len(speech))
        inputs = {name: cue[None] for name, cue in cues.inputs(start - lead, end - lead).items()}
        result = backend.run(model_name(online=online), inputs | state)
        state = {name: result[f"next_{name}"] for name in state}
        scores[start:end] = result["scores"][0, : end - start]
    return scores
