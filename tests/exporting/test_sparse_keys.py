import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.exporting.sparse_keys import sparse_rows


def worst_error(path, rows):
    lines = [np.interp(np.arange(len(path)), rows, column) for column in path[rows].T]
    return np.abs(np.transpose(lines) - path).max()


@given(
    st.lists(st.tuples(st.floats(-2, 2), st.integers(-1, 1)), min_size=1, max_size=80), st.data()
)
def test_lines_between_the_rows_stay_within_the_tolerance(steps, data):
    path = np.cumsum(steps, axis=0)
    fixed = data.draw(st.lists(st.integers(0, len(path) - 1), max_size=3))
    rows = sparse_rows(path, 0.25, fixed)
    assert worst_error(path, rows) <= 0.25 and set(fixed) <= set(rows)


def test_a_hold_and_an_even_pan_need_only_their_ends():
    assert sparse_rows(np.arange(900.0).clip(300, 500)[:, None]) == [0, 300, 500, 899]


def test_an_hour_of_regular_wobble_is_followed():
    path = np.tile([[0.0], [1.0]], (54_000, 1))
    assert worst_error(path, sparse_rows(path)) == 0
