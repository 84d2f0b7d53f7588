"""Scripted annotators on a meeting, and in a preference study."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.annotating import CAST
from tests.support.annotating_pages import Scripted, start_campaign, upload_with_proxy
from tests.support.browser import button, section
from tests.support.meetings import write_camera


@pytest.fixture
def make_edit(owner, project, tmp_path):
    sources = []
    for name, colour in (("Left", "red"), ("Right", "blue")):
        file = write_camera(tmp_path / f"{name}.mp4", seconds=2, colour=colour, rate=10)
        upload_with_proxy(owner, project, file)
        sources.append({"id": name, "camera": name, "path": file.name})

    def make(camera):
        shots = [{"source": camera, "start": 0, "end": 20}]
        plan = {"rate": "10", "size": [64, 36], "sources": sources, "shots": shots, "cast": CAST}
        return owner.post("edits/", project=project, name=f"All {camera}", plan=plan)

    return make


def test_cameras_are_chosen_by_key_and_a_stretch_is_redone(tabs, owner, project, make_edit):
    edit = make_edit("Left")["id"]
    campaign = start_campaign(owner, project, task="attention", edits=[edit], people_per_piece=1)
    ana = Scripted(tabs, campaign["annotator_url"], "ana")
    ana.wait_for_piece(1)
    for frame, key in ((0, "1"), (12, "2"), (5, "n")):
        ana.page.get_by_label("Frame", exact=True).fill(str(frame))
        ana.wait_for_frame(frame)
        ana.page.keyboard.press(key)
        ana.wait_for_frame(19)
    ana.page.keyboard.press("z")
    ana.send()
    rows = owner.send("GET", f"edits/{edit}/labels.csv").text.split()
    assert rows == ["start,end,camera", "0.0,1.2,Left", "1.2,2.0,Right"]


def test_a_preference_is_given_only_after_both_and_counts_for_the_right_edit(
    tabs, owner, project, make_edit
):
    edits = [make_edit(camera) for camera in ("Left", "Right")]
    for edit in edits:
        owner.wait(owner.post("jobs/", kind="render", edit=edit["id"]))
    pair = [edit["latest"]["id"] for edit in edits]
    campaign = start_campaign(owner, project, task="preference", pairs=[pair])
    page = Scripted(tabs, campaign["annotator_url"], "ana").page
    expect(button(page, "The first is better")).to_be_disabled()
    assert not re.search("Left|Right", page.content())
    button(page, "Play the first").click()
    expect(button(page, "The first is better")).to_be_enabled()
    first_is_red = page.locator("video").first.evaluate("""(video) => {
      const pen = document.createElement("canvas").getContext("2d");
      pen.drawImage(video, 0, 0);
      return pen.getImageData(9, 9, 1, 1).data[0] > 128;
    }""")
    button(page, f"The {'first' if first_is_red else 'second'} is better").click()
    expect(page.get_by_label("Completion code")).to_be_visible()
    result = section(tabs.open(f"/campaigns/{campaign['id']}/", owner), "Result")
    expect(result).to_contain_text(re.compile(r"1 win\s*0 ties\s*0 losses"))
