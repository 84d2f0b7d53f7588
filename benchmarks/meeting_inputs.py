"""Simulated shoots of any length: real voices, and a close-up and a microphone each."""

from itertools import cycle

import numpy as np
from inputs import DATA, made_once

from tests.support import meetings
from tests.support.programs import ffmpeg
from tests.support.talking_heads import film

PEOPLE = "ABCDEFGH"
LOOP_SECONDS, TURN_SECONDS = 10, 6
LONGEST_FILMED_SECONDS = 600
AAC = "-c:a", "aac", "-aac_coder", "fast", "-ar", 48000, "-ac", 2, "-b:a", "128k"


def long_meeting(people, seconds):
    """Real turns end to end, handed round so that everyone has some."""
    turns, done = [], 0.0
    for index, path in enumerate(sorted((DATA / "meetings" / "turns").glob("ES*[bc].csv"))):
        for who, start, end in meetings.real_turns(DATA, path.stem, 0, seconds - done):
            person = people[(ord(who) - ord("A") + 3 * index) % len(people)]
            turns.append((person, done + start, done + end))
        if (done := max(end for _, _, end in turns) + 1) >= seconds - 5:
            break
    return meetings.simulate(turns, DATA, seconds=seconds, people=list(people))


def brisk_meeting(people, seconds):
    """Everyone in turn, since a real meeting's first minutes can pass without a cut."""
    starts = range(0, seconds - TURN_SECONDS + 1, TURN_SECONDS)
    turns = [(who, at + 0.5, at + TURN_SECONDS) for who, at in zip(cycle(people), starts)]
    return meetings.simulate(turns, DATA, seconds=seconds, people=list(people))


def shoot(cameras, seconds):
    """Its files. The picture is a loop, whose lips ignore the turns; past ten minutes, blank."""

    def make(folder):
        filmed = seconds <= LONGEST_FILMED_SECONDS
        meeting = (brisk_meeting if filmed else long_meeting)(PEOPLE[:cameras], seconds)
        # Bleed without echo keeps this quick to make.
        room = sum(meeting.voices)
        room += 1e-3 * meeting.random.standard_normal(len(room), np.float32)
        for index, (person, voice) in enumerate(zip(meeting.people, meeting.voices, strict=True)):
            meetings.write_sound(folder / f"mic_{person}.wav", voice + np.float32(0.2) * room)
            late = meetings.clocked(room, min(7.3, seconds / 200) * index)
            sound = meetings.write_sound(folder / "own.wav", late)
            loop = _close_up(person) if filmed else _blank()
            inputs = "-stream_loop", -1, "-i", loop, "-i", sound, "-t", seconds
            ffmpeg(*inputs, "-c", "copy", folder / f"cam_{person}.mov")
            sound.unlink()

    return sorted(made_once(f"shoot-{cameras}-{seconds}", make).glob("[cm]*"))


def _close_up(person):
    """A real face enlarged to 1080p, with grain and a camera's bit rate."""

    def make(folder):
        turns = [(person, 1, 6)]
        meeting = meetings.simulate(turns, DATA, people=list(PEOPLE), seconds=LOOP_SECONDS)
        look = "-vf", "scale=1350:1080,pad=1920:1080:285:0:gray,noise=c0s=5:c0f=t"
        encoding = "-preset", "superfast", "-b:v", "16M", "-g", 25, "-bf", 2, "-threads", 0
        film(folder / "loop.mp4", DATA, meeting, [person], None, *look, *encoding, height=288)

    return made_once(f"close-up-{person}", make) / "loop.mp4"


def _blank():
    folder = made_once("blank", lambda to: meetings.write_camera(to / "loop.mp4", seconds=60))
    return folder / "loop.mp4"
