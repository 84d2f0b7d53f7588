"""Close-ups cut from one flat shot, and upright versions of real cameras."""

import pytest

import shotcaller
from shotcaller.timeline.angles import camera_of
from tests.support import meetings
from tests.support.talking_heads import film

TURNS = [("Ana", 0.5, 5), ("Cleo", 5.5, 10), ("Ben", 10.5, 15)]


@pytest.fixture(scope="module")
def meeting(data):
    return meetings.simulate(TURNS, data, seconds=15)


def test_close_ups_are_cut_from_one_wide_shot(meeting, data, tmp_path):
    frame = "-vf", "pad=800:450:40:120", "-r", 5
    wide = film(
        tmp_path / "a.mov", data, meeting, meeting.people, meeting.room(), *frame, height=192
    )
    plan = shotcaller.cut(output=tmp_path, crop=wide, people=meeting.people, size="160x90")
    assert [shot.camera for shot in plan.shots] == ["Ana", "Cleo", "Ben"]
    assert [shot.crop[0].x for shot in plan.shots] == pytest.approx([0.2, 0.8, 0.5], abs=0.04)
    assert all(shot.crop[0].width < 0.7 for shot in plan.shots)
    assert plan.angles["group"][0].crop[0].width == 1


def test_an_upright_edit_crops_to_the_face_and_stacks_a_two_shot(meeting, data, tmp_path):
    def camera(people, *options):
        return film(tmp_path / f"{people[0]}.mov", data, meeting, people, None, "-r", 5, *options)

    mics = {
        n: meetings.write_sound(tmp_path / f"{n}.wav", meeting.microphone(n)) for n, *_ in TURNS
    }
    filmed = shotcaller.cut(
        closeups={"Ana": camera(["Ana"], "-vf", "pad=320:144:140:0")},
        cameras={"Ben,Cleo": camera(["Ben", "Cleo"])},
        mics=mics,
        synced=True,
    )
    assert filmed.angles is None
    plan = shotcaller.replan(filmed, tmp_path / "edit", size="90x160")
    close, two = plan.shots
    assert [camera_of(plan, shot) for shot in plan.shots] == ["Ana", "Ben+Cleo"]
    assert close.crop[0].x == pytest.approx(230 / 320, abs=0.05)
    assert [pane.crop[0].x for pane in two.all_panes] == pytest.approx([0.25, 0.75], abs=0.05)
    assert two.area.bottom < 0.5 < two.panes[0].area.top
    assert shotcaller.replan(plan, size=filmed.size).shots == filmed.shots
