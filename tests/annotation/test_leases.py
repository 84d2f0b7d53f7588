from datetime import timedelta

import pytest
from django.db.models import F
from rest_framework.test import APIClient

from shotcaller_annotation.choosing import LEASE, SPARE_PIECES
from shotcaller_annotation.models import Assignment, Label, Piece
from shotcaller_web.files.storage import store
from tests.support.annotating import FRAMES, described_campaign, following, skater
from tests.web.furniture import API, refusal

HAND = following(skater)


def go_away():
    Assignment.objects.update(touched_at=F("touched_at") - LEASE - timedelta(seconds=1))


def test_the_least_sure_come_first_each_once_and_then_the_code(project, scripted):
    campaign = described_campaign(project, 4, pieces_per_person=3)
    campaign.pieces.filter(start=2 * FRAMES).update(uncertainty=0.9)
    ana, starts = scripted(campaign, "ana", HAND), []
    while (step := ana.step())["assignment"]:
        assert step["code"] is None
        starts.append(ana.frames.start)
        ana.send()
    assert starts == [2 * FRAMES, 0, FRAMES]
    assert (step["done"], step["code"]) == (3, campaign.annotators.get().code)


def test_a_piece_goes_to_no_more_people_than_its_count(project, scripted):
    campaign = described_campaign(project, 1, people_per_piece=2)
    steps = [scripted(campaign, name).step() for name in "abc"]
    assert [bool(step["assignment"]) for step in steps] == [True, True, False]
    assert steps[2]["code"] is None


def test_asking_again_gives_the_same_piece_with_its_draft(project, scripted):
    ana = scripted(described_campaign(project), "ana")
    held, marks = ana.take(), [[1.5, 2], 1, "nothing"] + [None] * (FRAMES - 3)
    assert ana.client.patch(ana.path, {"answer": {"marks": marks}}).status_code == 204
    again = ana.take()
    assert (again["id"], again["draft"]["marks"]) == (held["id"], marks)


def test_an_abandoned_piece_returns_to_the_pool_and_late_work_is_credited(project, scripted):
    campaign = described_campaign(project, 1, people_per_piece=1)
    ana, ben = scripted(campaign, "ana", HAND), scripted(campaign, "ben", HAND)
    ana.take()
    assert not ben.take()
    go_away()
    assert ben.work()
    assert ana.client.get(ana.clips[0]).status_code == 404
    assert ana.client.patch(ana.path, {"answer": HAND(range(FRAMES))}).status_code == 409
    assert ana.send({"marks": ["nothing"] * FRAMES}).status_code == 200
    assert ana.step()["code"]
    assert "nothing" not in Label.objects.get().marks


def test_a_lapsed_piece_that_nobody_took_is_still_its_holders(project, scripted):
    ana = scripted(described_campaign(project, 1, people_per_piece=1), "ana", HAND)
    ana.take()
    go_away()
    ana.send()
    assert Label.objects.get().frames == FRAMES
    assert Assignment.objects.get().seconds <= 61


def test_sending_twice_counts_once(project, scripted):
    ana = scripted(described_campaign(project, 1, people_per_piece=1), "ana", HAND)
    ana.work()
    assert ana.send({"marks": ["nothing"] * FRAMES}).status_code == 200
    assert "nothing" not in Label.objects.get().marks


def test_skipping_does_not_leaf_through_all_the_footage(project, scripted):
    ana, seen = scripted(described_campaign(project, 9, pieces_per_person=1), "ana"), []
    while ana.take():
        seen.append(ana.clip())
        ana.client.delete(ana.path)
    assert len(seen) == len(set(seen)) == 1 + SPARE_PIECES
    assert ana.send({"marks": [0] * FRAMES}).status_code == 409


def test_an_annotator_reaches_only_the_piece_that_they_hold(project, scripted):
    campaign = described_campaign(project)
    ana, ben = scripted(campaign, "ana", HAND), scripted(campaign, "ben")
    ana.take()
    source, piece = campaign.sources.get(), campaign.pieces.first()
    assert ben.client.get(ana.clips[0]).status_code == 404
    assert ben.client.post(ana.path, {"answer": HAND(ana.frames)}).status_code == 404
    for path in (f"media/{source.footage_id}/proxy", f"pieces/{piece.id}/clips/1", "campaigns/"):
        assert ana.client.get(f"{API}/{path}").status_code == 401
    ana.send()
    assert ana.client.get(ana.clips[0]).status_code == 404


def test_a_worker_id_opens_nothing_until_the_owner_readmits_it(project, scripted, api):
    campaign = described_campaign(project)
    first = scripted(campaign, "Ana")
    held, again = first.take(), {"secret": campaign.annotator_secret, "worker": " ANA "}
    assert refusal(APIClient().post(f"{API}/crowd/join/", again))[0] == 409
    api.post(f"{API}/annotators/{campaign.annotators.get().id}/readmit/")
    assert scripted(campaign, "ana").take()["id"] == held["id"]
    assert first.client.post(f"{API}/crowd/next/").status_code == 401


def test_a_pause_and_new_links_stop_newcomers(project, scripted, api):
    campaign = described_campaign(project)
    ana, path = scripted(campaign, "ana", HAND), f"{API}/campaigns/{campaign.id}/"
    ana.take()
    api.patch(path, {"paused": True, "completion_code": "C0FFEE"})
    ana.send()
    step = ana.step()
    assert (step["assignment"], step["waiting"], step["code"]) == (None, True, "C0FFEE")
    assert APIClient().get(api.post(f"{path}links/").json()["annotator_url"]).status_code == 200
    assert APIClient().get(f"/annotate/{campaign.annotator_secret}/").status_code == 404


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ([[0, 0]] * 99, "each of the 100 frames"),
        ([[0, 0]] * 99 + [None], "frame 99 has no mark"),
        ([[0, 91]] * 100, "answer: marks"),
        ([2] * 100, "names nothing"),
        ([-1] * 100, "names nothing"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(project, scripted, marks, message):
    ana = scripted(described_campaign(project, 1), "ana")
    ana.take()
    status, said = refusal(ana.send({"marks": marks}))
    assert (status, message in said) == (400, True), said


def test_deleting_footage_removes_its_pieces_and_a_campaign_keeps_its_labels(
    project, scripted, api, committing
):
    kept, lost = (described_campaign(project, 1, people_per_piece=1, name=n) for n in "AB")
    for campaign in (kept, lost):
        scripted(campaign, "ana", HAND).work()
    clips, footage = [piece.clips[0] for piece in Piece.objects.all()], kept.sources.get().footage
    with committing():
        api.delete(f"{API}/footage/{lost.sources.get().footage_id}/")
        api.delete(f"{API}/campaigns/{kept.id}/")
    assert not Piece.objects.exists()
    assert not any(map(store().exists, clips))
    assert Label.objects.get().footage == footage
