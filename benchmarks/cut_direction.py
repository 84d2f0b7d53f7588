"""How well the cut follows the speaker and the slides, on simulated meetings.

Turns and gaze are AMI's, voices are LibriSpeech's; bleed (-20 to -8 dB, with echo), gains (within
10 dB) and head pose are simulated. The pictures hold no faces.

    python benchmarks/cut_direction.py [tuning]
"""

import csv
import sys
import zlib
from dataclasses import replace

import numpy as np
from cut_inputs import DATA, made_once

import shotcaller
from shotcaller.multicam.conversation import attention_by_step, conversation_of
from shotcaller.multicam.direct.director import direct
from shotcaller.multicam.recording import reopen_recording
from shotcaller.multicam.steps import STEP_RATE
from shotcaller.multicam.watching import no_faces
from shotcaller.progress import silent
from shotcaller.timeline.cast import SCREENS
from shotcaller_inference.backend import default_backend
from tests.support import meetings

START, SECONDS = 240, 600
TUNING = ["ES2002b", "TS3004b", "EN2001a", "IB4001", "IS1000a", "IS1001b", "IS1001c"]
HELD_OUT = [
    *("ES2005b", "ES2011c", "ES2015d", "TS3007a", "TS3011c", "EN2006b", "EN2009c", "IN1007"),
    *("IS1003b", "IS1003d", "IS1008a", "IS1008b", "IS1008d", "TS3005a"),
]
CASES = {
    "close-ups and a wide": {},
    "close-ups only": {"wide": ()},
    "online": {"online": True},
    "loudest": {"style": "loudest"},
    "paper": {"style": "paper"},
}


def prepare(name):
    turns = meetings.real_turns(DATA, name, START, SECONDS)
    people = sorted({turn[0] for turn in meetings.real_turns(DATA, name)})

    def make(folder):
        seed = zlib.crc32(name.encode())
        meeting = meetings.simulate(turns, DATA, seconds=SECONDS, people=people, seed=seed)
        for person in people:
            meetings.write_sound(folder / f"{person}.wav", meeting.microphone(person))
        still = meetings.write_camera(folder / "wide.mp4", seconds=SECONDS).read_bytes()
        for camera in [*people, "slides", "whiteboard"]:
            (folder / f"{camera}.mp4").write_bytes(still)

    folder = made_once(f"direction/{name}", make)
    setup = {
        "closeups": {person: folder / f"{person}.mp4" for person in people},
        "mics": {person: folder / f"{person}.wav" for person in people},
        "wide": folder / "wide.mp4",
        "synced": True,
        "heads": False,
    }
    return meetings.Meeting(people, turns, SECONDS, [], None), setup, folder


def looked_at(name, people):
    """At each moment, the target that two or more look at, and more than at any other."""
    targets = [*people, *SCREENS]
    votes = np.zeros((SECONDS * meetings.SCORING_RATE, len(targets)))
    for _, start, end, target in meetings.real_turns(DATA, name, START, SECONDS, "gaze"):
        if target in targets:
            first, last = (round(second * meetings.SCORING_RATE) for second in (start, end))
            votes[first:last, targets.index(target)] += 1
    second, top = np.sort(votes)[:, -2:].T
    return np.where((top >= 2) & (top > second), np.array(targets)[votes.argmax(axis=1)], "")


def with_pose(plan, name):
    """The plan directed again as if its cameras had measured the simulated head pose."""
    recording, backend = reopen_recording(plan, plan.cast), default_backend()
    faces = no_faces(recording.step_count, len(plan.cast.people))
    with (DATA / "meetings" / "pose" / f"{name}.csv").open() as file:
        for row in csv.DictReader(file):
            if (
                0
                <= (step := round((float(row["time"]) - START) * STEP_RATE))
                < recording.step_count
            ):
                angles = float(row["yaw"] or "nan"), float(row["pitch"] or "nan")
                faces.angles_degrees[step : step + 2, plan.cast.names.index(row["person"])] = angles
    heard = conversation_of(recording, backend, silent, online=False)
    attention = attention_by_step(plan.cast, heard.speech, faces, backend, online=False)
    shots = direct(recording, replace(heard, attention=attention), plan.style, [])
    return plan.model_copy(update={"shots": shots})


def slides_cases(name, meeting, setup, folder):
    cameras = {screen: folder / f"{screen}.mp4" for screen in SCREENS}
    inferred = shotcaller.cut(cameras=cameras, **setup)
    plans = {"slides, no pose": inferred, "slides, pose, inferred seats": with_pose(inferred, name)}
    if name.startswith("IS"):
        seated = shotcaller.cut(cameras=cameras, seating="ami", **setup)
        plans["slides, pose, AMI preset"] = with_pose(seated, name)
    target = looked_at(name, meeting.people)
    at_screen = np.isin(target, SCREENS)
    for case, plan in plans.items():
        shown = meetings.on_screen(plan, SECONDS)[at_screen] == target[at_screen]
        yield case, meetings.score(plan, meeting, ~at_screen) | {"slides": shown}


def main():
    results = {}
    for name in TUNING if "tuning" in sys.argv[1:] else HELD_OUT:
        meeting, setup, folder = prepare(name)
        for case, options in CASES.items():
            plan = shotcaller.cut(**setup | options)
            results.setdefault(case, []).append(meetings.score(plan, meeting))
        if (DATA / "meetings" / "gaze" / f"{name}.csv").exists():
            for case, figures in slides_cases(name, meeting, setup, folder):
                results.setdefault(case, []).append(figures)
    print(f"Simulated meetings of {SECONDS} s: the mean, and in brackets the worst or the range.")
    for case, rows in results.items():
        off, close, cuts, shortest = (
            np.array([row[key] for row in rows])
            for key in ("off_screen", "close_up", "cuts_a_minute", "shortest")
        )
        line = (
            f"{case:29} {len(rows):2} meetings: off screen {off.mean():.1%} ({off.max():.1%}), "
            f"close-up {close.mean():.1%} ({close.min():.1%}), {cuts.mean():.1f} cuts a minute "
            f"({cuts.min():.1f} to {cuts.max():.1f}), shortest {shortest.min():.2f} s"
        )
        if "slides" in rows[0]:
            shown = np.concatenate([row["slides"] for row in rows])
            each = ", ".join(f"{row['slides'].mean():.0%}" for row in rows)
            line += f", slides or board on screen {shown.mean():.1%} of all such time ({each})"
        print(line)


if __name__ == "__main__":
    main()
