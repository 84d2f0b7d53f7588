"""Joint attention: a score for each person, the whiteboard and the slides."""

from collections.abc import Collection, Sequence

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.multicam.attend.joint.cues import cold_state, lead_moments, make_cues
from shotcaller.multicam.setup.seating import Seating
from shotcaller.timeline.cast import SCREENS
from shotcaller_inference.backend import Backend, Tensors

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
    screens: Collection[str] = SCREENS,
) -> Floats:
    """Moments by targets: from 0 to 1, how likely each is to be what the room attends to.

    The targets are `people`, then the whiteboard, then the slides. Moments are at 5 Hz on the
    recording's clock. `speech` is moments by people, from 0 to 1. `heads` is moments by people by
    2: yaw and pitch as in `HeadTracks`, each person always from one camera, NaN where not seen.
    All scores are low while the room has no joint attention, as when everyone takes notes.

    `screens` says which the room has, whether or not `seating` places them; one that it lacks
    scores 0. Whatever `seating` does not place is inferred. With `online`, no score depends on a
    later moment.
    """
    scores = np.zeros((len(speech), len(people) + len(SCREENS)), np.float32)
    if not people or not len(speech):
        return scores
    seated = seating.head_yaws_degrees(people) if seating else None
    cues = make_cues(speech, heads, seated, screens, online=online)
    lead, state = lead_moments(online=online), cold_state(len(people))
    for start in range(0, len(speech), BLOCK_MOMENTS):
        end = min(start + BLOCK_MOMENTS, len(speech))
        block = cues.inputs(start - lead, end - lead)
        found, state = run_network(block, state, backend, online=online)
        scores[start:end] = found[: end - start]
    return scores


def run_network(
    inputs: Tensors, state: Tensors, backend: Backend, *, online: bool
) -> tuple[Floats, dict[str, Floats]]:
    """The scores for `Cues.inputs`, and the state from which to go on."""
    batch = {name: cue[None] for name, cue in inputs.items()}
    result = backend.run(model_name(online=online), {**batch, **state})
    return result["scores"][0], {name: result[f"next_{name}"] for name in state}
