"""A 360° camera on the table, from its upload to a correction."""

from playwright.sync_api import expect

from tests.support.browser import button, choose_files, section
from tests.support.reviewing import Room
from tests.support.services import wait_until
from tests.support.tables import four_at_a_table


def test_a_table_is_proposed_cut_and_corrected(tabs, owner, project, data, tmp_path):
    table = four_at_a_table(tmp_path, data)
    page = tabs.open(f"/projects/{project}/", owner)
    choose_files(page, [table.sphere, *table.mics])
    button(page, "Make an edit from 5 files").click()
    expect(page.get_by_label("Role of room.mov")).to_have_value("sphere")
    page.get_by_text("More options").click()
    page.get_by_label("Mark the whiteboard").fill("-10, 5, 40, 20")
    page.get_by_label("Render the video").uncheck()
    button(page, "Start the edit").click()

    section(page, "Edits").get_by_role("link", name="Episode 1").click()
    expect(section(page, "Shots")).to_contain_text("Dev holds the floor")
    expect(button(page, "Render the cameras")).to_be_visible()
    listed = f"footage/?project={project}"
    wait_until(lambda: all(f["proxy_url"] for f in owner.get(listed)["results"]), "proxies")
    page.get_by_role("link", name="Review").click()
    room = Room(page)
    frame = room.click_timeline(0.3)
    expect(button(page, "Take Ana")).to_have_attribute("aria-pressed", "true")
    button(page, "Take whiteboard").click()
    room.settle(frame, version=2)
    expect(button(page, "Take whiteboard")).to_have_attribute("aria-pressed", "true")
