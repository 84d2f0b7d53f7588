"""A long file is watched in pieces, which are then joined."""

import numpy as np

from shotcaller.multicam.observe.heads.crops import Window
from shotcaller.multicam.observe.heads.head import Head
from shotcaller.multicam.observe.heads.sightings import gathered, joined
from shotcaller.timeline.cast import MOST_PEOPLE


def piece(moments, *places):
    heads = [Head(Window(complex(x, 0.5), 0.2), np.zeros((5, 2)), 1, 0, 0) for x in places]
    return gathered((moment, heads) for moment in moments)


def lengths(people):
    return {one.first.window.centre.real: len(one.moments) for one in people}


def test_people_are_known_again_by_their_seats_even_after_an_absence():
    pieces = piece(range(50), 0.3, 1), piece(range(50, 90), 1.05), piece(range(90, 99), 1.6, 0.35)
    assert lengths(joined(pieces)) == {0.3: 59, 1: 90, 1.6: 9}


def test_someone_in_sight_keeps_their_seat_from_an_earlier_passer_by():
    pieces = [*piece(range(3), 0.4), *piece(range(50), 0.3)], piece(range(50, 60), 0.4)
    assert lengths(joined(pieces)) == {0.4: 3, 0.3: 60}


def test_a_seat_on_a_rings_seam_is_one_seat():
    assert len(joined([piece(range(5), 2.98), piece(range(5, 9), 0.02)], girth=3)) == 1


def test_a_crowd_that_keeps_changing_takes_no_more_memory():
    assert len(joined(piece([n], n, n + 0.5) for n in range(40))) == MOST_PEOPLE
