"""Doubts, and corrections through the library and the command."""

import pytest

import shotcaller
from shotcaller.multicam.direct.doubts import doubts_of
from shotcaller.progress import silent
from shotcaller.verbs.replan import job_of
from shotcaller_inference.backend import default_backend
from tests.support import programs


@pytest.fixture(scope="module")
def plan(shoot):
    return shotcaller.cut(**shoot.given)


def test_a_speaker_off_screen_is_the_first_doubt_and_its_fix_shows_them(plan):
    wrong = shotcaller.replan(plan, pins=["camera=11-15:Ana"])
    assert all(doubt.end <= 11 * 25 or doubt.start >= 15 * 25 for doubt in wrong.doubts)
    job = job_of(plan, default_backend(), silent)
    first = doubts_of(job.recording, job.conversation(plan.style), wrong.with_settings(pins=[]))[0]
    assert (first.reason, first.fix.camera) == ("Ben speaks off screen", "Ben")
    assert [first.start / 25, first.end / 25] == pytest.approx([11, 15], abs=0.3)


def test_a_locked_range_survives_another_style_and_unpinning_gives_the_edit_back(plan):
    def cuts(edit):
        return [(shot.source, shot.start) for shot in edit.shots if shot.start < 30 * 25]

    restyled = shotcaller.replan(plan, pins=["lock=0-30"], controls={"wide": 1})
    assert cuts(restyled) == cuts(plan) != cuts(shotcaller.replan(restyled, unpin=["all"]))
    assert shotcaller.replan(restyled, unpin=["all"], controls={"wide": None}) == plan


def test_the_command_takes_every_kind_of_correction(plan, tmp_path):
    shotcaller.replan(plan, tmp_path, pins=["remove=1-2", "in=0.5"], render=False)
    flags = "--unpin=1.5", "--pin=out=40", "--control=shortest-shot=3", "--mic=Ana=mic_ben"
    flags += "--rename=Cleo=Cy", "--seat=Ana=1,-2", "--shows=Ben=Ben,Ana", "--offset=cam_ben=2.5"
    programs.shotcaller("replan", tmp_path, "-o", tmp_path, "--no-render", *flags)
    made = shotcaller.load_plan(tmp_path)
    assert made.ranges == [(13, 1000)] and made.style.shortest_shot == 3
    ana, ben, cleo = made.cast.people
    assert (ana.seat, ben.microphone[0].source, cleo.name) == ((1, -2), "mic_ana", "Cy")
    assert made.cast.cameras[1].shows == ["Ben", "Ana"] and made.source("cam_ben").offset == 2.5
