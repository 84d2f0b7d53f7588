"""The same API, with its files in a real S3 server."""

import shutil
import threading

import pytest
from botocore.exceptions import EndpointConnectionError

from shotcaller_web.files import responses
from shotcaller_web.files.storage import StorageAwayError, store
from shotcaller_web.jobs.creating import create_job
from tests.support.services import S3
from tests.support.spheres import film
from tests.support.studio import make_project
from tests.web.furniture import API, BYTES, body, described_footage, refusal, upload
from tests.workers.driving import ended, uploaded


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


def test_a_bucket_that_is_away_is_named_and_a_missing_file_is_not_found(api, project):
    url = f"{API}/media/{described_footage(project).id}/proxy"
    with pytest.raises(FileNotFoundError):
        store().read_range("nothing", 0, 1)

    def refuse(**_):
        raise EndpointConnectionError(endpoint_url="private")

    store().connection.meta.client.meta.events.register("before-call", refuse)
    assert refusal(api.get(url)) == (503, "The file storage cannot be reached. Try again shortly.")


def test_files_that_the_bucket_kept_are_not_taken_for_deleted(project):
    def keep_one(parsed, **_):
        parsed["Errors"] = [{"Key": "a", "Code": "AccessDenied"}]

    store().connection.meta.client.meta.events.register("after-call.s3.DeleteObjects", keep_one)
    with pytest.raises(StorageAwayError, match="a was not deleted: AccessDenied"):
        store().remove_folder(described_footage(project).folder)


def test_a_worker_copies_no_footage_for_a_correction_that_reads_none(
    transactional_db, tmp_path, data_folder
):
    project, copies = make_project(), data_folder / "work" / "copies"
    clip = film(tmp_path / "run.mp4", 0.6, lambda _: (40, 0, 30), width=320, rate=10)
    options = {"render": False, "size": "64x36"}
    made = ended(create_job(project, "pilot", [uploaded(project, clip)], options=options)).version

    def correct(pin):
        shutil.rmtree(copies, ignore_errors=True)
        job = ended(create_job(project, "correct", base=made, options={"pins": [pin]}))
        assert job.version, job.error
        return [path.name for path in copies.rglob("*.mp4")]

    assert correct("in=0.1") == []
    store().remove_folder(f"{project.footage_set.get().folder}/cache")
    assert correct("out=0.5") == ["run.mp4"]
