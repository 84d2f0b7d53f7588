"""Correcting both kinds of edit as a reviewer does."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import meetings
from tests.support.browser import button, download
from tests.support.reviewing import Room
from tests.support.services import wait_until
from tests.support.spheres import film

SMALL = 1180, 680
# Taps whatever the page sends to the speakers.
LISTEN = """const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (to, ...rest) {
  if (to === this.context.destination) {
    connect.call(this, (window.ear = new AnalyserNode(this.context)));
  }
  return connect.call(this, to, ...rest);
}; null"""
HEARS = """() => { const sound = new Float32Array(2048); window.ear?.getFloatTimeDomainData(sound);
  return Math.max(...sound) > 0.01; }"""


@pytest.fixture
def direct(owner, project):
    def make(kind, files, **options):
        footage = [owner.upload(project, file) for file in files]
        job = owner.post("jobs/", kind=kind, footage=footage, options=options | {"render": False})
        job = owner.wait(job)
        edit = job["edit"]
        assert edit, job["error"]
        listed = f"footage/?project={project}"
        wait_until(lambda: all(f["proxy_url"] for f in owner.get(listed)["results"]), "proxies")
        return edit, lambda: owner.get(f"edits/{edit}/plan.json")

    return make


def test_one_click_follows_someone_else_and_a_drag_pins_the_view(tabs, owner, direct, tmp_path):
    clip = film(tmp_path / "run.mp4", 3, lambda t: (25 * t, -8, 40), still=[(178, -6, 26)])
    edit, plan = direct("pilot", [clip], size="320x180")
    page = tabs.open(f"/edits/{edit}/", owner, size=SMALL)
    page.get_by_role("link", name="Review").click()
    room = Room(page)
    assert abs(plan()["shots"][0]["view"][0]["yaw"]) < 90
    frame = room.click_timeline(0.5)
    page.wait_for_selector("[data-boxes]:not([data-boxes='0'])")
    room.point(-179, -4)
    room.settle(frame, version=2)
    last = plan()["shots"][-1]
    assert last["start"] == frame and abs(last["view"][0]["yaw"]) > 170
    expect(page.get_by_label("This shot")).to_contain_text("pinned")

    room.press("c")
    room.settle(version=3)
    assert len(plan()["shots"]) == 1
    room.press("Control+z")
    room.settle(version=4)
    assert plan()["shots"][-1] == last

    room.press("Home", "ArrowRight")
    room.settle(1)
    room.drag(room.on_panorama(0, 0), room.on_panorama(-30, 20))
    room.settle(version=5)
    page.mouse.wheel(0, -300)
    room.settle(version=6)
    pin = plan()["pins"][-1]
    key = next(key for key in plan()["shots"][0]["view"] if key["frame"] == 1)
    assert (pin["yaw"], pin["pitch"]) == pytest.approx((-30, 20), abs=1)
    assert [key[k] for k in ("yaw", "pitch", "fov")] == pytest.approx(
        [pin[k] for k in ("yaw", "pitch", "fov")], abs=0.01
    )

    room.press("i", "End", "ArrowLeft", "o", "t")
    button(page, "9:16").click()
    room.settle(version=8)
    assert (plan()["shots"][0]["start"], plan()["shots"][-1]["end"]) == (1, 44)
    height, width, _ = room.picture().shape
    assert plan()["size"] == [180, 320] and width / height == pytest.approx(9 / 16, abs=0.01)

    button(page, "Export").click()
    button(page, "Render the video").click()
    assert (
        download(page, page.get_by_role("link", name=re.compile(r"\.mp4")), tmp_path).name
        == "run v8.mp4"
    )


def shown_colour(room):
    return "RGB"[int(np.argmax(room.picture().mean(axis=(0, 1))))]


def test_two_people_correct_a_meeting_and_share_it(tabs, owner, colleague, team, direct, tmp_path):
    meeting = meetings.simulate([("Ana", 0.5, 7), ("Ben", 7.5, 14)], seconds=14)
    files = [
        meetings.write_sound(tmp_path / f"mic_{n}.wav", meeting.microphone(n))
        for n in meeting.people
    ]
    for name, colour in ("Ana", "red"), ("Ben", "blue"):
        files.append(meetings.write_camera(tmp_path / f"cam_{name}.mov", seconds=14, colour=colour))
    edit, plan = direct("cut", files, synced=True, heads=False)
    page = tabs.open(f"/edits/{edit}/review/", owner, size=SMALL)
    page.evaluate(LISTEN)
    room = Room(page)
    colleague.join(team, "editor", owner)
    page.wait_for_selector("[data-evidence]")
    expect(page.get_by_label("This shot")).to_contain_text("Ana holds the floor")
    room.press("Space")
    page.wait_for_function(HEARS)
    room.press("k", "Home")
    room.settle(0)
    assert shown_colour(room) == "R"
    room.press("2")
    room.settle(version=2)
    assert shown_colour(room) == "B" and {s["source"] for s in plan()["shots"]} == {"cam_Ben"}

    colleague.post(f"edits/{edit}/corrections/", pins=["remove=12-13"])
    room.settle(version=3)
    room.press("Control+z")
    room.settle(version=4)
    assert shown_colour(room) == "R" and [pin["kind"] for pin in plan()["pins"]] == ["remove"]

    room.drag(room.on_timeline(plan()["shots"][1]["start"] / 350, 45), room.on_timeline(0.3, 45))
    assert room.settle(version=5) == plan()["shots"][1]["start"] == pytest.approx(105, abs=1)

    button(room.tab("Versions"), "Compare with version 1").click()
    differences = page.get_by_role("list", name="Differences").get_by_role("listitem")
    expect(differences).to_contain_text(["Ben in place of Ana", "Left out"])
    room.press("b")
    room.settle(version=1)
    assert shown_colour(room) == "R"
    button(page, "Stop comparing").click()
    button(page, re.compile("^1 The first edit")).click()
    button(page, "Restore this version").click()
    room.settle(version=6)
    assert plan()["pins"] == []

    frame = room.click_timeline(0.45)
    room.press("Shift+Digit2")
    room.settle(version=7)
    assert plan()["shots"][1]["start"] == frame
    room.press("Control+z", "Control+Shift+z", "Control+z")
    room.settle(version=10)
    assert plan()["pins"] == []

    room.tab("People").get_by_label("Microphone of Ana").select_option(label="mic_Ben.wav")
    room.settle(version=11)
    assert plan()["shots"][0]["source"] == "cam_Ben"
    room.tab("Style").get_by_label("Shortest shot", exact=True).fill("8")
    room.settle(version=12)
    assert plan()["style"]["shortest_shot"] == 8

    button(page, "Approve").click()
    expect(page.get_by_text("Approved by Ana")).to_be_visible()
    button(page, "Share").click()
    page.get_by_label("Open the review room too").check()
    button(page, "Make a link").click()
    guest = Room(tabs.open(page.get_by_label("Secret").input_value(), size=SMALL))
    guest.press("1")
    assert shown_colour(guest) == "B"
    expect(guest.page.get_by_role("tab")).to_have_text(["Check", "Shots", "Pins"])
    button(page, "Done").click()
    button(page, "Share").click()
    button(page, "Revoke").click()
    expect(page.get_by_role("list", name="Links")).to_have_count(0)
    tabs.expect_errors("404")
    assert guest.page.reload().status == 404
