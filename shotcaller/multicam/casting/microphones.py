"""Guessing whose each microphone is, and making do with the cameras' sound where there is none."""

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.media.sound import channel_count
from shotcaller.multicam.attend.speech.bleed import calibrate
from shotcaller.multicam.attend.speech.voices import speaking
from shotcaller.multicam.casting.clues import NAME_WEIGHT, Clues, name_weights, paired
from shotcaller.multicam.casting.devices import devices, sound_likeness
from shotcaller.multicam.casting.draft import Draft, Voice
from shotcaller.multicam.setup.names import (
    file_label,
    names_in,
)
from shotcaller.multicam.steps import extent
from shotcaller.timeline.cast import Evidence, Feed
from shotcaller.timeline.plan import Source


def guess_microphones(draft: Draft, clues: Clues, bare: list[Source]) -> None:
    """`bare` are the sound files that were given no part."""
    _unshare_a_mix(draft, clues)
    recorders = devices(bare, lambda *pair: sound_likeness(*(draft.footage[s.id] for s in pair)))
    voices = _with_talkers(draft, clues, recorders) if recorders else []
    if recorders and not voices and not any(draft.people.values()):
        draft.mixed += [Feed(source=piece.id) for pieces in recorders for piece in pieces]
    if voices:
        _give_out(draft, clues, voices)
    if not draft.mixed and not any(draft.people.values()):
        _find_talkers_in_cameras(draft, clues)


def make_do_with_cameras(draft: Draft, clues: Clues) -> None:
    """Sound for those who still have none: their close-ups', or else the best camera's."""
    if not draft.mixed:
        _use_close_ups(draft, clues)
    if not draft.mixed and not all(draft.people.values()):
        draft.mixed = best_camera_sound(draft, clues)


def _unshare_a_mix(draft: Draft, clues: Clues) -> None:
    """A mix is still a mix if everyone names a channel or a copy of it as their microphone."""
    voices = [voice for voice in draft.people.values() if voice]
    if len(voices) > 1:
        levels = clues.levels([voice.feeds for voice in voices])
        decibels = levels.decibels[levels.present.all(axis=1)]
        if len(decibels) and np.percentile(np.ptp(decibels - decibels.mean(0), axis=1), 95) < 1.5:
            draft.mixed += voices[0].feeds
            draft.people = dict.fromkeys(draft.people)


def _with_talkers(draft: Draft, clues: Clues, recorders: list[list[Source]]) -> list[Voice]:
    """The channels that are somebody's own. Unused inputs and a recorder's own mix are not."""
    given = [voice.feeds for voice in draft.people.values() if voice]
    channels = [
        Voice([Feed(source=p.id, channel=channel) for p in pieces], file_label(pieces[0].path))
        for pieces in recorders
        for channel in range(channel_count(draft.footage[pieces[0].id]))
    ]
    talks = _has_talker(clues, given + [voice.feeds for voice in channels])
    voices = [voice for voice, own in zip(channels, talks[len(given) :], strict=True) if own]
    if len(given) + len(voices) < 2 and len(recorders) == 1:
        return []
    # Someone who never speaks has a microphone all the same, if a camera bears its name.
    labels = [" ".join([*angle.shows, angle.pieces[0].path.stem]) for angle in draft.angles]
    named = (
        name_weights([voice.label for voice in channels], labels).max(1, initial=0) >= NAME_WEIGHT
    )
    for voice, has_camera in zip(channels, named, strict=True):
        if has_camera and all(voice.label != other.label for other in voices):
            voices.append(voice)
    return voices if len(given) + len(voices) > 1 else []


def _give_out(draft: Draft, clues: Clues, voices: list[Voice]) -> None:
    lacking = [name for name, voice in draft.people.items() if voice is None]
    if lacking:
        given = [voice for voice in draft.people.values() if voice]
        speech = speaking(clues.levels([voice.feeds for voice in voices + given]))[:, : len(voices)]
        weights: dict[Evidence, Floats] = {
            "name": name_weights(lacking, [voice.label for voice in voices])
        }
        seen = {row: angle for row, name in enumerate(lacking) if (angle := draft.close_up(name))}
        for kind, found in (
            clues.of_close_ups([*seen.values()], voices, speech).items() if seen else ()
        ):
            weights.setdefault(kind, np.zeros_like(weights["name"]))[list(seen)] = found
        for row, (column, evidence) in paired(weights).items():
            voices[column].evidence = evidence
            draft.people[lacking[row]] = voices[column]
    _add_people(draft, [voice for voice in voices if voice not in draft.people.values()])


def _add_people(draft: Draft, voices: list[Voice]) -> None:
    for name, voice in zip(names_in([voice.label for voice in voices]), voices, strict=True):
        voice.evidence = "sound"
        draft.people[draft.new_person(name)] = voice


def _find_talkers_in_cameras(draft: Draft, clues: Clues) -> None:
    """A camera that shows no face is still somebody's, if it hears them better than others do."""
    angles = [angle for angle in draft.angles if len(angle.shows) < 2 and clues.own_sound(angle)]
    unknown = [angle for angle in angles if not angle.shows and not clues.faces(angle).count]
    if not unknown or (talks := _has_talker(clues, [*map(clues.own_sound, angles)])).sum() < 2:
        return
    for angle, own in zip(angles, talks, strict=True):
        if own and angle in unknown:
            angle.shows, angle.evidence = [draft.new_person()], "sound"


def _use_close_ups(draft: Draft, clues: Clues) -> None:
    """Their own sound serves as microphones, unless it is all much the same."""
    given = [voice.feeds for voice in draft.people.values() if voice]
    voices = {
        name: Voice(feeds, name, "sound")
        for name, voice in draft.people.items()
        if voice is None and (angle := draft.close_up(name)) and (feeds := clues.own_sound(angle))
    }
    if voices:
        talks = _has_talker(clues, [*(voice.feeds for voice in voices.values()), *given])
        if talks.sum() > 1 and talks[: len(voices)].any():
            draft.people |= voices


def _has_talker(clues: Clues, microphones: list[list[Feed]]) -> Bools:
    return calibrate(clues.levels(microphones)).talks


def best_camera_sound(draft: Draft, clues: Clues) -> list[Feed]:
    """The longest and clearest first. The rest fill in where it has nothing."""
    sounds = [feeds for angle in draft.angles if (feeds := clues.own_sound(angle))]
    if not sounds:
        return []
    levels, by_id = clues.levels(sounds), {source.id: source for source in draft.sources}
    clarity = np.percentile(levels.decibels, 95, axis=0) - levels.noise_decibels
    minutes = [sum(np.ptp(extent(by_id[f.source])) for f in feeds) / 60 for feeds in sounds]
    order = np.argsort(-np.minimum(clarity, 50) * np.array(minutes), kind="stable")
    return [feed for index in order for feed in sounds[index]]
