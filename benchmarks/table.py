"""How well a 360° camera on the table is cut, on simulated meetings with real turns.

python -m benchmarks.table [MEETING...] [--seconds N]
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np

import shotcaller
from shotcaller_inference.settings import models_folder
from tests.support.meetings import real_turns, simulate, write_sound
from tests.support.programs import ffmpeg
from tests.support.tables import film_table, score_table, sound_field

DATA = Path(os.environ.get("SHOTCALLER_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
MEETINGS = ["IS1008b", "ES2003c", "TS3005b", "TS3009a", "ES2007d"]
START_SECONDS = 600


def measure(name: str, seed: int, seconds: float, folder: Path) -> None:
    meeting = simulate(
        real_turns(DATA, name, START_SECONDS, seconds), DATA, seconds=seconds, seed=seed
    )
    random, count = np.random.default_rng(seed), len(meeting.people)
    yaws = random.uniform(0, 360) + random.permutation(count) * 360 / count
    seats = {
        person: (yaw + random.uniform(-20, 20), random.uniform(-8, 8), random.uniform(18, 34))
        for person, yaw in zip(meeting.people, yaws, strict=True)
    }
    grain = "-vf", "noise=alls=5:allf=t"
    plain = film_table(folder / "plain.mov", DATA, meeting, seats, [meeting.room()], *grain)
    field = folder / "field.mov"
    sound = write_sound(folder / "field.wav", *sound_field(meeting, seats))
    ffmpeg("-i", plain, "-i", sound, "-map", "0:v", "-map", "1:a", "-c", "copy", field)
    microphones = [
        write_sound(folder / f"{number}.wav", meeting.microphone(person))
        for number, person in enumerate(meeting.people)
    ]
    for label, files, sphere in (
        ("microphones", microphones, plain),
        ("one channel", [], plain),
        ("ambisonic", [], field),
    ):
        plan = shotcaller.cut(files, sphere=sphere)
        found = score_table(plan, meeting, seats)
        print(
            f"{name} {label:12} people {len(plan.cast.people)} of {count}, "
            f"off screen {found['off_screen']:.1%}, close-up {found['close_up']:.1%}, "
            f"shortest {found['shortest']:.1f} s, {len(plan.shots)} shots",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meetings", nargs="*", default=MEETINGS)
    parser.add_argument("--seconds", type=float, default=150)
    arguments = parser.parse_args()
    os.environ["SHOTCALLER_MODELS"] = str(models_folder())
    for seed, name in enumerate(arguments.meetings):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["SHOTCALLER_CACHE"] = scratch
            measure(name, seed, arguments.seconds, Path(scratch))
