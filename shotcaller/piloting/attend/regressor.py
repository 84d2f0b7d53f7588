"""Running the regressor network: how far to steer the view in the next tick."""

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.piloting.attend.features import REGRESSOR_STATE
from shotcaller_inference.backend import Backend

MODEL = "pilot_regressor"


class Regressor:
    """A new one starts at rest, as a view does after a cut."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._state = np.zeros((1, REGRESSOR_STATE), np.float32)

    def steer(self, offset: Floats, motion: Floats) -> Floats:
        """Degrees right and up, given how far off the subject lies and how it is moving."""
        inputs = {"offset": offset[None], "motion": motion[None], "state": self._state}
        result = self._backend.run(MODEL, {k: v.astype(np.float32) for k, v in inputs.items()})
        self._state = result["next_state"]
        return np.asarray(result["steering"][0], float)
