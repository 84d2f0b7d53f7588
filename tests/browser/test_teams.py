"""Roles, members, tokens and webhooks."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browser import button, section
from tests.support.server import Client

HOSTILE = "<img src=x onerror=\"alert('&')\">{{ 7 }}"
SHOT = {"start": 0, "end": 50}


def offered(page, path, ready):
    page.goto(path)
    expect(page.get_by_role("heading", name=ready, exact=True)).to_be_visible()
    expect(page.get_by_label("Loading")).to_have_count(0)
    names = "all => all.map(button => button.ariaLabel ?? button.textContent.trim())"
    return set(page.locator("main button.button").evaluate_all(names))


def test_each_role_is_offered_only_what_it_may_do(
    tabs, owner, colleague, team, project, import_edit
):
    edit = import_edit([SHOT])
    page = tabs.open("/", colleague.join(team, "viewer", owner))
    (member,) = [m for m in owner.get("members/", team=team)["results"] if m["name"] == "Ben"]

    def everything_as(role):
        owner.send("PATCH", f"members/{member['id']}/", json={"role": role})
        return (
            offered(page, f"/teams/{team}/", "Projects")
            | offered(page, f"/projects/{project}/", "Footage")
            | offered(page, f"/edits/{edit}/", "Shots")
            | offered(page, f"/teams/{team}/members/", "Members")
            | offered(page, f"/teams/{team}/integrations/", "Tokens")
        )

    assert everything_as("viewer") == {"New token"}
    as_editor = everything_as("editor")
    assert {"New project", "Choose files", "Delete take.mp4", "Render the video"} <= as_editor
    assert everything_as("owner") - as_editor == {
        *("Invite someone", "Remove Ana", "Remove Ben", "New webhook", "Revoke"),
        *("Rename the team", "Delete the team"),
    }


def test_an_annotator_and_a_stranger_are_told_where_they_stand(
    tabs, owner, colleague, team, project
):
    tabs.expect_errors("40[34]")
    page = tabs.open(f"/teams/{team}/", colleague.join(team, "annotator", owner))
    expect(page.get_by_text("You are an annotator in Northlight")).to_be_visible()
    expect(page.get_by_role("navigation")).to_have_count(0)
    assert page.goto(f"/projects/{project}/").status == 403
    expect(page.get_by_text("This needs the role of viewer")).to_be_visible()

    managing = tabs.open(f"/teams/{team}/members/", owner)
    button(managing, "Remove Ben").click()
    button(managing.get_by_role("dialog"), "Remove").click()
    expect(managing.get_by_text(colleague.email)).to_be_hidden()
    assert page.goto(f"/projects/{project}/").status == 404
    expect(page.get_by_role("heading")).to_have_text("There is nothing here")


def test_an_owner_changes_a_role_but_cannot_leave_the_team_without_one(
    tabs, owner, colleague, team
):
    tabs.expect_errors("409")
    colleague.join(team, "viewer", owner)
    page = tabs.open(f"/teams/{team}/members/", owner)
    page.get_by_label("Role of Ben").select_option("editor")
    expect(page.get_by_text("Ben is now editor")).to_be_visible()
    assert colleague.get(f"teams/{team}/")["role"] == "editor"
    page.get_by_label("Role of Ana").select_option("viewer")
    button(page, "Change the role").click()
    expect(page.get_by_role("alert")).to_contain_text("A team needs an owner")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Role of Ana")).to_have_value("owner")


def test_the_team_that_was_switched_to_is_remembered(tabs, owner, team):
    page = tabs.open("/account/", owner)
    button(page, "New team").click()
    page.keyboard.type("Second unit\n")
    expect(page.get_by_label("Switch team")).to_have_text("Second unit")
    page.get_by_label("Switch team").press("Enter")
    page.locator(f".menu a[href='/teams/{team}/']").press("Enter")
    expect(page.get_by_label("Switch team")).to_have_text("Northlight")
    page.goto("/")
    expect(page).to_have_url(f"/teams/{team}/")


def test_a_token_is_shown_once_and_works_until_revoked(tabs, server, owner, team, project):
    page = tabs.open(f"/teams/{team}/integrations/", owner)
    button(page, "New token").press("Enter")
    page.keyboard.type("Publisher\n")
    script = Client(server.url, page.get_by_label("Secret", exact=True).input_value())
    assert [row["id"] for row in script.get("projects/")["results"]] == [project]
    page.keyboard.press("Escape")
    expect(button(page, "New token")).to_be_focused()
    assert script.token not in page.content()
    button(page, "Revoke").click()
    button(page.get_by_role("dialog"), "Revoke").click()
    expect(page.get_by_text("No tokens yet")).to_be_visible()
    assert script.http.get(f"{script.api}projects/").status_code == 401


def test_a_webhook_to_this_machine_is_refused_in_the_dialog(tabs, server, owner, team):
    tabs.expect_errors("400")
    page = tabs.open(f"/teams/{team}/integrations/", owner)
    button(page, "New webhook").click()
    page.keyboard.type(f"{server.url}/healthz\n")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("private")


@pytest.mark.parametrize("width", [390, 1440])
def test_hostile_and_long_names_stay_text_within_the_page(
    tabs, owner, team, project, import_edit, flat_clip, tmp_path, width
):
    name = (HOSTILE + "W" * 100)[:100]
    file = shutil.copy(flat_clip, tmp_path / f"{name}.mp4")
    edit = import_edit([SHOT | {"reason": f"</script>{name}"}], f"</script></title>{name}", file)
    for path in (f"teams/{team}/", f"projects/{project}/"):
        owner.send("PATCH", path, json={"name": name})
    owner.post("tokens/", team=team, name=name)
    invitation = owner.post("invitations/", team=team, role="viewer", note=name)
    page = tabs.open("/account/", owner, size=(width, 800))
    for path, last_drawn in {
        f"/teams/{team}/": "1 edit",
        f"/projects/{project}/": "Imported plan",
        f"/edits/{edit}/": "1 of 1 shot",
        f"/teams/{team}/members/": "Unused invitations",
        f"/teams/{team}/integrations/": "never used",
        invitation["url"]: "invites you",
    }.items():
        page.goto(path)
        expect(page.get_by_role("main")).to_contain_text(last_drawn)
        expect(page.get_by_role("main")).to_contain_text(HOSTILE)
        expect(page.locator("img[src=x]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == width, path


def test_a_project_is_renamed_and_deleted(tabs, owner, team, project):
    page = tabs.open(f"/projects/{project}/", owner)
    button(page, "Rename the project").press("Enter")
    page.keyboard.type("Finale\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Finale")
    expect(page).to_have_title(re.compile("^Finale"))
    expect(section(page, "Edits")).to_contain_text("No edits yet")
    tabs.expect_errors("404")
    button(page, "Delete the project").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_text("No projects yet")).to_be_visible()
