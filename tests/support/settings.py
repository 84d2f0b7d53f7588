"""The server's settings for tests that run Django in their own process."""

import atexit
import os
import shutil
import tempfile
from unittest import mock

_folder = tempfile.mkdtemp(prefix="shotcaller-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
_others = {name: text for name, text in os.environ.items() if not name.startswith("SHOTCALLER_")}
_ours = {"SHOTCALLER_DATA": _folder, "SHOTCALLER_SECRET_KEY": "for tests only " * 3}
with mock.patch.dict(os.environ, _others | _ours, clear=True):
    from shotcaller_web.settings import *  # noqa: F403
    from shotcaller_web.settings import DATABASES, LOGGING

# A file, because threads share a database in memory without SQLite's usual locking.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LOGGING["root"]["handlers"] = []
