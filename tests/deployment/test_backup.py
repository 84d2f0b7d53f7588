"""`backup` and `restore` as a user runs them, on real databases and a real S3 server."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.deployment.installation import Installation
from tests.support.services import S3, Postgres


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    laptop = Installation(tmp_path_factory.mktemp("laptop"))
    laptop.held = laptop.do("fill")
    laptop.backup = tmp_path_factory.mktemp("backups") / "monday"
    assert "2 files (5.0 MB)" in laptop.command("backup", laptop.backup).stdout
    return laptop


@pytest.fixture
def backup(original, tmp_path):
    """A copy that a test may damage."""
    return shutil.copytree(original.backup, tmp_path / "backup")


def edit_manifest(backup, **changes):
    manifest = json.loads((backup / "manifest.json").read_text())
    (backup / "manifest.json").write_text(json.dumps(manifest | changes))


def test_everything_survives_a_move_to_postgresql_and_s3_and_back(original, tmp_path):
    with Postgres() as database, S3() as bucket:
        cluster = Installation(tmp_path / "cluster", database, bucket)
        cluster.do("start")
        cluster.command("restore", original.backup)
        cluster.command("backup", tmp_path / "tuesday")
        assert cluster.do("contents_then_use") == original.held
    laptop = Installation(tmp_path / "laptop")
    laptop.command("restore", tmp_path / "tuesday")
    assert laptop.do("contents_then_use") == original.held


def test_only_its_owner_can_read_a_backup(original):
    assert original.backup.stat().st_mode & 0o077 == 0


def test_neither_command_replaces_anything(original):
    manifest = (original.backup / "manifest.json").read_bytes()
    assert "already exists" in original.command("backup", original.backup, status=2).stderr
    assert "has accounts" in original.command("restore", original.backup, status=2).stderr
    assert (original.backup / "manifest.json").read_bytes() == manifest
    assert original.do("contents") == original.held


def test_a_mistyped_data_folder_is_not_backed_up_as_empty(tmp_path):
    refusal = Installation(tmp_path / "typo").command("backup", tmp_path / "backup", status=2)
    assert "no data here" in refusal.stderr
    assert not (tmp_path / "backup").exists()


def test_a_damaged_file_stops_a_restore_which_can_then_be_finished(original, backup, tmp_path):
    new = Installation(tmp_path / "new")
    damaged = max(path for path in (backup / "files").rglob("*") if path.is_file())
    damaged.write_bytes(b"x" + damaged.read_bytes()[1:])
    assert f"{damaged.name}: is damaged" in new.command("restore", backup, status=2).stderr
    new.command("restore", original.backup)
    assert new.do("contents") == original.held


def test_a_stored_file_with_other_content_is_left_alone(original, tmp_path):
    new = Installation(tmp_path / "new")
    other = new.folder / "files" / min(original.held["files"])
    other.parent.mkdir(parents=True)
    other.write_text("someone else's")
    assert "left alone" in new.command("restore", original.backup, status=2).stderr
    assert other.read_text() == "someone else's"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"migrations": [["jobs", "9999_later"]]}, "from a later Shotcaller"),
        ({"files": {"../secret": {"size": 0, "sha256": ""}}}, "outside the backup"),
        ({"database": {"size": 1, "sha256": ""}}, "database.jsonl: is damaged"),
    ],
)
def test_a_backup_that_cannot_be_trusted_is_refused(backup, tmp_path, change, cause):
    edit_manifest(backup, **change)
    assert cause in Installation(tmp_path / "new").command("restore", backup, status=2).stderr


def test_a_backup_from_an_earlier_release_is_migrated(original, tmp_path):
    old = Installation(shutil.copytree(original.folder, tmp_path / "old"))
    with closing(sqlite3.connect(old.folder / "database.sqlite3")) as database:
        database.executescript(
            "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'"
        )
    old.command("backup", tmp_path / "backup")
    new = Installation(tmp_path / "new")
    new.command("restore", tmp_path / "backup")
    assert new.do("contents") == original.held
