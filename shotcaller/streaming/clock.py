"""The programme's clock."""

import math
import time
from dataclasses import dataclass

POLL_SECONDS = 0.004


@dataclass
class Clock:
    origin: float = math.inf
    """The machine's monotonic time at the programme's second 0, once that has come."""
    playhead: float = 0.0
    """The second that is being made."""

    def start(self) -> None:
        self.origin = time.monotonic()

    @property
    def now(self) -> float:
        return time.monotonic() - self.origin
