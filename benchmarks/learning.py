"""What a team's own labels teach. The footage is simulated, and the editors are scripted.

    python benchmarks/learning.py pilot [MINUTES]    of labels; three skaters who differ in looks
    python benchmarks/learning.py house [EDITOR...]  one 30-minute cut, scored on other meetings

The house style's turns and gaze are AMI's. Its head pose is simulated, and no sound is analysed.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

from doors import command
from inputs import DATA, made_once

from shotcaller.progress import silent
from shotcaller_inference.backend import default_backend
from shotcaller_training.attention.meetings import read_meetings
from shotcaller_training.teaching.attention import AttentionSubject
from shotcaller_training.teaching.course import score_all, standings, teach
from shotcaller_training.teaching.report import load_report, standings_table
from shotcaller_training.teaching.spheres import lessons_in
from tests.support import editors
from tests.support.red_shirts import write_labelled_clip

CLIP_SECONDS = 10


def show(header, rows):
    for row in (header, *rows):
        print(f"{row[0]:36}", *(f"{cell:>14}" for cell in row[1:]))
    print(flush=True)


def cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def pilot(scratch, minutes=10):
    seeds = range(round(60 * float(minutes) / CLIP_SECONDS))
    folder = made_once(
        f"red-shirts-{len(seeds)}",
        lambda into: [write_labelled_clip(into, seed, CLIP_SECONDS) for seed in seeds],
    )
    began, spent = time.perf_counter(), cpu_seconds()
    lessons_in([folder], default_backend(), silent)
    print(f"Watching: {time.perf_counter() - began:.0f} s, {cpu_seconds() - spent:.0f} CPU s")
    spent = cpu_seconds()
    seconds, megabytes = command("train", "pilot", folder, "-o", scratch / "model")
    print(f"Training: {seconds:.0f} s, {cpu_seconds() - spent:.0f} CPU s, {megabytes:.0f} MB")
    for table in (report := load_report(scratch / "model")).tables():
        show(*table)
    print(f"Overlap missed: {1 - report.score('current'):.3f} to {1 - report.score('new'):.3f}")


def house(scratch, *names):
    known = read_meetings(DATA / "meetings")
    source = max(known, key=lambda meeting: len(meeting.speech))
    # The longest meeting of each other group: other people, and mostly another room.
    others = {m.name[:6]: m for m in sorted(known, key=lambda meeting: len(meeting.speech))}
    del others[source.name[:6]]
    subject = AttentionSubject(default_backend())
    for editor in names or editors.EDITORS:
        taught = editors.lesson_by(editor, source, 1800)
        began, spent = time.perf_counter(), cpu_seconds()
        report = teach(subject, [taught], scratch / editor)
        took = f"{time.perf_counter() - began:.0f} s, {cpu_seconds() - spent:.0f} CPU s"
        print(f"{editor}: {taught.seconds:.0f} s of {source.name}; {took}; {report.house}")
        show(*next(report.tables()))
        unseen = [editors.lesson_by(editor, meeting) for meeting in others.values()]
        found = score_all(subject, unseen, {"new": scratch / editor, "shipped": None}, silent)
        show(*standings_table(subject.measures, standings(unseen, found)))
        for one, new, shipped in zip(unseen, *list(found.values())[:2], strict=True):
            before, after = 1 - shipped["agreement"], 1 - new["agreement"]
            print(f"Disagreement on {one.name} ({one.seconds:.0f} s): {before:.3f} to {after:.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        {"pilot": pilot, "house": house}[sys.argv[1]](Path(work), *sys.argv[2:])
