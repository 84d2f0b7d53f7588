"""Reading the text files that users hand in."""

from pathlib import Path

from shotcaller.errors import InputError

LARGEST_BYTES = 256 * 2**20


def read_text(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path}: larger than the limit of {LARGEST_BYTES >> 20} MiB for text")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error
