import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.geometry.resampling import resample

SIDES = st.integers(4, 70)


def weights(places, count, cubic):
    x = np.abs(places[:, None] - np.arange(count))
    near, far = 1.5 * x**3 - 2.5 * x**2 + 1, -0.5 * x**3 + 2.5 * x**2 - 4 * x + 2
    return np.select([x < 1, x < 2], [near, far]) if cubic else np.maximum(1 - x, 0)


@pytest.mark.parametrize(("dtype", "white"), [(np.uint8, 255), (np.uint16, 1023)])
@given(seed=st.integers(0, 2**32), width=SIDES, height=SIDES, cubic=st.booleans())
def test_it_is_the_textbook_sum_and_writes_only_its_target(
    dtype, white, seed, width, height, cubic
):
    random = np.random.default_rng(seed)
    source = random.integers(0, white + 1, (height, width + 5), dtype)[:, 3:-2]
    places = random.uniform([[1], [1]], [[width - 2.01], [height - 2.01]], (2, 3 * 37))
    canvas = np.zeros((5, 41), dtype)
    resample(source, places, canvas[1:4, 2:39], cubic=cubic)

    across, down = weights(places[0], width, cubic), weights(places[1], height, cubic)
    exact = np.einsum("nr,rc,nc->n", down, source, across).reshape(3, 37).clip(0, white)
    assert np.abs(canvas[1:4, 2:39] - exact).max() < 0.52
    assert canvas.sum() == canvas[1:4, 2:39].sum()


@pytest.mark.parametrize("shape", [(1, 1), (2, 9), (9, 9)])
@pytest.mark.parametrize("cubic", [False, True])
def test_nothing_outside_the_source_is_read(shape, cubic):
    surrounded = np.full((30, 30), 255, np.uint8)
    (source := surrounded[10:, 10:][: shape[0], : shape[1]])[:] = 40
    edges = [-1e9, -3, 0, 0.5, 7.9, 8, 8.5, 1e9]
    target = np.empty((8, 8), np.uint8)
    resample(source, np.array(np.meshgrid(edges, edges)), target, cubic=cubic)
    assert (target == 40).all()
