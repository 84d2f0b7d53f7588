"""Where the files lie on the editor's machine, which may be another kind than this one."""

import os
import re
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from urllib.parse import quote

from shotcaller.errors import InputError
from shotcaller.exporting.text import one_line

_WINDOWS = re.compile(r"[A-Za-z]:([\\/]|$)|[\\/]{2}[^\\/]+[\\/][^\\/]")


def is_relative(root: str) -> bool:
    return not (_WINDOWS.match(root) or root.startswith(("/", "\\")) or "://" in root)


def locations(paths: Collection[Path], media_root: str | None) -> dict[Path, PurePath]:
    """`media_root` stands in for the deepest folder that holds all the files.

    What lies below that folder is kept, so two cards' `C0001.MP4` stay apart.
    """
    # Links are not followed: an editor knows a file by the name that it was given.
    whole = {path: Path(os.path.normpath(path.absolute())) for path in paths}
    if media_root is None:
        return dict(whole)
    root = _root(media_root)
    levels = zip(*(place.parent.parts for place in whole.values()), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return {path: root.joinpath(*place.parts[shared:]) for path, place in whole.items()}


def _root(text: str) -> PurePath:
    if one_line(text) == text:
        if _WINDOWS.match(text):
            return PureWindowsPath(text + "\\")
        if text.startswith("/"):
            return PurePosixPath("/" + text.lstrip("/"))
    raise InputError(
        f"media root {text!r}: give a whole path, as in /Volumes/Shoot, D:\\Shoot or \\\\nas\\shoot"
    )


def file_url(location: PurePath, local_host: str = "") -> str:
    path = quote(location.as_posix(), errors="surrogateescape")
    if location.drive.startswith("\\\\"):
        return f"file:{path}"
    # Premiere, which names the local host, also escapes the colon of a drive. No one else does.
    if location.drive and not local_host:
        path = path.replace("%3A", ":", 1)
    return f"file://{local_host}/{path.lstrip('/')}"
