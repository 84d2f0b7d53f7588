import numpy as np

from shotcaller.multicam.attend.people import Presence
from shotcaller.timeline.cast import Spot


def face(seconds=90, sway=0.0, word=False):
    """On the seam, 10° high, and as noisy as the mesh is on a still picture."""
    random, rows = np.random.default_rng(0), np.zeros((10 * seconds, 6))
    rows[:, :2] = random.normal(0, 0.04, (len(rows), 2))
    rows[:, 0] = (rows[:, 0] + sway * np.sin(np.arange(len(rows)) / 40)) % 360 - 180
    rows[:, 5] = random.uniform(0.2, 0.5, len(rows))
    rows[100:106, 5] += 2 * word
    return Presence(rows, Spot(yaw=180, pitch=0, width=10, height=10))


def test_a_poster_is_told_from_someone_who_sways_says_a_word_or_is_briefly_seen():
    assert face().is_a_picture
    assert not any(one.is_a_picture for one in (face(sway=1), face(word=True), face(seconds=30)))
