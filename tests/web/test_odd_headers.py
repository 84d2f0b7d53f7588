"""Any header gives the right result or a refusal that says why."""

import base64

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from shotcaller_web.footage.models import Footage
from tests.web.caps import capped
from tests.web.furniture import API, BYTES, CHUNK, begin, body, refusal

sharing_rows = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
NOISE = st.text(st.characters(codec="latin-1", exclude_characters="\r\n"), max_size=30)
NUMBERS = st.one_of(
    st.integers(0, 1100).map(str),
    st.integers().map(str),
    st.sampled_from(["", "9" * 5000, "1e3", "0x10", " 5", "²", "+1", "1_0", "007"]),
)
BASE64 = st.one_of(st.binary(), st.text().map(str.encode)).map(
    lambda value: base64.b64encode(value).decode()
)
KEYS = st.sampled_from(["filename", "name", "project", "type", ""])
PAIRS = st.lists(st.tuples(KEYS, BASE64 | NOISE).map(" ".join), max_size=3)


@sharing_rows
@given(length=st.just("5") | NUMBERS, name=BASE64, pairs=PAIRS)
@example(length="5", name="YQ==" * 3000, pairs=[])
@example(length="0", name=base64.b64encode(b"a" * 6000).decode(), pairs=[])
def test_an_upload_begins_as_asked_or_is_refused(api, project, length, name, pairs):
    own = f"project {base64.b64encode(str(project.id).encode()).decode()}"
    metadata = ",".join([own, f"filename {name}", *pairs])
    with capped():
        answer = api.post(
            f"{API}/uploads/", HTTP_UPLOAD_LENGTH=length, HTTP_UPLOAD_METADATA=metadata
        )

    if answer.status_code != 201:
        assert refusal(answer)[0] in (400, 413, 507)
        return
    footage, asked = Footage.objects.get(), api.head(answer["Location"])
    assert (footage.size, asked["Upload-Metadata"]) == (int(length), metadata)
    assert "/" not in footage.path and footage.path.strip(".") and len(footage.path.encode()) <= 200
    footage.delete()


@sharing_rows
@given(
    offset=st.just("0") | NUMBERS | NOISE,
    size=st.integers(1, 20),
    checksum=st.none() | NOISE | st.tuples(st.sampled_from(["md5", "sha1"]), BASE64).map(" ".join),
)
def test_a_chunk_counts_whole_or_not_at_all(api, project, offset, size, checksum):
    url = begin(api, project, 15)["Location"]
    headers = {"Upload-Offset": offset} | ({"Upload-Checksum": checksum} if checksum else {})
    with capped():
        answer = api.patch(url, BYTES[:size], content_type=CHUNK, headers=headers)

    is_taken = answer.status_code == 204
    assert is_taken or refusal(answer)[0] in (400, 409, 413, 460)
    assert int(api.head(url)["Upload-Offset"]) == size * is_taken
    assert not is_taken or (int(offset), bool(checksum)) == (0, False)


@sharing_rows
@given(asked=NOISE | st.builds("bytes={}-{}".format, NUMBERS, NUMBERS))
def test_a_range_gives_the_bytes_that_its_answer_names(api, footage, asked):
    with capped():
        answer = api.get(f"{API}/media/{footage.id}/original", HTTP_RANGE=asked)

    if answer.status_code == 206:
        first, last = map(int, answer["Content-Range"][6:-5].split("-"))
        assert body(answer) == BYTES[first : last + 1] != b""
        assert asked[6] == "-" or int(asked[6:].split("-")[0]) == first
    else:
        assert body(answer) == BYTES if answer.status_code == 200 else refusal(answer)[0] == 416
