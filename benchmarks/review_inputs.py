"""A data folder with long edits in it, made by looping short footage, for the review's benchmark.

The directors really run on the whole length. Only proxies and the pilot's observations are made
once and repeated, since making them takes most of an hour and tells nothing about the review.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from inputs import DATA

import shotcaller
from shotcaller.cache import using
from shotcaller.media.probe import probe
from shotcaller.piloting.observe import observer
from shotcaller_web.startup import migrate, start_django
from tests.support import meetings
from tests.support.programs import ffmpeg

CLIP = "x360_outdoor_sports_athletic_fields"
LOOP_SECONDS = 300
COLOURS = {"Ana": "0x35506b", "Ben": "0x6b5535", "Cleo": "0x356b55", "Dev": "0x6b3555"}
PROXY = "-preset", "ultrafast", "-crf", 30, "-g", 12, "-pix_fmt", "yuv420p"


def looped(short, target, seconds):
    ffmpeg(
        "-stream_loop",
        -1,
        "-i",
        short,
        "-t",
        seconds,
        "-c",
        "copy",
        "-movflags",
        "+faststart",
        target,
    )
    return target


def short_meeting(folder):
    """Real turns, read by real voices, and plain cameras of a proxy's size."""
    turns = meetings.real_turns(DATA, "IS1000a", 600, LOOP_SECONDS)
    turns = [(list(COLOURS)[ord(who) - ord("A")], start, end) for who, start, end in turns]
    meeting = meetings.simulate(turns, DATA, seconds=LOOP_SECONDS, people=list(COLOURS))
    for name, colour in (COLOURS | {"wide": "gray"}).items():
        ffmpeg(
            "-f",
            "lavfi",
            "-i",
            f"color={colour}:960x540:25:d=2",
            *PROXY,
            folder / f"cam_{name}.mp4",
        )
    for name in COLOURS:
        sound = meetings.write_sound(folder / f"mic_{name}.wav", meeting.microphone(name))
        ffmpeg("-i", sound, "-aac_coder", "fast", "-b:a", "32k", sound.with_suffix(".m4a"))


def add_footage(project, short, seconds, proxy=None, projection="flat"):
    from shotcaller_web.files.storage import store
    from shotcaller_web.footage.models import Footage
    from shotcaller_web.footage.probes import stored_form

    footage = Footage(team=project.team, project=project, path=short.name, state="ready", size=1)
    footage.proxy = f"{footage.folder}/proxy{(proxy or short).suffix}"
    path, copy = (store().local_path(key, None) for key in (footage.original, footage.proxy))
    path.parent.mkdir(parents=True)
    looped(short, path, seconds)
    looped(proxy, copy, seconds) if proxy else os.link(path, copy)
    footage.probed, footage.projection = stored_form(probe(path)), projection
    footage.save()
    return footage, path


def add_edit(project, paths, direct):
    from shotcaller_web.edits.plans import delocalised
    from shotcaller_web.edits.versions import create_edit
    from shotcaller_web.footage.shelf import StoredShelf

    with (
        tempfile.TemporaryDirectory() as scratch,
        using(StoredShelf(project, lambda: paths, Path(scratch))),
    ):
        plan = direct()
    create_edit(project, project.name, delocalised(plan, paths), None)


def add_meeting(project, short, seconds):
    paths = dict(add_footage(project, file, seconds) for file in sorted(short.glob("cam_*")))
    for file in sorted(short.glob("*.wav")):
        paths.update([add_footage(project, file, seconds, file.with_suffix(".m4a"), "")])
    named = {path.stem: path for path in paths.values()}
    parts = {
        "closeups": {name: named[f"cam_{name}"] for name in COLOURS},
        "mics": {name: named[f"mic_{name}"] for name in COLOURS},
        "wide": named["cam_wide"],
    }
    options = {"synced": True, "heads": False, "style": "lively", "longest_shot": 9}
    add_edit(project, paths, lambda: shotcaller.cut(**parts, **options))


def add_pilot(project, short, seconds):
    (clip,) = DATA.rglob(f"{CLIP}.*4")
    minute = short / "field.mp4"
    ffmpeg("-i", clip, "-t", 10, "-an", "-vf", "fps=30,scale=1440:720", *PROXY, minute)
    paths = dict([add_footage(project, minute, seconds, projection="equirectangular")])
    observe, seen = observer.observe, {}

    def repeated(recording, frames, *rest):
        if len(frames) not in seen:
            seen[len(frames)] = frames.start, observe(recording, frames, *rest)
        first, found = seen[len(frames)]
        names = "tick_frames", "scene_starts", "still_frames"
        return replace(found, **{n: getattr(found, n) + frames.start - first for n in names})

    with patch.object(observer, "observe", repeated):
        add_edit(project, paths, lambda: shotcaller.pilot([*paths.values()]))


def make_studio(folder):
    start_django(folder / "data")
    migrate()

    from shotcaller_web.accounts.models import Membership, Team, User
    from shotcaller_web.projects.models import Project
    from tests.support.server import PASSWORD

    team, user = Team.objects.create(name="Studio"), User(email="ana@example.com", name="Ana")
    user.set_password(PASSWORD)
    user.save()
    Membership.objects.create(team=team, user=user, role="owner")
    (short := folder / "short").mkdir()
    short_meeting(short)
    for name, add, seconds in (
        ("An hour", add_meeting, 3600),
        ("Ten minutes", add_pilot, 600),
        ("Three hours", add_meeting, 3 * 3600),
    ):
        add(Project.objects.create(team=team, name=name), short, seconds)
        print(f"Made {name.lower()}", flush=True)
