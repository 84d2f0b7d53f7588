"""Reading the text files that users hand in."""

import io
import json
from pathlib import Path

from shotcaller.errors import InputError

LARGEST_BYTES = 256 * 2**20


def read_text(path: Path, largest_bytes: int = LARGEST_BYTES, errors: str = "strict") -> str:
    """UTF-8, or the UTF-16 that Windows calls Unicode. Every line ends in a line feed."""
    if not path.is_file():
        raise InputError(f"{path}: {'a folder, not a file' if path.is_dir() else 'no such file'}")
    if path.stat().st_size > largest_bytes:
        raise InputError(f"{path}: larger than the limit of {largest_bytes >> 20} MiB")
    content = path.read_bytes()
    try:
        return io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content), errors).read()
    except UnicodeError as error:
        # Nothing in a file says which of the older code pages it is in.
        raise InputError(f"{path}: not Unicode text; if it is text, save it as UTF-8") from error


def located(folder: Path, written: Path) -> Path:
    """A path within a file starts from that file's folder, and may have been typed on Windows."""
    portable = folder / str(written).replace("\\", "/")
    return (portable if portable.exists() else folder / written).absolute()
