"""Scripted annotators on simulated 360° footage."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from shotcaller.geometry import sphere
from shotcaller_training.pilot.evaluation.metrics import overlap
from tests.support.annotating import rider, write_park
from tests.support.annotating_pages import Scripted, lagging, start_campaign, upload_with_proxy
from tests.support.browser import button, download, section

RATE, SECONDS, FRAMES = 10, 6, 20


@pytest.fixture(scope="module")
def park(owner, tmp_path_factory):
    """Watched once, for all the tests."""
    project = owner.post("projects/", team=owner.post("teams/", name="Skaters")["id"], name="Park")
    file = write_park(tmp_path_factory.mktemp("park") / "park.mp4", [SECONDS], rate=RATE)
    return project["id"], upload_with_proxy(owner, project["id"], file)


@pytest.fixture
def start(owner, park):
    def start(**settings):
        fixed = {"task": "salient", "footage": [park[1]], "known_labels": "ignore"}
        return start_campaign(owner, park[0], **fixed, **settings)

    return start


def labels_of(owner, footage):
    rows = owner.get(f"footage/{footage}/labels.json")["labels"]
    return {row["frame"]: (row["yaw"], row["pitch"]) for row in rows}


def mo_of(labels, frames):
    """A frame with no label counts as a miss."""
    known = [frame for frame in frames if frame in labels]
    truth = sphere.direction(*np.array([rider(frame / RATE)[:2] for frame in known]).T)
    return overlap(sphere.direction(*np.array([labels[f] for f in known]).T), truth).sum() / len(
        frames
    )


def test_two_careless_of_five_scripted_annotators_are_found(tabs, owner, park, start, tmp_path):
    campaign, random = start(people_per_piece=5, piece_seconds=2), np.random.default_rng(0)

    def careful(first):
        return np.array(lagging(first, FRAMES, RATE, 0.3))[:, :2] + random.normal(0, 2, (FRAMES, 2))

    hands = {
        "idle": lambda first: [(0, 20)] * FRAMES,
        "ada": careful,
        "scribbler": lambda first: random.uniform((-170, -60), (170, 60), (FRAMES, 2)),
        "bo": careful,
        "cy": careful,
    }
    for worker, hand in hands.items():
        person = Scripted(tabs, campaign["annotator_url"], worker)
        for number in (1, 2, 3):
            person.wait_for_piece(number)
            person.follow(hand(person.shown_frame()), RATE)
            person.send()
        expect(person.page.get_by_label("Completion code")).to_have_value(re.compile(r"\w{10}"))
        person.page.close()

    page = tabs.open(f"/campaigns/{campaign['id']}/", owner)
    careless = section(page, "People").get_by_role("row").filter(has_text="Careless")
    expect(careless.get_by_role("rowheader")).to_have_count(2)
    assert set(careless.get_by_role("rowheader").all_inner_texts()) == {"idle", "scribbler"}
    expect(section(page, "Progress")).to_contain_text("3 accepted")
    payroll = download(page, section(page, "People").get_by_role("link", name="CSV"), tmp_path)
    print(payroll.read_text(), f"MO {(mo := mo_of(labels_of(owner, park[1]), range(60))):.3f}")
    assert mo >= 0.9


def test_a_click_follows_an_object_over_the_seam_and_a_checker_corrects_it(
    tabs, owner, park, start
):
    campaign = start(people_per_piece=1, checks=1, piece_seconds=SECONDS)
    ana = Scripted(tabs, campaign["annotator_url"], "ana")
    ana.wait_for_piece(1)
    button(ana.page, "0.25×").click()
    ana.click((170, 50))
    expect(ana.page.get_by_text("Keep the pointer on it")).to_be_visible()
    ana.page.mouse.move(*ana.places([(205, 50)])[0])
    ana.page.mouse.move(*ana.places([(214, 50)])[0])
    expect(ana.page.get_by_text("Paused.")).to_be_visible()
    scene = ana.page.locator(".scene").bounding_box()
    assert ana.places([(-155, 0)])[0][0] == pytest.approx(scene["x"] + scene["width"] / 2, abs=5)
    ana.page.keyboard.press("z")
    expect(ana.page.get_by_text("6.0 s still to mark")).to_be_visible()
    for _ in range(4):
        ana.page.keyboard.press("d")
    ana.wait_for_frame(0)
    button(ana.page, "2×").click()
    ana.click(rider(0))
    expect(ana.page.get_by_text("Every frame is marked")).to_be_visible()
    ana.page.reload()
    ana.wait_for_piece(1)
    ana.send()

    ben = Scripted(tabs, campaign["checker_url"], "ben")
    ben.wait_for_piece(1)
    expect(button(ben.page, re.compile("^Approve"))).to_be_disabled()
    ben.page.get_by_label("Frame", exact=True).fill("50")
    ben.wait_for_frame(50)
    ben.page.keyboard.press("n")
    ben.wait_for_frame(59)
    ben.send("Send the correction")
    labels = labels_of(owner, park[1])
    assert [frame for frame, (yaw, _) in labels.items() if yaw is None] == list(range(50, 60))
    assert mo_of(labels, range(50)) >= 0.9


def test_the_owner_starts_a_campaign_makes_gold_and_moves_labels(tabs, owner, park, tmp_path):
    page = tabs.open(f"/projects/{park[0]}/", owner)
    page.get_by_role("link", name="Annotation").click()
    (file := tmp_path / "park.csv").write_text("Frame;Yaw;Pitch\n0;12,5;3\n")
    button(page, "Import").click()
    page.get_by_label("CSV or JSON file").set_input_files(file)
    button(page.get_by_role("dialog"), "Import").click()
    expect(page.get_by_text("Imported labels for 1 frame.")).to_be_visible()
    assert (
        "0,12.5,3.0" in download(page, page.get_by_role("link", name="CSV"), tmp_path).read_text()
    )

    button(page, "New campaign").click()
    page.get_by_label("Instructions").fill("Follow the <b>rider</b>.")
    page.get_by_label("Longest piece").fill("3")
    page.get_by_label("Pieces that have labels").select_option("ignore")
    button(page, "Start the campaign").click()
    link = page.get_by_label("Link for annotators").input_value()
    page.get_by_role("link", name=re.compile("^0:00")).click()
    expect(page.get_by_text("3.0 s still to mark")).to_be_visible()
    page.keyboard.press("n")
    button(page, "Accept this answer").click()
    expect(section(page, "Pieces").get_by_role("cell", name="Gold")).to_be_visible()

    ana = Scripted(tabs, link, "ana")
    ana.wait_for_piece(1)
    expect(ana.page.get_by_text("Follow the <b>rider</b>.")).to_be_visible()
    expect(ana.page.get_by_text("Qualifying piece")).to_be_visible()
    ana.page.keyboard.press("n")
    button(ana.page, re.compile("^Send")).click()
    expect(ana.page.get_by_text("You have qualified.")).to_be_visible()


def test_a_label_lands_on_the_frame_shown_after_any_seek(tabs, owner, project, tmp_path):
    """At 29.97 frames a second, with frames missing, and a first timestamp of 0.066 s."""
    uneven = "-vf", "select='mod(n,7)-3'", "-vsync", "vfr", "-output_ts_offset", 0.066
    file = write_park(tmp_path / "uneven.mp4", [2.4], *uneven, rate="30000/1001", width=320)
    footage = upload_with_proxy(owner, project, file)
    settings = {"task": "salient", "footage": [footage], "people_per_piece": 1, "piece_seconds": 2}
    ana = Scripted(tabs, start_campaign(owner, project, **settings)["annotator_url"], "ana")
    stamped = {}
    for number in (1, 2):
        ana.wait_for_piece(number)
        ana.page.keyboard.press("n")
        expect(ana.page.get_by_text("Every frame is marked")).to_be_visible()
        for frame in (26, 4, 18, 13, 21):
            ana.page.get_by_label("Frame", exact=True).fill(str(frame))
            ana.wait_for_frame(frame)
            # A missing frame is filled with the one before it, whose number it then shows.
            if (shown := ana.shown_frame()) % 7 != 2:
                stamped[shown] = shown - 100
                ana.page.keyboard.down("Shift")
                ana.click((shown - 100, 60))
                ana.page.keyboard.up("Shift")
                ana.wait_for_frame(frame + 1)
        ana.send()
    pointed = {frame: yaw for frame, (yaw, _) in labels_of(owner, footage).items() if yaw}
    assert len(stamped) >= 6
    assert pointed == pytest.approx(stamped, abs=0.9)
