import pytest

from shotcaller_annotation.cutting import add_pieces
from shotcaller_annotation.labels.accepted import meeting_labels, sphere_labels
from shotcaller_annotation.models import Piece
from shotcaller_training.pilot.labels import read_labels
from tests.support.annotating import described_campaign, meeting, panorama
from tests.web.furniture import API, described_footage, make_edit, refusal

CLEAN = "frame,yaw,pitch\r\n3,-170.5,4.25\r\n4,10.0,0.0\r\n"


def send(api, path, content):
    return api.post(f"{path}/labels/", content, content_type="text/csv")


@pytest.fixture
def clip(project):
    return f"{API}/footage/{panorama(project).id}"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeffFrame;Yaw;Pitch;Width;Height\n4;10;0;5;9\n;;;;\n3;189,5;4,25;5;9\n",
        'sep=\t\nExported today\n"pitch"\t"frame"\t"yaw"\n4.25\t3\t−170.5°\n0\t4.0\t1e1',
        '[{"frame": 3, "yaw": -170.5, "pitch": 4.25}, {"frame": 4, "yaw": 10, "pitch": 0}]',
    ],
    ids=["clean", "european", "tabs", "json"],
)
def test_a_file_as_people_save_it_gives_the_same_labels(api, clip, content):
    assert send(api, clip, content).json() == {"frames": 2}
    assert api.get(f"{clip}/labels.csv").text == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("frame,yaw\n1,2", "labels: no header row with the columns frame, yaw, pitch"),
        ("frame,yaw,pitch\n1,,\n2,,", "the column yaw is empty"),
        ("frame,yaw,pitch\n1,2,\n2,2,2", "labels, line 2: pitch '' is not a number"),
        ("frame,yaw,pitch\n9999999,0,0", "is past the clip's"),
        (f"{CLEAN}5,1°,1°".encode("cp1252"), "save it as UTF-8"),
        ("[" + "{}," * 1_000_000 + "{}]", "limit of 1,000,000 rows"),
        ('[{"frame": 1, "yaw": [[0]], "pitch": 0}]', "line 1: it has no yaw"),
        ('{"labels": [{"frame": 1}]}', "it has no yaw"),
        ("[" * 100_000, "not usable JSON"),
        ("", "no header row"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_the_cause(api, clip, content, message):
    status, said = refusal(send(api, clip, content))
    assert (status, message in said) == (400, True), said


def test_a_later_file_replaces_only_its_own_frames_and_json_keeps_all(api, clip, project, tmp_path):
    send(api, clip, CLEAN)
    send(api, clip, "frame,yaw,pitch\n4,,\n9,1,2")
    exported = api.get(f"{clip}/labels.json").text
    api.delete(f"{clip}/labels/")
    assert not list(sphere_labels(project.team_id))
    send(api, clip, exported)
    (labels,) = sphere_labels(project.team_id)
    assert (labels.frames.tolist(), labels.empty_frames.tolist()) == ([3, 9], [4])
    (file := tmp_path / "park.csv").write_text(api.get(f"{clip}/labels.csv").text)
    assert read_labels(file, 100).directions == pytest.approx(labels.directions)


def test_a_meetings_labels_go_in_and_out_and_a_name_never_becomes_a_formula(api, project):
    path = f"{API}/edits/{meeting(project).id}"
    send(api, path, "Start;End;Target\n2,4;4;=BEN\n0;2,4;ana\n")
    exported = api.get(f"{path}/labels.csv").text
    assert exported == "start,end,target\r\n0.0,2.4,Ana\r\n2.4,4.0,'=Ben\r\n"
    send(api, path, exported)
    (labels,) = meeting_labels(project.team_id)
    assert labels.stretches == [(0, 60, "Ana"), (60, 100, "=Ben")]
    assert "not one of Left, Right" in refusal(send(api, path, "start,end,camera\n0,1,Wide"))[1]
    assert "inside another" in refusal(send(api, path, "start,end,camera\n0,2,Left\n1,3,Right"))[1]


def test_a_name_is_found_however_its_accents_are_stored(api, project):
    cast = {"people": [{"name": "Zoë"}], "cameras": [{"name": "Left", "shows": ["Zoë"]}]}
    path = f"{API}/edits/{make_edit(described_footage(project), cast=cast).id}"
    send(api, path, "start,end,target\n0,1,zoe\u0308")
    assert api.get(f"{path}/labels.json").json()["labels"][0]["target"] == "Zoë"


def test_imported_labels_can_go_straight_to_a_checker(api, project, scripted):
    campaign = described_campaign(project, 0, known_labels="check")
    source = campaign.sources.get()
    rows = "".join(f"{frame},{frame},0\n" for frame in range(0, 50, 5))
    send(api, f"{API}/footage/{source.footage_id}", f"frame,yaw,pitch\n{rows}")
    add_pieces(
        source, [Piece(team=project.team, campaign=campaign, source=source, start=0, end=50)]
    )
    assert not scripted(campaign, "ana").take()
    marks = scripted(campaign, "ben", checker=True).take()["marks"]
    assert (len(marks), marks[2], marks[3], marks[49]) == (50, [0, 0], [5, 0], [45, 0])


def test_flat_footage_takes_no_labels_and_no_salient_campaign(api, project):
    flat = described_footage(project)
    campaign = {"project": project.id, "name": "N", "task": "salient", "footage": [flat.id]}
    for answer in (
        send(api, f"{API}/footage/{flat.id}", CLEAN),
        api.post(f"{API}/campaigns/", campaign),
    ):
        assert refusal(answer) == (400, "cam.mov is not 360° footage")


def test_the_payroll_keeps_a_worker_id_as_text(api, project, scripted):
    campaign = described_campaign(project, 1)
    scripted(campaign, "=1+1")
    rows = api.get(f"{API}/campaigns/{campaign.id}/payroll/").text.splitlines()
    assert rows[1].startswith(f"'=1+1,{campaign.annotators.get().code},")
