"""The engine's account of a file, as it is kept in the database."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from shotcaller.media.probe import Media
from shotcaller_web.footage.models import Footage

LONGEST_TAG = 1000
_MEDIA = TypeAdapter(Media)


def stored_form(media: Media) -> dict[str, Any]:
    stored: dict[str, Any] = _MEDIA.dump_python(media, mode="json", exclude={"path"})
    # PostgreSQL's JSON cannot hold a NUL, and a tag may be a whole XMP packet.
    tags = {key: text for key, text in media.tags.items() if "\0" not in key + text}
    return stored | {"tags": {key: text for key, text in tags.items() if len(text) <= LONGEST_TAG}}


def media_of(footage: Footage, path: Path) -> Media:
    """Of footage that is ready, as if it lay at `path`."""
    return _MEDIA.validate_python({**(footage.probed or {}), "path": path})
