import numpy as np
import pytest

from shotcaller.multicam.attend.joint import scores
from shotcaller.multicam.attend.joint.cues import LATELY_MOMENTS, make_cues
from shotcaller.multicam.attend.joint.habits import infer_habits
from shotcaller_inference.backend import default_backend
from tests.support.labelled_meetings import conversation, round_table

PEOPLE = list("ABCD")


def scored(people, speech, heads, seating=None, **options):
    return scores.attention_scores(people, speech, heads, seating, default_backend(), **options)


@pytest.mark.parametrize("online", [False, True])
@pytest.mark.parametrize("seated", [False, True])
@pytest.mark.parametrize("count", [3, 4, 7, 10])
def test_the_room_is_followed_from_speaker_to_slides(count, seated, online):
    people = list("ABCDEFGHIJ"[:count])
    speech, heads, target = conversation(people, 30)
    seating = round_table(people) if seated else None
    named = scored(people, speech, heads, seating, online=online, screens=["slides"]).argmax(1)
    assert (named == target)[target < count].mean() > 0.8
    assert (named == target)[target > count].mean() > 0.6


@pytest.mark.parametrize("count", [2, 4])
def test_without_heads_the_speaker_is_the_likeliest_person(count):
    speech, _, _ = conversation(PEOPLE[:count], 10)
    result = scored(PEOPLE[:count], speech, None, screens=[])
    assert (result.argmax(1) == speech.argmax(1)).mean() > 0.85
    assert not result[:, count:].any()


def test_the_order_of_the_people_does_not_matter():
    speech, heads, _ = conversation(PEOPLE, 5)
    order, seating = [2, 0, 3, 1], round_table(PEOPLE)
    shuffled = scored([PEOPLE[i] for i in order], speech[:, order], heads[:, order], seating)
    expected = scored(PEOPLE, speech, heads, seating)[:, [*order, 4, 5]]
    np.testing.assert_allclose(shuffled, expected, atol=1e-4)


@pytest.mark.parametrize("known", [1, 77, 600, 751])
def test_online_scores_never_depend_on_what_comes_later(known):
    speech, heads, _ = conversation(PEOPLE, 20)
    whole = scored(PEOPLE, speech, heads, online=True)
    early = scored(PEOPLE, speech[:known], heads[:known], online=True)
    np.testing.assert_allclose(early, whole[:known], atol=1e-5)


def test_memory_carries_over_from_block_to_block(monkeypatch):
    speech, heads, _ = conversation(PEOPLE, 5)
    whole = scored(PEOPLE, speech, heads, online=True)
    monkeypatch.setattr(scores, "BLOCK_MOMENTS", 30)
    np.testing.assert_allclose(scored(PEOPLE, speech, heads, online=True), whole, atol=1e-4)


@pytest.mark.parametrize("online", [False, True])
@pytest.mark.parametrize(("moments", "count"), [(0, 2), (1, 1), (3, 2), (51, 1)])
def test_the_smallest_recordings_get_scores_from_0_to_1(moments, count, online):
    heads = np.full((moments, count, 2), np.nan)
    heads[::2] = 179
    people = PEOPLE[:count]
    result = scored(people, np.ones((moments, count)), heads, round_table(people), online=online)
    assert result.shape == (moments, count + 2)
    assert ((result >= 0) & (result <= 1)).all()


def test_seating_is_inferred_from_where_people_turn():
    speech, heads, target = conversation(PEOPLE, 40)
    turns = infer_habits(speech[target < 4], heads[target < 4], online=False).turn_degrees[0]
    true = round_table(PEOPLE).head_yaws_degrees(PEOPLE)
    for person in range(4):
        others = np.delete(np.arange(4), person)
        assert turns[person, others].argsort().tolist() == true[person, others].argsort().tolist()


def test_speech_of_late_is_an_exponential_mean():
    speech = np.zeros((2000, 1))
    speech[700:] = 1
    lately = make_cues(speech, None, None, [], online=True).people[700:, 0, 10] / 2
    np.testing.assert_allclose(lately, 1 - np.exp(-np.arange(1, 1301) / LATELY_MOMENTS), atol=1e-4)
