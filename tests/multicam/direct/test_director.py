from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotcaller.errors import InputError
from shotcaller.multicam.attend.conversation import Conversation
from shotcaller.multicam.direct.director import direct
from shotcaller.multicam.direct.styles import STYLES
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.steps import steps
from shotcaller.timeline.cast import Camera, Cast, Person
from shotcaller.timeline.pins import Remove, Take
from shotcaller.timeline.plan import Source, Style

PEOPLE, RATE = "ABCD", 25
TARGETS = [*PEOPLE, "whiteboard", "slides"]
SHOWS = {"wide": PEOPLE, "slides": ["slides"], "A2": "A"}


def studio(seconds, cameras=(*PEOPLE, "wide"), pieces=None, rate=RATE):
    """A camera is named for those it shows. `pieces` are the starts and lengths of its files."""
    sources = [
        Source(id=name + "'" * index, path="x", camera=name, offset=start, duration=length)
        for name in cameras
        for index, (start, length) in enumerate((pieces or {}).get(name, [(0, seconds)]))
    ]
    cast = Cast(
        people=[Person(name=name) for name in PEOPLE],
        cameras=[Camera(name=n, shows=list(SHOWS.get(n, n)), wide=n == "wide") for n in cameras],
    )
    return Recording(Fraction(rate), sources, {}, cast)


def talk(recording, turns, looks=()):
    speech = np.zeros((recording.step_count, len(PEOPLE)), bool)
    attention = np.zeros((len(speech), len(TARGETS)))
    for who, start, end in turns:
        speech[steps(start) : steps(end), PEOPLE.index(who)] = True
    for target, start, end, score in looks:
        attention[steps(start) : steps(end), TARGETS.index(target)] = score
    return Conversation(speech, speech, attention, np.zeros_like(speech), speech.argmax(axis=1))


def edit(recording, turns, looks=(), pins=(), **style):
    shots = direct(recording, talk(recording, turns, looks), Style(**style), pins)
    return [(shot.source, shot.start / RATE, shot.end / RATE) for shot in shots]


def at(shots, second):
    return next(name for name, start, end in shots if start <= second < end)


def chatter(seconds, seed=0):
    random, turns, now = np.random.default_rng(seed), [], 0.0
    while now < seconds:
        length = random.choice([0.4, 1.8, 3, 6, 14, 30]) * random.uniform(0.8, 1.2)
        turns.append((random.choice(list(PEOPLE)), now, now + length))
        now += length + random.uniform(-0.3, 1)
    return turns


def test_the_cut_comes_just_ahead_of_a_new_speaker_and_ignores_mm_hm():
    shots = edit(studio(20), [("A", 0, 10), ("C", 4, 4.5), ("B", 10.5, 20), ("A", 15, 15.6)])
    assert [name for name, _, _ in shots] == ["A", "B"]
    assert 10.1 <= shots[1][1] < 10.5


@pytest.mark.parametrize(("cameras", "group"), [(["wide"], "wide"), (["wide", "AB", "CD"], "AB")])
def test_a_quick_exchange_takes_the_closest_shot_that_holds_both(cameras, group):
    exchange = [("AB"[turn % 2], 10 + 1.7 * turn, 11.5 + 1.7 * turn) for turn in range(8)]
    shots = edit(studio(35, [*PEOPLE, *cameras]), [("C", 0, 9.5), *exchange, ("D", 24, 35)])
    assert [name for name, _, _ in shots] == ["C", group, "D"]


def test_a_long_monologue_gets_a_short_reaction_from_whoever_responds():
    shots = edit(studio(70), [("A", 0, 70), ("C", 33, 33.4)])
    assert [name for name, _, _ in shots] == ["A", "C", "A"]
    assert shots[1][1] <= 33 and 33.4 <= shots[1][2] < shots[1][1] + 2


def test_the_slides_are_shown_while_the_room_looks_at_them():
    shots = edit(studio(35, [*PEOPLE, "slides"]), [("A", 0, 35)], [("slides", 12, 22, 0.95)])
    assert [at(shots, second) for second in (10, 14, 20, 24)] == ["A", "slides", "slides", "A"]


def test_a_speaker_who_has_left_their_seat_is_shown_in_the_wide():
    recording = studio(20)
    heard = talk(recording, [("A", 0, 20)])
    heard = replace(heard, away=heard.speech & (np.arange(200) >= 100)[:, None])
    assert [shot.source for shot in direct(recording, heard, Style(), [])] == ["A", "wide"]


def test_two_like_views_of_one_person_are_not_cut_together():
    names = [name for name, _, _ in edit(studio(200, ["A", "A2", "wide"]), [("A", 0, 200)])]
    assert len(names) > 3 and not any({*pair} == {"A", "A2"} for pair in pairwise(names))


def test_a_change_of_file_leaves_no_sliver():
    recording = studio(20, pieces={"A": [(0, 10), (10, 10)]})
    shots = edit(recording, [("A", 0, 10.4), ("B", 10.6, 20)])
    assert min(end - start for _, start, end in shots) >= 1


def test_the_styles_differ_in_pace_and_the_controls_hold():
    recording, turns = studio(600), chatter(600)
    counts = [len(edit(recording, turns, name=name)) for name in ("calm", "default", "lively")]
    assert counts[0] < counts[1] < counts[2]
    lengths = [b - a for _, a, b in edit(recording, turns, shortest_shot=4, longest_shot=10)]
    assert min(lengths) >= 3.999 and max(lengths) <= 10.001
    wide = [
        sum(b - a for name, a, b in edit(recording, turns, wide=amount) if name == "wide")
        for amount in (0, 0.5, 1)
    ]
    assert wide[0] < 60 and wide[0] < wide[1] < wide[2] and wide[2] > 400


def test_the_papers_four_rules_apply_in_order():
    looks = [("slides", 0, 2, 0.8), ("A", 0, 4, 0.7), ("C", 4, 6, 0.45), ("D", 4, 6, 0.45)]
    shots = edit(studio(8, [*PEOPLE, "AB", "CD", "wide"]), [], looks, name="paper")
    assert shots == [("wide", 0, 2), ("A", 2, 4), ("CD", 4, 6), ("wide", 6, 8)]


def test_the_loudest_rule_follows_every_flicker():
    shots = edit(studio(3), [("B", 0, 1), ("C", 1, 1.2), ("B", 1.2, 3)], name="loudest")
    assert shots == [("B", 0, 1), ("C", 1, 1.2), ("B", 1.2, 3)]


def test_a_pin_leaves_distant_shots_alone():
    recording, turns = studio(1200), chatter(1200)
    plain = edit(recording, turns)
    for second in (200, 610, 900):
        pin = Take(start=second * RATE, end=(second + 3) * RATE, camera="wide")
        changed = set(plain) ^ set(edit(recording, turns, pins=[pin]))
        assert all(end > second - 60 and start < second + 63 for _, start, end in changed)


def test_a_pin_that_cannot_be_met_says_why():
    recording = studio(20, pieces={"B": [(10, 10)]})
    with pytest.raises(InputError, match=r"'B' is pinned at 4\.00 s, where it has no picture"):
        edit(recording, [], pins=[Take(start=100, end=300, camera="b")])
    with pytest.raises(InputError, match="no camera 'Zed'; use one of A, B, C, D, wide"):
        edit(recording, [], pins=[Take(start=100, end=300, camera="Zed")])


@settings(max_examples=40)
@given(
    seed=st.integers(0, 99),
    style=st.sampled_from(list(STYLES)),
    online=st.booleans(),
    rate=st.sampled_from([25, Fraction(30000, 1001), 60]),
    gap=st.floats(0.1, 20),
    taken=st.tuples(st.integers(0, 900), st.integers(1, 200)),
    removed=st.tuples(st.integers(0, 900), st.integers(1, 200)),
)
def test_any_edit_covers_the_recording_and_obeys_pins_and_gaps(
    seed, style, online, rate, gap, taken, removed
):
    recording = studio(50, pieces={"A": [(3.3, 10), (13.3 + gap, 12)]}, rate=rate)
    take = Take(start=taken[0], end=sum(taken), camera="C")
    remove = Remove(start=removed[0], end=sum(removed))
    heard = talk(recording, chatter(50, seed))
    shots = direct(recording, heard, Style(name=style, online=online), [take, remove])
    shown = {frame: shot.source for shot in shots for frame in range(shot.start, shot.end)}
    assert list(shown) == [
        f for f in range(recording.frame_count) if not remove.start <= f < remove.end
    ]
    assert all(shown.get(frame, "C") == "C" for frame in range(take.start, take.end))
    frames = {source.id: recording.frames_of(source) for source in recording.sources}
    assert all(frame in frames[source] for frame, source in shown.items())
