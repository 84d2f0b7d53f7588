"""Everything that is done with each kind of file, and the loop that feeds it changed copies."""

from collections import Counter
from fractions import Fraction
from random import Random
from xml.etree import ElementTree

import shotcaller
from shotcaller.errors import InputError
from shotcaller.media.chapters import in_order
from shotcaller.media.panorama import recognise_panorama
from shotcaller.media.probe import probe
from shotcaller.media.spheres import PanoramaReader, layout_of
from shotcaller.media.unstitched import check_container
from shotcaller.multicam.setup.room import load_room
from shotcaller.timeline.path_csv import read_path
from shotcaller.timeline.plan import Plan, Source
from shotcaller.timeline.plan_file import load_plan, plan_json
from shotcaller.verbs.corrections import Correction, corrected
from shotcaller_training.attention import files
from shotcaller_training.pilot.labels import read_labels
from shotcaller_training.teaching.cmx import read_edl
from shotcaller_training.teaching.conforming import conform
from tests.exporting.shoots import camera
from tests.stress.caps import outcome

PEOPLE = ["a", "b", "c", "d"]
MOST_PIXELS, LONGEST_SECONDS = 2**20, 20
"""A larger picture or a longer recording is as valid, and only slower."""


def fuzz(read, mutate, sample, count):
    """How the inputs fared, and what went wrong. An input at fault is kept beside the sample."""
    content, tally, faults = sample.read_bytes(), Counter(), {}
    assert (clean := outcome(read, sample))[0] == "result", clean
    for seed in range(count):
        path = sample.with_stem(f"{sample.stem}-{seed}")
        path.write_bytes(mutate(content, Random(seed)))
        kind, message = outcome(read, path)
        tally[kind] += 1
        is_named = sample.parent.name in message or read in (pins, exported, replanned)
        if kind == "fault" or (kind == "refused" and not is_named):
            faults.setdefault(message.splitlines()[-1][:50], f"{path}: {message}")
        else:
            path.unlink()
    return tally, list(faults.values())


def plan(path):
    loaded = load_plan(path)
    assert Plan.model_validate_json(plan_json(loaded)) == loaded


def exported(path):
    refusals = []
    suffixes = [".edl", ".xml", ".fcpxml", ".otio", ".mlt", ".kdenlive", ".csv"]
    loaded = load_plan(path)
    for suffix in suffixes[: 7 if loaded.frame_count < 100_000 else 6]:
        try:
            written = shotcaller.export(loaded, path.with_name(f"edit{suffix}"), media_root="D:\\x")
        except InputError as error:
            refusals.append(error)
            continue
        if suffix in (".xml", ".fcpxml", ".mlt", ".kdenlive"):
            ElementTree.parse(written)
    if len(refusals) > 3:
        raise refusals[0]


def rendered(path):
    loaded = load_plan(path)
    if loaded.size[0] * loaded.size[1] <= MOST_PIXELS:
        shotcaller.render(loaded, path.with_name("video.mp4"), preset="ultrafast")


def replanned(path):
    loaded = load_plan(path)
    ends = (s.recording_seconds(max([s.duration or 1, *(s.span or ())])) for s in loaded.sources)
    if max(ends) <= LONGEST_SECONDS:
        shotcaller.replan(path, path.with_name("again"), pins=["out=0.6"], render=False)


def pins(path):
    """One on each line, for the plan beside them."""
    typed = [line[:255] for line in path.read_text(errors="replace").split("\n") if line]
    loaded = load_plan(path.parent)
    changed = corrected(loaded, Correction(pins=typed))
    corrected(changed, Correction(unpin=[line.partition("=")[2] or "all" for line in typed[1:2]]))


def room(path):
    load_room(path)


def camera_path(path):
    read_path(path)


def subject(path):
    read_labels(path, 1000)


def gaze(path):
    files.read_gaze(path, PEOPLE)


def turns(path):
    files.read_speech(path, PEOPLE, 1000)


def heads(path):
    files.read_heads(path, PEOPLE, 1000)


def shots(path):
    files.read_shots(path)


def edl(path):
    names = ["a", "b", "take_1", "ZZ100_501.take_1.0001"]
    footage = {name: camera(f"{name}.mov", 86_000) for name in names}
    sources = [Source(id=name, path=footage[name].path, camera=name) for name in names]
    conform(read_edl(path), sources, footage, Fraction(25), str(path))


def sphere(path):
    media = in_order([probe(path), probe(path)])[0]
    check_container(media)
    with PanoramaReader(media, layout_of(media, "equirectangular")) as reader:
        reader.at(0).unrolled(0, 64)


def recognised_sphere(path):
    recognise_panorama(probe(path))
