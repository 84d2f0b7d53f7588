"""Starting Django in a process: the server, a worker, or a backup."""

import os
import secrets
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError
from filelock import FileLock

from shotcaller.errors import InputError
from shotcaller_web.environment import read_environment


def start_django(data: Path | None = None) -> None:
    """`data` replaces SHOTCALLER_DATA, for child processes too."""
    if data is not None:
        os.environ["SHOTCALLER_DATA"] = str(data.absolute())
    environment = read_environment()
    try:
        environment.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(environment.folder / "lock"):
            if not environment.secret_key and not environment.secret_file.exists():
                _write_private(environment.secret_file, secrets.token_urlsafe(48))
            if not environment.database_url:
                (environment.folder / "database.sqlite3").touch(mode=0o600)
    except OSError as error:
        raise InputError(
            f"{environment.folder}: cannot keep data here ({error.strerror})"
        ) from error
    os.environ["DJANGO_SETTINGS_MODULE"] = "shotcaller_web.settings"
    django.setup()


def migrate() -> None:
    with FileLock(settings.DATA_FOLDER / "lock"):
        try:
            call_command("migrate", interactive=False, verbosity=0)
        except OperationalError as error:
            raise OSError(f"the database cannot be used: {str(error).splitlines()[0]}") from error


def _write_private(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.touch(mode=0o600)
    draft.write_text(text)
    draft.replace(path)
