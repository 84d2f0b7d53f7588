"""Guessing whose each microphone is, and making do with the cameras' sound where there is none."""

import numpy as np

from shotcaller.media.sound import channel_count
from shotcaller.multicam.setup.clues import NAME_WEIGHT, Clues, name_weights, paired
from shotcaller.multicam.setup.draft import Draft, Voice
from shotcaller.multicam.setup.names import file_label, folded, telling_words, unique
from shotcaller.multicam.setup.pieces import devices, sound_likeness
from shotcaller.multicam.setup.room import RESERVED_NAMES
from shotcaller.multicam.speech.bleed import calibrate
from shotcaller.multicam.speech.voices import speaking
from shotcaller.multicam.steps import extent
from shotcaller.timeline.cast import Feed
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
    if not draft.mixed:
        _use_cameras(draft, clues)
    if not draft.mixed and not (draft.people and all(draft.people.values())):
        draft.mixed = _best_camera_sound(draft, clues)


def person_names(labels: list[str], draft: Draft) -> list[str]:
    """Names for new people, from their files' names where those look like any."""
    names: list[str] = []
    for found in telling_words(labels):
        name = " ".join(word.capitalize() for word in found if word.isalpha())[:60]
        if not name or folded(name) in RESERVED_NAMES or name in names:
            name = f"Speaker {len(draft.people) + len(names) + 1}"
        names.append(unique(name, [*draft.people, *names]))
    return names


def _unshare_a_mix(draft: Draft, clues: Clues) -> None:
    """A stereo mix that everyone names as their microphone is still a mix."""
    voices = [voice for voice in draft.people.values() if voice]
    files = {tuple(feed.source for feed in voice.feeds) for voice in voices}
    if len(voices) > 1 and len(files) == 1:
        levels = clues.levels([voice.feeds for voice in voices])
        if np.percentile(np.ptp(levels.decibels, axis=1), 95) < 2:
            draft.mixed += [Feed(source=source) for source in files.pop()]
            draft.people = dict.fromkeys(draft.people)


def _with_talkers(draft: Draft, clues: Clues, recorders: list[list[Source]]) -> list[Voice]:
    """The channels that are somebody's own. Unused inputs and a recorder's own mix are not."""
    given = [voice.feeds for voice in draft.people.values() if voice]
    channels = [
        Voice([Feed(source=p.id, channel=channel) for p in pieces], file_label(pieces[0].path))
        for pieces in recorders
        for channel in range(channel_count(draft.footage[pieces[0].id]))
    ]
    talks = calibrate(clues.levels(given + [voice.feeds for voice in channels])).talks
    voices = [voice for voice, own in zip(channels, talks[len(given) :], strict=True) if own]
    if len(given) + len(voices) < 2 and len(recorders) == 1:
        return []
    # Someone who never speaks has a microphone all the same, if a camera bears its name.
    labels = [" ".join([*angle.shows, angle.pieces[0].path.stem]) for angle in draft.angles]
    named = name_weights([voice.label for voice in channels], labels).max(axis=1) >= NAME_WEIGHT
    for voice, has_camera in zip(channels, named, strict=True):
        if has_camera and all(voice.label != other.label for other in voices):
            voices.append(voice)
    return voices if len(given) + len(voices) > 1 else []


def _give_out(draft: Draft, clues: Clues, voices: list[Voice]) -> None:
    lacking = [name for name, voice in draft.people.items() if voice is None]
    if lacking:
        given = [voice for voice in draft.people.values() if voice]
        speech = speaking(clues.levels([voice.feeds for voice in voices + given]))[:, : len(voices)]
        weights = {"name": name_weights(lacking, [voice.label for voice in voices])}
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
    for name, voice in zip(person_names([v.label for v in voices], draft), voices, strict=True):
        voice.evidence = "sound"
        draft.people[name] = voice


def _use_cameras(draft: Draft, clues: Clues) -> None:
    """A close-up's own sound serves as a microphone, if it favours one talker enough."""
    given = [voice for voice in draft.people.values() if voice]
    owners = {
        angle: name
        for name, voice in draft.people.items()
        if voice is None and (angle := draft.close_up(name))
    }
    unknown = [] if given else [angle for angle in draft.angles if not angle.shows]
    voices = {
        angle: Voice(feeds, file_label(angle.pieces[0].path), "sound")
        for angle in [*owners, *unknown]
        if (feeds := clues.own_sound(angle))
    }
    if not voices:
        return
    talks = calibrate(clues.levels([voice.feeds for voice in [*voices.values(), *given]])).talks
    if not given and talks.sum() < max(2, len(owners) / 2):
        return
    draft.people |= {name: voices[angle] for angle, name in owners.items() if angle in voices}
    talkers = [angle for angle, own in zip(voices, talks, strict=False) if own]
    _add_people(draft, [voices[angle] for angle in talkers if angle in unknown])


def _best_camera_sound(draft: Draft, clues: Clues) -> list[Feed]:
    """The longest and clearest first. The rest fill in where it has nothing."""
    sounds = [feeds for angle in draft.angles if (feeds := clues.own_sound(angle))]
    if not sounds:
        return []
    levels, by_id = clues.levels(sounds), {source.id: source for source in draft.sources}
    clarity = np.percentile(levels.decibels, 95, axis=0) - levels.noise_decibels
    minutes = [sum(np.ptp(extent(by_id[f.source])) for f in feeds) / 60 for feeds in sounds]
    order = np.argsort(-np.minimum(clarity, 50) * np.array(minutes), kind="stable")
    return [feed for index in order for feed in sounds[index]]
