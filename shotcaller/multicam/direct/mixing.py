"""Setting the mix: voices at one level, idle microphones ducked, a standard loudness."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.cache import cached
from shotcaller.multicam.attend.speech.bleed import calibrate, own_sound
from shotcaller.multicam.attend.speech.levels import Levels, levels_of
from shotcaller.multicam.observe import listening
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.series import bridged, held, spans, sums_around
from shotcaller.multicam.steps import own_seconds, steps
from shotcaller.timeline.cast import Feed
from shotcaller.timeline.plan import Mix, Track

VERSION = 1
LOUDNESS_LUFS = -16.0
CEILING_DB = -2.0
"""Low enough that neither AAC nor a player's resampling takes a peak past full scale."""
IDLE_DB = -18.0
MOST_BALANCE_DB = 24.0
MOST_GAIN_DB = 45.0
OPEN_BEFORE_SECONDS, OPEN_AFTER_SECONDS = 0.2, 0.4
SHORTEST_DUCK_SECONDS = 0.8


@dataclass(frozen=True)
class Faders:
    balance_db: Floats
    """By microphones."""
    opened: Bools
    """Steps by microphones."""
    master_db: Floats


def mix_for(recording: Recording, voiced: Bools) -> Mix:
    cast = recording.cast
    heard = [index for index, person in enumerate(cast.people) if person.microphone]
    microphones = [cast.people[index].microphone for index in heard]
    talks = voiced[:, heard]
    if cast.mixed and len(heard) < len(cast.people):
        microphones.append(cast.mixed)
        talks = np.column_stack([talks, np.delete(voiced, heard, axis=1).any(axis=1)])
    if not microphones:
        return Mix()
    key = recording.key, np.packbits(talks).tobytes().hex(), listening.VERSION, VERSION
    faders = cached(Faders, key, lambda: _faders(recording, microphones, talks))
    tracks = [
        track
        for feeds, gain, is_open in zip(
            microphones, faders.balance_db, faders.opened.T, strict=True
        )
        for track in _tracks(recording, feeds, round(float(gain), 1), is_open)
    ]
    return Mix(tracks=tracks, gain_db=round(float(faders.master_db), 1), ceiling_db=CEILING_DB)


def _faders(recording: Recording, microphones: list[list[Feed]], talks: Bools) -> Faders:
    levels = levels_of(microphones, recording.sources, recording.footage, recording.step_count)
    return faders_for(levels, talks)


def faders_for(levels: Levels, talks: Bools) -> Faders:
    balance, opened = _balance_db(levels, talks), _opened(levels, talks)
    gains = 10 ** ((balance + np.where(opened, 0, IDLE_DB)) / 10)
    loudness = integrated_loudness((levels.loudness * gains).sum(axis=1))
    master_db = 0.0 if loudness is None else LOUDNESS_LUFS - loudness
    return Faders(balance, opened, np.array(np.clip(master_db, -120, MOST_GAIN_DB)))


def integrated_loudness(power: Floats) -> float | None:
    """In LUFS, gated as in ITU-R BS.1770, of a K-weighted signal that plays in both channels."""
    blocks = 2 * sums_around(power, 3) / 4
    blocks = blocks[blocks > 1e-10]
    if not len(blocks):
        return None
    return float(10 * np.log10(blocks[blocks > blocks.mean() / 10].mean())) - 0.691


def _balance_db(levels: Levels, talks: Bools) -> Floats:
    """The gains that make every voice as loud as the middle one."""
    voices = [
        integrated_loudness(power[spoken]) if spoken.sum() >= steps(1) else None
        for power, spoken in zip(levels.loudness.T, talks.T, strict=True)
    ]
    known = [index for index, voice in enumerate(voices) if voice is not None]
    balance = np.zeros(len(voices))
    if known:
        loudness = np.array([voices[index] for index in known])
        balance[known] = np.median(loudness) - loudness
        # A microphone whose owner never speaks must not add more noise than the others.
        noise = levels.noise_decibels
        quiet = np.minimum((noise + balance)[known].min() - noise, 0)
        balance = np.where(np.isin(np.arange(len(voices)), known), balance, quiet)
    return np.clip(balance, -MOST_BALANCE_DB, MOST_BALANCE_DB)


def _opened(levels: Levels, talks: Bools) -> Bools:
    """The last microphone stays open through a silence, so that the room's tone never drops out."""
    near = sums_around(talks, steps(1), steps(1)) > 0
    # Breaths and unvoiced words beside speech belong to it.
    calibration = calibrate(levels)
    own = talks | (near & own_sound(levels, calibration) & ~calibration.distant)
    opened = held(sums_around(own, steps(OPEN_AFTER_SECONDS), steps(OPEN_BEFORE_SECONDS)) > 0)
    opened = np.stack(
        [bridged(column, steps(SHORTEST_DUCK_SECONDS)) for column in opened.T], axis=1
    )
    opened |= ~(opened & levels.present).any(axis=1, keepdims=True)
    return opened


def _tracks(recording: Recording, feeds: list[Feed], gain_db: float, opened: Bools) -> list[Track]:
    """A later feed is heard only where the earlier ones have nothing."""
    by_id = {source.id: source for source in recording.sources}
    tracks, taken = [], np.zeros(len(opened), bool)
    for feed in feeds:
        covered = own_seconds(by_id[feed.source], len(opened))[1]
        new, stands_in = covered & ~taken, (covered & taken).sum() > steps(1)
        if new.sum() > (steps(0.3) if stands_in else 0):
            ranges = recording.frames_at(np.array(spans(opened & new), int)).tolist()
            always = not stands_in and opened[new].all()
            tracks.append(
                Track(
                    source=feed.source,
                    channels=[] if feed.channel is None else [feed.channel],
                    gain_db=gain_db,
                    active=None if always else ranges,
                    idle_db=-120.0 if stands_in else IDLE_DB,
                )
            )
        taken |= covered
    return tracks
