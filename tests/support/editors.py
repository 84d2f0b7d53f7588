"""Scripted editors, each with a house style of their own. They share no code with the director."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from shotcaller.arrays import runs
from shotcaller.multicam.attend.conversation import Conversation, attention_by_step
from shotcaller.multicam.attend.faces import no_faces
from shotcaller.multicam.recording import Recording
from shotcaller.timeline.cast import Camera, Cast, Person
from shotcaller.timeline.plan import Source
from shotcaller.timeline.timecode import Timecode
from shotcaller_inference.backend import default_backend
from shotcaller_training.teaching.cmx import parse_edl
from shotcaller_training.teaching.conversations import Heard, edited_lesson
from tests.exporting.shoots import camera
from tests.support import meetings

RATE = 10
"""Decisions a second."""


def _lately(speech, seconds, ahead=0.0):
    """Steps by people: the seconds for which each has spoken in a window."""
    totals = np.vstack([np.zeros(speech.shape[1]), speech.cumsum(axis=0)]) / RATE
    now = np.arange(len(speech))
    last, first = now + 1 + round(ahead * RATE), now + 1 - round(seconds * RATE)
    return totals[last.clip(max=len(speech))] - totals[first.clip(min=0)]


def _held(wishes, shortest, random, lateness):
    """Take each wish once the shot is old enough, and a little early or late, as people do."""
    cameras, since = np.full(len(wishes), wishes[0]), 0
    for step in range(1, len(wishes)):
        if wishes[step] != cameras[-1] and step - since >= shortest * RATE:
            since = step
            cameras[max(step + round(random.normal(0, lateness * RATE)), 0) :] = wishes[step]
    return cameras


def documentary(speech, looked_at, random):
    """Stays wide, and goes close only on someone who has had the room to themselves for a while."""
    spoken = _lately(speech, 6, ahead=2)
    second, most = np.sort(spoken)[:, -2:].T
    wishes = np.where((most > 5) & (second < 1), spoken.argmax(axis=1), speech.shape[1])
    return _held(wishes, 4, random, 0.3)


def talk_show(speech, looked_at, random):
    """Quick, and a beat late. Goes wide for every overlap and every silence."""
    talking = _lately(speech, 1.2, ahead=0.3) > 0.3
    wishes = np.where(talking.sum(axis=1) == 1, talking.argmax(axis=1), speech.shape[1])
    return _held(wishes, 1.2, random, 0.2)


def by_the_room(speech, looked_at, random):
    """Shows whomever the room looks at, and the wide when that is nobody."""
    votes = _lately(np.eye(speech.shape[1] + 1)[looked_at], 1.5, ahead=1.5)
    return _held(votes.argmax(axis=1), 2.5, random, 0.3)


EDITORS = {editor.__name__: editor for editor in (documentary, talk_show, by_the_room)}


def edl_of(cameras, files, rate=25):
    """As Resolve writes one, for files that start together and have no timecode."""
    lines = ["TITLE: House cut", "FCM: NON-DROP FRAME"]
    for number, (start, end) in enumerate(runs(cameras), 1):
        source = [Timecode(step * rate // RATE, rate) for step in (start, end)]
        times = " ".join(map(str, [*source, *(time + 3600 * rate for time in source)]))
        lines += ["", f"{number:03}  AX       V     C        {times}"]
        lines.append(f"* FROM CLIP NAME: {files[cameras[start]]}")
    return "\r\n".join(lines) + "\r\n"


def write_talk(folder, seed, seconds=70):
    """Two people on their own cameras, a wide, and `cut.edl`, which shows the listener."""
    random, people, turns, now = np.random.default_rng(seed), ["ana", "ben"], [], 0.5
    while now < seconds - 8:
        turns.append((people[len(turns) % 2], now, now + round(random.uniform(3.5, 6), 1)))
        now = turns[-1][2] + 0.5
    meeting = meetings.simulate(turns, seed=seed)
    folder.mkdir(parents=True, exist_ok=True)
    cameras = [f"{name}_{seed}.mov" for name in (*people, "wide")]
    sounds = [*(meeting.microphone(person, -20, 0) for person in people), meeting.room()]
    for file, sound in zip(cameras, sounds, strict=True):
        meetings.write_camera(folder / file, sound)
    shown = np.ones(int(meeting.seconds * RATE) - 2, int)
    for who, start, _ in turns:
        shown[round(start * RATE) :] = 1 - people.index(who)
    (folder / "cut.edl").write_text(edl_of(shown, cameras))
    return dict(zip((*people, "wide"), (folder / file for file in cameras), strict=True))


def lesson_by(editor, meeting, seconds=None):
    """A labelled meeting on close-ups and a wide, cut by the editor and read back from its EDL."""
    seconds = min(len(meeting.speech) // 5, seconds or 10**6)
    names = [*meeting.people, "wide"]
    files = {name: Path(f"/shoot/{name}.mp4") for name in names}
    footage = {name: replace(camera(path.name, seconds), path=path) for name, path in files.items()}
    cameras = [Camera(name=name, shows=[name]) for name in meeting.people]
    cast = Cast(
        people=[Person(name=name) for name in meeting.people],
        cameras=[*cameras, Camera(name="wide", shows=list(meeting.people), wide=True)],
    )
    sources = [Source(id=name, path=files[name], camera=name, duration=seconds) for name in names]
    recording = Recording(Fraction(25), sources, footage, cast)

    def by_step(values):
        return np.repeat(values, 2, axis=0)[: recording.step_count]

    speech, faces = by_step(meeting.speech > 0), no_faces(recording.step_count, len(cameras))
    faces.angles_degrees[:] = by_step(meeting.heads)
    attention = attention_by_step(cast, speech, faces, default_backend(), online=False)
    conversation = Conversation(speech, speech, attention, np.zeros_like(speech), speech.argmax(1))
    looks = by_step(meeting.labels[:, : len(cameras)] == 1)
    looked_at = np.where(looks.any(axis=1), looks.argmax(axis=1), len(cameras))
    chosen = EDITORS[editor](speech, looked_at, np.random.default_rng(0))
    events = parse_edl(edl_of(chosen, [path.name for path in files.values()]), "cut.edl")
    heard = Heard(recording, conversation, faces, frozenset([meeting.name]))
    return edited_lesson(meeting.name, heard, [("cut.edl", events)])
