"""One object, followed from tick to tick."""

from dataclasses import dataclass, field

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.piloting.observe.motion import Motion
from shotcaller.piloting.observe.objects import APPEARANCE_FEATURES, Kind, Sighting
from shotcaller.piloting.observe.ticks import Tick

CONFIRMING_SIGHTINGS = 3
MOVER_PATIENCE_SECONDS = 1.5
PATIENCE_SECONDS = 3.2
HIDDEN_SECONDS = 4.0
"""How long a lost object is remembered, so that it keeps its identity when it comes back."""
KIND_WORTH = {
    Kind.MOVER: 0.5,
    Kind.PERSON: 1.0,
    Kind.GEAR: 0.8,
    Kind.ANIMAL: 0.8,
    Kind.VEHICLE: 0.4,
}


@dataclass(eq=False)
class Track:
    number: int
    direction: Floats
    size: Floats
    kind: Kind = Kind.MOVER
    confidence: float = 0.3
    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    motion: Motion = field(default_factory=Motion)
    anchor: Floats = field(default_factory=lambda: np.zeros(3))
    """Where the detector last saw it, in case something that passed has dragged it away."""
    anchor_velocity: Floats = field(default_factory=lambda: np.zeros(2))
    appearance: Floats = field(default_factory=lambda: np.zeros(APPEARANCE_FEATURES))
    appearance_row: int | None = 0
    """None when the appearance has changed since it was recorded."""
    liveliness: float = 0.0
    """A running mean of its movement, in its own heights a second."""
    sightings: int = 1
    detections: int = 0
    unseen_seconds: float = 0.0
    undetected_seconds: float = 0.0
    fruitless_looks: int = 0
    unlooked_seconds: float = 1.0
    slot: int | None = None

    @property
    def extent(self) -> float:
        return float(max(self.size[0], self.size[1]))

    @property
    def visible(self) -> bool:
        if self.kind == Kind.MOVER:
            confirmed = self.sightings >= CONFIRMING_SIGHTINGS
            return confirmed and self.unseen_seconds < MOVER_PATIENCE_SECONDS
        # What was detected once and never again was probably never there.
        return self.unseen_seconds < PATIENCE_SECONDS * (1 if self.detections > 1 else 0.7)

    @property
    def forgotten(self) -> bool:
        if self.kind != Kind.MOVER:
            return self.unseen_seconds > PATIENCE_SECONDS + HIDDEN_SECONDS
        return not self.visible and self.unseen_seconds > 0.15

    @property
    def worth(self) -> float:
        """Decides who is dropped when there are too many; the agent decides who is followed."""
        prominence = min(self.extent, 60) ** 0.75 * (0.3 + min(self.liveliness, 1))
        settled = 1.3 if self.slot is not None else 1.0
        return float(KIND_WORTH[self.kind] * prominence * settled / (1 + self.unseen_seconds / 2))

    def advance(self, tick: Tick, motion: Motion) -> None:
        step = motion.velocity * tick.seconds
        self.direction = tick.rotation @ sphere.offset_by(sphere.facing(self.direction), step)
        self.anchor = tick.rotation @ self.anchor
        self.motion = motion
        self.velocity = self.velocity + 0.6 * (motion.velocity - self.velocity)
        lively = (motion.pace + 2 * motion.articulation) / max(self.extent, 6)
        self.liveliness += 0.15 * (lively - self.liveliness)
        if self.kind != Kind.MOVER and self.undetected_seconds > 1.2:
            self.confidence += 0.3 * tick.seconds * (0.4 - self.confidence)
        self.unseen_seconds += tick.seconds
        self.undetected_seconds += tick.seconds
        self.unlooked_seconds += tick.seconds

    def moved_to(self, blob: Sighting, seconds: float, trust: float) -> None:
        """Lean toward where motion was seen."""
        view = sphere.facing(self.direction)
        step = sphere.offsets(view, blob.direction)
        if self.kind != Kind.MOVER:
            # What changes in a figure is its legs and its leading edge, so a small gap is no error.
            step -= step.clip(-0.2 * self.size, 0.2 * self.size)
        step *= trust
        self.direction = sphere.offset_by(view, step)
        self.velocity = self.velocity + step / seconds * (0.8 if self.sightings == 1 else 0.25)
        self.sightings += 1
        if self.kind == Kind.MOVER:
            self.size = self.size + np.where(blob.size > self.size, 0.4, 0.12) * (
                blob.size - self.size
            )
            self.confidence += 0.05 * (0.6 - self.confidence)
        self.unseen_seconds = 0.0

    def detected_as(self, sighting: Sighting) -> None:
        assert sighting.appearance is not None
        trust = 1.0 if self.kind == Kind.MOVER else 0.75
        self.size = self.size + trust * (sighting.size - self.size)
        self.confidence += trust * (sighting.score - self.confidence)
        self.appearance = self.appearance + trust**2 * (sighting.appearance - self.appearance)
        self.direction = self.anchor = sighting.direction
        self.anchor_velocity = self.velocity
        self.kind, self.appearance_row, self.fruitless_looks = sighting.kind, None, 0
        self.sightings += CONFIRMING_SIGHTINGS
        self.detections += 1
        self.unseen_seconds = self.undetected_seconds = self.unlooked_seconds = 0.0
