"""Teaching a house style from the page."""

from playwright.sync_api import expect

from tests.support.browser import button, section
from tests.support.editors import write_talk
from tests.support.services import wait_until


def test_an_edl_teaches_a_model_that_is_promoted_from_its_scores_and_rolled_back(
    tabs, owner, project, tmp_path
):
    files = [owner.upload(project, path) for path in write_talk(tmp_path, 0, 40).values()]
    options = {"synced": True, "heads": False, "render": False}
    job = owner.post("jobs/", kind="cut", footage=files, options=options)
    wait_until(lambda: owner.get(f"jobs/{job['id']}/")["finished_at"], "the cut")

    page = tabs.open(f"/projects/{project}/", owner)
    page.get_by_role("link", name="Models").click()
    style, dialog = section(page, "House style"), page.get_by_role("dialog")
    button(style, "Add an EDL").click()
    dialog.get_by_label("CMX 3600 file").set_input_files(tmp_path / "cut.edl")
    button(dialog, "Add EDL").click()
    expect(style).to_contain_text("To learn from in this project: 1 EDL")

    def shortened(route):
        given = route.request.post_data_json
        route.continue_(post_data=given | {"options": given["options"] | {"steps": 5}})

    page.route("**/api/v1/models/", shortened)
    button(style, "Train a house style").click()
    dialog.get_by_label("Name").fill("<b>Ours</b>")
    button(dialog, "Start training").click()
    button(style, "Scores").click()
    expect(dialog.get_by_role("img", name="Learning curve")).to_be_visible()
    expect(dialog).to_contain_text("There is only one video")
    expect(dialog.get_by_role("row", name="Style paper")).to_be_visible()
    page.screenshot(path=tmp_path / "scores.png")
    button(dialog, "Promote, and use in this project").click()
    in_use = style.get_by_role("list", name="In use")
    expect(in_use).to_contain_text("Version 1, <b>Ours</b>")
    page.screenshot(path=tmp_path / "models.png")
    button(in_use, "Roll back").click()
    expect(in_use).to_contain_text("The shipped model")
