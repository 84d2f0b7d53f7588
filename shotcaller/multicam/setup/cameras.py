"""Guessing who each camera shows."""

from shotcaller.arrays import Bools
from shotcaller.multicam.setup.clues import Clues, paired
from shotcaller.multicam.setup.draft import Angle, Draft, Voice
from shotcaller.multicam.setup.microphones import person_names
from shotcaller.multicam.setup.names import EVERYONE, file_label
from shotcaller.multicam.speech.voices import speaking

SECOND_ANGLE_WEIGHT = 0.25


def guess_cameras(draft: Draft, clues: Clues) -> None:
    unknown = [angle for angle in draft.angles if not angle.shows]
    voices = {name: voice for name, voice in draft.people.items() if voice}
    if unknown and voices:
        speech = speaking(clues.levels([voice.feeds for voice in voices.values()]))
        _match_close_ups(draft, clues, unknown, voices, speech)
        for angle in unknown:
            if not angle.shows and clues.faces(angle).count:
                _match_faces(angle, clues, list(voices), speech)
    _name_the_unheard(draft, clues, [angle for angle in unknown if not angle.shows])
    for angle in unknown:
        if not angle.shows:
            angle.shows = [EVERYONE]
            angle.evidence = "faces" if clues.faces(angle).count > 1 else "default"


def _match_close_ups(
    draft: Draft, clues: Clues, unknown: list[Angle], voices: dict[str, Voice], speech: Bools
) -> None:
    angles = [angle for angle in unknown if clues.faces(angle).count <= 1]
    names = [name for name in voices if not draft.close_up(name)]
    if angles and names:
        columns = [list(voices).index(name) for name in names]
        labelled = [Voice(voices[name].feeds, f"{name} {voices[name].label}") for name in voices]
        weights = clues.of_close_ups(angles, labelled, speech)
        for row, (column, why) in paired({k: w[:, columns] for k, w in weights.items()}).items():
            angles[row].shows, angles[row].evidence = [names[column]], why


def _match_faces(angle: Angle, clues: Clues, names: list[str], speech: Bools) -> None:
    """A shot of several people, or a second angle on one."""
    weights = clues.by_lips(angle, speech)
    pairs = paired({"lips": weights})
    if len(pairs) == len(weights) and (len(pairs) > 1 or weights.max() > SECOND_ANGLE_WEIGHT):
        angle.shows = [names[pairs[face][0]] for face in range(len(weights))]
        angle.evidence = "lips" if all(why == "lips" for _, why in pairs.values()) else "faces"


def _name_the_unheard(draft: Draft, clues: Clues, unknown: list[Angle]) -> None:
    """A face that no microphone accounts for is a person too."""
    singles = [angle for angle in unknown if clues.faces(angle).count == 1]
    labels = [file_label(angle.pieces[0].path) for angle in singles]
    for name, angle in zip(person_names(labels, draft), singles, strict=True):
        angle.shows, angle.evidence = [draft.known_as(name)], "faces"
    if not draft.people:
        counts = [clues.faces(angle).count for angle in unknown]
        # Groups that are smaller than the largest are the two sides of the table.
        sides = [(a, n) for a, n in zip(unknown, counts, strict=True) if 0 < n < max(counts)]
        for angle, count in sides or [(a, n) for a, n in zip(unknown, counts, strict=True) if n]:
            angle.shows = [draft.known_as(name) for name in person_names([""] * count, draft)]
            angle.evidence = "faces"
    if not draft.people:
        draft.known_as("Speaker")
