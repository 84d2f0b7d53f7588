import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.rendering.limiter import limited

SINE = np.repeat(np.sin(np.arange(24000) / 30)[:, None], 2, axis=1).astype(np.float32)


def test_sound_under_the_ceiling_is_untouched():
    assert np.array_equal(np.concatenate(list(limited([SINE / 2], -2))), SINE / 2)


@given(st.lists(st.integers(0, len(SINE)), max_size=6))
def test_a_peak_is_held_smoothly_however_the_sound_is_divided(edges):
    loud = SINE * np.interp(np.arange(len(SINE)), [9000, 10000, 11000], [0.3, 4, 0.3])[:, None]
    result = np.concatenate(list(limited(np.split(loud, sorted(edges)), -6)))
    assert result.shape == loud.shape and np.abs(result).max() <= 0.502
    assert np.abs(np.diff(result, axis=0)).max() < 0.02
    assert np.allclose(result[:7000], loud[:7000]) and np.allclose(result[13000:], loud[13000:])
