"""A simulated 360° camera on a table: real faces, voices and turns, in a real room."""

import subprocess
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np

from shotcaller.geometry import lens, sphere
from shotcaller.samples.meeting_sound import SAMPLE_RATE, heard
from shotcaller.samples.sprites import paste
from shotcaller.timeline.keyframes import view_path
from shotcaller.timeline.plan import Area
from tests.support.meetings import SCORING_RATE, simulate, write_sound
from tests.support.talking_heads import portraits, pose_at

PORTRAIT_HEIGHT = 288
RISE_DEGREES, WALK_DEGREES, MOVE_SECONDS = 16.0, 24.0, 2.0


def film_table(path, data, meeting, seats, channels, *options, stands=None, width=2048, rate=5):
    """`seats` gives each person's yaw, pitch and portrait's height, in degrees.

    `stands` is who gets up and steps to the right, and at which second.
    """
    room = cv2.imread(data / "sphere/backgrounds/empty_warehouse_01_1k.jpg", cv2.IMREAD_COLOR_RGB)
    room = cv2.resize(room, (width, width // 2), interpolation=cv2.INTER_CUBIC)

    @cache
    def patch(person, pose, place):
        """The pixels that one portrait changes, and their colours."""
        drawn = room.copy()
        paste(drawn, _cut_out(data, meeting.people.index(person), pose), *place)
        changed = np.flatnonzero(drawn != room)
        return changed, drawn.ravel()[changed]

    times = np.arange(round(meeting.seconds * rate)) / rate
    poses = {person: pose_at(meeting, person, times) for person in seats}
    track = write_sound(path.with_suffix(".part"), *channels)
    command = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-r", rate]
    command += ["-s", f"{width}x{width // 2}", "-i", "-", "-i", track, "-c:a", "pcm_s16le"]
    command += ["-pix_fmt", "yuv420p", "-preset", "ultrafast", "-threads", 1, "-g", 50]
    command += [*options, path]
    with subprocess.Popen([*map(str, command)], stdin=subprocess.PIPE) as encoder:
        for index, second in enumerate(times):
            frame = room.copy().ravel()
            for person in seats:
                place = place_at(seats, stands, person, second)
                changed, colours = patch(person, poses[person][index], place)
                frame[changed] = colours
            encoder.stdin.write(frame.data)
    assert encoder.returncode == 0
    track.unlink()
    return path


def place_at(seats, stands, person, second):
    yaw, pitch, height = seats[person]
    if stands and stands[0] == person:
        share = float(np.sin(np.clip((second - stands[1]) / MOVE_SECONDS, 0, 1) * np.pi / 2) ** 2)
        return yaw + WALK_DEGREES * share, pitch + RISE_DEGREES * share, height
    return yaw, pitch, height


def faces_shown(plan, seats, second, stands=None):
    """Whose face lies in the picture, going by the geometry alone, and the number of panes."""
    frame = int(second * plan.rate)
    shot = next((shot for shot in plan.shots if frame < shot.end), plan.shots[-1])
    places = np.array([place_at(seats, stands, person, second) for person in seats])
    # The face is in the lower middle of its portrait.
    faces = sphere.direction(places[:, 0], places[:, 1] - places[:, 2] / 10)
    seen = np.zeros(len(seats), bool)
    for pane in shot.all_panes:
        area, view = pane.area or Area(), view_path(pane.view, frame, frame + 1)[0]
        aspect = plan.size[0] * (area.right - area.left) / plan.size[1] / (area.bottom - area.top)
        seen |= lens.sees(sphere.orientation(*view[:3]), view[3], aspect, faces)
    return [person for person, shown in zip(seats, seen, strict=True) if shown], len(shot.all_panes)


def score_table(plan, meeting, seats, stands=None):
    """Like `meetings.score`, but it takes no word of the plan's for who is who."""
    floor = meeting.floor()
    moments = np.flatnonzero(floor >= 0)[::2]
    shown = [faces_shown(plan, seats, moment / SCORING_RATE, stands) for moment in moments]
    pairs = [*zip((meeting.people[who] for who in floor[moments]), shown, strict=True)]
    return {
        "off_screen": float(np.mean([who not in seen for who, (seen, _) in pairs])),
        "close_up": float(np.mean([picture == ([who], 1) for who, picture in pairs])),
        "shortest": min(float((shot.end - shot.start) / plan.rate) for shot in plan.shots),
    }


def sound_field(meeting, seats):
    """W, Y, Z and X: each voice from its seat, under an echo that is as loud and comes from all
    round."""
    yaws = np.radians([seats[person][0] for person in meeting.people])
    gains = [np.ones_like(yaws), -np.sin(yaws), np.zeros_like(yaws), np.cos(yaws)]
    direct = 0.2 * np.array(gains) @ np.array(meeting.voices)
    late = [np.roll(voice, SAMPLE_RATE // 100) for voice in meeting.voices]
    echoes = [heard(late, [-14] * len(late), meeting.random, noise_db=-32) for _ in gains]
    return list(direct + np.array(echoes) * np.sqrt([[1], [1 / 3], [1 / 3], [1 / 3]]))


def _cut_out(data, face, pose):
    """Without the studio's blue wall, and fading out where the portrait ends."""
    planes = portraits(data, face, PORTRAIT_HEIGHT)[pose]
    colour = cv2.cvtColor(np.dstack([planes[0], planes[2], planes[1]]), cv2.COLOR_YCrCb2RGB)
    solid = np.clip((planes[2] - 108.0) / 10, 0, 1)
    solid *= np.minimum(np.arange(len(solid))[::-1, None] / 12, 1)
    return np.dstack([colour, (255 * cv2.GaussianBlur(solid, (5, 5), 0)).astype(np.uint8)])


def four_at_a_table(folder, data):
    """Dev sits on the seam, and Cleo gets up while she speaks. The camera's sound is ambisonic."""
    turns = [("Cleo", 0.5, 5), ("Ana", 5.4, 10), ("Dev", 10.4, 15), ("Ben", 15.4, 21)]
    meeting = simulate([*turns, ("Cleo", 21.5, 28)], data, seconds=28)
    seats = {"Ana": (-100, -2, 30), "Ben": (-55, -4, 26), "Cleo": (50, 0, 34), "Dev": (178, -3, 28)}
    stands, field = ("Cleo", 23), sound_field(meeting, seats)
    return SimpleNamespace(
        meeting=meeting,
        seats=seats,
        stands=stands,
        sphere=film_table(folder / "room.mov", data, meeting, seats, field, stands=stands),
        mics=[
            write_sound(folder / f"mic_{name.lower()}.wav", meeting.microphone(name))
            for name in meeting.people
        ],
    )
