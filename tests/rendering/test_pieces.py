import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.media.encode import Encoding
from shotcaller.progress import silent
from shotcaller.rendering import pieces as piecing
from shotcaller.rendering.joining import places_in
from shotcaller.rendering.pieces import picture_pieces
from shotcaller.rendering.video import Render, footage_of, is_our_render
from shotcaller.timeline.plan import Area, CropKey, Mix, Pane, Plan, Shot, Source, Track, ViewKey
from tests.support.numbered import HEIGHT, WIDTH, numbers_in, write_numbered
from tests.support.programs import ffmpeg, samples, streams

RATE = Fraction(30000, 1001)
FIRST = {"a": 0, "b": 2000}
SHOTS = [("a", 3, 70), ("b", 70, 71), ("a", 71, 130), ("b", 150, 260), ("a", 260, 300)]


@pytest.fixture(autouse=True)
def _short_pieces(monkeypatch):
    monkeypatch.setattr(piecing, "PIECE_FRAMES", 25)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("numbered")
    for name, first in FIRST.items():
        write_numbered(folder / f"{name}.mp4", range(first, first + 300), "-bf", 3, rate=RATE)
    ffmpeg("-f", "lavfi", "-i", "sine=440:d=11:r=48000", folder / "tone.wav")
    return [Source(id=path.stem, path=path) for path in sorted(folder.iterdir())]


def plan_of(sources, shots=SHOTS, **changes):
    shots = [Shot(source=name, start=start, end=end) for name, start, end in shots]
    fields = {"rate": RATE, "size": (WIDTH, HEIGHT), "sources": sources, "shots": shots}
    return Plan(**fields | changes)


def render_of(plan, **options):
    return Render(plan, footage_of(plan), **options)


def numbers(shots):
    return [FIRST[name] + frame for name, start, end in shots for frame in range(start, end)]


def timestamps(path):
    entries = "-select_streams", "v", "-show_entries", "frame=pts", "-of", "default=nw=1:nk=1"
    stamps = subprocess.check_output(["ffprobe", "-v", "error", *entries, path]).split()
    tick = Fraction(streams(path)[0]["time_base"])
    return [int(stamp) * tick for stamp in stamps]


@pytest.fixture
def first(sources, tmp_path):
    render_of(plan_of(sources)).write(tmp_path / "first.mp4", silent)
    return tmp_path / "first.mp4"


@pytest.mark.parametrize("preset", ["veryfast", "ultrafast"])
def test_pieces_drawn_apart_join_with_every_frame_in_place(sources, tmp_path, first, preset):
    render = render_of(plan_of(sources), encoding=Encoding(preset))
    parts = [tmp_path / f"{name}.mp4" for name in ("even", "odd", "last", "sound")]
    render.draw(parts[0], render.pieces[:-1:2], False, silent)
    render.draw(parts[1], render.pieces[1:-1:2], False, silent)
    render.draw(parts[2], render.pieces[-1:], False, silent)
    render.draw(parts[3], [], True, silent)
    assert render.missing(places_in(parts)) == ([], False)

    render.write(joined := tmp_path / "joined.mp4", silent, parts)

    assert numbers_in(joined) == numbers_in(first) == numbers(SHOTS)
    assert timestamps(joined) == [frame / RATE for frame in range(len(numbers(SHOTS)))]
    assert np.array_equal(samples(joined), samples(first))
    same = "start_time", "duration", "r_frame_rate", "color_space", "color_range", "codec_tag"
    for ours, single in zip(streams(joined), streams(first), strict=True):
        assert [ours.get(name) for name in same] == [single.get(name) for name in same]
    ffmpeg("-xerror", "-err_detect", "explode", "-i", joined, "-f", "null", "-")
    assert is_our_render(joined)


@pytest.mark.parametrize(
    ("shots", "sound_changes"),
    [
        ([*SHOTS[:3], ("b", 150, 200), ("a", 200, 210), ("b", 210, 260), SHOTS[4]], False),
        ([("a", 3, 30), ("a", 41, 70), *SHOTS[1:]], True),
    ],
    ids=["another camera", "a removed range"],
)
def test_a_correction_draws_only_the_pieces_close_by(
    sources, tmp_path, first, shots, sound_changes
):
    render = render_of(plan_of(sources, shots))
    pieces, sound = render.missing(places_in([first]))
    assert 0 < len(pieces) <= 3 and len(render.pieces) > 9
    assert sound == sound_changes

    render.write(second := tmp_path / "second.mp4", silent, [first])
    assert numbers_in(second) == numbers(shots)
    assert len(samples(second)) == pytest.approx(len(numbers(shots)) / RATE * 48000, abs=1024)

    render_of(plan_of(sources)).write(undone := tmp_path / "undone.mkv", silent, [second])
    assert numbers_in(undone) == numbers(SHOTS)


def test_a_piece_of_one_frame_joins(sources, tmp_path):
    shots = [("a", 24, 25), ("b", 25, 40)]
    render = render_of(plan_of(sources, shots))
    render.draw(part := tmp_path / "part.mp4", render.pieces[:1], False, silent)
    render.write(joined := tmp_path / "joined.mp4", silent, [part])
    assert render.pieces[0].count == 1
    assert numbers_in(joined) == numbers(shots)


def test_whatever_changes_the_picture_changes_the_key(sources):
    def key(settings=None, source=None, plan=None, **shot):
        moved = [sources[0].model_copy(update=source), *sources[1:]]
        shots = [Shot(**{"source": "a", "start": 0, "end": 20} | shot)]
        whole = plan_of(moved).model_copy(update={"shots": shots} | (plan or {}))
        (piece,) = picture_pieces(whole, settings)
        return piece.key

    keys = [
        key(),
        key(settings="linear"),
        key(plan={"size": (64, 36)}),
        key(plan={"rate": Fraction(30)}),
        key(source={"offset": 0.1}),
        key(source={"drift_ppm": 100}),
        key(source={"projection": "top-bottom"}),
        key(source={"path": sources[1].path}),
        key(start=1, end=21),
        key(area=Area(right=0.5)),
        key(panes=[Pane(source="b", area=Area(right=0.5))]),
        key(crop=[CropKey(frame=0, x=0.5, y=0.5, width=0.5)]),
        key(view=[ViewKey(frame=0, yaw=10, pitch=0, fov=60)]),
        key(view=[ViewKey(frame=0, yaw=10.001, pitch=0, fov=60)]),
    ]
    assert len(set(keys)) == len(keys)
    assert key(reason="Ana speaks", confidence=0.5) == key()


def test_a_changed_mix_is_encoded_again_under_the_same_picture(sources, tmp_path, first):
    render = render_of(plan_of(sources, sound=Mix(tracks=[Track(source="tone", gain_db=-6)])))
    assert render.missing(places_in([first])) == ([], True)
    render.write(second := tmp_path / "second.mp4", silent, [first])
    assert samples(second).std() / samples(first).std() == pytest.approx(0.5, abs=0.02)


def test_footage_that_was_replaced_is_drawn_again(sources, tmp_path):
    path = shutil.copy(sources[0].path, tmp_path / "camera.mp4")
    plan = plan_of([Source(id="a", path=path)], [("a", 0, 60)])
    render_of(plan).write(old := tmp_path / "old.mp4", silent)
    shutil.copy(sources[1].path, path)
    render_of(plan).write(new := tmp_path / "new.mp4", silent, [old])
    assert numbers_in(new) == numbers([("b", 0, 60)])


def test_a_render_that_was_cut_short_or_edited_is_not_trusted(sources, tmp_path, first):
    short, trimmed, graded = (tmp_path / f"{name}.mp4" for name in ("short", "trimmed", "graded"))
    short.write_bytes(first.read_bytes()[:-2000])
    ffmpeg("-i", first, "-t", 5, "-c", "copy", "-movflags", "use_metadata_tags", trimmed)
    ffmpeg("-i", first, "-vf", "negate", "-preset", "ultrafast", graded)
    assert places_in([first])
    assert not places_in([short, trimmed, graded, sources[0].path, tmp_path / "absent.mp4"])


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 120)), min_size=1, max_size=12))
def test_pieces_cover_the_programme_once_and_are_short(sources, steps):
    shots, end = [], 0
    for gap, length in steps:
        shots.append(("a", end + gap, end := end + gap + length))
    pieces = picture_pieces(plan_of(sources, shots), None)
    kept = set(numbers(shots))
    assert [f for piece in pieces for f in piece.frames if f in kept] == numbers(shots)
    assert all(piece.count == len(kept & set(piece.frames)) <= 3 * 25 for piece in pieces)
