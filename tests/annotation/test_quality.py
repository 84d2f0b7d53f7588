import random

import numpy as np
import pytest

from shotcaller.geometry import sphere
from shotcaller_annotation.labels.accepted import meeting_labels, sphere_labels
from shotcaller_annotation.marks import directions_of
from shotcaller_annotation.models import Label
from shotcaller_annotation.quality.consensus import consensus
from shotcaller_annotation.quality.lag import on_time
from shotcaller_annotation.quality.trails import Trail
from shotcaller_annotation.tracks import Tracks
from shotcaller_training.pilot.evaluation.metrics import overlap
from tests.support.annotating import (
    FPS,
    FRAMES,
    box_of,
    described_campaign,
    following,
    parked,
    rival,
    skater,
    wandering,
)
from tests.web.furniture import API

ALL = range(FRAMES)


def misses(marks, path):
    return sphere.separation(directions_of(marks), sphere.direction(*path(ALL).T))


def take_turns(people):
    while people := [person for person in people if person.work()]:
        pass


def standings(campaign):
    return dict(campaign.annotators.values_list("worker", "standing"))


@pytest.mark.parametrize(
    ("people", "gold", "tracked"), [(5, 0, True), (5, 0, False), (3, 0, True), (5, 3, False)]
)
def test_two_careless_of_five_scripted_are_found_and_the_consensus_is_true(
    project, scripted, people, gold, tracked
):
    random.seed(0)
    campaign = described_campaign(project, 8, gold=gold, tracked=tracked, people_per_piece=people)
    hands = {f"careful{n}": following(skater, 0.3, 3, seed=n) for n in range(3)}
    hands |= {"parked": parked, "wandering": wandering}
    order = "careful0", "parked", "careful1", "careful2", "wandering"
    take_turns([scripted(campaign, name, hands[name]) for name in order])
    if people == 3:
        take_turns([scripted(campaign, "checker", following(skater, 0.3, 3), checker=True)])

    assert {name for name, is_ in standings(campaign).items() if is_ != "good"} == {*order[1::3]}
    (labels,) = sphere_labels(project.team_id)
    truth = sphere.direction(*skater(labels.frames).T)
    # A frame that was left without a label counts as a miss.
    mo = overlap(labels.directions, truth).sum() / (8 * FRAMES)
    lags = [one.lag_seconds for one in campaign.annotators.filter(worker__startswith="careful")]
    print(f"MO {mo:.3f}, lags {lags}")
    assert mo >= 0.9
    assert lags == pytest.approx([0.3 if tracked or gold else 0.25] * 3, abs=0.051)


def test_people_on_different_skaters_are_never_averaged():
    def neighbour(frames):
        return sphere.wrap(skater(frames) + np.array([14.5, 0]))

    for other, boxes in ((rival, []), (neighbour, [box_of(skater, ALL), box_of(neighbour, ALL)])):
        one, two = (Trail.of(path(ALL).tolist()) for path in (skater, other))
        split = consensus([one, two], [0.7, 0.9], Tracks(boxes, FRAMES))
        assert (split.support == 1).all()
        assert misses(split.marks, other).max() < 0.1
        assert (
            misses(
                consensus([two, one, one], [1, 0.7, 0.7], Tracks(boxes, FRAMES)).marks, skater
            ).max()
            < 0.1
        )


def test_marks_on_both_sides_of_the_seam_or_a_pole_are_one_cluster():
    trails = [Trail.of([[178, 0], [0, 87]]), Trail.of([[-178, 0], [180, 87]])]
    found = consensus(trails, [1, 1], Tracks([], 2))
    assert found.support.tolist() == [2, 2]
    assert (abs(found.marks[0][0]), found.marks[1][1]) == (180, 90)


def test_lag_shrinks_in_slow_motion_and_spares_a_mark_on_a_still_picture():
    def change_at(speeds):
        answer = {"marks": [0] * 50 + [1] * 50, "speeds": speeds}
        return on_time(answer, 0.4, FPS, Tracks([], FRAMES)).index(1)

    paused = [1] * 50 + [0] + [1] * 49
    assert [change_at(s) for s in ([1] * 100, [0.5] * 100, paused)] == [40, 45, 50]


def test_a_clicked_object_is_exact_however_late_the_annotator(project, scripted):
    ana = scripted(described_campaign(project, 1, people_per_piece=1), "ana")
    ana.take()
    ana.send({"marks": [1] * FRAMES, "speeds": [1] * FRAMES})
    assert misses(Label.objects.get().marks, rival).max() < 0.3


def test_a_dispute_goes_to_a_checker_whose_word_is_final(project, scripted):
    campaign = described_campaign(project, 1, people_per_piece=2)
    checker = scripted(campaign, "cleo", checker=True)
    assert not checker.take()
    take_turns(
        [scripted(campaign, "a", following(skater)), scripted(campaign, "b", following(rival))]
    )
    assert (campaign.pieces.get().state, Label.objects.count()) == ("disputed", 0)
    checker.send({"marks": checker.take()["others"][1]})
    assert misses(Label.objects.get().marks, rival).max() < 0.1
    assert dict(campaign.annotators.values_list("worker", "agreement"))["a"] == pytest.approx(0.5)


def test_as_in_the_paper_one_labels_and_two_check_in_turn(project, scripted):
    campaign = described_campaign(project, 1, people_per_piece=1, checks=2)
    scripted(campaign, "ana", following(skater)).work()
    first, second = (scripted(campaign, name, checker=True) for name in "bc")
    corrected = ["nothing"] * 10 + first.take()["marks"][10:]
    assert not second.take()
    first.send({"marks": corrected})
    assert (first.take(), Label.objects.count(), second.take()["marks"]) == (None, 0, corrected)
    second.send({"marks": corrected})
    assert Label.objects.get().marks == corrected


def test_gold_is_hidden_and_finds_someone_who_stops_caring_once_qualified(project, scripted):
    campaign = described_campaign(project, 14, gold=3, people_per_piece=1)
    ana = scripted(campaign, "ana", following(skater, 0.3))
    assert ana.take()["purpose"] == "qualify"
    assert ana.send().json() == {"passed": True}
    ana.hand = parked
    while held := ana.take():
        assert (held["purpose"], held["marks"]) == ("label", None)
        assert ana.send().json() == {"passed": None}
    assert standings(campaign) == {"ana": "careless"}
    assert not Label.objects.exists()
    assert ana.step()["code"]


def test_two_failed_qualifying_pieces_end_the_work(project, scripted):
    ana = scripted(described_campaign(project, 2, gold=3), "ana", parked)
    take_turns([ana])
    step = ana.step()
    assert (step["done"], step["unqualified"]) == (2, True)


def test_the_owner_can_bar_someone_lower_the_count_and_rule(project, scripted, api):
    campaign = described_campaign(project, 1)
    piece = campaign.pieces.get()
    scripted(campaign, "ana", following(skater)).work()
    api.patch(f"{API}/campaigns/{campaign.id}/", {"people_per_piece": 1})
    assert Label.objects.exists()
    api.patch(f"{API}/annotators/{campaign.annotators.get().id}/", {"verdict": "barred"})
    assert not Label.objects.exists()
    api.post(f"{API}/pieces/{piece.id}/ruling/", {"answer": {"marks": [1] * FRAMES}, "gold": True})
    assert misses(Label.objects.get().marks, rival).max() < 0.3
    report = api.get(f"{API}/campaigns/{campaign.id}/report/").json()
    assert (report["gold"], report["pieces"]["accepted"], report["seconds_accepted"]) == (1, 1, 4)


def test_a_meetings_consensus_is_the_majoritys_choice_without_the_lag(project, scripted):
    campaign = described_campaign(project, 1, task="attention", chooses="target")
    for name, change in (("a", 54), ("b", 56), ("c", 80)):
        person = scripted(campaign, name)
        person.take()
        person.send({"marks": [0] * change + [1] * (FRAMES - change), "speeds": [1] * FRAMES})
    (labels,) = meeting_labels(project.team_id)
    assert (labels.chooses, labels.stretches) == ("target", [(0, 50, "Ana"), (50, 100, "=Ben")])
