"""One server and its first user for all the tests; a new team and project for each."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PATIENCE_MS, Person, Tabs, launch
from tests.support.meetings import write_camera
from tests.support.server import Client, Server
from tests.support.services import wait_until

expect.set_options(timeout=PATIENCE_MS)


# Playwright keeps an event loop running, under which Django refuses the database to other tests.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def owner(server):
    return Person(server.url, "Ana").submit(server.setup_url, team_name="Studio")


@pytest.fixture(scope="session")
def colleague(server):
    """Give them a role with `colleague.join(team, role, owner)`."""
    return Person(server.url, "Ben")


@pytest.fixture
def team(owner):
    return owner.post("teams/", name="Northlight")["id"]


@pytest.fixture
def project(owner, team):
    return owner.post("projects/", team=team, name="Episode 1")["id"]


@pytest.fixture
def tabs(browser, server):
    """The test fails if a page logs an error or asks any other server for anything."""
    tabs, logged = Tabs(browser, server.url), len(server.log)
    yield tabs
    print(server.log[logged:])
    tabs.close()


@pytest.fixture(scope="session")
def flat_clip(tmp_path_factory):
    return write_camera(tmp_path_factory.mktemp("footage") / "take.mp4", seconds=4)


@pytest.fixture
def import_edit(server, owner, team, project, flat_clip):
    """Makes an edit that needs no director, from shots of `flat_clip`, as a script would."""
    script = Client(server.url, owner.post("tokens/", team=team, name="Importer")["secret"])

    def make(shots, name="Rough cut", file=flat_clip, size=(64, 36)):
        footage = owner.upload(project, file)
        wait_until(lambda: owner.get(f"footage/{footage}/")["state"] == "ready", "the check")
        source = {"id": "a", "path": owner.get(f"footage/{footage}/")["path"]}
        shots = [{"source": "a"} | shot for shot in shots]
        plan = {"rate": "25", "size": size, "sources": [source], "shots": shots}
        return script.post("edits/", project=project, name=name, plan=plan)["id"]

    return make
