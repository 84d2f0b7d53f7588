import numpy as np
import pytest

import shotcaller
from shotcaller.multicam.attend.speech.floor import floor_holders
from tests.support import meetings
from tests.support.talking_heads import film


def cut(folder, meeting, sounds, **options):
    blank = meetings.write_camera(folder / "wide.mp4", seconds=meeting.seconds).read_bytes()
    for name in meeting.people:
        (folder / f"{name}.mp4").write_bytes(blank)
    return shotcaller.cut(
        closeups={name: folder / f"{name}.mp4" for name in meeting.people},
        mics={n: meetings.write_sound(folder / f"mic_{n}.wav", s) for n, s in sounds.items()},
        **{"synced": True, "heads": False} | options,
    )


def shown(plan):
    return [plan.source(shot.source).camera for shot in plan.shots]


def test_a_microphone_15_db_hotter_does_not_win_with_its_bleed(tmp_path):
    meeting = meetings.simulate([("A", 1, 8), ("B", 8.5, 16), ("A", 16.5, 22)])
    sounds = {"A": meeting.microphone("A", -10, 0), "B": meeting.microphone("B", -10, 15)}
    plan = cut(tmp_path, meeting, sounds)
    assert shown(plan) == ["A", "B", "A"] and meetings.score(plan, meeting)["off_screen"] < 0.01
    assert (
        meetings.score(cut(tmp_path, meeting, sounds, style="loudest"), meeting)["off_screen"] > 0.4
    )


@pytest.mark.parametrize("noise", ["cough", "laugh", "typing", "handling", "mm-hm"])
def test_a_noise_makes_no_cut_over_speech_or_in_a_pause(data, tmp_path, noise):
    turns = [("A", 0.5, 14), ("A", 18, 26), ("B", 26.5, 36)]
    meeting = meetings.simulate(turns, data, seed=1)
    sounds = meetings.noises(meeting.random) | {"mm-hm": meetings.readers(data)[1][:8000]}
    for second in (6, 14.5):
        meeting.add("B", second, sounds[noise])
    assert shown(cut(tmp_path, meeting, {n: meeting.microphone(n) for n in "AB"})) == ["A", "B"]


def test_someone_who_never_speaks_is_not_given_the_floor(tmp_path):
    meeting = meetings.simulate([("A", 1, 10), ("B", 10.5, 20)], people=list("ABC"))
    sounds = {n: meeting.microphone(n, -8, 10 * (n == "C")) for n in "ABC"}
    assert shown(cut(tmp_path, meeting, sounds)) == ["A", "B"]


def test_ten_people_are_each_shown_in_their_turn(tmp_path):
    people = list("ABCDEFGHIJ")
    meeting = meetings.simulate([(n, 3.5 * i + 0.3, 3.5 * i + 3.5) for i, n in enumerate(people)])
    assert shown(cut(tmp_path, meeting, {n: meeting.microphone(n) for n in people})) == people


def test_a_real_meetings_turns_meet_the_targets(data, tmp_path):
    turns = meetings.real_turns(data, "ES2011c", 600, 180)
    meeting = meetings.simulate(turns, data, seconds=180)
    sounds = {name: meeting.microphone(name) for name in meeting.people}
    score = meetings.score(cut(tmp_path, meeting, sounds, wide=tmp_path / "wide.mp4"), meeting)
    assert score["off_screen"] <= 0.04 and score["close_up"] >= 0.75
    assert score["shortest"] >= 1 and 2 <= score["cuts_a_minute"] <= 12


def test_a_real_conversation_follows_whoever_has_the_long_turns(data, tmp_path):
    recorder = data / "meetings" / "audio" / "two_mics_real_bleed.wav"
    cameras = {n: meetings.write_camera(tmp_path / f"{n}.mp4", seconds=117) for n in "AB"}
    plan = shotcaller.cut(
        closeups=cameras, mics=[f"A={recorder}:1", f"B={recorder}:2"], synced=True, heads=False
    )
    on_screen = meetings.on_screen(plan, 117)
    assert [on_screen[25 * second] for second in (3, 20, 33, 62, 75, 107)] == list("AABAAA")
    assert 4 <= len(plan.shots) <= 24


def test_the_cameras_own_sound_is_enough(shoot):
    plan = shotcaller.cut(closeups=shoot.closeups, wide=shoot.wide, heads=False)
    assert shown(plan) == ["wide", "Ana", "Ben", "Cleo", "Ana", "Cleo", "Ben"]


def test_lips_find_the_speaker_in_one_mixed_track(data, shoot, tmp_path):
    meeting = shoot.meeting
    mix = meetings.write_sound(tmp_path / "mix.wav", meeting.room())
    cameras = {n: film(tmp_path / f"{n}.mp4", data, meeting, [n]) for n in meeting.people}
    for mics in ({"everyone": mix}, dict.fromkeys(meeting.people, mix)):
        plan = shotcaller.cut(closeups=cameras, mics=mics, synced=True)
        assert meetings.score(plan, meeting)["close_up"] > 0.96
        assert [track.source for track in plan.sound.tracks] == ["mix"]


def test_a_string_of_short_sounds_is_not_a_turn():
    speech = np.zeros((100, 1), bool)
    for start in range(10, 60, 10):
        speech[start : start + 4] = True
    assert not floor_holders(speech).any()
