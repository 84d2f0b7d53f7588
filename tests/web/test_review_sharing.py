"""Comments, approval and links."""

import gzip
import json

from django.test import Client

from shotcaller_web.files import responses
from tests.support.studio import make_member
from tests.web.furniture import API, BYTES, body, by_token, described_footage, plan_of


def add_version(api, edit, footage):
    answer = api.post(
        f"{API}/edits/{edit.id}/versions/", {"plan": plan_of(footage, shots=1), "base": 1}
    )
    assert answer.status_code == 201


def link_to(api, edit, **options):
    made = api.post(f"{API}/links/", {"edit": edit.id, **options}).json()
    return made["url"], f"{API}/links/{made['id']}/"


def test_a_viewer_comments_and_may_change_only_their_own(api, edit):
    viewer = by_token(make_member(edit.team, "viewer"))
    theirs, own = (
        f"{API}/comments/"
        + who.post(f"{API}/comments/", {"edit": edit.id, "frame": frame, "text": "Hm"}).json()["id"]
        + "/"
        for who, frame in ((api, 90), (viewer, 12))
    )
    assert viewer.delete(theirs).status_code == 403
    assert viewer.patch(own, {"resolved": True}).status_code == 200
    comments = api.get(f"{API}/edits/{edit.id}/activity/").json()["comments"]
    assert [(c["frame"], c["author_name"], c["resolved"]) for c in comments] == [
        (12, "Viewer", True),
        (90, "Owner", False),
    ]


def test_an_approval_is_of_one_version(api, edit, footage):
    approval = f"{API}/edits/{edit.id}/versions/1/approval/"
    assert [api.post(approval).status_code for _ in range(2)] == [200, 200]
    add_version(api, edit, footage)
    activity = api.get(f"{API}/edits/{edit.id}/activity/").json()
    assert activity["latest"]["number"] == 2 and [a["version"] for a in activity["approvals"]] == [
        1
    ]
    api.delete(approval)
    assert api.get(f"{API}/edits/{edit.id}/activity/").json()["approvals"] == []


def test_a_link_shows_the_latest_video_and_nothing_else(api, edit, footage):
    (url, _), guest = link_to(api, edit), Client()
    assert b"<video" in guest.get(url).content and body(guest.get(f"{url}video")) == BYTES
    for path in ("room/", "evidence/", f"proxy/{footage.id}"):
        assert guest.get(url + path).status_code == 404
    add_version(api, edit, footage)
    assert guest.get(f"{url}video").status_code == 404 and b"no video yet" in guest.get(url).content


def test_a_link_to_the_room_reaches_only_the_edits_footage_until_it_is_revoked(api, edit, footage):
    (url, row), guest = link_to(api, edit, shows_footage=True), Client()
    proxy = guest.get(f"{url}room/").json()["proxies"]["s0"]["url"]
    assert body(guest.get(proxy)) == BYTES
    other = described_footage(edit.project, "other.mov")
    assert guest.get(f"{url}proxy/{other.id}").status_code == 404
    assert guest.post(url).status_code == 405
    assert url.split("/")[-2] not in api.get(f"{API}/links/").content.decode()
    api.delete(row)
    for address in (url, f"{url}video", f"{url}room/", f"{url}evidence/", proxy):
        assert guest.get(address).status_code == 404


def test_the_room_is_packed_for_a_network_and_holds_the_stored_plan(api, edit):
    far = {"REMOTE_ADDR": "192.0.2.7", "HTTP_ACCEPT_ENCODING": "gzip"}
    room = json.loads(
        gzip.decompress(api.get(f"{API}/edits/{edit.id}/versions/1/room/", **far).content)
    )
    assert room["plan"] == json.loads(edit.latest.plan)


def test_a_player_gets_a_proxy_in_pieces_so_that_it_holds_no_connection(api, footage, monkeypatch):
    monkeypatch.setattr(responses, "LONGEST_PROXY_RANGE", 100)
    answer = api.get(f"{API}/media/{footage.id}/proxy", HTTP_RANGE="bytes=5-")
    assert answer["Content-Range"] == "bytes 5-104/1024" and body(answer) == BYTES[5:105]
    assert "no-store" in answer["Cache-Control"]
