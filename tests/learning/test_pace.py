"""Given attention that names the editor's choices, the director comes to cut as they do."""

from dataclasses import replace

import numpy as np
import pytest

from shotcaller.timeline.plan import Style
from shotcaller_training.attention.meetings import read_meetings
from shotcaller_training.teaching.pace import chosen_cameras, fit_house, measured
from tests.support.editors import EDITORS, lesson_by


@pytest.fixture(scope="module")
def meeting(data):
    return read_meetings(data / "meetings", group="IS1003")[0]


@pytest.mark.parametrize("editor", EDITORS)
def test_the_cameras_the_wide_shots_and_the_pace_follow_the_editor(meeting, editor):
    lesson = lesson_by(editor, meeting, 400)
    attention = np.nan_to_num(lesson.meeting.labels).repeat(2, axis=0)
    heard = replace(lesson.heard.conversation, attention=attention)
    house = fit_house([(lesson, heard)], list)
    ours = measured(lesson, chosen_cameras(lesson, heard, Style(house=house)))
    theirs = measured(lesson, lesson.cameras)
    assert ours["agreement"] > 0.85
    assert ours["group_shots"] == pytest.approx(theirs["group_shots"], abs=0.1)
    assert ours["cuts_a_minute"] == pytest.approx(theirs["cuts_a_minute"], rel=0.25)
