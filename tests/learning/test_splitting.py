"""No video is both learned from and scored on."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.errors import InputError
from shotcaller_training.teaching.splitting import first, seconds_of, split


@dataclass(frozen=True)
class Lesson:
    fingerprints: frozenset
    times: np.ndarray

    @property
    def seconds(self):
        return len(self.times)

    def within(self, start, end):
        return replace(self, times=self.times[(self.times >= start) & (self.times < end)])


def lesson(files, seconds=100):
    return Lesson(frozenset(files), np.arange(seconds))


def files_of(lessons):
    return {file for one in lessons for file in one.fingerprints}


files = st.text("abcdefgh", min_size=1, max_size=2)


@given(st.lists(st.builds(lesson, files, st.integers(20, 500)), min_size=1, max_size=8))
def test_nothing_is_on_both_sides(lessons):
    parts = split(lessons)
    if parts.by == "video":
        assert not files_of(parts.taught) & files_of(parts.held_out)
        assert 0 < seconds_of(parts.held_out) <= seconds_of(parts.taught)
        assert len(parts.taught) + len(parts.held_out) == len(lessons)
    else:
        assert max(one.times[-1] for one in parts.taught) < parts.held_out[0].times[0]


def test_the_order_of_the_files_does_not_matter():
    lessons = [lesson(name) for name in "abcdefghij"]
    held = files_of(split(lessons).held_out)
    assert (len(held), held) == (2, files_of(split(lessons[::-1]).held_out))


def test_what_the_current_model_learned_from_is_held_out_last():
    assert files_of(split([*map(lesson, "abcde")], frozenset("abde")).held_out) == {"c"}


def test_a_single_video_gives_up_its_last_fifth_after_a_gap():
    parts = split([lesson("a")])
    assert (parts.by, parts.taught[0].times[-1], parts.held_out[0].times[0]) == ("time", 74, 80)


def test_a_share_of_the_labels_takes_whole_videos_first():
    assert [one.seconds for one in first([*map(lesson, "abc")], 0.5)] == [100, 50]


@pytest.mark.parametrize("lessons", [[], [lesson("a", 0)], [lesson("a", 1)]])
def test_too_few_labels_are_refused(lessons):
    with pytest.raises(InputError, match="labels"):
        split(lessons)
