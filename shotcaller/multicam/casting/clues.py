"""The signs that a camera and a microphone belong to one person, and the best pairing by them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import linear_sum_assignment

from shotcaller.arrays import Bools, Floats
from shotcaller.multicam.attend.faces import Faces, Watcher, no_faces
from shotcaller.multicam.attend.speech.levels import Levels, levels_of
from shotcaller.multicam.attend.speech.lips import correlation, lip_activity
from shotcaller.multicam.casting.draft import Angle, Draft, Voice
from shotcaller.multicam.series import means_around
from shotcaller.multicam.setup.names import telling_words
from shotcaller.multicam.steps import steps
from shotcaller.timeline.cast import Evidence, Feed

NAME_WEIGHT = 0.5
NUMBER_WEIGHT = 0.1
"""For a shared letter or number: `cam1` and `mic1` are a pair less often than `ana` and `ana`."""
WEIGHT_PER_DB = 0.08
LEAST_ADVANTAGE_DB = 1.0
STILL_PICTURE = 0.05
"""The spread of `Watcher.movement` that an encoder gives to a picture in which nothing moves."""
LEAST_WEIGHT = 0.05

Weights = Mapping[Evidence, Floats]
"""By kind of evidence, a matrix of cameras or faces by voices."""


@dataclass(eq=False)
class Clues:
    draft: Draft
    watcher: Watcher
    heads: bool

    def __post_init__(self) -> None:
        self.faces = cache(self._faces)

    def _faces(self, angle: Angle) -> Faces:
        if not self.heads:
            return no_faces(self.watcher.steps, 0)
        return self.watcher.faces(angle.pieces, len(angle.shows) or None)

    def levels(self, microphones: Sequence[Sequence[Feed]]) -> Levels:
        return levels_of(microphones, self.draft.sources, self.draft.footage, self.watcher.steps)

    def own_sound(self, angle: Angle) -> list[Feed]:
        return [Feed(source=p.id) for p in angle.pieces if self.draft.footage[p.id].sounds]

    def by_lips(self, angle: Angle, speech: Bools) -> Floats:
        """Faces by voices."""
        activity = lip_activity(self.faces(angle).mouth)
        weights = [[correlation(face, voice) for voice in speech.T] for face in activity.T]
        return np.reshape(weights, (activity.shape[1], speech.shape[1]))

    def of_close_ups(
        self, angles: Sequence[Angle], voices: Sequence[Voice], speech: Bools
    ) -> Weights:
        lips, movement = np.zeros((2, len(angles), len(voices)))
        for row, angle in enumerate(angles):
            if self.faces(angle).count:
                lips[row] = 2 * self.by_lips(angle, speech).max(axis=0)
            else:
                moving = means_around(self.watcher.movement(angle.pieces), steps(0.4), steps(0.4))
                known = moving[~np.isnan(moving)]
                if len(known) and known.std() > STILL_PICTURE:
                    movement[row] = [correlation(moving, voice) for voice in speech.T]
        labels = [" ".join([*a.shows, *{p.path.stem for p in a.pieces}]) for a in angles]
        return {
            "lips": lips,
            "movement": movement,
            "name": name_weights(labels, [voice.label for voice in voices]),
            "sound": self._by_sound(angles, speech),
        }

    def _by_sound(self, angles: Sequence[Angle], speech: Bools) -> Floats:
        """A camera hears the person before it a little better than the other cameras do."""
        levels = self.levels([self.own_sound(angle) for angle in angles])
        alone = speech & (speech.sum(axis=1, keepdims=True) == 1)
        heard = np.ma.masked_array(np.zeros((len(angles), speech.shape[1])), mask=True)
        for camera, voice in np.ndindex(heard.shape):
            if (moments := alone[:, voice] & levels.present[:, camera]).sum() >= steps(1):
                heard[camera, voice] = levels.decibels[moments, camera].mean()
        heard -= heard.mean(axis=1, keepdims=True)
        advantage = (heard - heard.mean(axis=0)).filled(0)
        return WEIGHT_PER_DB * np.where(advantage > LEAST_ADVANTAGE_DB, advantage, 0)


def name_weights(rows: list[str], columns: list[str]) -> Floats:
    weights = np.zeros((len(rows), len(columns)))
    for row, own in enumerate(telling_words(rows)):
        for column, other in enumerate(telling_words(columns)):
            if shared := set(own) & set(other):
                named = any(len(word) > 1 and word.isalpha() for word in shared)
                weights[row, column] = NAME_WEIGHT if named else NUMBER_WEIGHT
    return weights


def best_pairs(weights: Floats) -> dict[int, int]:
    """By row, its column, where anything speaks for the two."""
    pairs = zip(*linear_sum_assignment(weights, maximize=True), strict=True)
    return {int(row): int(column) for row, column in pairs if weights[row, column] >= LEAST_WEIGHT}


def paired(weights: Weights) -> dict[int, tuple[int, Evidence]]:
    """By row, its column and the strongest reason. Equal numbers left over pair in order."""
    total = np.sum(list(weights.values()), axis=0)
    pairs: dict[int, tuple[int, Evidence]] = {}
    for row, column in best_pairs(total).items():
        strengths = {kind: matrix[row, column] for kind, matrix in weights.items()}
        pairs[row] = column, max(strengths, key=strengths.__getitem__)
    rows = [row for row in range(total.shape[0]) if row not in pairs]
    columns = sorted(set(range(total.shape[1])) - {column for column, _ in pairs.values()})
    if len(rows) == len(columns):
        pairs |= {row: (column, "order") for row, column in zip(rows, columns, strict=True)}
    return pairs
