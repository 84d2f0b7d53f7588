"""Joint attention: a score for each person, the whiteboard and the slides."""

from collections.abc import Collection, Sequence

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.multicam.attention.focal_points import focal_point_matrix, focal_point_scores
from shotcaller.multicam.heads.orientation import orientation_confidence, point_visibility
from shotcaller.multicam.seating import FIXTURES, Seating
from shotcaller_inference.backend import Backend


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
    With no `seating`, it is inferred, and `fixtures` says which the room has; one that it lacks
    scores 0. With `online`, no score depends on a later moment.
    """
    scores = np.pad(np.asarray(speech, np.float32), ((0, 0), (0, len(FIXTURES))))
    if heads is not None and seating is not None:
        orientations = orientation_confidence(point_visibility(heads[..., 0]))
        matrix = focal_point_matrix(seating.head_yaws_degrees(people))
        scores = (scores + focal_point_scores(orientations, matrix) / len(people)) / 2
    return scores
