import base64
import errno
import hashlib
import os
import shutil
from types import SimpleNamespace

import pytest
from django.utils import timezone
from filelock import FileLock

from shotcaller_web.files.storage import store
from shotcaller_web.footage import uploads
from shotcaller_web.footage.models import Footage
from shotcaller_web.serving.upkeep import tidy
from tests.web.furniture import API, BYTES, CHUNK, begin, body, plan_of, refusal, send, upload


def encoded(value):
    return base64.b64encode(value if isinstance(value, bytes) else str(value).encode()).decode()


@pytest.fixture
def url(api, project):
    return begin(api, project)["Location"]


def offset(api, url):
    return int(api.head(url)["Upload-Offset"])


def test_a_file_arrives_in_chunks_as_a_tus_client_sends_it(api, project):
    name = encoded("Zoë & co.MOV")
    headers = {
        "Tus-Resumable": "1.0.0",
        "Upload-Length": str(len(BYTES)),
        "Upload-Metadata": f"project {encoded(project.id)},filename {name},flag,bytes /w==",
    }
    begun = api.post(f"{API}/uploads/", headers=headers)
    assert (begun.status_code, begun["Tus-Resumable"]) == (201, "1.0.0")
    url = begun["Location"]
    assert send(api, url, BYTES[:300])["Upload-Offset"] == "300"
    asked = api.head(url)
    assert [asked[h] for h in ("Upload-Offset", "Upload-Length", "Cache-Control")] == [
        "300",
        "1024",
        "no-store",
    ]
    assert asked["Upload-Metadata"] == headers["Upload-Metadata"]
    assert not project.job_set.exists()
    assert send(api, url, BYTES[300:], 300)["Upload-Offset"] == "1024"
    footage = api.get(f"{API}/footage/{begun.json()['id']}/").json()
    assert (footage["name"], footage["state"], footage["upload_url"]) == (
        "Zoë & co.MOV",
        "checking",
        None,
    )
    assert body(api.get(footage["original_url"])) == BYTES
    assert project.job_set.get().kind == "ingest"


def test_the_server_says_what_it_supports(api):
    supported = api.options(f"{API}/uploads/", headers={"Tus-Resumable": "0.2.2"})
    assert "termination" in supported["Tus-Extension"]
    assert api.post(f"{API}/uploads/", headers={"Tus-Resumable": "0.2.2"}).status_code == 412


def test_a_chunk_that_is_sent_twice_counts_once(api, project, url):
    send(api, url, BYTES[:300])
    assert refusal(send(api, url, BYTES[:300])) == (409, "The upload is at byte 300, not 0.")
    assert send(api, url, BYTES, 301).status_code == 409
    send(api, url, BYTES[300:], 300)
    assert send(api, url, bytes(724), 300).status_code == 409
    assert offset(api, url) == len(BYTES)
    assert project.job_set.count() == 1


def test_a_client_that_cannot_send_patch_posts_but_a_link_changes_nothing(api, url):
    assert api.get(url, headers={"X-HTTP-Method-Override": "DELETE"}).status_code == 405
    headers = {"X-HTTP-Method-Override": "PATCH", "Upload-Offset": "0"}
    assert api.post(url, BYTES[:300], content_type=CHUNK, headers=headers).status_code == 204
    assert offset(api, url) == 300


def test_an_upload_of_5_gb_resumes_and_is_served_past_32_bits(api, project, monkeypatch):
    """What arrived before the break is a hole in a sparse file."""
    monkeypatch.setattr(uploads, "_check_disk", lambda size: None)
    size, arrived = 5 * 10**9, 5 * 10**9 - len(BYTES)
    url, footage = begin(api, project, size)["Location"], Footage.objects.get()
    send(api, url, b"start")
    os.truncate(uploads.partial_file(footage), arrived + 7)
    Footage.objects.update(received=arrived)

    assert send(api, url, BYTES, offset(api, url))["Upload-Offset"] == str(size)
    tail = api.get(f"{API}/media/{footage.id}/original", headers={"Range": f"bytes={arrived - 2}-"})
    assert (body(tail), store().size(footage.original)) == (bytes(2) + BYTES, size)
    store().delete(footage.original)


def test_a_damaged_chunk_is_left_out(api, url):
    checksum = {"HTTP_UPLOAD_CHECKSUM": f"sha256 {encoded(hashlib.sha256(BYTES).digest())}"}
    assert send(api, url, bytes(1024), **checksum).status_code == 460
    assert offset(api, url) == 0
    assert send(api, url, BYTES, **checksum).status_code == 204
    assert store().read_range(Footage.objects.get().original, 0, 9999).read() == BYTES


def test_an_upload_goes_on_from_what_the_disk_really_holds(api, url):
    send(api, url, BYTES[:600])
    os.truncate(uploads.partial_file(Footage.objects.get()), 100)
    assert offset(api, url) == 100
    assert send(api, url, BYTES[100:], 100).status_code == 204
    assert store().read_range(Footage.objects.get().original, 0, 9999).read() == BYTES


def test_one_request_writes_at_a_time(api, url):
    with FileLock(uploads.partial_file(Footage.objects.get()).with_suffix(".lock")):
        assert send(api, url, BYTES).status_code == 423


def test_a_chunk_must_fit_and_say_what_it_is(api, url):
    assert send(api, url, BYTES + b"more").status_code == 413
    assert send(api, url, BYTES, "-1").status_code == 400
    assert send(api, url, BYTES, HTTP_UPLOAD_CHECKSUM="crc32 AAAA").status_code == 400
    assert api.patch(url, {}, HTTP_UPLOAD_OFFSET="0").status_code == 415
    assert offset(api, url) == 0


@pytest.mark.parametrize(
    "metadata", ["", "project !!!", "project /w==", "project AA==,filename AA=="]
)
def test_bad_metadata_is_refused(api, metadata):
    headers = {"Upload-Length": "5", "Upload-Metadata": metadata}
    assert refusal(api.post(f"{API}/uploads/", headers=headers))[0] == 400


def test_limits_refuse_an_upload_before_any_of_it_is_sent(api, project, settings, monkeypatch):
    settings.LARGEST_FILE_BYTES, settings.TEAM_STORAGE_BYTES = 2000, 3000
    assert refusal(begin(api, project, 0)) == (400, "clip.mp4: the file is empty")
    assert refusal(begin(api, project, 2001)) == (
        413,
        "clip.mp4: larger than the limit of 2.0 KB for one file",
    )
    first = begin(api, project, 2000)
    assert "used 2.0 KB of its 3.0 KB" in refusal(begin(api, project, 1001))[1]
    assert api.delete(first["Location"]).status_code == 204
    assert begin(api, project, 1001).status_code == 201
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    assert refusal(begin(api, project, 5))[0] == 507


def test_the_quota_counts_proxies_renders_and_plans(api, edit, footage, settings):
    Footage.objects.update(made_bytes=7)
    used = 2 * len(BYTES) + 7 + len(edit.latest.plan)
    assert api.get(f"{API}/teams/").json()["results"][0]["storage_used"] == used

    settings.TEAM_STORAGE_BYTES, plan = used - 1, plan_of(footage)
    for path, given in {
        "edits": {"project": edit.project_id, "name": "More", "plan": plan},
        f"edits/{edit.id}/versions": {"plan": plan, "base": 1},
        f"edits/{edit.id}/corrections": {"restore": 1},
    }.items():
        assert refusal(api.post(f"{API}/{path}/", given))[0] == 413


def test_a_full_disk_says_so_and_the_upload_resumes_later(api, url, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    send(api, url, BYTES[:300])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert refusal(send(api, url, BYTES[300:], 300)) == (507, "The server's disk is full.")
    assert offset(api, url) == 300
    assert send(api, url, BYTES[300:], 300).status_code == 204


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../secret", "secret"),
        ("C:\\Cards\\A001.mov", "A001.mov"),
        ("..", "untitled"),
        ("Take 1.with the window open", "Take 1.with the window open"),
        ("a\r\nb\0.mp4", "a__b_.mp4"),
        ("Zoe\u0308: -i 'x'.mp4", "Zoë: -i 'x'.mp4"),
        ("語" * 300 + ".wav", "語" * 65 + ".wav"),
    ],
)
def test_any_name_stays_in_its_own_folder(api, project, given, kept):
    footage = upload(api, project, given)
    assert store().keys("") == [f"{footage.folder}/original/{kept}"]
    assert body(api.get(f"{API}/media/{footage.id}/original")) == BYTES


def test_files_of_one_name_keep_it_and_stay_apart(api, project):
    paths = [upload(api, project, name).path for name in ("C0001.MP4", "C0001.MP4", "c0001.mp4")]
    assert paths == ["C0001.MP4", "2/C0001.MP4", "3/c0001.mp4"]


def test_a_tus_client_cannot_delete_a_finished_upload(api, url):
    send(api, url, BYTES)
    assert api.delete(url).status_code == 409


def test_an_abandoned_upload_is_removed_after_a_week(api, project, url):
    send(api, url, BYTES[:300])
    Footage.objects.update(received_at=timezone.now() - uploads.IDLE_LIFE)
    fresh = begin(api, project)
    send(api, fresh["Location"], BYTES[:300])
    tidy()
    assert api.head(url).status_code == 404
    assert offset(api, fresh["Location"]) == 300
    assert {path.stem for path in uploads.uploads_folder().iterdir()} == {fresh.json()["id"]}
