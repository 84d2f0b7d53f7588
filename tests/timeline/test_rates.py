from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.timeline.rates import HIGHEST_RATE, is_editable, timeline_rate


@pytest.mark.parametrize(
    ("measured", "rate"),
    [("29.99", 30), ("29.97", "30000/1001"), (15, 15), ("12.5", 25), ("7.5", 15), ("0.1", 1)],
)
def test_a_steady_rate_is_kept_where_timecode_can_count_it(measured, rate):
    assert timeline_rate(Fraction(measured)) == Fraction(rate)


@given(st.fractions(Fraction(1, 100), 1000, max_denominator=1001), st.booleans())
def test_any_footage_gets_a_rate_that_editors_know_and_that_loses_no_frames(measured, variable):
    rate = timeline_rate(measured, variable)
    assert is_editable(rate) and max(0.98 * min(measured, HIGHEST_RATE), 1) <= rate <= HIGHEST_RATE
