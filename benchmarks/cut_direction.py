"""How well the cut follows the speaker and the slides, on simulated meetings.

Turns and gaze are AMI's, voices are LibriSpeech's and faces are GRID's. Bleed (-20 to -8 dB, with
echo), gains (within 10 dB) and head pose are simulated.

    python benchmarks/cut_direction.py microphones
    python benchmarks/cut_direction.py faces
    python benchmarks/cut_direction.py slides [FOLDS]

FOLDS holds, for each AMI group, a folder with an `attention.onnx` that was trained without it.
"""

import csv
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from inputs import DATA, made_once

import shotcaller
from shotcaller.arrays import runs
from shotcaller.multicam.attend.conversation import Conversation, attention_by_step, conversation_of
from shotcaller.multicam.attend.faces import no_faces
from shotcaller.multicam.attend.speech.levels import levels_of
from shotcaller.multicam.direct.director import direct
from shotcaller.multicam.recording import reopen_recording
from shotcaller.multicam.steps import STEP_RATE
from shotcaller.progress import silent
from shotcaller.timeline.cast import SCREENS
from shotcaller.timeline.plan import Plan, Shot, Style
from shotcaller_inference.in_process import InProcessBackend
from tests.support import meetings
from tests.support.talking_heads import film

START, SECONDS, FACE_SECONDS = 240, 600, 180
UNSEEN = [
    *("ES2005b", "ES2011c", "ES2015d", "TS3007a", "TS3011c"),
    *("EN2006b", "EN2009c", "IN1007", "IS1007b", "IB4010"),
]
"""Meetings that played no part in choosing the director's constants."""
CASES = {
    "close-ups and a wide": {},
    "close-ups only": {"wide": ()},
    "online": {"online": True},
    **{style: {"style": style} for style in ("calm", "lively", "speaker", "paper", "loudest")},
}


def prepare(name, seconds, faces=False):
    turns = meetings.real_turns(DATA, name, START, seconds)
    people = sorted({turn[0] for turn in meetings.real_turns(DATA, name)})

    def make(folder):
        seed = zlib.crc32(name.encode())
        meeting = meetings.simulate(turns, DATA, seconds=seconds, people=people, seed=seed)
        still = meetings.write_camera(folder / "wide.mp4", seconds=seconds).read_bytes()
        for camera in [*people, *SCREENS]:
            (folder / f"{camera}.mp4").write_bytes(still)
        for person in people:
            meetings.write_sound(folder / f"{person}.wav", meeting.microphone(person))
            if faces:
                film(folder / f"{person}.mp4", DATA, meeting, [person], meeting.room(person))
        if faces:
            meetings.write_sound(folder / "mix.wav", meeting.room())

    folder = made_once(f"{'faces' if faces else 'direction'}/{name}", make)
    setup = {
        "closeups": {person: folder / f"{person}.mp4" for person in people},
        "mics": {person: folder / f"{person}.wav" for person in people},
        "wide": folder / "wide.mp4",
        "synced": True,
        "heads": faces,
    }
    return meetings.Meeting(people, turns, seconds, [], None), setup, folder


def level_and_hold(plan):
    """As editing plug-ins do: level the microphones, gate them, and hold each shot for 1 s."""
    recording = reopen_recording(plan, plan.cast)
    feeds = [person.microphone for person in plan.cast.people]
    decibels = levels_of(feeds, plan.sources, recording.footage, recording.step_count).decibels
    chosen, since = [0], 0
    for step, row in enumerate(decibels - np.percentile(decibels, 98, axis=0)):
        if row.max() > -20 and row.argmax() != chosen[-1] and step - since >= STEP_RATE:
            since = step
        chosen.append(row.argmax() if since == step else chosen[-1])
    per_step = plan.rate / STEP_RATE
    shots = [
        Shot(source=plan.cast.names[chosen[a + 1]], start=int(a * per_step), end=int(b * per_step))
        for a, b in runs(np.array(chosen[1:]))
    ]
    return plan.model_copy(update={"shots": shots})


def microphones():
    for name in UNSEEN:
        meeting, setup, _ = prepare(name, SECONDS)
        for case, options in CASES.items():
            yield case, meetings.score(plan := shotcaller.cut(**setup | options), meeting)
        yield "level and hold", meetings.score(level_and_hold(plan), meeting)


def faces():
    for name in UNSEEN[1:7:2]:
        meeting, setup, folder = prepare(name, FACE_SECONDS, faces=True)
        cases = {
            "microphones": {},
            "one mixed track": {"mics": {"everyone": folder / "mix.wav"}},
            "cameras' sound": {"mics": ()},
            "cameras' sound, no lips": {"mics": (), "heads": False},
        }
        for case, options in cases.items():
            yield case, meetings.score(shotcaller.cut(**setup | options), meeting)


def looked_at(gaze, people, seconds):
    """At each moment, the target that two or more look at, and more than at any other."""
    targets = [*people, *SCREENS]
    votes = np.zeros((seconds * meetings.SCORING_RATE, len(targets)))
    for _, start, end, target in gaze:
        if target in targets:
            first, last = (round(second * meetings.SCORING_RATE) for second in (start, end))
            votes[first:last, targets.index(target)] += 1
    second, top = np.sort(votes)[:, -2:].T
    return np.where((top >= 2) & (top > second), np.array(targets)[votes.argmax(axis=1)], "")


def directed(recording, speech, name, start, backend, posed=True):
    """A plan as if the cameras had measured the simulated head pose, from second `start`."""
    cast = recording.cast
    seen = no_faces(recording.step_count, len(cast.people))
    with (DATA / "meetings" / "pose" / f"{name}.csv").open() as file:
        for row in csv.DictReader(file) if posed else ():
            if (step := round((float(row["time"]) - start) * STEP_RATE)) >= 0:
                angles = float(row["yaw"] or "nan"), float(row["pitch"] or "nan")
                seen.angles_degrees[step : step + 2, cast.names.index(row["person"])] = angles
    attention = attention_by_step(cast, speech, seen, backend, online=False)
    heard = Conversation(speech, speech, attention, np.zeros_like(speech), speech.argmax(axis=1))
    shots = direct(recording, heard, Style(), [])
    return Plan(rate=recording.rate, sources=recording.sources, shots=shots, cast=cast)


def excerpt(name, backend, seating):
    """Ten minutes, with speech found from the simulated sound."""
    meeting, setup, folder = prepare(name, SECONDS)
    screens = {screen: folder / f"{screen}.mp4" for screen in SCREENS}
    plan = shotcaller.cut(cameras=screens, seating=seating, backend=backend, **setup)
    recording = reopen_recording(plan, plan.cast)
    return meeting, recording, conversation_of(recording, backend, silent, online=False).speech


def whole(name, recording):
    """All of the meeting in the same room, with AMI's own turns as the speech."""
    seconds = int(max(row[2] for row in meetings.real_turns(DATA, name, kind="gaze")))
    sources = [source.model_copy(update={"duration": seconds}) for source in recording.sources]
    recording, turns = replace(recording, sources=sources), meetings.real_turns(DATA, name)
    people = recording.cast.names
    speech = np.zeros((recording.step_count, len(people)), bool)
    for who, start, end in turns:
        speech[round(start * STEP_RATE) : round(end * STEP_RATE), people.index(who)] = True
    return meetings.Meeting(people, turns, seconds, [], None), recording, speech


def slides(folds=None):
    for name in sorted(path.stem for path in (DATA / "meetings" / "gaze").iterdir()):
        backend = InProcessBackend(folds and Path(folds) / name[:6])
        for seating in (None, "ami") if name.startswith("IS") else (None,):
            part = excerpt(name, backend, seating)
            seats = "AMI preset" if seating else "seats inferred"
            cases = {
                f"10 min, {seats}": (START, *part),
                f"whole, {seats}": (0, *whole(name, part[1])),
            }
            cases |= {} if seating else {"10 min, no pose": (START, *part)}
            for case, (start, meeting, recording, speech) in cases.items():
                plan = directed(recording, speech, name, start, backend, "no pose" not in case)
                gaze = meetings.real_turns(DATA, name, start, meeting.seconds, "gaze")
                target = looked_at(gaze, meeting.people, meeting.seconds)
                at_screen = np.isin(target, SCREENS)
                shown = meetings.on_screen(plan, meeting.seconds)[at_screen] == target[at_screen]
                yield case, meetings.score(plan, meeting, ~at_screen) | {"slides": shown}


def main():
    results = {}
    part = {"microphones": microphones, "faces": faces, "slides": slides}[sys.argv[1]]
    for case, figures in part(*sys.argv[2:]):
        results.setdefault(case, []).append(figures)
    print("The mean, and in brackets the worst or the range.")
    for case, rows in results.items():
        off, close, cuts, shortest = (
            np.array([row[key] for row in rows])
            for key in ("off_screen", "close_up", "cuts_a_minute", "shortest")
        )
        line = (
            f"{case:23} {len(rows):2} meetings: off screen {off.mean():.1%} ({off.max():.1%}), "
            f"close-up {close.mean():.1%} ({close.min():.1%}), {cuts.mean():.1f} cuts a minute "
            f"({cuts.min():.1f} to {cuts.max():.1f}), shortest {shortest.min():.2f} s"
        )
        if "slides" in rows[0]:
            shown = np.concatenate([row["slides"] for row in rows])
            each = " ".join(f"{row['off_screen']:.1%}/{row['slides'].mean():.0%}" for row in rows)
            line += f", slides or board on screen {shown.mean():.1%} of all such time\n  {each}"
        print(line)


if __name__ == "__main__":
    main()
