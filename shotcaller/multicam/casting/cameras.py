"""Guessing who each camera shows."""

import numpy as np

from shotcaller.arrays import Bools
from shotcaller.multicam.attend.speech.lips import TALKING_ACTIVITY, lip_activity
from shotcaller.multicam.attend.speech.voices import speaking
from shotcaller.multicam.casting.clues import Clues, best_pairs, paired
from shotcaller.multicam.casting.draft import Angle, Draft, Voice
from shotcaller.multicam.casting.microphones import best_camera_sound
from shotcaller.multicam.series import sums_around
from shotcaller.multicam.setup.names import EVERYONE, file_label, names_in
from shotcaller.multicam.steps import steps
from shotcaller.timeline.cast import MOST_PEOPLE

SAME_PERSON_WEIGHT = 0.25
"""What it takes to say that a face is of someone who has a camera already."""
QUIET_SHARE = 0.04
"""Someone who speaks for less of the time may be in a picture without their lips showing it."""


def guess_cameras(draft: Draft, clues: Clues) -> None:
    unknown = [angle for angle in draft.angles if not angle.shows]
    voices = {name: voice for name, voice in draft.people.items() if voice}
    talk: dict[str, Bools] = {}
    if unknown and voices:
        speech = speaking(clues.levels([voice.feeds for voice in voices.values()]))
        talk = dict(zip(voices, speech.T, strict=True))
        _match_close_ups(draft, clues, unknown, voices, speech)
    seen = [angle for angle in unknown if not angle.shows and clues.faces(angle).count]
    if seen:
        _match_by_faces(draft, clues, seen, talk)
    for angle in unknown:
        if not angle.shows:
            angle.shows = [EVERYONE]
            angle.evidence = "faces" if clues.faces(angle).count > 1 else "default"
    _name_after_close_ups(draft)


def _name_after_close_ups(draft: Draft) -> None:
    """For those whose microphone's file gave no name."""
    close_ups = {name: angle for name in draft.numbered if (angle := draft.close_up(name))}
    labels = [file_label(angle.pieces[0].path) for angle in close_ups.values()]
    for name, wish in zip(close_ups, names_in(labels), strict=True):
        draft.rename(name, wish)


def _match_close_ups(
    draft: Draft, clues: Clues, unknown: list[Angle], voices: dict[str, Voice], speech: Bools
) -> None:
    angles = [angle for angle in unknown if clues.faces(angle).count <= 1]
    names = [name for name in voices if not draft.close_up(name)]
    if angles and names:
        columns = [list(voices).index(name) for name in names]
        labelled = [
            voice if name in draft.numbered else Voice(voice.feeds, f"{name} {voice.label}")
            for name, voice in voices.items()
        ]
        weights = clues.of_close_ups(angles, labelled, speech)
        for row, (column, why) in paired({k: w[:, columns] for k, w in weights.items()}).items():
            angles[row].shows, angles[row].evidence = [names[column]], why


def _match_by_faces(draft: Draft, clues: Clues, seen: list[Angle], talk: dict[str, Bools]) -> None:
    """Groups, second angles, and people with no microphone, from the closest camera outward.

    `talk` is when each person speaks, and gains those who are known by their lips alone.
    """
    sound = draft.mixed or best_camera_sound(draft, clues)
    voice = speaking(clues.levels([sound]))[:, 0] if sound else np.ones(clues.watcher.steps, bool)

    def learn_from(angle: Angle) -> None:
        for name, moving in zip(angle.shows, _lips_moving(angle, clues), strict=False):
            talk.setdefault(name, moving & voice)

    for angle in draft.angles:
        if angle.shows and set(angle.shows) <= draft.people.keys():
            learn_from(angle)
    for angle in sorted(seen, key=lambda angle: clues.faces(angle).count):
        faces = _known_faces(angle, draft, clues, talk, voice)
        if faces is None or len(draft.people) + faces.count(None) > MOST_PEOPLE:
            continue
        angle.evidence = "faces" if None in faces else "lips"
        angle.shows = [name or draft.new_person() for name in faces]
        learn_from(angle)


def _lips_moving(angle: Angle, clues: Clues) -> Bools:
    """Faces by steps."""
    return np.asarray(lip_activity(clues.faces(angle).mouth).T > TALKING_ACTIVITY)


def _known_faces(
    angle: Angle, draft: Draft, clues: Clues, talk: dict[str, Bools], voice: Bools
) -> list[str | None] | None:
    """From left to right, with None for someone new. Nothing, if a group's lips tell too little."""
    names, count = list(talk), clues.faces(angle).count
    speech = np.reshape(list(talk.values()), (len(names), len(voice))).T.astype(bool)
    unexplained = voice & (sums_around(np.asarray(speech.any(axis=1)), steps(0.5), steps(0.5)) == 0)
    weights = clues.by_lips(angle, speech)
    strangers = (_lips_moving(angle, clues) & unexplained).mean(axis=1) > QUIET_SHARE
    # A listener's lips move a little with any talk, so a weak likeness is not always enough.
    weights[(strangers | (count == 1))[:, None] & (weights < SAME_PERSON_WEIGHT)] = 0
    pairs = best_pairs(weights)
    if count > 1 and names and not pairs and not strangers.any():
        return None
    peers = [other for other in draft.angles if len(other.shows) == count]
    taken = {names[column] for column in pairs.values()}.union(*(peer.shows for peer in peers))
    spare = [n for n in names if n not in taken and talk[n].mean() < QUIET_SHARE]
    faces: list[str | None] = []
    for face in range(count):
        if face in pairs:
            faces.append(names[pairs[face]])
        else:
            faces.append(spare.pop(0) if spare and not strangers[face] else None)
    silent_newcomer = any(name is None and not strangers[f] for f, name in enumerate(faces))
    # In a shot of everyone, such a face is more likely misread than new.
    return None if silent_newcomer and count >= len(names) > 2 else faces
