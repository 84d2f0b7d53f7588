"""Folders of small simulated meetings, as `train attention` and `evaluate attention` read them."""

import csv

import numpy as np

from shotcaller.multicam.setup.seating import Seating

TURN_SECONDS = 8


def round_table(people):
    """Seated anticlockwise, with the slides in the gap that they leave."""
    places = np.exp(2j * np.pi * np.arange(len(people) + 1) / (len(people) + 1))
    seats = {name: (at.real, at.imag) for name, at in zip(people, places[1:], strict=True)}
    return Seating(seats, slides=(3, 0))


def conversation(people, turns, seed=0):
    """Speech, heads and the attended target, at 5 Hz. People speak in turn and are looked at, but
    through each fifth turn everyone watches the slides."""
    count, turn = len(people), np.arange(turns * TURN_SECONDS * 5) // (TURN_SECONDS * 5)
    speaker = (turn + turn // 5) % count
    target = np.where(turn % 5 == 4, count + 1, speaker)
    yaws = np.nan_to_num(round_table(people).head_yaws_degrees(people))[:, target].T
    pitches = np.where(target[:, None] == np.arange(count), -10, 8 * (target[:, None] > count))
    noise = np.random.default_rng(seed).normal(0, (4, 2), (len(turn), count, 2))
    return np.eye(count)[speaker], np.stack([yaws, pitches], axis=-1) + noise, target


def write_rows(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    is_new = not path.exists()
    with path.open("a", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows] if is_new else rows)


def read_rows(path):
    return list(csv.reader(path.read_text().splitlines()))[1:]


def write_meeting(folder, name, people, turns=10, *, gaze=True):
    speech, heads, target = conversation(people, turns)
    spans = [(at, at + TURN_SECONDS) for at in range(0, turns * TURN_SECONDS, TURN_SECONDS)]
    cameras = [(name, person, f"cam {person}") for person in people]
    write_rows(folder / "cameras.csv", "meeting,person,camera", cameras)
    spoken = [(people[speech[5 * start].argmax()], start, end) for start, end in spans]
    write_rows(folder / "turns" / f"{name}.csv", "person,start,end", spoken)
    poses = [(people[i], at / 5, *heads[at, i].round(1)) for at, i in np.ndindex(speech.shape)]
    write_rows(folder / "pose" / f"{name}.csv", "person,time,yaw,pitch", poses)
    if gaze:
        seen = [(*span, [*people, "whiteboard", "slides"][target[5 * span[0]]]) for span in spans]
        looks = [(who, a, b, "table" if at == who else at) for who in people for a, b, at in seen]
        write_rows(folder / "gaze" / f"{name}.csv", "person,start,end,target", looks)
    return folder


def write_speaker_cut(folder, name):
    """An editor's cut that takes each turn of 2 s or more, and holds it until the next."""
    cameras = {who: on for meeting, who, on in read_rows(folder / "cameras.csv") if meeting == name}
    turns = [(float(a), float(b), who) for who, a, b in read_rows(folder / "turns" / f"{name}.csv")]
    turns = sorted(turn for turn in turns if turn[1] - turn[0] >= 2)
    ends = [*(start for start, _, _ in turns[1:]), turns[-1][1]]
    shots = [(start, end, cameras[who]) for (start, _, who), end in zip(turns, ends, strict=True)]
    write_rows(folder / "cuts" / f"{name}.csv", "start,end,camera", shots)
