from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentimelineio.opentime import RationalTime

from shotcaller.timeline.rates import STANDARD_RATES
from shotcaller.timeline.timecode import Timecode, can_drop_frames

NTSC_24, NTSC_30, NTSC_60 = (Fraction(base * 1000, 1001) for base in (24, 30, 60))


@st.composite
def timecodes(draw, rates=STANDARD_RATES):
    """Anywhere in the day, but mostly near the turn of a minute, where frames are dropped."""
    rate = draw(st.sampled_from(rates))
    drop_frame = can_drop_frames(rate) and draw(st.booleans())
    minute = Timecode.of((*divmod(draw(st.integers(1, 1437)), 60), 0, 0), rate, drop_frame)
    return minute + draw(st.integers(-9, 9) | st.integers(0, 60 * int(rate)))


@pytest.mark.parametrize(
    ("frame", "rate", "label"),
    [
        (1799, NTSC_30, "00:00:59;29"),
        (1800, NTSC_30, "00:01:00;02"),
        (17982, NTSC_30, "00:10:00;00"),
        (107892, NTSC_30, "01:00:00;00"),
        (108000, NTSC_30, "01:00:00:00"),
        (86400, NTSC_24, "01:00:00:00"),
        (3600, NTSC_60, "00:01:00;04"),
        (215784, NTSC_60, "01:00:00;00"),
        (216000, NTSC_60, "01:00:00:00"),
    ],
)
def test_known_labels_keep_their_frame_and_their_mode(frame, rate, label):
    timecode = Timecode.parse(label, rate)
    assert (timecode.frame, str(timecode)) == (frame, label)


@given(timecodes())
def test_a_label_reads_back_as_its_frame(timecode):
    assert Timecode.parse(str(timecode), timecode.rate) == timecode


@given(timecodes())
def test_labels_rise_with_frames(timecode):
    assert timecode.fields < (timecode + 1).fields


@given(timecodes([NTSC_24, Fraction(25), NTSC_30, Fraction(50), NTSC_60]))
def test_labels_agree_with_opentimelineio(timecode):
    rate = float(timecode.rate)
    assert str(timecode) == RationalTime(timecode.frame, rate).to_timecode(
        rate, timecode.drop_frame
    )


@given(timecodes([NTSC_30, NTSC_60]))
def test_drop_frame_labels_keep_up_with_the_clock(timecode):
    hours, minutes, seconds, frames = Timecode(timecode.frame, timecode.rate, True).fields
    labelled = 3600 * hours + 60 * minutes + seconds + frames / round(timecode.rate)
    assert labelled == pytest.approx(float(timecode.seconds), abs=0.16)


def test_the_count_starts_again_at_midnight():
    assert str(Timecode.parse("23:59:59;29", NTSC_30) + 1) == "00:00:00;00"


def test_only_multiples_of_29_97_drop_frames():
    assert str(Timecode.parse("01:00:00;00", NTSC_24)) == "01:00:00:00"
    with pytest.raises(ValueError, match="no drop-frame"):
        Timecode(0, Fraction(25), drop_frame=True)


def test_a_skipped_label_means_the_next_frame():
    assert str(Timecode.parse("00:01:00;00", NTSC_30)) == "00:01:00;02"


def test_another_rate_reads_the_same_clock():
    assert str(Timecode.parse("10:00:00;41", NTSC_60).relabelled(NTSC_30)) == "10:00:00;20"
    assert str(Timecode.parse("10:00:00;15", NTSC_30).relabelled(Fraction(24))) == "10:00:00:12"


@pytest.mark.parametrize("text", ["", "noon", "24:00:00:00", "00:60:00:00", "00:00:00:25"])
def test_other_text_is_no_timecode(text):
    assert Timecode.parse(text, Fraction(25)) is None
