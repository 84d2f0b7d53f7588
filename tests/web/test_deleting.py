import pytest
from django.utils import timezone

from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.files.discarding import LATE_WRITES
from shotcaller_web.files.models import Discard
from shotcaller_web.files.storage import store
from shotcaller_web.footage.uploads import uploads_folder
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Job, Task
from shotcaller_web.serving.upkeep import tidy
from tests.web.furniture import API, begin, described_footage, make_edit, plan_of, put, send


def test_deleting_footage_removes_what_was_made_from_it_and_nothing_else(api, project, committing):
    other = described_footage(project, "other.mov")
    unrelated = make_edit(other)
    before = store().keys("")
    footage = described_footage(project)
    edit = make_edit(footage, other)
    # Only an earlier version uses it now, and that version's render still shows it.
    api.post(f"{API}/edits/{edit.id}/versions/", {"plan": plan_of(other), "base": 1})
    job = create_job(project, "cut", [footage, other])
    for folder in (job.folder, project.cache_folder, f"{footage.folder}/observations"):
        put(f"{folder}/made")
    with committing():
        assert api.delete(f"{API}/footage/{footage.id}/").status_code == 204
    assert store().keys("") == before
    assert (Edit.objects.get(), Version.objects.get().edit) == (unrelated, unrelated)
    assert not Job.objects.exists()
    assert not Task.objects.exists()


def test_deleting_an_edit_leaves_its_footage(api, footage, committing):
    before, edit = store().keys(""), make_edit(footage)
    with committing():
        api.delete(f"{API}/edits/{edit.id}/")
    assert store().keys("") == before


@pytest.mark.parametrize("what", ["project", "team"])
def test_deleting_a_project_or_a_team_removes_all_its_files(api, project, edit, committing, what):
    send(api, begin(api, project)["Location"], b"the start")
    with committing():
        api.delete(f"{API}/{what}s/{project.id if what == 'project' else project.team_id}/")
    assert store().keys("") == list(uploads_folder().iterdir()) == []
    assert Discard.objects.count() == 1


def test_files_go_even_if_the_server_stopped_halfway(api, footage):
    api.delete(f"{API}/footage/{footage.id}/")
    assert store().keys("")
    tidy()
    assert not store().keys("")


def test_what_a_worker_writes_after_the_deletion_goes_too(api, footage, committing):
    with committing():
        api.delete(f"{API}/footage/{footage.id}/")
    put(f"{footage.folder}/late.mp4")
    Discard.objects.update(created_at=timezone.now() - LATE_WRITES)
    tidy()
    assert not store().keys("")
    assert not Discard.objects.exists()
