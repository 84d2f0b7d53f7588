"""What an editor would notice in a conversation: whose moment it is, and where to cut."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Floats, Ints
from shotcaller.multicam.attend.conversation import Conversation
from shotcaller.multicam.attend.speech.floor import floor_holders
from shotcaller.multicam.direct.styles import Taste
from shotcaller.multicam.series import bridged, held, means_around, spans, sums_around
from shotcaller.multicam.steps import steps
from shotcaller.timeline.cast import SCREENS, Cast

LEAD_SECONDS = 0.2
"""How far ahead of a new speaker the cut comes."""
LINGER_SECONDS = 2.5
LINGER_WEIGHT = 0.4
REMARK_WEIGHT = 0.12
SCREEN_THRESHOLDS = 0.55, 0.85
ONLINE_SCREEN_THRESHOLD = 0.75
MISTAKEN_SCREEN_SHARE = 0.018
"""Of the time that a speaker ought to be seen, how much may go to slides that nobody looks at."""
NEW_SLIDE_SECONDS = 6.0
"""How long the room is taken to look at one, where its heads are not seen."""
REACTION_SECONDS = 1.6
LONGEST_MONOLOGUE_PAUSE_SECONDS = 3.0


@dataclass(frozen=True)
class Cues:
    """Every array is by steps first, and most then by people."""

    floor: Bools
    claim: Floats
    """Each person's claim to the screen. The claims of a step add up to 1 at most."""
    reaction: Bools
    """The listener who is worth a glance."""
    attention: Floats
    """By people and then screens."""
    screen_threshold: float
    """The attention at which the slides are as good as the speaker."""
    new_slide: Bools
    away: Bools
    cut_points: Ints
    """The steps at which a cut feels natural."""


def cues_of(conversation: Conversation, cast: Cast, taste: Taste, *, online: bool) -> Cues:
    speech = conversation.speech
    floor = floor_holders(speech, online=online, prompt=taste.prompt)
    early = floor if online else sums_around(floor, 0, steps(LEAD_SECONDS)) > 0
    nobody = np.asarray(~early.any(axis=1, keepdims=True))
    recent = sums_around(~nobody, steps(LINGER_SECONDS)) > 0
    claim = early + nobody * (LINGER_WEIGHT * held(early) * recent + REMARK_WEIGHT * speech)
    claim /= np.maximum(claim.sum(axis=1, keepdims=True), 1)
    # A model that imitates an editor has learned when to cut, and smoothing would blur that.
    width = steps(0.1 if taste.imitation else 0.5)
    attention = means_around(conversation.attention, width, 0 if online else 2 * width)
    screens = np.array([any(name in camera.shows for camera in cast.cameras) for name in SCREENS])
    looking = attention[:, -len(screens) :] * screens
    threshold = ONLINE_SCREEN_THRESHOLD if online else _screen_threshold(looking, floor)
    new_slide = np.zeros(len(speech), bool)
    for step in () if taste.imitation else conversation.new_slides:
        new_slide[step : step + steps(NEW_SLIDE_SECONDS)] = True
    attention[new_slide, -1] = looking[new_slide, -1] = 1
    reaction = np.zeros_like(floor)
    if taste.reaction_every_seconds and floor.shape[1] > 1:
        place = _reactions_so_far if online else _reactions
        # A look at the slides breaks up a monologue as well as a reaction does.
        near = (
            sums_around(looking.max(axis=1) > threshold, steps(2 * LONGEST_MONOLOGUE_PAUSE_SECONDS))
            > 0
        )
        for speaker, moment in place(floor & ~near[:, None], speech, taste):
            listener = _listener(conversation, speaker, moment, online)
            reaction[moment, listener] = True
    marks = early, reaction, attention > 0.5 if taste.imitation else new_slide[:, None]
    changes = [np.flatnonzero((m[1:] != m[:-1]).any(axis=1)) + 1 for m in marks]
    points = np.concatenate(changes)
    return Cues(floor, claim, reaction, attention, threshold, new_slide, conversation.away, points)


def _screen_threshold(looking: Floats, floor: Bools) -> float:
    """The lowest that keeps the expected mistakes within their share, taking scores as chances."""
    scores = looking.max(axis=1)
    order = np.argsort(-scores)
    mistakes = np.cumsum((np.maximum(1 - looking.sum(axis=1), 0) * floor.any(axis=1))[order])
    last = np.searchsorted(mistakes, MISTAKEN_SCREEN_SHARE * mistakes[-1])
    return float(np.clip(scores[order[last]], *SCREEN_THRESHOLDS))


def _reaction_steps(taste: Taste) -> int:
    return steps(max(REACTION_SECONDS, taste.shortest_seconds + 0.1))


def _reactions(floor: Bools, speech: Bools, taste: Taste) -> list[tuple[int, slice]]:
    """Spread through each monologue, at a pause or where a listener makes a sound."""
    every, length = steps(taste.reaction_every_seconds or 0), _reaction_steps(taste)
    found = []
    for speaker, holds in enumerate(floor.T):
        others = np.delete(floor, speaker, axis=1).any(axis=1)
        response = np.delete(speech, speaker, axis=1).any(axis=1)
        fitness = sums_around(2.0 * response + ~speech[:, speaker], 0, length - 1)
        for start, end in spans(bridged(holds, steps(LONGEST_MONOLOGUE_PAUSE_SECONDS)) & ~others):
            count = int((end - start) / every + 0.2)
            for index in range(count):
                middle = start + round((index + 0.5) * (end - start) / count)
                earliest = middle - every // 5
                first = earliest + int(fitness[earliest : middle + every // 5].argmax())
                found.append((speaker, slice(first, first + length)))
    return found


def _reactions_so_far(floor: Bools, speech: Bools, taste: Taste) -> list[tuple[int, slice]]:
    every, length = steps(taste.reaction_every_seconds or 0), _reaction_steps(taste)
    alone = floor & (floor.sum(axis=1, keepdims=True) == 1)
    lasting = held(floor) & (sums_around(alone, steps(LONGEST_MONOLOGUE_PAUSE_SECONDS)) > 0)
    return [
        (speaker, slice(first, min(first + length, end)))
        for speaker, holds in enumerate(lasting.T)
        for start, end in spans(holds)
        for first in range(start + 3 * every // 4, end, every)
    ]


def _listener(conversation: Conversation, speaker: int, moment: slice, online: bool) -> int:
    """Whoever responds then, or else was last in the conversation or is being looked at."""
    before = slice(max(moment.start - steps(90), 0), moment.start)
    now = slice(moment.start, moment.start + 1) if online else moment
    people = conversation.speech.shape[1]
    interest = 3.0 * conversation.speech[now].any(axis=0) - 10.0 * conversation.away[now].any(
        axis=0
    )
    interest += conversation.speech[before].mean(axis=0)
    interest += conversation.attention[now, :people].mean(axis=0)
    interest[speaker] = -np.inf
    return int(interest.argmax())
