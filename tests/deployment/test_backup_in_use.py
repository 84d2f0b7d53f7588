"""A backup of a server whose users upload and delete at the worst moments."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from shotcaller_web.footage.models import Footage
from shotcaller_web.operations import tables
from shotcaller_web.operations.backup import back_up
from tests.support.studio import data_folder, make_footage, make_project  # noqa: F401

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def upload(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOTCALLER_SECRET_KEY", "k" * 32)
    project = make_project()

    def add(name):
        (tmp_path / name).write_text(name)
        return make_footage(project, tmp_path / name)

    return add


def by_a_user(action):
    """On another connection, as a request to the server is."""

    def act():
        action()
        connection.close()

    with ThreadPoolExecutor() as threads:
        threads.submit(act).result()


def at_first_call(monkeypatch, name, action):
    real, actions = getattr(tables, name), [action]

    def interrupted(*arguments):
        if actions:
            by_a_user(actions.pop())
        return real(*arguments)

    monkeypatch.setattr(tables, name, interrupted)


def footage_in(backup):
    """The names that the backup has rows for, and those that it has files for."""
    lines = map(json.loads, (backup / "database.jsonl").read_text().splitlines())
    rows = {row["path"] for table, row in lines if table == Footage._meta.db_table}
    return rows, {path.name for path in (backup / "files").rglob("*") if path.is_file()}


def test_footage_that_arrives_late_has_its_file(upload, tmp_path, monkeypatch):
    upload("early.mp4")
    at_first_call(monkeypatch, "one_moment", lambda: upload("late.mp4"))
    at_first_call(monkeypatch, "dump", lambda: upload("too late.mp4"))
    back_up(tmp_path / "backup")
    rows, files = footage_in(tmp_path / "backup")
    assert rows == {"early.mp4", "late.mp4"} <= files


def test_footage_deleted_before_its_file_was_copied_leaves_no_row(upload, tmp_path, monkeypatch):
    upload("kept.mp4")
    upload("copied, then deleted.mp4")
    at_first_call(monkeypatch, "one_moment", lambda: upload("brief.mp4"))
    at_first_call(monkeypatch, "dump", lambda: Footage.objects.exclude(path="kept.mp4").delete())
    back_up(tmp_path / "backup")
    assert footage_in(tmp_path / "backup") == ({"kept.mp4"}, {"kept.mp4"})
