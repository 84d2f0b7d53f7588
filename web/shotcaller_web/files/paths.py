"""Keeping the server's own paths out of what users read."""

import re
from pathlib import Path

from django.conf import settings

_FOLDER_OF_AN_ORIGINAL = re.compile(r"[^\s'\"]*/footage/[0-9a-f-]{36}/original/")


def without_server_paths(message: str) -> str:
    """The engine's messages name files by their whole paths."""
    for folder in (settings.DATA_FOLDER, Path.home()):
        if folder.name:
            message = message.replace(f"{folder}/", "…/")
    # Cut first: the search takes the square of a long word's length.
    return _FOLDER_OF_AN_ORIGINAL.sub("", message[:8000]).replace("\0", "")[:2000]
