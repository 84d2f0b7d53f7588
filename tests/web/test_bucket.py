"""The same API, with its files in a real S3 server."""

import threading

import pytest

from shotcaller_web.files import responses
from shotcaller_web.files.storage import store
from tests.support.services import S3
from tests.web.furniture import API, BYTES, body, described_footage, refusal, upload


@pytest.fixture(scope="module")
def s3():
    with S3() as server:
        yield server


@pytest.fixture(autouse=True)
def in_a_bucket(s3, settings, data_folder):
    keys = {"access_key": s3.key, "secret_key": s3.secret}
    bucket = {
        "BACKEND": "shotcaller_web.files.bucket.BucketStorage",
        "OPTIONS": {"bucket_name": s3.bucket, "endpoint_url": s3.url, **keys},
    }
    settings.STORAGES = {**settings.STORAGES, "default": bucket}


def test_a_file_goes_in_comes_out_and_is_deleted(api, project, committing, tmp_path):
    footage = upload(api, project, "Zoë + co #1%.mov")
    url = f"{API}/media/{footage.id}/original"
    assert body(api.get(url)) == BYTES
    assert body(api.get(url, headers={"Range": "bytes=10-19"})) == BYTES[10:20]
    assert store().local_path(footage.original, tmp_path).read_bytes() == BYTES
    assert api.get("/healthz").status_code == 200
    with committing():
        api.delete(f"{API}/footage/{footage.id}/")
    assert store().keys(project.folder) == []
    with pytest.raises(FileNotFoundError):
        store().local_path(footage.original, tmp_path / "another worker")


def test_players_and_slow_downloads_cannot_take_every_thread(api, project, monkeypatch):
    monkeypatch.setattr(responses, "LONGEST_PLAYED_RANGE", 100)
    monkeypatch.setattr(responses, "LONGEST_PROXY_RANGE", 100)
    monkeypatch.setattr(responses._Relay, "places", threading.Semaphore(1))
    url = f"{API}/media/{described_footage(project).id}/proxy"
    resumed = api.get(f"{url}?download=1", headers={"Range": "bytes=24-"})
    assert refusal(api.get(url))[0] == 503
    played = api.get(url, headers={"Range": "bytes=24-"})
    assert (played["Content-Range"], body(played)) == ("bytes 24-123/1024", BYTES[24:124])
    assert body(resumed) == BYTES[24:]
    assert body(api.get(url)) == BYTES
