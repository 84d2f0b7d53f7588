"""Who holds the floor: speech that is a turn, and not a "mm-hm" or a laugh."""

import numpy as np

from shotcaller.arrays import Bools
from shotcaller.multicam.series import bridged, spans, sums_around
from shotcaller.multicam.steps import steps

LONGEST_PAUSE_SECONDS = 1.0
SHORTEST_TURN_SECONDS = 1.4
# A string of "yeah"s lasts as long as a sentence, but none of them does.
SHORTEST_PHRASE_SECONDS = 0.9
LONGEST_INTERJECTION_SECONDS = 3.0
INTERJECTION_MARGIN_SECONDS = 0.8
ONLINE_WINDOW_SECONDS = 1.0
ONLINE_SPEECH_SECONDS = 0.7
PROMPT_WINDOW_SECONDS, PROMPT_SPEECH_SECONDS = 0.6, 0.4


def floor_holders(speech: Bools, *, online: bool = False, prompt: bool = False) -> Bools:
    """Steps by people, like `speech`. Several can hold the floor at once.

    Online and `prompt`, someone who speaks into a silence takes it sooner.
    """
    floor, alone = np.zeros_like(speech), np.zeros_like(speech)
    if prompt:
        lately = sums_around(speech, steps(PROMPT_WINDOW_SECONDS) - 1)
        others = lately.sum(axis=1, keepdims=True) - lately
        alone = (lately >= steps(PROMPT_SPEECH_SECONDS)) & (others <= 1)
    for person, spoken in enumerate(speech.T):
        floor[:, person] = _turns_so_far(spoken, alone[:, person]) if online else _turns(spoken)
    return floor if online else _without_interjections(floor, speech)


def _without_interjections(floor: Bools, speech: Bools) -> Bools:
    """A short sound is no turn if someone else talks before it, through it and after it."""
    kept, margin = floor.copy(), steps(INTERJECTION_MARGIN_SECONDS)
    for person, holds in enumerate(floor.T):
        for start, end in spans(holds):
            if end - start <= steps(LONGEST_INTERJECTION_SECONDS):
                around = floor[max(start - margin, 0)] & floor[min(end + margin, len(floor) - 1)]
                # A loud laugh hides much of the talk under it.
                through = speech[start:end].mean(axis=0) > 0.35
                kept[start:end, person] = not np.delete(around & through, person).any()
    return kept


def _turns(spoken: Bools) -> Bools:
    turns = bridged(spoken, steps(LONGEST_PAUSE_SECONDS))
    for start, end in spans(turns):
        longest_phrase = max(stop - first for first, stop in spans(spoken[start:end]))
        turns[start:end] = end - start >= steps(SHORTEST_TURN_SECONDS) and (
            longest_phrase >= steps(SHORTEST_PHRASE_SECONDS)
        )
    return turns


def _turns_so_far(spoken: Bools, alone: Bools) -> Bools:
    """A turn is recognised once it has gone on for a while, and lasts until a long pause."""
    sure = sums_around(spoken, steps(ONLINE_WINDOW_SECONDS) - 1) >= steps(ONLINE_SPEECH_SECONDS)
    sure |= alone
    turns: Bools = sums_around(spoken, steps(LONGEST_PAUSE_SECONDS / 2)) > 0
    for start, end in spans(turns):
        turns[start:end] = np.logical_or.accumulate(sure[start:end])
    return turns
