"""A version as a file for an editor or a program. No footage is read, and no server path named."""

import hashlib
import io
import re
import threading
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import version as release_of
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

from django.db import DatabaseError

from shotcaller.exporting.locations import locations
from shotcaller_web.edits.models import Export, Version
from shotcaller_web.edits.plans import footage_in, media_in, stored_plan
from shotcaller_web.footage.names import safe_name

CONTENT_TYPES = {
    "json": "application/json",
    "edl": "text/plain; charset=utf-8",
    "xml": "application/xml",
    "fcpxml": "application/xml",
    "otio": "application/vnd.pixar.opentimelineio+json",
    "mlt": "application/xml",
    "kdenlive": "application/xml",
    "csv": "text/csv; charset=utf-8",
    "zip": "application/zip",
}
FORMATS = tuple(suffix for suffix in CONTENT_TYPES if suffix != "zip")
DEFAULT_MEDIA_ROOT = "/footage"
_EDL_PATH = re.compile(rf"^(\* FROM CLIP: ){DEFAULT_MEDIA_ROOT}/(.*)", re.MULTILINE)
RELEASE = release_of("shotcaller")
_ONE_AT_A_TIME = threading.Lock()
"""Threads would make exports no sooner, and would each hold one in memory."""


def file_name(edit_name: str, number: int, suffix: str) -> str:
    return safe_name(f"{edit_name[:45]} v{number}.{suffix}")


class Content(NamedTuple):
    body: bytes
    suffix: str
    """The format's, or `zip` for an EDL that is too long for one file."""
    is_deflated: bool = False


@dataclass(frozen=True)
class Download:
    version_id: UUID
    number: int
    edit_name: str
    format: str
    media_root: str | None = None

    @cached_property
    def etag(self) -> str:
        """Known before the file is made."""
        return f'"{hashlib.sha256(f"{RELEASE} {self!r}".encode()).hexdigest()[:32]}"'

    def name(self, suffix: str) -> str:
        return file_name(self.edit_name, self.number, suffix)

    def content(self, *, may_deflate: bool = False) -> Content:
        if self.format == "json":
            plans = Version.objects.values_list("plan", flat=True)
            return Content(plans.get(id=self.version_id).encode(), self.format)
        if not self.media_root:
            return self._kept(may_deflate)
        if self.format == "edl":
            usual = replace(self, media_root=None)._kept(may_deflate=False)
            if usual.suffix == "edl":
                return Content(_moved(usual.body.decode(), self.media_root).encode(), "edl")
        return self._export()

    def _kept(self, may_deflate: bool) -> Content:
        key: dict[str, Any] = {"version_id": self.version_id, "format": self.format}
        kept = Export.objects.filter(**key, etag=self.etag).values_list("compressed", "suffix")
        for compressed, suffix in kept:
            body = bytes(compressed) if may_deflate else zlib.decompress(compressed)
            return Content(body, suffix, may_deflate)
        made = self._export()
        fields = {"etag": self.etag, "suffix": made.suffix, "compressed": zlib.compress(made.body)}
        # A full disk or a deletion is no reason to withhold what has been made.
        with suppress(DatabaseError):
            Export.objects.update_or_create(fields, **key)
        return made

    def _export(self) -> Content:
        from shotcaller.exporting.formats import exported

        with _ONE_AT_A_TIME:
            version = Version.objects.select_related("edit").get(id=self.version_id)
            plan, root = stored_plan(version), Path(DEFAULT_MEDIA_ROOT)
            files = exported(
                plan,
                media_in(footage_in(plan, version.edit.project_id), root),
                self.name(self.format),
                media_root=self.media_root or DEFAULT_MEDIA_ROOT,
                render_path=root / self.name("mp4"),
            )
        if len(files) == 1:
            return Content(files[self.name(self.format)].encode(), self.format)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, text in files.items():
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        return Content(packed.getvalue(), "zip")


def _moved(edl: str, media_root: str) -> str:
    """The usual EDL with its files elsewhere, at a tenth of the cost of making it again."""
    root = locations([Path(DEFAULT_MEDIA_ROOT, "file")], media_root).popitem()[1].parent
    place = cache(lambda path: str(root / path))
    return _EDL_PATH.sub(lambda line: f"{line[1]}{place(line[2])}", edl)


def formats_of(version: Version) -> list[str]:
    offered = {"csv": version.has_path, "mlt": version.has_mlt, "kdenlive": version.has_mlt}
    return [suffix for suffix in FORMATS if offered.get(suffix, True)]


def prepare_downloads(version: Version) -> None:
    for suffix in formats_of(version):
        Download(version.id, version.number, version.edit.name, suffix).content(may_deflate=True)
