import io
import zipfile
import zlib
from pathlib import Path

import opentimelineio as otio
import pytest

from shotcaller.exporting.formats import exported
from shotcaller.timeline.plan import Plan
from shotcaller_web.edits.models import Edit
from shotcaller_web.edits.plans import delocalised, footage_in, localised, media_in, stored_plan
from shotcaller_web.jobs import lifecycle
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Job
from tests.support.studio import make_project
from tests.web.furniture import API, BYTES, body, described_footage, make_edit, plan_of, refusal

VIEW = [{"frame": 0, "yaw": 10, "pitch": 0, "fov": 80}]


def imported(api, project, plan):
    return api.post(f"{API}/edits/", {"project": project.id, "name": "Mine", "plan": plan})


def test_an_edit_offers_every_download_and_none_names_a_server_path(api, edit, data_folder):
    downloads = api.get(f"{API}/edits/{edit.id}/").json()["latest"]["downloads"]
    assert downloads.keys() == {"json", "edl", "xml", "fcpxml", "otio", "mp4"}
    for suffix, url in downloads.items():
        response = api.get(url)
        assert response["Content-Disposition"] == f'attachment; filename="Episode v1.{suffix}"'
        content = body(response)
        assert content == BYTES if suffix == "mp4" else b"cam.mov" in content
        for private in (data_folder, Path.cwd(), edit.team_id):
            assert str(private).encode() not in content
    plan = Plan.model_validate_json(api.get(downloads["json"]).content)
    assert plan.sources[0].path == Path("cam.mov")


def test_a_timeline_relinks_under_the_users_own_folder(api, project, footage):
    edit = make_edit(footage, described_footage(project, "2/cam.mov"))
    address = f"{API}/edits/{edit.id}/plan.otio"
    timeline = otio.adapters.read_from_string(api.get(address, {"media_root": "/Volumes/A B"}).text)
    assert {clip.media_reference.target_url for clip in timeline.find_clips()} == {
        "file:///Volumes/A%20B/cam.mov",
        "file:///Volumes/A%20B/2/cam.mov",
    }
    assert "give a whole path" in refusal(api.get(address, {"media_root": "here"}))[1]


@pytest.mark.parametrize("root", ["/", "/Volumes/A & é/", "D:", "D:\\new\\1", "\\\\nas\\shoot"])
@pytest.mark.parametrize("paths", [["cam.mov", "2/cam.mov"], ["2/a (1).mov"]], ids=["two", "one"])
def test_an_edl_that_is_moved_to_a_folder_is_the_one_made_for_it(api, project, root, paths):
    edit = make_edit(*(described_footage(project, path) for path in paths))
    plan = stored_plan(edit.latest)
    media = media_in(footage_in(plan, project.id), Path("/anywhere"))

    moved = api.get(f"{API}/edits/{edit.id}/plan.edl", {"media_root": root}).text

    assert moved == exported(plan, media, "edit.edl", media_root=root)["edit.edl"]


def test_a_360_edit_has_a_path_and_its_timeline_names_the_video_as_it_is_saved(api, project, edit):
    sphere = described_footage(project, "sphere.mp4", "equirectangular")
    plan = plan_of(sphere) | {"shots": [{"source": "s0", "start": 0, "end": 5, "view": VIEW}]}
    downloads = imported(api, project, plan).json()["latest"]["downloads"]
    assert api.get(downloads["csv"]).text.startswith("frame,time,yaw")
    for suffix in ("mlt", "kdenlive"):
        assert ">/footage/sphere.mp4<" in api.get(downloads[suffix]).text
    assert "file:///footage/Mine%20v1.mp4" in api.get(downloads["otio"]).text
    assert api.get(f"{API}/edits/{edit.id}/plan.csv").status_code == 400


def test_an_edl_of_1200_cuts_comes_whole(api, project, footage):
    edit = make_edit(footage, described_footage(project, "b.mov"), shots=1200)
    response = api.get(f"{API}/edits/{edit.id}/plan.edl")
    assert response["Content-Disposition"].endswith('Episode v1.zip"')
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    assert archive.namelist()[:2] == ["Episode v1.edl", "Episode v1.part02.edl"]
    assert b"01:40:00:00" in archive.read(archive.namelist()[-1])


def test_an_etag_holds_until_the_answer_would_differ(api, edit, footage):
    address = f"{API}/edits/{edit.id}/plan"
    etag = api.get(f"{address}.edl")["ETag"]

    def status(address, **query):
        return api.get(address, query, headers={"If-None-Match": etag}).status_code

    assert status(f"{address}.edl") == 304
    assert status(f"{address}.xml") == status(f"{address}.edl", media_root="/a") == 200
    api.post(f"{API}/edits/{edit.id}/versions/", {"plan": plan_of(footage, shots=3), "base": 1})
    assert status(f"{address}.edl") == 200
    assert status(f"{API}/edits/{edit.id}/versions/1/plan.edl") == 304


def test_a_fetched_plan_can_be_changed_and_saved_but_not_over_anothers_change(api, edit):
    plan = api.get(f"{API}/edits/{edit.id}/plan.json").json()
    plan["shots"].pop()
    versions = f"{API}/edits/{edit.id}/versions/"
    saved = api.post(versions, {"plan": plan, "base": 1, "note": "Shorter"}).json()
    assert [saved[key] for key in ("number", "duration", "created_by", "video_url")] == [
        2,
        2,
        "Owner",
        None,
    ]
    assert refusal(api.post(versions, {"plan": plan, "base": 1}))[0] == 409
    assert [v["shot_count"] for v in api.get(versions).json()["results"]] == [1, 2]


@pytest.mark.parametrize(
    "path", ["/etc/passwd", "../cam.mov", "/cam.mov", "http://127.0.0.1/a.mp4", "theirs.mov", "own"]
)
def test_a_plan_cannot_name_a_server_path_or_anothers_footage(
    api, project, footage, data_folder, path
):
    described_footage(make_project("Rivals"), "theirs.mov")
    plan = plan_of(footage)
    plan["sources"][0]["path"] = (
        f"{data_folder}/files/{footage.original}" if path == "own" else path
    )
    status, message = refusal(imported(api, project, plan))
    assert (status, Edit.objects.count()) == (400, 0)
    assert "ready footage in this project" in message


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rate": "fast"}, "plan: rate: a rate is"),
        ({"shots": [{"source": "s0", "start": 0, "end": 999_999}]}, "cam.mov: the shot at frame 0"),
        ({"shots": [{"source": "s0", "start": 0, "end": 9, "view": VIEW}]}, "cam.mov: flat, but"),
    ],
)
def test_a_plan_that_could_not_be_rendered_is_refused(api, project, footage, change, message):
    status, said = refusal(imported(api, project, plan_of(footage) | change))
    assert (status, said[: len(message)]) == (400, message)


def test_a_worker_gets_real_paths_and_gives_none_back(edit, footage):
    stored, paths = stored_plan(edit.latest), {footage: Path("/scratch/cam.mov")}
    assert localised(stored, paths).sources[0].path == paths[footage]
    assert delocalised(localised(stored, paths), paths) == stored


def test_an_edits_name_stays_text_in_a_header(api, edit):
    api.patch(f"{API}/edits/{edit.id}/", {"name": 'a/"b"\r\nSet-Cookie: é'})
    disposition = api.get(f"{API}/edits/{edit.id}/plan.edl")["Content-Disposition"]
    assert disposition == "attachment; filename*=utf-8''a_%22b%22__Set-Cookie%3A%20%C3%A9%20v1.edl"


def test_a_finished_job_leaves_its_downloads_made_and_a_new_name_makes_them_again(
    api, project, committing, monkeypatch
):
    sphere = described_footage(project, "sphere.mp4", "equirectangular")
    plan = plan_of(sphere) | {"shots": [{"source": "s0", "start": 0, "end": 5, "view": VIEW}]}
    edit = Edit.objects.get(id=imported(api, project, plan).json()["id"])
    job = create_job(project, "render", base=edit.latest)
    Job.objects.update(version=edit.latest)
    with committing():
        lifecycle.succeed(job)
    with monkeypatch.context() as patch:
        patch.delattr("shotcaller.exporting.formats.exported")
        assert "Mine%20v1.mp4" in api.get(f"{API}/edits/{edit.id}/plan.otio").text
    api.patch(f"{API}/edits/{edit.id}/", {"name": "Final"})
    assert "Final%20v1.mp4" in api.get(f"{API}/edits/{edit.id}/plan.otio").text


def test_a_timeline_is_sent_compressed_only_to_those_who_ask(api, edit):
    address = f"{API}/edits/{edit.id}/plan.xml"
    made, kept = api.get(address), api.get(address)
    small = api.get(address, headers={"Accept-Encoding": "gzip, deflate"})
    assert (small["Content-Encoding"], kept.get("Content-Encoding")) == ("deflate", None)
    assert zlib.decompress(small.content) == kept.content == made.content
