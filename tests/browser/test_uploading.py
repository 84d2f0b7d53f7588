"""Uploads, and all that can interrupt them."""

import hashlib
import os
import random

import pytest
from playwright.sync_api import expect

from tests.support.browser import button, choose_files, section
from tests.support.relay import Relay
from tests.support.services import wait_until

MIB = 2**20
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def padded(clip, path, seed):
    """The clip, made longer than one chunk by a box that players pass over."""
    filler = random.Random(seed).randbytes(36 * MIB)
    path.write_bytes(clip.read_bytes() + (len(filler) + 8).to_bytes(4) + b"free" + filler)
    return path


@pytest.fixture
def large(flat_clip, tmp_path):
    return padded(flat_clip, tmp_path / "GX010001.mp4", seed=1)


@pytest.fixture
def relay(server):
    with Relay(server.port, break_after=33 * MIB) as relay:
        yield relay


@pytest.fixture
def interrupted(tabs, relay, owner, project, large):
    """A page whose connection broke during the second chunk."""
    tabs.expect_errors("net::ERR_")
    page = tabs.open(f"/projects/{project}/", owner, url=relay.url)
    page.on("dialog", lambda leaving: leaving.accept())
    choose_files(page, [large])
    expect(page.get_by_text("Connection lost")).to_be_visible()
    return page


def assert_arrives_whole(page, owner, project, file):
    expect(page.get_by_role("button", name="Preview")).to_be_visible()

    def checksums():
        return [
            f["sha256"] for f in owner.get("footage/", project=project)["results"] if f["sha256"]
        ]

    assert wait_until(checksums, "a checksum") == [hashlib.sha256(file.read_bytes()).hexdigest()]


def test_an_upload_carries_on_after_a_dropped_connection_and_a_proxys_error(
    tabs, interrupted, relay, owner, project, large
):
    tabs.expect_errors("502")
    with interrupted.expect_response(lambda response: response.status == 502):
        interrupted.route("**/uploads/*/", lambda route: route.fulfill(status=502), times=1)
    relay.mend()
    assert_arrives_whole(interrupted, owner, project, large)
    assert relay.sent < 40 * MIB


def test_an_upload_carries_on_after_a_reload(interrupted, relay, owner, project, large):
    button(interrupted, "Pause").click()
    relay.mend()
    interrupted.reload()
    expect(interrupted.get_by_text("33.6 MB of 37.8 MB arrived")).to_be_visible()
    choose_files(interrupted, [large], "Resume")
    assert_arrives_whole(interrupted, owner, project, large)
    assert relay.sent < 40 * MIB
    expect(interrupted.get_by_role("list", name="Uploads")).to_be_hidden()


def test_another_file_of_the_same_name_size_and_date_is_not_joined_to_the_first(
    interrupted, relay, owner, project, large, flat_clip
):
    button(interrupted, "Pause").click()
    relay.mend()
    interrupted.reload()
    before = large.stat()
    twin = padded(flat_clip, large, seed=2)
    os.utime(twin, ns=(before.st_atime_ns, before.st_mtime_ns))
    choose_files(interrupted, [twin], "Resume")
    assert_arrives_whole(interrupted, owner, project, twin)


def test_dropped_files_that_cannot_be_used_say_why_and_can_be_cleared(tabs, owner, project):
    tabs.expect_errors("400")
    page = tabs.open(f"/projects/{project}/", owner)
    expect(button(page, "Choose files")).to_be_visible()
    page.evaluate(DROP, ["empty.mov", []])
    page.evaluate(DROP, ["notes.mp4", list(b"not a video")])
    expect(page.get_by_role("alert")).to_have_text("empty.mov: the file is empty")
    expect(page.get_by_text("Cannot be used")).to_be_visible()
    expect(page.locator(".tile .problem")).to_contain_text("notes.mp4: ")

    button(page, "Cancel the upload of empty.mov").click()
    button(page, "Delete notes.mp4").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(section(page, "Footage").get_by_role("listitem")).to_have_count(0)
    assert owner.get("footage/", project=project)["results"] == []
