"""Users' names for files, made safe for any disk."""

import re
import unicodedata
from itertools import count
from pathlib import PurePosixPath
from uuid import UUID

from shotcaller_web.footage.models import Footage

LONGEST_NAME_BYTES = 200
LONGEST_SUFFIX = 12


def safe_name(wish: str) -> str:
    """All that a disk allows is kept, since editors relink by name."""
    text = unicodedata.normalize("NFC", wish)
    name = re.sub(r"[\x00-\x1f\x7f-\x9f/\\\u2028-\u202e\u2066-\u2069]", "_", text).strip()
    if not name.strip("."):
        return "untitled"
    suffix = PurePosixPath(name).suffix
    suffix = suffix if len(suffix) <= LONGEST_SUFFIX else ""
    stem = name.removesuffix(suffix).encode()[: LONGEST_NAME_BYTES - len(suffix.encode())]
    return stem.decode(errors="ignore") + suffix


def free_path(project_id: UUID, filename: str) -> str:
    """Two cards' `C0001.MP4` both keep their name. The second goes in the folder `2`."""
    name = safe_name(re.split(r"[/\\]", filename)[-1])
    paths = Footage.objects.filter(project_id=project_id).values_list("path", flat=True)
    taken = {path.casefold() for path in paths}
    wishes = (name if number == 1 else f"{number}/{name}" for number in count(1))
    return next(path for path in wishes if path.casefold() not in taken)
