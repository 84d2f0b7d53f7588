import pytest

from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from tests.web.furniture import API, BYTES, body, put, refusal, upload


@pytest.fixture
def url(footage):
    return f"{API}/media/{footage.id}/proxy"


@pytest.mark.parametrize(
    ("asked", "start", "end"),
    [("0-0", 0, 1), ("10-19", 10, 20), ("1000-", 1000, 1024), ("-4", 1020, 1024),
     ("1000-99999", 1000, 1024), ("-99999", 0, 1024)],
)  # fmt: skip
def test_a_range_gives_those_bytes(api, url, asked, start, end):
    response = api.get(url, headers={"Range": f"bytes={asked}", "Accept": "video/*"})
    assert (response.status_code, body(response)) == (206, BYTES[start:end])
    assert response["Content-Range"] == f"bytes {start}-{end - 1}/1024"
    assert (response["Content-Length"], response["Content-Type"]) == (str(end - start), "video/mp4")


@pytest.mark.parametrize("asked", ["bytes=9-1", "bytes=0-1,5-6", "bytes=-", "frames=0-1"])
def test_a_range_that_makes_no_sense_gives_the_whole_file(api, url, asked):
    response = api.get(url, headers={"Range": asked})
    assert (response.status_code, body(response)) == (200, BYTES)


@pytest.mark.parametrize("asked", ["bytes=1024-", "bytes=-0"])
def test_a_range_past_the_end_is_refused(api, url, asked):
    response = api.get(url, headers={"Range": asked})
    assert (refusal(response)[0], response["Content-Range"]) == (416, "bytes */1024")


def test_a_file_is_private_and_answers_conditional_requests(api, url):
    head = api.head(url)
    assert (head["Content-Length"], head["Cache-Control"]) == ("1024", "private, no-store")
    assert api.get(url, headers={"If-None-Match": head["ETag"]}).status_code == 304
    for etag, status in ((head["ETag"], 206), ('"another"', 200)):
        assert api.get(url, headers={"Range": "bytes=0-1", "If-Range": etag}).status_code == status


def test_an_upload_is_never_shown_as_a_page(api, project):
    response = api.get(f"{API}/media/{upload(api, project, 'page.html').id}/original")
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == 'attachment; filename="page.html"'
    assert response["X-Content-Type-Options"] == "nosniff"


def test_a_file_that_a_worker_replaces_at_that_moment_is_still_sent(api, footage, url, monkeypatch):
    size = store().size

    def replaced_first(key):
        Footage.objects.update(proxy=put(f"{footage.folder}/new/proxy.mp4", b"new"))
        store().delete(footage.proxy)
        return size(key)

    monkeypatch.setattr(store(), "size", replaced_first)
    assert body(api.get(url)) == b"new"


def test_a_filmstrip_that_grows_gets_a_new_address(api, footage):
    early = api.get(f"{API}/footage/{footage.id}/").json()["filmstrip_url"]
    Footage.objects.update(filmstrip_frames=12)
    assert api.get(f"{API}/footage/{footage.id}/").json()["filmstrip_url"] != early
    assert body(api.get(early)) == BYTES


def test_what_is_not_there_is_not_found(api, project, footage, url):
    store().delete(footage.proxy)
    unmade = upload(api, project).id
    for address in (url, f"{API}/media/{unmade}/proxy", f"{API}/media/{footage.id}/folder"):
        assert refusal(api.get(address))[0] == 404
