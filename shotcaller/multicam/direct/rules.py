"""The joint-attention paper's editor and its audio baseline. Neither smooths its choices."""

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.multicam.attend.conversation import Conversation
from shotcaller.multicam.direct.worth import shown
from shotcaller.timeline.cast import Cast

HIGH_SCORE = 0.5
SIGNIFICANT_DIFFERENCE = 0.2


def loudest_rule(cast: Cast, conversation: Conversation) -> Floats:
    """Steps by cameras, best highest: the closest view of whoever has the loudest microphone."""
    sees = shown(cast)
    preference: Floats = (sees / sees.sum(axis=1, keepdims=True)).T[conversation.loudest]
    return preference


def paper_rule(cast: Cast, conversation: Conversation) -> Floats:
    """Steps by cameras, best highest. In order: (1) the slides or board if they score high,
    (2) the one person over 0.5, (3) a side of the table that scores well above the rest, and
    (4) the wide shot. The paper's centre camera is the wide, and serves (1) if no other does."""
    people = len(cast.people)
    persons, screens = conversation.attention[:, :people], conversation.attention[:, people:]
    high = persons > HIGH_SCORE
    alone = high & (high.sum(axis=1, keepdims=True) == 1)
    any_screen = (screens > HIGH_SCORE).any(axis=1)
    preference = np.zeros((len(persons), len(cast.cameras)))
    for index, (camera, sees) in enumerate(zip(cast.cameras, shown(cast), strict=True)):
        faces = sees[:people]
        own = (screens * sees[people:]).max(axis=1)
        ranks = [(5 + own) * (own > HIGH_SCORE)]
        if camera.wide or faces.sum() == people > 1:
            ranks.append(np.where(any_screen, 4, 1))
        elif faces.sum() > 1:
            lead = persons[:, faces].mean(axis=1) - persons[:, ~faces].mean(axis=1)
            ranks.append((2 + lead) * (lead > SIGNIFICANT_DIFFERENCE))
        elif faces.any():
            ranks += [3 * alone[:, faces][:, 0], persons[:, faces][:, 0] / 2]
        preference[:, index] = np.max(ranks, axis=0)
    return preference


RULES = {"paper": paper_rule, "loudest": loudest_rule}
