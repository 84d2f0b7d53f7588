"""Campaigns whose footage is only described, and scripted annotators who work through the API."""

from fractions import Fraction

import numpy as np

from shotcaller.geometry import sphere
from shotcaller_annotation.campaigns import create_campaign
from shotcaller_annotation.models import Piece
from shotcaller_web.jobs.lifecycle import succeed
from tests.support.numbered import numbered_frames
from tests.support.programs import write_pictures
from tests.support.spheres import scene
from tests.web.furniture import described_footage, make_edit, put

FPS, FRAMES = 25, 100
CAST = {
    "people": [{"name": "Ana"}, {"name": "=Ben"}],
    "cameras": [{"name": "Left", "shows": ["Ana"]}, {"name": "Right", "shows": ["=Ben"]}],
}


def skater(frames):
    """Simulated: it swings to and fro across the seam, at up to 100° a second."""
    seconds = np.asarray(frames) / FPS
    return np.stack([sphere.wrap(170 + 70 * np.sin(1.4 * seconds)), 10 * np.sin(seconds)], -1)


def rival(frames):
    """Another, 25° to its right."""
    return sphere.wrap(skater(frames) + np.array([25, 0]))


def box_of(path, frames):
    at = np.arange(0, len(frames), 3)
    sizes = np.tile([10, 25], (len(at), 1))
    return {"person": True, "points": np.c_[at, path(np.array(frames)[at]), sizes].tolist()}


def panorama(project, name="park.mp4"):
    return described_footage(project, name, "equirectangular")


def meeting(project, name="Talk"):
    cameras = [described_footage(project, f"{name} {side}.mov") for side in ("left", "right")]
    return make_edit(*cameras, name=name, shots=20, cast=CAST)


def described_campaign(project, pieces=4, *, gold=0, tracked=True, name="Park", **settings):
    """The gold pieces are the last. Each piece's clip holds the number of its first frame."""
    task = settings.setdefault("task", "salient")
    if task == "salient":
        settings["footage"] = [panorama(project, f"{name}.mp4")]
    elif task == "attention":
        settings["versions"] = [meeting(project, name).latest]
    else:
        settings["pairs"] = [(meeting(project, "Ours").latest, meeting(project, "Theirs").latest)]
    campaign = create_campaign(project, None, name=name, **settings)
    succeed((source := campaign.sources.get()).job)
    for number in range(pieces + gold):
        frames = range(number * FRAMES, (number + 1) * FRAMES)
        piece = Piece(team=project.team, campaign=campaign, source=source)
        piece.start, piece.end, piece.uncertainty = frames.start, frames.stop, 1 / (2 + number)
        texts = ["ours", "theirs"] if task == "preference" else [str(frames.start)]
        piece.clips = [put(f"{source.folder}/{piece.id}{t}/clip.mp4", t.encode()) for t in texts]
        if task == "salient" and tracked:
            piece.boxes = [box_of(skater, frames), box_of(rival, frames)]
        if number >= pieces:
            piece.gold, piece.state = True, "accepted"
            piece.ruling = piece.marks = skater(frames).tolist()
        piece.save()
    return campaign


def following(path, lag_seconds=0.0, shake_degrees=0.0, seed=0):
    """A scripted hand: `hand(frames)` is its answer. It starts on its subject, and then lags."""
    random = np.random.default_rng(seed)

    def hand(frames):
        seen = (np.array(frames) - lag_seconds * FPS).clip(min=frames[0])
        drift = np.convolve(random.normal(size=2 * len(seen) + 8), np.ones(9) / 3, "valid")
        marks = sphere.wrap(path(seen) + shake_degrees * drift.reshape(2, -1).T)
        return {"marks": marks.tolist(), "speeds": [float(lag_seconds > 0)] * len(marks)}

    return hand


def parked(frames):
    """Careless: the pointer is left in the middle."""
    return {"marks": [[0, 0]] * len(frames), "speeds": [1] * len(frames)}


def wandering(frames):
    """Careless: the pointer moves, but not with anything."""
    return following(lambda at: np.stack([2.0 * at, 20 * np.sin(at / 9)], -1), 0.3)(frames)


def rider(seconds):
    """The yaw, pitch and height of the figure in `write_park`. It crosses the seam after 1.5 s."""
    return float(sphere.wrap(120 + 40 * seconds)), 6 * np.sin(2 * seconds) - 8, 45


def write_park(path, scenes, *arguments, rate=10, width=640):
    """Simulated 360° footage, a scene for each length. A corner shows each frame's number."""
    options = {"still": [(20, -8, 40)], "width": width, "rate": float(Fraction(rate))}
    parts = [scene(seconds, rider, seed=seed, **options) for seed, seconds in enumerate(scenes)]
    frames = np.concatenate([part // (1 + 2 * (n % 2)) for n, part in enumerate(parts)])
    frames[:, -8:, :96] = numbered_frames(range(len(frames)))[:, :8, :, None]
    return write_pictures(path, frames, *arguments, rate=rate)
