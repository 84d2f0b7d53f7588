import json

import pytest
from scipy.stats import binomtest

from shotcaller_annotation.preferences import Comparison
from tests.support.annotating import described_campaign
from tests.web.furniture import API


def test_edits_are_shown_blind_in_either_order_and_counted_by_which_they_are(
    project, scripted, api
):
    campaign = described_campaign(project, 10, task="preference", people_per_piece=3)
    firsts = set()
    for name, likes in (("a", "ours"), ("b", "ours"), ("c", "theirs")):
        person = scripted(campaign, name)
        while held := person.take():
            assert not {"ours", "theirs"} & set(json.dumps(held).lower().replace('"', " ").split())
            firsts.add(first := person.clip())
            assert person.clip(1) != first
            ties = name == "c" and person.step()["done"] < 4
            person.send({"prefers": "neither" if ties else "first" if first == likes else "second"})
    assert firsts == {"ours", "theirs"}
    (result,) = api.get(f"{API}/campaigns/{campaign.id}/report/").json()["comparisons"]
    assert (result["wins"], result["losses"], result["ties"], result["people"]) == (20, 6, 4, 3)
    assert not campaign.annotators.exclude(standing="good").exists()


@pytest.mark.parametrize(("wins", "losses"), [(20, 6), (6, 20), (5, 5), (1, 0), (5200, 4800)])
def test_the_p_value_is_that_of_the_two_tailed_binomial_test(wins, losses):
    found = Comparison("a", "b", wins, losses, 3, 1).p_value
    assert found == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_with_no_votes_nothing_is_significant():
    assert Comparison("a", "b", 0, 0, 0, 0).p_value == 1
