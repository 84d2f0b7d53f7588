"""Any file gives labels that can be exported and read again, or a refusal that says why."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shotcaller_annotation.models import Label
from tests.support.annotating import panorama
from tests.web.caps import capped
from tests.web.furniture import API, described_footage, make_edit, refusal

CAST = {"people": [{"name": "Ana"}], "cameras": [{"name": "Left", "shows": ["Ana"]}]}
ODD = st.one_of(
    st.floats(),
    st.integers(),
    st.text(st.characters(exclude_categories=()), max_size=5),
    st.sampled_from([None, True, "", "1,5", "1.000", "1e400", "٣", '"', [[]], {}, "9" * 5000]),
)
USUAL = {
    "footage": {"frame": st.integers(0, 99), "yaw": st.floats(-360, 360), "pitch": st.just(5)},
    "edits": {"start": st.floats(0, 2), "end": st.floats(1, 4), "camera": st.just("left")},
}


@st.composite
def files(draw, usual):
    """A good file with a cell or two, or a few bytes, spoilt."""
    rows = draw(st.lists(st.fixed_dictionaries(usual), min_size=1, max_size=3))
    for name, value in draw(st.lists(st.tuples(st.sampled_from([*usual]), ODD), max_size=2)):
        rows[-1][name] = value
    if (delimiter := draw(st.sampled_from([",", ";", "\t", None]))) is None:
        text = json.dumps(draw(st.sampled_from([rows, {"labels": rows}, {"labels": rows[0]}])))
    else:
        lines = [usual, *(row.values() for row in rows)]
        text = "\n".join(delimiter.join(map(str, line)) for line in lines)
    content, at = text.encode(errors="surrogatepass"), draw(st.integers(0, len(text)))
    return content[:at] + draw(st.just(b"") | st.binary(max_size=3)) + content[at:]


@pytest.fixture
def paths(project):
    edit = make_edit(described_footage(project), cast=CAST)
    return {"footage": panorama(project).id, "edits": edit.id}


@pytest.mark.parametrize("holder", USUAL)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_file_is_taken_whole_or_refused(api, paths, holder, data):
    Label.objects.all().delete()
    path, content = f"{API}/{holder}/{paths[holder]}/labels", data.draw(files(USUAL[holder]))
    with capped():
        answer = api.post(f"{path}/", content, content_type="text/csv")

    if answer.status_code != 201:
        status, message = refusal(answer)
        assert (status, message[:6], Label.objects.count()) == (400, "labels", 0), message
        return
    exported = api.get(f"{path}.json").content
    assert api.post(f"{path}/", exported, content_type="text/csv").json() == answer.json()
