"""New meetings from labelled ones: other numbers of people, other rooms, and faulty observation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from shotcaller.arrays import Bools, Floats, Ints
from shotcaller.multicam.observe.heads.tracks import RATE_HZ
from shotcaller.timeline.cast import SCREENS
from shotcaller_training.attention import rooms
from shotcaller_training.attention.labels import (
    ELSEWHERE,
    TABLE,
    UNLABELLED,
    joint_attention,
    latest_speaker,
)
from shotcaller_training.attention.meetings import Meeting

OWN_ROOM_SHARE = 0.7
"""Of the meetings that keep their number of people, those that keep their room too."""
SEAT_SWAP_SHARE = 0.4


class Simulator:
    def __init__(self, meetings: Sequence[Meeting], random: Generator) -> None:
        self._random = random
        by_room: dict[bytes, list[Meeting]] = {}
        for meeting in meetings:
            if meeting.gaze is not None and (~np.isnan(meeting.heads)).sum(0).min() > 1:
                by_room.setdefault(_room(meeting), []).append(meeting)
        self._poses = {room: rooms.measured_poses(held) for room, held in by_room.items()}

    def variant(self, meeting: Meeting, people_count: int) -> Meeting:
        """An editor's cut has no gaze to pose heads by, so it keeps its people and its room."""
        random = self._random
        if meeting.gaze is None:
            return degraded(meeting, random) if random.random() < 0.5 else meeting
        poses = self._poses.get(_room(meeting))
        meeting = _reshuffled(meeting, random)
        absent = len(meeting.people) - people_count
        if poses and absent in (0, 1) and random.random() < OWN_ROOM_SHARE / (1 + absent):
            other_people = random.random() < 0.3
            assert meeting.gaze is not None
            poses = rooms.varied(poses, random) if other_people else poses
            heads = rooms.simulate_heads(meeting.gaze, poses, random, vary_timing=other_people)
            meeting = replace(meeting, heads=heads)
            if absent:
                meeting = without(meeting, int(random.integers(people_count + 1)))
            return degraded(meeting, random) if other_people or random.random() < 0.15 else meeting
        return degraded(in_another_room(meeting, people_count, random), random)


def _room(meeting: Meeting) -> bytes:
    if meeting.seating is None:
        return meeting.name.encode()
    return meeting.seating.head_yaws_degrees(meeting.people).tobytes()


def _reshuffled(meeting: Meeting, random: Generator) -> Meeting:
    """At another pace, with some glances changed and perhaps the seats swapped, so that the few
    real meetings are not learnt by rote. The heads no longer fit, and must be simulated afresh."""
    assert meeting.gaze is not None
    length, count = meeting.speech.shape
    at = np.arange(random.uniform(0, length / 20), length, random.uniform(0.75, 1.3)).astype(int)
    order = random.permutation(count) if random.random() < SEAT_SWAP_SHARE else np.arange(count)
    gaze = _renumbered(meeting.gaze[at][:, order], np.argsort(order), count)
    gaze = np.stack([np.roll(looks, random.integers(-2, 3)) for looks in gaze.T], axis=1)
    other_screen = _spells((len(gaze), 1), 120, 0.12, random) & (gaze >= count)
    gaze = np.where(other_screen, 2 * count + 1 - gaze, gaze)
    gaze = np.where(_spells(gaze.shape, random.uniform(2, 8), 0.04, random), TABLE, gaze)
    speech = meeting.speech[at][:, order]
    return replace(meeting, speech=speech, gaze=gaze, labels=joint_attention(gaze))


def _renumbered(gaze: Ints, people: Ints, people_count: int) -> Ints:
    screens = people_count + np.arange(len(SCREENS))
    return np.asarray(np.concatenate([people, screens, [UNLABELLED, ELSEWHERE, TABLE]])[gaze])


def without(meeting: Meeting, person: int) -> Meeting:
    """As if this person had no camera, microphone or label."""
    assert meeting.gaze is not None
    kept = np.delete(np.arange(len(meeting.people)), person)
    gaze = _renumbered(
        meeting.gaze[:, kept], np.insert(np.arange(len(kept)), person, ELSEWHERE), len(kept)
    )
    people = tuple(meeting.people[index] for index in kept)
    seating = meeting.seating and meeting.seating.renamed(dict(zip(people, people, strict=True)))
    speech, heads = meeting.speech[:, kept], meeting.heads[:, kept]
    return Meeting(meeting.name, people, speech, heads, seating, joint_attention(gaze), gaze)


def in_another_room(meeting: Meeting, people_count: int, random: Generator) -> Meeting:
    """The same conversation among this many people, in a random room that may lack a screen."""
    assert meeting.gaze is not None
    speech, gaze = _recast(meeting.speech, meeting.gaze, people_count, random)
    screens = tuple(
        name for name, odds in zip(SCREENS, (0.55, 0.7), strict=True) if random.random() < odds
    )
    for index, name in enumerate(SCREENS):
        if name not in screens:
            gaze = np.where(gaze == people_count + index, latest_speaker(speech, 2)[:, None], gaze)
    people = np.arange(people_count)
    # Whoever would now look at themselves looks at their neighbour or their notes.
    instead = np.where(_spells(gaze.shape, 4, 0.5, random), (people + 1) % people_count, TABLE)
    gaze = np.where(gaze == people, instead, gaze)
    # Two people cannot both look at one of them, so there the speaker's own vote counts.
    own_votes = np.pad(speech, ((0, 0), (0, len(SCREENS)))) * (people_count == 2)
    names = tuple(str(person) for person in people)
    seating = rooms.random_seating(names, random)
    poses = rooms.random_poses(seating, names, random)
    heads = rooms.simulate_heads(gaze, poses, random, vary_timing=True)
    labels = joint_attention(gaze, own_votes)
    return Meeting(meeting.name, names, speech, heads, seating, labels, gaze, screens)


def _recast(speech: Floats, gaze: Ints, count: int, random: Generator) -> tuple[Floats, Ints]:
    """Deals the real people's parts to `count` seats. With too few, a seat plays several parts.
    With more, parts change hands, and a seat that has none looks about as somebody else does."""
    moments, parts = speech.shape
    new_speech, new_gaze = np.zeros((moments, count), np.float32), np.zeros((moments, count), int)
    scene = 90 * RATE_HZ if count > parts else moments
    for start in range(0, moments, scene):
        at = np.arange(start, min(start + scene, moments))
        seats = np.resize(random.permutation(count), parts)
        for seat in range(count):
            held = np.flatnonzero(seats == seat)
            new_speech[at, seat] = speech[at][:, held].max(1, initial=0)
            part = held[0] if len(held) else random.integers(parts)
            delay = 0 if len(held) else random.integers(-2 * RATE_HZ, 3 * RATE_HZ)
            looks = gaze[(at - delay).clip(0, moments - 1), part]
            new_gaze[at, seat] = _renumbered(looks, seats, count)
    return new_speech, new_gaze


def degraded(meeting: Meeting, random: Generator) -> Meeting:
    """Less what a real shoot lacks: some heads, or all; a true seating; a perfect ear."""
    speech, heads, seating = meeting.speech, meeting.heads.copy(), meeting.seating
    if random.random() < 0.5:
        heads[_spells(speech.shape, random.uniform(1, 20), random.uniform(0, 0.3), random)] = np.nan
    heads[:, random.random(speech.shape[1]) < random.choice([0, 0.4, 1], p=[0.72, 0.16, 0.12])] = (
        np.nan
    )
    if random.random() < 0.6:
        speech = speech * ~_spells(speech.shape, 0.4, random.uniform(0, 0.2), random)
        speech = np.maximum(speech, _spells(speech.shape, 0.4, random.uniform(0, 0.02), random))
        speech = speech * (1 - random.uniform(0, 0.3) * random.random(speech.shape))
    if random.random() < 0.45:
        seating = None
    elif seating and random.random() < 0.12:
        # A floor plan may be plain wrong, and then the heads must overrule it.
        wrong = random.permutation(meeting.people).tolist()
        seating = seating.renamed(dict(zip(meeting.people, wrong, strict=True)))
    elif seating and random.random() < 0.15:
        seating = replace(seating, slides=None, whiteboard=None)
    return replace(meeting, speech=speech, heads=heads, seating=seating)


def _spells(shape: tuple[int, ...], seconds: float, share: float, random: Generator) -> Bools:
    """Moments by people: true for this share of the time, in spells of this length."""
    length = max(round(seconds * RATE_HZ), 1)
    spells = random.random((shape[0] // length + 1, shape[1])) < share
    return np.repeat(spells, length, axis=0)[: shape[0]]
