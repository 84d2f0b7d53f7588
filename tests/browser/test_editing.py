"""From footage to a download, for both jobs."""

import json
import re

import pytest
from playwright.sync_api import expect

from shotcaller.multicam.direct.styles import STYLES
from tests.support.browser import button, choose_files, download, section
from tests.support.meetings import clocked, simulate, write_camera, write_sound
from tests.support.programs import streams
from tests.support.spheres import film


def picture_size(path):
    return streams(path)[0]["width"], streams(path)[0]["height"]


def assert_plays(page):
    player = page.get_by_label("The edit", exact=True)
    player.evaluate("video => { video.muted = true; return video.play(); }")
    expect(player).not_to_have_js_property("currentTime", 0)
    player.evaluate("video => video.pause()")


def test_a_360_clip_becomes_an_upright_video(tabs, owner, team, tmp_path):
    clip = film(tmp_path / "run.mp4", 2, lambda seconds: (20 * seconds, -8, 26))
    page = tabs.open(f"/teams/{team}/", owner)
    button(page, "New project").click()
    page.keyboard.type("Skate park\n")
    choose_files(page, [clip])
    button(page, "Make an edit from 1 file").click()
    expect(page.get_by_role("radio", name="360° pilot")).to_be_checked()
    page.get_by_role("radio", name="9:16").check()
    page.get_by_text("More options").click()
    page.get_by_label("Camera rolled clockwise").fill("2")
    page.get_by_label("Resolution").select_option("360")
    button(page, "Start the edit").click()

    expect(section(page, "Footage").get_by_role("progressbar")).to_have_count(0)
    button(page, "Preview run.mp4").click()
    expect(page.get_by_role("dialog").locator("video")).to_have_js_property("readyState", 4)
    expect(button(page, re.compile("Go to"))).to_have_count(10)
    page.keyboard.press("Escape")
    section(page, "Edits").get_by_role("link", name="run").click()
    assert_plays(page)
    expect(section(page, "Shots")).to_contain_text("Follows")
    expect(section(page, "Overview").get_by_role("img")).to_have_js_property("naturalWidth", 1600)
    links = section(page, "Downloads").get_by_role("link").all()
    files = {path.suffix: path for path in (download(page, link, tmp_path) for link in links)}
    timelines = {".xml", ".fcpxml", ".edl", ".otio", ".mlt", ".kdenlive"}
    assert set(files) == {".mp4", ".csv", ".json", *timelines}
    assert picture_size(files[".mp4"]) == (360, 640)
    assert len(files[".csv"].read_text().splitlines()) == 1 + 30
    assert json.loads(files[".json"].read_text())["sources"][0]["level"] == [0, 2]


@pytest.fixture
def conversation(tmp_path):
    meeting = simulate([("ana", 0.5, 5), ("ben", 5.5, 10), ("ana", 10.5, 15)])
    return [
        write_camera(tmp_path / "cam_ana.mov", meeting.room("ana"), colour="red"),
        write_camera(tmp_path / "cam_ben.mov", clocked(meeting.room("ben"), -1), colour="blue"),
        write_sound(tmp_path / "mic_ana.wav", meeting.microphone("ana")),
        write_sound(tmp_path / "mic_ben.wav", meeting.microphone("ben")),
        write_camera(tmp_path / "stray.mov", seconds=1),
    ]


def test_a_conversation_is_cut_as_corrected(tabs, owner, project, conversation, tmp_path):
    tabs.expect_errors("400")
    page = tabs.open(f"/projects/{project}/", owner)
    choose_files(page, conversation)
    button(page, "Make an edit from 5 files").click()
    expect(page.get_by_role("radio", name="Multi-camera cut")).to_be_checked()
    page.reload()
    button(page, "Review").click()
    expect(page.get_by_label("Notices")).to_contain_text("stray.mov")
    styles = page.get_by_label("Style", exact=True).locator("option")
    assert styles.evaluate_all("all => all.map(option => option.value)") == list(STYLES)

    def chip(file, name):
        return button(page.get_by_label(f"People of {file}"), re.compile(name, re.IGNORECASE))

    expect(chip("mic_ana.wav", "ana")).to_have_attribute("aria-pressed", "true")
    chip("cam_ana.mov", "ana").click()
    expect(page.get_by_label("Role of stray.mov")).to_have_value("unused")
    button(page, "Start the edit").click()
    expect(page.get_by_role("alert")).to_have_text("cam_ana.mov: say whose camera this is")
    chip("cam_ana.mov", "ben").click()
    chip("cam_ben.mov", "ben").click()
    chip("cam_ben.mov", "ana").click()
    page.get_by_label("Name of person 1").fill("Anaïs")
    page.get_by_label("Start of cam_ben.mov").fill("-0.8")
    button(page, "Start the edit").click()

    section(page, "Edits").get_by_role("link", name="Episode 1").click()
    assert_plays(page)
    expect(section(page, "Shots")).to_contain_text("Anaïs")
    downloads = section(page, "Downloads")
    plan = json.loads(download(page, downloads.get_by_text(".json"), tmp_path).read_text())
    sources = {source["id"]: source for source in plan["sources"]}
    shown = [sources[shot["source"]] for shot in plan["shots"]]
    assert [source["path"] for source in shown] == ["cam_ben.mov", "cam_ana.mov", "cam_ben.mov"]
    assert shown[0]["offset"] - shown[1].get("offset", 0) == pytest.approx(-0.8, abs=0.02)
    video = download(page, page.get_by_role("link", name="Download video"), tmp_path)
    assert [stream["codec_type"] for stream in streams(video)] == ["video", "audio"]

    button(page, "New version").click()
    page.get_by_role("radio", name="1:1").check()
    page.get_by_label("Render the video").uncheck()
    button(page, "Make the version").click()
    expect(page.get_by_text("1080×1080")).to_be_visible()
    expect(page.get_by_text("This version has no video yet")).to_be_visible()
    page.get_by_label("Version", exact=True).select_option("1")
    expect(page.get_by_label("The edit", exact=True)).to_be_visible()


def test_a_failed_job_says_why_and_can_be_tried_again(tabs, owner, project, flat_clip):
    job = owner.wait(owner.post("jobs/", kind="pilot", footage=[owner.upload(project, flat_clip)]))
    page = tabs.open(f"/projects/{project}/", owner)
    expect(section(page, "Jobs")).to_contain_text(job["error"])
    with page.expect_response(re.compile("retry")):
        button(page, "Retry").click()
    assert owner.wait(job)["finished_at"] > job["finished_at"]
    button(page, "Dismiss").click()
    expect(section(page, "Jobs")).to_be_hidden()


def test_a_running_job_shows_its_stage_and_can_be_cancelled(tabs, owner, import_edit, tmp_path):
    long_clip = write_camera(tmp_path / "long.mp4", seconds=600, rate=1)
    edit = import_edit([{"start": 0, "end": 25 * 600}], file=long_clip, size=(1920, 1080))
    page = tabs.open(f"/edits/{edit}/", owner)
    button(page, "Render the video").click()
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", re.compile(r"\d"))
    expect(page.get_by_text("Rendering")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()
    assert owner.get("jobs/", edit=edit)["results"][0]["state"] == "cancelled"


def test_the_keyboard_steps_through_shots_in_the_programmes_time(tabs, owner, import_edit):
    shots = [{"start": 0, "end": 25, "reason": "First"}, {"start": 50, "end": 99, "reason": "Next"}]
    page = tabs.open(f"/edits/{import_edit(shots)}/", owner)
    button(page, "Render the video").press("Enter")
    player = page.get_by_label("The edit", exact=True)
    expect(player).to_have_js_property("readyState", 4)
    button(page, re.compile("First")).press("ArrowDown")
    expect(button(page, re.compile("Next"))).to_be_focused()
    assert int(25 * player.evaluate("video => video.currentTime")) == 25


def test_timelines_point_to_the_users_own_folder(tabs, owner, import_edit, tmp_path):
    page = tabs.open(f"/edits/{import_edit([{'start': 0, 'end': 50}])}/", owner)
    page.get_by_label("Footage folder").fill("/Volumes/R&D #2")
    page.reload()
    timeline = download(page, page.get_by_text(".fcpxml"), tmp_path)
    assert "/Volumes/R%26D%20%232/take.mp4" in timeline.read_text()
