"""Putting exports in a folder, at no risk to the footage that may lie there."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.exporting.formats import is_part_of

SNIFFED_BYTES = 65536


def check_text_targets(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            raise InputError(f"{path}: a folder, not a file")
        if _may_be_footage(path):
            raise InputError(f"{path}: exists and may be footage, so it is left alone")


def write_texts(files: Mapping[str, str], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def remove_leftovers(folder: Path, names: Collection[str], written: Collection[str]) -> None:
    """Remove what an earlier export left of `names`, which would be taken for part of this one."""
    for path in folder.iterdir():
        ours = any(path.name == name or is_part_of(path.name, name) for name in names)
        if ours and path.name not in written and path.is_file() and not _may_be_footage(path):
            path.unlink()


def _may_be_footage(path: Path) -> bool:
    """Anything but text may be: footage can have any name, and a format that FFmpeg cannot read."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"\0" in file.read(SNIFFED_BYTES)
