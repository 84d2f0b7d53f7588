"""A version as a file for an editor or a program. No footage is read, and no server path named."""

import hashlib
import io
import zipfile
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version as release_of
from pathlib import Path

from django.core.cache import caches

from shotcaller_web.edits.models import Version
from shotcaller_web.edits.plans import footage_in, stored_plan
from shotcaller_web.footage.names import safe_name
from shotcaller_web.footage.probes import media_of

CONTENT_TYPES = {
    "json": "application/json",
    "edl": "text/plain; charset=utf-8",
    "xml": "application/xml",
    "fcpxml": "application/xml",
    "otio": "application/json",
    "csv": "text/csv; charset=utf-8",
    "zip": "application/zip",
}
FORMATS = tuple(suffix for suffix in CONTENT_TYPES if suffix != "zip")
DEFAULT_MEDIA_ROOT = "/footage"
LARGEST_CACHED_BYTES = 2**19
RELEASE = release_of("shotcaller")


def file_name(edit_name: str, number: int, suffix: str) -> str:
    return safe_name(f"{edit_name[:45]} v{number}.{suffix}")


@dataclass(frozen=True)
class Download:
    version: Version
    edit_name: str
    suffix: str
    media_root: str | None = None

    @cached_property
    def etag(self) -> str:
        """Known before the file is made."""
        parts = RELEASE, self.version.id, self.edit_name, self.suffix, self.media_root
        return f'"{hashlib.sha256(repr(parts).encode()).hexdigest()[:32]}"'

    def content(self) -> tuple[bytes, str]:
        """With its suffix, which is `zip` for an EDL that is too long for one file."""
        if self.suffix == "json":
            return self.version.plan.encode(), self.suffix
        made: tuple[bytes, str] | None = caches["downloads"].get(self.etag)
        if made is None and len((made := self._export())[0]) <= LARGEST_CACHED_BYTES:
            caches["downloads"].set(self.etag, made)
        return made

    def name(self, suffix: str) -> str:
        return file_name(self.edit_name, self.version.number, suffix)

    def _export(self) -> tuple[bytes, str]:
        from shotcaller.exporting.formats import exported

        plan, root = stored_plan(self.version), Path(DEFAULT_MEDIA_ROOT)
        footage = footage_in(plan, self.version.edit.project_id)
        files = exported(
            plan,
            {source: media_of(item, root / item.path) for source, item in footage.items()},
            self.name(self.suffix),
            media_root=self.media_root,
            render_path=root / self.name("mp4"),
        )
        if len(files) == 1:
            return files[self.name(self.suffix)].encode(), self.suffix
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, text in files.items():
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        return packed.getvalue(), "zip"
