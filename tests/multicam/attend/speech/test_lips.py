import numpy as np

from shotcaller.multicam.attend.speech.lips import carried_on


def test_a_turn_lasts_through_an_interjection_but_chewing_is_no_turn():
    speech, activity = np.zeros((100, 3), bool), np.zeros((100, 3))
    speech[:40, 0] = speech[40:60, 1] = speech[60:97, 0] = speech[97:, 2] = True
    activity[:97, 0] = activity[40:60, 1] = activity[:, 2] = 1
    carried = carried_on(speech, activity, np.ones(100, bool))
    assert carried[:97, 0].all()
    assert (carried[:, 1:] == speech[:, 1:]).all()
